"""A scenario is a case without its demo: an IWAD, a version, maps, and a script for the players."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from hypothesis.strategies import DrawFn

from ticdiff.case import Case
from ticdiff.formats.demo import Demo
from ticdiff.formats.version import GameVersion, is_commercial, map_name
from ticdiff.formats.wad import Wad
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import chance, grouped, odds, pick, picks, weighted
from ticdiff.generate.inputs import headers
from ticdiff.generate.inputs.intermissions import through_levels
from ticdiff.generate.inputs.player import USE, WEAPON_BITS, PlayerInputs, Script, interleave
from ticdiff.generate.levels import contents, mapping_errors
from ticdiff.generate.levels.editable_map import EditableMap, pack_maps
from ticdiff.generate.levels.map_draft import GameSetup, MapDraft
from ticdiff.generate.map_placement import place_map
from ticdiff.generate.patches.common import draw_patch
from ticdiff.generate.scenes.scene import Scene, SceneKind
from ticdiff.generate.scenes.undefined import UNDEFINED_SCENES
from ticdiff.generate.scenes.weights import scene_weights

_EXITS = frozenset(editor.SPECIALS_OF[editor.Effect.EXIT])
_DOOM2_SLOTS = (1, 1, 6, 11, 15, 15, 20, 30, 31, 32, 7, 2) * 8 + (*range(1, 33),) * 3
"""Half of the time any map, and else mostly one that ends in a text screen or a secret exit."""
_AFTER_SECRET_LEVEL = {1: 4, 2: 6, 3: 7, 4: 3}
_NETGAMES: dict[tuple[tuple[int, ...], int], float] = {
    **{
        (tuple(range(players)), deathmatch): 0.97 * share / 3
        for players, share in ((2, 0.5), (3, 0.25), (4, 0.25))
        for deathmatch in range(3)
    },
    # No real game begins with a player missing, and in a deathmatch both ports crash on it.
    **{(players, 0): 0.01 for players in ((0, 2), (1, 3), (0, 1, 3))},
}
"""The players and the kind of deathmatch, and their share of all netgames."""


@dataclass(frozen=True)
class Scenario:
    case: Case
    """Its demo has the map, the players and the game mode, and no tics."""
    features: frozenset[str]
    script: Script | None = None
    tics: tuple[int, int] = (200, 700)
    turn: int = 0
    """What the script's player must turn by to face along the map."""
    respawn: bool = False
    levels: int = 0

    def inputs(self, draw: DrawFn, tics: int) -> PlayerInputs:
        """For a player who presses only the buttons that the features call for."""
        buttons = WEAPON_BITS if "weapons" in self.features else 0
        if self.features - {"movement", "versions"}:
            buttons |= USE
        return PlayerInputs(draw, tics, buttons, pauses="exits" in self.features)

    def play(self, draw: DrawFn) -> Case:
        """A case with new inputs and difficulty."""
        demo = self.with_difficulty(draw, self.case.demo)
        lengths = range(self.tics[0], self.tics[1] + 1)
        tics, long_tics, out_of_range = picks(draw, lengths, odds(0.01), odds(0.03))
        case = replace(self.case, demo=replace(demo, body=self._body(draw, tics)))
        if self.levels:
            return through_levels(draw, case, self.levels, lambda: self._body(draw, tics))
        vary = self.script and "versions" in self.features
        if vary and long_tics:
            return replace(case, demo=headers.with_long_tics(draw, case.demo))
        if vary and out_of_range:
            return replace(case, demo=headers.with_values_out_of_range(draw, case))
        return case

    def _body(self, draw: DrawFn, tics: int) -> bytes:
        bodies: list[bytes] = []
        for _ in self.case.demo.players:
            player = self.inputs(draw, tics)
            with grouped():
                if self.script and draw(chance(0.7 if bodies else 0.92)):
                    player.face(self.turn)
                    player.facing = 0
                    self.script(player)
            bodies.append(player.finish())
        return interleave(bodies)

    def with_difficulty(self, draw: DrawFn, demo: Demo) -> Demo:
        monsters = "monsters" in self.features
        # PrBoom+ counts kills differently in co-op, so the ports often differ when it has monsters.
        cooperative = len(demo.players) > 1 and not demo.deathmatch
        empty = odds(0.6 if cooperative and not self.levels else 0.02)
        skill, fast, respawn, none = picks(draw, (2, 3, 3, 0, 1, 4), odds(0.08), odds(0.08), empty)
        return replace(
            demo,
            skill=skill,
            fast=int(monsters and fast),
            respawn=int(self.respawn or (monsters and respawn)),
            no_monsters=int(not monsters or none),
        )


