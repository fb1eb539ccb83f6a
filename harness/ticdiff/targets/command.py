"""The `cmd:COMMAND` target: any program that plays a demo and writes a CSV."""

import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ticdiff.case import Case, case_patches, port_complevel
from ticdiff.errors import InputError
from ticdiff.formats.csv_reader import OutsideTrace, read_trace
from ticdiff.formats.dehacked import join_patches
from ticdiff.formats.limits import MIB
from ticdiff.formats.trace import Ending, Table, Trace
from ticdiff.formats.version import detect
from ticdiff.formats.wad import Wad
from ticdiff.formats.wad_sections import with_repaired_sections
from ticdiff.targets.base import Progress
from ticdiff.targets.run_program import ProgramEnd, last_lines, run_watched, with_stderr

PREFIX = "cmd:"
PLACEHOLDERS = ("iwad", "files", "demo", "trace", "things", "deh", "gameversion", "complevel")
PLACEHOLDER = re.compile(rf"\{{({'|'.join(PLACEHOLDERS)})\}}")
STDIN = "{stdin}"
START_UP_SECONDS = 10

_MISSPELT = re.compile(
    r"\{(i?wads?|pwads?|file|lmp|csv|out|output|thing|version|cl)\}", re.IGNORECASE
)
_SHELL_WORDS = frozenset({"|", "||", "&&", ">", ">>", "2>", "2>&1", "<"})
_WINDOWS_WORD = re.compile(r'(?:"[^"]*"|[^\s"])+')
_UNSUPPORTED = re.compile(r"^ticdiff: unsupported: (.+)\Z", re.MULTILINE)
_FATAL_STATUSES = range(129, 160)
"""What a shell script exits with when a signal kills the program that it started."""
_EMPTY_PATCH = b"Patch File for DeHackEd v3.0\nDoom version = 19\nPatch format = 6\n\n"
_TICS_PER_SECOND = 35


def split_command(command: str, windows: bool = sys.platform == "win32") -> list[str]:
    """A command's words, as the platform's shell would find them."""
    if not windows:
        return shlex.split(command)
    if command.count('"') % 2:
        raise ValueError("No closing quotation")
    return [word.replace('"', "") for word in _WINDOWS_WORD.findall(command)]


def fill_in(words: Sequence[str], values: Mapping[str, str], files: Sequence[str]) -> list[str]:
    """A command's words with their placeholders replaced."""
    filled: list[str] = []
    for word in words:
        filled += files if word == "{files}" else [PLACEHOLDER.sub(lambda m: values[m[1]], word)]
    return filled


