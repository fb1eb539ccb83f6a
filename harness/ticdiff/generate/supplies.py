"""Maps for what a player carries: ammunition and health that run out, and full pockets."""

from ticdiff.generate import catalog, furnish
from ticdiff.generate.course import Course
from ticdiff.generate.draft import Draft
from ticdiff.generate.patches import write_patch
from ticdiff.generate.pilot import ATTACK, RUN, WALK, Pilot
from ticdiff.generate.scenes import Scene

_SMALL_AMMO = (2007, 2008, 2010, 2047)
_PISTOL_FIRING = 14
_EMPTYING = {catalog.SHOTGUN: (2, 7), catalog.LAUNCHER: (4, 2), catalog.PLASMA_GUN: (5, 3)}
"""Each weapon's key, and how many long presses use up the ammunition that it comes with."""


def _scarcity(draft: Draft) -> bytes:
    """A patch under which every weapon is empty after a few shots, and the pistol fires askew."""
    dice = draft.dice
    return write_patch(
        [
            f"Misc 0\nInitial Bullets = {dice.below(4)}",
            f"Frame {_PISTOL_FIRING}\nUnknown 1 = {dice.around(9)}\nUnknown 2 = 40",
            *(f"Ammo {ammo}\nPer ammo = {dice.between(1, 3)}" for ammo in range(4)),
        ]
    )


def last_rounds(draft: Draft) -> Scene:
    """A few weapons fired in turn until they are empty, with a little ammunition a step ahead."""
    dice = draft.dice
    course = Course(draft, 300)
    home = course.room(1200, span=(-300, 300))
    draft.give(
        *dice.shuffled(catalog.WEAPONS)[: dice.pick((0, 1, 2, 3, 4, 5, 6))], catalog.INVULNERABILITY
    )
    for x in range(60, 800, 40):
        draft.put(dice.pick(dice.pick((_SMALL_AMMO, _SMALL_AMMO, catalog.WEAPONS))), x, 0)
    course.close()
    scarce = draft.game.patches and dice.chance(0.2)

    def script(pilot: Pilot) -> None:
        dice = pilot.dice
        pilot.hold(1, 1)
        if not scarce and dice.chance(0.35):
            # Long enough for the pistol's fifty bullets.
            pilot.hold(780, buttons=ATTACK)
            pilot.hold(dice.between(10, 60), WALK)
        while not pilot.done:
            if dice.chance(0.7):
                pilot.choose_weapon(dice.pick((2, 2, 3, 4, 5, 6, 0, 1, 7)))
            # A launcher or a BFG fires only on a fresh press.
            for _ in range(dice.between(1, 2 if scarce else 8)):
                pilot.hold(45, buttons=ATTACK)
                pilot.hold(1)
            if dice.chance(0.4):
                pilot.choose_weapon(dice.below(2))
                pilot.hold(20)
                pilot.hold(dice.between(4, 10), WALK)

    return Scene(script, home, tics=(900, 1500), patch=_scarcity(draft) if scarce else None)


def full_pockets(draft: Draft) -> Scene:
    """A long trail of pickups, which fills every limit and keeps the player just under some."""
    dice = draft.dice
    course = Course(draft)
    special = dice.pick((0, 7, 5)) if draft.has("specials") else 0
    home = course.room(1400, draft.sector(0, 128, special), span=(-40, 40))
    shelves = (catalog.PICKUPS, catalog.HEALTH, catalog.AMMO + catalog.WEAPONS)
    shelf = dice.pick(shelves)
    for x in range(0, 1300, 20):
        kind = dice.pick(dice.pick((shelf, shelf, catalog.PICKUPS)))
        for _ in range(dice.pick((1, 1, 1, 2, 4))):
            draft.put(kind, x, 0)
    course.close()

    def script(pilot: Pilot) -> None:
        # A shot along the trail would cross more things than vanilla has room for.
        pilot.face(64)
        while not pilot.done:
            pilot.hold(pilot.dice.between(20, 60), 0, WALK, buttons=ATTACK * pilot.dice.below(2))

    return Scene(script, home, tics=(200, 300))


def empty_weapons(draft: Draft) -> Scene:
    """Weapons that are emptied, and ammunition for each that is found with fist or pistol up."""
    dice = draft.dice
    course = Course(draft, 300)
    home = course.room(900, span=(-300, 300))
    weapons = [it for it in _EMPTYING if dice.chance(0.6)]
    draft.give(*weapons, catalog.INVULNERABILITY)
    for place, kind in enumerate(dice.shuffled(_SMALL_AMMO * 2)):
        draft.put(kind, 70 + 50 * place, 0)
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(1, 1)
        pilot.hold(40)
        for slot, presses in map(_EMPTYING.__getitem__, weapons):
            pilot.choose_weapon(slot)
            pilot.hold(36)
            for _ in range(presses):
                pilot.hold(44, buttons=ATTACK)
                pilot.hold(1)
        while not pilot.done:
            pilot.choose_weapon(pilot.dice.pick((0, 0, 1)))
            pilot.hold(40)
            pilot.hold(6, WALK)

    tics = 450 + sum(37 + 45 * _EMPTYING[it][1] for it in weapons)
    return Scene(script, home, tics=(tics, tics))


def last_health(draft: Draft) -> Scene:
    """The floor that ends the level when little health is left, with every amount to start from."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(128, draft.sector(special=catalog.EXIT_SECTOR))
    draft.give(*[catalog.BONUS] * dice.pick((10, 11, dice.below(20))))
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(1, 1)
        pilot.hold(400)

    return Scene(script, home, tics=(250, 400))


def deadly_steps(draft: Draft) -> Scene:
    """Uneven floors that hurt, so that the player dies while climbing, falling or landing."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(128, draft.sector(0, 200, 16))
    for _ in range(6):
        course.room(dice.between(40, 100), draft.sector(dice.pick(furnish.STEPS[:8]), 200, 16))
    draft.give(*[dice.pick(catalog.HEALTH[:5])] * dice.below(2))
    course.close()

    def script(pilot: Pilot) -> None:
        while not pilot.done:
            pilot.hold(pilot.dice.between(10, 40), RUN, buttons=ATTACK * pilot.dice.below(2))
            pilot.hold(pilot.dice.between(10, 30), -RUN)

    return Scene(script, home, tics=(220, 320))
