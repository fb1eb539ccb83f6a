"""Playing a demo, and writing down the rows of its trace."""

from __future__ import annotations

from typing import final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

from ticdiff.engine.game import IN_LEVEL, Game
from ticdiff.engine.observe.digests import (
    FlatsDigest,
    MaskedDigests,
    sectors_digest,
    things_digest,
)
from ticdiff.engine.observe.rows import boom_row, player_row, sector_row, thing_rows
from ticdiff.formats.demo import Demo


@final
class Playback:
    """A demo being fed to a game that has started."""

    def __init__(self, game: Game, demo: Demo) -> None:
        self.game = game
        self.length: i64 = demo.tics
        self._rows = vec[i64]()
        self._things = vec[i64]()
        self._sectors = vec[i64]()
        self.masked: MaskedDigests | None = None
        """If it is set, each row ends with its two digests."""
        self._body = demo.body
        self._tic_size: i64 = demo.tic_size
        self._long_tics = demo.long_tics
        self._flats = FlatsDigest()
        self._is_boom = demo.boom is not None

    def step(self) -> None:
        game = self.game
        game.read_inputs(self._body, game.session.tics * self._tic_size, self._long_tics)
        game.tick()

    def run_to(self, tic: i64) -> None:
        """Play on without recording, to a tic or to the demo's end."""
        for _tic in range(self.game.session.tics, min(tic, self.length)):
            self.step()

    def record_to(self, tic: i64, detail: range | None) -> None:
        """Play on, with rows for the players, and in `detail` for things and sectors too."""
        game = self.game
        for _tic in range(game.session.tics, min(tic, self.length)):
            self.step()
            things, sectors, flats = self._digests()
            masked_things, masked_sectors = self._masked_digests()
            for player in game.session.players:
                self._rows = extend(self._rows, player_row(game, player, things, sectors, flats))
                if self._is_boom:
                    self._rows = extend(self._rows, boom_row(game, player))
                if self.masked is not None:
                    self._rows = append(append(self._rows, masked_things), masked_sectors)
            if detail is not None:
                self.record_detail(detail)

    def _digests(self) -> tuple[i64, i64, i64]:
        world = self.game.world
        if self.game.state != IN_LEVEL:
            return 0, 0, 0
        return things_digest(world), sectors_digest(world), self._flats.of(world.level.sectors)

    def _masked_digests(self) -> tuple[i64, i64]:
        masked, world = self.masked, self.game.world
        if masked is None or self.game.state != IN_LEVEL:
            return 0, 0
        return masked.of_things(world), masked.of_sectors(world)

    def record_detail(self, wanted: range) -> None:
        """Add this tic's things and sectors, if it is wanted."""
        tic = self.game.session.tics
        if self.game.state == IN_LEVEL and tic in wanted:
            self._things = extend(self._things, thing_rows(self.game, self._is_boom))
            for sector in self.game.world.level.sectors:
                self._sectors = extend(self._sectors, sector_row(tic, sector))

    def take_rows(self) -> tuple[vec[i64], vec[i64], vec[i64]]:
        """The values recorded since the last call: those of players, things and sectors."""
        taken = self._rows, self._things, self._sectors
        self._rows, self._things, self._sectors = vec[i64](), vec[i64](), vec[i64]()
        return taken
