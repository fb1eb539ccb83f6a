"""A stage is a case without its demo: an IWAD, a version, maps, and a script for the players."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ticdiff.case import Case
from ticdiff.formats.demo import Demo
from ticdiff.formats.version import GameVersion
from ticdiff.formats.wad import Wad
from ticdiff.generate import catalog, curios, furnish, hazards, scenes, stunts
from ticdiff.generate.blueprint import Blueprint, map_name, pack_maps
from ticdiff.generate.dice import Dice
from ticdiff.generate.draft import Draft, Game
from ticdiff.generate.patches import draw_patch
from ticdiff.generate.pilot import USE, WEAPON_BITS, Pilot, Script, interleave
from ticdiff.generate.scenes import Scene
from ticdiff.generate.siting import site

Setting = Callable[[Draft], Scene]

SETTINGS: dict[Setting, tuple[int, tuple[str, ...]]] = {
    scenes.grounds: (150, ()),
    scenes.larder: (40, ()),
    scenes.works: (260, ("specials",)),
    scenes.arena: (250, ()),
    scenes.way_out: (70, ("exits",)),
    scenes.boss: (30, ("monsters", "weapons", "specials", "exits")),
    scenes.icon_of_sin: (10, ("monsters", "exits", "doom2")),
    scenes.melee: (100, ("weapons", "specials", "company")),
    stunts.runway: (50, ()),
    stunts.wedge: (20, ()),
    stunts.spike: (10, ()),
    stunts.corner_gap: (10, ()),
    stunts.ledge: (10, ()),
    stunts.slot: (10, ()),
    stunts.thin_door: (8, ("monsters", "specials")),
    stunts.blind_spot: (8, ("monsters",)),
    hazards.long_haul: (8, ()),
    hazards.many_lines: (12, ("specials",)),
    hazards.many_intercepts: (7, ("weapons",)),
    hazards.missing_side: (6, ("weapons",)),
    hazards.many_neighbours: (2, ("specials",)),
    curios.gallery: (14, ("monsters", "weapons")),
    curios.swarm: (20, ("monsters", "weapons")),
    curios.crossfire: (14, ("monsters", "specials")),
    curios.echo: (10, ("monsters", "weapons")),
    curios.graveyard: (5, ("monsters", "weapons")),
    curios.morgue: (6, ("monsters", "specials", "doom2")),
    curios.soul_cage: (3, ("monsters", "doom2")),
    curios.dry_spell: (8, ("weapons",)),
    curios.junction: (8, ("specials",)),
    curios.odd_machines: (6, ("specials",)),
    curios.vigil: (1, ("specials",)),
    curios.menagerie: (3, ("monsters", "patches")),
}
"""Each kind of map, how often it is drawn, and what the game must have for it."""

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

    def pilot(self, dice: Dice, tics: int) -> Pilot:
        """A pilot who presses only the buttons that the features call for."""
        buttons = WEAPON_BITS if "weapons" in self.features else 0
        if self.features - {"movement", "versions"}:
            buttons |= USE
        return Pilot(dice, tics, buttons, pauses="exits" in self.features)

    def play(self, dice: Dice) -> Case:
        """A case with new inputs and difficulty."""
        tics = dice.between(*self.tics)
        bodies: list[bytes] = []
        for _ in self.case.demo.players:
            pilot = self.pilot(dice, tics)
            if self.script and not dice.chance(0.3 if bodies else 0.08):
                pilot.face(self.turn)
                pilot.facing = 0
                self.script(pilot)
            bodies.append(pilot.finish())
        demo = replace(self.case.demo, body=interleave(bodies))
        return replace(self.case, demo=self.with_difficulty(dice, demo))

    def with_difficulty(self, dice: Dice, demo: Demo) -> Demo:
        monsters = "monsters" in self.features
        # PrBoom+ counts kills differently in co-op, so the ports often part when it has monsters.
        cooperative = len(demo.players) > 1 and not demo.deathmatch
        return replace(
            demo,
            skill=dice.pick((2, 3, 3, 0, 1, 4)),
            fast=int(monsters and dice.chance(0.08)),
            respawn=int(self.respawn or (monsters and dice.chance(0.08))),
            no_monsters=int(not monsters or dice.chance(0.6 if cooperative else 0.02)),
        )


def _draw_setting(dice: Dice, game: Game, patches: bool) -> Setting:
    extras = {"doom2": game.commercial, "company": len(game.players) > 1, "patches": patches}
    available = game.features.union(name for name, present in extras.items() if present)
    weights = {it: often for it, (often, needs) in SETTINGS.items() if available.issuperset(needs)}
    if not available & {"weapons", "monsters"}:
        del weights[scenes.arena]
    if scenes.boss in weights and not game.commercial:
        weights[scenes.boss] *= 2
    return dice.weighted(weights)


def draw_map(
    dice: Dice, game: Game, setting: Setting | None = None
) -> tuple[Blueprint, Scene, int]:
    """A map, how to play it, and the turn that makes its player face along it."""
    draft = Draft(dice, game)
    scene = (setting or _draw_setting(dice, game, False))(draft)
    furnish.starts(draft, scene.home)
    blueprint, turn = site(draft, scene)
    return blueprint, scene, turn


def draw_game(dice: Dice, features: frozenset[str], commercial: bool = True) -> Game:
    if "multiplayer" not in features or not dice.chance(0.12 if len(features) > 3 else 0.8):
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
        return scene.slot or (1, dice.pick(_DOOM2_SLOTS))
    episodes = sum(f"E{episode}M1" in iwad.index for episode in (1, 2, 3, 4))
    if version is GameVersion.DOOM_1_9:
        episodes = min(episodes, 3)
    episode, number = scene.slot or (dice.between(1, 4), dice.pick((1, 3, 9, 5, 2, 9, 6, 8)))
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


def pack_level(blueprint: Blueprint, iwad: Wad, demo: Demo) -> Wad:
    """The PWAD for a demo. Exits lead to copies of the map, and not into the IWAD's large ones."""
    maps = {map_name(iwad, demo.episode, demo.map): blueprint}
    sequel = _without_exits(blueprint)
    if sequel != blueprint:
        for number in _following("MAP01" in iwad.index, demo.episode, demo.map):
            maps.setdefault(map_name(iwad, demo.episode, number), sequel)
    return pack_maps(maps)


def draw_stage(
    dice: Dice,
    iwads: Sequence[Wad],
    features: frozenset[str],
    *,
    patches: bool = True,
    setting: Setting | None = None,
    wanted: Sequence[int] = (),
) -> Stage:
    """A new map, on the first IWAD or, with the `versions` feature, on any."""
    vary = "versions" in features
    iwad = dice.pick(iwads[1:]) if vary and iwads[1:] and dice.chance(0.2) else iwads[0]
    version = _draw_version(dice, iwad, vary)
    game = replace(draw_game(dice, features, "MAP01" in iwad.index), wanted=wanted)
    setting = setting or _draw_setting(dice, game, patches and vary)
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
    if patches and vary and not deh and dice.chance(0.012):
        deh = draw_patch(dice, blueprint.things)
    case = Case(iwad, demo, (pack_level(blueprint, iwad, demo),), version, deh)
    name = getattr(setting, "__name__", "mistake")
    return Stage(case, features, scene.script, scene.tics, turn, name, scene.respawn)