class CommandTarget:
    """Runs a command, without a shell, once for each case. docs/your-engine.md is its manual."""

    def __init__(self, name: str, timeout: float | None = None) -> None:
        self.name = name
        self._timeout = timeout
        try:
            self._words = split_command(name.removeprefix(PREFIX))
        except ValueError as error:
            raise InputError(name, f"the command cannot be split into words: {error}") from None
        self._check_words()
        self.placeholders = frozenset(PLACEHOLDER.findall(" ".join(self._words)))
        self._folder = tempfile.TemporaryDirectory(prefix="ticdiff-", ignore_cleanup_errors=True)

    def _check_words(self) -> None:
        if not self._words:
            raise InputError(self.name, "a command must follow, as in cmd:'./doom {demo} {trace}'")
        if self._words[0].startswith("~/"):
            self._words[0] = str(Path(self._words[0]).expanduser())
        program = self._words[0]
        if shutil.which(program) is None:
            problem = "is not executable" if Path(program).exists() else "was not found"
            if Path(program).is_file() and Path(program).name == program:
                problem = f"is not on PATH; for the file in this folder, write ./{program}"
            raise InputError(self.name, f"the program {program} {problem}")
        for word in self._words:
            if word in _SHELL_WORDS:
                raise InputError(self.name, f"it is run without a shell, so {word} does nothing")
            if "{files}" in word and word != "{files}":
                raise InputError(self.name, "{files} must be a word of its own")
            if wrong := _MISSPELT.search(PLACEHOLDER.sub("", word)):
                known = ", ".join(f"{{{name}}}" for name in PLACEHOLDERS)
                raise InputError(self.name, f"{wrong[0]} is no placeholder: they are {known}")

    def lacking(self, case: Case) -> str | None:
        """A placeholder that the case needs and the command does not have."""
        is_boom = case.demo.boom is not None
        needs = {
            "complevel": is_boom,
            "files": bool(case.files),
            "deh": bool(case.deh if is_boom else case_patches(case)),
            "gameversion": not is_boom and case.game_version is not detect(case.iwad)[1],
        }
        return next(
            (n for n, needed in needs.items() if needed and n not in self.placeholders), None
        )

    def play(
        self, case: Case, *, detail: range | None = None, progress: Progress | None = None
    ) -> Trace:
        if placeholder := self.lacking(case):
            return self._no_rows(Ending.UNSUPPORTED, f"the placeholder {{{placeholder}}}")
        with tempfile.TemporaryDirectory(prefix="ticdiff-", ignore_cleanup_errors=True) as folder:
            return self._run(case, Path(folder))

    def _run(self, case: Case, folder: Path) -> Trace:
        stdout, stderr = self._log_paths(folder)
        rows = self._rows_path(folder)
        things = folder / "things.csv"
        tics = case.demo.tics
        quotas = dict.fromkeys((stdout, stderr, rows), 16 * MIB + tics * 8192)
        quotas[things] = 64 * MIB + tics * MIB // 4
        seconds = self._timeout or START_UP_SECONDS + tics / _TICS_PER_SECOND
        words = self._command(case, folder, {"trace": str(rows), "things": str(things)})
        ending, why, status = self._execute(words, folder, quotas, seconds)

        said = last_lines(stderr)
        if (feature := _UNSUPPORTED.search(said)) and _chose_to_exit(status):
            ending, why, said = Ending.UNSUPPORTED, feature[1], ""
        if ending is Ending.FINISHED and not has_content(rows):
            where = "{trace}" if rows != stdout else "its standard output"
            ending, why = Ending.CRASH, f"{why} but wrote nothing to {where}"
        listed = things if "things" in self.placeholders else None
        if ending is Ending.FINISHED:
            return read_trace(rows, listed, name=self.name)
        message = with_stderr(why, said)
        try:
            listed = things if has_content(things) else None
            trace = read_trace(rows, listed, name=self.name, cut_short_at=tics)
        except InputError:
            return self._no_rows(ending, message)
        return replace(trace, ending=ending, message=message)

    def _rows_path(self, folder: Path) -> Path:
        return folder / "trace.csv" if "trace" in self.placeholders else self._log_paths(folder)[0]

    def _log_paths(self, folder: Path) -> tuple[Path, Path]:
        return folder / "stdout.txt", folder / "stderr.txt"

    def _execute(
        self, words: Sequence[str], folder: Path, quotas: Mapping[Path, int], seconds: float
    ) -> ProgramEnd:
        return run_watched(words, *self._log_paths(folder), quotas, seconds)

    def _no_rows(self, ending: Ending, message: str) -> Trace:
        return OutsideTrace(Table(("tic",), wide=True), ending, message, source=self.name)

    def _command(self, case: Case, folder: Path, values: dict[str, str]) -> list[str]:
        demo, patch = folder / "ticdiff.lmp", folder / "patch.deh"
        demo.write_bytes(case.demo.playable_bytes())
        # From Boom on, an engine loads the DEHACKED lumps by itself.
        patches = case.deh if case.demo.boom else join_patches(case_patches(case))
        patch.write_bytes(patches or _EMPTY_PATCH)
        # Ports tell games apart by the IWAD's name. It is large, and so is written only once.
        iwad = _wad_path(case.iwad, Path(self._folder.name), once=True)
        pwads = map(with_repaired_sections, case.files)
        files = [_wad_path(wad, folder / str(n)) for n, wad in enumerate(pwads)]
        values = {
            **values,
            "iwad": iwad,
            "demo": str(demo),
            "deh": str(patch),
            "gameversion": case.game_version.value,
            "complevel": str(port_complevel(case)),
        }
        return fill_in(self._words, values, files)

    def close(self) -> None:
        self._folder.cleanup()


def _wad_path(wad: Wad, folder: Path, once: bool = False) -> str:
    if wad.path is not None:
        return str(wad.path)
    path = (folder / wad.sha256[:16] if once else folder) / Path(wad.name).name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(wad.data)
    return str(path)


def _chose_to_exit(status: int | None) -> bool:
    """A program that goes on after naming a feature, and then dies or hangs, has still failed."""
    # Windows reports a crash as a status of 32 bits.
    return status is not None and 0 <= status < 256 and status not in _FATAL_STATUSES


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0
