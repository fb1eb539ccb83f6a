"""16.16 fixed point, and the 32-bit integer arithmetic under it.

Values are held in 64 bits and wrapped by hand, so compiled and uncompiled code agree.
"""

from typing import Final, TypeAlias

from mypy_extensions import i64

from ticdiff.engine.core.aborts import VanillaAbortError

Fixed: TypeAlias = i64

UNIT: Final = 1 << 16
"""One map unit (FRACUNIT)."""
INT_MAX: Final = 0x7FFFFFFF
INT_MIN: Final = -0x80000000


def wrap(value: i64) -> i64:
    """What is left of a value in a signed 32-bit integer."""
    return ((value + 0x80000000) & 0xFFFFFFFF) - 0x80000000


def wrap_short(value: i64) -> i64:
    """What is left of a value in a signed 16-bit integer."""
    return ((value + 0x8000) & 0xFFFF) - 0x8000


def magnitude(value: i64) -> i64:
    """C's abs of a wrapped value, which leaves INT_MIN negative."""
    value = wrap(value)
    sign = value >> 63  # A test of the sign would be guessed wrong half the time.
    return wrap((value ^ sign) - sign)


def clamp(value: i64, low: i64, high: i64) -> i64:
    return low if value < low else high if value > high else value


def halve(value: i64) -> i64:
    """C's value / 2. It rounds towards zero, where a shift rounds down."""
    return -(-value >> 1) if value < 0 else value >> 1


def quotient(dividend: i64, divisor: i64) -> i64:
    """C's division, which rounds towards zero."""
    if divisor == 0:
        raise VanillaAbortError("division-by-zero", "an integer is divided by zero")
    if divisor < 0:
        dividend, divisor = -dividend, -divisor
    return -(-dividend // divisor) if dividend < 0 else dividend // divisor


def mul(a: Fixed, b: Fixed) -> Fixed:
    """FixedMul."""
    return wrap((a * b) >> 16)


def div(a: Fixed, b: Fixed) -> Fixed:
    """FixedDiv. It saturates from 16,384 up, long before the result would overflow."""
    if magnitude(a) >> 14 >= magnitude(b):
        return INT_MIN if (a ^ b) < 0 else INT_MAX
    return wrap(quotient(a << 16, b))


def rough_distance(dx: Fixed, dy: Fixed) -> Fixed:
    """The longer side plus half the shorter (P_AproxDistance)."""
    dx = magnitude(dx)
    dy = magnitude(dy)
    return wrap(dx + dy - (min(dx, dy) >> 1))
