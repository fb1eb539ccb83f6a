"""Engines that each lack one rung's part of the game. They show which cases need that part.

They are the uncompiled engine with a function replaced, or the case with something left out. A
part can be lacking in several ways.
"""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple
from unittest import mock

from ticdiff.case import Case
from ticdiff.engine import game, world
from ticdiff.engine.combat import blast, damage, hitscan, weapon_actions
from ticdiff.engine.core import flags, weapons
from ticdiff.engine.core.definitions import ThingInfo
from ticdiff.engine.dos.unemulated_memory import Memory
from ticdiff.engine.monsters import arch_vile, attacks, chase, targeting
from ticdiff.engine.physics import collision, motion, sliding
from ticdiff.engine.players import controls
from ticdiff.engine.rules import actions, vanilla
from ticdiff.engine.screens import finale, intermission
from ticdiff.engine.spawns import map_things, respawning
from ticdiff.engine.specials import ceilings, doors, floors, lifts, movers, sector_types
from ticdiff.formats.version import GameVersion
from ticdiff.tricks.line_meanings import EFFECTS

_UNLIMITED = 2**30


class Ablation(NamedTuple):
    steps: frozenset[str] | None
    """It can change only a game that takes one of these steps."""
    applied: Callable[[], contextlib.AbstractContextManager[object]] | None = None
    altered: Callable[[Case], Case] = lambda case: case


def _replacing(steps: str, *changes: tuple[object, str, object]) -> Ablation:
    @contextlib.contextmanager
    def applied() -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            for owner, name, value in changes:
                is_table = isinstance(owner, dict)
                patch = mock.patch.dict(owner, {name: value}) if is_table else None
                stack.enter_context(patch or mock.patch.object(owner, name, value))
            yield

    return Ablation(frozenset(steps.split()), applied)


def _nothing(*_: object) -> None:
    pass


def _unless(test: Callable[..., object], owner: object, name: str, instead: object = None) -> tuple:
    """A change by which a function does nothing when `test` holds for its arguments."""
    original = getattr(owner, name)
    return owner, name, lambda *args: instead if test(*args) else original(*args)


def _without_things(test: Callable[[ThingInfo], object]) -> Ablation:
    def is_left_out(_world, _number, spot, types) -> object:
        return spot.type in types and test(types[spot.type])

    return _replacing("P_SpawnMapThing", _unless(is_left_out, map_things, "_spawn_map_thing"))


def _without_lines(*words: str) -> Ablation:
    return without_specials({n for n, it in EFFECTS.items() if any(word in it for word in words)})


def without_specials(specials: set[int]) -> Ablation:
    change = _unless(lambda _, number: number in specials, vanilla.VanillaRules, "line_special")
    return _replacing(" ".join(f"line:{it}" for it in specials), change)


def _without_mover(kind: type, steps: str) -> Ablation:
    return _replacing(steps, (kind, "think", _nothing))


def _without_weapons(*numbers: int, names: str) -> Ablation:
    def is_held(_world, player) -> bool:
        return player.ready_weapon in numbers

    steps = " ".join(f"weapon:{name}" for name in names.split())
    return _replacing(steps, _unless(is_held, weapon_actions, "_pull_trigger"))


def _blocked_by(slide: Callable[..., None]) -> Ablation:
    return _replacing("P_SlideMove", (motion, "slide", slide), (vanilla, "slide", slide))


def _stop_dead(_world, thing) -> None:
    thing.momx = thing.momy = 0


def _keep_weapon(game_world, player, run=controls.run_psprites) -> None:
    if game_world.time and player.pending_weapon != player.ready_weapon:
        player.pending_weapon = weapons.NO_CHANGE
    run(game_world, player)


def _stay_level(self, thing, move=motion.Motion.move_vertically) -> None:
    if thing.z > thing.floor_z:
        move(self, thing)


