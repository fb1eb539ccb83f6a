"""Playing a demo, and writing down the rows of its trace. docs/traces.md defines them."""

from __future__ import annotations

from struct import Struct
from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.game import IN_LEVEL, Game
from ticdiff.engine.state.level import Sector
from ticdiff.engine.state.player import Player, Psprite
from ticdiff.engine.state.thing import Thing, blank_thing
from ticdiff.engine.world import World
from ticdiff.formats.demo import Demo

_pack_player: Final = Struct("<63q").pack
_pack_thing: Final = Struct("<23q").pack
_pack_sector: Final = Struct("<7q").pack

_SEED: Final = 2166136261


def _fold(digest: i64, value: i64) -> i64:
    digest = ((digest ^ (value & 0xFFFFFFFF)) * 16777619) & 0xFFFFFFFF
    return digest ^ (digest >> 15)


def _fold3(digest: i64, first: i64, second: i64, third: i64) -> i64:
    return _fold(_fold(_fold(digest, first), second), third)


def _thing_digest(thing: Thing) -> i64:
    digest = _fold(_SEED, thing.kind)
    digest = _fold3(digest, thing.x, thing.y, thing.z)
    digest = _fold3(digest, thing.momx, thing.momy, thing.momz)
    digest = _fold3(digest, thing.angle, thing.health, thing.floor_z)
    digest = _fold3(digest, thing.ceiling_z, thing.radius, thing.height)
    digest = _fold3(digest, thing.state.number, thing.tics, thing.flags)
    digest = _fold3(digest, thing.move_dir, thing.move_count, thing.reaction_time)
    return _fold(_fold(digest, thing.threshold), thing.last_look)


def things_digest(world: World) -> i64:
    digest: i64 = _SEED
    for thinker in world.thinkers:
        if isinstance(thinker, Thing) and not thinker.removed:
            digest = _fold(digest, _thing_digest(thinker))
    return digest


def sectors_digest(world: World) -> i64:
    digest: i64 = _SEED
    for sector in world.level.sectors:
        own = _fold(_fold3(_SEED, sector.floor, sector.ceiling, sector.light), sector.special)
        digest = _fold(digest, own)
    return digest


def flat_digest(name: str) -> i64:
    """A sector's `flat`."""
    digest: i64 = _SEED
    # F_START is the marker before the flats. A floor that names it has number -1, which is no flat.
    if name != "F_START":
        for character in name:
            digest = _fold(digest, ord(character))
    return digest


@final
class _FlatsDigest:
    """`flats_v1`. Flats seldom change, so it is worked out again only when one has."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._digest: i64 = _SEED

    def of(self, sectors: list[Sector]) -> i64:
        if not self._is_current(sectors):
            self._names = [sector.flat for sector in sectors]
            self._digest = _SEED
            for name in self._names:
                self._digest = _fold(self._digest, flat_digest(name))
        return self._digest

    def _is_current(self, sectors: list[Sector]) -> bool:
        names = self._names
        if len(names) != len(sectors):
            return False
        for sector in sectors:  # noqa: SIM110 (a generator is slow when compiled)
            if sector.flat is not names[sector.number]:
                return False
        return True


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
        self._body = demo.body
        self._tic_size: i64 = demo.tic_size
        self._long_tics = demo.long_tics
        self._flats = _FlatsDigest()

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
            for player in game.session.players:
                self.rows.append(player_row(game, player, things, sectors, flats))
            if detail is not None:
                self.record_detail(detail)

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
