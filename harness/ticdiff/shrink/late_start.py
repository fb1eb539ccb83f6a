"""The pass that starts the level just before the difference, so that the demo is short."""

from ticdiff.formats.level import MapThing
from ticdiff.generate.editor_numbers import PLAYER_STARTS
from ticdiff.generate.levels.editable_map import Point
from ticdiff.shrink.candidate import Candidate
from ticdiff.shrink.demo_passes import turned
from ticdiff.shrink.shrinker import Shrinker

_ANGLE_45 = 1 << 29


def start_later(shrinker: Shrinker) -> None:
    """Start the level with everybody where they were shortly before the difference.

    Momentum is lost, so longer and longer run-ups are tried. On a second try the other things are
    moved as well, and what had been picked up lies under the player.
    """
    if not shrinker.best.names or not {"x", "y", "angle"} <= shrinker.state(1).keys():
        return
    run_up = 1
    while run_up < shrinker.first_tic:
        tic = shrinker.first_tic - run_up
        candidate = _players_at(shrinker, tic)
        if shrinker.attempt(candidate) or shrinker.attempt(_things_at(shrinker, tic, candidate)):
            return
        run_up += max(1, run_up // 2 if shrinker.thorough else run_up)


def _place(row: dict[str, int]) -> Point:
    return (row["x"] + 0x8000) >> 16, (row["y"] + 0x8000) >> 16


def _moved(thing: MapThing, row: dict[str, int]) -> MapThing:
    return MapThing(*_place(row), row["angle"] // _ANGLE_45 * 45, thing.type, thing.flags)


def _players_at(shrinker: Shrinker, tic: int) -> Candidate:
    candidate, first = shrinker.best, list(shrinker.best.inputs[tic])
    for slot, player in enumerate(candidate.demo.players):
        state, start = shrinker.state(tic, player), candidate.start(player)
        if start is not None:
            candidate = candidate.with_thing(start, _moved(candidate.map.things[start], state))
            # A start faces one of eight ways. The first ticcmd turns the rest.
            first[slot] = turned(first[slot], state["angle"] % _ANGLE_45 >> 16)
    return candidate.with_inputs([tuple(first), *candidate.inputs[tic + 1 :]])


def _things_at(shrinker: Shrinker, tic: int, candidate: Candidate) -> Candidate | None:
    if all(thing.type in PLAYER_STARTS for thing in candidate.map.things):
        return None
    spawned = {_place(row): number for number, row in shrinker.things_on(0).items()}
    now, player = shrinker.things_on(tic), shrinker.state(tic)
    things = (
        _moved(thing, now.get(spawned[thing.x, thing.y], player))
        if thing.type not in PLAYER_STARTS and (thing.x, thing.y) in spawned
        else thing
        for thing in candidate.map.things
    )
    return candidate.with_map(things=tuple(things))
