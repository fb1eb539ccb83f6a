"""Scenes for the things and weapons of a drawn patch. Any of its maps goes with any such patch."""

from dataclasses import replace
from functools import partial

from hypothesis.strategies import DrawFn

from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import chance, integers, odds, pick, picks, shuffled
from ticdiff.generate.boom import control_lines, numbers, thing_patches
from ticdiff.generate.boom.actions import LINE_EFFECT_TAGS
from ticdiff.generate.boom.additions import add_helper_starts
from ticdiff.generate.boom.line_scenes import remote_sectors
from ticdiff.generate.boom.monster_scenes import place_on_side
from ticdiff.generate.boom.thing_patches import CREATURES, MINES
from ticdiff.generate.inputs.player import ATTACK, WALK, PlayerInputs
from ticdiff.generate.levels import contents
from ticdiff.generate.levels.map_draft import Area, MapDraft
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.patches.common import write_patch
from ticdiff.generate.scenes import items, ordinary
from ticdiff.generate.scenes.scene import Scene, battle

_BOSS_MAPS = ((1, 8), (2, 8), (3, 8), (4, 6), (4, 8))
_COMPANY = (editor.ZOMBIE, editor.IMP, editor.IMP, editor.LOST_SOUL, editor.BARREL)


def _yard(draft: MapDraft) -> list[Area]:
    """Two rooms with a step or a crusher between them, and sectors for an action to move."""
    draw = draft.draw
    rooms = RoomRow(draft, 96, span=(-160, 160))
    length, height, step, crushes = picks(
        draw, range(224, 400), (160, 96, 300), (0, 0, 16, -32, 64, -96), odds(0.15)
    )
    home = rooms.add(length, draft.sector(0, height))
    far_sector = draft.sector(step, pick(draw, (160, 72, 300)), tag=9)
    far = rooms.add(draw(integers(128, 400)), far_sector, LineSpec(pick(draw, (0, 0, 88, 46)), 3))
    rooms.close()
    if draft.allows("specials"):
        if crushes:
            control_lines.tripwire(draft, home, 4, LineSpec(pick(draw, (6, 25, 56, 38)), 9))
        remote_sectors(draft, (*LINE_EFFECT_TAGS, 666, 667))
    return [home, far]


def _crowd(draft: MapDraft, areas: list[Area], kinds: tuple[int, ...], count: int) -> None:
    for _ in range(count):
        kind, area, friendly = picks(draft.draw, kinds, areas, odds(0.15))
        if kind in editor.SOLID:
            place_on_side(draft, kind, area, friendly)
        elif spot := draft.free_spot(area, 20):
            draft.put(kind, *spot, 180, editor.ALL_SKILLS | numbers.FRIENDLY * friendly)


def bestiary(draw: DrawFn, draft: MapDraft) -> Scene:
    """A fight among a patch's monsters and mines, at times on a map that waits for a boss."""
    game = draft.game
    assert game.complevel
    patch = game.patch or thing_patches.bestiary_patch(draw, game.complevel, game.favourite_action)
    areas = _yard(draft)
    _crowd(draft, areas, CREATURES, draw(integers(1, 5)))
    _crowd(draft, areas, MINES, draw(integers(0, 4)))
    # No cyberdemon: the blast of a bouncing thing that nobody fired would crash the port on it.
    _crowd(draft, areas, _COMPANY, draw(integers(0, 3)))
    if draw(chance(0.3)):
        add_helper_starts(draft, areas[0])
    contents.equip(draft, draw(integers(1, 2)))
    draft.give(*[editor.INVULNERABILITY] * draw(chance(0.6)))
    slot = (1, 7) if game.commercial else pick(draw, _BOSS_MAPS)
    on_boss_map, respawn = picks(draw, odds(0.6), odds(0.08))
    script = partial(battle, draft.bearings((*CREATURES, *MINES)))
    tics = (700, 900) if respawn else (250, 550)
    return Scene(script, areas[0], None, slot if on_boss_map else None, tics, None, respawn, patch)


def arsenal(draw: DrawFn, draft: MapDraft) -> Scene:
    """A patch's weapons, fired in turn at monsters until they are empty, and then refilled."""
    game = draft.game
    assert game.complevel
    patch = game.patch or thing_patches.arsenal_patch(draw, game.complevel, game.favourite_action)
    areas = _yard(draft)
    kinds = (*_COMPANY, *game.monsters) if draft.allows("monsters") else (editor.BARREL,)
    _crowd(draft, areas, kinds, draw(integers(1, 5)))
    for weapon in shuffled(draw, editor.WEAPONS)[: draw(integers(2, 8))]:
        draft.give(weapon, *[editor.WEAPON_AMMO[weapon]] * draw(chance(0.4)))
    draft.give(editor.INVULNERABILITY)
    for x, kind in enumerate(picks(draw, *[editor.AMMO] * 4), 2):
        draft.put(kind, 24 * x, 0)
    bearings = draft.bearings(kinds) or [0]

    def script(player: PlayerInputs) -> None:
        player.hold(2, 10)
        while not player.done:
            slot, bearing, tics, period, steps = picks(
                draw, range(9), bearings, range(40, 110), (0, 0, 12), (0, 0, 8)
            )
            player.choose_weapon(slot)
            player.face(bearing)
            if period:
                player.tap(tics, period, ATTACK)
            else:
                player.hold(tics, buttons=ATTACK)
            player.hold(steps, WALK)

    return Scene(script, areas[0], tics=(350, 700), patch=patch)


def other_limits(draw: DrawFn, draft: MapDraft) -> Scene:
    """A trail of pickups, under other limits of health and armour."""
    assert draft.game.complevel
    patch = draft.game.patch or thing_patches.limits_patch(draw, draft.game.complevel)
    return replace(items.full_inventory(draw, draft), patch=patch)


def other_par_times(draw: DrawFn, draft: MapDraft) -> Scene:
    """A short level whose tally counts up to another par time."""
    patch = draft.game.patch
    if not patch:
        seconds = pick(draw, (1, 45, 300))
        patch = write_patch([f"[PARS]\npar 1 {seconds}\npar 1 1 {seconds}"])
    return replace(ordinary.short_level(draw, draft), slot=(1, 1), patch=patch)


SHARING_PATCHES = (bestiary, arsenal, other_limits, other_par_times)
"""The scenes that take `GameSetup.patch`, if there is one."""
