"""One tic, told step by step: each player's movement, and the game log."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from ticdiff.case import Case
from ticdiff.engine.game import IN_INTERMISSION
from ticdiff.engine.observe.game_log import Entry, GameLog
from ticdiff.engine.state.player import DEAD, Player
from ticdiff.errors import InputError
from ticdiff.formats.csv_numbers import FRACUNIT
from ticdiff.formats.demo import Ticcmd
from ticdiff.formats.demo_text import format_buttons
from ticdiff.models.keyboard import why_impossible
from ticdiff.tricks.log_sentences import Party, tell_log
from ticdiff.tricks.object_sentences import describe_object, tell_object
from ticdiff.tricks.occurrences import Occurrence
from ticdiff.tricks.phrases import exact, game_time, obstacle_name, place, thing_name, vector
from ticdiff.tricks.replay import DetectorReplay
from ticdiff.tricks.watching.moves import APPROACH, SLIDE, STAIRSTEP, STEP, Attempt, PlayerMove
from ticdiff.tricks.watching.watcher import Push

_PURPOSES = {STEP: "step", APPROACH: "approach", SLIDE: "slide", STAIRSTEP: "stairstep"}
_LOOK_AHEAD = 70
"""Tics that are played on, because some tricks are known only by what comes of them."""


@dataclass(frozen=True)
class TicExplanation:
    """What vanilla does with one player on one tic."""

    tic: int
    player: int
    map: str
    level_time: int
    steps: list[str]
    player_move: PlayerMove | None
    tricks: list[Occurrence] = field(default_factory=list)
    """Those that are going on."""

    def sentences(self) -> list[str]:
        return [*self.steps, *(f"This is {it.trick}: {it.text}." for it in self.tricks)]

    def as_json(self) -> dict[str, object]:
        return {
            "tic": self.tic,
            "player": self.player,
            "map": self.map,
            "time": game_time(self.level_time),
            "steps": self.steps,
            "moves": [_move_json(it) for it in self.player_move.attempts]
            if self.player_move
            else [],
            "tricks": [occurrence.as_json() for occurrence in self.tricks],
        }


@dataclass(frozen=True)
class TicAccount:
    players: list[TicExplanation]
    log: list[Entry]
    log_sentences: list[str]
    """Centred on the thing or the sector that was asked for, if any."""
    has_focus: bool = False
    """Whether that one exists on this tic."""
    is_body: bool = False
    """Whether it is a player's, so that the players' moves belong to its account."""


def _move_json(attempt: Attempt) -> dict[str, object]:
    """In raw fixed point, as traces are."""
    return {
        "purpose": _PURPOSES[attempt.purpose],
        "x": attempt.x,
        "y": attempt.y,
        "dx": attempt.dx,
        "dy": attempt.dy,
        "made": attempt.made,
        "line": None if attempt.line is None else attempt.line.number,
        "thing": None if attempt.thing is None else attempt.thing.number,
    }


def explain_tic(case: Case, tic: int) -> list[TicExplanation]:
    """An explanation for each player."""
    return account_of(case, tic).players


def account_of(case: Case, tic: int, focus: Party | None = None) -> TicAccount:
    if not 1 <= tic <= case.demo.tics:
        raise InputError(case.name, f"there is no tic {tic}: the demo has {case.demo.tics:,}")
    replay = DetectorReplay(case)
    game, focus = replay.game, focus or ("", 0)
    log = GameLog(game) if tic == 1 else None
    replay.run_to(tic - 1)
    log, before = log or GameLog(game), describe_object(game, focus)
    if not replay.run_to(tic):
        raise InputError(case.name, f"tic {tic} is not reached: {replay.abort}")
    entries, players = log.take(), replay.session.players
    opening, closing = tell_object(before, describe_object(game, focus))
    # The log calls a player's body the player.
    bodies = {("thing", it.thing.number): ("player", it.number) for it in players if it.thing}
    told = [*opening, *tell_log(entries, [bodies.get(focus, focus)]), *closing]
    ticcmds = islice(case.demo.ticcmds(), (tic - 1) * len(players), None)
    explanations = [_explain_player(replay, player, next(ticcmds)) for player in players]
    replay.run_to(tic + _LOOK_AHEAD)
    for occurrence in replay.finish():
        for explanation in explanations:
            is_theirs = occurrence.player in (None, explanation.player)
            if is_theirs and occurrence.tic <= tic <= occurrence.last_tic:
                explanation.tricks.append(occurrence)
    return TicAccount(explanations, entries, told, bool(opening or closing), focus in bodies)


def tic_sentences(case: Case, tic: int, focus: Party | None = None) -> list[str]:
    """A tic, centred on one object. There are none if vanilla has no such tic."""
    try:
        account = account_of(case, tic, focus)
    except InputError:
        return []
    players = [it for it in account.players if focus == ("player", it.player)] or account.players
    moves = [
        f"Player {it.player}: {sentence}" if len(players) > 1 else sentence
        for it in players
        for sentence in it.sentences()
    ]
    if account.is_body or (focus and focus[0] == "player"):
        return [*moves, *account.log_sentences]
    return account.log_sentences if account.has_focus else [*account.log_sentences, *moves]


def tic_at(case: Case, map_name: str | None, level_time: int) -> int:
    """The first tic on which a map's clock shows a time. By default it is the demo's first map."""
    replay = DetectorReplay(case)
    wanted = map_name or replay.map
    reached: dict[str, int] = {}
    while replay.advance():
        if replay.in_level:
            time = replay.game.world.time
            if replay.map == wanted and time >= level_time:
                return replay.tic
            reached[replay.map] = max(time, reached.get(replay.map, 0))
    if wanted in reached:
        cause = f"{wanted} lasts only {game_time(reached[wanted])}"
    else:
        cause = f"the demo does not play {wanted}, but {', '.join(reached) or 'nothing'}"
    raise InputError(case.name, f"{cause}; {replay.abort}" if replay.abort else cause)


def _explain_player(replay: DetectorReplay, player: Player, ticcmd: Ticcmd) -> TicExplanation:
    steps = [_input(ticcmd)]
    player_move = None
    if not replay.in_level:
        screen = "intermission" if replay.game.state == IN_INTERMISSION else "text screen"
        steps.append(f"Nothing moves during the {screen}.")
    elif replay.game.paused:
        steps.append("Nothing moves while the game is paused.")
    elif (body := player.thing) is not None:
        for event in replay.history:
            if isinstance(event, Push) and event.victim is body:
                push = f"pushes by {vector(event.dx, event.dy)}"
                hit = f"Damage of {event.damage}" if event.damage else "A harmless hit"
                steps.append(f"{hit} from {thing_name(event.inflictor)} {push}.")
            elif isinstance(event, PlayerMove) and event.body is body:
                player_move = event
                steps += _movement(event, player, ticcmd)
        if player_move is None:
            steps.append("There is no momentum, so no move is tried.")
        height = f"height {exact(body.z)}"
        if body.z > body.floor_z:
            height += f", {exact(body.z - body.floor_z)} above the floor"
        rest = f"momentum {vector(body.momx, body.momy)}"
        steps.append(f"The tic ends at {place(body.x, body.y)}, {height}, with {rest}.")
    return TicExplanation(
        replay.tic, player.number, replay.map, replay.game.world.time, steps, player_move
    )


def _input(ticcmd: Ticcmd) -> str:
    degrees = abs(ticcmd.turn) * 360 / FRACUNIT
    parts = {
        f"{'forward' if ticcmd.forward > 0 else 'back'} {abs(ticcmd.forward)}": ticcmd.forward,
        f"strafe {'right' if ticcmd.side > 0 else 'left'} {abs(ticcmd.side)}": ticcmd.side,
        f"turn {'left' if ticcmd.turn > 0 else 'right'} {degrees:.2f} degrees": ticcmd.turn,
        format_buttons(ticcmd.buttons)
        .replace("+", ", ")
        .replace("0x", "buttons 0x"): ticcmd.buttons,
    }
    sentence = f"Input: {', '.join(part for part, given in parts.items() if given) or 'none'}."
    fault = why_impossible(ticcmd)
    return f"{sentence} No keyboard gives this: it {fault}." if fault else sentence


def _movement(move: PlayerMove, player: Player, ticcmd: Ticcmd) -> Iterator[str]:
    momentum = vector(move.uncapped_x, move.uncapped_y)
    if move.thrust_x or move.thrust_y:
        yield f"Thrust of {vector(move.thrust_x, move.thrust_y)} makes the momentum {momentum}."
    elif not (ticcmd.forward or ticcmd.side):
        yield f"No thrust: the momentum is {momentum}."
    else:
        state = "dead" if player.state == DEAD else "in the air" if move.airborne else "frozen"
        yield f"No thrust while {state}: the momentum is {momentum}."
    if (move.momx, move.momy) != (move.uncapped_x, move.uncapped_y):
        yield f"The momentum is capped at 30 on each axis, to {vector(move.momx, move.momy)}."
    if move.steps > 1:
        yield "The move is over 15 units north or east, so it is split into two halves."
    yield from _attempts(move)
    kept, final = (
        vector(move.kept_x, move.kept_y),
        vector(move.final_x, move.final_y),
    )
    if kept != final:
        yield f"Friction takes the momentum from {kept} to {final}."
    elif move.kept_x or move.kept_y:
        yield "There is no friction off the ground."


def _attempts(move: PlayerMove) -> Iterator[str]:
    names = iter(("First half", "Second half") if move.steps > 1 else ("Move",))
    previous = None
    for attempt in move.attempts:
        if attempt.purpose == STEP:
            name = f"{next(names)} from {place(attempt.x, attempt.y)}"
        else:
            assert previous is not None
            yield from _slide_decision(attempt, previous)
            name = _name(attempt, previous)
        yield f"{name}: {vector(attempt.dx, attempt.dy)} {_outcome(attempt)}."
        for item in attempt.items:
            yield f"It picks up {thing_name(item)}{'' if attempt.made else ', although it fails'}."
        for line, special in attempt.triggered:
            yield f"It crosses line {line.number}, and sets off its special {special}."
        if attempt.teleported:
            yield "The player is teleported, and loses all momentum."
        previous = attempt


def _slide_decision(attempt: Attempt, previous: Attempt) -> Iterator[str]:
    """What the slide has decided between two attempts."""
    if attempt.wall is not None and previous.purpose != APPROACH:
        share = f"{attempt.share / FRACUNIT:.1%} of the momentum"
        skipped = ", too near for an approach" if attempt.purpose == SLIDE else ""
        yield f"The slide meets line {attempt.wall.number} after {share}{skipped}."
    elif attempt.purpose == STAIRSTEP and previous.purpose != STAIRSTEP:
        cause = {STEP: "finds no wall", APPROACH: "cannot reach the wall", SLIDE: "gives up"}
        yield f"The slide {cause[previous.purpose]}. Each axis is tried alone; momentum is kept."


def _name(attempt: Attempt, previous: Attempt) -> str:
    if attempt.purpose == STAIRSTEP:
        return "Along x alone" if previous.purpose == STAIRSTEP else "Along y alone"
    return "Approach" if attempt.purpose == APPROACH else "Slide, with the rest as new momentum"


def _outcome(attempt: Attempt) -> str:
    end = place(attempt.x + attempt.dx, attempt.y + attempt.dy)
    if attempt.made:
        return f"to {end} succeeds"
    if attempt.thing is not None:
        return f"to {end} is blocked by {thing_name(attempt.thing)}"
    if attempt.line is not None:
        return f"to {end} is blocked by {obstacle_name(attempt.line)}"
    return f"to {end} fails, because the floor or the ceiling there leaves no room"
