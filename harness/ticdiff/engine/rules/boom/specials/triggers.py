"""Setting off a line in Boom. One that works once is spent only if something has happened.

`by_boss` is for UMAPINFO's boss actions, which may set off most lines as a player would.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from ticdiff.engine.core import recorder
from ticdiff.engine.map.lines import SECRET, ends_of
from ticdiff.engine.rules.boom.compatibility import MBF21
from ticdiff.engine.rules.boom.specials.generalised import Generalised, generalised
from ticdiff.engine.rules.boom.specials.line_types import (
    BARRED_TO_BOSSES,
    BOOM_EXITS,
    BOOM_SPECIALS,
    BOOM_TELEPORTS,
    MONSTERS_ALONE,
    NEED_NO_TAG,
    OPEN_TO_MONSTERS,
)
from ticdiff.engine.specials.line_types import Special, Trigger
from ticdiff.engine.specials.switches import flip_switch
from ticdiff.engine.specials.triggers import (
    ENTRIES,
    MISSILES_THAT_TRIGGER_NOTHING,
    note_step,
    run_special,
)
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


def _may_set_off(world: World, line: Line, thing: Thing, by_boss: bool) -> bool:
    """Whether a numbered special answers to a thing, and has the tag that it needs."""
    number, player, comp = line.special, thing.player, world.boom.comp
    if not (line.tag or comp.comp_zerotags or number in NEED_NO_TAG):
        return False
    if by_boss:
        return number not in BARRED_TO_BOSSES
    if player is None:
        return number in OPEN_TO_MONSTERS
    is_zombie = player.health <= 0 and not comp.comp_zombie
    return number not in MONSTERS_ALONE and not (is_zombie and number in BOOM_EXITS)


def _may_start(world: World, kind: Generalised, line: Line, thing: Thing, by_boss: bool) -> bool:
    player = thing.player
    if kind.name != "locked-door":
        return player is not None or by_boss or kind.answers_to_monsters(line)
    if player is None or by_boss:
        return False
    is_unlocked = kind.is_unlocked_by(world, player.keys)
    if not is_unlocked:
        world.log.record(recorder.LOCKED, thing, line, line.special)
    return is_unlocked


def _start(world: World, kind: Generalised, line: Line, thing: Thing) -> None:
    for label in kind.labels:
        world.log.reach(label)
    world.log.record(ENTRIES[kind.trigger], thing, line, line.special)
    world.listener.triggering(world, line, thing)
    if kind.start(world, line):
        _spend(world, line, kind.trigger, kind.repeats)


def _run(world: World, special: Special, line: Line, thing: Thing) -> None:
    if run_special(world, special, line, thing):
        _spend(world, line, special.trigger, special.repeats)


def _spend(world: World, line: Line, trigger: Trigger, repeats: bool) -> None:
    if not repeats:
        line.special = 0
    if trigger is Trigger.SWITCH or trigger is Trigger.GUN:
        world.log.step("P_ChangeSwitchTexture")
        flip_switch(world, line, repeats)


def walk_over(world: World, line: Line, thing: Thing, from_behind: bool, by_boss: bool) -> None:
    """P_CrossSpecialLine. Until MBF21 it forgets the generalised crushers."""
    note_step(world, "P_CrossSpecialLine", line)
    if thing.player is None and not by_boss and thing.kind in MISSILES_THAT_TRIGGER_NOTHING:
        return
    if (kind := generalised(line.special)) is not None:
        works = kind.trigger is Trigger.WALK
        if works and kind.name == "crusher" and world.boom.comp.level != MBF21:
            world.log.reach(kind.labels[0])
            return
        has_tag = line.tag != 0 or kind.name == "locked-door"
        if works and has_tag and _may_start(world, kind, line, thing, by_boss):
            _start(world, kind, line, thing)
        return
    special = BOOM_SPECIALS.get(line.special)
    if special is None or special.trigger is not Trigger.WALK:
        return
    is_one_way = from_behind and line.special in BOOM_TELEPORTS
    if not is_one_way and _may_set_off(world, line, thing, by_boss):
        _run(world, special, line, thing)


def shoot_through(world: World, line: Line, shooter: Thing) -> None:
    """P_ShootSpecialLine."""
    note_step(world, "P_ShootSpecialLine", line)
    if (kind := generalised(line.special)) is not None:
        works = kind.trigger is Trigger.GUN and (line.tag != 0 or kind.name == "lift")
        if works and _may_start(world, kind, line, shooter, False):
            _start(world, kind, line, shooter)
        return
    special = BOOM_SPECIALS.get(line.special)
    is_gun = special is not None and special.trigger is Trigger.GUN
    if special is not None and is_gun and _may_set_off(world, line, shooter, False):
        _run(world, special, line, shooter)


def press_line(world: World, line: Line, user: Thing, by_boss: bool) -> bool:
    """P_UseSpecialLine. True if it was the user's to press. A player may press any numbered one."""
    note_step(world, "P_UseSpecialLine", line)
    if (kind := generalised(line.special)) is not None:
        works = kind.trigger is Trigger.DOOR or (kind.trigger is Trigger.SWITCH and line.tag != 0)
        if not (works and _may_start(world, kind, line, user, by_boss)):
            return False
        _start(world, kind, line, user)
        return True
    player = user.player
    is_monster = player is None and not by_boss
    if is_monster and line.flags & SECRET:
        return False
    special = BOOM_SPECIALS.get(line.special)
    if special is None or special.trigger not in (Trigger.SWITCH, Trigger.DOOR):
        has_tag = line.tag != 0 or world.boom.comp.comp_zerotags or line.special in NEED_NO_TAG
        return has_tag and not is_monster and not by_boss
    if not _may_set_off(world, line, user, by_boss):
        return False
    if special.key and (player is None or not player.has_key(special.key)):
        world.log.record(recorder.LOCKED, user, line, line.special)
    else:
        _run(world, special, line, user)
    return True


def line_of_nowhere(world: World, special: i64, tag: i64) -> Line:
    """A copy of line 0 with another special and tag, for an action to set off."""
    records = world.level.geometry.records
    line = Line(0, records, ends_of(records, 0), world.level.sectors)
    line.flags, line.special, line.tag = world.level.lines[0].flags, special, tag
    return line
