"""Maps on which vanilla aborts or reads uninitialised memory, or the ports are known to part.

Little can be compared after that point, so campaigns deal these out one at a time, far apart.
"""

from collections.abc import Callable
from functools import partial

from ticdiff.generate import catalog
from ticdiff.generate.blueprint import TWO_SIDED
from ticdiff.generate.course import Course, Gate
from ticdiff.generate.draft import Draft, box, ring
from ticdiff.generate.hazards import crowded_floor, line_of_items
from ticdiff.generate.pilot import RUN, USE, Pilot
from ticdiff.generate.scenes import Scene


def _press_on(pilot: Pilot) -> None:
    pilot.tap(200, 4, USE, RUN)


def _course(mistake: Callable[[Course], object], draft: Draft) -> Scene:
    course = Course(draft)
    home = course.room(128)
    mistake(course)
    course.close()
    return Scene(_press_on, home, tics=(200, 260))


def _many_movers(special: int, course: Course) -> None:
    area = course.room(400, gate=Gate(special, 1))
    for number in range(31):
        sector = course.draft.sector(16, 64, tag=1)
        course.draft.inset(box(area.left + 16 + 12 * number, 64, 4), area.sector, sector)


def _many_scrollers(course: Course) -> None:
    area = course.room(400, span=(-200, 200))
    corners = ring(area.left + 200, 0, 180, [360 * side / 65 for side in range(65)])
    for number in course.draft.inset(corners, area.sector):
        course.wire(number, Gate(48))


def _unknown_thing(course: Course) -> None:
    course.draft.put(9999, 32, 0)


def _unknown_sector(course: Course) -> None:
    course.room(128, course.draft.sector(special=course.dice.pick((6, 15, 18))))


def _eye_without_targets(course: Course) -> None:
    """In the first Doom the eye does not exist, and nor does any thing that is listed after it."""
    course.draft.put(catalog.CUBE_SHOOTER, 48, 0, 180)


def _one_sided_door(course: Course) -> None:
    area = course.room(128)
    for number in course.draft.inset(box(area.left + 64, 0, 32), area.sector):
        course.wire(number, Gate(1))


def _mover_as_door(special: int, course: Course) -> None:
    course.room(32, gate=Gate(special, 1))
    course.room(64, course.draft.sector(100, 128, tag=1), Gate(1))


def _no_model(course: Course) -> None:
    course.room(64, course.draft.sector(-16, 144, tag=1), Gate(37, 1))


def _missing_side(special: int, course: Course) -> None:
    draft = course.draft
    area = course.room(128, draft.sector(-8, 200, tag=1, flat=catalog.STAIR_FLAT), Gate(special, 1))
    for number in draft.inset(box(area.left + 64, 60, 16), area.sector):
        course.wire(number, Gate(flags=TWO_SIDED))


def _halted_lift_as_door(course: Course) -> None:
    course.room(16, gate=Gate(88, 1))
    _mover_as_door(89, course)


def _many_targets(course: Course) -> None:
    if course.draft.game.commercial:
        for y in range(33):
            course.draft.put(catalog.SPAWN_SPOT, -32, 32 + y)
        _eye_without_targets(course)


def _save_while_dead(draft: Draft) -> Scene:
    course = Course(draft)
    home = course.room(128, draft.sector(special=16))
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(300)
        pilot.save()

    return Scene(script, home, tics=(310, 330))


_ON_A_COURSE: tuple[Callable[[Course], object], ...] = (
    *(partial(_mover_as_door, special) for special in (44, 37, 38, 87)),
    *(partial(_many_movers, special) for special in (88, 73)),
    *(partial(_missing_side, special) for special in (30, 37)),
    *(_no_model, _many_scrollers, _unknown_thing, _unknown_sector),
    *(_eye_without_targets, _many_targets, _one_sided_door, _halted_lift_as_door),
)
MISTAKES: tuple[Callable[[Draft], Scene], ...] = (
    *(partial(_course, mistake) for mistake in _ON_A_COURSE),
    _save_while_dead,
    partial(crowded_floor, 23),
    partial(line_of_items, 200),
)
