"""Maps on which something rare happens many times over, so that its limits are met."""

from ticdiff.generate import catalog, furnish
from ticdiff.generate.blueprint import BLOCKS_MONSTERS, IMPASSABLE
from ticdiff.generate.catalog import SPECIALS_OF, Effect
from ticdiff.generate.course import Course, Gate
from ticdiff.generate.draft import Draft, box
from ticdiff.generate.exits import TURNING_BACK_TICS, turn_back
from ticdiff.generate.flaws import flag_patch
from ticdiff.generate.patches import write_patch
from ticdiff.generate.pilot import ATTACK, HALF_TURN, RUN, USE, WALK, Pilot
from ticdiff.generate.scenes import Scene
from ticdiff.generate.stunts import SQUARE

_DEAF = catalog.ALL_SKILLS | catalog.AMBUSH
_ITEM_QUEUE = 128
_ITEM_RESPAWN_TICS = 30 * 35
_ONE_HIT_POINT = "Thing {}\nHit points = 1"
_BOSS_TYPES = (9, 16, 20, 21, 22, 25)
"""As DeHackEd numbers them."""
_SUIT_TICS = 60 * 35


def many_corpses(draft: Draft) -> Scene:
    """Monsters who are crushed together, and come back one by one."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(80)
    course.room(48, gate=Gate(77, 1))
    course.room(8, draft.sector(0, 0))
    press = course.room(256, draft.sector(0, 56, tag=1))
    kinds = (*catalog.FRAIL_MONSTERS, *[catalog.KEEN] * draft.game.commercial)
    for x in range(press.left + 32, press.right, 48):
        for y in (-64, 0, 64):
            angle = dice.pick((45 * dice.below(8), dice.between(-90, 400)))
            draft.put(dice.pick(kinds), x, y, angle, dice.pick((catalog.ALL_SKILLS, _DEAF)))
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(20, WALK)
        pilot.hold(1000)

    return Scene(script, home, tics=(800, 1000), respawn=True, patch=flag_patch(draft, 0.1))


def many_cubes(draft: Draft) -> Scene:
    """Several eyes that spit at once, so that every kind of monster is drawn."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(128)
    pit = course.room(320, gate=Gate(flags=IMPASSABLE), span=(-200, 200))
    for _ in range(dice.between(16, 32)):
        draft.put(catalog.CUBE_SHOOTER, pit.left + dice.between(32, 280), 160, 180)
    for _ in range(dice.between(1, 4)):
        draft.put(catalog.SPAWN_SPOT, pit.left + dice.between(64, 250), -dice.below(130))
    draft.give(catalog.INVULNERABILITY)
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(2, 10)
        pilot.hold(20, buttons=ATTACK)
        pilot.hold(700)

    return Scene(script, home, (0, HALF_TURN), slot=(1, 30), tics=(520, 720))


def many_items(draft: Draft) -> Scene:
    """About as many pickups as a deathmatch remembers, and the wait until they come back."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(320)
    for _ in range(dice.pick((_ITEM_QUEUE + dice.around(3), 12, 2 * _ITEM_QUEUE - 90))):
        kind = dice.pick(catalog.PICKUPS if dice.chance(0.05) else catalog.HEALTH[:2])
        draft.put(kind, dice.between(40, 200), dice.around(12), dice.between(-90, 400))
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(80, WALK)
        pilot.hold(2 * _ITEM_RESPAWN_TICS)

    return Scene(
        script,
        home,
        tics=(_ITEM_RESPAWN_TICS + 120, _ITEM_RESPAWN_TICS + 220),
        patch=flag_patch(draft, 0.2),
    )


def many_deaths(draft: Draft) -> Scene:
    """Players who telefrag each other until their bodies are cleared away, and then leave."""
    dice = draft.dice
    course = Course(draft, 72)
    course.span = (-64, 64)
    course.room(8)
    way_out = Gate(dice.pick(SPECIALS_OF[Effect.EXIT]), flipped=True)
    home = course.room(104, draft.sector(special=dice.pick((0, 0, 16)), tag=1), way_out)
    course.room(48, gate=Gate(97, 1))
    course.close()
    draft.put(catalog.TELEPORT_LANDING, home.right - 20, 0)
    laps = dice.pick((100, 300, 500, 700))

    def script(pilot: Pilot) -> None:
        pilot.tap(laps, 2, USE, RUN)
        turn_back(pilot)

    return Scene(
        script,
        home,
        tics=(laps + TURNING_BACK_TICS,) * 2,
        levels=2,
        facing=True,
    )


def many_leaks(draft: Draft) -> Scene:
    """The whole life of a radiation suit, on a floor that gets through it now and then."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(128, draft.sector(special=dice.pick((16, 4))))
    course.room(32, draft.sector(special=17), Gate(flags=IMPASSABLE))
    draft.give(catalog.RADIATION_SUIT, dice.pick(catalog.HEALTH))
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(2, 10)
        pilot.hold(2 * _SUIT_TICS)

    return Scene(script, home, tics=(_SUIT_TICS + 40, _SUIT_TICS + 80))


