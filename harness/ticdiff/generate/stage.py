"""A stage is a case without its demo: an IWAD, a version, maps, and a script for the players."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ticdiff.case import Case
from ticdiff.formats.demo import Demo
from ticdiff.formats.version import GameVersion, map_name
from ticdiff.formats.wad import Wad
from ticdiff.generate import (
    catalog,
    crowds,
    curios,
    exits,
    extremes,
    flaws,
    furnish,
    hazards,
    headers,
    scenes,
    stunts,
    supplies,
    triggers,
)
from ticdiff.generate.blueprint import Blueprint, pack_maps
from ticdiff.generate.dice import Dice, Turns
from ticdiff.generate.draft import Draft, Game
from ticdiff.generate.patches import draw_patch
from ticdiff.generate.pilot import USE, WEAPON_BITS, Pilot, Script, interleave
from ticdiff.generate.scenes import Scene
from ticdiff.generate.siting import site

Setting = Callable[[Draft], Scene]

SETTINGS: dict[Setting, tuple[int, tuple[str, ...]]] = {
    scenes.grounds: (110, ()),
    scenes.larder: (25, ()),
    scenes.works: (190, ("specials",)),
    scenes.arena: (220, ()),
    scenes.way_out: (28, ("exits",)),
    scenes.boss: (15, ("monsters", "weapons", "specials", "exits")),
    scenes.icon_of_sin: (14, ("monsters", "exits", "doom2")),
    scenes.melee: (100, ("weapons", "specials", "company")),
    exits.tally: (56, ("exits", "specials")),
    exits.many_levels: (24, ("exits", "specials")),
    triggers.walk_lines: (50, ("specials",)),
    triggers.switches: (50, ("specials",)),
    triggers.measured_switches: (24, ("specials",)),
    triggers.teleport_loop: (12, ("specials",)),
    triggers.stopped_movers: (8, ("specials",)),
    triggers.full_movers: (8, ("specials",)),
    triggers.full_buttons: (14, ("specials", "solo")),
    stunts.runway: (40, ()),
    stunts.wedge: (20, ()),
    stunts.spike: (10, ()),
    stunts.corner_gap: (10, ()),
    stunts.ledge: (10, ()),
    stunts.slot: (10, ()),
    stunts.thin_door: (16, ("monsters", "specials")),
    stunts.blind_spot: (8, ("monsters",)),
    hazards.long_haul: (8, ()),
    hazards.many_lines: (16, ("specials",)),
    hazards.many_intercepts: (14, ("weapons",)),
    hazards.missing_side: (6, ("weapons",)),
    hazards.short_reject: (16, ("monsters",)),
    hazards.many_neighbours: (4, ("specials",)),
    curios.overhead: (50, ("monsters",)),
    curios.gallery: (14, ("monsters", "weapons")),
    curios.swarm: (20, ("monsters", "weapons")),
    curios.crossfire: (20, ("monsters", "specials")),
    curios.echo: (10, ("monsters", "weapons")),
    curios.graveyard: (5, ("monsters", "weapons")),
    curios.morgue: (6, ("monsters", "specials", "doom2")),
    curios.soul_cage: (5, ("monsters", "doom2")),
    curios.dry_spell: (8, ("weapons",)),
    curios.junction: (16, ("specials",)),
    curios.odd_machines: (12, ("specials",)),
    curios.vigil: (3, ("specials",)),
    crowds.many_corpses: (8, ("monsters", "specials")),
    crowds.many_cubes: (8, ("monsters", "weapons", "exits", "doom2")),
    crowds.many_items: (120, ("returning items",)),
    crowds.many_deaths: (120, ("specials", "exits", "company")),
    crowds.many_leaks: (5, ("specials",)),
    crowds.many_bosses: (22, ("monsters", "specials", "exits")),
    crowds.many_raisings: (10, ("monsters", "specials", "doom2")),
    extremes.longest_walls: (8, ()),
    extremes.highest_rooms: (8, ("monsters", "weapons")),
    extremes.point_blank: (50, ("monsters",)),
    extremes.narrow_openings: (24, ("specials",)),
    extremes.shortest_frames: (3, ("monsters", "weapons", "patches")),
    supplies.last_rounds: (24, ("weapons",)),
    supplies.empty_weapons: (16, ("weapons",)),
    supplies.last_health: (8, ("exits",)),
    supplies.deadly_steps: (10, ("specials",)),
    supplies.full_pockets: (20, ()),
    curios.menagerie: (7, ("monsters", "patches")),
}
"""Each kind of map, how often it is drawn, and what the game must have for it."""
_FAVOURED: dict[tuple[Setting, str], int] = {
    (crowds.many_bosses, "doom1"): 8,
    (exits.many_levels, "doom1"): 4,
    (exits.tally, "doom1"): 2,
    (exits.tally, "company"): 3,
    (exits.tally, "cooperation"): 4,
    (supplies.full_pockets, "company"): 5,
}
"""Rare games have rules of their own for some things, so they draw those maps more often."""

_EXITS = frozenset(catalog.SPECIALS_OF[catalog.Effect.EXIT])
_DOOM2_SLOTS = (1, 1, 6, 11, 15, 15, 20, 30, 31, 32, 7, 2)
"""Most of these end in a text screen or have a secret exit."""
_AFTER_SECRET_LEVEL = {1: 4, 2: 6, 3: 7, 4: 3}


@dataclass(frozen=True)
class Stage:
    case: Case
    """Its demo has the map, the players and the game mode, and no tics."""
    features: frozenset[str]
    script: Script | None = None
    tics: tuple[int, int] = (200, 700)
    turn: int = 0
    """What the script's player must turn by to face along the map."""
    name: str = "own map"
    respawn: bool = False
    levels: int = 0

    def pilot(self, dice: Dice, tics: int) -> Pilot:
        """A pilot who presses only the buttons that the features call for."""
        buttons = WEAPON_BITS if "weapons" in self.features else 0
        if self.features - {"movement", "versions"}:
            buttons |= USE
        return Pilot(dice, tics, buttons, pauses="exits" in self.features)

    def play(self, dice: Dice) -> Case:
        """A case with new inputs and difficulty."""
        tics = dice.between(*self.tics)
        demo = replace(self.case.demo, body=self._inputs(dice, tics))
        case = replace(self.case, demo=self.with_difficulty(dice, demo))
        if self.levels:
            return exits.through_levels(dice, case, self.levels, lambda: self._inputs(dice, tics))
        vary = self.script and "versions" in self.features
        if vary and dice.chance(0.01):
            return replace(case, demo=headers.with_long_tics(dice, case.demo))
        if vary and dice.chance(0.03):
            return replace(case, demo=headers.with_values_out_of_range(dice, case))
        return case

    def _inputs(self, dice: Dice, tics: int) -> bytes:
        bodies: list[bytes] = []
        for _ in self.case.demo.players:
            pilot = self.pilot(dice, tics)
            if self.script and not dice.chance(0.3 if bodies else 0.08):
                pilot.face(self.turn)
                pilot.facing = 0
                self.script(pilot)
            bodies.append(pilot.finish())
        return interleave(bodies)

    def with_difficulty(self, dice: Dice, demo: Demo) -> Demo:
        monsters = "monsters" in self.features
        # PrBoom+ counts kills differently in co-op, so the ports often part when it has monsters.
        cooperative = len(demo.players) > 1 and not demo.deathmatch
        return replace(
            demo,
            skill=dice.pick((2, 3, 3, 0, 1, 4)),
            fast=int(monsters and dice.chance(0.08)),
            respawn=int(self.respawn or (monsters and dice.chance(0.08))),
            no_monsters=int(
                not monsters or dice.chance(0.6 if cooperative and not self.levels else 0.02)
            ),
        )


