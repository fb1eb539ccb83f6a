"""Bosses, which are known by their flags, and the icon of sin."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat.missiles import launch_at
from ticdiff.engine.core import flags, flags2, kinds, recorder
from ticdiff.engine.core.fixed import UNIT, quotient, wrap, wrap_short
from ticdiff.engine.core.options import EASY
from ticdiff.engine.monsters.bosses import BOSS_TAG, hatch, was_the_last
from ticdiff.engine.rules.boom.specials.doors import move_doors
from ticdiff.engine.rules.boom.specials.floors import move_floors
from ticdiff.engine.rules.boom.specials.heights import by_lower_texture, to_lowest_floor
from ticdiff.engine.rules.boom.specials.triggers import line_of_nowhere, press_line, walk_over
from ticdiff.engine.specials.doors import DoorKind
from ticdiff.engine.specials.movers import DOWN, UP
from ticdiff.engine.state.thing import Thing
from ticdiff.formats.umapinfo import BossAction

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_EPISODE_BOSSES: Final = {
    (1, 8): flags2.E1M8_BOSS,
    (2, 8): flags2.E2M8_BOSS,
    (3, 8): flags2.E3M8_BOSS,
    (4, 6): flags2.E4M6_BOSS,
    (4, 8): flags2.E4M8_BOSS,
}


def _is_boss(world: World, traits: i64) -> bool:
    episode, level = world.session.episode, world.session.map
    if world.options.commercial:
        return level == 7 and traits & (flags2.MAP07_BOSS_1 | flags2.MAP07_BOSS_2) != 0
    if world.boom.comp.comp_666 and episode < 4:
        return level == 8 and (episode == 1 or not traits & flags2.E1M8_BOSS)
    if episode > 4:
        return level == 8
    return traits & _EPISODE_BOSSES.get((episode, level), 0) != 0


def is_won(world: World, boss: Thing) -> bool:
    """P_CheckBossDeath."""
    return any(player.health > 0 for player in world.players) and was_the_last(world, boss)


def _set_off_lines(world: World, boss: Thing, actions: tuple[BossAction, ...]) -> None:
    """UMAPINFO's actions are line specials, which the boss presses or else walks over."""
    own = [action for action in actions if action.kind == boss.info.patch_number - 1]
    for action in own if own and is_won(world, boss) else []:
        world.log.reach("rare:boss-action")
        line = line_of_nowhere(world, wrap_short(action.special), wrap_short(action.tag))
        if not press_line(world, line, boss, True):
            walk_over(world, line, boss, False, True)


def flagged_boss_death(world: World, boss: Thing) -> None:
    """A_BossDeath."""
    entry = world.boom.map_info
    if entry is not None and entry.boss_actions is not None:
        _set_off_lines(world, boss, entry.boss_actions)
        return
    if not (_is_boss(world, boss.boom.flags2) and is_won(world, boss)):
        return
    world.log.reach("rare:boss-action")
    episode, is_doom_ii = world.session.episode, world.options.commercial
    if is_doom_ii and not boss.boom.flags2 & flags2.MAP07_BOSS_1:
        move_floors(world, BOSS_TAG + 1, UP, by_lower_texture, UNIT)
    elif is_doom_ii or episode == 1 or (episode == 4 and world.session.map == 8):
        move_floors(world, BOSS_TAG, DOWN, to_lowest_floor, UNIT)
    elif episode == 4:
        move_doors(world, BOSS_TAG, DoorKind.OPEN, 8 * UNIT)
    else:
        world.exit()


def last_keen_death(world: World, keen: Thing) -> None:
    keen.flags &= ~flags.SOLID
    if was_the_last(world, keen):
        move_doors(world, BOSS_TAG, DoorKind.OPEN, 2 * UNIT)


def find_boss_targets(world: World) -> None:
    """P_SpawnBrainTargets. Boom does this as it loads a level of Doom II, not as the eye wakes."""
    if world.options.commercial:
        world.icon.targets = [it for it in world.things() if it.kind == kinds.BOSS_TARGET]
        world.session.spits_this_time = False


def spit_at_next_target(world: World, eye: Thing) -> None:
    """A_BrainSpit."""
    icon, session = world.icon, world.session
    if not icon.targets:
        return
    session.spits_this_time = not session.spits_this_time
    if world.options.skill <= EASY and not session.spits_this_time:
        return
    target = icon.targets[icon.turn]
    icon.turn = (icon.turn + 1) % len(icon.targets)
    cube = launch_at(world, kinds.SPAWN_CUBE, eye, target)
    cube.target = target
    tics = quotient(wrap(target.y - eye.y), cube.momy)
    cube.reaction_time = wrap_short(quotient(tics, cube.state.tics))
    world.boom.sides.join(cube, eye)


def fly_to_hatch(world: World, cube: Thing) -> None:
    """A_SpawnFly."""
    cube.reaction_time = wrap_short(cube.reaction_time - 1)
    if cube.reaction_time:
        return
    monster = hatch(world, cube)
    world.boom.sides.join(monster, cube)
    if world.boom.targeting.look_for_targets(monster, True):
        world.log.record(recorder.WAKE, monster, monster.target, 0, "seen")
        world.set_state(monster, monster.info.see_state)
    world.boom.collision.teleport_as(monster, monster.x, monster.y, True)
    world.remove(cube)
