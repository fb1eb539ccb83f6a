"""The `csv:PATH` target: a trace that was written earlier."""

from pathlib import Path

from ticdiff.case import Case
from ticdiff.errors import InputError
from ticdiff.formats.csv_reader import read_trace
from ticdiff.formats.trace import Trace
from ticdiff.targets.base import Progress

PREFIX = "csv:"


class CsvTarget:
    """`csv:TRACE`, `csv:TRACE,THINGS`, or `csv:FOLDER` with a trace named after each demo.

    Subfolders of a folder are named as those of the demos are.

    A file `NAME.things.csv` beside `NAME.csv` is taken for its table of things.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        paths = name.removeprefix(PREFIX)
        if not paths:
            raise InputError(name, "a path must follow, as in csv:trace.csv")
        trace, comma, things = paths.rpartition(",")
        if not comma or Path(paths).expanduser().exists():
            trace, things = paths, ""
        self._path = Path(trace).expanduser()
        self._things = Path(things).expanduser() if things else None
        for path in filter(None, (self._path, self._things)):
            if not path.exists():
                raise InputError(str(path), "no such file")

    def play(
        self, case: Case, *, detail: range | None = None, progress: Progress | None = None
    ) -> Trace:
        path = _trace_in(self._path, Path(case.name)) if self._path.is_dir() else self._path
        beside = path.with_suffix(".things.csv")
        return read_trace(path, self._things or (beside if beside.is_file() else None))

    def close(self) -> None:
        """Nothing stays open."""


def _trace_in(folder: Path, demo: Path) -> Path:
    """The trace whose path under a folder repeats the most of the demo's path."""
    names = [demo.absolute().with_name(f"{demo.stem}.csv")]
    if archive := next((it for it in names[0].parents if it.suffix.lower() == ".zip"), None):
        inside = names[0].relative_to(archive)
        names += [archive.with_suffix("") / inside, archive.parent / inside]
        names.append(archive.with_suffix(".csv"))
    tails = [name.parts[start:] for name in names for start in range(1, len(name.parts))]
    tails = [tail for tail in tails if ".." not in tail]
    candidates = (folder.joinpath(*tail) for tail in sorted(tails, key=len, reverse=True))
    return next((path for path in candidates if path.is_file()), folder / names[0].name)
