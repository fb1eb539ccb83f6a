"""The ordinary kinds of map, each with a script that takes a player to what is in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from ticdiff.generate import catalog, furnish, machines
from ticdiff.generate.catalog import LINE_SPECIALS, SPECIALS_OF, Effect, Trigger
from ticdiff.generate.course import Course, Gate
from ticdiff.generate.draft import Area, Draft
from ticdiff.generate.geometry import Point
from ticdiff.generate.pilot import ATTACK, HALF_TURN, RUN, USE, WALK, Pilot, Script, Stop


@dataclass(frozen=True)
class Scene:
    """How a drafted map is to be played."""

    script: Script
    home: Area
    """Where other players may start."""
    turns: Sequence[int] | None = None
    """The angles by which the map may be turned, if not by any."""
    slot: tuple[int, int] | None = None
    """The episode and map that it has to be."""
    tics: tuple[int, int] = (150, 520)
    place: Point | None = None
    """Where the start has to be, if it matters."""
    respawn: bool = False
    """Whether monsters have to respawn."""
    patch: bytes | None = None
    """A DeHackEd patch that belongs to it."""
    levels: int = 0
    """Through how many exits the script is repeated, with presses timed to each tally."""
    facing: bool = False
    """Whether every player has to start facing along the map, as the first does."""
    short_reject: bool = False
    """Whether the REJECT lump has to be too short."""
    uneven_switches: bool = False
    """Whether a switch's two textures have to differ in height."""


def travel(stops: Sequence[Stop], pilot: Pilot) -> None:
    """Go along the course, and perhaps back."""
    dice = pilot.dice
    if dice.chance(0.25):
        pilot.hold(dice.between(16, 60), 2, buttons=ATTACK)
    pilot.follow(stops)
    pilot.tap(dice.between(20, 60), dice.pick((4, 10, 30)), USE, RUN)
    if dice.chance(0.5):
        pilot.face(HALF_TURN)
        pilot.tap(dice.between(20, 160), dice.pick((7, 30)), USE, dice.pick((RUN, WALK)))
        pilot.face(0)
        pilot.tap(dice.between(20, 100), dice.pick((7, 30)), USE, RUN)


def battle(bearings: Sequence[int], pilot: Pilot) -> None:
    """Pick up what is underfoot, and fight to the end."""
    pilot.hold(2, 10)
    if pilot.dice.chance(0.15):
        pilot.hold(pilot.dice.between(30, 300))
    while not pilot.done:
        pilot.fight(bearings)


