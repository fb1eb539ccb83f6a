"""The digests of all things and all sectors. docs/traces.md defines them."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ticdiff.engine.core.flags import MISSILE, NO_BLOCKMAP, SHOOTABLE
from ticdiff.engine.core.kinds import PLAYER
from ticdiff.engine.state.level import Sector
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.world import World

_SEED: Final = 2166136261
_THING_FIELDS: Final = 21
_GROUP_STARTS: Final = (0, _THING_FIELDS, 2 * _THING_FIELDS)


def _fold(digest: i64, value: i64) -> i64:
    digest = ((digest ^ (value & 0xFFFFFFFF)) * 16777619) & 0xFFFFFFFF
    return digest ^ (digest >> 15)


def _fold3(digest: i64, first: i64, second: i64, third: i64) -> i64:
    return _fold(_fold(_fold(digest, first), second), third)


def _thing_digest(thing: Thing, tics: i64) -> i64:
    digest = _fold(_SEED, thing.kind)
    digest = _fold3(digest, thing.x, thing.y, thing.z)
    digest = _fold3(digest, thing.momx, thing.momy, thing.momz)
    digest = _fold3(digest, thing.angle, thing.health, thing.floor_z)
    digest = _fold3(digest, thing.ceiling_z, thing.radius, thing.height)
    digest = _fold3(digest, thing.state.number, tics, thing.flags)
    digest = _fold3(digest, thing.move_dir, thing.move_count, thing.reaction_time)
    return _fold(_fold(digest, thing.threshold), thing.last_look)


def things_digest(world: World) -> i64:
    digest: i64 = _SEED
    for thinker in world.thinkers.all:
        if isinstance(thinker, Thing) and not thinker.removed:
            digest = _fold(digest, _thing_digest(thinker, world.thinkers.tics_of(thinker)))
    return digest


def boom_things_digest(world: World) -> i64:
    digest: i64 = _SEED
    for thinker in world.thinkers.all:
        if isinstance(thinker, Thing) and not thinker.removed:
            it = thinker.boom
            own = _fold3(_SEED, it.drop_off_z, it.flags2, it.gear)
            digest = _fold(digest, _fold(_fold(own, it.strafe_count), it.pursue_count))
    return digest


def seeds_digest(seeds: vec[i64]) -> i64:
    digest: i64 = _SEED
    for seed in seeds:
        digest = _fold(digest, seed)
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
class FlatsDigest:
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


@final
class MaskedDigests:
    """The same digests with some bits taken for 0. `formats.masks.digest_masks` gives the bits."""

    def __init__(self, masks: list[int]) -> None:
        every, bodies, unshootable = [masks[n : n + _THING_FIELDS] for n in _GROUP_STARTS]
        self._kept = vec[i64](
            [
                ~(every[field] | bodies[field] * is_body | unshootable[field] * is_unshootable)
                for is_body in (0, 1)
                for is_unshootable in (0, 1)
                for field in range(_THING_FIELDS)
            ]
        )
        """The bits that count, of each field of four groups of things."""
        self._sector = vec[i64]([~bits for bits in masks[_THING_FIELDS * len(_GROUP_STARTS) : -1]])
        self._without_effects = bool(masks[-1])

    def of_things(self, world: World) -> i64:
        digest: i64 = _SEED
        for thinker in world.thinkers.all:
            if isinstance(thinker, Thing) and not thinker.removed:
                is_effect = thinker.flags & (NO_BLOCKMAP | MISSILE) == NO_BLOCKMAP
                if not (is_effect and self._without_effects):
                    digest = _fold(digest, self._of_thing(thinker, world.thinkers.tics_of(thinker)))
        return digest

    def _of_thing(self, it: Thing, tics: i64) -> i64:
        group: i64 = (2 if it.kind == PLAYER else 0) + (0 if it.flags & SHOOTABLE else 1)
        kept, at = self._kept, group * _THING_FIELDS
        digest = _fold_kept(_SEED, kept, at, it.kind, it.x, it.y)
        digest = _fold_kept(digest, kept, at + 3, it.z, it.momx, it.momy)
        digest = _fold_kept(digest, kept, at + 6, it.momz, it.angle, it.health)
        digest = _fold_kept(digest, kept, at + 9, it.floor_z, it.ceiling_z, it.radius)
        digest = _fold_kept(digest, kept, at + 12, it.height, it.state.number, tics)
        digest = _fold_kept(digest, kept, at + 15, it.flags, it.move_dir, it.move_count)
        return _fold_kept(digest, kept, at + 18, it.reaction_time, it.threshold, it.last_look)

    def of_sectors(self, world: World) -> i64:
        digest: i64 = _SEED
        kept = self._sector
        for sector in world.level.sectors:
            own = _fold_kept(_SEED, kept, 0, sector.floor, sector.ceiling, sector.light)
            digest = _fold(digest, _fold(own, sector.special & kept[3]))
        return digest


def _fold_kept(digest: i64, kept: vec[i64], at: i64, first: i64, second: i64, third: i64) -> i64:
    return _fold3(digest, first & kept[at], second & kept[at + 1], third & kept[at + 2])
