"""A scenario is a case without its demo: an IWAD, a version, maps, and a script for the players."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from hypothesis.strategies import DrawFn

from ticdiff.case import Case
from ticdiff.formats.boom_options import default_options
from ticdiff.formats.demo import Demo, with_options
from ticdiff.formats.version import GameVersion, is_commercial, map_name
from ticdiff.formats.wad import Wad
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import chance, grouped, odds, pick, picks, weighted
from ticdiff.generate.boom.additions import add_boom_features, with_later_lumps
from ticdiff.generate.boom.numbers import DEADLY_EXIT, FIXED_SPECIALS
from ticdiff.generate.boom.options import check_complevel, draw_options
from ticdiff.generate.boom.patched_scenes import SHARING_PATCHES
from ticdiff.generate.boom.weights import weights_for
from ticdiff.generate.inputs import headers
from ticdiff.generate.inputs.intermissions import through_levels
from ticdiff.generate.inputs.player import (
    USE,
    WEAPON_BITS,
    PlayerInputs,
    Script,
    interleave,
    lengthened,
)
from ticdiff.generate.levels import contents, mapping_errors
from ticdiff.generate.levels.editable_map import EditableMap, pack_maps
from ticdiff.generate.levels.map_draft import GameSetup, MapDraft
from ticdiff.generate.map_placement import place_map
from ticdiff.generate.patches.common import draw_patch
from ticdiff.generate.scenes.scene import Scene, SceneKind
from ticdiff.generate.scenes.undefined import UNDEFINED_SCENES

_EXITS = frozenset(it for it, kind in FIXED_SPECIALS.items() if kind[0] is editor.Effect.EXIT)
_MAP_NAME = re.compile(rb"MAP\d\d|E\dM\d")
_FINE_TURNS = (0,) * 1024 + (*range(256),)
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
    sibling: Callable[[DrawFn], "Scenario"] | None = None
    """Draws another map for the same game and patch."""

    def inputs(self, draw: DrawFn, tics: int) -> PlayerInputs:
        """For a player who presses only the buttons that the features call for."""
        buttons = WEAPON_BITS if "weapons" in self.features else 0
        if self.features - {"movement", "versions"}:
            buttons |= USE
        boom = self.case.demo.boom is not None
        return PlayerInputs(draw, tics, buttons, "exits" in self.features, boom)

    def joined(self, draw: DrawFn, bodies: Sequence[bytes]) -> bytes:
        """Each player's inputs as the body of its demo, which from Boom on may have long tics."""
        demo, body = self.case.demo, interleave(bodies)
        return lengthened(body, pick(draw, _FINE_TURNS)) if demo.boom and demo.long_tics else body

    def play(self, draw: DrawFn) -> Case:
        """A case with new inputs and difficulty."""
        demo = self.with_difficulty(draw, self.case.demo)
        lengths = range(self.tics[0], self.tics[1] + 1)
        tics, long_tics, out_of_range = picks(draw, lengths, odds(0.01), odds(0.03))
        case = replace(self.case, demo=replace(demo, body=self._body(draw, tics)))
        if self.levels:
            return through_levels(draw, case, self.levels, lambda: self._body(draw, tics))
        vary = self.script and "versions" in self.features and not demo.boom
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
        return self.joined(draw, bodies)

    def with_difficulty(self, draw: DrawFn, demo: Demo) -> Demo:
        monsters = "monsters" in self.features
        # PrBoom+ counts kills differently in co-op, so the ports often differ when it has monsters.
        cooperative = len(demo.players) > 1 and not demo.deathmatch
        empty = odds(0.6 if cooperative and not self.levels and not demo.boom else 0.02)
        skill, fast, respawn, none = picks(draw, (2, 3, 3, 0, 1, 4), odds(0.08), odds(0.08), empty)
        if demo.boom:
            # Without the second player it is no network game, and dogs take the others' starts.
            dogs = monsters and (demo.is_netgame or len(demo.players) == 1)
            demo = with_options(demo, draw_options(draw, demo.boom.complevel, dogs=dogs))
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
        self,
        iwads: Sequence[Wad],
        features: frozenset[str],
        patches: bool = True,
        complevel: int | None = None,
    ) -> None:
        check_complevel(complevel)
        self.features = features
        self.complevel = complevel
        # From Boom on, many rules of monsters and weapons show only under a patch.
        patched = {"versions", "monsters", "weapons"} if complevel else {"versions"}
        self._iwads = tuple(iwads if "versions" in features else iwads[:1])
        self._any_game = dict(self._games(patches=False))
        self._games_for: dict[SceneKind, dict[tuple[int, GameSetup], float]] = defaultdict(dict)
        for key, share in self._games(patches=patches and bool(features & patched)):
            weights = weights_for(key[1])
            total = sum(weights.values())
            for kind, weight in weights.items():
                self._games_for[kind][key] = share * weight / total
        self.weights = {kind: sum(games.values()) for kind, games in self._games_for.items()}
        """How often each scene is drawn. They add up to 1."""
        has_undefined = not complevel and features >= {"specials", "monsters", "weapons"}
        self.undefined = UNDEFINED_SCENES * has_undefined
        """The scenes that are drawn only when a campaign asks for them."""

    def _games(self, *, patches: bool) -> Iterator[tuple[tuple[int, GameSetup], float]]:
        """Each IWAD's place with each set of players, and how often they are drawn."""
        others, features = len(self._iwads) - 1, self.features
        netgames = ("multiplayer" in features) * (0.16 if len(features) > 3 else 0.8)
        for place, iwad in enumerate(self._iwads):
            share = 0.25 / others if place else 0.75 if others else 1
            game = GameSetup(
                features, is_commercial(iwad), patches=patches, complevel=self.complevel
            )
            yield (place, game), share * (1 - netgames)
            for (players, deathmatch), fraction in _NETGAMES.items() if netgames else ():
                netgame = replace(game, players=players, deathmatch=deathmatch)
                yield (place, netgame), share * netgames * fraction

    def draw(self, draw: DrawFn, kind: SceneKind, favourite: int | str = 0) -> Scenario:
        """`favourite` is a line special, or the name of a code pointer."""
        place, game = weighted(draw, self._games_for.get(kind, self._any_game))
        if isinstance(favourite, str):
            game = replace(game, favourite_action=favourite)
        else:
            game = replace(game, favourite=favourite)
        return self._draw_in(self._iwads[place], game, kind, draw)

    def _draw_in(self, iwad: Wad, game: GameSetup, kind: SceneKind, draw: DrawFn) -> Scenario:
        features = self.features
        varies = "versions" in features and not game.complevel
        versions = _versions(iwad) if varies else _versions(iwad)[:1]
        version, console_player, patched = picks(draw, versions, game.players, odds(0.012))
        game_map, scene, turn = draw_map(draw, game, kind)
        episode, number = _draw_slot(draw, iwad, version, scene) if "exits" in features else (1, 1)
        demo = Demo(
            episode=episode,
            map=number,
            deathmatch=game.deathmatch,
            console_player=console_player,
            in_game=tuple(int(player in game.players) for player in range(4)),
        )
        demo, deh = at_complevel(demo, game.complevel), scene.patch
        if game.patches and not deh and not scene.levels and patched:
            deh = draw_patch(draw, game_map.things, tame=bool(game.complevel))
        case = Case(iwad, demo, (pack_level(game_map, iwad, demo, scene.levels),), version, deh)
        sibling = None
        if kind in SHARING_PATCHES:
            sibling = partial(self._draw_in, iwad, replace(game, patch=deh), kind)
        play = scene.script, scene.tics, turn, scene.respawn, scene.levels
        return Scenario(case, features, *play, sibling)


