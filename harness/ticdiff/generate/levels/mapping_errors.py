"""Errors that mappers make and that vanilla plays all the same. Any kind of map may get one."""

from ticdiff.engine.core import flags
from ticdiff.engine.core.definitions import Definitions
from ticdiff.formats.level import MapThing
from ticdiff.formats.map_records import NO_SIDE
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import SIGNS, chance, integers, odds, pick, picks
from ticdiff.generate.levels.editable_map import TWO_SIDED
from ticdiff.generate.levels.map_draft import MapDraft
from ticdiff.generate.patches.common import write_patch

_PLACING_FLAGS = (flags.SPAWN_CEILING, flags.NO_CLIP, flags.SPAWN_CEILING, flags.TELEPORT)
_NEAR = 4000
_FROM_DOOM2 = (*sorted({*editor.DOOM2_MONSTERS} - {*editor.DOOM_MONSTERS}), editor.BRAIN)


def _unmarked_opening(draft: MapDraft) -> None:
    """A line with two sides but not the flag. Things walk through it; sight and shots stop."""
    if openings := [n for n, line in enumerate(draft.lines) if line.back != NO_SIDE]:
        number = pick(draft.draw, openings)
        line = draft.lines[number]
        draft.lines[number] = line._replace(flags=line.flags & ~TWO_SIDED)


def _monster_outside(draft: MapDraft) -> None:
    """A monster just beyond the last wall, and so often beyond the blockmap."""
    draw, way = draft.draw, pick(draft.draw, SIGNS)
    x, y = max((line[:2] for line in draft.lines), key=lambda corner: way * corner[0])
    if draft.allows("monsters") and max(abs(x), abs(y)) < _NEAR:
        x += way * draw(integers(24, 100))
        draft.put(pick(draw, editor.FRAIL_MONSTERS), x, y, 90 + 90 * way)


def flag_patch(draft: MapDraft, probability: float) -> bytes | None:
    """At times, a patch by which the map's things pass walls and lines, or start on the ceiling."""
    draw = draft.draw
    if not draft.game.patches or not draw(chance(probability)):
        return None
    kinds = {thing.type for thing in draft.things}
    return write_patch(
        f"Thing {info.kind + 1}\nBits = {info.flags ^ pick(draw, _PLACING_FLAGS)}"
        for info in Definitions().things
        if info.editor_number in kinds
    )


def add_error(draft: MapDraft) -> None:
    opening, thing, monster, starts = picks(draft.draw, *map(odds, (0.053, 0.028, 0.03, 0.1)))
    if opening:
        _unmarked_opening(draft)
    elif thing:
        draft.put(pick(draft.draw, (0, -1)), 0, 0)
    if monster:
        _monster_outside(draft)
    if starts and draft.game.deathmatch:
        draft.things[:] = [it for it in draft.things if it.type not in editor.PLAYER_STARTS[1:]]


def with_foreign_monster(draft: MapDraft, things: list[MapThing]) -> list[MapThing]:
    """Rarely, in the first Doom, a monster of the second. No thing after it is loaded."""
    draw = draft.draw
    if draft.game.commercial or not draft.allows("monsters") or not draw(chance(0.05)):
        return things
    last = things[-1]
    return [*things, last._replace(type=pick(draw, _FROM_DOOM2)), last._replace(type=editor.BONUS)]
