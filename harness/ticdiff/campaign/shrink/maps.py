"""Passes that take parts out of the map."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ticdiff.campaign.shrink.draft import PLAIN_THING_FLAGS, PLAIN_THINGS, Draft, plainness
from ticdiff.campaign.shrink.floorplan import distance, islands, sectors_by_distance
from ticdiff.campaign.shrink.search import PLAYER_STARTS, Search
from ticdiff.formats.level import NO_SIDE, MapSector
from ticdiff.generate.blueprint import IMPASSABLE, TWO_SIDED, WALL_TEXTURE, Blueprint, Line

_SKY, _FLAT = "F_SKY1", "FLOOR4_8"


def drop_other_files(search: Search) -> None:
    """Do without the patch, the maps that are not played and the user's PWADs."""
    search.attempt(replace(search.draft, base=replace(search.draft.base, deh=None, dehlump=False)))
    if not search.draft.names:
        return
    search.attempt(replace(search.draft, others={}))
    search.attempt(search.draft.with_map(replace(search.draft.map, uneven_switches=False)))
    for name in reversed(search.draft.names):
        draft = search.draft
        if len(draft.names) > 1 and _is_spare(search, name):
            search.attempt(replace(draft, names=tuple(it for it in draft.names if it != name)))
    for wad in search.draft.base.files:
        files = tuple(other for other in search.draft.base.files if other is not wad)
        draft = replace(search.draft, base=replace(search.draft.base, files=files))
        if not search.attempt(draft):
            search.attempt(draft.with_map(with_stock_textures(draft.map)))


def _is_spare(search: Search, name: str) -> bool:
    """Whether the demo stays off a map. Without ours it would go on in the IWAD's, a large one."""
    rows = search.finding.traces[search.finding.references[0]].rows
    demo = search.draft.demo
    visited = {(demo.episode, demo.map)}
    if {"episode", "map"} <= set(rows.columns):
        columns = [rows.columns.index("episode"), rows.columns.index("map")]
        played = rows.rows(0, search.tics * len(demo.players))[:, columns]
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


def drop_things(search: Search) -> None:
    """Remove things, the farthest from the difference first."""

    def removable() -> list[int]:
        things, (x, y) = search.draft.map.things, search.focus()
        last = {thing.type: index for index, thing in enumerate(things)}
        starts = {last.get(PLAYER_STARTS[player]) for player in search.draft.demo.players}
        others = [index for index in range(len(things)) if index not in starts]
        return sorted(others, key=lambda it: abs(things[it].x - x) + abs(things[it].y - y))

    search.remove(
        removable, lambda gone: search.draft.with_map(search.draft.map.without_things(gone))
    )


def plain_things(search: Search) -> None:
    """Put a commoner thing in each one's place. What is left then says which kinds matter."""
    for index in range(len(search.draft.map.things)) if search.thorough else ():
        things = search.draft.map.things
        thing = things[index]
        for kind in (
            PLAIN_THINGS[: plainness(thing.type)] if thing.type not in PLAYER_STARTS else ()
        ):
            changed = (*things[:index], thing._replace(type=kind), *things[index + 1 :])
            if search.attempt(search.draft.with_map(replace(search.draft.map, things=changed))):
                break


def drop_sectors(search: Search) -> None:
    """Wall sectors off, the farthest from the difference first."""
    search.remove(
        lambda: sectors_by_distance(search.draft.map, search.focus()),
        lambda gone: search.reshaped(search.draft.map.without_sectors(gone)),
    )


def merge_sectors(search: Search) -> None:
    """Make a sector part of its neighbour, or the neighbour part of it."""
    if not search.thorough:
        return
    done = 0
    while done < len(pairs := _neighbours(search.draft.map)):
        done += not search.attempt(search.reshaped(search.draft.map.merge_sectors(*pairs[done])))


def _neighbours(blueprint: Blueprint) -> list[tuple[int, int]]:
    pairs = {(it.front, it.back) for it in blueprint.lines if it.back not in (NO_SIDE, it.front)}
    return sorted(pairs | {(back, front) for front, back in pairs})


def drop_islands(search: Search) -> None:
    """Remove pillars, and lines that have one sector on both sides."""

    def groups() -> list[list[int]]:
        lines = search.draft.map.lines
        loose = [[index] for index, line in enumerate(lines) if line.front == line.back]
        return islands(search.draft.map)[1:] + loose

    def without(gone: Sequence[list[int]]) -> Draft | None:
        return search.reshaped(search.draft.map.without_lines(i for group in gone for i in group))

    search.remove(groups, without)


def drop_vertices(search: Search) -> None:
    """Make one line of two, the farthest from the difference first."""

    def ends() -> list[tuple[int, int]]:
        focus = search.focus()
        lines = sorted(search.draft.map.lines, key=lambda line: distance(line, focus))
        return list(dict.fromkeys((line.x2, line.y2) for line in lines))

    def without(vertices: Sequence[tuple[int, int]]) -> Draft | None:
        blueprint = search.draft.map
        for vertex in vertices:
            ending = [index for index, line in enumerate(blueprint.lines) if line[2:4] == vertex]
            if ending:
                blueprint = blueprint.join_lines(ending[0])
        return search.reshaped(blueprint)

    search.remove(ends, without)


def plain_map(search: Search) -> None:
    """Clear whatever is special about the lines, sectors, things, nodes, blockmap and REJECT."""
    search.attempt(search.draft.with_map(replace(search.draft.map, reject=None)))
    search.attempt(search.draft.with_map(replace(search.draft.map, origin=None)))
    search.attempt(search.draft.with_map(replace(search.draft.map, partitions=())))
    for plain_line in _PLAIN_LINES:
        search.remove(partial(_odd_lines, search, plain_line), partial(_lines, search, plain_line))
    for plain in _PLAIN_SECTORS:
        search.remove(partial(_odd_sectors, search, plain), partial(_sectors, search, plain))
    things = tuple(thing._replace(flags=PLAIN_THING_FLAGS) for thing in search.draft.map.things)
    search.attempt(search.draft.with_map(replace(search.draft.map, things=things)))


_PLAIN_LINES: tuple[Callable[[Line], Line], ...] = (
    lambda line: line._replace(special=0, tag=0),
    lambda line: line._replace(flags=line.flags & (IMPASSABLE | TWO_SIDED)),
)
_PLAIN_SECTORS: tuple[Callable[[MapSector], MapSector], ...] = (
    lambda sector: sector._replace(special=0),
    lambda sector: sector._replace(tag=0),
    lambda sector: sector._replace(floor=0, ceiling=128),
)


def _odd_lines(search: Search, plain: Callable[[Line], Line]) -> list[int]:
    return [index for index, line in enumerate(search.draft.map.lines) if plain(line) != line]


def _lines(search: Search, plain: Callable[[Line], Line], chosen: Sequence[int]) -> Draft:
    lines = list(search.draft.map.lines)
    for index in chosen:
        lines[index] = plain(lines[index])
    return search.draft.with_map(replace(search.draft.map, lines=tuple(lines)))


def _odd_sectors(search: Search, plain: Callable[[MapSector], MapSector]) -> list[int]:
    return [index for index, it in enumerate(search.draft.map.sectors) if plain(it) != it]


def _sectors(
    search: Search, plain: Callable[[MapSector], MapSector], chosen: Sequence[int]
) -> Draft:
    sectors = list(search.draft.map.sectors)
    for index in chosen:
        sectors[index] = plain(sectors[index])
    return search.draft.with_map(replace(search.draft.map, sectors=tuple(sectors)))