def at_complevel(demo: Demo, complevel: int | None) -> Demo:
    """A vanilla header as one of that level, with its default options."""
    return with_options(demo, default_options(complevel)) if complevel else demo


def draw_map(draw: DrawFn, game: GameSetup, kind: SceneKind) -> tuple[EditableMap, Scene, int]:
    """A map, how to play it, and the turn that makes its player face along it."""
    draft = MapDraft(draw, game)
    with grouped():
        scene = kind(draw, draft)
    if game.complevel:
        with grouped():
            add_boom_features(draft, scene.home)
    contents.player_starts(draft, scene.home, scene.facing)
    mapping_errors.add_error(draft)
    game_map, turn = place_map(draft, scene)
    return with_later_lumps(draw, game_map) if game.complevel else game_map, scene, turn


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


def _is_exit(sector_special: int, boom: bool) -> bool:
    is_deadly_exit = boom and sector_special & DEADLY_EXIT == DEADLY_EXIT
    return is_deadly_exit or sector_special == editor.EXIT_SECTOR


def _without_exits(game_map: EditableMap, boom: bool) -> EditableMap:
    return replace(
        game_map,
        lines=tuple(
            it._replace(special=0) if it.special in _EXITS else it for it in game_map.lines
        ),
        sectors=tuple(
            it._replace(special=0) if _is_exit(it.special, boom) else it for it in game_map.sectors
        ),
        things=tuple(it for it in game_map.things if it.type != editor.BRAIN),
    )


def pack_level(game_map: EditableMap, iwad: Wad, demo: Demo, levels: int = 1) -> Wad:
    """The PWAD for a demo. Exits lead to copies of the map, and not into the IWAD's large ones.

    The copies that are reached after so many `levels` have no exits.
    """
    maps = {map_name(iwad, demo.episode, demo.map): game_map}
    maps |= {name.decode(): game_map for name in _MAP_NAME.findall(game_map.map_info)}
    sequel = _without_exits(game_map, demo.boom is not None)
    if sequel != game_map:
        commercial, numbers = is_commercial(iwad), [demo.map]
        for copy in *[game_map] * (levels - 1), sequel:
            numbers = [it for last in numbers for it in _following(commercial, demo.episode, last)]
            for number in numbers:
                maps.setdefault(map_name(iwad, demo.episode, number), copy)
    return pack_maps(maps)
