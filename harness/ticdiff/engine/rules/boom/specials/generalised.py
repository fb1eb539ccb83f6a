"""The generalised line types, whose numbers are made of fields (p_genlin.c)."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import UNIT, Fixed
from ticdiff.engine.core.options import SECOND
from ticdiff.engine.map.lines import SECRET
from ticdiff.engine.rules.boom.compatibility import MBF
from ticdiff.engine.rules.boom.specials.ceilings import start_ceilings, start_crushers
from ticdiff.engine.rules.boom.specials.doors import start_doors
from ticdiff.engine.rules.boom.specials.floors import start_floors
from ticdiff.engine.rules.boom.specials.heights import (
    Goal,
    ceiling_by,
    ceiling_by_texture,
    floor_by,
    floor_by_texture,
    model_at,
    to_highest_ceiling,
    to_highest_floor,
    to_lowest_ceiling,
    to_lowest_floor,
    to_next_ceiling,
    to_next_floor,
    to_own_ceiling,
    to_own_floor,
)
from ticdiff.engine.rules.boom.specials.lifts import lower_lifts, run_lifts
from ticdiff.engine.rules.boom.specials.movers import SectorChange
from ticdiff.engine.rules.boom.specials.stairs import build_generalised_stairs
from ticdiff.engine.specials.doors import OPEN_TICS, DoorKind
from ticdiff.engine.specials.line_types import Trigger
from ticdiff.engine.specials.movers import CEILING, DOWN, FLOOR, UP
from ticdiff.engine.state.level import Line, Sector
from ticdiff.engine.state.player import ALL_KEYS, BLUE_KEY, RED_KEY, SKULL_SHIFT, YELLOW_KEY

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_TRIGGERS: Final = (Trigger.WALK, Trigger.SWITCH, Trigger.GUN, Trigger.DOOR)
_END: Final = 0x8000

# By the first number of each type: its name, and its fields from bit 3 up, with their widths.
_PLANE_FIELDS: Final = "speed:2 model:1 up:1 target:3 change:2 crush:1"
GENERALISED_TYPES: Final = {
    0x6000: ("floor", _PLANE_FIELDS),
    0x4000: ("ceiling", _PLANE_FIELDS),
    0x3C00: ("door", "speed:2 kind:2 monster:1 delay:2"),
    0x3800: ("locked-door", "speed:2 kind:1 key:3 skull-is-card:1"),
    0x3400: ("lift", "speed:2 monster:1 delay:2 target:2"),
    0x3000: ("stairs", "speed:2 monster:1 step:2 up:1 any-flat:1"),
    0x2F80: ("crusher", "speed:2 monster:1 silent:1"),
}
_STAIRS_UP: Final = 0x100

_FLOOR_GOALS: Final[list[Goal]] = [
    *(to_highest_floor, to_lowest_floor, to_next_floor, to_lowest_ceiling, to_own_ceiling),
    *(floor_by_texture, floor_by(24), floor_by(32)),
]
_CEILING_GOALS: Final[list[Goal]] = [
    *(to_highest_ceiling, to_lowest_ceiling, to_next_ceiling, to_highest_floor, to_own_floor),
    *(ceiling_by_texture, ceiling_by(24), ceiling_by(32)),
]
_GOALS_ON_THE_OTHER_PLANE: Final = (3, 4)
_LIFT_GOALS: Final[list[Goal]] = [to_lowest_floor, to_next_floor, to_lowest_ceiling]
_LIFT_SECONDS: Final = (1, 3, 5, 10)
_DOOR_TICS: Final = (SECOND, OPEN_TICS, 2 * OPEN_TICS, 7 * OPEN_TICS)
_DOOR_KINDS: Final = [
    *(DoorKind.OPEN_THEN_CLOSE, DoorKind.OPEN, DoorKind.CLOSE_THEN_OPEN, DoorKind.CLOSE)
]
_STEP_UNITS: Final = (4, 8, 16, 24)
_STAIR_SPEEDS: Final = (UNIT // 4, UNIT // 2, 2 * UNIT, 4 * UNIT)
_COLOURS: Final = (RED_KEY, BLUE_KEY, YELLOW_KEY)


@final
class Generalised:
    """One number, taken apart."""

    def __init__(self, number: int, name: str, layout: str) -> None:
        self.name: Final = name
        self.trigger: Final = _TRIGGERS[number >> 1 & 3]
        self.repeats: Final = number & 1 != 0
        self.fields: Final = {"trigger": number & 7}
        rest = number >> 3
        for field, width in (it.split(":") for it in layout.split()):
            rest, self.fields[field] = divmod(rest, 1 << int(width))
        self.labels: Final = [f"generalised:{name}:{it}={n}" for it, n in self.fields.items()]

    def answers_to_monsters(self, line: Line) -> bool:
        """A floor's or a ceiling's bit for the model means this, if nothing changes."""
        if "model" in self.fields:
            return self.fields["model"] != 0 and self.fields["change"] == 0
        is_hidden = self.name == "door" and line.flags & SECRET != 0
        return self.fields.get("monster", 0) != 0 and not is_hidden

    def is_unlocked_by(self, world: World, keys: i64) -> bool:
        """P_CanUnlockGenDoor."""
        key, takes_either = self.fields["key"], self.fields["skull-is-card"] != 0
        either = (keys | keys >> SKULL_SHIFT) & 7
        if key == 0:
            return keys != 0
        if key < 7:
            colour = _COLOURS[(key - 1) % 3]
            own = keys >> SKULL_SHIFT if key > 3 else keys
            return (either if takes_either else own) & colour != 0
        if takes_either and world.boom.comp.level == MBF and not keys & YELLOW_KEY:
            # MBF tests the yellow skull the wrong way round.
            either ^= YELLOW_KEY
        return either == 7 if takes_either else keys == ALL_KEYS

    def start(self, world: World, line: Line) -> bool:
        """True if anything has. A line that is pushed works the sector behind it."""
        sectors = world.level.tagged(line.tag)
        if self.trigger is Trigger.DOOR:
            sectors = [] if line.back is None else [line.back]
        speed = UNIT << self.fields["speed"]
        if self.name == "floor":
            return self._start_floors(world, line, sectors, speed)
        if self.name == "ceiling":
            return self._start_ceilings(world, line, sectors, speed)
        if self.name == "lift":
            return self._start_lifts(world, line.tag, sectors, 2 * speed)
        if self.name == "stairs":
            return self._start_stairs(world, line, sectors)
        if self.name == "crusher":
            return start_crushers(world, line.tag, sectors, speed, speed < 3 * UNIT)
        cycle, delay = _DOOR_KINDS[self.fields["kind"]], _DOOR_TICS[self.fields.get("delay", 1)]
        light_tag = line.tag if self.trigger is Trigger.DOOR else i64(0)
        return start_doors(world, sectors, cycle, 2 * speed, delay, light_tag)

    def _direction(self) -> i64:
        return UP if self.fields["up"] else DOWN

    def _start_floors(self, world: World, line: Line, sectors: list[Sector], speed: Fixed) -> bool:
        goal = _FLOOR_GOALS[self.fields["target"]]
        floors = start_floors(world, sectors, self._direction(), goal, speed)
        for floor in floors:
            floor.crushes = self.fields["crush"] != 0
            floor.change = self._change(world, line, floor.sector, FLOOR, floor.goal)
        return bool(floors)

    def _start_ceilings(
        self, world: World, line: Line, sectors: list[Sector], speed: Fixed
    ) -> bool:
        goal = _CEILING_GOALS[self.fields["target"]]
        ceilings = start_ceilings(world, sectors, self._direction(), goal, speed)
        for ceiling in ceilings:
            ceiling.crushes = self.fields["crush"] != 0
            ceiling.change = self._change(world, line, ceiling.sector, CEILING, ceiling.bottom)
        return bool(ceilings)

    def _change(
        self, world: World, line: Line, sector: Sector, plane: i64, goal: Fixed
    ) -> SectorChange | None:
        """The flat of the line's front, or of a neighbour at the goal. 1 and 3 add a special."""
        change = self.fields["change"]
        is_across = self.fields["target"] in _GOALS_ON_THE_OTHER_PLANE
        at = FLOOR + CEILING - plane if is_across else plane
        model = model_at(world, sector, at, goal) if self.fields["model"] else line.front
        if change == 0 or model is None:
            return None
        flat = model.flat if plane == FLOOR else model.boom.ceiling_flat
        if change == 3:
            return SectorChange(flat, model.special, model.boom.traits)
        return SectorChange(flat, 0 if change == 1 else None)

    def _start_lifts(self, world: World, tag: i64, sectors: list[Sector], speed: Fixed) -> bool:
        target, delay = self.fields["target"], _LIFT_SECONDS[self.fields["delay"]] * SECOND
        if target == len(_LIFT_GOALS):
            return run_lifts(world, tag, sectors, speed, delay, "EV_DoGenLift")
        return lower_lifts(world, tag, sectors, speed, delay, _LIFT_GOALS[target])

    def _start_stairs(self, world: World, line: Line, sectors: list[Sector]) -> bool:
        """The next time, they go the other way."""
        rise = self._direction() * _STEP_UNITS[self.fields["step"]] * UNIT
        speed, takes_any_flat = _STAIR_SPEEDS[self.fields["speed"]], self.fields["any-flat"] != 0
        started = build_generalised_stairs(world, sectors, rise, speed, takes_any_flat)
        if started:
            line.special ^= _STAIRS_UP
        return started


_KNOWN: Final[dict[int, Generalised]] = {}


def generalised(number: int) -> Generalised | None:
    if number in _KNOWN:
        return _KNOWN[number]
    for first, (name, layout) in GENERALISED_TYPES.items():
        if first <= number < _END:
            _KNOWN[number] = Generalised(number, name, layout)
            return _KNOWN[number]
    return None
