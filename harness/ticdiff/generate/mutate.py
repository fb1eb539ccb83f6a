"""Small changes to a case that reached something rare, in the hope of reaching what lies beyond."""

from dataclasses import replace

from ticdiff.case import Case
from ticdiff.formats.version import map_name
from ticdiff.generate import catalog
from ticdiff.generate.blueprint import Blueprint, read_blueprint
from ticdiff.generate.dice import Dice
from ticdiff.generate.pilot import interleave
from ticdiff.generate.stage import Stage, pack_level

LONGEST = 1400


def mutate_inputs(dice: Dice, stage: Stage) -> Case:
    """Keep the demo's beginning, and change what follows, a stretch of it, or the difficulty."""
    demo = stage.case.demo
    style = dice.below(6)
    if style == 5:
        return replace(stage.case, demo=stage.with_difficulty(dice, demo))
    size = demo.tic_size
    cut = max(dice.below(demo.tics + 1), dice.below(demo.tics + 1)) * size
    if style < 3:
        tics, rest = dice.between(40, 250), b""
    else:
        # A few other tics shift the timing and the random numbers of all that follows.
        cut = dice.below(cut // size + 1) * size
        tics, rest = dice.between(1, 12), demo.body[cut + dice.below(8) * size :]
    fresh = interleave([stage.pilot(dice, tics).finish() for _ in demo.players])
    body = (demo.body[:cut] + fresh + rest)[: max(LONGEST * size, len(demo.body))]
    return replace(stage.case, demo=replace(demo, body=body))


def _change_thing(dice: Dice, blueprint: Blueprint, stage: Stage) -> Blueprint:
    things = list(blueprint.things)
    index = dice.below(len(things))
    thing = things[index]
    kinds = [catalog.PICKUPS, catalog.WEAPONS, (catalog.BARREL,)]
    if "monsters" in stage.features:
        commercial = "MAP01" in stage.case.iwad.index
        kinds += [catalog.DOOM2_MONSTERS if commercial else catalog.DOOM_MONSTERS] * 2
    family = next((family for family in kinds if thing.type in family), None)
    if family and dice.chance(0.5):
        things[index] = thing._replace(type=dice.pick(family))
    elif thing.type in catalog.PLAYER_STARTS:
        things.append(thing._replace(type=dice.pick(catalog.PICKUPS)))
    elif dice.chance(0.5):
        things[index] = thing._replace(x=thing.x + dice.around(8), y=thing.y + dice.around(8))
    else:
        other = dice.pick(things)
        x, y = (thing.x + other.x) // 2, (thing.y + other.y) // 2
        things.append(thing._replace(x=x, y=y, type=dice.pick(dice.pick(kinds))))
    return replace(blueprint, things=tuple(things))


def _change_special(dice: Dice, blueprint: Blueprint) -> Blueprint:
    """Swap a special for one with the same effect and trigger."""
    lines = list(blueprint.lines)
    if wired := [i for i, line in enumerate(lines) if line.special in catalog.LINE_SPECIALS]:
        index = dice.pick(wired)
        kind = catalog.LINE_SPECIALS[lines[index].special]
        alike = [n for n in catalog.SPECIALS_OF[kind[0]] if catalog.LINE_SPECIALS[n] == kind]
        lines[index] = lines[index]._replace(special=dice.pick(alike))
    return replace(blueprint, lines=tuple(lines))


def mutate_map(dice: Dice, stage: Stage) -> Case:
    """Keep the demo and the map's shape, and change some things or a special."""
    case = stage.case
    name = map_name(case.iwad, case.demo.episode, case.demo.map)
    blueprint = read_blueprint(case.files[-1], name)
    if dice.chance(0.3):
        blueprint = _change_special(dice, blueprint)
    for _ in range(dice.between(1, 3)):
        blueprint = _change_thing(dice, blueprint, stage)
    return replace(case, files=(pack_level(blueprint, case.iwad, case.demo),))
