"""Maps at the ends of what the game's numbers hold: no distance at all, and the greatest."""

from functools import partial

from ticdiff.engine.core.definitions import Definitions
from ticdiff.generate import catalog, furnish
from ticdiff.generate.course import Course, Gate
from ticdiff.generate.draft import Draft
from ticdiff.generate.patches import write_patch
from ticdiff.generate.pilot import ATTACK, RUN, USE, Pilot
from ticdiff.generate.scenes import Scene, battle
from ticdiff.generate.stunts import SQUARE

_HALF_RANGE = 1 << 15
"""As a fixed-point difference, this many units are the lowest integer, which has no negative."""
_GUN_HEIGHT, _EYE_HEIGHT, _BODY_HEIGHT = 36, 42, 56
_LEVELS = (32, _GUN_HEIGHT, 40, _EYE_HEIGHT, _BODY_HEIGHT)
"""Above the floor: the bottom of a missile, a bullet, the top of a missile, an eye and a head."""
_MELEE_RANGE = 64
_BRAIN_EXPLOSION = 799
_FRAIL_BRAIN = "Thing 26\nHit points = 20"


def longest_walls(draft: Draft) -> Scene:
    """A corridor whose slanting walls are about 32,768 units long."""
    dice = draft.dice
    half = _HALF_RANGE // 2
    course = Course(draft, half)
    near, far = ((-dice.between(40, 160), dice.between(40, 160)) for _ in "ab")
    length = _HALF_RANGE + dice.pick((0, 0, 0, 1, -1, 200))
    home = course.room(length, span=near, far=far)._replace(left=-300, right=300)
    furnish.monsters(draft, home, dice.below(3))
    furnish.arm(draft, dice.below(2))
    course.close()

    def script(pilot: Pilot) -> None:
        for angle in pilot.dice.shuffled((50, -50, 90, -90)):
            pilot.face(angle)
            pilot.hold(40, RUN, buttons=ATTACK * pilot.dice.below(2))

    return Scene(script, home, SQUARE, tics=(170, 300))


def highest_rooms(draft: Draft) -> Scene:
    """Openings whose edge is about 32,768 units from a gun or an eye, to aim and look through."""
    dice = draft.dice
    way = dice.sign()
    floor = -way * dice.between(17_000, 30_000)
    course = Course(draft)
    home = course.room(128, draft.sector(floor))
    level = floor + dice.pick((_EYE_HEIGHT, _EYE_HEIGHT, _EYE_HEIGHT, _GUN_HEIGHT, _BODY_HEIGHT))
    # A line is looked at only if the heights on its two sides differ.
    for beyond in 0, 8:
        edge = level + way * (_HALF_RANGE + beyond)
        low, high = (floor, edge) if way > 0 else (edge, floor + 128)
        course.room(dice.between(24, 64), draft.sector(low, high - low))
    last = course.room(160, draft.sector(floor))
    draft.place(dice.pick(catalog.FRAIL_MONSTERS), last)
    furnish.monsters(draft, last, dice.below(2))
    draft.place(catalog.BARREL, last)
    furnish.arm(draft, dice.below(2))
    course.close()
    bearings = draft.bearings((*draft.game.monsters, catalog.BARREL))
    return Scene(partial(battle, bearings), home, tics=(120, 250))


def point_blank(draft: Draft) -> Scene:
    """Monsters inside the player or just touching, and above or below, where missiles go past."""
    dice = draft.dice
    course = Course(draft, 160)
    course.span = (-160, 160)
    home = course.room(160 + dice.pick((17, 8, 40, 0)), draft.sector(0, 400))
    rise = dice.pick((0, 0, 24, -24, 32, -32, 56, -56, 64, -72, 128, -128))
    other = course.room(240, draft.sector(rise, 400 - rise))
    for _ in range(dice.between(1, 3)):
        kind = dice.pick(draft.game.monsters)
        touching = catalog.radius(kind) + 16
        x, y = (dice.pick((0, touching, -touching, 8, 0, 60, _MELEE_RANGE)) for _ in "xy")
        draft.put(
            kind, dice.pick((x, x, other.left, other.left + touching - 16)), y, dice.pick((180, 0))
        )
    draft.give(catalog.INVULNERABILITY)
    furnish.arm(draft, dice.below(3))
    course.close()

    def script(pilot: Pilot) -> None:
        # Until the first push, which picks things up, the player is on whole coordinates.
        pilot.hold(pilot.dice.pick((0, 12, 40)))
        pilot.hold(1, 1)
        pilot.hold(pilot.dice.between(20, 250))
        battle((0, 0, 64), pilot)

    return Scene(script, home, SQUARE, tics=(250, 500))


def narrow_openings(draft: Draft) -> Scene:
    """A switch, an obstacle or a monster behind an opening whose edges a level shot just meets."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(64 + dice.pick((17, 24, 40)))
    low, high = (dice.pick(_LEVELS) + dice.pick((0, 0, 0, 1, -1)) for _ in "ab")
    low, high = dice.pick((sorted((low, high)), (0, high), (low, 128), (0, 128), (low, low)))
    course.room(8, draft.sector(low, high - low))
    special = dice.pick((138, 139, 66, *[46, 24, 47] * draft.has("weapons")))
    course.room(8)
    course.room(32, draft.sector(-8, 100, tag=1), Gate(special, 1, flipped=dice.chance(0.15)))
    # Obstacles are 16 units high. This one stands over the edge of its floor.
    plinth = course.room(32, draft.sector(dice.pick((16, 16, 15, 40, 41, 0)), 100))
    draft.put(dice.pick(catalog.OBSTACLES), plinth.left + 1, 0)
    last = course.room(128, draft.sector(dice.pick((0, -24, -14, -20))))
    furnish.monsters(draft, last, dice.below(2))
    if draft.has("weapons") and dice.chance(0.6):
        draft.give(dice.pick((catalog.PLASMA_GUN, catalog.LAUNCHER)), catalog.INVULNERABILITY)
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.tap(120, 4, USE | ATTACK, pilot.dice.pick((1, 10, RUN)))

    return Scene(script, home, tics=(100, 160))


def shortest_frames(draft: Draft) -> Scene:
    """A fight in which every first frame of a missile, a puff or a death lasts hardly a tic."""
    dice, rules = draft.dice, Definitions()
    course = Course(draft)
    course.span = (-200, 200)
    home = course.room(400)
    pen = home._replace(left=120)
    furnish.monsters(draft, pen, 5)
    for kind in (*catalog.FRAIL_MONSTERS, *[catalog.REVENANT] * draft.game.commercial):
        draft.place(kind, pen)
    if draft.game.commercial and draft.has("exits") and dice.chance(0.6):
        draft.put(catalog.BRAIN, 60, 0)
    draft.give(catalog.INVULNERABILITY)
    furnish.arm(draft, 2)
    course.close()
    firsts = {it for info in rules.things for it in (info.death_state, info.gib_state)}
    firsts |= {info.spawn_state for info in rules.things if info.editor_number < 0}
    frames = [it for it in sorted({*firsts, _BRAIN_EXPLOSION}) if rules.states[it].tics > 0]
    sections = (f"Frame {it}\nDuration = {dice.between(1, 2)}" for it in frames)
    patch = write_patch([*sections, _FRAIL_BRAIN])
    bearings = draft.bearings((*draft.game.monsters, catalog.BRAIN))
    return Scene(partial(battle, bearings), home, tics=(300, 500), patch=patch)
