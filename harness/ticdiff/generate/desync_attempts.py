"""Variations of a case in which a difference of state gets a chance to change play."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hypothesis import strategies as st

from ticdiff.case import Case, cut_case, first_map
from ticdiff.engine.core.definitions import Definitions
from ticdiff.formats.dehacked import Patch, join_patches
from ticdiff.formats.level import MapThing
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import around, chance, integers, pick, picks
from ticdiff.generate.levels.editable_map import read_map
from ticdiff.generate.mutations import can_mutate
from ticdiff.generate.patches.common import PATCH_HEADER
from ticdiff.generate.scenarios import Scenario, pack_level

# Each draws random numbers whenever it is called, and needs no target and no ammunition.
_THING_ACTION, _WEAPON_ACTION = "A_BrainExplode", "A_Punch"


class Lead(NamedTuple):
    """Where a difference of state shows."""

    case: Case
    tic: int
    place: tuple[int, int]
    """In map units."""
    thing_states: Sequence[int] = ()
    """The states that the thing which differs is in, on either side."""
    weapon_states: Sequence[int] = ()


@st.composite
def desync_attempts(draw: st.DrawFn, lead: Lead, features: frozenset[str], patches: bool) -> Case:
    """The case up to its difference, with more play after it, and perhaps monsters or a patch."""
    case = lead.case
    if patches and (lead.thing_states or lead.weapon_states) and draw(chance(0.15)):
        case = _with_action(draw, lead)
    elif case.files and can_mutate(case) and draw(chance(0.5)):
        case = _with_monsters(draw, lead)
    kept = cut_case(case, draw(integers(lead.tic, max(lead.tic, case.demo.tics)))).demo
    scenario, tics = Scenario(case, features), pick(draw, (70, 350, 1050))
    if (kept.long_tics and not kept.boom) or draw(chance(0.2)):
        more = bytes(tics * kept.tic_size)
    else:
        more = scenario.joined(draw, [scenario.inputs(draw, tics).finish() for _ in kept.players])
    return replace(case, demo=replace(kept, body=kept.body + more))


def _with_monsters(draw: st.DrawFn, lead: Lead) -> Case:
    case, (x, y) = lead.case, lead.place
    level = read_map(case.files[-1], first_map(case), boom=case.demo.boom is not None)
    monsters = []
    for _ in range(draw(integers(1, 3))):
        east, north = picks(draw, around(128), around(128))
        kind = pick(draw, editor.DOOM_MONSTERS)
        monsters.append(MapThing(x + east, y + north, 0, kind, editor.ALL_SKILLS))
    level = replace(level, things=(*level.things, *monsters))
    files = (*case.files[:-1], pack_level(level, case.iwad, case.demo))
    return replace(case, files=files, demo=replace(case.demo, no_monsters=False))


def _with_action(draw: st.DrawFn, lead: Lead) -> Case:
    """On a state that differs, or on the next, which wrong tics enter at another time."""
    states = Definitions().states
    choices = [
        (number, action)
        for given, action in (
            (lead.thing_states, _THING_ACTION),
            (lead.weapon_states, _WEAPON_ACTION),
        )
        for state in given
        if 0 < state < len(states)
        for number in (state, states[state].next)
        if number
    ]
    if not choices:
        return lead.case
    number, action = pick(draw, choices)
    source = next(state.number for state in states if state.action == action)
    text = f"{PATCH_HEADER}Pointer 0 (Frame {number})\nCodep Frame = {source}\n"
    patches = [Patch("the case's patch", lead.case.deh)] if lead.case.deh else []
    return replace(lead.case, deh=join_patches([*patches, Patch("an action", text.encode())]))
