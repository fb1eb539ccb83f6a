"""Maps that go past vanilla's limits.

Chocolate Doom emulates these overruns, so they are defined behaviour. `fatal` has the rest.
"""

from functools import partial

from ticdiff.generate import catalog, furnish
from ticdiff.generate.blueprint import TWO_SIDED
from ticdiff.generate.course import Course, Gate
from ticdiff.generate.draft import Draft, ring
from ticdiff.generate.pilot import ATTACK, RUN, WALK, Pilot
from ticdiff.generate.scenes import Scene, battle, hall, travel
from ticdiff.generate.stunts import SQUARE


def many_lines(draft: Draft) -> Scene:
    """More special lines under one thing than the eight that vanilla has room for."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(160)
    for _ in range(dice.between(8, 16)):
        special = dice.pick((81, 79, 80, 35, 48, 92))
        course.room(2, draft.sector(tag=dice.pick((0, 0, 1))), Gate(special, 1))
    last = course.room(160, draft.sector(tag=1))
    furnish.monsters(draft, last, dice.below(2))
    course.close()
    script = partial(travel, course.stops[:1])
    if dice.chance(0.35):
        return Scene(script, home, SQUARE)
    # The overrun writes addresses, which read as coordinates are near 448. Only lines that pass
    # there go on being touched.
    return Scene(script, home, (0,), place=(dice.between(340, 420), 448 + dice.around(12)))


def many_intercepts(draft: Draft) -> Scene:
    """More things in the line of fire than the 128 that a trace has room for."""
    return line_of_items(draft.dice.between(128, 170), draft)


def line_of_items(count: int, draft: Draft) -> Scene:
    dice = draft.dice
    course = Course(draft)
    home = course.room(2400)._replace(right=400)
    # No wall is in range: one as the 148th intercept leaves vanilla in an endless loop.
    for number in range(count):
        draft.put(catalog.BONUS, 128 + number * 2, 0)
    furnish.monsters(draft, home, dice.below(2))
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(pilot.dice.between(20, 60), buttons=ATTACK)
        pilot.hold(100, RUN, pilot.dice.around(40))

    return Scene(script, home, tics=(60, 120))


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


def short_reject(draft: Draft) -> Scene:
    """A monster in every sector, who sees the player or not by what lies after the REJECT lump."""
    dice = draft.dice
    course = Course(draft, 16)
    course.span = (-64, 200)
    home = course.room(32)
    for _ in range(dice.between(9, 13)):
        area = course.room(48)
        draft.put(dice.pick(catalog.FRAIL_MONSTERS), area.left + 24, dice.between(64, 170), 225)
    draft.give(catalog.INVULNERABILITY)
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(pilot.dice.below(24))
        pilot.hold(200, pilot.dice.pick((RUN, WALK, 12)))

    return Scene(script, home, tics=(100, 200), short_reject=True)


def crowded_floor(neighbours: int, draft: Draft) -> Scene:
    course = Course(draft)
    home = course.room(128)
    area = course.room(320, gate=Gate(draft.dice.pick((119, 128, 130)), 1), span=(-160, 160))
    angles = [360 * side / neighbours for side in range(neighbours)]
    draft.inset(ring(area.left + 160, 0, 128, angles), area.sector, draft.sector(-16, 144, tag=1))
    course.close()
    return Scene(partial(travel, course.stops), home)


def many_neighbours(draft: Draft) -> Scene:
    """A floor that looks for the next height among more sectors than the 20 there is room for."""
    return crowded_floor(draft.dice.between(20, 22), draft)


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
