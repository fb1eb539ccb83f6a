"""How monsters find a target, and judge whether it is in range."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from ticdiff.engine.combat.hitscan import MELEE_RANGE
from ticdiff.engine.core import flags, kinds, recorder, states
from ticdiff.engine.core.angles import ANGLE_90, ANGLE_270, turn
from ticdiff.engine.core.fixed import UNIT, wrap
from ticdiff.engine.core.sound_checks import VARIED_SIGHT_SOUNDS
from ticdiff.engine.map.lines import BLOCKS_SOUND
from ticdiff.engine.state.level import Line, Sector
from ticdiff.engine.state.thing import OUTLINE, VITALS, Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


def make_noise(world: World, maker: Thing) -> None:
    spread_noise(world, maker.sector, maker)


def spread_noise(world: World, start: Sector, maker: Thing) -> None:
    """Tell every sector in earshot who fired (P_NoiseAlert, P_RecursiveSound).

    Sound passes any opening, and one sound-blocking line. The search is depth first, as vanilla's,
    because the opening that it measures last is left behind.
    """
    world.log.step("P_NoiseAlert")
    stamp = world.level.new_stamp()
    last: Line | None = None
    path = [_hear(start, maker, stamp, False)]
    while path:
        sector = path[-1]
        while sector.noise_line < len(sector.borders):
            last = line = sector.borders[sector.noise_line]
            sector.noise_line += 1
            beyond = line.back if line.front is sector else line.front
            assert beyond is not None
            muffling = line.flags & BLOCKS_SOUND != 0
            muffled = muffling or sector.noise_muffled
            is_news = beyond.noise_stamp != stamp or (beyond.noise_muffled and not muffled)
            if is_news and not (muffling and sector.noise_muffled):
                world.opening.measure(line)
                if world.opening.size > 0:
                    path.append(_hear(beyond, maker, stamp, muffled))
                    break
        else:
            path.pop()
    if last is not None:
        world.opening.measure(last)


def _hear(sector: Sector, maker: Thing, stamp: i64, muffled: bool) -> Sector:
    sector.heard = maker
    sector.noise_stamp = stamp
    sector.noise_muffled = muffled
    sector.noise_line = 0
    return sector


def look_for_players(world: World, monster: Thing, all_around: bool) -> bool:
    """Target a player in sight, trying two at most (P_LookForPlayers).

    The round stops one slot short of where it began, so a lone player can be passed over once.
    """
    world.log.step("P_LookForPlayers")
    slots = world.session.slots
    last = (monster.last_look - 1) & 3
    tried: i64 = 0
    while True:
        player = slots[monster.last_look]
        if player is not None:
            if tried == 2 or monster.last_look == last:
                return False
            if player.health > 0 and _notices(world, monster, player.body, all_around):
                monster.target = player.body
                return True
            tried += 1
        monster.last_look = (monster.last_look + 1) & 3


def _notices(world: World, monster: Thing, body: Thing, all_around: bool) -> bool:
    world.follow(body, OUTLINE, monster)
    if all_around:
        return world.sight.sees(monster, body)
    if not world.sight.sees_from_rest(monster, body):
        world.listener.overlooked(world, monster, body)
        return False
    return is_exposed_to(body, monster)


def is_exposed_to(body: Thing, monster: Thing) -> bool:
    """Whether a player is in front of a sleeping monster, or close behind it."""
    behind = ANGLE_90 < turn(monster.angle_to(body) - monster.angle) < ANGLE_270
    return not behind or monster.distance_to(body) <= MELEE_RANGE


def look(world: World, monster: Thing) -> None:
    """Sleep until a player is heard or seen."""
    monster.threshold = 0
    heard = monster.sector.heard
    woken = False
    if heard is not None and world.follow(heard, VITALS, monster).flags & flags.SHOOTABLE:
        monster.target = heard
        woken = not monster.flags & flags.AMBUSH or world.sight.sees_from_rest(
            monster, world.follow(heard, OUTLINE, monster)
        )
    if woken or look_for_players(world, monster, False):
        wake(world, monster, "heard" if woken else "seen")


def wake(world: World, monster: Thing, how: str) -> None:
    world.log.record(recorder.WAKE, monster, monster.target, 0, how)
    sound = monster.info.see_sound
    if sound in VARIED_SIGHT_SOUNDS:
        world.rng.draw("A_Look")
    world.rules.start_sound_if_any(sound)
    world.log.reach("monster:" + monster.info.name)
    world.set_state(monster, monster.info.see_state)


def in_melee_range(world: World, monster: Thing, target: Thing) -> bool:
    """P_CheckMeleeRange. Height plays no part."""
    world.log.step("P_CheckMeleeRange")
    reach = MELEE_RANGE - 20 * UNIT + target.info.radius
    return monster.distance_to(target) < reach and world.sight.sees(monster, target)


def decides_to_shoot(world: World, monster: Thing, target: Thing) -> bool:
    """P_CheckMissileRange. The nearer the target, the likelier a shot."""
    world.log.step("P_CheckMissileRange")
    if not world.sight.sees(monster, target):
        return False
    if monster.flags & flags.JUST_HIT:
        monster.flags &= ~flags.JUST_HIT
        return True
    if monster.reaction_time:
        return False
    eagerness: i64 = 192 if monster.info.melee_state == states.NONE else 64
    reluctance = wrap(monster.distance_to(target) - eagerness * UNIT) >> 16
    kind = monster.kind
    if kind == kinds.ARCH_VILE and reluctance > 14 * 64:
        return False
    if kind == kinds.REVENANT and reluctance < 196:
        return False
    if kind in (kinds.REVENANT, kinds.CYBERDEMON, kinds.MASTERMIND, kinds.LOST_SOUL):
        reluctance >>= 1
    limit: i64 = 160 if kind == kinds.CYBERDEMON else 200
    return world.rng.draw("P_CheckMissileRange") >= min(reluctance, limit)
