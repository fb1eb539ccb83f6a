"""Near misses: the tries that failed, and by how much."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import UNIT
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing
from ticdiff.tricks.glide_gaps import PLAYER_WIDTH, GlideGap, dot, gap_ahead
from ticdiff.tricks.line_meanings import EXITS, TELEPORTS
from ticdiff.tricks.occurrences import Occurrence
from ticdiff.tricks.phrases import compass, thing_name
from ticdiff.tricks.replay import DetectorReplay
from ticdiff.tricks.watching.moves import STEP, Attempt, PlayerMove, units
from ticdiff.tricks.watching.obstacles import things_within
from ticdiff.tricks.watching.triggers import clearance, shortfall

_PAUSE = 10
"""Failures this close together are one try."""
_NEAR_SKIP = 4
_NEAR_BUMP = 8 * UNIT


class _Failure(NamedTuple):
    """One move that nearly did it."""

    trick: str
    goal: Hashable
    """The gap, line or item. A try is a run of failures at one goal."""
    distance: float
    """From success, in map units. It picks the closest move of a try."""
    reason: str
    details: dict[str, float | str]
    line: Line | None = None
    thing: Thing | None = None


@dataclass
class _Try:
    occurrence: Occurrence
    """Of the closest failure, but from the first tic to the last."""
    distance: float
    goal: Hashable
    succeeded: bool = False


class MissFinder:
    """Follows the players' moves through a game."""

    def __init__(self) -> None:
        self._tries: list[_Try] = []
        self._latest: dict[tuple[int, Hashable], _Try] = {}

    def follow(self, player_move: PlayerMove, replay: DetectorReplay) -> None:
        for attempt in player_move.attempts if player_move.body.health > 0 else ():
            for item in attempt.items:
                self._forget_try_at(item, player_move.player, replay.tic)
            for failure in _failures(player_move, attempt):
                self._note(failure, _occurrence(failure, player_move, attempt, replay))

    def finish(self, successes: list[Occurrence]) -> list[Occurrence]:
        """The tries, but for those that ended in success."""
        glides = [success for success in successes if success.trick.endswith("-glide")]
        misses = [it.occurrence for it in self._tries if not it.succeeded]
        return [miss for miss in misses if not any(_ends(miss, success) for success in glides)]

    def gaps_tried(self) -> list[tuple[Occurrence, GlideGap]]:
        """Every try at a glide so far, with its gap."""
        return [(it.occurrence, it.goal) for it in self._tries if isinstance(it.goal, GlideGap)]

    def _note(self, failure: _Failure, occurrence: Occurrence) -> None:
        key = (occurrence.player or 0, failure.goal)
        going = self._latest.get(key)
        if going is None or occurrence.tic - going.occurrence.last_tic > _PAUSE:
            self._latest[key] = _Try(occurrence, failure.distance, failure.goal)
            self._tries.append(self._latest[key])
        elif failure.distance < going.distance:
            going.distance = failure.distance
            going.occurrence = replace(
                occurrence, tic=going.occurrence.tic, level_time=going.occurrence.level_time
            )
        else:
            going.occurrence = replace(going.occurrence, last_tic=occurrence.tic)

    def _forget_try_at(self, item: Thing, player: int, tic: int) -> None:
        going = self._latest.get((player, item))
        if going is not None and tic - going.occurrence.last_tic <= _PAUSE:
            going.succeeded = True


def _ends(miss: Occurrence, success: Occurrence) -> bool:
    alike = (miss.trick, miss.player) == (success.trick, success.player)
    return alike and success.tic <= miss.last_tic + _PAUSE and success.last_tic >= miss.tic


def _occurrence(
    failure: _Failure, player_move: PlayerMove, attempt: Attempt, replay: DetectorReplay
) -> Occurrence:
    x, y, z = (round(units(value), 5) for value in (attempt.x, attempt.y, player_move.z))
    thing = failure.thing
    details: dict[str, float | str] = {"miss": True, "reason": failure.reason}
    for name, value in {"closest_tic": replay.tic, **failure.details}.items():
        details[name] = value if isinstance(value, str) else round(value, 5)
    return Occurrence(
        failure.trick,
        replay.tic,
        replay.tic,
        replay.map,
        player_move.world.time,
        player_move.player,
        x,
        y,
        z,
        f"{failure.reason}. Closest on tic {replay.tic}{_aim(failure.details)}",
        line=None if failure.line is None else failure.line.number,
        thing=None if thing is None or thing.number < 0 else thing.number,
        thing_type=None if thing is None else thing.info.name,
        details=details,
    )


def _aim(details: dict[str, float | str]) -> str:
    if "offset" not in details:
        return ""
    where = "{offset:+.5f} from the centre line".format_map(details)
    where += " (to the {side})".format_map(details) if details["offset"] else ""
    drift = "drifting {drift} at {drift_speed:.5f} a tic" if details["drift_speed"] else "no drift"
    return f": {where}, {drift.format_map(details)}"


