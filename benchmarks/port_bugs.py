"""With a port's deviations allowed, does a campaign still find one-line bugs in its source?

    python benchmarks/port_bugs.py PORT SOURCE PROGRAM --build COMMAND [--seed 1]

SOURCE is your checkout of the port, which you have configured with debug information. COMMAND,
run there, brings PROGRAM up to date. Each bug of planted/port_bugs.toml is put in, and taken out.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from bugs_in_c import Bug, cells, hunt, planted

WANTED_SECONDS = 120
WANTED_SHARE = 0.9
BUGS = tomllib.loads((Path(__file__).parent / "planted" / "port_bugs.toml").read_text())


def build(options: argparse.Namespace, folder: Path) -> Path:
    """A copy of the program in a new folder, with the files that it looks for beside itself."""
    subprocess.run(options.build, shell=True, cwd=options.source, check=True, capture_output=True)
    folder.mkdir()
    for pattern in ("*.wad", "*.pk3"):
        for path in options.program.parent.glob(pattern):
            shutil.copy(path, folder)
    return Path(shutil.copy(options.program, folder))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("port", choices=BUGS)
    parser.add_argument("source", type=Path)
    parser.add_argument("program", type=Path)
    parser.add_argument("--build", required=True)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    bugs = [Bug(**keys) for keys in BUGS[options.port]]
    allowing = ("--against", "chocolate", "--allow", options.port)
    in_time = 0
    with tempfile.TemporaryDirectory() as scratch:
        clean = build(options, Path(scratch, "unchanged"))
        print("| Function | Found (s) | Shrunk (s) | Cases | Lines | Things | Tics |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        for number, bug in enumerate(bugs):
            with planted(options.source, bug):
                program = build(options, Path(scratch, str(number)))
            caught = hunt(program, clean, options.seed, WANTED_SECONDS, allowing)
            in_time += caught is not None and caught.found_after <= WANTED_SECONDS
            print(f"| `{bug.function}` | {cells(caught)} |", flush=True)
    print(f"\nCaught {in_time} of {len(bugs)} within {WANTED_SECONDS} seconds.")
    return 0 if in_time >= WANTED_SHARE * len(bugs) else 1


if __name__ == "__main__":
    sys.exit(main())