def _weights(game: Game) -> dict[Setting, int]:
    extras = {
        "doom1": not game.commercial,
        "cooperation": len(game.players) > 1 and not game.deathmatch,
        "doom2": game.commercial,
        "solo": len(game.players) == 1,
        "company": len(game.players) > 1,
        "returning items": game.deathmatch == 2,
        "patches": game.patches,
    }
    available = game.features.union(name for name, present in extras.items() if present)
    weights = {it: often for it, (often, needs) in SETTINGS.items() if available.issuperset(needs)}
    if not available & {"weapons", "monsters"}:
        del weights[scenes.arena]
    for (setting, circumstance), factor in _FAVOURED.items():
        if setting in weights and circumstance in available:
            weights[setting] *= factor
    return weights


def draw_map(
    dice: Dice, game: Game, setting: Setting | None = None
) -> tuple[Blueprint, Scene, int]:
    """A map, how to play it, and the turn that makes its player face along it."""
    draft = Draft(dice, game)
    scene = (setting or dice.weighted(_weights(game)))(draft)
    furnish.starts(draft, scene.home, scene.facing)
    flaws.add_flaw(draft)
    blueprint, turn = site(draft, scene)
    return blueprint, scene, turn


def draw_game(dice: Dice, features: frozenset[str], commercial: bool = True) -> Game:
    if "multiplayer" not in features or not dice.chance(0.16 if len(features) > 3 else 0.8):
        return Game(features, commercial)
    if dice.chance(0.03):
        # No real game begins with a player missing, and in a deathmatch both ports crash on it.
        return Game(features, commercial, dice.pick(((0, 2), (1, 3), (0, 1, 3))))
    players = tuple(range(dice.pick((2, 2, 3, 4))))
    return Game(features, commercial, players, dice.below(3))


