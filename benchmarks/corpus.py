"""Play a corpus of real demos in the engine and in Chocolate Doom, and print a table.

    python benchmarks/corpus.py [--only TEXT] [--against TARGET] [--jobs N]
        [--boom | --complevel N]

The corpus is $TICDIFF_SHARED/corpus. The demos inside the three Freedoom IWADs are played too.
Every field of every tic is compared, and the level statistics where the corpus has them.
`--boom` plays corpus-boom instead, and `--complevel` plays the vanilla demos' inputs by other
rules. The reference of both is dsda-doom.
"""

import argparse
import json
import os
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from rich.console import Console
from rich.progress import track
from rich.table import Table

from ticdiff import Case, TicdiffError, Verdict, judge, open_target
from ticdiff.compare.description import headline
from ticdiff.demo_diff.one_case import load_listing
from ticdiff.loading.manifest import MANIFEST, Listing, read_manifest
from ticdiff.runs.statistics import Wanted, engine_statistics

IWADS = ("freedoom1.wad", "freedoom2.wad", "freedm.wad")


class Entry(NamedTuple):
    listing: Listing
    statistics: Path | None = None
    """What -statdump gave, or from Boom on -levelstat."""

    def case(self) -> Case:
        return load_listing(self.listing, None)[0]


class Result(NamedTuple):
    name: str
    tics: int
    agrees: bool
    statistics_match: bool | None
    problem: str


def corpus(name: str = "corpus") -> list[Entry]:
    if not os.environ.get("TICDIFF_SHARED"):
        sys.exit(f"TICDIFF_SHARED must name the folder that holds {name}/")
    folder = Path(os.environ["TICDIFF_SHARED"]) / name
    listings = read_manifest(folder / MANIFEST, Listing("", ""))
    records = json.loads((folder / MANIFEST).read_bytes())
    dumps = [record.get("statdump") or record.get("levelstat") for record in records]
    return [Entry(one, dump and folder / dump) for one, dump in zip(listings, dumps, strict=True)]


def iwad_demos() -> list[Entry]:
    lumps = [(iwad, f"DEMO{number}") for iwad in IWADS for number in range(1, 5)]
    return [Entry(Listing(f"{iwad}/{lump}", lump, iwad)) for iwad, lump in lumps]


target = cache(partial(open_target, runner=os.environ.get("TICDIFF_RUNNER", "auto")))


def statistics(case: Case) -> str:
    return engine_statistics(case, Wanted(levelstat=case.demo.boom is not None)).text


def play(entry: Entry, reference: str) -> Result:
    name = entry.listing.name
    try:
        case = entry.case()
        finding = judge(case, target("python"), [target(reference)])
        matches = entry.statistics and statistics(case) == entry.statistics.read_text()
    except TicdiffError as error:
        return Result(name, 0, False, entry.statistics and False, str(error))
    agrees = finding.verdict is Verdict.AGREE
    problem = "" if agrees else headline(finding)
    if matches is False:
        problem = problem or "the level statistics differ"
    return Result(name, finding.tics, agrees, matches, problem)


def summary(results: list[Result]) -> Table:
    sets = defaultdict(list)
    for result in results:
        sets[result.name.partition("/")[0]].append(result)
    table = Table("Set", "Demos", "Tics", "Agree", "Statistics match")
    for name, rows in [*sets.items(), ("all", results)]:
        dumps = [row.statistics_match for row in rows if row.statistics_match is not None]
        counts = (len(rows), sum(row.tics for row in rows), sum(row.agrees for row in rows))
        matching = f"{sum(dumps)} of {len(dumps)}" if dumps else ""
        table.add_row(name, *(f"{count:,}" for count in counts), matching)
    return table


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--only", default="", help="demos whose names hold this text")
    parser.add_argument("--against")
    parser.add_argument("--boom", action="store_true")
    parser.add_argument("--complevel", type=int)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    entries = corpus("corpus-boom") if options.boom else corpus() + iwad_demos()
    entries = [entry for entry in entries if options.only in entry.listing.name]
    if options.complevel:
        entries = [Entry(it.listing._replace(complevel=options.complevel)) for it in entries]
    reference = options.against or ("dsda" if options.boom or options.complevel else "chocolate")
    if not entries:
        sys.exit(f"no demo's name holds {options.only!r}")
    with ProcessPoolExecutor(options.jobs) as pool:
        played = pool.map(partial(play, reference=reference), entries)
        results = list(track(played, "Playing", len(entries), console=Console(stderr=True)))
    Console().print(summary(results))
    problems = [f"{result.name}: {result.problem}" for result in results if result.problem]
    print(*problems, sep="\n", end="\n" if problems else "")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
