"""Mistakes that mappers make and that vanilla plays all the same. Any kind of map may get one."""

from ticdiff.engine.core import flags
from ticdiff.engine.core.definitions import Definitions
from ticdiff.formats.level import NO_SIDE, MapThing
from ticdiff.generate import catalog
from ticdiff.generate.blueprint import TWO_SIDED
from ticdiff.generate.draft import Draft
from ticdiff.generate.patches import write_patch

_PLACING_FLAGS = (flags.SPAWN_CEILING, flags.NO_CLIP, flags.SPAWN_CEILING, flags.TELEPORT)
_NEAR = 4000
_FROM_DOOM2 = (*sorted({*catalog.DOOM2_MONSTERS} - {*catalog.DOOM_MONSTERS}), catalog.BRAIN)


def _unmarked_opening(draft: Draft) -> None:
    """A line with two sides but not the flag. Things walk through it; sight and shots stop."""
    if openings := [n for n, line in enumerate(draft.lines) if line.back != NO_SIDE]:
        number = draft.dice.pick(openings)
        line = draft.lines[number]
        draft.lines[number] = line._replace(flags=line.flags & ~TWO_SIDED)


def _no_starts_for_cooperation(draft: Draft) -> None:
    if draft.game.deathmatch:
        draft.things[:] = [it for it in draft.things if it.type not in catalog.PLAYER_STARTS[1:]]


def _thing_of_no_type(draft: Draft) -> None:
    draft.put(draft.dice.pick((0, -1)), 0, 0)


def _monster_outside(draft: Draft) -> None:
    """A monster just beyond the last wall, and so often beyond the blockmap."""
    dice, way = draft.dice, draft.dice.sign()
    x, y = max((line[:2] for line in draft.lines), key=lambda corner: way * corner[0])
    if draft.has("monsters") and max(abs(x), abs(y)) < _NEAR:
        x += way * dice.between(24, 100)
        draft.put(dice.pick(catalog.FRAIL_MONSTERS), x, y, 90 + 90 * way)


def flag_patch(draft: Draft, probability: float) -> bytes | None:
    """At times, a patch by which the map's things pass walls and lines, or start on the ceiling."""
    dice = draft.dice
    if not draft.game.patches or not dice.chance(probability):
        return None
    kinds = {thing.type for thing in draft.things}
    return write_patch(
        f"Thing {info.kind + 1}\nBits = {info.flags ^ dice.pick(_PLACING_FLAGS)}"
        for info in Definitions().things
        if info.editor_number in kinds
    )


def add_flaw(draft: Draft) -> None:
    dice = draft.dice
    if dice.chance(0.08):
        dice.pick((_unmarked_opening, _unmarked_opening, _thing_of_no_type))(draft)
    if dice.chance(0.03):
        _monster_outside(draft)
    if dice.chance(0.1):
        _no_starts_for_cooperation(draft)


def with_foreign_monster(draft: Draft, things: list[MapThing]) -> list[MapThing]:
    """Rarely, in the first Doom, a monster of the second. No thing after it is loaded."""
    dice = draft.dice
    if draft.game.commercial or not draft.has("monsters") or not dice.chance(0.05):
        return things
    last = things[-1]
    return [*things, last._replace(type=dice.pick(_FROM_DOOM2)), last._replace(type=catalog.BONUS)]
