"""MBF's rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from mypy_extensions import i64

from ticdiff.engine.combat.hitscan import Hitscan
from ticdiff.engine.core import flags, kinds
from ticdiff.engine.core.angles import ANGLE_90, cosine, sine
from ticdiff.engine.core.fixed import UNIT, Fixed, mul, wrap
from ticdiff.engine.physics.collision import Collision
from ticdiff.engine.physics.motion import Motion
from ticdiff.engine.physics.sight import Sight
from ticdiff.engine.players.controls import MAX_BOB
from ticdiff.engine.rules.actions import ThingActions, WeaponActions, for_things, for_weapons
from ticdiff.engine.rules.boom.blockmap import BoomBlockmap
from ticdiff.engine.rules.boom.chase import BoomChase
from ticdiff.engine.rules.boom.compatibility import MBF, MBF21
from ticdiff.engine.rules.boom.controls import (
    face_and_find_ground,
    run,
    start_legs,
    sway,
    thrust_in_air,
)
from ticdiff.engine.rules.boom.rule_set import BoomRules
from ticdiff.engine.rules.boom.sides import is_living_monster
from ticdiff.engine.rules.mbf.actions import MBF_REFIRING, MBF_THING_ACTIONS, MBF_WEAPON_ACTIONS
from ticdiff.engine.rules.mbf.chase import MbfChase
from ticdiff.engine.rules.mbf.collision import MbfCollision
from ticdiff.engine.rules.mbf.damage import react_by_side
from ticdiff.engine.rules.mbf.hitscan import MbfHitscan
from ticdiff.engine.rules.mbf.motion import MbfMotion
from ticdiff.engine.rules.mbf.sight import MbfSight
from ticdiff.engine.rules.mbf.targeting import MbfTargeting
from ticdiff.engine.rules.mbf.torque import apply_torque, jolt_loose, overhangs
from ticdiff.engine.state.boom_fields import NORMAL_FRICTION, NORMAL_THRUST, is_sentient
from ticdiff.engine.state.player import Player
from ticdiff.engine.state.thing import Thing
from ticdiff.formats.boom_options import BoomOptions

if TYPE_CHECKING:
    from ticdiff.engine.world import World


def _noted(name: str, action: Callable[..., object]) -> Callable[..., None]:
    label = f"action:{name}"

    def run(world: World, *arguments: object) -> None:
        world.log.reach(label)
        action(world, *arguments)

    return run


def _add_bob(player: Player, body: Thing, effort: i64) -> None:
    """P_Bob."""
    for angle, steps in (body.angle, player.forward), (body.angle - ANGLE_90, player.side):
        player.bob_x = wrap(player.bob_x + mul(steps * effort, cosine(angle)))
        player.bob_y = wrap(player.bob_y + mul(steps * effort, sine(angle)))


class MbfRules(BoomRules):
    def __init__(self, options: BoomOptions) -> None:
        super().__init__(options)
        self.weapon_start += 2 * UNIT
        self.thing_actions = self.thing_actions | MBF_REFIRING
        self.add_actions(MBF_THING_ACTIONS, MBF_WEAPON_ACTIONS)

    def add_actions(self, things: ThingActions, weapons: WeaponActions) -> None:
        """Each is a label that a campaign steers by."""
        things = {name: _noted(name, action) for name, action in things.items()}
        weapons = {name: _noted(name, action) for name, action in weapons.items()}
        self.thing_actions = self.thing_actions | for_things(things, weapons)
        self.weapon_actions = self.weapon_actions | for_weapons(weapons, things)

    def new_sight(self, world: World) -> Sight:
        return MbfSight(world)

    def new_collision(self, world: World) -> Collision:
        return MbfCollision(world, cast(BoomBlockmap, world.blockmap), self.comp)

    def new_motion(self, world: World, model: Callable[[World], Motion]) -> Motion:
        return MbfMotion(world, self.comp)

    def new_hitscan(self, world: World) -> Hitscan:
        return MbfHitscan(world)

    def new_chase(self, world: World) -> BoomChase:
        return MbfChase(world, self.comp, MbfTargeting(world, self.comp))

    def enter(self, world: World, thing: Thing) -> None:
        super().enter(world, thing)
        if thing.kind == kinds.PLAYER:
            thing.flags |= flags.FRIEND
        if is_living_monster(thing):
            world.boom.sides.put_last(thing)

    def leave(self, world: World, thing: Thing) -> None:
        super().leave(world, thing)
        thing.target = thing.tracer = thing.boom.last_enemy = None

    def stand_still(self, world: World, thing: Thing) -> None:
        if is_sentient(thing):
            return
        thing.boom.is_armed = True
        if overhangs(world, thing):
            apply_torque(world, thing)
        else:
            thing.boom.is_falling = False
            thing.boom.gear = 0

    def may_rest(self, world: World, thing: Thing) -> bool:
        fields = thing.boom
        is_settled = fields.is_armed and not fields.is_falling and fields.gear == 0
        return is_sentient(thing) or (is_settled and not overhangs(world, thing))

    def steer(self, world: World, player: Player, body: Thing) -> None:
        """The bob has a momentum of its own, which only the player's input adds to."""
        is_on_ground = face_and_find_ground(world, player, body)
        if not (player.forward or player.side):
            return
        if is_on_ground or body.flags & flags.BOUNCES:
            friction, thrust = world.boom.motion.footing(body)
            run(world, player, body, thrust)
            _add_bob(player, body, thrust if friction < NORMAL_FRICTION else i64(NORMAL_THRUST))
        elif thrust := thrust_in_air(world, body):
            run(world, player, body, thrust)
            _add_bob(player, body, thrust)
        start_legs(world, body)

    def place_view(self, world: World, player: Player, body: Thing) -> None:
        sway(world, player, body, player.bob_x, player.bob_y, MAX_BOB)

    def jolt(self, thing: Thing) -> None:
        jolt_loose(thing)

    def react(self, world: World, victim: Thing, source: Thing | None) -> None:
        react_by_side(world, victim, source)

    def count_death(self, world: World, victim: Thing, source: Thing | None) -> None:
        """PrBoom leaves the dead in their side's list."""
        if self.comp.level == MBF or self.comp.level == MBF21:
            world.boom.sides.take_out(victim)
        super().count_death(world, victim, source)

    def any_player(self, world: World) -> Player:
        return world.players[world.rng.draw("P_KillMobj", 1) % len(world.players)]

    def fire_y(self, victim: Thing) -> Fixed:
        return victim.y
