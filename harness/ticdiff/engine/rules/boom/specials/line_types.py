"""Boom's numbered line specials: vanilla's, and the extended ones."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import UNIT, Fixed
from ticdiff.engine.rules.boom.specials.ceilings import (
    crush_tagged,
    halt_ceilings,
    move_ceilings,
    press_down,
)
from ticdiff.engine.rules.boom.specials.doors import move_doors, work_door
from ticdiff.engine.rules.boom.specials.floors import (
    call_elevators,
    change_like_front,
    change_like_model,
    lower_like_model,
    make_donuts,
    move_floors,
    raise_like_front,
    raise_to_crush,
    send_elevators,
)
from ticdiff.engine.rules.boom.specials.heights import (
    Goal,
    by_lower_texture,
    floor_by,
    to_above_highest_floor,
    to_headroom,
    to_highest_ceiling,
    to_highest_floor,
    to_lowest_ceiling,
    to_lowest_floor,
    to_next_floor,
    to_own_floor,
)
from ticdiff.engine.rules.boom.specials.lifts import (
    halt_lifts,
    lower_tagged,
    raise_with_flat,
    run_tagged,
    toggle_lifts,
)
from ticdiff.engine.rules.boom.specials.lights import light_up, strobe_all
from ticdiff.engine.rules.boom.specials.stairs import raise_stairs
from ticdiff.engine.rules.boom.specials.teleports import (
    teleport_in_fog,
    teleport_silently,
    teleport_to_line,
)
from ticdiff.engine.specials.doors import DoorKind
from ticdiff.engine.specials.lights import dim, set_level
from ticdiff.engine.specials.line_types import Effect, Special, specials_with, tagged
from ticdiff.engine.specials.movers import DOWN, UP
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.player import BLUE_KEY, RED_KEY, YELLOW_KEY
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


def _door_behind(cycle: DoorKind, speed: Fixed) -> Effect:
    return lambda world, line, thing: work_door(world, line, thing, cycle, speed)


def _with_flat(goal: Goal, clears_special: bool) -> Effect:
    return lambda world, line, thing: raise_with_flat(world, line, goal, clears_special)


def _to_line(is_reversed: bool) -> Effect:
    return lambda world, line, thing: teleport_to_line(world, line, thing, is_reversed)


def _always(effect: Effect) -> Effect:
    """Its switch flips even if nothing has started."""
    return lambda world, line, thing: effect(world, line, thing) or True


def _exit(secret: bool) -> Effect:
    def leave(world: World, line: Line, thing: Thing) -> bool:
        world.exit(secret)
        return True

    return leave


def _open_wide(world: World, tag: i64, does_both: bool) -> bool:
    """As a switch, it lowers the floor only if no ceiling could rise."""
    rises = move_ceilings(world, tag, UP, to_highest_ceiling)
    return (rises and not does_both) or move_floors(world, tag, DOWN, to_lowest_floor, UNIT)


BOOM_SPECIALS: Final[dict[int, Special]] = {}


def _define(effect: Effect, **numbers: int) -> None:
    BOOM_SPECIALS.update(specials_with(effect, numbers))


_define(tagged(move_doors, DoorKind.OPEN_THEN_CLOSE, 2 * UNIT), w1=4, wr=90, s1=29, sr=63)
_define(tagged(move_doors, DoorKind.OPEN_THEN_CLOSE, 8 * UNIT), w1=108, wr=105, s1=111, sr=114)
_define(tagged(move_doors, DoorKind.OPEN, 2 * UNIT), w1=2, wr=86, s1=103, sr=61)
_define(_always(tagged(move_doors, DoorKind.OPEN, 2 * UNIT)), gr=46)
_define(tagged(move_doors, DoorKind.OPEN, 8 * UNIT), w1=109, wr=106, s1=112, sr=115)
_define(tagged(move_doors, DoorKind.OPEN, 8 * UNIT), key=BLUE_KEY, s1=133, sr=99)
_define(tagged(move_doors, DoorKind.OPEN, 8 * UNIT), key=RED_KEY, s1=135, sr=134)
_define(tagged(move_doors, DoorKind.OPEN, 8 * UNIT), key=YELLOW_KEY, s1=137, sr=136)
_define(tagged(move_doors, DoorKind.CLOSE, 2 * UNIT), w1=3, wr=75, s1=50, sr=42)
_define(tagged(move_doors, DoorKind.CLOSE, 8 * UNIT), w1=110, wr=107, s1=113, sr=116)
_define(tagged(move_doors, DoorKind.CLOSE_THEN_OPEN, 2 * UNIT), w1=16, wr=76, s1=175, sr=196)

_define(_door_behind(DoorKind.OPEN_THEN_CLOSE, 2 * UNIT), dr=1)
_define(_door_behind(DoorKind.OPEN_THEN_CLOSE, 2 * UNIT), key=BLUE_KEY, dr=26)
_define(_door_behind(DoorKind.OPEN_THEN_CLOSE, 2 * UNIT), key=YELLOW_KEY, dr=27)
_define(_door_behind(DoorKind.OPEN_THEN_CLOSE, 2 * UNIT), key=RED_KEY, dr=28)
_define(_door_behind(DoorKind.OPEN_THEN_CLOSE, 8 * UNIT), dr=117)
_define(_door_behind(DoorKind.OPEN, 2 * UNIT), d1=31)
_define(_door_behind(DoorKind.OPEN, 2 * UNIT), key=BLUE_KEY, d1=32)
_define(_door_behind(DoorKind.OPEN, 2 * UNIT), key=RED_KEY, d1=33)
_define(_door_behind(DoorKind.OPEN, 2 * UNIT), key=YELLOW_KEY, d1=34)
_define(_door_behind(DoorKind.OPEN, 8 * UNIT), d1=118)

_define(tagged(move_floors, DOWN, to_highest_floor, UNIT), w1=19, wr=83, s1=102, sr=45)
_define(tagged(move_floors, DOWN, to_above_highest_floor, 4 * UNIT), w1=36, wr=98, s1=71, sr=70)
_define(tagged(move_floors, DOWN, to_lowest_floor, UNIT), w1=38, wr=82, s1=23, sr=60)
_define(tagged(move_floors, DOWN, to_next_floor, UNIT), w1=219, wr=220, s1=221, sr=222)
_define(tagged(lower_like_model), w1=37, wr=84, s1=159, sr=177)
_define(tagged(move_floors, UP, to_headroom, UNIT), w1=5, wr=91, s1=101, sr=64, g1=24)
_define(tagged(raise_to_crush), w1=56, wr=94, s1=55, sr=65)
_define(tagged(move_floors, UP, to_next_floor, UNIT), w1=119, wr=128, s1=18, sr=69)
_define(tagged(move_floors, UP, to_next_floor, 4 * UNIT), w1=130, wr=129, s1=131, sr=132)
_define(tagged(move_floors, UP, by_lower_texture, UNIT), w1=30, wr=96, s1=158, sr=176)
_define(tagged(move_floors, UP, floor_by(24), UNIT), w1=58, wr=92, s1=161, sr=180)
_define(raise_like_front, w1=59, wr=93, s1=160, sr=179)
_define(tagged(move_floors, UP, floor_by(512), UNIT), w1=142, wr=147, s1=140, sr=178)
_define(change_like_front, w1=153, wr=154, s1=189, sr=190)
_define(tagged(change_like_model), w1=239, wr=240, s1=241, sr=78)
_define(tagged(raise_stairs, 8 * UNIT, UNIT // 4, False), w1=8, wr=256, s1=7, sr=258)
_define(tagged(raise_stairs, 16 * UNIT, 4 * UNIT, True), w1=100, wr=257, s1=127, sr=259)
_define(tagged(make_donuts), w1=146, wr=155, s1=9, sr=191)
_define(tagged(send_elevators, UP), w1=227, wr=228, s1=229, sr=230)
_define(tagged(send_elevators, DOWN), w1=231, wr=232, s1=233, sr=234)
_define(call_elevators, w1=235, wr=236, s1=237, sr=238)

_define(tagged(lower_tagged, 4 * UNIT), w1=10, wr=88, s1=21, sr=62)
_define(tagged(lower_tagged, 8 * UNIT), w1=121, wr=120, s1=122, sr=123)
_define(_with_flat(to_next_floor, True), w1=22, wr=95, s1=20, sr=68, g1=47)
_define(_with_flat(floor_by(24), False), w1=143, wr=148, s1=15, sr=66)
_define(_with_flat(floor_by(32), False), w1=144, wr=149, s1=14, sr=67)
_define(tagged(run_tagged), w1=53, wr=87, s1=162)
_define(_always(tagged(run_tagged)), sr=181)
_define(tagged(halt_lifts), w1=54, wr=89, s1=163, sr=182)
_define(tagged(toggle_lifts), wr=212, sr=211)

_define(tagged(move_ceilings, DOWN, to_own_floor), w1=145, wr=152, s1=41, sr=43)
_define(tagged(move_ceilings, DOWN, to_lowest_ceiling), w1=199, wr=201, s1=203, sr=205)
_define(tagged(move_ceilings, DOWN, to_highest_floor), w1=200, wr=202, s1=204, sr=206)
_define(tagged(press_down), w1=44, wr=72, s1=167, sr=187)
_define(tagged(move_ceilings, UP, to_highest_ceiling), w1=40)
_define(tagged(_open_wide, True), wr=151)
_define(tagged(_open_wide, False), s1=166, sr=186)
_define(tagged(crush_tagged, False), w1=25, wr=73, s1=49, sr=184)
_define(tagged(crush_tagged, False), w1=141, wr=150, s1=165, sr=185)  # The silent ones.
_define(tagged(crush_tagged, True), w1=6, wr=77, s1=164, sr=183)
_define(tagged(halt_ceilings, True), w1=57, wr=74, s1=168, sr=188)

_define(tagged(light_up), w1=12, wr=80, s1=169, sr=192)
_define(tagged(set_level, 35), w1=35, wr=79, s1=170, sr=139)
_define(tagged(set_level, 255), w1=13, wr=81, s1=171, sr=138)
_define(tagged(dim), w1=104, wr=157, s1=173, sr=194)
_define(tagged(strobe_all), w1=17, wr=156, s1=172, sr=193)

_define(teleport_in_fog, w1=39, wr=97, s1=174, sr=195)
_define(teleport_in_fog, w1=125, wr=126)
_define(teleport_silently, w1=207, wr=208, s1=209, sr=210)
_define(teleport_silently, w1=268, wr=269)
_define(_to_line(False), w1=243, wr=244)
_define(_to_line(False), w1=266, wr=267)
_define(_to_line(True), w1=262, wr=263)
_define(_to_line(True), w1=264, wr=265)
_define(_exit(False), wr=52, s1=11, g1=197)
_define(_exit(True), wr=124, s1=51, g1=198)

BOOM_EXITS: Final = frozenset([11, 51, 52, 124, 197, 198])
MONSTERS_ALONE: Final = frozenset([125, 126, *range(264, 270)])
BOOM_TELEPORTS: Final = MONSTERS_ALONE | {39, 97, 174, 195, 207, 208, 209, 210, 243, 244, 262, 263}
OPEN_TO_MONSTERS: Final = BOOM_TELEPORTS | {1, 4, 10, 32, 33, 34, 46, 88}
NEED_NO_TAG: Final = BOOM_EXITS | {
    *(1, 26, 27, 28, 31, 32, 33, 34, 117, 118, 48, 85),
    *(12, 13, 17, 35, 79, 80, 81, 104, 138, 139, 156, 157, 169, 170, 171, 172, 173, 192, 193, 194),
    *(39, 97, 125, 126, 174, 195, 207, 208, 209, 210),
}
BARRED_TO_BOSSES: Final = BOOM_TELEPORTS | {1, 32, 33, 34, 99, 117, 118, 133, 134, 135, 136, 137}
