"""The state machines of a player's weapon and its flash."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.core import states
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.definitions import State, WeaponInfo
from ticdiff.engine.core.fixed import UNIT, wrap
from ticdiff.engine.core.nested_actions import ACTIONS_PER_STACK, run_on_new_stack
from ticdiff.engine.core.weapons import FIST, NO_CHANGE
from ticdiff.engine.state.player import Player, Psprite
from ticdiff.engine.state.thing import FOREVER

if TYPE_CHECKING:
    from ticdiff.engine.world import World

WEAPON_BOTTOM: Final = 128 * UNIT


def weapon_in_hand(world: World, player: Player) -> WeaponInfo:
    if player.ready_weapon == NO_CHANGE:
        # A player at 0 health who is healed while the weapon sinks changes to "no change".
        return world.memory.weapon_past_table()
    return world.definitions.weapons[player.ready_weapon]


def _enter(world: World, player: Player, psprite: Psprite, state: State) -> None:
    psprite.state = state
    psprite.tics = state.tics
    if state.psprite_x:
        psprite.x = wrap(state.psprite_x << 16)
        psprite.y = wrap(state.psprite_y << 16)
    if (action := world.rules.weapon_actions.get(state.action)) is not None:
        world.log.step(state.action)
        world.nested_actions += 1
        if world.nested_actions % ACTIONS_PER_STACK:
            action(world, player, psprite)
        else:
            run_on_new_stack(world.nested_actions, partial(action, world, player, psprite))
        world.nested_actions -= 1


def set_psprite(world: World, player: Player, psprite: Psprite, number: i64) -> None:
    """Enter a state and run its action, and so on while states last 0 tics (P_SetPsprite)."""
    world.log.step("P_SetPsprite")
    for _count in range(i64(states.MAX_INSTANT)):
        if number == states.NONE:
            psprite.state = None
            return
        _enter(world, player, psprite, world.definitions.state(number))
        if psprite.state is None or psprite.tics:
            return
        number = psprite.state.next
    raise VanillaAbortError("endless-states", f"state {number} is in a loop of 0 tics")


def _run(world: World, player: Player, psprite: Psprite) -> None:
    if psprite.state is not None and psprite.tics != FOREVER:
        psprite.tics -= 1
        if psprite.tics == 0:
            set_psprite(world, player, psprite, psprite.state.next)


def run_psprites(world: World, player: Player) -> None:
    """P_MovePsprites."""
    _run(world, player, player.weapon)
    _run(world, player, player.flash)
    player.flash.x = player.weapon.x
    player.flash.y = player.weapon.y


def raise_weapon(world: World, player: Player) -> None:
    """Start the weapon in hand up from below the screen (P_BringUpWeapon)."""
    world.log.step("P_BringUpWeapon")
    player.pending_weapon = NO_CHANGE
    player.weapon.y = world.rules.weapon_start
    set_psprite(world, player, player.weapon, weapon_in_hand(world, player).raise_state)


def lower_weapon(world: World, player: Player) -> None:
    """P_DropWeapon."""
    if player.ready_weapon == FIST:
        world.log.step("lowering the fist")
    set_psprite(world, player, player.weapon, weapon_in_hand(world, player).lower_state)
