"""The BSP tree: partitions that cut a map into convex leaves."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import INT_MIN, UNIT, Fixed, wrap
from ticdiff.formats.map_records import NO_SIDE, MapRecords

_TILE_SHIFT: Final = 22
_TILE: Final = 1 << _TILE_SHIFT
_FIRST_TILE: Final = INT_MIN - _TILE + 1
"""A point on a partition goes with those before it, so tiles end on the mapper's grid."""
_TILES_ACROSS: Final = (1 << (32 - _TILE_SHIFT)) + 1
_MAX_PRUNED_DEPTH: Final = 12


class Divline:
    """An endless line through a point (divline_t)."""

    def __init__(self, x: Fixed, y: Fixed, dx: Fixed, dy: Fixed) -> None:
        self.x: Final = x
        self.y: Final = y
        self.dx: Final = dx
        self.dy: Final = dy

    def side_of(self, x: Fixed, y: Fixed, coarseness: i64) -> bool:
        """Whether a point is behind the line (R_PointOnSide).

        The product must lose 16 bits. P_PointOnDivlineSide takes 8 of them from the point.
        """
        if self.dx == 0:
            return self.dy > 0 if x <= self.x else self.dy < 0
        if self.dy == 0:
            return self.dx < 0 if y <= self.y else self.dx > 0
        dx = wrap(x - self.x)
        dy = wrap(y - self.y)
        if (self.dy ^ self.dx ^ dx ^ dy) < 0:
            return (self.dy ^ dx) < 0
        right = (dy >> coarseness) * (self.dx >> 16 - coarseness)
        return right >> 16 >= (self.dy >> 16 - coarseness) * (dx >> coarseness) >> 16


@final
class Node(Divline):
    """A partition of the BSP tree (node_t) or, with no children, a leaf (subsector_t)."""

    def __init__(self, x: Fixed, y: Fixed, dx: Fixed, dy: Fixed) -> None:
        super().__init__(x, y, dx, dy)
        self.front: Node | None = None
        self.back: Node | None = None
        self.parent: Node | None = None
        self.subsector: i64 = 0
        self.sector: i64 = 0

    def clear_side(self, x: Fixed, y: Fixed) -> i64:
        """1 if a point is behind and -1 if in front, whatever `side_of` rounds. Otherwise 0."""
        if self.dx == 0 or self.dy == 0:
            return 1 if self.side_of(x, y, 0) else -1
        dx = x - self.x
        dy = y - self.y
        cross = dy * (self.dx >> 16) - dx * (self.dy >> 16)
        if dx != wrap(dx) or dy != wrap(dy) or -UNIT <= cross <= UNIT:
            return 0
        return 1 if cross > 0 else -1


def _leaf(records: MapRecords, number: i64) -> Node:
    line, side = records.seg_line_and_side(records.subsector_count_and_first(number)[1])
    front, back = records.line_sides(line)
    leaf = Node(0, 0, 0, 0)
    leaf.subsector = number
    leaf.sector = records.side_sector(back if side and back != NO_SIDE else front)
    return leaf


def _partition(records: MapRecords, number: i64) -> Node:
    x, y, dx, dy = records.node_partition(number)
    return Node(x << 16, y << 16, dx << 16, dy << 16)


def _build_tree(records: MapRecords) -> Node:
    leaves = [_leaf(records, number) for number in range(records.subsectors.count)]
    nodes = [_partition(records, number) for number in range(records.nodes.count)]
    for number in range(records.nodes.count):
        front, back = records.node_children(number)
        nodes[number].front = _child(front, records.leaf_bit, nodes, leaves)
        nodes[number].back = _child(back, records.leaf_bit, nodes, leaves)
    root = nodes[-1] if nodes else leaves[0]
    _adopt_children(root)
    return root


def _adopt_children(node: Node) -> None:
    for child in (node.front, node.back):
        if child is not None and child.parent is None:
            child.parent = node
            _adopt_children(child)


def _child(number: i64, leaf_bit: i64, nodes: list[Node], leaves: list[Node]) -> Node | None:
    # Only a node that the root does not lead to can have a child that does not exist.
    among = leaves if number & leaf_bit else nodes
    number &= ~leaf_bit
    return among[number] if number < len(among) else None


def _pruned(node: Node, left: Fixed, bottom: Fixed, depth: i64) -> Node:
    """A copy of the tree without the partitions that pass a tile by, or part no two sectors."""
    if node.front is None or node.back is None or depth == 0:
        return node
    right, top = left + _TILE - 1, bottom + _TILE - 1
    corners = node.clear_side(left, bottom) + node.clear_side(left, top)
    corners += node.clear_side(right, bottom) + node.clear_side(right, top)
    if corners == 4 or corners == -4:
        return _pruned(node.back if corners > 0 else node.front, left, bottom, depth)
    front = _pruned(node.front, left, bottom, depth - 1)
    back = _pruned(node.back, left, bottom, depth - 1)
    if front.front is None and back.front is None and front.sector == back.sector:
        return front
    copy = Node(node.x, node.y, node.dx, node.dy)
    copy.front = front
    copy.back = back
    return copy


@final
class BspTree:
    """The whole tree and, to save descending it, a pruned one for each tile that has been used."""

    def __init__(self, records: MapRecords) -> None:
        self.root = _build_tree(records)
        self._unused_row: list[Node | None] = [None] * _TILES_ACROSS
        self._tiles = [self._unused_row] * _TILES_ACROSS

    def sector_at(self, x: Fixed, y: Fixed) -> i64:
        x, y = wrap(x), wrap(y)
        row, column = y - _FIRST_TILE >> _TILE_SHIFT, x - _FIRST_TILE >> _TILE_SHIFT
        node = self._tiles[row][column]
        if node is None:
            node = self._prune(row, column)
        while node.front is not None and node.back is not None:
            node = node.back if node.side_of(x, y, 0) else node.front
        return node.sector

    def _prune(self, row: i64, column: i64) -> Node:
        left, bottom = _FIRST_TILE + column * _TILE, _FIRST_TILE + row * _TILE
        if self._tiles[row] is self._unused_row:
            self._tiles[row] = self._unused_row.copy()
        node = self._tiles[row][column] = _pruned(self.root, left, bottom, _MAX_PRUNED_DEPTH)
        return node
