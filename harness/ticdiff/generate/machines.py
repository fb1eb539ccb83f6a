"""For each line special, rooms in which it does something, laid across the player's path."""

from collections.abc import Callable

from ticdiff.generate import catalog
from ticdiff.generate.blueprint import SECRET
from ticdiff.generate.catalog import LINE_SPECIALS, SPECIALS_OF, Effect, Trigger
from ticdiff.generate.course import PLAIN, Course, Gate
from ticdiff.generate.draft import Area, box

# Given just any sector, these would often read uninitialised memory, abort, or end the level.
_FUSSY = (Effect.RAISE_PLATFORM, Effect.LOWER_AND_CHANGE, Effect.MANUAL_DOOR, Effect.EXIT)
HARMLESS = tuple(number for number, (effect, _) in LINE_SPECIALS.items() if effect not in _FUSSY)


def install(course: Course, special: int) -> None:
    """Extend the course by a line with this special and the sectors for it to work on."""
    dice = course.dice
    effect, _ = LINE_SPECIALS[special]
    if special in catalog.LOCKS and dice.chance(0.75):
        course.draft.give(dice.pick(catalog.LOCKS[special]))
    gate = Gate(special, course.new_tag(), SECRET if dice.chance(0.05) else 0)
    _BUILDERS[effect](course, gate)
    if effect not in _FUSSY and dice.chance(0.25):
        # A second trigger, which may find the sector still busy.
        again = dice.pick(dice.pick((SPECIALS_OF[effect], HARMLESS)))
        course.room(dice.between(16, 96), gate=Gate(again, gate.tag))


def _approach(course: Course, gate: Gate, *, blocked: bool = False) -> Gate:
    """Perhaps put the trigger a room ahead of its sector. Gives the sector's own gate."""
    must_pass = blocked and LINE_SPECIALS[gate.special][1] is Trigger.WALK
    if must_pass or course.dice.chance(0.4):
        course.room(course.dice.between(32, 96), gate=gate)
        return PLAIN
    return gate


def _victims(course: Course, area: Area) -> None:
    """Things for a moving floor or ceiling to carry, be stopped by, or crush."""
    dice, draft = course.dice, course.draft
    kinds = [(catalog.BARREL,), catalog.PICKUPS, catalog.OBSTACLES, catalog.CORPSES]
    if draft.has("monsters"):
        kinds += [catalog.FRAIL_MONSTERS, catalog.FRAIL_MONSTERS, draft.game.monsters]
    for _ in range(dice.below(3)):
        draft.place(dice.pick(dice.pick(kinds)), area, anyhow=dice.chance(0.3))


def _door_length(course: Course) -> int:
    return course.dice.pick((16, 8, 32, 64, 14, 4))


def _manual_door(course: Course, gate: Gate) -> None:
    dice, draft = course.dice, course.draft
    door = draft.sector(course.floor, dice.pick((0, 0, 0, 40, 72)))
    course.room(_door_length(course), door, gate._replace(tag=0), wait=28)
    back = dice.pick((gate.special, 1, 1, dice.pick(SPECIALS_OF[Effect.MANUAL_DOOR])))
    _victims(course, course.room(dice.between(64, 160), gate=Gate(back, 0, gate.flags, True)))


def _open_door(course: Course, gate: Gate) -> None:
    dice = course.dice
    own = _approach(course, gate, blocked=True)
    door = course.draft.sector(course.floor, dice.pick((0, 0, 0, 40, 124)), tag=gate.tag)
    course.room(_door_length(course), door, own, wait=26)
    course.room(dice.between(48, 128))


def _overhead(course: Course, gate: Gate) -> None:
    """A door that closes, a crusher, or a ceiling that rises."""
    dice = course.dice
    own = _approach(course, gate)
    sector = course.draft.sector(course.floor, dice.pick((72, 64, 58, 96, 128)), tag=gate.tag)
    _victims(course, course.room(dice.between(32, 160), sector, own))
    course.room(dice.between(32, 96))


