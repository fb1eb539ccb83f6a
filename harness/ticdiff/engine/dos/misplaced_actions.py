"""A thing's action on a weapon's frame, and the reverse. A patch can bring about either.

The action is handed a player where it expects a thing, or a thing for a player, and uses the
fields that lie at the same offsets in 64-bit Chocolate Doom. Some never get as far as a pointer.
"""
# ruff: noqa: SIM905

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ticdiff.engine.core import flags, kinds, weapons
from ticdiff.engine.core.aborts import VanillaAbortError, WildMemoryError
from ticdiff.engine.core.angles import turn
from ticdiff.engine.core.fixed import UNIT
from ticdiff.engine.state.player import Player, Psprite
from ticdiff.engine.state.thing import Thing, blank_thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_READ_NO_POINTER: Final = (
    "BossDeath KeenDie BrainAwake BrainDie BrainScream BrainExplode Fall".split()
)
_READ_ONLY_A_TARGET: Final = """
    FaceTarget PosAttack SPosAttack CPosAttack BspiAttack TroopAttack SargAttack HeadAttack
    CyberAttack BruisAttack SkelMissile SkelWhoosh SkelFist VileTarget VileAttack FatRaise
    SkullAttack PainAttack BFGSpray
""".split()
_READ_ONLY_A_TRACER: Final = "Fire StartFire FireCrackle Tracer".split()
_REFIRE_ODDS: Final = {"CPosRefire": 40, "SpidRefire": 10}
_BLAST_REACH: Final = 128 * UNIT


def _as_thing(world: World, player: Player) -> Thing:
    """A player's fields, read as a thing's."""
    thing = blank_thing(world)
    thing.y = player.view_z
    thing.z = player.view_height
    thing.angle = turn(player.invulnerability)
    thing.momx = player.frags[1]
    thing.momy = player.frags[2]
    thing.kind = player.pending_weapon
    return thing


def _blast_reaches_anyone(world: World, centre: Thing) -> bool:
    return any(
        thing.flags & flags.SHOOTABLE and thing.overlaps(centre.x, centre.y, _BLAST_REACH)
        for thing in world.things()
    )


def run_on_weapon(world: World, player: Player, psprite: Psprite) -> None:
    state = psprite.state
    assert state is not None
    world.log.step("a misplaced action")
    action = state.action.removeprefix("A_")
    has_target = player.ammo[weapons.CELLS] != 0 or player.ammo[weapons.ROCKETS] != 0
    has_tracer = player.kills != 0 or player.items != 0
    if (
        action in _READ_NO_POINTER
        or (action in _READ_ONLY_A_TARGET and not has_target)
        or (action in _READ_ONLY_A_TRACER and not has_tracer)
        or (action == "Tracer" and world.session.tics & 3)
        or (action == "Explode" and not _blast_reaches_anyone(world, _as_thing(world, player)))
    ):
        world.rules.thing_actions[state.action](world, _as_thing(world, player))
        return
    if (
        action in _REFIRE_ODDS
        and not has_target
        and world.rng.draw(state.action) < _REFIRE_ODDS[action]
    ):
        return
    if action == "SpawnFly" or action == "SpawnSound":
        # The cube's countdown is the limit of bullets.
        player.ammo[weapons.AMMO_TYPES] -= 1
        if player.ammo[weapons.AMMO_TYPES]:
            return
    detail = f"a weapon runs A_{action}, which is for things"
    if action == "Pain" or action == "Scream":
        # These go straight to the thing's type, whose address is read from the weapons owned.
        raise VanillaAbortError("null-pointer", detail)
    raise WildMemoryError("misplaced-action", detail)


def run_on_thing(world: World, thing: Thing) -> None:
    world.log.step("a misplaced action", thing)
    action = thing.state.action.removeprefix("A_")
    # The weapon in hand reads as the fist, and the one to change to as the thing's type.
    if world.definitions.weapons[weapons.FIST].ammo == weapons.NO_AMMO:
        if action == "CheckReload":
            return
        if (action == "ReFire" or action == "CloseShotgun2") and thing.kind != kinds.CHAINGUNNER:
            thing.respawns_deaf = False
            return
    raise WildMemoryError(
        "misplaced-action", f"a {thing.info.name} runs A_{action}, which is for weapons"
    )
