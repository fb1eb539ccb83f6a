"""For each of the first rungs, cases that hold nothing else. They are recorded from the ports."""

import contextlib
from collections.abc import Iterator, Sequence
from itertools import pairwise

from given import features_of

from ticdiff.case import Case
from ticdiff.compare import Verdict, judge
from ticdiff.formats.demo import Demo, Ticcmd, pack_ticcmds
from ticdiff.formats.level import MapSector, MapThing
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import IMPASSABLE, TWO_SIDED, EditableMap, MapLine
from ticdiff.studies.conform.suite import SuiteCase
from ticdiff.targets.registry import open_target

IDLE, CREEP, WALK, RUN, USE = Ticcmd(), Ticcmd(1), Ticcmd(25), Ticcmd(50), Ticcmd(buttons=2)

_HALF = 512


def _sector(floor: int = 0, ceiling: int = 128, special: int = 0, tag: int = 0) -> MapSector:
    return MapSector(floor, ceiling, "FLOOR4_8", "FLOOR4_8", 160, special, tag)


def room(corners: Sequence[tuple[int, int]], angle: int = 0) -> EditableMap:
    """The corners go clockwise round the origin, where the player starts."""
    walls = tuple(MapLine(*a, *b, 0) for a, b in pairwise([*corners, corners[0]]))
    return EditableMap(walls, (_sector(),), (MapThing(0, 0, angle, 1, 7),))


def walled(east: int = _HALF, south: int = _HALF, angle: int = 0) -> EditableMap:
    return room([(-_HALF, -south), (-_HALF, _HALF), (east, _HALF), (east, -south)], angle)


def hall(
    beyond: MapSector | None = None,
    things: Sequence[tuple[int, int]] = (),
    *,
    at: int = 64,
    flags: int = TWO_SIDED,
    special: int = 0,
    here: MapSector | None = None,
) -> EditableMap:
    """Two rooms that meet at a line east of the player. Things are pairs of a type and an x."""
    west = [(at, -_HALF), (-_HALF, -_HALF), (-_HALF, _HALF), (at, _HALF)]
    east = [(at, _HALF), (2 * _HALF, _HALF), (2 * _HALF, -_HALF), (at, -_HALF)]
    walls = [MapLine(*a, *b, n) for n, side in enumerate((west, east)) for a, b in pairwise(side)]
    beyond = beyond or _sector()
    border = MapLine(at, _HALF, at, -_HALF, 0, special=special, tag=beyond.tag).opened(1)
    placed = (MapThing(0, 0, 0, 1, 7), *(MapThing(x, 0, 0, kind, 7) for kind, x in things))
    return EditableMap((*walls, border._replace(flags=flags)), (here or _sector(), beyond), placed)


def creep(double_taps: int, taps: int) -> list[Ticcmd]:
    """Too slow to outlast the tic after a tap. If that tic is blocked, no engine keeps momentum.

    The counts below end the last tap within 1/32 of a move from the wall, so no slide goes nearer.
    """
    return [CREEP, CREEP, IDLE] * double_taps + [CREEP, IDLE] * taps + [IDLE] * 5


def _stroll(tics: int) -> list[Ticcmd]:
    return [WALK] * tics + [IDLE] * 45