def _lift(course: Course, gate: Gate) -> None:
    dice = course.dice
    own = _approach(course, gate, blocked=True)
    rise = dice.pick((32, 64, 24, 25, 0, 100))
    lift = course.draft.sector(course.floor + rise, dice.pick((128, 128, 72, 40)), tag=gate.tag)
    _victims(course, course.room(dice.between(48, 128), lift, own, wait=rise // 4))
    course.floor += dice.pick((rise, 0, 0, -32, rise + 16))
    course.room(dice.between(48, 96))


def _stopper(start: Effect, stop: Effect) -> Callable[[Course, Gate], None]:
    """For movers that run until a line stops them, and that another line starts again."""

    def build(course: Course, gate: Gate) -> None:
        dice = course.dice
        starts = gate.special in SPECIALS_OF[start]
        first = gate if starts else Gate(dice.pick(SPECIALS_OF[start]), gate.tag)
        (_overhead if start is Effect.CRUSHER else _lift)(course, first)
        if not starts or dice.chance(0.3):
            special = dice.pick(SPECIALS_OF[stop]) if starts else gate.special
            course.room(dice.between(32, 160), gate=Gate(special, gate.tag))
            if dice.chance(0.7):
                course.room(64, gate=Gate(dice.pick(SPECIALS_OF[start]), gate.tag))

    return build


def _raise_floor(course: Course, gate: Gate) -> None:
    dice = course.dice
    own = _approach(course, gate)
    # A platform that is blocked on its way up turns back to an uninitialised height.
    roomy = LINE_SPECIALS[gate.special][0] is Effect.RAISE_PLATFORM and not dice.chance(0.01)
    depth = dice.pick((0, 8, 24, 16))
    height = 256 if roomy else dice.pick((128, 72, 64, 96, 200))
    special = dice.pick((0, 0, 7, 9))
    sector = course.draft.sector(course.floor - depth, height, special, gate.tag)
    area = course.room(dice.between(48, 160), sector, own)
    if not roomy:
        _victims(course, area)
    course.floor += dice.pick((0, 8, 16, 24)) - depth
    after = course.draft.sector(course.floor, 160, dice.pick((0, 0, 5, 9)))
    course.room(dice.between(48, 96), after, Gate(flipped=dice.chance(0.3)))


def _lower_floor(course: Course, gate: Gate) -> None:
    dice = course.dice
    own = _approach(course, gate, blocked=True)
    changes = LINE_SPECIALS[gate.special][0] is Effect.LOWER_AND_CHANGE
    rise = dice.pick((24, 8, 40, 64) if changes else (24, 8, 40, 64, 0, -16))
    sector = course.draft.sector(course.floor + rise, dice.pick((128, 72, 40)), tag=gate.tag)
    _victims(course, course.room(dice.between(48, 128), sector, own, wait=max(0, rise - 24)))
    # The search for a sector to copy loses its way unless the first one it tries will do.
    course.floor -= 0 if changes and not dice.chance(0.05) else dice.pick((0, 16, 40))
    course.room(dice.between(48, 96), course.draft.sector(course.floor, 160, dice.pick((0, 7, 9))))


def _stairs(course: Course, gate: Gate) -> None:
    dice, draft = course.dice, course.draft
    own = _approach(course, gate)
    height = dice.pick((128, 64, 72, 60, 96))
    for step in range(dice.between(1, 5)):
        tag = gate.tag if step == 0 or dice.chance(0.15) else 0
        sector = draft.sector(course.floor, height, tag=tag, flat=catalog.STAIR_FLAT)
        entry = Gate(flipped=dice.chance(0.1)) if step else own
        area = course.room(dice.pick((32, 24, 64)), sector, entry)
        if dice.chance(0.4):
            _victims(course, area)
    course.room(64)


def _donut(course: Course, gate: Gate) -> None:
    dice, draft = course.dice, course.draft
    area = course.room(192, draft.sector(course.floor, 160), gate, span=(-96, 96))
    x, around = area.left + 96, area.sector
    draft.reserve(x, 0, 72)
    # With no pool, the room is the ring, and vanilla looks behind one of its walls.
    if dice.chance(0.75):
        around = draft.sector(course.floor - dice.pick((16, 8, 24)), 160, 7)
        inwards = dice.chance(0.8)
        for number in draft.inset(box(x, 0, 64), area.sector, around):
            course.wire(number, Gate(flipped=inwards))
    headroom = dice.pick((96, 24))
    pillar = draft.sector(course.floor + dice.pick((32, 16, 64)), headroom, tag=gate.tag)
    if dice.chance(0.5):
        draft.put(catalog.BARREL, x, 0)
    draft.inset(box(x, 0, 24), around, pillar)


def _light(course: Course, gate: Gate) -> None:
    dice = course.dice
    special = dice.pick(catalog.LIGHT_SECTORS) if dice.chance(0.3) else 0
    for entry in (gate, PLAIN)[: dice.between(1, 2)]:
        sector = course.draft.sector(course.floor, 128, special, gate.tag)
        course.room(dice.between(16, 96), sector, entry)


def _teleport(course: Course, gate: Gate) -> None:
    dice, draft = course.dice, course.draft
    for_monsters = LINE_SPECIALS[gate.special][0] is Effect.MONSTER_TELEPORT or dice.chance(0.2)
    if for_monsters and draft.has("monsters"):
        # They come from the far side, and only a line's front teleports.
        area = course.room(128, gate=gate._replace(flipped=True))
        draft.place(dice.pick((catalog.DEMON, *draft.game.monsters)), area, anyhow=True)
    else:
        course.room(dice.between(32, 64), gate=gate)
    course.floor += dice.pick((0, 24, -32, 64, -8))
    landing = course.room(128, draft.sector(course.floor, dice.pick((128, 128, 48)), tag=gate.tag))
    x = landing.left + 64
    if not dice.chance(0.08):
        draft.put(catalog.TELEPORT_LANDING, x, 0, dice.pick((0, 0, 180, 45 * dice.below(8))))
    if dice.chance(0.5):
        kinds = draft.game.monsters if draft.has("monsters") else catalog.OBSTACLES
        kind = dice.pick((catalog.BARREL, 2028, *kinds))
        touching = min(catalog.radius(kind) + 16, 60)
        east, north = (dice.pick((0, dice.around(40), touching, -touching)) for _ in "xy")
        draft.put(kind, x + east, north, 0, 15)
    if dice.chance(0.1):
        draft.place(catalog.TELEPORT_LANDING, dice.pick(course.areas))


def _exit(course: Course, gate: Gate) -> None:
    course.room(64, gate=gate)


_LIFTS = _stopper(Effect.PERPETUAL_LIFT, Effect.STOP_LIFT)
_CRUSHERS = _stopper(Effect.CRUSHER, Effect.STOP_CRUSHER)
_BUILDERS: dict[Effect, Callable[[Course, Gate], None]] = {
    Effect.MANUAL_DOOR: _manual_door,
    Effect.OPEN_DOOR: _open_door,
    Effect.CLOSE_DOOR: _overhead,
    Effect.LIFT: _lift,
    Effect.PERPETUAL_LIFT: _LIFTS,
    Effect.STOP_LIFT: _LIFTS,
    Effect.RAISE_FLOOR: _raise_floor,
    Effect.RAISE_PLATFORM: _raise_floor,
    Effect.LOWER_FLOOR: _lower_floor,
    Effect.LOWER_AND_CHANGE: _lower_floor,
    Effect.CRUSHER: _CRUSHERS,
    Effect.STOP_CRUSHER: _CRUSHERS,
    Effect.RAISE_CEILING: _overhead,
    Effect.STAIRS: _stairs,
    Effect.DONUT: _donut,
    Effect.LIGHT: _light,
    Effect.TELEPORT: _teleport,
    Effect.MONSTER_TELEPORT: _teleport,
    Effect.EXIT: _exit,
}
