"""What MBF adds to position checks: ledges, mines and things that bounce."""

from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.combat.damage import hurt
from ticdiff.engine.core import flags, kinds
from ticdiff.engine.core.fixed import UNIT, mul, wrap
from ticdiff.engine.physics.collision import MAX_STEP
from ticdiff.engine.rules.boom.collision import IS_PUSHED, JUMPS, WALKS, BoomCollision
from ticdiff.engine.rules.boom.compatibility import MBF21, PRBOOM_2_1
from ticdiff.engine.state.boom_fields import is_primed, is_sentient
from ticdiff.engine.state.thing import Thing

_LONGEST_JUMP: Final = 128 * UNIT
_HIGHEST_ROLL: Final = 16 * UNIT


def _sets_off(thing: Thing, mine: Thing) -> bool:
    """Its own kind does not, players apart, and nor do a pain elemental and its souls."""
    if not (thing.flags & flags.SOLID and mine.health > 0 and is_primed(mine)):
        return False
    if wrap(mine.z + mine.height) < thing.z or wrap(thing.z + thing.height) < mine.z:
        return False
    if thing.kind == mine.kind:
        return thing.kind == kinds.PLAYER
    return {thing.kind, mine.kind} != {kinds.PAIN_ELEMENTAL, kinds.LOST_SOUL}


@final
class MbfCollision(BoomCollision):
    def gets_past(self, thing: Thing, other: Thing) -> bool:
        if other.flags & flags.TOUCHY and _sets_off(thing, other):
            self._log.reach("rare:touched-off", other)
            hurt(self._world, other, None, None, other.health)
            return True
        return super().gets_past(thing, other)

    def is_projectile(self, thing: Thing) -> bool:
        is_ball = thing.flags & (flags.BOUNCES | flags.SOLID) == flags.BOUNCES
        return is_ball or thing.flags & flags.MISSILE != 0

    def hit(self, missile: Thing, other: Thing) -> bool:
        """What bounces and is no missile does no harm, and comes back."""
        if missile.flags & flags.MISSILE:
            return super().hit(missile, other)
        if not other.flags & flags.SOLID:
            return True
        loss: i64 = 0 if missile.flags & flags.NO_GRAVITY else 2
        missile.momx, missile.momy = wrap(-missile.momx) >> loss, wrap(-missile.momy) >> loss
        return False

    def leaves_muzzle(self, missile: Thing) -> bool:
        return not missile.flags & flags.MISSILE or super().leaves_muzzle(missile)

    def dares(self, thing: Thing, manner: i64) -> bool:
        if not thing.flags & (flags.DROP_OFF | flags.FLOAT) and not self._dares_ledge(
            thing, manner
        ):
            return False
        rise = wrap(self.floor - thing.z)
        rolls = thing.flags & (flags.BOUNCES | flags.MISSILE | flags.NO_GRAVITY) == flags.BOUNCES
        if rolls and rise > _HIGHEST_ROLL and not is_sentient(thing):
            return False
        # What tips over a ledge climbs no higher than its speed could take it.
        is_falling = thing.boom.is_falling
        return not is_falling or rise <= wrap(
            mul(thing.momx, thing.momx) + mul(thing.momy, thing.momy)
        )

    def _dares_ledge(self, thing: Thing, manner: i64) -> bool:
        comp, drop = self.comp, wrap(self.floor - self.drop_off)
        is_held = comp.comp_ledgeblock and not (comp.level == MBF21 and thing.boom.is_carried)
        if comp.comp_dropoff or is_held:
            return drop <= MAX_STEP or not (is_held or manner == WALKS or comp.level <= PRBOOM_2_1)
        target = thing.target
        leaps = drop <= _LONGEST_JUMP and target is not None and target.z <= self.drop_off
        if manner == IS_PUSHED or (manner == JUMPS and leaps):
            self.fell_down = (
                not thing.flags & flags.NO_GRAVITY and wrap(thing.z - self.floor) > MAX_STEP
            )
            return True
        if not comp.monkeys:
            return drop <= MAX_STEP
        # Monkeys go down stairs of any steepness, as long as each step is one.
        return (
            max(wrap(thing.floor_z - self.floor), wrap(thing.boom.drop_off_z - self.drop_off))
            <= MAX_STEP
        )
