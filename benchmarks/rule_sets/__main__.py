"""The rule sets' branches and mutants. Run it with benchmarks/ on PYTHONPATH, or from there.

python -m rule_sets build FOLDER --seed 1
python -m rule_sets coverage FOLDER CAMPAIGN... [--missing]
python -m rule_sets score FOLDER
"""

import argparse
import os
import sys
from pathlib import Path

from rule_sets import RULE_SETS, Sites

LABELS = Path(__file__).with_name("survivors.toml")
WANTED_SHARE, WANTED_COUNT = 0.9, 100


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m rule_sets")
    commands = parser.add_subparsers(dest="command", required=True)
    building = commands.add_parser("build", help="compile a marked copy in a new folder")
    covering = commands.add_parser("coverage", help="replay the cases that campaigns kept")
    scoring = commands.add_parser("score", help="count the mutants that campaigns catch")
    for command in building, covering, scoring:
        command.add_argument("folder", type=Path)
    building.add_argument("--seed", type=int, required=True, help="which mutants")
    building.add_argument("--count", type=int, default=200)
    covering.add_argument("campaigns", type=Path, nargs="+", help="the --out of each")
    covering.add_argument("--missing", action="store_true", help="list the branches never taken")
    scoring.add_argument("--fuzz-seed", type=int, default=1, help="which campaigns")
    scoring.add_argument("--time", type=float, default=60, help="each campaign's CPU seconds")
    scoring.add_argument("--jobs", type=int, default=os.cpu_count())
    return parser.parse_args()


def _coverage(options: argparse.Namespace, sites: Sites) -> bool:
    from rule_sets.branch_coverage import report

    lines, verdicts = zip(*report(sites, options.campaigns, options.missing), strict=True)
    print(*lines, sep="\n")
    return all(verdicts)


def _score(options: argparse.Namespace, sites: Sites) -> bool:
    from mutants.measuring import Result
    from mutants.scoring import load_labels, report

    from rule_sets.catching import measure

    stored = options.folder / f"result-{options.fuzz_seed}-{options.time:g}.json"
    if not stored.exists():
        measure(sites.mutants, options.fuzz_seed, options.time, options.jobs).save(stored)
    result = Result.load(stored)
    text, passed = report(sites.mutants, result, load_labels(LABELS), WANTED_SHARE, WANTED_COUNT)
    early = sum(index <= result.cases / len(RULE_SETS) for index, _ in result.caught.values())
    print(text, f"In a third of the time, {early} were caught.", sep="\n")
    return passed


def main() -> int:
    options = _options()
    if options.command == "build":
        from rule_sets.building import build

        sites = build(options.folder, options.seed, options.count)
        print(f"{len(sites.mutants)} mutants and {len(sites.branches):,} branches")
        return 0
    sites = Sites.load(options.folder)
    sys.path.insert(0, str(options.folder.resolve() / "harness"))
    return int(not (_score if options.command == "score" else _coverage)(options, sites))


if __name__ == "__main__":
    sys.exit(main())