def hall(course: Course, smallest: int, largest: int) -> Area:
    """A room of some size around the player's path."""
    dice, draft = course.dice, course.draft
    grid = dice.pick((64, 8, 1))
    length, left, right = (dice.between(smallest, largest) // grid * grid for _ in range(3))
    height = dice.pick((128, 160, 256, 72, 400))
    sector = draft.sector(course.floor, height, furnish.ground(draft))
    gate = Gate(flags=furnish.line_flags(draft), flipped=dice.chance(0.3))
    span = (-max(right // 2, 40), max(left // 2, 40))
    return course.room(max(length, 128), sector, gate, span=span, ragged=dice.chance(0.7))


def _passage(course: Course) -> None:
    """A step, a low ceiling, a gap about as wide as the player, or a funnel."""
    dice, draft = course.dice, course.draft
    course.floor += dice.pick(furnish.STEPS)
    sector = draft.sector(course.floor, dice.pick(furnish.HEADROOM), furnish.ground(draft))
    gate = Gate(flags=furnish.line_flags(draft), flipped=dice.chance(0.3))
    width = dice.pick((128, 64, 33, 32, 34, 31, 40))
    low = -width // 2 + dice.pick((0, 0, dice.around(12)))
    narrow = (low, low + width)
    if dice.chance(0.4):
        mouth = (low - dice.below(100), low + width + dice.between(1, 100))
        course.room(dice.between(64, 400), sector, gate, span=mouth, far=narrow)
    else:
        course.room(dice.pick((32, 8, 64, 128)), sector, gate, span=narrow)


def grounds(draft: Draft) -> Scene:
    """Rooms to run about in."""
    dice = draft.dice
    course = Course(draft, dice.pick((64, 64, 16, 17, 100, 10)))
    halls = [hall(course, 128, 640)]
    for _ in range(dice.below(3)):
        _passage(course)
        halls.append(hall(course, 128, 400))
    for area in halls:
        furnish.islands(course, area, dice.below(3))
        furnish.scenery(draft, area, dice.below(4))
    if dice.chance(0.25):
        furnish.monsters(draft, dice.pick(halls), dice.between(1, 2))
    course.close()

    def script(pilot: Pilot) -> None:
        if pilot.dice.chance(0.6):
            pilot.hold(pilot.dice.between(20, 120), pilot.dice.pick((RUN, WALK, 127)))

    return Scene(script, halls[0])


def _playable(draft: Draft, specials: Sequence[int]) -> int:
    """One of these specials that the game's features let a player trigger."""
    armed = draft.has("weapons")
    return draft.dice.pick([n for n in specials if armed or LINE_SPECIALS[n][1] != Trigger.SHOOT])


_MACHINE_SPECIALS = tuple(n for n, (effect, _) in LINE_SPECIALS.items() if effect != Effect.EXIT)
_MACHINE_EFFECTS = tuple(effect for effect in Effect if effect != Effect.EXIT)


def _machine(course: Course) -> None:
    # By effect half of the time, or teleports and stairs would be lost among the doors.
    dice = course.dice
    specials = SPECIALS_OF[dice.pick(_MACHINE_EFFECTS)] if dice.chance(0.5) else _MACHINE_SPECIALS
    if course.draft.game.wanted and dice.chance(0.3):
        specials = (1, *(n for n in course.draft.game.wanted if n in _MACHINE_SPECIALS))
    machines.install(course, _playable(course.draft, specials))


def works(draft: Draft) -> Scene:
    """Doors, lifts, crushers, stairs and teleporters, one after another."""
    dice = draft.dice
    course = Course(draft)
    course.span = (-dice.pick((64, 96, 48)), dice.pick((64, 96, 128)))
    home = course.room(dice.between(128, 200), draft.sector(0, 128, furnish.ground(draft)))
    for _ in range(dice.between(1, 3)):
        _machine(course)
    last = hall(course, 128, 256)
    if dice.chance(0.4):
        furnish.monsters(draft, dice.pick((last, last, home)), dice.between(1, 3))
        furnish.arm(draft, dice.below(2))
    course.close()
    return Scene(partial(travel, course.stops), home, tics=(200, 600))


def arena(draft: Draft) -> Scene:
    """A fight, on one level or across a ledge."""
    dice = draft.dice
    course = Course(draft, dice.pick((64, 128, 24)))
    halls = [hall(course, 192, 640)]
    if dice.chance(0.5):
        if dice.chance(0.3):
            _passage(course)
        course.floor += dice.pick(furnish.STEPS)
        halls.append(hall(course, 192, 512))
    if dice.chance(0.4):
        furnish.islands(course, dice.pick(halls), dice.between(1, 2))
    if draft.has("monsters") and draft.game.commercial and dice.chance(0.12):
        # The dead, and somebody to raise them.
        for _ in range(dice.between(1, 3)):
            draft.place(dice.pick(catalog.FRAIL_MONSTERS), halls[0])
        draft.place(catalog.ARCH_VILE, halls[-1])
    for _ in range(dice.pick((1, 1, 2, 3, 4, 6))):
        furnish.monsters(draft, dice.pick(halls), 1)
    furnish.scenery(draft, halls[0], dice.below(4))
    furnish.arm(draft, dice.pick((1, 1, 0, 2, 3)))
    course.close()
    bearings = draft.bearings((*draft.game.monsters, catalog.BARREL))
    return Scene(partial(battle, bearings), halls[0], tics=(150, 600))


def larder(draft: Draft) -> Scene:
    """A trail of pickups, with repeats so that limits are met, over floors that hurt."""
    dice = draft.dice
    course = Course(draft)
    special = dice.pick((0, 5, 16, 7, 4)) if draft.has("specials") else 0
    home = course.room(dice.between(256, 640), draft.sector(0, 128, special))
    if special and dice.chance(0.5):
        draft.give(catalog.RADIATION_SUIT)
    shelf = dice.pick((catalog.PICKUPS, catalog.HEALTH, catalog.AMMO + catalog.WEAPONS))
    for _ in range(dice.between(2, 8)):
        kind = dice.pick(dice.pick((shelf, catalog.PICKUPS)))
        for _ in range(dice.pick((1, 1, 2, 3, 6))):
            draft.put(kind, dice.below(home.right - 16), dice.around(30))
    course.close()

    def script(pilot: Pilot) -> None:
        if pilot.dice.chance(0.4):
            pilot.hold(pilot.dice.pick((40, 100, 760)), buttons=ATTACK)
        pilot.hold(pilot.dice.between(30, 120), pilot.dice.pick((WALK, RUN, 12)))
        while not pilot.done:
            pilot.fight(())

    return Scene(script, home, tics=(150, 1100) if dice.chance(0.2) else (100, 400))


def way_out(draft: Draft) -> Scene:
    """A short level with something to count, and an exit."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(160, draft.sector(0, 128, dice.pick((0, 9))))
    furnish.arm(draft, dice.below(2))
    for _ in range(dice.below(3)):
        draft.give(dice.pick(dice.pick((catalog.PICKUPS, catalog.POWERS))))
    if draft.has("specials") and dice.chance(0.25):
        _machine(course)
    if dice.chance(0.12):
        course.room(400, draft.sector(course.floor - 32, 160, catalog.EXIT_SECTOR))
    else:
        machines.install(course, dice.pick(SPECIALS_OF[Effect.EXIT]))
    if draft.has("monsters") and dice.chance(0.4):
        draft.place(dice.pick(catalog.FRAIL_MONSTERS), dice.pick(course.areas))
    course.close()
    stops = course.stops

    def script(pilot: Pilot) -> None:
        if pilot.dice.chance(0.3):
            pilot.hold(pilot.dice.between(20, 80), 2, buttons=ATTACK)
        pilot.follow(stops)
        # The tally's length shows only if the first press comes about when it ends.
        pilot.hold(pilot.dice.between(170, 290) if pilot.dice.chance(0.6) else 20)
        buttons = pilot.dice.pick((USE, ATTACK))
        pilot.tap(pilot.dice.between(20, 300), pilot.dice.pick((2, 3, 12, 60)), buttons, WALK)

    return Scene(script, home, tics=(330, 600))


_BOSS_MAPS = (
    *((1, 8, catalog.BARON), (2, 8, catalog.CYBERDEMON), (3, 8, catalog.MASTERMIND)),
    *((4, 6, catalog.CYBERDEMON), (4, 8, catalog.MASTERMIND)),
)
_DOOM2_BOSSES = ((1, 7, catalog.MANCUBUS), (1, 7, catalog.ARACHNOTRON), (1, 32, catalog.KEEN))


def boss(draft: Draft) -> Scene:
    """A monster whose death moves sectors or ends the level, on its own map or on the wrong one."""
    dice = draft.dice
    lairs = _DOOM2_BOSSES if draft.game.commercial else _BOSS_MAPS
    # After the bosses that end an episode, the ports part; the first one only lowers a floor.
    episode, number, kind = dice.pick((*lairs, *lairs[:1] * (0 if draft.game.commercial else 3)))
    if dice.chance(0.3 if draft.game.commercial else 0.5):
        kind = dice.pick((*lairs, *_BOSS_MAPS))[2]
    elif dice.chance(0.15):
        number = dice.between(1, 9)
    course = Course(draft)
    course.span = (-192, 192)
    home = course.room(128)
    telefrag = dice.chance(0.65)
    height = 72 if kind == catalog.KEEN else 160
    lair = course.room(448, draft.sector(0, height, tag=1), Gate(97, 1) if telefrag else Gate())
    draft.put(kind, lair.left + 200, 0, 180)
    draft.put(catalog.TELEPORT_LANDING, lair.left + 200, 0)
    draft.reserve(lair.left + 200, 0, catalog.radius(kind))
    if dice.chance(0.3):
        draft.place(kind, lair)
    course.room(32, draft.sector(dice.pick((0, 64)), dice.pick((0, 64)), tag=666))
    course.room(64, draft.sector(-16, 160, tag=667), Gate(flags=furnish.line_flags(draft)))
    course.close()
    if dice.chance(0.85):
        draft.give(catalog.INVULNERABILITY)
    if not telefrag:
        weapon = dice.pick((catalog.BFG, catalog.BFG, catalog.LAUNCHER, catalog.PLASMA_GUN))
        draft.give(weapon, *[catalog.WEAPON_AMMO[weapon]] * 2)

    def script(pilot: Pilot) -> None:
        pilot.hold(pilot.dice.between(14, 24), WALK)
        pilot.hold(pilot.dice.between(100, 300), buttons=0 if telefrag else ATTACK)

    return Scene(script, home, slot=(episode, number), tics=(250, 550))


def icon_of_sin(draft: Draft) -> Scene:
    """The brain, the eye that spits cubes, and their landing spots."""
    dice = draft.dice
    course = Course(draft)
    home = hall(course, 384, 640)
    draft.put(catalog.BRAIN, home.right - 40, dice.pick((0, 0, 24)), 180)
    draft.put(catalog.CUBE_SHOOTER, home.right - 24, home.top - 24, 180)
    for _ in range(dice.between(1, 3)):
        draft.place(catalog.SPAWN_SPOT, home, anyhow=True)
    if dice.chance(0.3):
        draft.put(catalog.SPAWN_SPOT, 0, 0)
    furnish.arm(draft, 1)
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(2, 10)
        pilot.hold(pilot.dice.pick((0, 200, 400)))
        battle((0,), pilot)

    return Scene(script, home, slot=(1, dice.pick((30, 30, 1))), tics=(300, 800))


def melee(draft: Draft) -> Scene:
    """Players who keep killing each other and coming back, for long enough that items do too."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(160, draft.sector(0, 128, dice.pick((0, 0, 16))))
    if dice.chance(0.6):
        course.room(32, gate=Gate(97, 1))
        pit = course.room(64, draft.sector(-64, 192, dice.pick((0, 16)), 1), span=(-32, 32))
        draft.put(catalog.TELEPORT_LANDING, pit.left + 32, 0)
    furnish.arm(draft, 2)
    furnish.scenery(draft, home, dice.below(4))
    course.close()

    def script(pilot: Pilot) -> None:
        while not pilot.done:
            pilot.tap(pilot.dice.between(30, 200), 4, USE, RUN)
            pilot.fight((0, HALF_TURN))

    return Scene(script, home, tics=(1060, 1300) if dice.chance(0.25) else (200, 500))
