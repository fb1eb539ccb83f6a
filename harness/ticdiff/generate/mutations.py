"""Small changes to a case that reached something rare, in the hope of reaching what lies beyond."""

from dataclasses import replace

from hypothesis.strategies import DrawFn

from ticdiff.case import Case
from ticdiff.formats.version import is_commercial, map_name
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import around, chance, integers, pick, picks
from ticdiff.generate.boom.numbers import generalised_type
from ticdiff.generate.levels.editable_map import EditableMap, read_map
from ticdiff.generate.scenarios import Scenario, pack_level

_LONGEST = 1400


def can_mutate(case: Case, own_map: bool = False) -> bool:
    if (case.demo.long_tics and not case.demo.boom) or not 0 < case.demo.tics <= _LONGEST:
        return False
    name = map_name(case.iwad, case.demo.episode, case.demo.map)
    return own_map or (case.deh is None and name in case.files[0].index)


def mutate(draw: DrawFn, case: Case, features: frozenset[str], *, own_map: bool = False) -> Case:
    """Of a user's own map, only the demo is changed."""
    change = _mutate_map if not own_map and draw(chance(0.4)) else _mutate_inputs
    return change(draw, Scenario(case, features))


def _mutate_inputs(draw: DrawFn, scenario: Scenario) -> Case:
    """Keep the demo's beginning, and change what follows, a stretch of it, or the difficulty."""
    demo = scenario.case.demo
    style = draw(integers(0, 5))
    if style == 5:
        return replace(scenario.case, demo=scenario.with_difficulty(draw, demo))
    size = demo.tic_size
    cut = max(draw(integers(0, demo.tics)), draw(integers(0, demo.tics))) * size
    if style < 3:
        tics, rest = draw(integers(40, 250)), b""
    else:
        # A few other tics shift the timing and the random numbers of all that follows.
        cut = draw(integers(0, cut // size)) * size
        tics, rest = draw(integers(1, 12)), demo.body[cut + draw(integers(0, 7)) * size :]
    fresh = scenario.joined(draw, [scenario.inputs(draw, tics).finish() for _ in demo.players])
    body = (demo.body[:cut] + fresh + rest)[: max(_LONGEST * size, len(demo.body))]
    return replace(scenario.case, demo=replace(demo, body=body))


def _change_thing(draw: DrawFn, game_map: EditableMap, scenario: Scenario) -> EditableMap:
    things = list(game_map.things)
    index = draw(integers(0, len(things) - 1))
    thing = things[index]
    kinds = [editor.PICKUPS, editor.WEAPONS, (editor.BARREL,)]
    if "monsters" in scenario.features:
        commercial = is_commercial(scenario.case.iwad)
        kinds += [editor.DOOM2_MONSTERS if commercial else editor.DOOM_MONSTERS] * 2
    family = next((family for family in kinds if thing.type in family), None)
    if family and draw(chance(0.5)):
        things[index] = thing._replace(type=pick(draw, family))
    elif thing.type in editor.PLAYER_STARTS:
        things.append(thing._replace(type=pick(draw, editor.PICKUPS)))
    elif draw(chance(0.5)):
        east, north = picks(draw, around(8), around(8))
        things[index] = thing._replace(x=thing.x + east, y=thing.y + north)
    else:
        other = pick(draw, things)
        x, y = (thing.x + other.x) // 2, (thing.y + other.y) // 2
        things.append(thing._replace(x=x, y=y, type=pick(draw, pick(draw, kinds))))
    return replace(game_map, things=tuple(things))


def _change_special(draw: DrawFn, game_map: EditableMap) -> EditableMap:
    """Swap a special for one with the same effect and trigger."""
    lines = list(game_map.lines)
    if with_special := [i for i, line in enumerate(lines) if line.special in editor.LINE_SPECIALS]:
        index = pick(draw, with_special)
        kind = editor.LINE_SPECIALS[lines[index].special]
        alike = [n for n in editor.SPECIALS_OF[kind[0]] if editor.LINE_SPECIALS[n] == kind]
        lines[index] = lines[index]._replace(special=pick(draw, alike))
    return replace(game_map, lines=tuple(lines))


def _change_field(draw: DrawFn, game_map: EditableMap) -> EditableMap:
    """Give one field of a generalised line another value."""
    lines = list(game_map.lines)
    kinds = [(i, kind) for i, it in enumerate(lines) if (kind := generalised_type(it.special))]
    if kinds:
        index, kind = pick(draw, kinds)
        mask, bits = picks(draw, kind.fields, kind.numbers)
        lines[index] = lines[index]._replace(special=lines[index].special & ~mask | bits & mask)
    return replace(game_map, lines=tuple(lines))


def _mutate_map(draw: DrawFn, scenario: Scenario) -> Case:
    """Keep the demo and the map's shape, and change some things or a special."""
    case = scenario.case
    name = map_name(case.iwad, case.demo.episode, case.demo.map)
    game_map = read_map(case.files[-1], name, boom=case.demo.boom is not None)
    if draw(chance(0.3)):
        game_map = _change_special(draw, game_map)
    if case.demo.boom:
        game_map = _change_field(draw, game_map)
    for _ in range(draw(integers(1, 3))):
        game_map = _change_thing(draw, game_map, scenario)
    return replace(case, files=(pack_level(game_map, case.iwad, case.demo),))
