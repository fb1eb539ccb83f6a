"""Every line special: what it does, and how it is set off."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING, Final, NamedTuple, TypeAlias, TypeVarTuple

from mypy_extensions import i64

from ticdiff.engine.core.fixed import UNIT, Fixed
from ticdiff.engine.specials import ceilings, doors, floors, lifts, lights
from ticdiff.engine.specials.ceilings import CeilingKind
from ticdiff.engine.specials.doors import DoorKind
from ticdiff.engine.specials.floors import FloorKind
from ticdiff.engine.specials.teleports import teleport
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.player import BLUE_KEY, RED_KEY, YELLOW_KEY
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

Effect: TypeAlias = Callable[["World", Line, Thing], bool]
"""Says whether anything started."""
_Arguments = TypeVarTuple("_Arguments")


class Trigger(Enum):
    """How a special is set off, by its letter in map editors."""

    WALK = "w"
    SWITCH = "s"
    DOOR = "d"
    GUN = "g"


class Special(NamedTuple):
    """One line type."""

    effect: Effect
    trigger: Trigger
    repeats: bool
    key: int


def tagged(start: Callable[[World, i64, *_Arguments], bool], *arguments: *_Arguments) -> Effect:
    """The effect of calling `start` on the line's tag."""
    return lambda world, line, thing: start(world, line.tag, *arguments)


def _door_behind(cycle: DoorKind, speed: Fixed) -> Effect:
    return lambda world, line, thing: doors.open_by_hand(world, line, thing, cycle, speed)


def _floor(goal: FloorKind) -> Effect:
    return lambda world, line, thing: floors.start(world, line.tag, goal, line)


def _raise_and_change(units: i64) -> Effect:
    return lambda world, line, thing: lifts.raise_and_change(world, line, units)


def _exit(world: World, tag: i64, secret: bool) -> bool:
    world.exit(secret)
    return True


SPECIALS: Final[dict[int, Special]] = {}


def specials_with(effect: Effect, numbers: dict[str, int]) -> dict[int, Special]:
    """Keys are the editors' names: walk, switch, door or gun, then 1 (once) or r (repeats)."""
    key = numbers.pop("key", 0)
    return {n: Special(effect, Trigger(it[0]), it[1] == "r", key) for it, n in numbers.items()}


def _define(effect: Effect, **numbers: int) -> None:
    SPECIALS.update(specials_with(effect, numbers))


_define(tagged(doors.start, DoorKind.OPEN_THEN_CLOSE, doors.SLOW), w1=4, wr=90, s1=29, sr=63)
_define(tagged(doors.start, DoorKind.OPEN_THEN_CLOSE, doors.FAST), w1=108, wr=105, s1=111, sr=114)
_define(tagged(doors.start, DoorKind.OPEN, doors.SLOW), w1=2, wr=86, s1=103, sr=61, gr=46)
_define(tagged(doors.start, DoorKind.OPEN, doors.FAST), w1=109, wr=106, s1=112, sr=115)
_define(tagged(doors.start, DoorKind.OPEN, doors.FAST), key=BLUE_KEY, s1=133, sr=99)
_define(tagged(doors.start, DoorKind.OPEN, doors.FAST), key=RED_KEY, s1=135, sr=134)
_define(tagged(doors.start, DoorKind.OPEN, doors.FAST), key=YELLOW_KEY, s1=137, sr=136)
_define(tagged(doors.start, DoorKind.CLOSE, doors.SLOW), w1=3, wr=75, s1=50, sr=42)
_define(tagged(doors.start, DoorKind.CLOSE, doors.FAST), w1=110, wr=107, s1=113, sr=116)
_define(tagged(doors.start, DoorKind.CLOSE_THEN_OPEN, doors.SLOW), w1=16, wr=76)

_define(_door_behind(DoorKind.OPEN_THEN_CLOSE, doors.SLOW), dr=1)
_define(_door_behind(DoorKind.OPEN_THEN_CLOSE, doors.SLOW), key=BLUE_KEY, dr=26)
_define(_door_behind(DoorKind.OPEN_THEN_CLOSE, doors.SLOW), key=YELLOW_KEY, dr=27)
_define(_door_behind(DoorKind.OPEN_THEN_CLOSE, doors.SLOW), key=RED_KEY, dr=28)
_define(_door_behind(DoorKind.OPEN_THEN_CLOSE, doors.FAST), dr=117)
_define(_door_behind(DoorKind.OPEN, doors.SLOW), d1=31)
_define(_door_behind(DoorKind.OPEN, doors.SLOW), key=BLUE_KEY, d1=32)
_define(_door_behind(DoorKind.OPEN, doors.SLOW), key=RED_KEY, d1=33)
_define(_door_behind(DoorKind.OPEN, doors.SLOW), key=YELLOW_KEY, d1=34)
_define(_door_behind(DoorKind.OPEN, doors.FAST), d1=118)

