"""Passes that move things, so that the demo has less far to go."""

from dataclasses import replace

from ticdiff.formats.level import MapThing
from ticdiff.shrink.candidate import Candidate
from ticdiff.shrink.demo_passes import turned
from ticdiff.shrink.geometry import Point
from ticdiff.shrink.shrinker import PLAYER_STARTS, Shrinker

_ANGLE_45 = 1 << 29
_NEAR = 96


def skip_ahead(shrinker: Shrinker) -> None:
    """Start the level with everybody where they were shortly before the difference.

    Momentum is lost, so longer and longer run-ups are tried. On a second try the other things are
    moved as well, and what had been picked up lies under the player.
    """
    if not shrinker.best.names or not {"x", "y", "angle"} <= shrinker.state(1).keys():
        return
    run_up = 1
    while run_up < shrinker.tics - 1:
        tic = shrinker.tics - run_up
        candidate = _players_at(shrinker, tic)
        if shrinker.attempt(candidate) or shrinker.attempt(_things_at(shrinker, tic, candidate)):
            return
        run_up += max(1, run_up // 2 if shrinker.thorough else run_up)


def _place(row: dict[str, int]) -> Point:
    return (row["x"] + 0x8000) >> 16, (row["y"] + 0x8000) >> 16


def _moved(thing: MapThing, row: dict[str, int]) -> MapThing:
    return MapThing(*_place(row), row["angle"] // _ANGLE_45 * 45, thing.type, thing.flags)


def _players_at(shrinker: Shrinker, tic: int) -> Candidate:
    candidate = shrinker.best
    things, first = list(candidate.map.things), list(candidate.inputs[tic])
    last = {thing.type: index for index, thing in enumerate(things)}
    for slot, player in enumerate(candidate.demo.players):
        state, start = shrinker.state(tic, player), last.get(PLAYER_STARTS[player])
        if start is not None:
            things[start] = _moved(things[start], state)
            # A start faces one of eight ways. The first ticcmd turns the rest.
            first[slot] = turned(first[slot], state["angle"] % _ANGLE_45 >> 16)
    moved = candidate.with_map(replace(candidate.map, things=tuple(things)))
    return moved.with_inputs([tuple(first), *candidate.inputs[tic + 1 :]])


def _things_at(shrinker: Shrinker, tic: int, candidate: Candidate) -> Candidate | None:
    if all(thing.type in PLAYER_STARTS for thing in candidate.map.things):
        return None
    spawned = {_place(row): number for number, row in _listed(shrinker, 0).items()}
    now, player = _listed(shrinker, tic), shrinker.state(tic)
    things = (
        _moved(thing, now.get(spawned[thing.x, thing.y], player))
        if thing.type not in PLAYER_STARTS and (thing.x, thing.y) in spawned
        else thing
        for thing in candidate.map.things
    )
    return candidate.with_map(replace(candidate.map, things=tuple(things)))


def _listed(shrinker: Shrinker, tic: int) -> dict[int, dict[str, int]]:
    table = shrinker.replay(tic).things
    if table is None or not {"thing", "x", "y", "angle"} <= set(table.columns):
        return {}
    rows = (dict(zip(table.columns, row, strict=True)) for row in table.rows().tolist())
    return {row["thing"]: row for row in rows if row["tic"] == tic}


def gather_things(shrinker: Shrinker) -> None:
    """Move each thing towards the player's start, where it is met sooner."""
    starts = [thing for thing in shrinker.best.map.things if thing.type == PLAYER_STARTS[0]]
    if not (shrinker.thorough and starts):
        return
    x, y = starts[-1][:2]
    index = 0
    while index < len(things := shrinker.best.map.things):
        thing = things[index]
        span = max(abs(thing.x - x), abs(thing.y - y), 1)
        shares = [share for share in (0.0, _NEAR / span, 0.5) if share < 1]
        for share in shares if thing.type not in PLAYER_STARTS else ():
            near = thing._replace(
                x=x + int((thing.x - x) * share), y=y + int((thing.y - y) * share)
            )
            moved = replace(shrinker.best.map, things=(*things[:index], near, *things[index + 1 :]))
            if shrinker.attempt(shrinker.reshaped(moved)):
                break
        index += 1
