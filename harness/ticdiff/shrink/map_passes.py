"""Passes that take parts out of the map."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ticdiff.formats.level import NO_SIDE, MapSector
from ticdiff.generate.blueprint import IMPASSABLE, TWO_SIDED, WALL_TEXTURE, Blueprint, Line
from ticdiff.shrink.candidate import PLAIN_THING_FLAGS, PLAIN_THINGS, Candidate, plainness
from ticdiff.shrink.geometry import distance, islands, sectors_by_distance
from ticdiff.shrink.shrinker import PLAYER_STARTS, Shrinker

_SKY, _FLAT = "F_SKY1", "FLOOR4_8"


def drop_other_files(shrinker: Shrinker) -> None:
    """Do without the patch, the maps that are not played and the user's PWADs."""
    shrinker.attempt(
        replace(shrinker.best, base=replace(shrinker.best.base, deh=None, dehlump=False))
    )
    if not shrinker.best.names:
        return
    shrinker.attempt(replace(shrinker.best, others={}))
    shrinker.attempt(shrinker.best.with_map(replace(shrinker.best.map, uneven_switches=False)))
    for name in reversed(shrinker.best.names):
        candidate = shrinker.best
        if len(candidate.names) > 1 and _is_spare(shrinker, name):
            shrinker.attempt(
                replace(candidate, names=tuple(it for it in candidate.names if it != name))
            )
    for wad in shrinker.best.base.files:
        files = tuple(other for other in shrinker.best.base.files if other is not wad)
        candidate = replace(shrinker.best, base=replace(shrinker.best.base, files=files))
        if not shrinker.attempt(candidate):
            shrinker.attempt(candidate.with_map(with_stock_textures(candidate.map)))


def _is_spare(shrinker: Shrinker, name: str) -> bool:
    """Whether the demo stays off a map. Without ours it would go on in the IWAD's, a large one."""
    rows = shrinker.finding.traces[shrinker.finding.references[0]].rows
    demo = shrinker.best.demo
    visited = {(demo.episode, demo.map)}
    if {"episode", "map"} <= set(rows.columns):
        columns = [rows.columns.index("episode"), rows.columns.index("map")]
        played = rows.rows(0, shrinker.tics * len(demo.players))[:, columns]
        visited |= {(episode, number) for episode, number in played.tolist()}
    return all(
        name not in (f"MAP{number:02}", f"E{episode}M{number}") for episode, number in visited
    )


def with_stock_textures(blueprint: Blueprint) -> Blueprint:
    """The map with textures and flats that every IWAD has."""

    def stock(textures: tuple[str, str, str]) -> tuple[str, str, str]:
        upper, lower, middle = (name if name == "-" else WALL_TEXTURE for name in textures)
        return upper, lower, middle

    lines = (
        it._replace(front_textures=stock(it.front_textures), back_textures=stock(it.back_textures))
        for it in blueprint.lines
    )
    sectors = (
        it._replace(floor_flat=_FLAT, ceiling_flat=_SKY if it.ceiling_flat == _SKY else _FLAT)
        for it in blueprint.sectors
    )
    return replace(blueprint, lines=tuple(lines), sectors=tuple(sectors))


def drop_things(shrinker: Shrinker) -> None:
    """Remove things, the farthest from the difference first."""

    def removable() -> list[int]:
        things, (x, y) = shrinker.best.map.things, shrinker.focus()
        last = {thing.type: index for index, thing in enumerate(things)}
        starts = {last.get(PLAYER_STARTS[player]) for player in shrinker.best.demo.players}
        others = [index for index in range(len(things)) if index not in starts]
        return sorted(others, key=lambda it: abs(things[it].x - x) + abs(things[it].y - y))

    shrinker.remove(
        removable, lambda gone: shrinker.best.with_map(shrinker.best.map.without_things(gone))
    )


def plain_things(shrinker: Shrinker) -> None:
    """Put a commoner thing in each one's place. What is left then says which kinds matter."""
    for index in range(len(shrinker.best.map.things)) if shrinker.thorough else ():
        things = shrinker.best.map.things
        thing = things[index]
        for kind in (
            PLAIN_THINGS[: plainness(thing.type)] if thing.type not in PLAYER_STARTS else ()
        ):
            changed = (*things[:index], thing._replace(type=kind), *things[index + 1 :])
            if shrinker.attempt(shrinker.best.with_map(replace(shrinker.best.map, things=changed))):
                break


def drop_sectors(shrinker: Shrinker) -> None:
    """Wall sectors off, the farthest from the difference first."""
    shrinker.remove(
        lambda: sectors_by_distance(shrinker.best.map, shrinker.focus()),
        lambda gone: shrinker.reshaped(shrinker.best.map.without_sectors(gone)),
    )


