"""From the sums of a build's counters to its lines, by way of GCC's gcov."""

import json
import os
import shlex
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ticdiff.case import Case
from ticdiff.errors import InputError
from ticdiff.formats.demo import Demo
from ticdiff.formats.version import detect
from ticdiff.formats.wad import Wad
from ticdiff.targets.ports.command_line import probe_environment
from ticdiff.targets.ports.coverage.counters import CounterSums
from ticdiff.targets.ports.crash_log import complaint
from ticdiff.targets.ports.target import PortTarget


class SourceLine(NamedTuple):
    """One that the compiler has made code of."""

    function: str
    was_run: bool


def lines_of(target: PortTarget, iwad: Wad, sums: CounterSums) -> dict[Path, dict[int, SourceLine]]:
    """By source file and number."""
    with tempfile.TemporaryDirectory() as scratch:
        reports = _gcov(target, _write_counts(target, iwad, sums, Path(scratch)), scratch)
    files: dict[Path, dict[int, SourceLine]] = defaultdict(dict)
    for report in map(json.loads, reports.splitlines()):
        for file in report["files"]:
            lines = files[Path(report["current_working_directory"], file["file"]).resolve()]
            for line in file["lines"]:
                # A header's line is in several reports.
                number = line["line_number"]
                was_run = line["count"] > 0 or (number in lines and lines[number].was_run)
                lines[number] = SourceLine(line.get("function_name", ""), was_run)
    return files


def _write_counts(target: PortTarget, iwad: Wad, sums: CounterSums, folder: Path) -> list[Path]:
    """The port writes its .gcda files under `folder`, and the compiler's notes are linked there."""
    launch = target.launch(Case(iwad, Demo(), game_version=detect(iwad)[1]))
    outcome = target.run(
        launch.arguments,
        files={**launch.files, "counter-sums.bin": sums.to_bytes(target.port)},
        env={**probe_environment(target.port, drawing=False), "GCOV_PREFIX": str(folder)},
        preload="probe",
    )
    counts = sorted(folder.rglob("*.gcda"))
    if not counts:
        raise InputError(target.name, f"it wrote no coverage: {complaint(outcome.stderr)}")
    for path in counts:
        notes = Path("/", path.relative_to(folder)).with_suffix(".gcno")
        if not notes.is_file():
            raise InputError(str(notes), "gcov needs this file: keep the folder of the build")
        path.with_suffix(".gcno").symlink_to(notes)
    return counts


def _gcov(target: PortTarget, counts: list[Path], folder: str) -> str:
    command = [*shlex.split(os.environ.get("GCOV") or "gcov"), "--json-format", "--stdout"]
    advice = "If the compiler was not this machine's gcc, set GCOV to its gcov"
    try:
        done = subprocess.run(
            [*command, *counts], cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
        )
    except OSError as error:
        raise InputError(command[0], f"cannot be run: {error.strerror}. {advice}") from None
    if "stamp mismatch" in done.stderr:
        raise InputError(target.name, "its folder has been built again since: use the new program")
    if done.returncode or "prefer" in done.stderr:
        said = done.stderr.strip().partition("\n")[0]
        raise InputError(target.name, f"gcov cannot read its coverage: {said}. {advice}")
    return done.stdout
