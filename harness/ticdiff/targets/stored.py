"""The `csv:PATH` target: a trace that was written earlier."""

from pathlib import Path

from ticdiff.case import Case
from ticdiff.errors import InputError
from ticdiff.formats.outside_csv import read_trace
from ticdiff.formats.trace import Trace
from ticdiff.targets.base import Progress

PREFIX = "csv:"


class CsvTarget:
    """`csv:TRACE`, `csv:TRACE,THINGS`, or `csv:FOLDER` with a trace named after each demo.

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
        path = self._path
        if path.is_dir():
            path /= f"{Path(case.name).stem}.csv"
        beside = path.with_suffix(".things.csv")
        return read_trace(path, self._things or (beside if beside.is_file() else None))

    def close(self) -> None:
        """Nothing stays open."""
