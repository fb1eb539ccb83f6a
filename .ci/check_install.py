"""Try the ticdiff that is installed beside this Python, from an empty folder.

Without --ports this needs no port and no game data, and cibuildwheel runs it on each wheel.
"""

import subprocess
import sys
import sysconfig
import tempfile
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from ticdiff.cli.app import COMMANDS

SCRIPTS = Path(sysconfig.get_path("scripts"))
COMPILED = ("engine.core.fixed", "models.keyboard", "tricks.watching.watcher")

# A user's tests: a search, and the strategies under Hypothesis.
TESTS = """
from hypothesis import HealthCheck, given, settings
from ticdiff.generate import cases

def test_search(differential):
    differential.search()

@settings(max_examples=5, deadline=None, suppress_health_check=list(HealthCheck))
@given(case=cases())
def test_strategy(differential, case):
    differential.check(case)
"""


def expect(status: int, command: str, folder: Path) -> None:
    """Run an installed command, and stop unless it exits with this status."""
    print(f"$ {command}", flush=True)
    program, *arguments = command.split()
    done = subprocess.run(
        [SCRIPTS / program, *arguments],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode != status:
        sys.exit(f"{done.stdout}\n{command} exited with {done.returncode}, not {status}")


def check(folder: Path, ports: bool) -> None:
    # setup.py can also leave the engine as plain Python, which would pass all that follows.
    for name in COMPILED:
        file = str(import_module(f"ticdiff.{name}").__file__)
        if not (file.endswith(tuple(EXTENSION_SUFFIXES)) and file.startswith(sys.prefix)):
            sys.exit(f"this is not a compiled module of {sys.prefix}: {file}")
    for command in ("", *COMMANDS):
        expect(0, f"ticdiff {command} --help", folder)
    # The suite's traces come from the ports, so this checks this platform's compiler.
    expect(0, "ticdiff conform --target python", folder)
    # Workers, shrinking and pages, on a difference that must be found.
    against = "" if ports else "--against python"
    search = f"fuzz --target python+split-negative {against} --features movement --seed 1"
    expect(1, f"ticdiff {search} --stop-after 1 --shrink-time 10 --out found", folder)
    if not any((folder / "found").rglob("finding.json")):
        sys.exit("the campaign failed without storing a finding")
    if ports:
        expect(0, "ticdiff fuzz --features movement --seed 1 --cases 50 --out agreed", folder)
        (folder / "test_engine.py").write_text(TESTS, encoding="utf-8")
        expect(0, "pytest --ticdiff-target python --ticdiff-cases 5", folder)
    else:
        expect(0, "pytest --ticdiff-target python --markers", folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(scratch), ports="--ports" in sys.argv)
