"""Maps that invite the speedrunners' tricks, which random rooms and inputs almost never allow.

Each offers the geometry that a trick needs, with its measures drawn around the values at which the
trick starts and stops working, and a script that tries it from a drawn distance and angle.
"""

from ticdiff.generate import catalog, furnish
from ticdiff.generate.blueprint import IMPASSABLE, SECRET
from ticdiff.generate.course import Course, Gate
from ticdiff.generate.draft import Area, Draft
from ticdiff.generate.pilot import RUN, STRAFE, WALK, Pilot
from ticdiff.generate.scenes import Scene

SQUARE = (0, 64, 128, 192)
_DOORS = (26, 27, 28, 26, 27, 28, 32, 33, 34, 32, 33, 34, 31, 117, 118)
"""Monsters try 32, 33 and 34, but have no key. They leave the others alone."""
_EASTWARD = (0, 0, 64, *SQUARE)


def runway(draft: Draft) -> Scene:
    """A long straight beside a wall or a row of things, with lines to skip and an end to hit."""
    dice = draft.dice
    course = Course(draft)
    side = dice.sign()
    near, wide = dice.pick((17, 16, 20, 24, 60)), dice.between(64, 200)
    course.span = (-wide, near) if side > 0 else (-near, wide)
    row = dice.chance(0.25)
    home = course.room(dice.between(400, 900), span=(-wide - 64, wide + 64) if row else None)
    if row:
        kind = dice.pick((catalog.BARREL, 2028))
        for x in range(0, home.right - 32, dice.pick((32, 40))):
            draft.put(kind, x, side * (catalog.radius(kind) + 17))
    for _ in range(dice.below(3)):
        tag = course.new_tag()
        trigger = dice.pick((0, 81, 58, 35, 88)) if draft.has("specials") else 0
        course.floor += dice.pick((0, 0, -64, -200, 8))
        if dice.chance(0.4):
            course.span = (course.span[0] - 64, course.span[1] + 64)
        sector = draft.sector(course.floor, 128 - min(0, course.floor), tag=tag)
        course.room(dice.between(40, 300), sector, Gate(trigger, tag))
    if dice.chance(0.6):
        # Too far behind the barrier to touch, except by a move that fails.
        draft.put(dice.pick(catalog.PICKUPS), course.end + dice.between(20, 40), dice.around(16))
        fence = dice.chance(0.5)
        shelf = draft.sector(course.floor + (0 if fence else 32), 96)
        course.room(64, shelf, Gate(flags=IMPASSABLE if fence else 0))
    course.close()

    def script(pilot: Pilot) -> None:
        dice = pilot.dice
        sideways, angle = dice.pick(((RUN, 32), (STRAFE, 27), (RUN, 28), (0, 0), (STRAFE, 28)))
        way = dice.sign()
        pilot.hold(dice.pick((0, 4, dice.below(8))), RUN, -side * 24)
        pilot.face(way * angle + side * dice.pick((0, 4, 0, 1, 2, 8)))
        pilot.hold(dice.between(5, 30), RUN, way * sideways)
        pilot.face(way * angle + side * dice.pick((0, 0, 1, 4)))
        pilot.hold(dice.between(40, 120), RUN, way * sideways)

    return Scene(script, home, _EASTWARD, tics=(120, 400))


def wedge(draft: Draft) -> Scene:
    """An acute corner to run into, where slides go wrong and momentum builds up."""
    dice = draft.dice
    side = dice.sign()
    tip, beside = dice.between(200, 400), dice.between(20, 140)
    back = -dice.between(64, 160)
    spread = max(
        (tip - back) * dice.pick((8, 8, 6, 4, 12)) // 8, (beside + 40) * (tip - back) // tip
    )
    corners = [(back, side * beside), (tip, side * beside), (back, side * (beside - spread))]
    sector = draft.sector()
    draft.outline(corners[::side], sector)

    def script(pilot: Pilot) -> None:
        pilot.face(side * pilot.dice.between(0, 28))
        pilot.hold(pilot.dice.between(50, 110), RUN)
        for _ in range(pilot.dice.below(4)):
            pilot.face(side * pilot.dice.between(-16, 48))
            pilot.hold(pilot.dice.between(15, 50), *pilot.dice.pick(((RUN, 0), (RUN, STRAFE))))

    return Scene(script, Area(back + 16, -16, 16, 16, sector), _EASTWARD, tics=(120, 400))


