"""How Boom's monsters find a target, and judge whether it is in range."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.core import flags, flags2, states
from ticdiff.engine.core.fixed import UNIT, Fixed, wrap
from ticdiff.engine.monsters.targeting import is_exposed_to, wake
from ticdiff.engine.rules.boom.compatibility import Compatibility
from ticdiff.engine.state.player import MAX_PLAYERS, Player
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_FIRST_THRESHOLD: Final = 60


class BoomTargeting:
    def __init__(self, world: World, comp: Compatibility) -> None:
        self.world: Final = world
        self.comp: Final = comp

    def notices(self, monster: Thing, other: Thing, all_around: bool) -> bool:
        """P_IsVisible."""
        if all_around:
            return self.world.sight.sees(monster, other)
        return is_exposed_to(other, monster) and self.world.sight.sees_from_rest(monster, other)

    def target_player(self, monster: Thing, all_around: bool, most: i64) -> bool:
        """Vanilla's round of the players, in which `most` are tried."""
        self.world.log.step("P_LookForPlayers")
        slots = self.world.session.slots
        last = (monster.last_look - 1) & 3
        tried: i64 = 0
        unseen: Player | None = None
        while True:
            player = slots[monster.last_look]
            if player is not None:
                if tried == most or monster.last_look == last:
                    return False
                may_be_seen = player.health > 0 and player is not unseen
                if may_be_seen and self.notices(monster, player.body, all_around):
                    monster.target = player.body
                    if not self.comp.comp_pursuit:
                        monster.threshold = _FIRST_THRESHOLD
                    return True
                tried, unseen = tried + 1, player
            monster.last_look = (monster.last_look + 1) & 3

    def recall_enemy(self, monster: Thing) -> bool:
        enemy = monster.boom.last_enemy
        if enemy is None or enemy.health <= 0 or not self.comp.monsters_remember:
            return False
        self.world.log.reach("rare:enemy-recalled")
        monster.target, monster.boom.last_enemy = enemy, None
        return True

    def look_for_players(self, monster: Thing, all_around: bool) -> bool:
        most: i64 = MAX_PLAYERS if self.comp.monsters_remember else 2
        return self.target_player(monster, all_around, most) or self.recall_enemy(monster)

    def look_for_targets(self, monster: Thing, all_around: bool) -> bool:
        return self.look_for_players(monster, all_around)

    def hears(self, monster: Thing) -> bool:
        heard = monster.sector.heard
        if heard is None or not heard.flags & flags.SHOOTABLE:
            return False
        monster.target = heard
        return not monster.flags & flags.AMBUSH or self.world.sight.sees_from_rest(monster, heard)

    def look(self, monster: Thing) -> None:
        """A_Look."""
        monster.threshold = 0
        if self.hears(monster):
            wake(self.world, monster, "heard")
        elif self.look_for_targets(monster, False):
            wake(self.world, monster, "seen")

    def reaches(self, monster: Thing, target: Thing, melee_range: Fixed) -> bool:
        """P_CheckMeleeRange. Friends do not strike each other."""
        self.world.log.step("P_CheckMeleeRange")
        reach = wrap(melee_range - 20 * UNIT + target.info.radius)
        is_near = monster.distance_to(target) < reach
        is_enemy = not monster.flags & target.flags & flags.FRIEND
        return is_near and is_enemy and self.world.sight.sees(monster, target)

    def decides_to_shoot(self, monster: Thing, target: Thing) -> bool:
        """P_CheckMissileRange."""
        self.world.log.step("P_CheckMissileRange")
        if not self.world.sight.sees(monster, target):
            return False
        if monster.flags & flags.JUST_HIT:
            monster.flags &= ~flags.JUST_HIT
            return self.hits_back(monster, target)
        return monster.reaction_time == 0 and self.feels_like_shooting(monster, target)

    def hits_back(self, monster: Thing, target: Thing) -> bool:
        return True

    def feels_like_shooting(self, monster: Thing, target: Thing) -> bool:
        traits = monster.boom.flags2
        eagerness: i64 = 192 if monster.info.melee_state == states.NONE else 64
        reluctance = wrap(monster.distance_to(target) - eagerness * UNIT) >> 16
        if traits & flags2.SHORT_MISSILE_RANGE and reluctance > 14 * 64:
            return False
        if traits & flags2.LONG_MELEE and reluctance < 196:
            return False
        if traits & flags2.RANGE_HALF:
            reluctance >>= 1
        limit: i64 = 160 if traits & flags2.HIGHER_MISSILE_ODDS else 200
        return self.world.rng.draw("P_CheckMissileRange") >= min(reluctance, limit)
