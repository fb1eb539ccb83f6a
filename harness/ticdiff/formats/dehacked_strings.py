"""The strings that DeHackEd patches replace. Some of them name lumps, and so change play."""

import re
from collections.abc import Iterable

from ticdiff.formats.dehacked import Change
from ticdiff.formats.wad import lump_name

_CONVERSION = re.compile(r"%%|%[^diouxXeEfFgGaAcCsSpn]*(.?)")
_INTEGER_CONVERSIONS = frozenset("diouxX")


def _conversions(pattern: str) -> list[str]:
    return [letter for letter in _CONVERSION.findall(pattern) if letter]


class Texts:
    """The executable's strings, after some patches. Case matters, and the last change wins."""

    def __init__(self, changes: Iterable[Change] = ()) -> None:
        self.replaced = {it.field: it.text for it in changes if it.section == "text"}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Texts) and self.replaced == other.replaced

    def __hash__(self) -> int:
        return hash(frozenset(self.replaced.items()))

    def text(self, original: str) -> str:
        """DEH_String."""
        return self.replaced.get(original, original)

    def name(self, original: str, *numbers: int) -> str:
        """A lump's or texture's name, from a string or from a printf pattern (DEH_snprintf)."""
        text = self.text(original)
        if numbers:
            letters = _conversions(text)
            # Chocolate Doom passes over a replacement that asks for other arguments.
            fits = len(letters) <= len(numbers) and _INTEGER_CONVERSIONS.issuperset(letters)
            try:
                text = text % numbers[: len(letters)] if fits else original % numbers
            except (TypeError, ValueError):
                text = original % numbers
        return lump_name(text.encode("latin-1")[:8])
