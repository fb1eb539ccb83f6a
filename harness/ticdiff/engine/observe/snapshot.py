"""A game's whole state as plain values, and back."""

import hashlib
from typing import NamedTuple, cast, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ticdiff.engine.core.log import SavedLog
from ticdiff.engine.game import Game
from ticdiff.engine.screens.level_result import LevelResult
from ticdiff.engine.state.archive import Archive, Linked
from ticdiff.engine.state.thing import Thing, blank_thing
from ticdiff.engine.state.thinker import Thinker


class GameState(NamedTuple):
    """Immutable and picklable. It fits only a game made from the same inputs."""

    map: int
    numbers: bytes
    values: tuple[object, ...]
    thinker_count: int
    other_thinkers: tuple[tuple[int, type], ...]
    """The number and class of each that is not a thing."""
    results: tuple[LevelResult, ...]
    log: SavedLog


def state_hash(state: GameState) -> int:
    """64 bits of all that later play can depend on, the tic included, and not of the inputs."""
    digest = hashlib.sha256(state.numbers)
    digest.update(repr((state.values, state.other_thinkers)).encode())
    return int.from_bytes(digest.digest()[:8], "little")


@final
class Snapshots:
    """Saves and restores one game. A restore writes over the objects that the level has."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._world = game.world
        self._spare = vec[Linked]()
        """The thinkers of `_world` that the last archive held, which the next is likely to fit."""

    def save(self) -> GameState:
        game = self._game
        archive = Archive(None, [], vec[Linked]())
        self._pass_through(archive)
        others = [(it.link_number, type(it)) for it in archive.linked if not isinstance(it, Thing)]
        return GameState(
            game.session.map,
            archive.written(),
            tuple(archive.values),
            len(archive.linked),
            tuple(others),
            tuple(game.results),
            game.session.log.saved(),
        )

    def restore(self, state: GameState) -> None:
        game = self._game
        game.session.map = state.map
        if game.world.map != state.map:
            game.world = game.empty_world()
        if game.world is not self._world:
            self._spare = vec[Linked]()
        self._pass_through(Archive(state.numbers, list(state.values), self._thinkers_for(state)))
        game.results = list(state.results)
        game.session.log.restore(state.log)

    def _pass_through(self, archive: Archive) -> None:
        world = self._game.world
        self._game.archive(archive)
        index: i64 = 0
        # While saving, the list grows on the way, as pointers lead to more thinkers.
        while index < len(archive.linked):
            cast(Thinker, archive.linked[index]).archive(archive, world)
            index += 1
        self._world, self._spare = world, archive.linked

    def _thinkers_for(self, state: GameState) -> vec[Linked]:
        """Objects of the right classes, whose fields are all about to be overwritten."""
        world, spare = self._game.world, self._spare
        thinkers = vec[Linked](capacity=state.thinker_count)
        for stop, kind in (*state.other_thinkers, (state.thinker_count, None)):
            for index in range(len(thinkers), i64(stop)):
                fits = index < len(spare) and isinstance(spare[index], Thing)
                thinkers = append(thinkers, spare[index] if fits else blank_thing(world))
            if kind is not None:
                fits = stop < len(spare) and type(spare[stop]) is kind
                thinkers = append(thinkers, spare[stop] if fits else kind(world.level.sectors[0]))
        return thinkers
