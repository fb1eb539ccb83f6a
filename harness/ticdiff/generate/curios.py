"""Maps for corners of the game that take a set-up, or a long wait, which chance does not supply."""

from functools import partial

from ticdiff.generate import catalog, furnish
from ticdiff.generate.blueprint import BLOCKS_MONSTERS, BLOCKS_SOUND, IMPASSABLE
from ticdiff.generate.course import Course, Gate
from ticdiff.generate.draft import Draft
from ticdiff.generate.patches import restless_patch
from ticdiff.generate.pilot import ATTACK, RUN, USE, WALK, Pilot
from ticdiff.generate.scenes import Scene, battle, travel


def gallery(draft: Draft) -> Scene:
    """Frail monsters on a high ledge, who may topple off it when shot."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(dice.between(200, 400), draft.sector(0, 320))
    ledge = course.room(48, draft.sector(dice.pick((72, 65, 64, 80)), 128))
    for _ in range(dice.between(2, 4)):
        draft.place(dice.pick(catalog.FRAIL_MONSTERS), ledge)
    draft.give(
        dice.pick((catalog.CHAINGUN, catalog.SHOTGUN)), catalog.BACKPACK, catalog.INVULNERABILITY
    )
    course.close()
    return Scene(partial(battle, draft.bearings(catalog.FRAIL_MONSTERS)), home)


def overhead(draft: Draft) -> Scene:
    """Monsters far above or below, whose missiles and sight the player keeps running out of."""
    dice = draft.dice
    course = Course(draft, 200)
    course.span = (-160, 160)
    rise = dice.pick((128, 200, 96, -128, 64))
    home = course.room(dice.between(400, 700), draft.sector(0, 400))
    ledge = course.room(300, draft.sector(rise, 400 - rise), Gate(flags=IMPASSABLE))
    for _ in range(dice.between(1, 3)):
        draft.place(dice.pick(draft.game.monsters), ledge, anyhow=True)
    draft.give(catalog.INVULNERABILITY, *[dice.pick(catalog.POWERS)] * dice.below(2))
    course.close()

    def script(pilot: Pilot) -> None:
        dice = pilot.dice
        pilot.hold(2, 10)
        pilot.hold(18, buttons=ATTACK)
        while not pilot.done:
            pilot.hold(dice.between(15, 40), RUN)
            pilot.hold(dice.below(40), buttons=ATTACK * dice.chance(0.2))
            pilot.hold(dice.between(15, 40), -RUN)
            pilot.hold(dice.below(40))

    return Scene(script, home, tics=(600, 1000))


def morgue(draft: Draft) -> Scene:
    """A crusher that makes corpses and flattens them, and an arch-vile to raise what is left."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(96)
    course.room(64, gate=Gate(dice.pick((6, 77, 25)), 1))
    press = course.room(48, draft.sector(0, 60, tag=1), Gate(flags=BLOCKS_MONSTERS))
    for y in (-60, 0, 60)[: dice.between(1, 3)]:
        draft.put(dice.pick(catalog.FRAIL_MONSTERS), press.left + 24, y, 0, 15)
    lair = course.room(dice.between(96, 300))
    draft.put(catalog.ARCH_VILE, lair.right - 32, 0, 180)
    draft.give(catalog.INVULNERABILITY)
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(10, WALK)
        pilot.hold(pilot.dice.between(200, 400))
        battle((0,), pilot)

    return Scene(script, home, tics=(350, 600))


