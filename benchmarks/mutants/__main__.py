"""Mechanical mutants of Chocolate Doom. Run it with benchmarks/ on PYTHONPATH, or from there.

python -m mutants build FOLDER --seed 1 --count 400
python -m mutants list FOLDER
ticdiff fuzz --target build:$(python -m mutants path FOLDER 17 203) --against chocolate
"""

import argparse
from pathlib import Path

from mutants import Build


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m mutants")
    commands = parser.add_subparsers(dest="command", required=True)
    building = commands.add_parser("build", help="build a seed's mutants in a new folder")
    listing = commands.add_parser("list", help="show the mutants of a build")
    selecting = commands.add_parser("path", help="print the program that has some mutants on")
    for command in building, listing, selecting:
        command.add_argument("folder", type=Path)
    building.add_argument("--seed", type=int, required=True)
    building.add_argument("--count", type=int, default=400)
    selecting.add_argument("numbers", type=int, nargs="*")
    options = parser.parse_args()

    if options.command == "build":
        from mutants.building import build

        build(options.folder, options.seed, options.count)
    elif options.command == "list":
        print(*Build(options.folder).listed, sep="\n")
    else:
        print(Build(options.folder).program(*options.numbers))


if __name__ == "__main__":
    main()
