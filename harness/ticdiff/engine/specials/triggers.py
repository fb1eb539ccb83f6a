"""Setting off a line's special: by walking over it, using it or shooting it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ticdiff.engine.core import kinds, recorder
from ticdiff.engine.map.lines import SECRET
from ticdiff.engine.specials import line_types
from ticdiff.engine.specials.line_types import Special, Trigger
from ticdiff.engine.specials.switches import flip_switch
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

# The list was not kept up for Doom II, whose new missiles work lines as monsters do.
MISSILES_THAT_TRIGGER_NOTHING: Final = (
    *(kinds.ROCKET, kinds.PLASMA, kinds.BFG_BALL),
    *(kinds.IMP_SHOT, kinds.CACODEMON_SHOT, kinds.BARON_SHOT),
)
ENTRIES: Final = {
    Trigger.WALK: recorder.CROSS,
    Trigger.SWITCH: recorder.USE,
    Trigger.DOOR: recorder.USE,
    Trigger.GUN: recorder.SHOOT,
}


def _special_for(world: World, line: Line, thing: Thing) -> Special | None:
    """The line's special, if it answers to this thing."""
    if thing.player is None:
        allowed = line.special in line_types.FOR_MONSTERS_TOO
    else:
        allowed = line.special not in line_types.FOR_MONSTERS_ONLY
    return world.rules.line_special(line.special) if allowed else None


def note_step(world: World, function: str, line: Line) -> None:
    """Record a step on the sectors that a line may work, be it spent or locked."""
    if world.log.steps is not None:
        for sector in [line.back, *(world.level.tagged(line.tag) if line.tag else [])]:
            world.log.step(function, sector)
            world.log.step(f"line:{world.level.data.lines[line.number].special}", sector)


def run_special(world: World, special: Special, line: Line, thing: Thing) -> bool:
    world.log.reach(f"line:{line.special}")
    world.log.record(ENTRIES[special.trigger], thing, line, line.special)
    world.listener.triggering(world, line, thing)
    return special.effect(world, line, thing)


def cross_line(world: World, line: Line, thing: Thing, from_behind: bool) -> None:
    """P_CrossSpecialLine. A line that works once is spent even if nothing happened."""
    note_step(world, "P_CrossSpecialLine", line)
    special = _special_for(world, line, thing)
    if special is None or special.trigger is not Trigger.WALK:
        return
    if thing.kind in MISSILES_THAT_TRIGGER_NOTHING:
        return
    if not (from_behind and line.special in line_types.TELEPORTS):
        run_special(world, special, line, thing)
    if not special.repeats:
        line.special = 0


def shoot_line(world: World, line: Line, shooter: Thing) -> None:
    """P_ShootSpecialLine. The shot need only cross the line, at any height."""
    note_step(world, "P_ShootSpecialLine", line)
    special = _special_for(world, line, shooter)
    if special is not None and special.trigger is Trigger.GUN:
        run_special(world, special, line, shooter)
        _flip_switch(world, line, special)


def use_line(world: World, line: Line, user: Thing) -> bool:
    """P_UseSpecialLine. True if it is a line to use, even a locked one: monsters keep trying."""
    note_step(world, "P_UseSpecialLine", line)
    special = _special_for(world, line, user)
    if special is None or special.trigger not in (Trigger.SWITCH, Trigger.DOOR):
        return False
    player = user.player
    if player is None and line.flags & SECRET:
        return False
    unlocked = not special.key or (player is not None and player.has_key(special.key))
    if not unlocked:
        world.log.record(recorder.LOCKED, user, line, line.special)
    if unlocked and run_special(world, special, line, user):
        if special.trigger is Trigger.SWITCH:
            _flip_switch(world, line, special)
        elif not special.repeats:
            line.special = 0
    return True


def _flip_switch(world: World, line: Line, special: Special) -> None:
    world.log.step("P_ChangeSwitchTexture")
    if not special.repeats:
        line.special = 0
    flip_switch(world, line, special.repeats)