def graveyard(draft: Draft) -> Scene:
    """Monsters who die early, in a game where they come back."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(160)
    yard = course.room(192, gate=Gate(flags=IMPASSABLE))
    for x, y in ((48, 0), (96, -48), (96, 48), (144, 0), (144, 64), (144, -64)):
        draft.put(dice.pick(catalog.FRAIL_MONSTERS), yard.left + x, y, 180, dice.pick((7, 15)))
    draft.put(catalog.BARREL, yard.left + 96, 0)
    draft.give(catalog.INVULNERABILITY, dice.pick((catalog.LAUNCHER, catalog.BFG)))
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(2, 10)
        pilot.hold(40)
        pilot.hold(100, buttons=ATTACK)
        pilot.hold(pilot.dice.between(400, 800))

    return Scene(script, home, tics=(800, 1000), respawn=True)


def soul_cage(draft: Draft) -> Scene:
    """About as many lost souls, shut away, as will stop a pain elemental from making more."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(400)
    draft.put(catalog.PAIN_ELEMENTAL, 250, 0, 180)
    course.room(16, draft.sector(0, 0))
    cage = course.room(200)
    for number in range(dice.between(18, 22)):
        draft.put(catalog.LOST_SOUL, cage.left + 20 + number % 5 * 36, number // 5 * 36 - 72)
    furnish.arm(draft, 1)
    course.close()
    return Scene(partial(battle, (0,)), home, tics=(150, 350))


def swarm(draft: Draft) -> Scene:
    """Lost souls among other monsters. The dead vanish, and leave others pointing at nothing."""
    dice = draft.dice
    course = Course(draft)
    course.span = (-128, 128)
    home = course.room(dice.between(256, 448), draft.sector(0, dice.pick((128, 256))))
    foes = (catalog.REVENANT, catalog.BARON) if draft.game.commercial else (catalog.BARON,)
    for _ in range(dice.between(1, 3)):
        draft.place(dice.pick((*foes, catalog.SERGEANT, catalog.CACODEMON, catalog.BARREL)), home)
    for _ in range(dice.between(1, 3)):
        breeds = draft.game.commercial and dice.chance(0.5)
        draft.place(catalog.PAIN_ELEMENTAL if breeds else catalog.LOST_SOUL, home)
    furnish.arm(draft, 1)
    course.close()
    return Scene(partial(battle, draft.bearings(draft.game.monsters)), home, tics=(300, 700))


def echo(draft: Draft) -> Scene:
    """Sleeping monsters in a row of rooms, behind lines that muffle a shot."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(128)
    for _ in range(dice.between(2, 4)):
        area = course.room(dice.between(96, 500), gate=Gate(flags=dice.pick((BLOCKS_SOUND, 0))))
        kind = dice.pick((*catalog.FRAIL_MONSTERS, *draft.game.monsters))
        draft.put(kind, area.right - 48, dice.around(32), 0, dice.pick((7, 7, 15)))
    course.close()
    return Scene(partial(battle, (0, 64)), home, tics=(100, 300))


def crossfire(draft: Draft) -> Scene:
    """Shots across lines which some bullets and missiles set off, and others do not."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(128)
    for _ in range(dice.between(1, 2)):
        course.room(48, gate=Gate(dice.pick((88, 4, 10, 46, 39, 90)), 1, BLOCKS_MONSTERS))
    stand = course.room(256)
    for _ in range(dice.between(1, 3)):
        draft.place(dice.pick(draft.game.monsters), stand)
    if draft.has("weapons"):
        draft.give(dice.pick((catalog.LAUNCHER, catalog.PLASMA_GUN, catalog.BFG)))
    course.room(64, draft.sector(32, 40, tag=1))
    draft.give(catalog.INVULNERABILITY)
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(2, 10)
        pilot.hold(40)
        pilot.hold(60, buttons=ATTACK * pilot.dice.below(2))
        pilot.hold(100)

    return Scene(script, home, tics=(200, 300))


def dry_spell(draft: Draft) -> Scene:
    """A player who fires until nothing is left, and then finds ammunition."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(400, span=(-200, 200))
    draft.give(catalog.CHAINGUN, *[dice.pick(catalog.WEAPONS) for _ in range(dice.below(3))])
    for x in range(100, 300, 50):
        draft.put(dice.pick(catalog.AMMO), x, 0)
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(pilot.dice.between(20, 50), buttons=ATTACK)
        pilot.hold(1, 10)
        pilot.choose_weapon(3)
        pilot.hold(pilot.dice.between(300, 420), buttons=ATTACK)
        pilot.choose_weapon(pilot.dice.pick((0, 0, 1)))
        pilot.hold(40)
        pilot.hold(60, WALK)

    return Scene(script, home, tics=(480, 620))


def vigil(draft: Draft) -> Scene:
    """A wait long enough for powers to wear off and, at times, for the five-minute door."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(128, draft.sector(special=dice.pick((0, 7))))
    course.room(32, draft.sector(0, 72, 10), Gate(flags=IMPASSABLE))
    course.room(32, draft.sector(0, dice.pick((0, 24)), 14))
    for special in catalog.LIGHT_SECTORS:
        course.room(8, draft.sector(0, dice.pick((64, 100)), special))
    course.room(64)
    draft.give(*catalog.POWERS)
    course.close()
    wait = dice.pick((4250, 10_900, 10_900))

    def script(pilot: Pilot) -> None:
        pilot.hold(2, 10)
        pilot.hold(wait)

    return Scene(script, home, tics=(wait, wait + 100))


def junction(draft: Draft) -> Scene:
    """A door that another line also moves, as a door or as a lift."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(128)
    lift = dice.chance(0.5)
    special = dice.pick((88, 10, 120, 121) if lift else (3, 75, 107, 16, 2, 90))
    if dice.chance(0.15):
        # Nor need it be either: the door's line then writes into a ceiling's or a floor's mover.
        special = dice.pick((44, 25, 5, 58))
    course.room(24, gate=Gate(special, 1))
    course.room(16, gate=Gate(dice.pick((0, 89)), 2))
    sector = draft.sector(dice.pick((32, 40)) if lift else 0, dice.pick((72, 100)), tag=1)
    course.room(64, sector, Gate(dice.pick((1, 117))))
    last = course.room(128, gate=Gate(1, flipped=True))
    furnish.monsters(draft, last, dice.below(3))
    course.close()

    def script(pilot: Pilot) -> None:
        # Until a lift has first stopped, what vanilla reads of it as a door is uninitialised.
        pilot.hold(12, WALK)
        pilot.hold(pilot.dice.between(22, 150) if lift else pilot.dice.between(4, 20))
        pilot.tap(200, pilot.dice.pick((100, 30, 9)), USE)

    return Scene(script, home)


def odd_machines(draft: Draft) -> Scene:
    """Donuts and stairs whose sectors are not laid out as they expect, or are already moving."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(128, draft.sector(tag=dice.pick((0, 1))))
    course.room(48, gate=Gate(dice.pick((58, 92, 0)), dice.pick((1, 2))))
    special = dice.pick((9, 9, 7, 127, 8, 100))
    course.room(32, draft.sector(tag=1, flat=catalog.STAIR_FLAT), Gate(special, 1))
    # The search for the tag goes on from the last step, and so passes over this sector.
    aside = draft.sector(dice.pick((16, -16)), tag=dice.pick((0, 1, 1)))
    for tag in 2, dice.pick((0, 1)), 0:
        course.room(32, draft.sector(tag=tag, flat=catalog.STAIR_FLAT))
    course.room(32, aside)
    course.close()
    return Scene(partial(travel, course.stops), home)


def menagerie(draft: Draft) -> Scene:
    """Monsters patched to attack before they have a target."""
    dice = draft.dice
    course = Course(draft)
    course.span = (-320, 320)
    home = course.room(128)
    course.room(16, draft.sector(0, 0), Gate(1))
    pen = course.room(900, draft.sector(0, 200))
    for kind in dice.shuffled(sorted({*draft.game.monsters}))[:10]:
        draft.place(kind, pen)
    draft.give(catalog.INVULNERABILITY)
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(100)
        pilot.tap(60, 30, USE, RUN)

    return Scene(script, home, tics=(200, 350), patch=restless_patch(dice, draft.things))