def _failures(player_move: PlayerMove, attempt: Attempt) -> Iterator[_Failure]:
    for line, special in attempt.triggered:
        yield from _line_skip(player_move, attempt, line, special)
    if attempt.made or attempt.purpose != STEP:
        return
    if gap := gap_ahead(player_move, attempt):
        yield _glide(player_move, attempt, gap)
    yield from _item_bumps(player_move, attempt)


def _glide(player_move: PlayerMove, attempt: Attempt, gap: GlideGap) -> _Failure:
    move = units(attempt.dx), units(attempt.dy)
    end = units(attempt.x + attempt.dx), units(attempt.y + attempt.dy)
    offset, drift = gap.offset(end), dot(move, gap.across)
    x, y = gap.across
    details: dict[str, float | str] = {
        "gap": gap.width,
        "offset": offset,
        "side": compass(offset * x, offset * y) if offset else "none",
        "drift": compass(drift * x, drift * y) if drift else "none",
        "drift_speed": abs(drift),
        "speed": math.hypot(*move),
    }
    if gap.is_diagonal:
        short, reason = _why_no_skip(player_move, attempt, gap)
        return _Failure("skip-glide", gap, short, reason, details, attempt.line, attempt.thing)
    if gap.width < PLAYER_WIDTH:
        reason = f"the gap is {gap.width:g} wide, too narrow for a player of {PLAYER_WIDTH}"
    else:
        heading = "drifts away from it" if offset * drift > 0 else "does not end on it"
        reason = f"the gap is {gap.width:g} wide and admits one position, but the player {heading}"
    return _Failure("squeeze-glide", gap, abs(offset), reason, details, attempt.line, attempt.thing)


def _why_no_skip(player_move: PlayerMove, attempt: Attempt, gap: GlideGap) -> tuple[float, str]:
    """On each axis, the player's square overlaps a corner for 32 units less the gap's extent."""
    start = units(attempt.x), units(attempt.y)
    move = units(attempt.dx), units(attempt.dy)
    way = gap.way_in(start)
    needed = [PLAYER_WIDTH - extent for extent in gap.extent]
    short = max(
        needed[axis] / 2
        - math.copysign(1, way[axis]) * (start[axis] + move[axis] - gap.middle[axis])
        for axis in (0, 1)
    )
    opening = f"the gap is {gap.width:.2f} wide and takes a jump of {needed[0]:g} by {needed[1]:g}"
    lacking = max(need - abs(step) for step, need in zip(move, needed, strict=True))
    if lacking <= 0:
        return short, f"{opening}: the move is long enough, but ends {short:.2f} short"
    cause = "split in two, so its halves are too short" if player_move.steps > 1 else "too slow"
    speed = f"{abs(move[0]):.2f} by {abs(move[1]):.2f}"
    return short + lacking, f"{opening}: the move is {cause}, at {speed}"


def _line_skip(
    player_move: PlayerMove, attempt: Attempt, line: Line, special: int
) -> Iterator[_Failure]:
    """A line set off at a speed that could have cleared it. Teleporters and exits are meant."""
    radius = player_move.body.radius
    if special in TELEPORTS or special in EXITS:
        return
    if clearance(line, line.x1 + player_move.momx, line.y1 + player_move.momy, radius) <= 0:
        return
    short = -clearance(line, attempt.x + attempt.dx, attempt.y + attempt.dy, radius)
    if short <= _NEAR_SKIP:
        reason = f"the move ends {short:.2f} short of clearing line {line.number}"
        if player_move.steps > 1 and attempt.purpose == STEP:
            reason += ", because it is split in two"
        details: dict[str, float | str] = {"special": special, "shortfall": short}
        yield _Failure("line-skip", line, short, reason, details, line)


def _item_bumps(player_move: PlayerMove, attempt: Attempt) -> Iterator[_Failure]:
    """Items just out of the move's reach, behind the line that blocked it."""
    line, body = attempt.line, player_move.body
    if line is None:
        return
    x, y = attempt.x + attempt.dx, attempt.y + attempt.dy
    for item in things_within(player_move.world, x, y, body.radius + _NEAR_BUMP):
        if not item.flags & flags.ITEM or not -8 * UNIT <= item.z - player_move.z <= body.height:
            continue
        short = shortfall(item, x, y, body.radius)
        behind = line.side_of(item.x, item.y) != line.side_of(attempt.x, attempt.y)
        if behind and 0 <= short <= _NEAR_BUMP:
            reason = f"the move ends {units(short):.2f} short of {thing_name(item)}"
            details: dict[str, float | str] = {"shortfall": units(short)}
            yield _Failure("item-bump", item, units(short), reason, details, line, item)
