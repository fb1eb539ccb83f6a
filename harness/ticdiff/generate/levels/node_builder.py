"""The node builder: SEGS, SSECTORS and NODES.

Partitions always run along whole lines, so they have integer ends. The points where they cut
other lines are kept as floats and rounded only when written.
"""

import math
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ticdiff.errors import InputError
from ticdiff.formats.map_records import SUBSECTOR_BIT

Partition = tuple[int, int, int, int]
"""A point and a direction: x, y, dx, dy."""
Wall = tuple[int, int, int, int, bool]
"""A line's ends, and whether it has a back side."""
_Box = tuple[int, int, int, int]
"""Top, bottom, left and right, as a node stores them."""

_SEG = struct.Struct("<2HH2hH")
_SUBSECTOR = struct.Struct("<2H")
_NODE = struct.Struct("<12h2H")
_ON_LINE = 1e-4
"""Of a cross product: far above a float's error here, far below any whole-number product."""
_SMALL_SET = 96
_SAMPLES = 12
_SPLIT_COST = 4


@dataclass(slots=True)
class _Seg:
    x1: float
    y1: float
    x2: float
    y2: float
    line: int
    side: int
    along: Partition
    rank: int
    exhausted: bool = False
    """Nothing in this seg's set lies behind it, so it can never divide the set."""

    def piece(self, x1: float, y1: float, x2: float, y2: float) -> "_Seg":
        return _Seg(x1, y1, x2, y2, self.line, self.side, self.along, self.rank, self.exhausted)


@dataclass
class NodeLumps:
    """The built lumps, and the vertex numbers that they use."""

    vertices: dict[tuple[int, int], int] = field(default_factory=dict)
    segs: list[bytes] = field(default_factory=list)
    subsectors: list[bytes] = field(default_factory=list)
    nodes: list[bytes] = field(default_factory=list)

    def vertex(self, x: int, y: int) -> int:
        return self.vertices.setdefault((x, y), len(self.vertices))

    def add_subsector(self, segs: list[_Seg]) -> tuple[int, _Box]:
        if len(self.segs) + len(segs) >= SUBSECTOR_BIT:
            raise InputError("SEGS", "the map is too large for vanilla's 16-bit nodes")
        self.subsectors.append(_SUBSECTOR.pack(len(segs), len(self.segs)))
        xs: list[int] = []
        ys: list[int] = []
        for seg in segs:
            x1, y1, x2, y2 = round(seg.x1), round(seg.y1), round(seg.x2), round(seg.y2)
            x, y, dx, dy = seg.along
            angle = round(math.atan2(dy, dx) * 0x8000 / math.pi) & 0xFFFF
            offset = round(math.hypot(x1 - x, y1 - y)) & 0xFFFF
            start, end = self.vertex(x1, y1), self.vertex(x2, y2)
            self.segs.append(_SEG.pack(start, end, angle, seg.line, seg.side, offset))
            xs += (x1, x2)
            ys += (y1, y2)
        return len(self.subsectors) - 1 | SUBSECTOR_BIT, (max(ys), min(ys), min(xs), max(xs))

    def add_node(
        self, along: Partition, front: tuple[int, _Box], back: tuple[int, _Box]
    ) -> tuple[int, _Box]:
        x, y, dx, dy = along
        while max(abs(dx), abs(dy)) > 0x7FFF:
            dx, dy = dx // 2, dy // 2
        a, b = front[1], back[1]
        self.nodes.append(_NODE.pack(x, y, dx, dy, *a, *b, front[0], back[0]))
        box = max(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2]), max(a[3], b[3])
        return len(self.nodes) - 1, box


def _line_key(partition: Partition) -> tuple[int, int, int]:
    """The same three numbers for all partitions on one line that point the same way."""
    x, y, dx, dy = partition
    common = math.gcd(dx, dy) or 1
    dx, dy = dx // common, dy // common
    return dx, dy, dx * y - dy * x


def _divide(segs: list[_Seg], along: Partition) -> tuple[list[_Seg], list[_Seg]]:
    """The segs, or their pieces, to the right and to the left of a partition."""
    x, y, dx, dy = along
    front, back = [], []
    for seg in segs:
        start = (seg.x1 - x) * dy - (seg.y1 - y) * dx
        end = (seg.x2 - x) * dy - (seg.y2 - y) * dx
        if start > -_ON_LINE and end > -_ON_LINE:
            on_line = start < _ON_LINE and end < _ON_LINE
            if on_line and seg.along[2] * dx + seg.along[3] * dy < 0:
                back.append(seg)
            else:
                front.append(seg)
        elif start < _ON_LINE and end < _ON_LINE:
            back.append(seg)
        else:
            share = start / (start - end)
            cut = seg.x1 + (seg.x2 - seg.x1) * share, seg.y1 + (seg.y2 - seg.y1) * share
            (front if start > 0 else back).append(seg.piece(seg.x1, seg.y1, *cut))
            (back if start > 0 else front).append(seg.piece(*cut, seg.x2, seg.y2))
    return front, back


def _cost(segs: list[_Seg], along: Partition) -> int:
    front, back = _divide(segs, along)
    return (len(front) + len(back) - len(segs)) * _SPLIT_COST + abs(len(front) - len(back))


def _split(segs: list[_Seg], unranked: int) -> tuple[Partition, list[_Seg], list[_Seg]] | None:
    """Divide a set of segs, unless it is convex. They are in the order in which to try them."""
    candidates = [seg for seg in segs if not seg.exhausted]
    if len(candidates) > _SMALL_SET and candidates[0].rank >= unranked:
        sample = candidates[:: len(candidates) // _SAMPLES]
        candidates.insert(0, min(sample, key=lambda seg: _cost(segs, seg.along)))
    for seg in candidates:
        front, back = _divide(segs, seg.along)
        seg.exhausted = True
        if back:
            return seg.along, front, back
    return None


def build_nodes(walls: Sequence[Wall], prefer: Iterable[Partition] = ()) -> NodeLumps:
    """Build the tree, trying lines that lie along the partitions in `prefer` first, in order."""
    ranks: dict[tuple[int, int, int], int] = {}
    for partition in prefer:
        ranks.setdefault(_line_key(partition), len(ranks))
    unranked = len(ranks)

    tree = NodeLumps()
    segs = []
    for line, (x1, y1, x2, y2, two_sided) in enumerate(walls):
        tree.vertex(x1, y1)
        tree.vertex(x2, y2)
        if (x1, y1) == (x2, y2):
            continue
        # A line between two sectors always divides something, so those come before walls.
        default = unranked + (not two_sided)
        for side in range(1 + two_sided):
            along = (x1, y1, x2 - x1, y2 - y1)
            rank = ranks.get(_line_key(along), default) if ranks else default
            segs.append(_Seg(x1, y1, x2, y2, line, side, along, rank))
            x1, y1, x2, y2 = x2, y2, x1, y1
    if not segs:
        raise InputError("LINEDEFS", "the map has no line of any length")
    segs.sort(key=lambda seg: seg.rank)

    # Children are written before their parent. A stack, because real maps can be very deep.
    pending: list[list[_Seg] | Partition] = [segs]
    finished: list[tuple[int, _Box]] = []
    while pending:
        task = pending.pop()
        if isinstance(task, tuple):
            back, front = finished.pop(), finished.pop()
            finished.append(tree.add_node(task, front, back))
        elif division := _split(task, unranked):
            pending += (division[0], division[2], division[1])
        else:
            finished.append(tree.add_subsector(task))
    return tree
