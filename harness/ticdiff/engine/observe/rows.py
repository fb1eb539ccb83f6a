"""The values of a trace's rows. docs/traces.md defines them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast

from librt.vecs import vec
from mypy_extensions import i64

from ticdiff.engine.game import IN_LEVEL, Game
from ticdiff.engine.observe.digests import boom_things_digest, flat_digest, seeds_digest
from ticdiff.engine.state.level import Sector
from ticdiff.engine.state.player import Player, Psprite
from ticdiff.engine.state.thing import Thing, blank_thing

if TYPE_CHECKING:
    from ticdiff.engine.rules.boom.rng import BoomRng

_THING_COLUMNS: Final = 23
_BOOM_THING_COLUMNS: Final = 5


def _state_number(psprite: Psprite) -> i64:
    return i64(0) if psprite.state is None else psprite.state.number


def player_row(game: Game, player: Player, things: i64, sectors: i64, flats: i64 = 0) -> vec[i64]:
    """The values of formats.trace.COLUMNS."""
    session = game.session
    world = game.world
    body = player.thing
    if body is None or game.state != IN_LEVEL:
        body = blank_thing(world)
    ammo = player.ammo
    frags = player.frags
    weapon = player.weapon
    # fmt: off
    return vec[i64]([
        session.tics, player.number, body.x, body.y, body.z, body.momx, body.momy, body.momz,
        body.angle, body.health, session.rng.index,
        player.state, player.health, player.armor, player.armor_type,
        player.view_z, player.view_height, player.view_height_delta, player.bob,
        player.ready_weapon, player.pending_weapon, player.weapons, player.keys,
        i64(player.backpack), ammo[0], ammo[1], ammo[2], ammo[3],
        player.invulnerability, player.strength, player.invisibility, player.radiation_suit,
        player.area_map, player.light_amp,
        player.kills, player.items, player.secrets, frags[0], frags[1], frags[2], frags[3],
        player.attack_down, player.use_down, player.refire, player.damage_count,
        player.bonus_count, player.extra_light,
        _state_number(weapon), weapon.tics, weapon.x, weapon.y,
        _state_number(player.flash), player.flash.tics,
        game.state, session.episode, session.map, world.time, things, sectors,
        world.total_kills, world.total_items, world.total_secrets, flats,
    ])
    # fmt: on


def boom_row(game: Game, player: Player) -> vec[i64]:
    """The values of formats.trace.BOOM_COLUMNS."""
    seeds = seeds_digest(cast("BoomRng", game.session.rng).traced_seeds())
    things = boom_things_digest(game.world) if game.state == IN_LEVEL else i64(0)
    return vec[i64]([player.bob_x, player.bob_y, seeds, things])


def thing_rows(game: Game, is_boom: bool = False) -> vec[i64]:
    """The values of formats.trace.THING_COLUMNS and maybe Boom's, for one thing after another."""
    things = game.world.things() if game.state == IN_LEVEL else []
    values = vec[i64]([0] * (len(things) * (_THING_COLUMNS + _BOOM_THING_COLUMNS * i64(is_boom))))
    at: i64 = 0
    for thing in things:
        values[at] = game.session.tics
        values[at + 1] = thing.number
        at = _put_thing(values, at + 2, thing, game.world.thinkers.tics_of(thing))
        if is_boom:
            at = _put(values, at, thing.boom.drop_off_z, thing.boom.flags2, thing.boom.gear) + 2
            values[at - 2], values[at - 1] = thing.boom.strafe_count, thing.boom.pursue_count
    return values


def _put_thing(values: vec[i64], at: i64, it: Thing, tics: i64) -> i64:
    at = _put(values, at, it.kind, it.x, it.y)
    at = _put(values, at, it.z, it.momx, it.momy)
    at = _put(values, at, it.momz, it.angle, it.health)
    at = _put(values, at, it.floor_z, it.ceiling_z, it.radius)
    at = _put(values, at, it.height, it.state.number, tics)
    at = _put(values, at, it.flags, it.move_dir, it.move_count)
    return _put(values, at, it.reaction_time, it.threshold, it.last_look)


def _put(values: vec[i64], at: i64, first: i64, second: i64, third: i64) -> i64:
    values[at] = first
    values[at + 1] = second
    values[at + 2] = third
    return at + 3


def sector_row(tic: i64, it: Sector) -> vec[i64]:
    """The values of formats.trace.SECTOR_COLUMNS."""
    flat = flat_digest(it.flat)
    return vec[i64]([tic, it.number, it.floor, it.ceiling, it.light, it.special, flat])
