"""Every scene, how often it is drawn, and what the game must have for it."""

from collections.abc import Mapping

from ticdiff.formats.boom_options import MBF, MBF21
from ticdiff.generate.levels.map_draft import GameSetup
from ticdiff.generate.scenes import (
    bosses,
    exits,
    extremes,
    items,
    monsters,
    multiplayer,
    ordinary,
    overruns,
    repeated_lines,
    specials,
    tricks,
)
from ticdiff.generate.scenes.scene import SceneKind
from ticdiff.generate.scenes.undefined import UNDEFINED_SCENES

SceneWeights = dict[SceneKind, tuple[int, tuple[str, ...]]]

WEIGHTS: SceneWeights = {
    ordinary.open_rooms: (110, ()),
    ordinary.line_specials: (190, ("specials",)),
    ordinary.arena: (220, ()),
    ordinary.short_level: (28, ("exits",)),
    tricks.wallrun: (40, ()),
    tricks.acute_corner: (20, ()),
    tricks.sharp_pillar: (10, ()),
    tricks.corner_gap: (10, ()),
    tricks.air_control: (10, ()),
    tricks.narrow_gap: (10, ()),
    tricks.thin_door: (16, ("monsters", "specials")),
    tricks.sleeping_sergeant: (8, ("monsters",)),
    specials.shots_across_lines: (20, ("monsters", "specials")),
    specials.shared_door: (16, ("specials",)),
    specials.odd_donuts_and_stairs: (12, ("specials",)),
    repeated_lines.walk_lines: (50, ("specials",)),
    repeated_lines.switches: (50, ("specials",)),
    repeated_lines.switch_heights: (24, ("specials",)),
    repeated_lines.teleport_loop: (12, ("specials",)),
    repeated_lines.stopped_movers: (8, ("specials",)),
    repeated_lines.full_movers: (8, ("specials",)),
    repeated_lines.full_buttons: (14, ("specials", "solo")),
    monsters.monsters_above: (50, ("monsters",)),
    monsters.monsters_on_ledge: (14, ("monsters", "weapons")),
    monsters.lost_souls: (20, ("monsters", "weapons")),
    monsters.sound_blocking: (10, ("monsters", "weapons")),
    monsters.respawning_monsters: (5, ("monsters", "weapons")),
    monsters.crushed_corpses: (6, ("monsters", "specials", "doom2")),
    monsters.lost_soul_limit: (5, ("monsters", "doom2")),
    monsters.many_corpses: (8, ("monsters", "specials")),
    monsters.many_resurrections: (10, ("monsters", "specials", "doom2")),
    monsters.attacks_without_target: (7, ("monsters", "patches")),
    bosses.boss: (15, ("monsters", "weapons", "specials", "exits")),
    bosses.icon_of_sin: (14, ("monsters", "exits", "doom2")),
    bosses.many_cubes: (8, ("monsters", "weapons", "exits", "doom2")),
    bosses.many_bosses: (22, ("monsters", "specials", "exits")),
    items.pickup_trail: (25, ()),
    items.out_of_ammo: (8, ("weapons",)),
    items.long_wait: (3, ("specials",)),
    items.many_items: (120, ("returning items",)),
    items.suit_leaks: (5, ("specials",)),
    items.last_rounds: (24, ("weapons",)),
    items.empty_weapons: (16, ("weapons",)),
    items.last_health: (8, ("exits",)),
    items.deadly_steps: (10, ("specials",)),
    items.full_inventory: (20, ()),
    exits.intermission_counts: (56, ("exits", "specials")),
    exits.many_levels: (24, ("exits", "specials")),
    multiplayer.player_kills: (100, ("weapons", "specials", "netgame")),
    multiplayer.many_deaths: (120, ("specials", "exits", "netgame")),
    overruns.many_lines: (16, ("specials",)),
    overruns.many_intercepts: (14, ("weapons",)),
    overruns.missing_side: (6, ("weapons",)),
    overruns.short_reject: (16, ("monsters",)),
    overruns.many_neighbours: (4, ("specials",)),
    extremes.long_lines: (8, ()),
    extremes.longest_walls: (8, ()),
    extremes.highest_rooms: (8, ("monsters", "weapons")),
    extremes.point_blank: (50, ("monsters",)),
    extremes.narrow_openings: (24, ("specials",)),
    extremes.shortest_frames: (3, ("monsters", "weapons", "patches")),
}
ALL_SCENES = (*WEIGHTS, *UNDEFINED_SCENES)
FAVOURED: dict[tuple[SceneKind, str], int] = {
    (bosses.many_bosses, "doom1"): 8,
    (exits.many_levels, "doom1"): 4,
    (exits.intermission_counts, "doom1"): 2,
    (exits.intermission_counts, "netgame"): 3,
    (exits.intermission_counts, "cooperation"): 4,
    (items.full_inventory, "netgame"): 5,
}
"""Rare games have rules of their own for some things, so they draw those maps more often."""


def scene_weights(
    game: GameSetup,
    table: SceneWeights = WEIGHTS,
    favoured: Mapping[tuple[SceneKind, str], int] = FAVOURED,
) -> dict[SceneKind, int]:
    extras = {
        "doom1": not game.commercial,
        "cooperation": len(game.players) > 1 and not game.deathmatch,
        "doom2": game.commercial,
        "solo": len(game.players) == 1,
        "netgame": len(game.players) > 1,
        "returning items": game.deathmatch == 2,
        "patches": game.patches,
        "mbf": game.reaches(MBF),
        "mbf21": game.reaches(MBF21),
    }
    available = game.features.union(name for name, present in extras.items() if present)
    weights = {it: often for it, (often, needs) in table.items() if available.issuperset(needs)}
    if not available & {"weapons", "monsters"}:
        del weights[ordinary.arena]
    for (kind, circumstance), factor in favoured.items():
        if kind in weights and circumstance in available:
            weights[kind] *= factor
    return weights
