"""What git says of the source of a `build:`."""

import re
import subprocess
from pathlib import Path

from ticdiff.errors import InputError
from ticdiff.targets.ports.descriptors import Port
from ticdiff.targets.ports.game_code import is_game_code

_HUNK = re.compile(r"^@@ -\S+ \+(?P<first>\d+)(?:,(?P<count>\d+))? @@", re.MULTILINE)
_NO_CODE = (
    *("--ignore-all-space", "--ignore-blank-lines"),
    r"-I^[[:space:]]*(//.*|/\*([^*]|\*+[^*/])*(\*+/)?|\*( [^;]*)?|\*/|[[:space:]])[[:space:]]*$",
)
"""Lines that hold only a comment, or part of one. git would find an empty match after any line."""


class SourceTree:
    """The checkout that holds a build's game code."""

    def __init__(self, port: Port) -> None:
        self._port = port
        folder = Path(next(filter(is_game_code, port.sources), port.program)).parent
        self.root = Path(_git(folder, "rev-parse", "--show-toplevel").strip()).resolve()

    def edited_since_build(self) -> list[str]:
        """The source files that are no longer the program's. Only a library's may be missing."""
        built = Path(self._port.program).stat().st_mtime
        return [
            path.name
            for path in map(Path, self._port.sources)
            if (path.stat().st_mtime > built if path.is_file() else is_game_code(str(path)))
        ]

    def commit(self) -> str:
        return _git(
            self.root, "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"
        ).strip()

    def changed_files(self, base: str) -> list[Path]:
        names = _git(self.root, *self._diff(base), "--name-only", "-z", "--").split("\0")
        new = _git(self.root, "ls-files", "--others", "-z", "--", "*.c", "*.h", "*.cpp").split("\0")
        return [self.root / name for name in (*names, *new) if name]

    def changed_lines(self, base: str, file: Path) -> list[range]:
        """Where lines were only removed, the range is empty and starts at the line after them."""
        path = f":(literal){file.relative_to(self.root)}"
        if not _git(self.root, "ls-files", "--", path):
            return [range(1, file.read_bytes().count(b"\n") + 2)]
        spans = []
        for hunk in _HUNK.finditer(_git(self.root, *self._diff(base), "--unified=0", "--", path)):
            first, count = int(hunk["first"]), int(hunk["count"] or 1)
            spans.append(range(first + (not count), first + (count or 1)))
        return spans

    def _diff(self, base: str) -> list[str]:
        try:
            commit = _git(
                self.root, "rev-parse", "--verify", "--end-of-options", f"{base}^{{commit}}"
            )
        except InputError:
            raise InputError(base, f"{self.root} has no such commit; fetch it first") from None
        plain = "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames"
        return ["diff", *plain, "--inter-hunk-context=0", *_NO_CODE, commit.strip()]


def _git(folder: Path, *words: str) -> str:
    try:
        done = subprocess.run(
            ["git", "-C", folder, *words],
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
        )
    except OSError as error:
        raise InputError("git", f"cannot be run: {error.strerror}") from None
    if done.returncode:
        raise InputError(str(folder), f"git says: {done.stderr.strip()}")
    return done.stdout
