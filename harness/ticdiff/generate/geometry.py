"""Exact tests on lines with whole coordinates."""

from collections.abc import Sequence

from ticdiff.generate.blockmap import Segment

Point = tuple[int, int]


def _side(line: Segment, x: int, y: int) -> int:
    x1, y1, x2, y2 = line
    return (x - x1) * (y2 - y1) - (y - y1) * (x2 - x1)


def _cross(a: Segment, b: Segment) -> bool:
    """Whether two lines share any point but a common end."""
    b1, b2 = _side(a, *b[:2]), _side(a, *b[2:])
    if b1 == b2 == 0:
        (a_low, a_high), (b_low, b_high) = sorted((a[:2], a[2:])), sorted((b[:2], b[2:]))
        return max(a_low, b_low) < min(a_high, b_high)
    if {a[:2], a[2:]} & {b[:2], b[2:]}:
        return False
    return b1 * b2 <= 0 and _side(b, *a[:2]) * _side(b, *a[2:]) <= 0


def any_cross(lines: Sequence[Segment]) -> bool:
    """Whether any line has no length, or crosses, overlaps or ends on the middle of another."""
    passing: list[Segment] = []
    for line in sorted(lines, key=lambda line: min(line[0], line[2])):
        left = min(line[0], line[2])
        passing = [other for other in passing if other[0] >= left or other[2] >= left]
        if line[:2] == line[2:] or any(_cross(line, other) for other in passing):
            return True
        passing.append(line)
    return False
