"""Playing a demo, and writing down the rows of its trace. docs/traces.md defines them."""

from __future__ import annotations

from struct import Struct
from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.game import IN_LEVEL, Game
from ticdiff.engine.observe.digests import (
    FlatsDigest,
    MaskedDigests,
    flat_digest,
    sectors_digest,
    things_digest,
)
from ticdiff.engine.state.player import Player, Psprite
from ticdiff.engine.state.thing import Thing, blank_thing
from ticdiff.formats.demo import Demo

_pack_player: Final = Struct("<63q").pack
_pack_masked: Final = Struct("<2q").pack
_pack_thing: Final = Struct("<23q").pack
_pack_sector: Final = Struct("<7q").pack


def _state_number(psprite: Psprite) -> i64:
    return 0 if psprite.state is None else psprite.state.number


def player_row(game: Game, player: Player, things: i64, sectors: i64, flats: i64 = 0) -> bytes:
    """The values of formats.trace.COLUMNS, in 64 bits each."""
    session = game.session
    world = game.world
    body = player.body if game.state == IN_LEVEL else blank_thing(world)
    ammo = player.ammo
    frags = player.frags
    weapon = player.weapon
    # fmt: off
    return _pack_player(
        session.tics, player.number, body.x, body.y, body.z, body.momx, body.momy, body.momz,
        body.angle, body.health, session.rng.index,
        player.state, player.health, player.armor, player.armor_type,
        player.view_z, player.view_height, player.view_height_delta, player.bob,
        player.ready_weapon, player.pending_weapon, player.weapons, player.keys, player.backpack,
        ammo[0], ammo[1], ammo[2], ammo[3],
        player.invulnerability, player.strength, player.invisibility, player.radiation_suit,
        player.area_map, player.light_amp,
        player.kills, player.items, player.secrets, frags[0], frags[1], frags[2], frags[3],
        player.attack_down, player.use_down, player.refire, player.damage_count,
        player.bonus_count, player.extra_light,
        _state_number(weapon), weapon.tics, weapon.x, weapon.y,
        _state_number(player.flash), player.flash.tics,
        game.state, session.episode, session.map, world.time, things, sectors,
        world.total_kills, world.total_items, world.total_secrets, flats,
    )
    # fmt: on


def thing_row(tic: i64, thing: Thing) -> bytes:
    """The values of formats.trace.THING_COLUMNS, in 64 bits each."""
    # fmt: off
    return _pack_thing(
        tic, thing.number, thing.kind, thing.x, thing.y, thing.z,
        thing.momx, thing.momy, thing.momz, thing.angle, thing.health,
        thing.floor_z, thing.ceiling_z, thing.radius, thing.height,
        thing.state.number, thing.tics, thing.flags,
        thing.move_dir, thing.move_count, thing.reaction_time, thing.threshold, thing.last_look,
    )
    # fmt: on


@final
class Playback:
    """A demo being fed to a game that has started."""

    def __init__(self, game: Game, demo: Demo) -> None:
        self.game = game
        self.length: i64 = demo.tics
        self.rows: list[bytes] = []
        self.things: list[bytes] = []
        self.sectors: list[bytes] = []
        self.masked: MaskedDigests | None = None
        """If it is set, each row ends with its two digests."""
        self._body = demo.body
        self._tic_size: i64 = demo.tic_size
        self._long_tics = demo.long_tics
        self._flats = FlatsDigest()

    def step(self) -> None:
        game = self.game
        game.read_inputs(self._body, game.session.tics * self._tic_size, self._long_tics)
        game.tick()

    def run_to(self, tic: i64) -> None:
        """Play on without recording, to a tic or to the demo's end."""
        for _ in range(self.game.session.tics, min(tic, self.length)):
            self.step()

    def record_to(self, tic: i64, detail: range | None) -> None:
        """Play on, adding to `rows`, and for the tics in `detail` to `things` and `sectors`."""
        game = self.game
        for _ in range(game.session.tics, min(tic, self.length)):
            self.step()
            things = things_digest(game.world) if game.state == IN_LEVEL else 0
            sectors = sectors_digest(game.world) if game.state == IN_LEVEL else 0
            flats = self._flats.of(game.world.level.sectors) if game.state == IN_LEVEL else 0
            masked = self._masked_digests()
            for player in game.session.players:
                self.rows.append(player_row(game, player, things, sectors, flats) + masked)
            if detail is not None:
                self.record_detail(detail)

    def _masked_digests(self) -> bytes:
        masked, world = self.masked, self.game.world
        if masked is None:
            return b""
        if self.game.state != IN_LEVEL:
            return _pack_masked(0, 0)
        return _pack_masked(masked.of_things(world), masked.of_sectors(world))

    def record_detail(self, wanted: range) -> None:
        """Add this tic's things and sectors, if it is wanted."""
        world = self.game.world
        tic = self.game.session.tics
        if self.game.state == IN_LEVEL and tic in wanted:
            self.things += [thing_row(tic, thing) for thing in world.things()]
            self.sectors += [
                _pack_sector(
                    tic, s.number, s.floor, s.ceiling, s.light, s.special, flat_digest(s.flat)
                )
                for s in world.level.sectors
            ]