class Scenarios:
    """Draws new maps, on the first IWAD or, with the `versions` feature, on any.

    A game makes some scenes likelier than others. The scene is drawn first all the same, so that a
    campaign can ask for it, and then a game by how likely it is to have led to that scene.
    """

    def __init__(
        self, iwads: Sequence[Wad], features: frozenset[str], patches: bool = True
    ) -> None:
        self.features = features
        self._iwads = tuple(iwads if "versions" in features else iwads[:1])
        self._any_game = dict(self._games(patches=False))
        self._games_for: dict[SceneKind, dict[tuple[int, GameSetup], float]] = defaultdict(dict)
        for key, share in self._games(patches=patches and "versions" in features):
            weights = scene_weights(key[1])
            total = sum(weights.values())
            for kind, weight in weights.items():
                self._games_for[kind][key] = share * weight / total
        self.weights = {kind: sum(games.values()) for kind, games in self._games_for.items()}
        """How often each scene is drawn. They add up to 1."""
        self.undefined = UNDEFINED_SCENES * (features >= {"specials", "monsters", "weapons"})
        """The scenes that are drawn only when a campaign asks for them."""

    def _games(self, *, patches: bool) -> Iterator[tuple[tuple[int, GameSetup], float]]:
        """Each IWAD's place with each set of players, and how often they are drawn."""
        others, features = len(self._iwads) - 1, self.features
        netgames = ("multiplayer" in features) * (0.16 if len(features) > 3 else 0.8)
        for place, iwad in enumerate(self._iwads):
            share = 0.25 / others if place else 0.75 if others else 1
            game = GameSetup(features, is_commercial(iwad), patches=patches)
            yield (place, game), share * (1 - netgames)
            for (players, deathmatch), fraction in _NETGAMES.items() if netgames else ():
                netgame = replace(game, players=players, deathmatch=deathmatch)
                yield (place, netgame), share * netgames * fraction

    def draw(self, draw: DrawFn, kind: SceneKind, favourite: int = 0) -> Scenario:
        place, game = weighted(draw, self._games_for.get(kind, self._any_game))
        iwad, features = self._iwads[place], self.features
        versions = _versions(iwad) if "versions" in features else _versions(iwad)[:1]
        version, console_player, patched = picks(draw, versions, game.players, odds(0.012))
        game_map, scene, turn = draw_map(draw, replace(game, favourite=favourite), kind)
        episode, number = _draw_slot(draw, iwad, version, scene) if "exits" in features else (1, 1)
        demo = Demo(
            episode=episode,
            map=number,
            deathmatch=game.deathmatch,
            console_player=console_player,
            in_game=tuple(int(player in game.players) for player in range(4)),
        )
        deh = scene.patch
        if game.patches and not deh and not scene.levels and patched:
            deh = draw_patch(draw, game_map.things)
        case = Case(iwad, demo, (pack_level(game_map, iwad, demo, scene.levels),), version, deh)
        return Scenario(case, features, scene.script, scene.tics, turn, scene.respawn, scene.levels)


def draw_map(draw: DrawFn, game: GameSetup, kind: SceneKind) -> tuple[EditableMap, Scene, int]:
    """A map, how to play it, and the turn that makes its player face along it."""
    draft = MapDraft(draw, game)
    with grouped():
        scene = kind(draw, draft)
    contents.player_starts(draft, scene.home, scene.facing)
    mapping_errors.add_error(draft)
    game_map, turn = place_map(draft, scene)
    return game_map, scene, turn


def _versions(iwad: Wad) -> list[GameVersion]:
    if is_commercial(iwad):
        return [GameVersion.DOOM_1_9] * 2 + [GameVersion.FINAL, GameVersion.FINAL2]
    return [GameVersion.ULTIMATE] * ("E4M1" in iwad.index) + [GameVersion.DOOM_1_9]


def _draw_slot(draw: DrawFn, iwad: Wad, version: GameVersion, scene: Scene) -> tuple[int, int]:
    if is_commercial(iwad):
        return scene.slot or (1, pick(draw, _DOOM2_SLOTS))
    episodes = sum(f"E{episode}M1" in iwad.index for episode in (1, 2, 3, 4))
    if version is GameVersion.DOOM_1_9:
        episodes = min(episodes, 3)
    episode, number = scene.slot or picks(draw, range(1, 5), (*range(1, 10), 9))
    return min(episode, episodes), number


def _following(commercial: bool, episode: int, number: int) -> list[int]:
    """The maps to which a normal and a secret exit lead (G_DoCompleted)."""
    if commercial:
        return [16 if number > 30 else number + 1, {15: 31, 31: 32}.get(number, 1)]
    return [_AFTER_SECRET_LEVEL[episode] if number == 9 else number + 1, 9]


def _without_exits(game_map: EditableMap) -> EditableMap:
    return replace(
        game_map,
        lines=tuple(
            it._replace(special=0) if it.special in _EXITS else it for it in game_map.lines
        ),
        sectors=tuple(
            it._replace(special=0) if it.special == editor.EXIT_SECTOR else it
            for it in game_map.sectors
        ),
        things=tuple(it for it in game_map.things if it.type != editor.BRAIN),
    )


def pack_level(game_map: EditableMap, iwad: Wad, demo: Demo, levels: int = 1) -> Wad:
    """The PWAD for a demo. Exits lead to copies of the map, and not into the IWAD's large ones.

    The copies that are reached after so many `levels` have no exits.
    """
    maps = {map_name(iwad, demo.episode, demo.map): game_map}
    sequel = _without_exits(game_map)
    if sequel != game_map:
        commercial, numbers = is_commercial(iwad), [demo.map]
        for copy in *[game_map] * (levels - 1), sequel:
            numbers = [it for last in numbers for it in _following(commercial, demo.episode, last)]
            for number in numbers:
                maps.setdefault(map_name(iwad, demo.episode, number), copy)
    return pack_maps(maps)
