"""From the addresses in a stack to functions, files and lines."""

import re
import subprocess
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from ticdiff.errors import SetupError
from ticdiff.formats.crash import Frame, Stack
from ticdiff.targets.ports.crash_log import FRAME
from ticdiff.targets.ports.descriptors import Port

_LARGEST_PROGRAM = 1 << 31
_PLACE = re.compile(r"(?P<file>[^?].*):(?:(?P<line>\d+)|\?).*")
_COPY_SUFFIX = re.compile(r"\..*")
"""As in `P_Move.part.0`, which an optimiser makes."""
_NOT_OWN = re.compile(r"^/usr/include/|/(?:libsanitizer|compiler-rt)/|^(?:asan|ubsan|sanitizer)_")
"""Source files that end up in a program without being the port's."""


class Symboliser:
    """Asks binutils' addr2line about a user's build, once for each address.

    A packaged port is stripped, so its frames have only the names that it exports.
    """

    def __init__(self, port: Port) -> None:
        self._program = port.program
        self._module = PurePosixPath(port.program).name
        self._has_symbols = not port.package
        self._frames: dict[int, Stack] = {}

    def stack(self, text: str) -> Stack:
        """The frames that some lines of a log stand for."""
        self._look_up_all(text)
        return tuple(frame for line in FRAME.finditer(text) for frame in self._frames_of(line))

    def own_stacks(self, stacks: Sequence[Sequence[int]]) -> list[Stack]:
        """For stacks of offsets into a build. An offset that is not in its source is left out."""
        inside = [[it for it in stack if 0 < it < _LARGEST_PROGRAM] for stack in stacks]
        self._look_up({offset for stack in inside for offset in stack})
        return [tuple(it for at in stack for it in self._frames[at] if it.own) for stack in inside]

    def report(self, text: str) -> str:
        """A sanitiser's report, as it would have written it with symbols."""

        def named(line: re.Match[str]) -> str:
            return "\n".join(
                f"    #{line['number']} {it.function} {it.file}:{it.line}"
                if it.file
                else f"    #{line['number']} {it}"
                for it in self._frames_of(line)
            )

        self._look_up_all(text)
        return FRAME.sub(named, text)

    def _in_program(self, line: re.Match[str]) -> bool:
        return line["module"] in ("", self._program)

    def _frames_of(self, line: re.Match[str]) -> Stack:
        offset, own = int(line["offset"], 16), self._in_program(line)
        if own and self._has_symbols:
            return self._frames[offset]
        module = self._module if own else PurePosixPath(line["module"]).name
        return (Frame(module, offset, line["symbol"] or "", own=own),)

    def _look_up_all(self, text: str) -> None:
        self._look_up(
            {int(it["offset"], 16) for it in FRAME.finditer(text) if self._in_program(it)}
        )

    def _look_up(self, offsets: set[int]) -> None:
        if self._has_symbols and (new := offsets - self._frames.keys()):
            for answer in re.split(r"^0x", self._addr2line(new), flags=re.MULTILINE)[1:]:
                address, *lines = answer.splitlines()
                frame = Frame(self._module, int(address, 16))
                pairs = zip(lines[::2], lines[1::2], strict=True)
                self._frames[frame.offset] = tuple(_located(frame, *pair) for pair in pairs)

    def _addr2line(self, offsets: Collection[int]) -> str:
        options = ["--addresses", "--functions", "--inlines", "--demangle"]
        try:
            return subprocess.run(
                ["addr2line", *options, f"--exe={self._program}", *map(hex, offsets)],
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                check=True,
                start_new_session=True,  # Ctrl-C is this process's to handle.
            ).stdout
        except OSError as error:
            cause = f"{error.strerror}: install binutils"
        except subprocess.CalledProcessError as error:
            cause = error.stderr.strip()
        raise SetupError(f"addr2line cannot read a backtrace of {self._program}: {cause}")


def _located(frame: Frame, function: str, place: str) -> Frame:
    frame = replace(frame, function="" if function == "??" else _COPY_SUFFIX.sub("", function))
    if not (found := _PLACE.fullmatch(place)):
        return frame
    file, line = found["file"], int(found["line"] or 0)
    return replace(frame, file=file, line=line, own=not _NOT_OWN.search(file))
