"""--base: which of the lines that have changed since a commit a campaign's cases have run."""

import itertools
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ticdiff.compare.wording import counted
from ticdiff.errors import InputError
from ticdiff.formats.wad import Wad
from ticdiff.targets.base import Target
from ticdiff.targets.ports.coverage.counters import CounterSums
from ticdiff.targets.ports.coverage.gcov import SourceLine, lines_of
from ticdiff.targets.ports.game_code import is_game_code
from ticdiff.targets.ports.source_tree import SourceTree
from ticdiff.targets.ports.target import PortTarget

_MOST_PLACES = 40


class ChangedLine(NamedTuple):
    file: str
    line: int
    function: str
    was_run: bool


@dataclass(frozen=True)
class ChangedLines:
    base: str
    game_code: tuple[ChangedLine, ...]
    other_code: tuple[ChangedLine, ...]
    """Of the program's renderer, menus and so on."""
    without_code: tuple[str, ...]
    """The files of game code in which a table, a declaration or a macro has changed."""

    @property
    def not_run(self) -> list[ChangedLine]:
        return [it for it in self.game_code if not it.was_run]

    @property
    def never_ran(self) -> bool:
        return bool(self.game_code) and len(self.not_run) == len(self.game_code)

    def sentences(self) -> Iterator[str]:
        since, total = f"changed since {self.base}", counted(len(self.game_code), "line")
        if self.never_ran:
            yield f"The change was never run: no case reached the {total} of game code {since}."
        elif self.game_code:
            reached = len(self.game_code) - len(self.not_run)
            yield f"The cases ran {reached:,} of the {total} of game code {since}."
        else:
            yield f"No line of game code that can run has {since}."
        places = [*self._places_not_run()]
        yield from (f"Not run: {it}" for it in places[:_MOST_PLACES])
        if (more := len(places) - _MOST_PLACES) > 0:
            yield f"Not run: lines of {counted(more, 'more function')}; --json lists them."
        if self.without_code:
            files = ", ".join(self.without_code)
            yield f"Coverage cannot tell whether a changed table or macro was used, in {files}."
        if self.other_code:
            reached = sum(it.was_run for it in self.other_code)
            total = counted(len(self.other_code), "changed line")
            yield f"Outside the game code, they ran {reached:,} of {total}."

    def _places_not_run(self) -> Iterator[str]:
        """Such as `src/p_map.c:12-14, 20 (P_TryMove)`."""
        for (file, function), lines in itertools.groupby(
            self.not_run, lambda it: (it.file, it.function)
        ):
            numbered = enumerate(it.line for it in lines)
            runs = ([n for _, n in run] for _, run in itertools.groupby(numbered, _distance))
            spans = (f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
            yield f"{file}:{', '.join(spans)}" + (f" ({function})" if function else "")

    def to_json(self) -> dict[str, Any]:
        def listed(lines: Collection[ChangedLine], was_run: bool) -> list[dict[str, Any]]:
            chosen = (it for it in lines if it.was_run is was_run)
            return [{"file": it.file, "line": it.line, "function": it.function} for it in chosen]

        return {
            "base": self.base,
            "never_ran": self.never_ran,
            "run": listed(self.game_code, True),
            "not_run": listed(self.game_code, False),
            "run_elsewhere": listed(self.other_code, True),
            "not_run_elsewhere": listed(self.other_code, False),
            "without_code": list(self.without_code),
        }


def _distance(numbered: tuple[int, int]) -> int:
    return numbered[1] - numbered[0]


def changed_lines(target: Target, iwad: Wad, base: str, sums: CounterSums) -> ChangedLines:
    if not (isinstance(target, PortTarget) and target.port.counters):
        cause = "--base needs a build: that GCC has compiled and linked with --coverage"
        raise InputError(target.name, cause)
    tree = SourceTree(target.port)
    if edited := tree.edited_since_build():
        raise InputError(
            target.name, f"{edited[0]} has changed since this was built: build it again"
        )
    compiled, files = lines_of(target, iwad, sums), tree.changed_files(base)
    folders = {it.parent for it in compiled}
    changed: list[ChangedLine] = []
    without_code = []
    for file in (it for it in files if it.is_file()):
        name, lines = file.relative_to(tree.root).as_posix(), compiled.get(file, {})
        is_data = is_game_code(name) and file.parent in folders and file.suffix != ".cpp"
        spans = tree.changed_lines(base, file) if lines or is_data else []
        numbers = [_with_code(span, lines) for span in spans]
        changed += (ChangedLine(name, it, *lines[it]) for it in sorted(set().union(*numbers)))
        without_code += [name] * (is_data and not all(numbers))
    game_code = tuple(it for it in changed if is_game_code(it.file))
    other_code = tuple(it for it in changed if not is_game_code(it.file))
    return ChangedLines(base, game_code, other_code, tuple(without_code))


def _with_code(span: range, lines: Mapping[int, SourceLine]) -> list[int]:
    """Where a change inside a function leaves no code, the lines on both sides must have run.

    So it is for a removal, and for the second half of a statement.
    """
    if own := [number for number in span if number in lines]:
        return own
    before = max((it for it in lines if it < span.start), default=None)
    after = min((it for it in lines if it >= span.stop), default=None)
    if not (before and after and lines[before].function == lines[after].function):
        return []
    return [after if lines[before].was_run else before]
