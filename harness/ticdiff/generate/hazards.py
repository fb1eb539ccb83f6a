"""Maps that go past vanilla's limits.

Chocolate Doom emulates some overruns, so those are defined behaviour, and common. The rest end in
an abort or in uninitialised memory, where little is left to compare, and are drawn rarely.
"""

from functools import partial

from ticdiff.generate import catalog, furnish
from ticdiff.generate.blueprint import TWO_SIDED
from ticdiff.generate.course import Course, Gate
from ticdiff.generate.draft import Draft, box, ring
from ticdiff.generate.pilot import ATTACK, RUN, USE, Pilot
from ticdiff.generate.scenes import Scene, battle, hall, travel
from ticdiff.generate.stunts import SQUARE


def many_lines(draft: Draft) -> Scene:
    """More special lines under one thing than the eight that vanilla has room for."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(160)
    for _ in range(dice.between(8, 13)):
        special = dice.pick((81, 79, 80, 35, 48, 92))
        course.room(2, draft.sector(tag=dice.pick((0, 0, 1))), Gate(special, 1))
    last = course.room(160, draft.sector(tag=1))
    furnish.monsters(draft, last, dice.below(2))
    course.close()
    return Scene(partial(travel, course.stops[:1]), home, SQUARE)


def many_intercepts(draft: Draft) -> Scene:
    """More things in the line of fire than the 128 that a trace has room for."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(512)
    for number in range(dice.between(120, 150)):
        draft.put(catalog.BONUS, 128 + number * 2, 0)
    furnish.monsters(draft, home, dice.below(2))
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(pilot.dice.between(20, 60), buttons=ATTACK)

    return Scene(script, home, tics=(60, 200))


def missing_side(draft: Draft) -> Scene:
    """Walls marked two-sided that have no back, to be shot at."""
    dice = draft.dice
    course = Course(draft)
    course.floor = dice.pick((0, -40, -100))
    home = hall(course, 192, 400)
    furnish.monsters(draft, home, dice.below(3))
    furnish.arm(draft, dice.below(2))
    course.close()
    for number, line in enumerate(draft.lines):
        if dice.chance(0.5):
            draft.lines[number] = line._replace(flags=line.flags | TWO_SIDED)
    return Scene(partial(battle, (0, 64, 128, 192)), home)


def _crowded_floor(draft: Draft, neighbours: int) -> Scene:
    course = Course(draft)
    home = course.room(128)
    area = course.room(320, gate=Gate(draft.dice.pick((119, 128, 130)), 1), span=(-160, 160))
    angles = [360 * side / neighbours for side in range(neighbours)]
    draft.inset(ring(area.left + 160, 0, 128, angles), area.sector, draft.sector(-16, 144, tag=1))
    course.close()
    return Scene(partial(travel, course.stops), home)


def many_neighbours(draft: Draft) -> Scene:
    """A floor that looks for the next height among more sectors than the 20 there is room for."""
    return _crowded_floor(draft, draft.dice.between(20, 22))


def long_haul(draft: Draft) -> Scene:
    """Lines thousands of units long, on which fixed-point products overflow."""
    dice = draft.dice
    course = Course(draft, dice.pick((64, 9000)))
    length = dice.between(9100, 28000)
    near, far = (-dice.between(24, 200), dice.between(24, 200)), (-dice.between(24, 200), 64)
    home = course.room(length, span=near, far=far)._replace(left=-64, right=600)
    course.room(128, draft.sector(dice.pick(furnish.STEPS)))
    furnish.monsters(draft, home, dice.below(3))
    furnish.monsters(draft, course.areas[-1], dice.below(2))
    furnish.arm(draft, 1)
    course.close()
    return Scene(partial(battle, (0, 1, -1, 20, -20)), home, SQUARE)


def fatal(draft: Draft) -> Scene:
    """One of the mistakes on which vanilla aborts."""
    dice = draft.dice
    mistake = dice.below(8)
    if mistake == 0:
        return _crowded_floor(draft, 23)
    course = Course(draft)
    home = course.room(128)
    if mistake in (1, 2):
        # More lifts, or more crushers, than can be active.
        area = course.room(400, gate=Gate(88 if mistake == 1 else 73, 1))
        for number in range(31):
            corners = box(area.left + 16 + 12 * number, 64, 4)
            draft.inset(corners, area.sector, draft.sector(16, 64, tag=1))
    elif mistake == 3:
        area = course.room(400, span=(-200, 200))
        corners = ring(area.left + 200, 0, 180, [360 * side / 65 for side in range(65)])
        for number in draft.inset(corners, area.sector):
            course.wire(number, Gate(48))
    elif mistake == 4:
        draft.put(dice.pick((9999, 3007)), 32, 0)
    elif mistake == 5:
        course.room(128, draft.sector(special=dice.pick((6, 15, 18))))
    elif mistake == 6:
        draft.put(catalog.CUBE_SHOOTER if draft.game.commercial else catalog.ARCH_VILE, 48, 0, 180)
    course.close()
    if mistake == 7:
        for number in range(len(draft.lines)):
            course.wire(number, Gate(1))

    def script(pilot: Pilot) -> None:
        pilot.tap(80, 4, USE, RUN)

    return Scene(script, home)
