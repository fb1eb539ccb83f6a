"""Maps for what a player carries: ammunition that runs out, and pickups at their limits."""

from ticdiff.generate import catalog
from ticdiff.generate.course import Course
from ticdiff.generate.draft import Draft
from ticdiff.generate.pilot import ATTACK, WALK, Pilot
from ticdiff.generate.scenes import Scene

_SMALL_AMMO = (2007, 2008, 2010, 2047)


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

    def script(pilot: Pilot) -> None:
        dice = pilot.dice
        pilot.hold(1, 1)
        if dice.chance(0.35):
            # Long enough for the pistol's fifty bullets.
            pilot.hold(780, buttons=ATTACK)
            pilot.hold(dice.between(10, 60), WALK)
        while not pilot.done:
            if dice.chance(0.7):
                pilot.choose_weapon(dice.pick((2, 2, 3, 4, 5, 6, 0, 1, 7)))
            # A launcher or a BFG fires only on a fresh press.
            for _ in range(dice.between(1, 8)):
                pilot.hold(45, buttons=ATTACK)
                pilot.hold(1)
            if dice.chance(0.4):
                pilot.choose_weapon(dice.below(2))
                pilot.hold(20)
                pilot.hold(dice.between(4, 10), WALK)

    return Scene(script, home, tics=(900, 1500))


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