def many_bosses(draft: Draft) -> Scene:
    """Bosses of every kind, telefragged in turn, on a map where one matters or on one like it."""
    dice = draft.dice
    if draft.game.commercial:
        kinds = [catalog.MANCUBUS, catalog.ARACHNOTRON, catalog.KEEN, catalog.BARON]
        slot = 1, dice.pick((7, 7, 7, 8, 6))
    else:
        kinds = [catalog.BARON, catalog.CYBERDEMON, catalog.MASTERMIND]
        slot = dice.pick(((1, 8), (2, 8), (3, 8), (4, 8), (4, 6)))
        if dice.chance(0.3):
            slot = dice.between(1, 4), dice.pick((6, 6, 7, 9))
    victims = dice.shuffled([*kinds, *dice.shuffled(kinds)[: dice.below(4)]])
    if dice.chance(0.15):
        # A voodoo doll, so that the player is dead by the time that a boss has fallen.
        victims.insert(dice.between(1, len(victims)), catalog.PLAYER_STARTS[draft.game.players[0]])
    course = Course(draft)
    course.span = (-144, 144)
    home = course.room(112)
    for tag, kind in enumerate(victims, 1):
        course.room(24, gate=Gate(97, tag))
        course.room(8, draft.sector(0, 0))
        lair = course.room(180, draft.sector(0, 72 if kind == catalog.KEEN else 160, tag=tag))
        draft.put(kind, lair.right - 40, 0, 0, _DEAF)
        draft.put(catalog.TELEPORT_LANDING, lair.right - 40, 0)
    course.room(128)
    for tag in 666, 0, 667:
        floor = 32 if tag == 666 else 0
        course.room(32, draft.sector(floor, 40 if tag else 160, tag=tag), Gate(flags=IMPASSABLE))
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(320, RUN)
        pilot.hold(200)

    frail = draft.game.patches and dice.chance(0.08)
    patch = write_patch(_ONE_HIT_POINT.format(it) for it in _BOSS_TYPES) if frail else None
    return Scene(script, home, slot=slot, tics=(340, 440), patch=patch)


def many_raisings(draft: Draft) -> Scene:
    """Corpses just in and out of the reach of arch-viles, who walk straight past them."""
    dice = draft.dice
    course = Course(draft)
    home = course.room(80)
    course.room(48, gate=Gate(77, 1))
    course.room(8, draft.sector(0, 128), Gate(flags=IMPASSABLE))
    lane = course.room(dice.between(500, 700), draft.sector(0, 128))
    for x in range(lane.left + 40, lane.left + 240, 64):
        y = dice.sign() * dice.pick((40, 40, 41, 39))
        press = draft.sector(0, 56, tag=1)
        for number in draft.inset(box(x, y, 4), lane.sector, press):
            course.wire(number, Gate(flags=BLOCKS_MONSTERS))
        draft.put(dice.pick(catalog.FRAIL_MONSTERS[:2]), x, y, 0, _DEAF)
    draft.put(catalog.ARCH_VILE, lane.right - 32, 0, 180)
    draft.give(catalog.INVULNERABILITY)
    furnish.arm(draft, dice.below(2))
    course.close()

    def script(pilot: Pilot) -> None:
        pilot.hold(20, WALK)
        pilot.hold(600)

    return Scene(script, home, SQUARE, tics=(400, 600))
