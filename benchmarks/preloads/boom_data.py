"""What Debian 12's dsda-doom makes of a case's patches and map, to test our readers against."""

from collections import defaultdict

from preloads import run_with
from ticdiff.case import Case
from ticdiff.errors import SetupError
from ticdiff.targets.ports.command_line import plan_launch
from ticdiff.targets.ports.target import PortTarget


def read_boom_data(prboom: PortTarget, case: Case) -> dict[str, list[list[int | str]]]:
    """The rows that boom_data.c writes, by their first word. The demo must last two tics."""
    launch = plan_launch(prboom.port, case)
    outcome = run_with("boom_data", prboom, launch.arguments, launch.files, "data.txt")
    if outcome.status or "data.txt" not in outcome.files:
        raise SetupError(f"{prboom.name} did not load the case: {outcome.stderr.strip()}")
    rows = defaultdict(list)
    for kind, *words in map(str.split, outcome.files["data.txt"].decode().splitlines()):
        rows[kind].append([int(it) if it.lstrip("-").isdigit() else it for it in words])
    return dict(rows)
