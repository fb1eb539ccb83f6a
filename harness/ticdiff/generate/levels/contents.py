"""What fills a room: islands, scenery, monsters, and the player's equipment."""

from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import chance, odds, pick, picks
from ticdiff.generate.levels.editable_map import BLOCKS_MONSTERS, BLOCKS_SOUND, IMPASSABLE
from ticdiff.generate.levels.map_draft import Area, MapDraft
from ticdiff.generate.levels.room_row import LineSpec, RoomRow

STEPS = (0, 8, 24, 25, -8, -24, -25, 16, -64, 48, 23, -200)
"""Floor changes, around the 24 units that can be climbed."""
HEADROOM = (128, 128, 128, 56, 55, 57, 72, 80, 256)
"""Room heights, around the player's 56 units."""
_COMPASS = (*range(0, 360, 45),)
_STRAY_BITS = (0, 0, 32, 64, 256, 1024, 8000)
"""Above the five that hold vanilla's sector specials. Later ports give them meanings."""


def line_flags(draft: MapDraft) -> int:
    return pick(draft.draw, (*[0] * 12, IMPASSABLE, BLOCKS_MONSTERS, BLOCKS_SOUND))


def sector_special(draft: MapDraft) -> int:
    """Mostly none."""
    active = editor.ACTIVE_SECTORS if draft.allows("specials") else editor.LIGHT_SECTORS
    return pick(draft.draw, (0,) * 56 + editor.LIGHT_SECTORS + active)


def _special_out_of_reach(draft: MapDraft) -> int:
    """Vanilla minds a number that it does not know only if a player stands in the sector."""
    special = sector_special(draft)
    if special and draft.allows("specials"):
        special += pick(draft.draw, _STRAY_BITS)
    return special


def islands(rooms: RoomRow, area: Area, count: int) -> None:
    """Pillars, platforms, pits, cages and low ceilings."""
    draw, draft = rooms.draw, rooms.draft
    floor, ceiling, *_ = draft.sectors[area.sector]
    for _ in range(count):
        if draw(chance(0.5)):
            rooms.island(area)
            continue
        step = pick(draw, STEPS)
        height = pick(draw, (max(0, ceiling - floor - step), pick(draw, HEADROOM), 0))
        special = sector_special(draft) if height else _special_out_of_reach(draft)
        island = rooms.island(area, draft.sector(floor + step, height, special))
        if island is None:
            draft.sectors.pop()
            continue
        rooms.set_lines(dict.fromkeys(island[1], LineSpec(flags=line_flags(draft))))
        if draw(chance(0.4)):
            kinds = draft.game.monsters if draft.allows("monsters") else editor.PICKUPS
            draft.place(pick(draw, pick(draw, (editor.PICKUPS, kinds))), island[0], always=True)


def scenery(draft: MapDraft, area: Area, count: int) -> None:
    """Obstacles, pickups and decorations."""
    draw = draft.draw
    kinds = (editor.OBSTACLES, *[editor.PICKUPS] * 2, (editor.BARREL,), editor.CORPSES)
    for _ in range(count):
        draft.place(pick(draw, pick(draw, kinds)), area)


def monsters(draft: MapDraft, area: Area, count: int) -> None:
    if draft.allows("monsters"):
        for _ in range(count):
            draft.place(pick(draft.draw, draft.game.monsters), area)


def equip(draft: MapDraft, weapons: int) -> None:
    """Weapons at the start, mostly with ammunition, and something to help the player last."""
    draw = draft.draw
    if draft.allows("weapons"):
        for _ in range(weapons):
            weapon = pick(draw, editor.WEAPONS)
            draft.give(weapon, *[editor.WEAPON_AMMO[weapon]] * pick(draw, (1, 0, 0, 2)))
    if draw(chance(0.6)):
        draft.give(pick(draw, (editor.INVULNERABILITY,) * 4 + (2019, 2018, 2013, 83, 2024, 2025)))


def player_starts(draft: MapDraft, area: Area, facing: bool = False) -> None:
    """A start for every player, the first at the origin; rarely a voodoo doll as well."""
    draw, game = draft.draw, draft.game
    first, *others = game.players
    doll, ignored = picks(draw, odds(0.02), odds(0.02))
    if draft.allows("specials") and doll:
        # Of two starts for one player the last is the real one, so the doll goes first.
        spot = draft.free_spot(area, 16) or (0, 40)
        draft.put(editor.PLAYER_STARTS[first], *spot)
    draft.put(editor.PLAYER_STARTS[first], 0, 0)
    if ignored:
        # Ignored: a thing of type 0, and the start of a player who is absent.
        draft.put(pick(draw, [0, *(n + 1 for n in range(4) if n not in game.players)]), 0, 0)
    spots = [(0, 0)]
    for player in others:
        x, y = draft.free_spot(area, 16) or (0, 0)
        angle, armed, weapon = picks(draw, (0, 180) * 8 + _COMPASS, odds(0.5), editor.WEAPONS)
        draft.put(editor.PLAYER_STARTS[player], x, y, 0 if facing else angle)
        spots.append((x, y))
        if armed:
            draft.put(weapon, x, y)
    if game.deathmatch:
        # Vanilla keeps the first ten.
        angles = picks(draw, *[(0,) * 8 + _COMPASS] * pick(draw, (4, 5, 6, 4, 10, 12)))
        for number, angle in enumerate(angles):
            spot = spots[number] if number < len(spots) else draft.free_spot(area, 16) or (0, 0)
            draft.put(editor.DEATHMATCH_START, *spot, 0 if facing else angle)