_CASES: dict[str, tuple[str, EditableMap, list[Ticcmd]]] = {
    "east": ("The player creeps east into a wall, too slowly to slide.", walled(19), creep(2, 46)),
    "south": (
        "The player creeps south into a wall, too slowly to slide.",
        walled(south=20, angle=270),
        creep(20, 19),
    ),
    "impassable-line": (
        "The player creeps into a two-sided line that is flagged as impassable.",
        hall(at=17, flags=TWO_SIDED | IMPASSABLE),
        creep(0, 17),
    ),
    "head-on": ("The player walks into a wall, and ends up close to it.", walled(64), _stroll(20)),
    "along-a-wall": ("The player meets a wall at 45 degrees.", walled(64, angle=45), _stroll(30)),
    "along-a-slanted-wall": (
        "The player slides along a wall that follows neither axis.",
        room([(-_HALF, -_HALF), (-_HALF, _HALF), (400, _HALF), (-272, -_HALF)]),
        _stroll(30),
    ),
    "up-8": ("The player walks up a step of 8 units.", hall(_sector(8)), _stroll(20)),
    "up-24": ("The player walks up the highest step that can be.", hall(_sector(24)), _stroll(20)),
    "down-16": ("The player walks off a step, and lands.", hall(_sector(-16)), _stroll(25)),
    "down-256": ("A hard landing dips the view.", hall(_sector(-256)), _stroll(25)),
    "25-high": ("The player walks into a step of 25 units.", hall(_sector(25)), _stroll(20)),
    "55-high": (
        "The player, who is 56 tall, meets a gap of 55.",
        hall(_sector(0, 55)),
        _stroll(20),
    ),
    "candle": (
        "A candle stands in the room. Spawning it draws a number.",
        hall(None, [(34, -96)]),
        [IDLE] * 9,
    ),
    "torch": (
        "A torch flickers, from a random point of its first frame.",
        hall(None, [(46, -96)]),
        [IDLE] * 30,
    ),
    "pillar": ("The player walks into a pillar.", hall(None, [(30, 96)]), _stroll(25)),
    "health-bonus": ("A health bonus lies out of the way.", hall(None, [(2014, -96)]), [IDLE] * 45),
    "blink": ("A light blinks at random.", hall(_sector(special=1)), [IDLE] * 140),
    "one-health-bonus": (
        "The player walks over a health bonus.",
        hall(None, [(2014, 96)]),
        _stroll(20),
    ),
    "sector-9": ("The player walks into a secret sector.", hall(_sector(special=9)), _stroll(20)),
    "by-hand": (
        "The player uses a door, which opens, waits and closes.",
        hall(_sector(0, 0), at=48, special=1),
        [IDLE, USE] + [IDLE] * 290,
    ),
    "called": (
        "The player calls a lift, which comes down, waits and goes back up.",
        hall(_sector(64, tag=1), at=48, special=62),
        [IDLE, USE] + [IDLE] * 150,
    ),
    "sector-7": ("The player stands in nukage.", hall(here=_sector(special=7)), [IDLE] * 70),
    "in-slime": (
        "The player stands in the worst slime, and dies.",
        hall(here=_sector(special=16)),
        [IDLE] * 190,
    ),
    "by-pressing-use": (
        "A dead player presses use, and the level is loaded again.",
        hall(here=_sector(special=16)),
        [IDLE] * 170 + [USE] + [IDLE] * 9,
    ),
    "to-the-fist": (
        "The player lowers the pistol, and raises the fist.",
        hall(),
        [IDLE] * 20 + [Ticcmd(buttons=4)] + [IDLE] * 40,
    ),
    "one-bullet": (
        "The player fires the pistol at a wall.",
        hall(),
        [IDLE] * 20 + [Ticcmd(buttons=1)] + [IDLE] * 30,
    ),
    "asleep": (
        "An imp has its back to the player, and sleeps on.",
        hall(None, [(3001, 256)]),
        [IDLE] * 45,
    ),
}


def first_cases() -> Iterator[SuiteCase]:
    with contextlib.ExitStack() as stack:
        engine, *ports = (
            stack.enter_context(contextlib.closing(open_target(it)))
            for it in ("python", "chocolate", "prboom")
        )
        for name, (about, level, inputs) in _CASES.items():
            case = Case(tiny_iwad(), Demo(body=pack_ticcmds(inputs)), (level.to_wad(),))
            finding = judge(case, engine, ports)
            assert finding.verdict is Verdict.AGREE, name
            rows = finding.traces["chocolate"].rows
            goal = f"written:{name}:{about}"
            yield SuiteCase(
                name, features_of(case), about, case, rows.packed(0, len(rows)), goal=goal
            )
