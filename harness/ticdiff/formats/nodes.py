"""A map's BSP tree in each of the forms that dsda-doom reads: plain, DeePBSP's and ZDoom's."""

import struct
import zlib
from itertools import accumulate
from typing import Any, NamedTuple

from ticdiff.formats import limits

LEAF_BIT = 1 << 31
"""Marks a node's child that is a subsector."""

_PLAIN_LEAF_BIT = 1 << 15
DEEPBSP = b"xNd4\0\0\0\0"
_GL_KINDS = tuple(first + rest for first in (b"X", b"Z") for rest in (b"GLN", b"GL2", b"GL3"))
_WIDE_NODE = "<4h16x2I"

Rows = list[tuple[Any, ...]]


class MapError(Exception):
    """A map cannot be read. The message follows its name."""


class NodeTables(NamedTuple):
    """What play needs of a tree. Nothing in it is checked against the rest of the map."""

    segs: Rows
    """Start, end, line and side. Those that lie on no line are left out."""
    subsectors: Rows
    """The count of segs, and the first."""
    nodes: Rows
    """x, y, dx and dy in map units, and the front and back child."""
    vertex_counts: tuple[int, int] | None = None
    """In ZDoom's forms, how many of the map's vertices the tree keeps, and how many it adds."""
    leading_segs: int | None = None
    """How many segs come before the first that is left out."""


def read_nodes(segs: bytes, subsectors: bytes, nodes: bytes) -> NodeTables:
    """The tree in a map's SEGS, SSECTORS and NODES (P_GetNodesVersion)."""
    if subsectors.startswith(_GL_KINDS):
        return _ZDoomNodes(subsectors).tables()
    if nodes.startswith((b"XNOD", b"ZNOD")):
        return _ZDoomNodes(nodes).tables()
    if nodes.startswith(DEEPBSP):
        tree = rows(nodes[len(DEEPBSP) :], _WIDE_NODE)
        return NodeTables(rows(segs, "<2I2xHh2x"), rows(subsectors, "<HI"), tree)
    leaves = rows(subsectors, "<2H")
    tree = [
        (x, y, dx, dy, _plain_child(front, len(leaves)), _plain_child(back, len(leaves)))
        for x, y, dx, dy, front, back in rows(nodes, "<4h16x2H")
    ]
    return NodeTables(rows(segs, "<2H2xHh2x"), leaves, tree)


def rows(lump: bytes, layout: str) -> Rows:
    """A lump's records, without a partial one at the end."""
    return list(struct.iter_unpack(layout, lump[: len(lump) - len(lump) % struct.calcsize(layout)]))


def _plain_child(child: int, subsectors: int) -> int:
    """dsda-doom puts the first subsector in place of one that is missing, unless that is -1."""
    if child < _PLAIN_LEAF_BIT:
        return child
    number = child - _PLAIN_LEAF_BIT
    return LEAF_BIT + (number if number < subsectors or child == 0xFFFF else 0)


class _ZDoomNodes:
    """One lump with all of a tree, each table after its length (P_LoadZNodes)."""

    def __init__(self, lump: bytes) -> None:
        self._kind = lump[:4].decode("latin-1")
        self._data = self._inflated(lump[4:]) if self._kind[0] == "Z" else lump[4:]
        self._position = 0

    def _damaged(self, how: str) -> MapError:
        return MapError(f"is damaged: its {self._kind} nodes {how}")

    def _inflated(self, packed: bytes) -> bytes:
        inflater = zlib.decompressobj()
        try:
            data = inflater.decompress(packed, limits.NODES_BYTES + 1)
        except zlib.error:
            raise self._damaged("cannot be unpacked") from None
        if len(data) > limits.NODES_BYTES:
            raise MapError(f"has nodes beyond the limit of {limits.NODES_BYTES >> 20} MiB")
        if not inflater.eof:
            raise self._damaged("are cut short")
        return data

    def _take(self, size: int) -> bytes:
        self._position += size
        if self._position > len(self._data):
            raise self._damaged("are cut short")
        return self._data[self._position - size : self._position]

    def _count(self) -> int:
        return int.from_bytes(self._take(4), "little")

    def _table(self, layout: str) -> Rows:
        return rows(self._take(self._count() * struct.calcsize(layout)), layout)

    def tables(self) -> NodeTables:
        form = self._kind[1:]
        kept, added = self._count(), self._count()
        self._take(8 * added)
        sizes = [size for (size,) in self._table("<I")]
        segs = self._table("<2IHB" if form in ("NOD", "GLN") else "<3IB")
        if len(segs) != sum(sizes):
            raise self._damaged("have other segs than their subsectors count")
        nodes = self._whole_nodes() if form == "GL3" else self._table(_WIDE_NODE)
        leading = None
        if form != "NOD":
            segs, sizes, leading = _on_lines(segs, sizes, 0xFFFF if form == "GLN" else 0xFFFFFFFF)
        subsectors: Rows = list(zip(sizes, accumulate(sizes, initial=0), strict=False))
        return NodeTables(segs, subsectors, nodes, (kept, added), leading)

    def _whole_nodes(self) -> Rows:
        nodes = self._table("<4i16x2I")
        if any(number & 0xFFFF for node in nodes for number in node[:4]):
            raise MapError(
                f"has {self._kind} nodes with fractional partitions, which ticdiff does not read"
            )
        return [(x >> 16, y >> 16, dx >> 16, dy >> 16, *rest) for x, y, dx, dy, *rest in nodes]


def _on_lines(segs: Rows, sizes: list[int], no_line: int) -> tuple[Rows, list[int], int | None]:
    """GL nodes close each subsector with segs on no line, and end a seg where the next starts."""
    kept: Rows = []
    kept_sizes = []
    for first, size in zip(accumulate(sizes, initial=0), sizes, strict=False):
        ring = segs[first : first + size]
        pairs = zip(ring, ring[1:] + ring[:1], strict=True)
        real = [(seg[0], after[0], seg[2], seg[3]) for seg, after in pairs if seg[2] != no_line]
        kept += real
        kept_sizes.append(len(real))
    return kept, kept_sizes, next((n for n, seg in enumerate(segs) if seg[2] == no_line), None)