_define(_floor(FloorKind.DOWN_TO_HIGHEST), w1=19, wr=83, s1=102, sr=45)
_define(_floor(FloorKind.FAST_TO_ABOVE_HIGHEST), w1=36, wr=98, s1=71, sr=70)
_define(_floor(FloorKind.DOWN_TO_LOWEST), w1=38, wr=82, s1=23, sr=60)
_define(_floor(FloorKind.DOWN_TO_LOWEST_AND_CHANGE), w1=37, wr=84)
_define(_floor(FloorKind.UP_TO_CEILING), w1=5, wr=91, s1=101, sr=64, g1=24)
_define(_floor(FloorKind.UP_TO_CRUSH), w1=56, wr=94, s1=55, sr=65)
_define(_floor(FloorKind.UP_TO_NEXT), w1=119, wr=128, s1=18, sr=69)
_define(_floor(FloorKind.FAST_UP_TO_NEXT), w1=130, wr=129, s1=131, sr=132)
_define(_floor(FloorKind.UP_BY_TEXTURE), w1=30, wr=96)
_define(_floor(FloorKind.UP_24), w1=58, wr=92)
_define(_floor(FloorKind.UP_24_AND_CHANGE), w1=59, wr=93)
_define(_floor(FloorKind.UP_512), s1=140)
_define(tagged(floors.build_stairs, 8 * UNIT, UNIT // 4), w1=8, s1=7)
_define(tagged(floors.build_stairs, 16 * UNIT, 4 * UNIT), w1=100, s1=127)
_define(tagged(floors.start_donut), s1=9)

_define(tagged(lifts.lower_and_return, lifts.SLOW), w1=10, wr=88, s1=21, sr=62)
_define(tagged(lifts.lower_and_return, lifts.FAST), w1=121, wr=120, s1=122, sr=123)
_define(_raise_and_change(lifts.TO_NEXT_FLOOR), w1=22, wr=95, s1=20, sr=68, g1=47)
_define(_raise_and_change(24), s1=15, sr=66)
_define(_raise_and_change(32), s1=14, sr=67)
_define(tagged(lifts.start_perpetual), w1=53, wr=87)
_define(tagged(lifts.set_halted, True), w1=54, wr=89)

_define(tagged(ceilings.start, CeilingKind.TO_FLOOR), s1=41, sr=43)
_define(tagged(ceilings.start, CeilingKind.TO_ABOVE_FLOOR), w1=44, wr=72)
# This one should lower the floor too, but the ceiling has taken each sector by then.
_define(tagged(ceilings.start, CeilingKind.TO_HIGHEST), w1=40)
_define(tagged(ceilings.start, CeilingKind.CRUSHER), w1=25, wr=73, s1=49)
_define(tagged(ceilings.start, CeilingKind.CRUSHER), w1=141)  # The silent one.
_define(tagged(ceilings.start, CeilingKind.FAST_CRUSHER), w1=6, wr=77)
_define(tagged(ceilings.set_halted, True), w1=57, wr=74)

_define(tagged(lights.set_level, 0), w1=12, wr=80)
_define(tagged(lights.set_level, 35), w1=35, wr=79, sr=139)
_define(tagged(lights.set_level, 255), w1=13, wr=81, sr=138)
_define(tagged(lights.dim), w1=104)
_define(tagged(lights.start_strobing), w1=17)

_define(teleport, w1=39, wr=97)
_define(teleport, w1=125, wr=126)
_define(tagged(_exit, False), wr=52, s1=11)
_define(tagged(_exit, True), wr=124, s1=51)

TELEPORTS: Final = (39, 97, 125, 126)
FOR_MONSTERS_ONLY: Final = (125, 126)
FOR_MONSTERS_TOO: Final = (1, 4, 10, 32, 33, 34, 39, 46, 88, 97, 125, 126)
SCROLLER: Final = 48
