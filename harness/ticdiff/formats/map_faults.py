"""The references in a map that lead nowhere. Vanilla would follow them into other memory."""

from typing import Final

from mypy_extensions import i64

from ticdiff.formats.map_records import BLOCKMAP_HEADER, NO_SIDE, SUBSECTOR_BIT, MapRecords

MAX_NODE_DEPTH: Final = 400
"""Real trees are a few dozen deep. Sight recurses once per level."""


def first_fault(it: MapRecords) -> str:
    """What is wrong with a map, in words that follow its name, or an empty string."""
    if not it.subsectors.count or not it.segs.count:
        return "is a nodeless map: run a node builder on it"
    if it.blockmap.count < BLOCKMAP_HEADER or min(it.blockmap.word(2), it.blockmap.word(3)) < 0:
        return "has no blockmap: run a node builder on it"
    for line in range(it.lines.count):
        start, end = it.line_vertices(line)
        if not (it.vertices.has(start) and it.vertices.has(end)):
            return f"is damaged: line {line} has a vertex that does not exist"
        front, back = it.line_sides(line)
        if not (_is_side(it, front) and (back == NO_SIDE or _is_side(it, back))):
            return f"is damaged: line {line} has a side or a sector that does not exist"
    for seg in range(it.segs.count):
        line, side = it.seg_line_and_side(seg)
        if not (it.lines.has(line) and (side == 0 or (side == 1 and it.line_sides(line)[1] >= 0))):
            return f"is damaged: seg {seg} lies on a line or a side that does not exist"
    for subsector in range(it.subsectors.count):
        count, first = it.subsector_count_and_first(subsector)
        if count < 0 or not 0 <= first <= it.segs.count - max(count, 1):
            return f"is damaged: subsector {subsector} has segs that do not exist"
    return _tree_fault(it)


def _is_side(it: MapRecords, side: i64) -> bool:
    return it.sides.has(side) and it.sectors.has(it.side_sector(side))


def _tree_fault(it: MapRecords) -> str:
    layer: set[int] = {it.nodes.count - 1} if it.nodes.count else set()
    for _ in range(MAX_NODE_DEPTH):
        below: set[int] = set()
        for node in layer:
            for child in it.node_children(node):
                if child < SUBSECTOR_BIT:
                    below.add(child)
                elif not it.subsectors.has(child - SUBSECTOR_BIT):
                    return "is damaged: a node leads to a subsector that does not exist"
        if not below:
            return ""
        if max(below) >= it.nodes.count:
            return "is damaged: a node leads to a node that does not exist"
        layer = below
    return f"is damaged: its nodes form a loop, or are over {MAX_NODE_DEPTH} deep"
