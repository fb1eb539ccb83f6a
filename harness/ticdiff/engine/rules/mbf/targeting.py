"""How MBF's monsters, friends among them, choose whom to fight."""

from __future__ import annotations

from collections import OrderedDict
from itertools import islice
from typing import TYPE_CHECKING, Final, final

from ticdiff.engine.combat.damage import BASE_THRESHOLD
from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import wrap
from ticdiff.engine.monsters.targeting import wake
from ticdiff.engine.rules.boom.sides import is_living_monster
from ticdiff.engine.rules.boom.targeting import BoomTargeting
from ticdiff.engine.state.player import ALIVE
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_RINGS: Final = 4
"""Of cells round a monster, which are searched before the far ones."""


def are_opposed(thing: Thing, other: Thing) -> bool:
    return (thing.flags ^ other.flags) & flags.FRIEND != 0


def is_badly_hurt(thing: Thing) -> bool:
    return wrap(2 * thing.health) < thing.info.health


def would_hit_friend(world: World, monster: Thing) -> bool:
    """P_HitFriend."""
    target = monster.target
    if target is None or not monster.flags & flags.FRIEND:
        return False
    world.hitscan.aim(monster, monster.angle_to(target), monster.distance_to(target))
    hit = world.hitscan.target
    return hit is not None and hit is not target and not are_opposed(hit, monster)


@final
class MbfTargeting(BoomTargeting):
    def look(self, monster: Thing) -> None:
        """A friend looks round before it listens."""
        monster.boom.pursue_count = 0
        if not monster.flags & flags.FRIEND:
            super().look(monster)
            return
        monster.threshold = 0
        if self.look_for_targets(monster, False):
            wake(self.world, monster, "seen")
        elif self.hears(monster):
            self.world.log.reach("rare:friend-hears")
            wake(self.world, monster, "heard")

    def look_for_targets(self, monster: Thing, all_around: bool) -> bool:
        if monster.flags & flags.FRIEND:
            found = self._look_for_monsters(monster, all_around)
            return found or self.look_for_players(monster, all_around)
        found = self.look_for_players(monster, all_around)
        return found or self._look_for_monsters(monster, all_around)

    def look_for_players(self, monster: Thing, all_around: bool) -> bool:
        """A friend follows a living player: one in sight, or else any."""
        if not monster.flags & flags.FRIEND:
            return self.target_player(monster, all_around, 2)
        bodies = [player.body for player in self.world.players if player.state == ALIVE]
        if not bodies:
            return False
        monster.target = next(
            (body for body in bodies if self.notices(monster, body, all_around)), bodies[0]
        )
        if monster.info.missile_state:
            self.world.set_state(monster, monster.info.see_state)
            monster.flags &= ~flags.JUST_HIT
        return True

    def _look_for_monsters(self, monster: Thing, all_around: bool) -> bool:
        """P_LookForMonsters."""
        enemy, sides = monster.boom.last_enemy, self.world.boom.sides
        is_old_enemy = enemy is not None and not enemy.flags & monster.flags & flags.FRIEND
        if is_old_enemy and self.recall_enemy(monster):
            return True
        is_friend = monster.flags & flags.FRIEND != 0
        if not (sides.enemies if is_friend else sides.has_friends):
            return False
        others = sides.enemies if is_friend else sides.friends
        self.world.log.step("P_LookForMonsters")
        if len(others) == 1 and next(iter(others)).player is not None:
            self.world.rng.draw("P_LookForMonsters")
            return False
        return self._look_nearby(monster, all_around) or self._look_far(monster, others, all_around)

    def _look_nearby(self, monster: Thing, all_around: bool) -> bool:
        grid = self.world.blockmap
        column, row = grid.column(monster.x), grid.row(monster.y)
        for across, up in _SEARCH_ORDER:
            other = grid.first_thing(column + across, row + up)
            while other is not None:
                if self._takes_on(monster, other, all_around):
                    return True
                other = other.next_in_cell
        return False

    def _look_far(self, monster: Thing, others: OrderedDict[Thing, None], all_around: bool) -> bool:
        """A random number of the other side. Those that were tried go to the back."""
        count = (self.world.rng.draw("P_LookForMonsters") & 31) + 15
        tried = list(islice(others, count))
        if any(self._takes_on(monster, other, all_around) for other in tried):
            return True
        for other in tried:
            others.move_to_end(other)
        return False

    def _takes_on(self, monster: Thing, other: Thing, all_around: bool) -> bool:
        """PIT_FindTarget. One that a healthy ally is already fighting is mostly left to it."""
        if not (are_opposed(monster, other) and is_living_monster(other)):
            return False
        rival = other.target
        if rival is not None and rival.target is other:
            defers = self.world.rng.draw("PIT_FindTarget") > 100
            if defers and are_opposed(rival, other) and not is_badly_hurt(rival):
                return False
        if not self.notices(monster, other, all_around):
            return False
        self.world.log.reach("rare:sides-fight")
        monster.boom.last_enemy, monster.target = monster.target, other
        self.world.boom.sides.put_last(other)
        return True

    def helps_ally(self, monster: Thing) -> bool:
        """P_HelpFriend. The badly hurt come first in a side's list."""
        if wrap(3 * monster.health) < monster.info.health:
            return False
        sides = self.world.boom.sides
        may_help = sides.may_fight or monster.flags & flags.FRIEND != 0
        # If not, only the draws for the healthy are left, and those are mostly at the back.
        for ally in iter(sides.of(monster)) if may_help else reversed(sides.enemies):
            attacker = ally.target
            if not is_badly_hurt(ally):
                if self.world.rng.draw("P_HelpFriend") < 180:
                    return False
            elif (
                ally.flags & flags.JUST_HIT
                and attacker is not None
                and attacker is not monster.target
                and self._takes_on(monster, attacker, True)
            ):
                monster.threshold = BASE_THRESHOLD
                return True
        return False

    def hits_back(self, monster: Thing, target: Thing) -> bool:
        """A friend may forgive a friend."""
        if not monster.flags & flags.FRIEND:
            return True
        if target.health <= 0 or not target.flags & flags.FRIEND:
            return target.health > 0
        if target.player is not None and self.comp.monster_infighting:
            return True
        has_answered = target.player is None and target.flags & flags.JUST_HIT != 0
        return not has_answered and self.world.rng.draw("P_CheckMissileRange", 1) > 128

    def feels_like_shooting(self, monster: Thing, target: Thing) -> bool:
        if monster.flags & target.flags & flags.FRIEND:
            return False
        return super().feels_like_shooting(monster, target) and not would_hit_friend(
            self.world, monster
        )


def _search_order() -> list[tuple[int, int]]:
    """Each ring's south and north edges together, then its west and east edges."""
    cells = [(0, 0)]
    for ring in range(1, _RINGS + 1):
        cells += [(at, side) for at in range(1 - ring, ring) for side in (-ring, ring)]
        cells += [(side, at) for at in range(ring, -ring - 1, -1) for side in (-ring, ring)]
    return cells


_SEARCH_ORDER: Final = _search_order()