def _ignore_ceilings(self, thing, fits=collision.Collision._fits) -> bool:
    ceiling, self.ceiling = self.ceiling, _UNLIMITED
    try:
        return fits(self, thing)
    finally:
        self.ceiling = ceiling


def _forget_monsters(game_world, victim, source, react=damage.react) -> None:
    react(game_world, victim, source if victim.player or (source and source.player) else None)


def _never_shoots(*args) -> bool:
    """It still draws its number, so that only a shot makes a difference."""
    targeting.decides_to_shoot(*args)
    return False


def _immortal(game_world, victim, source, kill=damage._kill) -> None:
    if victim.player is None:
        kill(game_world, victim, source)
    else:
        victim.health = victim.player.health = 1


def _one_body(game_world, player, start, spawn=map_things.spawn_player) -> None:
    if player.thing and not game_world.time:
        game_world.remove(player.thing)
    spawn(game_world, player, start)


def _without_pauses(case: Case) -> Case:
    body, size = bytearray(case.demo.body), case.demo.tic_size // len(case.demo.players)
    body[size - 1 :: size] = bytes(0 if it & 0x83 == 0x81 else it for it in body[size - 1 :: size])
    return replace(case, demo=replace(case.demo, body=bytes(body)))


def _sparing_monsters() -> list[tuple]:
    """`hurt` is imported by name all over."""
    modules = (damage, blast, hitscan, movers, weapon_actions, arch_vile, attacks)
    holders = (module for module in modules if hasattr(module, "hurt"))
    return [_unless(lambda _, victim, *__: not victim.player, it, "hurt") for it in holders]


_BOSS_ACTIONS = ("A_BossDeath", "A_KeenDie", "A_BrainSpit", "A_BrainDie")
_CHASES = ("A_Chase", "A_Hoof", "A_Metal", "A_BabyMetal", "A_VileChase")
_LIGHTS = (1, 2, 3, 4, 8, 12, 13, 17)
_STEP_HEIGHTS = (collision, "MAX_STEP"), (sliding, "MAX_STEP")

