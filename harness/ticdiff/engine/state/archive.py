"""The stream through which a game's state is saved and restored (p_saveg.c).

A class names each of its fields once, as in `self.x = archive.number(self.x)`. While saving, the
archive takes the value and gives it back. While restoring, it gives the one that was saved.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, TypeVar, cast, final

from librt.strings import BytesWriter, read_i32_le, write_i32_le
from librt.vecs import append, vec
from mypy_extensions import i32, i64

from ticdiff.engine.core.fixed import wrap

if TYPE_CHECKING:
    from ticdiff.engine.state.thing import Thing

NO_LINK: Final[i64] = -1
_WORD: Final = 4

_Value = TypeVar("_Value")


class Linked:
    """An object that others point to. An archive holds such a pointer as a number."""

    def __init__(self) -> None:
        self.link_number: i64 = 0
        """Scratch for the archive that is being written."""


@final
class Archive:
    """Numbers of 32 bits, as Doom has them, and a few values of other kinds."""

    def __init__(self, numbers: bytes | None, values: list[object], linked: vec[Linked]) -> None:
        """It restores if it is given numbers. Otherwise the lists are empty, and it fills them."""
        self.restoring: Final = numbers is not None
        self.values: Final = values
        self.linked = linked
        """What the pointers lead to, by number. Some of these have been removed long ago."""
        self._saved: Final = numbers or b""
        self._writer: Final = BytesWriter()
        self._place: i64 = 0
        self._next_value: i64 = 0

    def written(self) -> bytes:
        return self._writer.getvalue()

    def number(self, number: i64) -> i64:
        if self.restoring:
            self._place += _WORD
            return i64(read_i32_le(self._saved, self._place - _WORD))
        write_i32_le(self._writer, i32(wrap(number)))
        return number

    def three(self, first: i64, second: i64, third: i64) -> tuple[i64, i64, i64]:
        return self.number(first), self.number(second), self.number(third)

    def flag(self, flag: bool) -> bool:
        return self.number(i64(flag)) != 0

    def numbers(self, numbers: vec[i64]) -> vec[i64]:
        count = self.number(len(numbers))
        if self.restoring:
            numbers = vec[i64]([0] * count)
        for index in range(count):
            numbers[index] = self.number(numbers[index])
        return numbers

    def value(self, value: _Value) -> _Value:
        """Anything that cannot change, and whose `repr` tells it from others."""
        if self.restoring:
            self._next_value += 1
            return cast(_Value, self.values[self._next_value - 1])
        self.values.append(value)
        return value

    def link(self, item: Linked | None) -> Linked | None:
        if self.restoring:
            number = self.number(0)
            return None if number == NO_LINK else self.linked[number]
        self.number(NO_LINK if item is None else self._number_of(item))
        return item

    def thing(self, thing: Thing | None) -> Thing | None:
        return cast("Thing | None", self.link(thing))

    def links(self, items: list[Any]) -> list[Any]:
        count = self.number(len(items))
        return [self.link(None if self.restoring else items[index]) for index in range(count)]

    def _number_of(self, item: Linked) -> i64:
        number = item.link_number
        if number >= len(self.linked) or self.linked[number] is not item:
            number = item.link_number = len(self.linked)
            self.linked = append(self.linked, item)
        return number
