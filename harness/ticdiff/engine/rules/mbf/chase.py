"""The loop of one of MBF's monsters, which minds lifts, crushers, ledges and its footing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast, final

from mypy_extensions import i64

from ticdiff.engine.combat.damage import BASE_THRESHOLD
from ticdiff.engine.combat.weapon_states import weapon_in_hand
from ticdiff.engine.core import flags, kinds, weapons
from ticdiff.engine.core.angles import angle_to, cosine, sine
from ticdiff.engine.core.fixed import UNIT, Fixed, halve, mul, quotient, rough_distance, wrap
from ticdiff.engine.monsters.attacks import face_target
from ticdiff.engine.monsters.chase import NO_DIRECTION, head_for, next_step
from ticdiff.engine.physics.collision import MAX_STEP
from ticdiff.engine.rules.boom.chase import BoomChase
from ticdiff.engine.rules.boom.collision import JUMPS, WALKS
from ticdiff.engine.rules.boom.specials.ceilings import BoomCeiling
from ticdiff.engine.rules.boom.specials.lifts import BoomLift
from ticdiff.engine.rules.mbf.targeting import MbfTargeting, are_opposed
from ticdiff.engine.state.boom_fields import NORMAL_FRICTION, NORMAL_THRUST
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_LIFT_SPECIALS: Final = frozenset(
    [
        *(10, 14, 15, 20, 21, 22, 47, 53, 62, 66, 67, 68, 87, 88, 95, 120, 121, 122, 123, 143, 144),
        *(148, 149, 162, 163, 181, 182, 211, 227, 228, 231, 232, 235, 236),
    ]
)
_POUNCING_RANGE: Final = 144 * UNIT


def _ceiling_threat(world: World, thing: Thing) -> i64:
    """Below 0 if a ceiling above it comes down, above 0 if one only rises (P_IsUnderDamage)."""
    threat: i64 = 0
    if not world.boom.ceilings:
        return threat
    for contact in thing.boom.contacts:
        mover = contact.sector.boom.ceiling_mover
        if isinstance(mover, BoomCeiling) and not mover.halted:
            threat |= mover.direction
    return threat


@final
class MbfChase(BoomChase):
    def face_the_way(self, monster: Thing) -> None:
        if monster.boom.strafe_count:
            face_target(self.world, monster)
        else:
            super().face_the_way(monster)

    def changes_target(self, monster: Thing, target: Thing) -> bool:
        """It thinks again every hundred steps."""
        fields, targeting = monster.boom, cast(MbfTargeting, self.targeting)
        if self.comp.help_friends and targeting.helps_ally(monster):
            self.world.log.reach("rare:helping")
            return True
        if fields.pursue_count:
            fields.pursue_count -= 1
            return False
        fields.pursue_count = BASE_THRESHOLD
        if not self._is_worth_chasing(monster, target) and targeting.look_for_targets(
            monster, True
        ):
            return True
        if monster.info.missile_state or not monster.flags & flags.FRIEND:
            return False
        # A friend that only bites goes back to the player, unless it has bitten since last time.
        has_bitten = monster.flags & flags.JUST_HIT != 0
        monster.flags &= ~flags.JUST_HIT
        return not has_bitten and targeting.look_for_players(monster, True)

    def _is_worth_chasing(self, monster: Thing, target: Thing) -> bool:
        if target.health <= 0:
            return False
        if self.comp.comp_pursuit and not self.world.options.netgame:
            return True
        infights = self.comp.monster_infighting and not monster.flags & flags.FRIEND
        return (infights or are_opposed(monster, target)) and self.world.sight.sees(monster, target)

    def _is_on_lift(self, thing: Thing) -> bool:
        """P_IsOnLift."""
        sector = thing.sector
        if isinstance(sector.mover, BoomLift) and not sector.mover.halted:
            return True
        lines = self.world.boom.lines_tagged(sector.tag) if sector.tag else []
        return any(line.special in _LIFT_SPECIALS for line in lines)

    def choose_direction(self, monster: Thing, target: Thing) -> None:
        """P_NewChaseDir."""
        monster.boom.strafe_count = 0
        dx, dy = self._way_off_ledge(monster)
        if dx or dy:
            self.world.log.reach("rare:avoiding-ledge")
            head_for(self.world, monster, dx, dy)
            monster.move_count = 1
            return
        dx, dy = wrap(target.x - monster.x), wrap(target.y - monster.y)
        if self._backs_away(monster, target, rough_distance(dx, dy)):
            dx, dy = wrap(-dx), wrap(-dy)
        head_for(self.world, monster, dx, dy)
        monster.move_count = monster.boom.strafe_count or monster.move_count

    def _way_off_ledge(self, monster: Thing) -> tuple[Fixed, Fixed]:
        """P_AvoidDropoff, for a monster that has been pushed out over one."""
        x, y, z, radius = monster.x, monster.y, monster.z, monster.radius
        hangs = wrap(monster.floor_z - monster.boom.drop_off_z) > MAX_STEP and z <= monster.floor_z
        dx: Fixed = 0
        dy: Fixed = 0
        if not hangs or monster.flags & (flags.DROP_OFF | flags.FLOAT) or self.comp.comp_dropoff:
            return dx, dy
        grid = self.world.boom.collision.grid
        for line in grid.lines_cutting(x - radius, y - radius, x + radius, y + radius):
            front, back = line.front.floor, (line.back or line.front).floor
            if max(front, back) == z and min(front, back) < z - MAX_STEP:
                angle = angle_to(line.dx, line.dy) if back == z else angle_to(-line.dx, -line.dy)
                dx, dy = wrap(dx - 32 * sine(angle)), wrap(dy + 32 * cosine(angle))
        return dx, dy

    def _backs_away(self, monster: Thing, target: Thing, distance: Fixed) -> bool:
        """From a friend that it crowds, or from an enemy that can only hurt it at close range."""
        if monster.flags & target.flags & flags.FRIEND:
            is_close = distance < self.comp.friend_distance
            return (
                is_close
                and not self._is_on_lift(target)
                and not _ceiling_threat(self.world, monster)
            )
        shoots = monster.info.missile_state != 0 and monster.kind != kinds.LOST_SOUL
        is_enemy = target.health > 0 and are_opposed(monster, target)
        if not (self.comp.monster_backing and shoots and is_enemy):
            return False
        player = target.player
        is_brawler = not target.info.missile_state and distance < wrap(2 * target.info.melee_range)
        if is_brawler or (
            player is not None
            and distance < wrap(3 * player.body.info.melee_range)
            and weapon_in_hand(self.world, player).flags & weapons.FLEE_MELEE
        ):
            self.world.log.reach("rare:backing-away")
            monster.boom.strafe_count = self.world.rng.draw("P_NewChaseDir", 2) & 15
            return True
        return False

    def take_step(self, monster: Thing) -> bool:
        """P_SmartMove. It stops short after a step off its target's lift, or under a crusher."""
        comp, rng, target = self.comp, self.world.rng, monster.target
        shares_lift = (
            not comp.comp_staylift
            and target is not None
            and target.health > 0
            and target.sector.tag == monster.sector.tag
            and self._is_on_lift(monster)
        )
        was_safe = comp.monster_avoid_hazards and not _ceiling_threat(self.world, monster)
        if not self.move(monster, JUMPS if self._pounces(monster) else WALKS):
            return False
        if shares_lift and rng.draw("P_SmartMove", 1) < 230 and not self._is_on_lift(monster):
            monster.move_dir = NO_DIRECTION
        elif was_safe and (threat := _ceiling_threat(self.world, monster)):
            self.world.log.reach("rare:avoiding-crusher")
            if threat < 0 or rng.draw("P_SmartMove", 2) < 200:
                monster.move_dir = NO_DIRECTION
        return True

    def _pounces(self, monster: Thing) -> bool:
        """A dog may jump down to a friend that is near."""
        is_helper = monster.kind == self.world.definitions.helper and monster.flags & flags.FRIEND
        target = monster.target
        if (
            not ((monster.kind == kinds.DOG or is_helper) and self.comp.dog_jumping)
            or target is None
        ):
            return False
        is_near = not are_opposed(monster, target) and monster.distance_to(target) < _POUNCING_RANGE
        return is_near and self.world.rng.draw("P_SmartMove") < 235

    def advance(self, monster: Thing, manner: i64) -> bool:
        """Mud shortens a step. On ice a step is taken back, and made into momentum."""
        if not self.comp.monster_friction:
            return super().advance(monster, manner)
        friction, thrust = self.world.boom.motion.footing(monster)
        speed, old_x, old_y = monster.info.speed, monster.x, monster.y
        if friction < NORMAL_FRICTION:
            share = NORMAL_THRUST - halve(NORMAL_THRUST - thrust)
            speed = quotient(wrap(share * speed), NORMAL_THRUST) or 1
        x, y = next_step(monster, speed)
        if not self.world.boom.collision.try_move_as(monster, x, y, manner):
            return False
        if friction > NORMAL_FRICTION:
            self.world.log.reach("rare:monster-on-ice")
            monster.x, monster.y = old_x, old_y
            grip = thrust * (UNIT // NORMAL_THRUST // 4)
            monster.momx = wrap(monster.momx + mul(wrap(x - old_x), grip))
            monster.momy = wrap(monster.momy + mul(wrap(y - old_y), grip))
        return True

    def waits(self, door_is_in_the_way: bool) -> bool:
        """Nine times in ten it waits for the door in its way, and walks on from any other."""
        return (self.world.rng.draw("P_Move", 1) >= 230) != door_is_in_the_way
