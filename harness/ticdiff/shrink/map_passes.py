"""Passes that take parts out of the map."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from ticdiff.formats.map_records import NO_SIDE
from ticdiff.formats.version import map_name
from ticdiff.generate.editor_numbers import PLAYER_STARTS
from ticdiff.generate.levels.editable_map import IMPASSABLE, TWO_SIDED, EditableMap, Point
from ticdiff.shrink.candidate import PLAIN_THING_FLAGS, PLAIN_THINGS, Candidate, plainness
from ticdiff.shrink.geometry import distance, sectors_by_distance
from ticdiff.shrink.map_edits import (
    merged_sectors,
    with_lines,
    with_stock_textures,
    without_sectors,
    without_things,
    without_vertex,
)
from ticdiff.shrink.shrinker import Shrinker

_PLAIN: tuple[tuple[str, Callable[[Any], Any]], ...] = (
    ("lines", lambda line: line._replace(special=0, tag=0)),
    ("lines", lambda line: line._replace(flags=line.flags & (IMPASSABLE | TWO_SIDED))),
    ("sectors", lambda sector: sector._replace(special=0)),
    ("sectors", lambda sector: sector._replace(tag=0)),
    ("sectors", lambda sector: sector._replace(floor=0, ceiling=128)),
    ("things", lambda thing: thing._replace(flags=PLAIN_THING_FLAGS)),
)


def drop_other_files(shrinker: Shrinker) -> None:
    """Do without the patch, the maps that are not played and the user's PWADs."""
    shrinker.attempt(shrinker.best.with_base(deh=None, dehlump=False))
    if not shrinker.best.names:
        return
    shrinker.attempt(replace(shrinker.best, others={}))
    for name in reversed(shrinker.best.names):
        names = tuple(it for it in shrinker.best.names if it != name)
        # Without ours, a demo that gets there would go on in the IWAD's map, a large one.
        if names and name not in _maps_played(shrinker):
            shrinker.attempt(replace(shrinker.best, names=names))
    for wad in shrinker.best.base.files:
        files = tuple(other for other in shrinker.best.base.files if other is not wad)
        candidate = shrinker.best.with_base(files=files)
        if not shrinker.attempt(candidate):
            shrinker.attempt(replace(candidate, map=with_stock_textures(candidate.map)))


def _maps_played(shrinker: Shrinker) -> set[str]:
    rows, demo = shrinker.reference_trace.rows, shrinker.best.demo
    levels = {(demo.episode, demo.map)}
    if {"episode", "map"} <= set(rows.columns):
        played = rows.frame(0, shrinker.tics * len(demo.players))
        levels.update(zip(played["episode"], played["map"], strict=True))
    return {map_name(shrinker.best.base.iwad, *level) for level in levels}


def drop_things(shrinker: Shrinker) -> None:
    """Remove things, the farthest from the difference first."""

    def removable() -> list[int]:
        things, (x, y) = shrinker.best.map.things, shrinker.focus()
        starts = set(map(shrinker.best.start, shrinker.best.demo.players))
        others = [index for index in range(len(things)) if index not in starts]
        return sorted(others, key=lambda it: abs(things[it].x - x) + abs(things[it].y - y))

    shrinker.remove(
        removable, lambda gone: replace(shrinker.best, map=without_things(shrinker.best.map, gone))
    )


def plain_things(shrinker: Shrinker) -> None:
    """Put a commoner thing in each one's place. What is left then says which kinds matter."""
    for index, thing in enumerate(shrinker.best.map.things):
        if shrinker.thorough and thing.type not in PLAYER_STARTS:
            for kind in PLAIN_THINGS[: plainness(thing.type)]:
                if shrinker.attempt(shrinker.best.with_thing(index, thing._replace(type=kind))):
                    break


def drop_sectors(shrinker: Shrinker) -> None:
    """Wall sectors off, the farthest from the difference first."""
    shrinker.remove(
        lambda: sectors_by_distance(shrinker.best.map, shrinker.focus()),
        lambda gone: shrinker.reshaped(without_sectors(shrinker.best.map, gone)),
    )


def merge_sectors(shrinker: Shrinker) -> None:
    """Make one sector of two neighbours. Merged with itself, a sector loses the lines inside it."""
    if not shrinker.thorough:
        return
    done = 0
    while done < len(pairs := _neighbours(shrinker.best.map)):
        merged = merged_sectors(shrinker.best.map, *pairs[done])
        done += not shrinker.attempt(shrinker.reshaped(merged))


def _neighbours(level: EditableMap) -> list[tuple[int, int]]:
    pairs = {(it.front, it.back) for it in level.lines if it.back != NO_SIDE}
    return sorted(pairs | {(back, front) for front, back in pairs})


def drop_loose_lines(shrinker: Shrinker) -> None:
    """Remove lines that have one sector on both sides, such as a row of walk-over lines."""

    def without(gone: Sequence[int]) -> Candidate | None:
        level = shrinker.best.map
        left = [line for number, line in enumerate(level.lines) if number not in gone]
        return shrinker.reshaped(with_lines(level, left))

    shrinker.remove(
        lambda: [n for n, it in enumerate(shrinker.best.map.lines) if it.front == it.back], without
    )


def drop_vertices(shrinker: Shrinker) -> None:
    """Make one line of two and remove pillars, the farthest from the difference first."""

    def ends() -> list[Point]:
        focus = shrinker.focus()
        lines = sorted(shrinker.best.map.lines, key=lambda line: distance(line, focus))
        return list(dict.fromkeys((line.x2, line.y2) for line in lines))

    shrinker.remove(
        ends, lambda gone: shrinker.reshaped(reduce(without_vertex, gone, shrinker.best.map))
    )


def plain_map(shrinker: Shrinker) -> None:
    """Clear whatever is special about the lines, sectors, things, nodes, blockmap and REJECT."""
    shrinker.attempt(shrinker.best.with_map(uneven_switches=False))
    shrinker.attempt(shrinker.best.with_map(reject=None))
    shrinker.attempt(shrinker.best.with_map(origin=None))
    shrinker.attempt(shrinker.best.with_map(partitions=()))
    for records, plain in _PLAIN:
        _make_plain(shrinker, records, plain)


def _make_plain(shrinker: Shrinker, records: str, plain: Callable[[Any], Any]) -> None:
    def not_plain() -> list[int]:
        return [n for n, it in enumerate(getattr(shrinker.best.map, records)) if plain(it) != it]

    def made_plain(chosen: Sequence[int]) -> Candidate:
        changed = list(getattr(shrinker.best.map, records))
        for index in chosen:
            changed[index] = plain(changed[index])
        return shrinker.best.with_map(**{records: tuple(changed)})

    shrinker.remove(not_plain, made_plain)