def merge_sectors(shrinker: Shrinker) -> None:
    """Make a sector part of its neighbour, or the neighbour part of it."""
    if not shrinker.thorough:
        return
    done = 0
    while done < len(pairs := _neighbours(shrinker.best.map)):
        done += not shrinker.attempt(
            shrinker.reshaped(shrinker.best.map.merge_sectors(*pairs[done]))
        )


def _neighbours(blueprint: Blueprint) -> list[tuple[int, int]]:
    pairs = {(it.front, it.back) for it in blueprint.lines if it.back not in (NO_SIDE, it.front)}
    return sorted(pairs | {(back, front) for front, back in pairs})


def drop_islands(shrinker: Shrinker) -> None:
    """Remove pillars, and lines that have one sector on both sides."""

    def groups() -> list[list[int]]:
        lines = shrinker.best.map.lines
        loose = [[index] for index, line in enumerate(lines) if line.front == line.back]
        return islands(shrinker.best.map)[1:] + loose

    def without(gone: Sequence[list[int]]) -> Candidate | None:
        return shrinker.reshaped(
            shrinker.best.map.without_lines(i for group in gone for i in group)
        )

    shrinker.remove(groups, without)


def drop_vertices(shrinker: Shrinker) -> None:
    """Make one line of two, the farthest from the difference first."""

    def ends() -> list[tuple[int, int]]:
        focus = shrinker.focus()
        lines = sorted(shrinker.best.map.lines, key=lambda line: distance(line, focus))
        return list(dict.fromkeys((line.x2, line.y2) for line in lines))

    def without(vertices: Sequence[tuple[int, int]]) -> Candidate | None:
        blueprint = shrinker.best.map
        for vertex in vertices:
            ending = [index for index, line in enumerate(blueprint.lines) if line[2:4] == vertex]
            if ending:
                blueprint = blueprint.join_lines(ending[0])
        return shrinker.reshaped(blueprint)

    shrinker.remove(ends, without)


def plain_map(shrinker: Shrinker) -> None:
    """Clear whatever is special about the lines, sectors, things, nodes, blockmap and REJECT."""
    shrinker.attempt(shrinker.best.with_map(replace(shrinker.best.map, reject=None)))
    shrinker.attempt(shrinker.best.with_map(replace(shrinker.best.map, origin=None)))
    shrinker.attempt(shrinker.best.with_map(replace(shrinker.best.map, partitions=())))
    for plain_line in _PLAIN_LINES:
        shrinker.remove(
            partial(_odd_lines, shrinker, plain_line), partial(_lines, shrinker, plain_line)
        )
    for plain in _PLAIN_SECTORS:
        shrinker.remove(partial(_odd_sectors, shrinker, plain), partial(_sectors, shrinker, plain))
    things = tuple(thing._replace(flags=PLAIN_THING_FLAGS) for thing in shrinker.best.map.things)
    shrinker.attempt(shrinker.best.with_map(replace(shrinker.best.map, things=things)))


_PLAIN_LINES: tuple[Callable[[Line], Line], ...] = (
    lambda line: line._replace(special=0, tag=0),
    lambda line: line._replace(flags=line.flags & (IMPASSABLE | TWO_SIDED)),
)
_PLAIN_SECTORS: tuple[Callable[[MapSector], MapSector], ...] = (
    lambda sector: sector._replace(special=0),
    lambda sector: sector._replace(tag=0),
    lambda sector: sector._replace(floor=0, ceiling=128),
)


def _odd_lines(shrinker: Shrinker, plain: Callable[[Line], Line]) -> list[int]:
    return [index for index, line in enumerate(shrinker.best.map.lines) if plain(line) != line]


def _lines(shrinker: Shrinker, plain: Callable[[Line], Line], chosen: Sequence[int]) -> Candidate:
    lines = list(shrinker.best.map.lines)
    for index in chosen:
        lines[index] = plain(lines[index])
    return shrinker.best.with_map(replace(shrinker.best.map, lines=tuple(lines)))


def _odd_sectors(shrinker: Shrinker, plain: Callable[[MapSector], MapSector]) -> list[int]:
    return [index for index, it in enumerate(shrinker.best.map.sectors) if plain(it) != it]


def _sectors(
    shrinker: Shrinker, plain: Callable[[MapSector], MapSector], chosen: Sequence[int]
) -> Candidate:
    sectors = list(shrinker.best.map.sectors)
    for index in chosen:
        sectors[index] = plain(sectors[index])
    return shrinker.best.with_map(replace(shrinker.best.map, sectors=tuple(sectors)))
