"""Being hurt, and dying."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat.weapon_states import lower_weapon
from ticdiff.engine.core import flags, kinds, recorder, states
from ticdiff.engine.core.angles import ANGLE_180, cosine, sine
from ticdiff.engine.core.fixed import UNIT, mul, quotient, wrap
from ticdiff.engine.core.options import BABY
from ticdiff.engine.core.weapons import CHAINSAW
from ticdiff.engine.state.player import DEAD, Player
from ticdiff.engine.state.thing import PLAYER, POSITION, TYPE, Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

EXIT_SECTOR: Final = 11
"""The sector special that hurts, never kills, and ends the level."""

BASE_THRESHOLD: Final = 100
_BEYOND_INVULNERABILITY: Final = 1000
DROPS: Final = {
    kinds.ZOMBIEMAN: kinds.CLIP,
    kinds.SS_GUARD: kinds.CLIP,
    kinds.SHOTGUN_GUY: kinds.SHOTGUN,
    kinds.CHAINGUNNER: kinds.CHAINGUN,
}


def hurt(
    world: World, victim: Thing, inflictor: Thing | None, source: Thing | None, damage: i64
) -> None:
    """P_DamageMobj. `inflictor` is what hit, and `source` is who gets the blame."""
    world.log.step("P_DamageMobj", victim)
    if not victim.flags & world.rules.vulnerable or victim.health <= 0:
        return
    world.thinkers.wake(victim)
    if source is not None:
        world.follow(source, PLAYER | TYPE, victim)
    if victim.flags & flags.CHARGING:
        victim.stop()
    damage = wrap(damage)
    player = victim.player
    if player is not None and world.options.skill == BABY:
        damage >>= 1
    if inflictor is not None and not victim.flags & flags.NO_CLIP:
        world.rules.knock_back(world, victim, inflictor, source, damage)
    if player is not None:
        if victim.sector.special == EXIT_SECTOR:
            damage = min(damage, victim.health - 1)
        if is_shielded(victim, damage):
            return
        damage -= _absorb(player, damage)
        player.health = max(wrap(player.health - damage), 0)
        player.attacker = source
        player.damage_count = min(player.damage_count + damage, 100)
    victim.health = wrap(victim.health - damage)
    world.log.record(recorder.DAMAGE, source, victim, damage, inflictor)
    if victim.health <= 0:
        _kill(world, victim, source)
    else:
        world.rules.react(world, victim, source)


def is_shielded(victim: Thing, damage: i64) -> bool:
    player = victim.player
    return player is not None and player.invulnerability != 0 and damage < _BEYOND_INVULNERABILITY


def saws(source: Thing | None) -> bool:
    """Nothing that a player causes pushes while they hold the chainsaw, not even a rocket."""
    return (
        source is not None and source.player is not None and source.player.ready_weapon == CHAINSAW
    )


def knock_back(world: World, victim: Thing, inflictor: Thing, damage: i64) -> None:
    angle = world.follow(inflictor, POSITION, victim).angle_to(victim)
    thrust = quotient(wrap(damage * (UNIT >> 3) * 100), victim.info.mass)
    from_below = wrap(victim.z - inflictor.z) > 64 * UNIT
    if (
        from_below
        and victim.health < damage < 40
        and world.rng.draw_for(victim, "P_DamageMobj") & 1
    ):
        # The dying sometimes topple off their ledge, towards the shot.
        world.log.reach("rare:falls-forward")
        angle += ANGLE_180
        thrust = wrap(thrust * 4)
    dx = mul(thrust, cosine(angle))
    dy = mul(thrust, sine(angle))
    victim.momx = wrap(victim.momx + dx)
    victim.momy = wrap(victim.momy + dy)
    world.listener.pushed(victim, inflictor, damage, dx, dy)


def _absorb(player: Player, damage: i64) -> i64:
    """Spend armour, and say how much damage it took."""
    if not player.armor_type:
        return 0
    saved = quotient(damage, 3 if player.armor_type == 1 else 2)
    if player.armor <= saved:
        saved = player.armor
        player.armor_type = 0
    player.armor -= saved
    return saved


def react(world: World, victim: Thing, source: Thing | None) -> None:
    """Perhaps flinch, and turn on the attacker."""
    info = victim.info
    flinches = world.rng.draw_for(victim, "P_DamageMobj", 1) < info.pain_chance
    if flinches and not victim.flags & flags.CHARGING:
        victim.flags |= flags.JUST_HIT
        world.set_state(victim, info.pain_state)
    victim.reaction_time = 0
    if source is None or source is victim or source.kind == kinds.ARCH_VILE:
        return
    if victim.threshold == 0 or victim.kind == kinds.ARCH_VILE:
        turn_on(world, victim, source)


def turn_on(world: World, victim: Thing, source: Thing) -> None:
    info = victim.info
    if source.player is None and victim.flags & flags.COUNT_KILL:
        world.log.reach("rare:infighting")
    if victim.player is None and info.see_state != states.NONE:
        world.log.record(recorder.TARGET, victim, source, 0, victim.target)
    victim.target = source
    victim.threshold = BASE_THRESHOLD
    if victim.state.number == info.spawn_state and info.see_state != states.NONE:
        if victim.player is None:
            world.log.record(recorder.WAKE, victim, source, 0, "hurt")
        world.set_state(victim, info.see_state)


def _kill(world: World, victim: Thing, source: Thing | None) -> None:
    """P_KillMobj."""
    world.log.step("P_KillMobj", victim)
    info = victim.info
    world.log.reach("killed:" + info.name)
    world.log.record(recorder.DEATH, source, victim)
    victim.flags &= ~(flags.SHOOTABLE | flags.FLOAT | flags.CHARGING)
    if victim.kind != kinds.LOST_SOUL:
        victim.flags &= ~flags.NO_GRAVITY
    victim.flags |= flags.CORPSE | flags.DROP_OFF
    victim.height >>= 2
    world.rules.count_death(world, victim, source)
    if victim.player is not None:
        victim.flags &= ~flags.SOLID
        victim.player.state = DEAD
        lower_weapon(world, victim.player)
    gibbed = victim.health < -info.health and info.gib_state != states.NONE
    world.set_state(victim, info.gib_state if gibbed else info.death_state)
    victim.hasten(world.rng.draw_for(victim, "P_KillMobj") & 3)
    if (dropped := world.rules.dropped_by(victim)) is not None:
        world.spawn_on_floor(dropped, victim.x, victim.y).flags |= flags.DROPPED


def keep_score(world: World, victim: Thing, source: Thing | None) -> None:
    killer = None if source is None else source.player
    loser = victim.player
    if loser is not None:
        # Slime and crushers count as suicide. Death by a monster counts as nothing.
        fragger = loser if source is None else killer
        if fragger is not None:
            fragger.frags[loser.number] += 1
    if killer is None and victim.flags & flags.COUNT_KILL:
        world.log.step("a kill by no player", victim)
    if killer is None and not world.options.netgame:
        killer = world.session.slots[0]
    if killer is not None:
        credit_kill(world, killer, victim)


def credit_kill(world: World, killer: Player, victim: Thing) -> None:
    if victim.flags & flags.COUNT_KILL:
        killer.kills += 1
        world.log.record(recorder.KILL, killer, victim, killer.kills)