ABLATIONS: dict[str, list[Ablation]] = {
    "walk": [Ablation(None, lambda: mock.patch.object(controls, "steer", _nothing))],
    "wall": [
        _replacing(
            "PIT_CheckLine",
            _unless(
                lambda _, it, line: collision.is_wall(line, it),
                collision.Collision,
                "_straddles",
                True,
            ),
        )
    ],
    "slide": [
        _blocked_by(_stop_dead),
        _blocked_by(_nothing),
        _replacing("P_SlideMove", (sliding, "_slide_once", lambda *_: False)),
    ],
    "step": [
        _replacing("PIT_CheckLine", *((*it, 0) for it in _STEP_HEIGHTS)),
        _replacing("P_ZMovement", (motion.Motion, "move_vertically", _stay_level)),
    ],
    "fall": [_replacing("P_ZMovement", (motion, "GRAVITY", 0))],
    "ledge": [_replacing("P_SlideMove", *((*it, _UNLIMITED) for it in _STEP_HEIGHTS))],
    "headroom": [_replacing("P_SlideMove", (collision.Collision, "_fits", _ignore_ceilings))],
    "corner": [_blocked_by(lambda world, it: sliding._slide_once(world, it, 2) or None)],
    "scenery": [_without_things(lambda it: not it.flags & (flags.ITEM | flags.SHOOTABLE))],
    "barrel": [_without_things(lambda it: it.name == "barrel")],
    "obstacle": [
        _replacing(
            "PIT_CheckThing",
            _unless(
                lambda _, it, other: it.player and not other.flags & flags.ITEM,
                collision.Collision,
                "_passes",
                True,
            ),
        )
    ],
    "item": [_without_things(lambda it: it.flags & flags.ITEM)],
    "light": [
        _replacing(
            " ".join(f"sector:{it}" for it in _LIGHTS),
            *((sector_types.STARTERS, it, _nothing) for it in _LIGHTS),
        )
    ],
    "pickup": [_replacing("P_TouchSpecialThing", (vanilla.VanillaRules, "touch_item", _nothing))],
    "secret": [
        _replacing(
            "sector:9",
            _unless(lambda *args: args[2].sector.special == 9, sector_types, "stand_in_sector"),
        )
    ],
    "door": [_without_mover(doors.Door, "T_VerticalDoor")],
    "lift": [_without_mover(lifts.Lift, "T_PlatRaise")],
    "floor": [_without_mover(floors.Floor, "T_MoveFloor")],
    "stairs": [_without_lines("stairs", "donut")],
    "ceiling": [_without_mover(ceilings.Ceiling, "T_MoveCeiling")],
    "light-switch": [_without_lines("light")],
    "teleport": [_without_lines("teleports")],
    "slime": [_replacing("P_PlayerInSpecialSector", (sector_types, "hurt", _nothing))],
    "crush": [_replacing("rare:crushed", (movers, "hurt", _nothing))],
    "death": [_replacing("killed:player", (damage, "_kill", _immortal))],
    "weapon": [_replacing("A_Lower", (controls, "run_psprites", _keep_weapon))],
    "hitscan": [
        _without_weapons(
            0, 1, 2, 3, 7, 8, names="fist pistol shotgun chaingun chainsaw super-shotgun"
        )
    ],
    "missile": [_without_weapons(4, 5, 6, names="launcher plasma-rifle bfg")],
    "blast": [_replacing("PIT_RadiusAttack", (blast.Blasts, "explode", _nothing))],
    "monster": [_without_things(lambda it: it.flags & flags.SHOOTABLE and it.name != "barrel")],
    "chase": [
        _replacing(" ".join(_CHASES), *((actions.THING_ACTIONS, it, _nothing) for it in _CHASES))
    ],
    "attack": [
        _replacing(
            "P_CheckMeleeRange P_CheckMissileRange",
            (chase, "in_melee_range", _nothing),
            (chase, "decides_to_shoot", _never_shoots),
        )
    ],
    "kill": [_replacing("P_DamageMobj", *_sparing_monsters())],
    "infight": [_replacing("rare:infighting", (damage, "react", _forget_monsters))],
    "resurrection": [
        _replacing(
            "rare:resurrection rare:ghost-monster rare:monster-respawn",
            (arch_vile, "_corpse_ahead", _nothing),
            (respawning.Respawner, "wait_to_respawn", _nothing),
        )
    ],
    "boss": [
        _replacing(
            " ".join(_BOSS_ACTIONS),
            *((actions.THING_ACTIONS, it, _nothing) for it in _BOSS_ACTIONS),
        )
    ],
    "voodoo-doll": [_replacing("rare:voodoo-doll", (map_things, "spawn_player", _one_body))],
    "exit": [_replacing("G_ExitLevel", (world.World, "exit", _nothing))],
    "next-level": [
        _replacing(
            "G_WorldDone rare:next-level",
            (intermission.Intermission, "tick", _nothing),
            (finale.Finale, "tick", _nothing),
        )
    ],
    "restart": [
        _replacing("rare:restart rare:player-respawn", (game.Game, "_revive_players", _nothing))
    ],
    "pause": [Ablation(frozenset(["rare:pause"]), altered=_without_pauses)],
    "overrun": [
        _replacing(
            "rare:spechit-overrun rare:intercepts-overrun rare:donut-overrun rare:reused-thing "
            "rare:missing-back-side",
            (vanilla.VanillaRules, "new_memory", lambda *_: Memory()),
        )
    ],
    "deathmatch": [
        Ablation(
            frozenset(["G_DeathMatchSpawnPlayer"]),
            altered=lambda case: replace(case, demo=replace(case.demo, deathmatch=0)),
        )
    ],
    "version": [Ablation(None, altered=lambda it: replace(it, game_version=GameVersion.DOOM_1_9))],
    "dehacked": [Ablation(None, altered=lambda case: replace(case, deh=None))],
}