def spike(draft: Draft) -> Scene:
    """A pillar with a sharp edge just beside the player's path."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(640, span=(-200, 200))
    x, y = dice.between(160, 400), dice.between(-60, 24)
    depth, breadth = dice.between(30, 120), dice.between(20, 80)
    draft.inset([(x, y), (x + depth, y + breadth // 2), (x, y + breadth)], home.sector)
    draft.reserve(x + depth // 2, y + breadth // 2, 64)
    course.close()

    def script(pilot: Pilot) -> None:
        for _ in range(3):
            pilot.face(pilot.dice.around(4))
            pilot.hold(45, RUN)
            pilot.hold(45, -RUN)

    return Scene(script, home, tics=(120, 400))


def corner_gap(draft: Draft) -> Scene:
    """Two rooms that meet corner to corner, through a gap that only a fast move can jump."""
    dice = draft.dice
    gap, run_up = dice.between(20, 32), dice.between(150, 300)
    x, y = run_up, run_up + gap + dice.around(3)
    sector = draft.sector()
    draft.outline(
        [
            *((-64, -64), (-64, y), (x, y), (x, y + 256)),
            *((x + 256, y + 256), (x + 256, y - gap), (x + gap, y - gap), (x + gap, -64)),
        ],
        sector,
    )

    def script(pilot: Pilot) -> None:
        sideways, angle = pilot.dice.pick(((0, 32), (RUN, 64), (-RUN, 0), (STRAFE, 59)))
        pilot.face(angle)
        for _ in range(3):
            pilot.hold(pilot.dice.between(40, 60), RUN, sideways)
            pilot.hold(pilot.dice.between(10, 25), -RUN, -sideways)

    return Scene(script, Area(-64, -64, x, 64, sector), (128, 128, *SQUARE), tics=(120, 400))


def slot(draft: Draft) -> Scene:
    """A gap of the player's width, which admits only one position in 65,536 per unit."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(64 + dice.pick((17, 24, dice.between(17, 80))))
    middle = dice.pick((0, 0, 1, -1))
    course.room(32, span=(middle - 16, middle + dice.pick((16, 16, 16, 15, 17))))
    course.room(128)
    course.close()

    def script(pilot: Pilot) -> None:
        dice = pilot.dice
        # No angle is exactly along an axis, so every push drifts; the weakest rounds to no drift.
        pace = dice.pick((1, 1, WALK, 2))
        pilot.hold(dice.between(1, 80), pace)
        pilot.hold(dice.below(3))
        pilot.hold(dice.between(100, 300), dice.pick((pace, pace, RUN)))

    return Scene(script, home, _EASTWARD, tics=(150, 450))


def ledge(draft: Draft) -> Scene:
    """A run off a ledge along a wall, which ends beside a floor that only a drift can reach."""
    dice = draft.dice
    wall, edge = dice.pick((20, 16, 17)), dice.between(600, 900)
    corner = edge + dice.between(60, 140)
    end = corner + 400
    run, pit, shelf = (
        draft.sector(),
        draft.sector(-400, 528),
        draft.sector(-dice.pick((48, 96)), 224),
    )
    draft.outline([(-64, -160), (-64, wall), (edge, wall), (edge, -160)], run)
    draft.outline([(edge, -160), (edge, wall), (corner, wall), (end, wall), (end, -160)], pit)
    draft.outline([(corner, wall), (corner, wall + 128), (end, wall + 128), (end, wall)], shelf)

    def script(pilot: Pilot) -> None:
        pilot.hold(pilot.dice.between(6, 14), RUN, -pilot.dice.pick((10, 24, 5)))
        pilot.hold(pilot.dice.between(40, 80), RUN)
        pilot.hold(40)

    return Scene(script, Area(-64, -160, edge, wall, run), _EASTWARD, tics=(130, 300))


def thin_door(draft: Draft) -> Scene:
    """A locked door so thin that a monster's step reaches the unlocked line on its far side."""
    dice = draft.dice
    course = Course(draft)
    course.span = (-48, 48)
    home = course.room(dice.between(150, 220))
    fast = (catalog.ARCH_VILE, catalog.REVENANT) if draft.game.commercial else ()
    kind = dice.pick((*fast, *fast, catalog.DEMON, catalog.IMP))
    # Penned in, it tries every direction, and so the door.
    pen = course.room(2 * catalog.radius(kind) + dice.between(2, 24), gate=Gate(flags=IMPASSABLE))
    draft.put(kind, pen.right - catalog.radius(kind) - 1, 0, 180)
    course.room(dice.pick((8, 4, 8, 14, 15, 16)), draft.sector(0, 0), Gate(dice.pick(_DOORS)))
    course.room(128, gate=Gate(1, flags=dice.pick((0, 0, 0, SECRET)), flipped=True))
    course.close()
    draft.give(catalog.INVULNERABILITY)

    def script(pilot: Pilot) -> None:
        pilot.hold(pilot.dice.between(2, 30), WALK, pilot.dice.around(24))
        pilot.hold(pilot.dice.between(30, 200))

    return Scene(script, home, SQUARE, tics=(200, 500))


def blind_spot(draft: Draft) -> Scene:
    """A monster with a step behind it, whose x, or the player's, is that step's y."""
    dice = draft.dice
    line = -dice.between(200, 400)
    x = dice.pick((line, line, line + dice.around(1)))
    room, ledge = draft.sector(), draft.sector(dice.pick((16, 16, 8, -16, 0)), 112)
    left = line - 128
    draft.outline([(left, line), (left, 96), (128, 96), (128, line)], room)
    draft.outline([(left, line - 64), (left, line), (128, line), (128, line - 64)], ledge)
    draft.put(dice.pick((catalog.SERGEANT, *catalog.FRAIL_MONSTERS)), x, line + 32, 45)
    home = Area(left, line + 64, 128, 96, room)
    furnish.scenery(draft, home, dice.below(2))

    shift = dice.around(2000)

    def script(pilot: Pilot) -> None:
        pilot.hold(pilot.dice.between(20, 100))

    return Scene(script, home, (0,), tics=(120, 400), place=(shift, shift))
