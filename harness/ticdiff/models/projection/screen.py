"""The tables between view angles and screen columns (R_InitTextureMapping)."""

from typing import Final

from mypy_extensions import i64

from ticdiff.engine.core.angles import ANGLE_90, FINE_SHIFT, FINE_TANGENT, Angle, turn
from ticdiff.engine.core.fixed import UNIT, Fixed, clamp, div, mul

_LEFT_EDGE: Final = 3072
"""Where 45 degrees lies in the tangent table. Like every entry, it is half a step too large."""


class Screen:
    """A full-screen view, 90 degrees wide. Angles run leftwards from its centre."""

    def __init__(self, width: i64 = 320, height: i64 = 200) -> None:
        self.width = width
        self.height = height
        self.projection: Fixed = width // 2 * UNIT
        focal_length = div(self.projection, FINE_TANGENT[_LEFT_EDGE])
        self._columns: list[i64] = [
            clamp(_column(tangent, self.projection, focal_length), 0, width + 1)
            for tangent in FINE_TANGENT
        ]
        self._angles: list[Angle] = []
        fine: i64 = 0
        for column in range(width, -1, -1):
            while self._columns[fine] > column:
                fine += 1
            self._angles.append(turn((fine << FINE_SHIFT) - ANGLE_90))
        self._angles.reverse()
        self.half_view: Angle = self._angles[0]
        """clipangle."""

    def column_at(self, angle: Angle) -> i64:
        """The first column at or to the right of a direction in view (viewangletox)."""
        return min(self._columns[turn(angle + ANGLE_90) >> FINE_SHIFT], self.width)

    def angle_of(self, column: i64) -> Angle:
        """The rightmost fine angle that falls in a column (xtoviewangle)."""
        return self._angles[column]


def _column(tangent: Fixed, centre: Fixed, focal_length: Fixed) -> i64:
    # Far outside the view the product would overflow, and only its sign matters.
    offset = mul(clamp(tangent, -2 * UNIT, 2 * UNIT), focal_length)
    return (centre - offset + UNIT - 1) >> 16
