"""The gallery of tricks: an index, and a page for each with its files."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from ticdiff.case import Case
from ticdiff.compare.scope import Scope
from ticdiff.formats.level import LevelData, parse_level
from ticdiff.report.map_svg import Drawing, Point
from ticdiff.report.templating import render
from ticdiff.tricks.catalogue import MAP
from ticdiff.tricks.deciding_tic import DecidingTic, ThingBox, deciding_tic
from ticdiff.tricks.play_catalogue import Play, Trial, top_speeds, trial_scope
from ticdiff.tricks.success_criteria import MissingColumnError, PlayerTrace
from ticdiff.tricks.watching.moves import PlayerMove, units

_MADE, _FAILED, _INVOLVED = range(3)
_NEARBY = 96
_SHORTEST_ARROW = 2


def gallery_files(
    trials: list[Trial], target: str, command: Sequence[str]
) -> Iterator[tuple[str, bytes]]:
    """The name and contents of each file. The index comes last."""
    tiles = []
    for trial in trials:
        name = trial.trick.name
        deciding = deciding_tic(name, trial.attempt.case)
        close_up = _close_up(trial.attempt.case, deciding)
        tiles.append((trial, close_up.svg(close_up.around_shapes(24), 320, 200)))
        page = render(
            "trick.html",
            trial=trial,
            target=target,
            deciding=deciding,
            close_up=close_up.svg(close_up.around_shapes(24), 720, 480),
            attempt_route=_route(trial.attempt, "The trick's route"),
            control_route=_route(trial.control, "The control's route"),
        )
        yield f"{name}.html", page.encode()
        for stem, case in (name, trial.attempt.case), (f"{name}-control", trial.control.case):
            yield f"{stem}.wad", case.files[0].data
            yield f"{stem}.lmp", case.demo.to_bytes()
    speeds = top_speeds(trials)
    scope = Scope.total(map(trial_scope, trials))
    index = render(
        "trick_gallery.html",
        tiles=tiles,
        target=target,
        speeds=speeds,
        command=command,
        scope=scope,
    )
    yield "index.html", index.encode()


def _level(case: Case) -> LevelData:
    return parse_level(case.files[0], MAP)


def _route(play: Play, title: str) -> Markup:
    """Where the target took the player."""
    drawing = Drawing(_level(play.case), title)
    try:
        run = PlayerTrace(play.trace)
        route = list(zip(run.units("x").tolist(), run.units("y").tolist(), strict=True))
    except MissingColumnError:
        route = []
    if route:
        drawing.path(route).box(route[0], ghost=True).box(route[-1])
    return drawing.svg(None, 480, 320)


def _close_up(case: Case, deciding: DecidingTic) -> Drawing:
    occurrence = deciding.occurrence
    drawing = Drawing(_level(case), f"Tic {deciding.explanation.tic}: {occurrence.text}")
    player, *others = deciding.things
    if occurrence.line is not None:
        drawing.line(occurrence.line)
    for thing in others:
        if thing.number == occurrence.thing and occurrence.trick != "thingrun":
            _draw_involved(drawing, thing, player, deciding)
        elif max(abs(thing.x - player.x), abs(thing.y - player.y)) < _NEARBY:
            drawing.box(thing[:2], thing.radius, None)
    drawing.box(player[:2], player.radius, None)
    if deciding.explanation.player_move is not None:
        _draw_attempts(drawing, deciding.explanation.player_move)
    return drawing


def _draw_involved(
    drawing: Drawing, thing: ThingBox, player: ThingBox, deciding: DecidingTic
) -> None:
    here: Point = thing[:2]
    drawing.box(here, thing.radius, _INVOLVED)
    drawing.label((thing.x - thing.radius, thing.y), thing.name.replace("-", " "), (-52, 4))
    if deciding.monster_step is not None:
        drawing.box(deciding.monster_step, thing.radius, _FAILED, ghost=True)
        drawing.arrow(here, deciding.monster_step, _FAILED)
    elif deciding.occurrence.trick == "sleeping-sergeant":
        drawing.arrow(here, player[:2], _FAILED)
        drawing.label((thing.x, thing.x), f"line's y = his x = {thing.x:g}", (0, 18))


def _draw_attempts(drawing: Drawing, player_move: PlayerMove) -> None:
    radius = units(player_move.body.radius)
    for attempt in sorted(player_move.attempts, key=lambda it: it.made):
        start = units(attempt.x), units(attempt.y)
        end = units(attempt.x + attempt.dx), units(attempt.y + attempt.dy)
        series = _MADE if attempt.made else _FAILED
        drawing.box(end, radius, series, ghost=not attempt.made)
        if max(abs(end[0] - start[0]), abs(end[1] - start[1])) >= _SHORTEST_ARROW:
            drawing.arrow(start, end, series)
