"""How much of the engine do the cases that a campaign kept reach?

    ticdiff fuzz --time 600 --out FOLDER
    python benchmarks/engine_coverage.py FOLDER [--missing]

The cases are replayed in this checkout's engine, uncompiled, under coverage.py. The exit status is
1 if they are too many, reach too few branches, or leave a line special untriggered.
"""

import argparse
import json
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import coverage
from planted import ENGINE, ROOT, game_modules

if TYPE_CHECKING:
    from ticdiff.case import Case

MOST_CASES = 2000
WANTED_SHARE = 0.95
REPAIR = re.compile(r"repairs\.|_box_test")
"""Marks the switch of a `python+FIX`, which is no part of the vanilla game."""


def replay(cases: Iterable["Case"]) -> tuple[set[str], dict[str, Any]]:
    """The labels that some cases reach, and coverage.py's report on each module of game logic."""
    from ticdiff.engine import world
    from ticdiff.engine.core.aborts import VanillaAbortError
    from ticdiff.targets.python import EngineTarget

    if Path(world.__file__) != ROOT / ENGINE / "world.py":
        sys.exit(f"the engine must be this checkout's, uncompiled, but it is {world.__file__}")
    paths = {name: ROOT / ENGINE / f"{name}.py" for name in sorted(game_modules())}
    files = [str(path) for path in paths.values()]
    meter = coverage.Coverage(data_file=None, branch=True, config_file=False, include=files)
    engine = EngineTarget()
    reached: set[str] = set()
    with meter.collect():
        for case in cases:
            playback = engine.playback(case)
            with suppress(VanillaAbortError):
                playback.game.start()
                playback.run_to(playback.length)
            reached |= playback.game.session.log.reached
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "coverage.json")
        meter.json_report(files, outfile=str(report))
        found = json.loads(report.read_text(encoding="utf-8"))["files"]
    by_path = {Path(name).resolve(): data for name, data in found.items()}
    return reached, {name: by_path[path] for name, path in paths.items()}


def missing_branches(modules: dict[str, Any]) -> Iterator[str]:
    for name, data in modules.items():
        source = (ROOT / ENGINE / f"{name}.py").read_text(encoding="utf-8").splitlines()
        for start, end in data["missing_branches"]:
            yield f"{name}.py:{start}->{end if end > 0 else 'exit'}  {source[start - 1].strip()}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a campaign's --out")
    parser.add_argument("--missing", action="store_true", help="list the branches never taken")
    options = parser.parse_args()

    sys.path.insert(0, str(ROOT / "harness"))
    from corpus_cases import corpus_cases

    from ticdiff.generate.editor_numbers import LINE_SPECIALS

    cases = list(corpus_cases(options.folder))
    if not cases:
        sys.exit(f"{options.folder}: no campaign has kept cases here")
    reached, modules = replay(cases)
    missing = list(missing_branches(modules))
    if options.missing:
        print(*missing, sep="\n")
    taken = sum(data["summary"]["covered_branches"] for data in modules.values())
    total = sum(data["summary"]["num_branches"] for data in modules.values())
    idle = sorted(number for number in LINE_SPECIALS if f"line:{number}" not in reached)
    print(f"{len(cases):,} cases take {taken:,} of {total:,} branches: {taken / total:.1%}")
    total -= sum(bool(REPAIR.search(branch)) for branch in missing)
    print(f"Leaving out those that only a repair takes, of {total:,}: {taken / total:.1%}")
    print(f"They trigger {len(LINE_SPECIALS) - len(idle)} of {len(LINE_SPECIALS)} line specials.")
    if idle:
        print("Never triggered:", *idle)
    return int(len(cases) > MOST_CASES or taken < WANTED_SHARE * total or bool(idle))


if __name__ == "__main__":
    sys.exit(main())