def _draw_version(dice: Dice, iwad: Wad, vary: bool) -> GameVersion:
    if "MAP01" in iwad.index:
        versions = [GameVersion.DOOM_1_9] * 2 + [GameVersion.FINAL, GameVersion.FINAL2]
    elif "E4M1" in iwad.index:
        versions = [GameVersion.ULTIMATE, GameVersion.DOOM_1_9]
    else:
        versions = [GameVersion.DOOM_1_9]
    return dice.pick(versions) if vary else versions[0]


def _draw_slot(dice: Dice, iwad: Wad, version: GameVersion, scene: Scene) -> tuple[int, int]:
    if "MAP01" in iwad.index:
        return scene.slot or (1, dice.pick((dice.pick(_DOOM2_SLOTS), dice.between(1, 32))))
    episodes = sum(f"E{episode}M1" in iwad.index for episode in (1, 2, 3, 4))
    if version is GameVersion.DOOM_1_9:
        episodes = min(episodes, 3)
    episode, number = scene.slot or (dice.between(1, 4), dice.pick((*range(1, 10), 9)))
    return min(episode, episodes), number


def _following(commercial: bool, episode: int, number: int) -> list[int]:
    """The maps to which a normal and a secret exit lead (G_DoCompleted)."""
    if commercial:
        return [16 if number > 30 else number + 1, {15: 31, 31: 32}.get(number, 1)]
    return [_AFTER_SECRET_LEVEL[episode] if number == 9 else number + 1, 9]


def _without_exits(blueprint: Blueprint) -> Blueprint:
    return replace(
        blueprint,
        lines=tuple(
            it._replace(special=0) if it.special in _EXITS else it for it in blueprint.lines
        ),
        sectors=tuple(
            it._replace(special=0) if it.special == catalog.EXIT_SECTOR else it
            for it in blueprint.sectors
        ),
        things=tuple(it for it in blueprint.things if it.type != catalog.BRAIN),
    )


def pack_level(blueprint: Blueprint, iwad: Wad, demo: Demo, levels: int = 1) -> Wad:
    """The PWAD for a demo. Exits lead to copies of the map, and not into the IWAD's large ones.

    The copies that are reached after so many `levels` have no exits.
    """
    maps = {map_name(iwad, demo.episode, demo.map): blueprint}
    sequel = _without_exits(blueprint)
    if sequel != blueprint:
        commercial, numbers = "MAP01" in iwad.index, [demo.map]
        for copy in *[blueprint] * (levels - 1), sequel:
            numbers = [it for last in numbers for it in _following(commercial, demo.episode, last)]
            for number in numbers:
                maps.setdefault(map_name(iwad, demo.episode, number), copy)
    return pack_maps(maps)


def draw_stage(
    dice: Dice,
    iwads: Sequence[Wad],
    features: frozenset[str],
    *,
    patches: bool = True,
    setting: Setting | None = None,
    wanted: Sequence[int] = (),
    turns: Turns[Setting] | None = None,
) -> Stage:
    """A new map, on the first IWAD or, with the `versions` feature, on any."""
    vary = "versions" in features
    iwad = dice.pick(iwads[1:]) if vary and iwads[1:] and dice.chance(0.25) else iwads[0]
    version = _draw_version(dice, iwad, vary)
    game = draw_game(dice, features, "MAP01" in iwad.index)
    game = replace(game, wanted=wanted, patches=patches and vary)
    setting = setting or (turns or dice).weighted(_weights(game))
    blueprint, scene, turn = draw_map(dice, game, setting)
    episode, number = _draw_slot(dice, iwad, version, scene) if "exits" in features else (1, 1)
    demo = Demo(
        episode=episode,
        map=number,
        deathmatch=game.deathmatch,
        console_player=dice.pick(game.players),
        in_game=tuple(int(player in game.players) for player in range(4)),
    )
    deh = scene.patch
    if game.patches and not deh and not scene.levels and dice.chance(0.012):
        deh = draw_patch(dice, blueprint.things)
    case = Case(iwad, demo, (pack_level(blueprint, iwad, demo, scene.levels),), version, deh)
    name = getattr(setting, "__name__", "mistake")
    return Stage(case, features, scene.script, scene.tics, turn, name, scene.respawn, scene.levels)
