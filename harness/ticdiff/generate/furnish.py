"""What fills a room: islands, scenery, monsters, and the player's equipment."""

from ticdiff.generate import catalog
from ticdiff.generate.blueprint import BLOCKS_MONSTERS, BLOCKS_SOUND, IMPASSABLE
from ticdiff.generate.course import Course, Gate
from ticdiff.generate.draft import Area, Draft

STEPS = (0, 8, 24, 25, -8, -24, -25, 16, -64, 48, 23, -200)
"""Floor changes, around the 24 units that can be climbed."""
HEADROOM = (128, 128, 128, 56, 55, 57, 72, 80, 256)
"""Room heights, around the player's 56 units."""


def line_flags(draft: Draft) -> int:
    dice = draft.dice
    return dice.pick((IMPASSABLE, BLOCKS_MONSTERS, BLOCKS_SOUND)) if dice.chance(0.2) else 0


def ground(draft: Draft) -> int:
    """A sector special: mostly none."""
    dice = draft.dice
    if not dice.chance(0.2):
        return 0
    active = draft.has("specials") and dice.chance(0.5)
    return dice.pick(catalog.ACTIVE_SECTORS if active else catalog.LIGHT_SECTORS)


def islands(course: Course, area: Area, count: int) -> None:
    """Pillars, platforms, pits, cages and low ceilings."""
    dice, draft = course.dice, course.draft
    floor, ceiling, *_ = draft.sectors[area.sector]
    for _ in range(count):
        if dice.chance(0.5):
            course.island(area)
            continue
        step = dice.pick(STEPS)
        height = dice.pick((max(0, ceiling - floor - step), dice.pick(HEADROOM), 0))
        made = course.island(area, draft.sector(floor + step, height, ground(draft)))
        if made is None:
            draft.sectors.pop()
            continue
        gate = Gate(flags=line_flags(draft))
        for number in made[1]:
            course.wire(number, gate)
        if dice.chance(0.4):
            kinds = draft.game.monsters if draft.has("monsters") else catalog.PICKUPS
            draft.place(dice.pick(dice.pick((catalog.PICKUPS, kinds))), made[0], anyhow=True)


def scenery(draft: Draft, area: Area, count: int) -> None:
    """Obstacles, pickups and decorations."""
    dice = draft.dice
    kinds = (
        catalog.OBSTACLES,
        catalog.PICKUPS,
        catalog.PICKUPS,
        (catalog.BARREL,),
        catalog.CORPSES,
    )
    for _ in range(count):
        draft.place(dice.pick(dice.pick(kinds)), area)


def monsters(draft: Draft, area: Area, count: int) -> None:
    if draft.has("monsters"):
        for _ in range(count):
            draft.place(draft.dice.pick(draft.game.monsters), area)


def arm(draft: Draft, weapons: int) -> None:
    """Weapons at the start, mostly with ammunition, and something to help the player last."""
    dice = draft.dice
    if draft.has("weapons"):
        for _ in range(weapons):
            weapon = dice.pick(catalog.WEAPONS)
            draft.give(weapon, *[catalog.WEAPON_AMMO[weapon]] * dice.pick((1, 0, 0, 2)))
    if dice.chance(0.6):
        draft.give(dice.pick((catalog.INVULNERABILITY,) * 4 + (2019, 2018, 2013, 83, 2024, 2025)))


def starts(draft: Draft, area: Area, facing: bool = False) -> None:
    """A start for every player, the first at the origin; rarely a voodoo doll as well."""
    dice, game = draft.dice, draft.game
    first, *others = game.players
    if draft.has("specials") and dice.chance(0.02):
        # Of two starts for one player the last is the real one, so the doll goes first.
        spot = draft.clearing(area, 16) or (0, 40)
        draft.put(catalog.PLAYER_STARTS[first], *spot)
    draft.put(catalog.PLAYER_STARTS[first], 0, 0)
    if dice.chance(0.02):
        # Ignored: a thing of type 0, and the start of a player who is absent.
        draft.put(dice.pick([0, *(n + 1 for n in range(4) if n not in game.players)]), 0, 0)
    spots = [(0, 0)]
    for player in others:
        x, y = draft.clearing(area, 16) or (0, 0)
        angle = 0 if facing else dice.pick((0, 180, 45 * dice.below(8)))
        draft.put(catalog.PLAYER_STARTS[player], x, y, angle)
        spots.append((x, y))
        if dice.chance(0.5):
            draft.put(dice.pick(catalog.WEAPONS), x, y)
    if game.deathmatch:
        # Vanilla keeps the first ten.
        for number in range(dice.pick((4, 5, 6, 4, 10, 12))):
            spot = spots[number] if number < len(spots) else draft.clearing(area, 16) or (0, 0)
            angle = 0 if facing else dice.pick((0, 45 * dice.below(8)))
            draft.put(catalog.DEATHMATCH_START, *spot, angle)
