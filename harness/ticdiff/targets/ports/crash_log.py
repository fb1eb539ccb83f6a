"""A port's standard error: its own words, the probe's stacks and the sanitisers' reports."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

FRAME = re.compile(
    r"^ *#(?P<number>\d+) 0x[0-9a-f]+ (?:in (?P<symbol>\S*))? "
    r"\((?P<module>.*)\+0x(?P<offset>[0-9a-f]+)\).*",
    re.MULTILINE,
)
_STACK = re.compile(r"(?:^ *#\d+ 0x.*\n)+", re.MULTILINE)

_PROBE_STACK = r"\nticdiff stack: (?P<event>\S+)\n(?: +#.*\n)*"
_TICS = r"\nticdiff tics: (?P<tics>\d+)\n"
_ASAN_REPORT = (
    r"^==\d+==ERROR: AddressSanitizer: (?P<asan_words>.*)\n(?:.*\n)*?"
    r"SUMMARY: AddressSanitizer: (?P<asan>\S+).*\n(?:(?:(?!==).*\n){0,50}==\d+==ABORTING\n)?"
)
_UBSAN_REPORT = (
    r"^(?P<ubsan_words>(?>.*?: runtime error: ).*)\n(?:.*\n){0,300}?"
    r"SUMMARY: UndefinedBehaviorSanitizer: (?P<ubsan>\S+).*\n"
)
_ENTRY = re.compile("|".join((_PROBE_STACK, _TICS, _ASAN_REPORT, _UBSAN_REPORT)), re.MULTILINE)
_NOT_THE_PORTS = re.compile("|".join((_PROBE_STACK, _TICS, _UBSAN_REPORT)), re.MULTILINE)
_NOISE = re.compile(r"recursive call to I_Error|^timed \d+ gametics")
_LINES_OF_COMPLAINT = 3
_LONGEST_COMPLAINT = 4096


class Writer(Enum):
    PROBE = auto()
    ASAN = auto()
    UBSAN = auto()


class CrashEntry(NamedTuple):
    """One stack of the probe's, or one report of a sanitiser's."""

    writer: Writer
    kind: str
    text: str
    words: str = ""
    """A report's first line."""
    tics: int | None = None
    """How many had been played, if the port may have played more."""

    @property
    def stack(self) -> str:
        found = _STACK.search(self.text)
        return found[0] if found else ""

    def stack_that(self, did: str) -> str:
        """Of the call that `freed` the memory concerned, or had `previously allocated` it."""
        found = re.search(rf"^{did} by thread .*\n((?: *#.*\n)*)", self.text, re.MULTILINE)
        return found[1] if found else ""


def entries(stderr: str) -> Iterator[CrashEntry]:
    """In the order in which they were written."""
    tics = None
    for found in _ENTRY.finditer(stderr):
        if found["event"]:
            yield CrashEntry(Writer.PROBE, found["event"], found[0])
        elif found["asan"]:
            yield CrashEntry(Writer.ASAN, found["asan"], found[0], found["asan_words"])
        elif found["ubsan"]:
            yield CrashEntry(Writer.UBSAN, found["ubsan"], found[0], found["ubsan_words"], tics)
        tics = int(found["tics"]) if found["tics"] else None


def complaint(stderr: str) -> str:
    """A port's own error: its last paragraph, apart from what it says on the way out."""
    own = _NOT_THE_PORTS.sub("", stderr)[-_LONGEST_COMPLAINT:]
    lines = [line.strip() for line in own.splitlines() if not _NOISE.search(line)]
    paragraph = "\n".join(lines).strip().rpartition("\n\n")[2]
    return "\n".join(paragraph.strip().splitlines()[-_LINES_OF_COMPLAINT:])
