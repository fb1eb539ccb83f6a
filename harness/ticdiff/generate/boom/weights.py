"""Every scene of the complevels from Boom on, how often it is drawn, and what it needs."""

from ticdiff.generate.boom import (
    floor_scenes,
    line_scenes,
    map_info,
    monster_scenes,
    patched_scenes,
    teleport_scenes,
)
from ticdiff.generate.levels.map_draft import GameSetup
from ticdiff.generate.scenes import overruns
from ticdiff.generate.scenes.scene import SceneKind
from ticdiff.generate.scenes.weights import FAVOURED, WEIGHTS, SceneWeights, scene_weights

BOOM_WEIGHTS: SceneWeights = {
    **{kind: it for kind, it in WEIGHTS.items() if kind.__module__ != overruns.__name__},
    line_scenes.extended_specials: (260, ("specials",)),
    line_scenes.extended_walk_lines: (90, ("specials",)),
    line_scenes.extended_switches: (110, ("specials",)),
    line_scenes.locked_doors: (16, ("specials",)),
    line_scenes.lines_for_monsters: (60, ("specials", "monsters")),
    line_scenes.passed_use: (50, ("specials",)),
    line_scenes.staircases: (40, ("specials",)),
    line_scenes.lit_doors: (50, ("specials",)),
    teleport_scenes.silent_teleports: (50, ("specials",)),
    teleport_scenes.line_teleports: (60, ("specials",)),
    floor_scenes.generalised_sectors: (30, ("specials",)),
    floor_scenes.ice_and_mud: (80, ("specials",)),
    floor_scenes.winds_and_currents: (50, ("specials",)),
    floor_scenes.pushers_and_pullers: (40, ("specials",)),
    floor_scenes.conveyors: (70, ("specials",)),
    floor_scenes.scrolling_scenery: (12, ("specials",)),
    floor_scenes.doll_conveyors: (40, ("specials",)),
    floor_scenes.dead_exits: (24, ("specials", "exits")),
    floor_scenes.deadly_sectors: (50, ("specials", "mbf21")),
    floor_scenes.stuck_player: (20, ()),
    floor_scenes.things_on_edges: (70, ()),
    monster_scenes.two_sides: (170, ("monsters", "mbf")),
    monster_scenes.hidden_crowd: (10, ("monsters", "mbf")),
    monster_scenes.followers: (50, ("monsters", "specials", "mbf")),
    monster_scenes.monsters_among_movers: (60, ("monsters", "specials", "mbf")),
    monster_scenes.monsters_on_floors: (60, ("monsters", "mbf")),
    monster_scenes.blocking_lines: (30, ("monsters", "mbf21")),
    monster_scenes.souls_at_walls: (20, ("monsters", "doom2")),
    monster_scenes.returning_spawn: (5, ("monsters", "weapons", "exits", "doom2")),
    monster_scenes.lost_targets: (24, ("monsters",)),
    # Each turn of these starts the ports anew, so more cases follow with its lump or patch.
    map_info.rerouted_exits: (6, ("specials", "exits")),
    map_info.boss_actions: (6, ("specials", "exits", "monsters")),
    patched_scenes.bestiary: (10, ("monsters", "patches")),
    patched_scenes.arsenal: (4, ("weapons", "patches")),
    patched_scenes.other_limits: (2, ("patches",)),
    patched_scenes.other_par_times: (1, ("exits", "patches")),
}
_FAVOURED = FAVOURED | {
    (patched_scenes.bestiary, "mbf"): 3,
    (patched_scenes.bestiary, "mbf21"): 2,
    (patched_scenes.arsenal, "mbf21"): 6,
}
"""Later levels have more of their rules in patches."""


def weights_for(game: GameSetup) -> dict[SceneKind, int]:
    """At any complevel, vanilla included."""
    return scene_weights(game, BOOM_WEIGHTS, _FAVOURED) if game.complevel else scene_weights(game)
