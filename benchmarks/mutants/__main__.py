"""Mechanical mutants of Chocolate Doom. Run it with benchmarks/ on PYTHONPATH, or from there.

python -m mutants score FOLDER --seed 1
python -m mutants build FOLDER --seed 1 --count 400
python -m mutants list FOLDER
ticdiff fuzz --target build:$(python -m mutants path FOLDER 17 203) --against chocolate
"""

import argparse
import sys
import time
from pathlib import Path

from mutants import Build


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m mutants")
    commands = parser.add_subparsers(dest="command", required=True)
    scoring = commands.add_parser("score", help="build if need be, and count what is caught")
    building = commands.add_parser("build", help="build a seed's mutants in a new folder")
    listing = commands.add_parser("list", help="show the mutants of a build")
    selecting = commands.add_parser("path", help="print the program that has some mutants on")
    for command in scoring, building, listing, selecting:
        command.add_argument("folder", type=Path)
    for command in scoring, building:
        command.add_argument("--seed", type=int, required=True, help="which mutants")
        command.add_argument("--count", type=int, default=500)
    scoring.add_argument("--fuzz-seed", type=int, default=1, help="which campaign")
    scoring.add_argument("--time", type=float, default=60, help="the campaign's CPU seconds")
    scoring.add_argument("--again", action="store_true", help="measure even if a result is stored")
    selecting.add_argument("numbers", type=int, nargs="*")
    return parser.parse_args()


def _build(options: argparse.Namespace) -> Build:
    from mutants.building import build

    return build(options.folder, options.seed, options.count)


def _score(options: argparse.Namespace) -> int:
    from mutants.measuring import Result, measure
    from mutants.scoring import load_labels, report

    began = time.monotonic()
    build = Build(options.folder) if options.folder.exists() else _build(options)
    if build.seed != options.seed:
        sys.exit(f"{options.folder} holds the mutants of seed {build.seed}")
    stored = build.folder / f"result-{options.fuzz_seed}-{options.time:g}.json"
    if options.again or not stored.exists():
        print("Measuring takes about four minutes of one core.", file=sys.stderr)
        measure(build, options.fuzz_seed, options.time).save(stored)
    else:
        print(f"Scoring {stored}; --again would measure anew.", file=sys.stderr)
    text, passed = report(build.listed, Result.load(stored), load_labels())
    print(text, f"This took {time.monotonic() - began:.0f} s.", sep="\n")
    return 0 if passed else 1


def main() -> int:
    options = _options()
    if options.command == "score":
        return _score(options)
    if options.command == "build":
        _build(options)
    elif options.command == "list":
        print(*Build(options.folder).listed, sep="\n")
    else:
        print(Build(options.folder).program(*options.numbers))
    return 0


if __name__ == "__main__":
    sys.exit(main())
