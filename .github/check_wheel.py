"""Check an installed wheel, with no port and no game data. cibuildwheel runs this on each."""

import subprocess
import sys
import sysconfig
import tempfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from ticdiff.engine import fixed

TICDIFF = Path(sysconfig.get_path("scripts"), "ticdiff")


def expect(status: int, arguments: str, folder: str) -> None:
    """Run the installed command, and stop unless it exits with this status."""
    found = subprocess.run([TICDIFF, *arguments.split()], cwd=folder, check=False).returncode
    if found != status:
        sys.exit(f"ticdiff {arguments} exited with {found}, not {status}")


def main() -> None:
    # setup.py can also leave the engine as plain Python, which would pass all that follows.
    if not fixed.__file__.endswith(tuple(EXTENSION_SUFFIXES)):
        sys.exit(f"the engine is not compiled: {fixed.__file__}")
    with tempfile.TemporaryDirectory() as folder:
        # The suite's traces come from the ports, so this checks this platform's compiler.
        expect(0, "conform --target python", folder)
        # Workers, shrinking and pages, on a difference that must be found.
        search = "fuzz --target python+split-negative --against python --features movement"
        expect(1, f"{search} --seed 1 --cases 300 --out found", folder)
        if not any(Path(folder, "found").rglob("finding.json")):
            sys.exit("the campaign failed without storing a finding")


if __name__ == "__main__":
    main()
