"""Items, and what they give."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.core import flags, recorder, weapons
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.definitions import SPRITES
from ticdiff.engine.core.fixed import UNIT, halve, wrap
from ticdiff.engine.core.options import ALT_DEATHMATCH, BABY, NIGHTMARE, SECOND
from ticdiff.engine.state.player import BLUE_KEY, RED_KEY, SKULL_SHIFT, YELLOW_KEY, Player
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_BONUS_FLASH: Final = 6
_BERSERK_HEALTH: Final = 100

# Items are known by their sprites.
_KEYS: Final = {
    "BKEY": BLUE_KEY,
    "YKEY": YELLOW_KEY,
    "RKEY": RED_KEY,
    "BSKU": BLUE_KEY << SKULL_SHIFT,
    "YSKU": YELLOW_KEY << SKULL_SHIFT,
    "RSKU": RED_KEY << SKULL_SHIFT,
}
_AMMO_AND_CLIPS: Final = {
    "CLIP": (weapons.BULLETS, 1),
    "AMMO": (weapons.BULLETS, 5),
    "SHEL": (weapons.SHELLS, 1),
    "SBOX": (weapons.SHELLS, 5),
    "CELL": (weapons.CELLS, 1),
    "CELP": (weapons.CELLS, 5),
    "ROCK": (weapons.ROCKETS, 1),
    "BROK": (weapons.ROCKETS, 5),
}
_WEAPONS: Final = {
    "SHOT": weapons.SHOTGUN,
    "SGN2": weapons.SUPER_SHOTGUN,
    "MGUN": weapons.CHAINGUN,
    "LAUN": weapons.LAUNCHER,
    "PLAS": weapons.PLASMA_RIFLE,
    "BFUG": weapons.BFG,
    "CSAW": weapons.CHAINSAW,
}
_DROPPABLE: Final = ("CLIP", "SHOT", "SGN2", "MGUN")


def touch_item(world: World, item: Thing, toucher: Thing) -> None:
    """Pick an item up, if it is in reach and of use (P_TouchSpecialThing)."""
    world.log.step("P_TouchSpecialThing", item)
    if not -8 * UNIT <= wrap(item.z - toucher.z) <= toucher.height or toucher.health <= 0:
        return
    player = toucher.player
    if player is None:
        if item.state.sprite == SPRITES.index("MEGA") and not world.options.commercial:
            return
        raise VanillaAbortError("pickup-without-player", "a body with no player touches an item")
    keys, owned = player.keys, player.weapons
    if _take(world, player, item):
        world.log.record(recorder.PICKUP, toucher, item)
        world.log.reach("item:" + item.info.name)
        world.listener.picked_up(toucher, item)
        if item.flags & flags.COUNT_ITEM:
            player.items += 1
            world.log.record(recorder.ITEM, player, item, player.items)
        world.remove(item)
        player.bonus_count += _BONUS_FLASH
    elif player.keys != keys or player.weapons != owned:
        world.log.record(recorder.PICKUP, toucher, item, 0, "stays")


def _take(world: World, player: Player, item: Thing) -> bool:
    """Give what an item gives. True if that uses it up."""
    number = item.state.sprite
    sprite = SPRITES[number] if 0 <= number < len(SPRITES) else str(number)
    dropped = item.flags & flags.DROPPED != 0 and sprite in _DROPPABLE
    if sprite in _AMMO_AND_CLIPS:
        ammo, clips = _AMMO_AND_CLIPS[sprite]
        return _give_ammo(world, player, ammo, 0 if dropped else clips)
    if sprite in _WEAPONS:
        return _give_weapon(world, player, _WEAPONS[sprite], dropped)
    if sprite in _KEYS:
        if not player.keys & _KEYS[sprite]:
            player.keys |= _KEYS[sprite]
            player.bonus_count = _BONUS_FLASH
        return not world.options.netgame
    limits = world.definitions
    match sprite:
        case "STIM" | "MEDI":
            return _heal(world, player, 10 if sprite == "STIM" else 25)
        case "BON1":
            _set_health(player, min(player.health + 1, limits.max_health))
        case "SOUL":
            health = player.health + limits.soulsphere_health
            _set_health(player, min(health, limits.max_soulsphere))
        case "MEGA":
            if not world.options.commercial:
                return False
            _set_health(player, limits.megasphere_health)
            _give_armor(player, world.rules.armor_class(2, limits.blue_armor_class))
        case "ARM1":
            return _give_armor(player, limits.green_armor_class)
        case "ARM2":
            return _give_armor(player, limits.blue_armor_class)
        case "BON2":
            player.armor = min(player.armor + 1, limits.max_armor)
            least = world.rules.armor_class(1, limits.green_armor_class)
            player.armor_type = player.armor_type or least
        case "BPAK":
            _give_backpack(world, player)
        case _:
            return _give_power(world, player, sprite)
    return True


def _give_ammo(world: World, player: Player, ammo: i64, clips: i64) -> bool:
    """P_GiveAmmo. No clips means half a clip."""
    world.log.step("P_GiveAmmo")
    if ammo == weapons.NO_AMMO:
        return False
    if not 0 <= ammo <= weapons.AMMO_TYPES:
        raise VanillaAbortError("unknown-ammo", f"ammunition of type {ammo} is picked up")
    if ammo == weapons.AMMO_TYPES:
        return world.memory.give_past_ammo(player)
    had = player.ammo[ammo]
    limit = player.ammo[weapons.AMMO_TYPES + ammo]
    if had == limit:
        return False
    clip = world.definitions.clip_size[ammo]
    amount = clips * clip if clips else halve(clip)
    if world.options.skill == BABY or world.options.skill == NIGHTMARE:
        amount *= 2
    player.ammo[ammo] = min(wrap(had + amount), limit)
    world.rules.rearm(world, player, ammo, had)
    return True


def reach_for_weapon(player: Player, ammo: i64) -> None:
    """Having run out, change back up from the fist, and for shells or cells from the pistol."""
    bare_handed = player.ready_weapon == weapons.FIST
    weakly_armed = bare_handed or player.ready_weapon == weapons.PISTOL
    if ammo == weapons.BULLETS and bare_handed:
        player.pending_weapon = (
            weapons.CHAINGUN if player.owns(weapons.CHAINGUN) else weapons.PISTOL
        )
    elif ammo == weapons.SHELLS and weakly_armed and player.owns(weapons.SHOTGUN):
        player.pending_weapon = weapons.SHOTGUN
    elif ammo == weapons.CELLS and weakly_armed and player.owns(weapons.PLASMA_RIFLE):
        player.pending_weapon = weapons.PLASMA_RIFLE
    elif ammo == weapons.ROCKETS and bare_handed and player.owns(weapons.LAUNCHER):
        player.pending_weapon = weapons.LAUNCHER


def _give_weapon(world: World, player: Player, weapon: i64, dropped: bool) -> bool:
    """P_GiveWeapon."""
    world.log.step("P_GiveWeapon")
    options = world.options
    ammo = world.definitions.weapons[weapon].ammo
    is_new = not player.owns(weapon)
    player.weapons |= 1 << weapon
    if options.netgame and options.deathmatch != ALT_DEATHMATCH and not dropped:
        # The weapon stays for the others, and each player gets it once.
        if is_new:
            player.bonus_count += _BONUS_FLASH
            _give_ammo(world, player, ammo, 5 if options.deathmatch else 2)
            player.pending_weapon = weapon
        return False
    gave_ammo = _give_ammo(world, player, ammo, 1 if dropped else 2)
    if is_new:
        player.pending_weapon = weapon
    return is_new or gave_ammo


def _give_backpack(world: World, player: Player) -> None:
    for ammo in range(weapons.AMMO_TYPES):
        if not player.backpack:
            player.ammo[weapons.AMMO_TYPES + ammo] *= 2
        _give_ammo(world, player, ammo, 1)
    player.backpack = True


def _set_health(player: Player, health: i64) -> None:
    player.health = player.body.health = wrap(health)


def _heal(world: World, player: Player, amount: i64) -> bool:
    """P_GiveBody."""
    if player.health >= world.definitions.full_health:
        return False
    _set_health(player, min(player.health + amount, world.definitions.full_health))
    return True


def _give_armor(player: Player, armor_type: i64) -> bool:
    """P_GiveArmor."""
    points = wrap(armor_type * 100)
    if player.armor >= points:
        return False
    player.armor_type = armor_type
    player.armor = points
    return True


def _give_power(world: World, player: Player, sprite: str) -> bool:
    """P_GivePower."""
    if sprite == "PINV":
        player.invulnerability = 30 * SECOND
    elif sprite == "PINS":
        player.invisibility = 60 * SECOND
        player.body.flags |= flags.SHADOW
    elif sprite == "SUIT":
        player.radiation_suit = 60 * SECOND
    elif sprite == "PVIS":
        player.light_amp = 120 * SECOND
    elif sprite == "PSTR":
        _heal(world, player, _BERSERK_HEALTH)
        player.strength = 1
        if player.ready_weapon != weapons.FIST:
            player.pending_weapon = weapons.FIST
    elif sprite != "PMAP":
        raise VanillaAbortError("unknown-item", f"a thing with the sprite {sprite} is picked up")
    elif player.area_map:
        return False
    else:
        player.area_map = 1
    return True
