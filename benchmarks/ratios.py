"""Every ratio of speed that the manual gives, as a table. This is `make bench`.

    python benchmarks/ratios.py [--history FILE] [--summary FILE] [--only TEXT]

Each ratio comes from one run in which its two sides take turns. Those on the longest demos are left
out unless TICDIFF_SHARED names the folder that holds `corpus/`. With a history, a ratio that is a
tenth worse than its median over the last seven runs is flagged, and this run is added.
"""

import argparse
import os
import statistics
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

import build_bugs
import command_modes
import msgspec
import search
import speed
import throughput
from corpus import corpus, iwad_demos

SLIP = 0.1
RUNS_KEPT = 7


class Ratio(NamedTuple):
    name: str
    measure: Callable[[], float]
    aim: float
    higher_is_better: bool = False


class History(msgspec.Struct):
    version: Literal[1] = 1
    runs: dict[str, list[float]] = {}


def ratios() -> Iterator[Ratio]:
    real = corpus() if os.environ.get("TICDIFF_SHARED") else []
    longest = [it for it in real if it.listing.name in speed.DEMOS]
    for entry in longest:
        name = f"`stats` on `{entry.listing.name}`, over Chocolate Doom"
        yield Ratio(name, partial(speed.stats_ratio, entry), 1)
    for entries in [[it] for it in longest] + [iwad_demos()]:
        name = f"`{entries[0].listing.name}`" if len(entries) == 1 else "Freedoom's demos"
        measure = partial(speed.tracing_ratio, entries)
        yield Ratio(f"Tracing {name}, over traced Chocolate Doom", measure, 1)
    for name, measure_on, aim, higher_is_better in (
        ("A snapshot and a restore of MAP{:02}, in tics", search.snapshot_tics, 20, False),
        ("Megabytes in 1,000 snapshots of MAP{:02}", search.snapshot_megabytes, 200, False),
        ("Sequences a second on MAP{:02}, over dsda-doom's", search.search_ratio, 2, True),
        ("Play of MAP{:02} with `frame()` on each tic, over play", search.reading_cost, 3, False),
    ):
        for level in search.MAPS:
            yield Ratio(name.format(level), partial(measure_on, level), aim, higher_is_better)
    campaigns = cache(throughput.ratios)
    yield Ratio("A three-way case, over both ports started afresh", lambda: campaigns()[0], 0.1)
    if len(os.sched_getaffinity(0)) > 1:
        yield Ratio("Cases a second on two cores, over one", lambda: campaigns()[1], 1.85, True)
    yield Ratio("Cases a second with `{stdin}`, over without", command_modes.ratio, 1, True)
    yield Ratio("Median seconds from a planted bug to its report", build_bugs.median_seconds, 15)


def row(ratio: Ratio, value: float, earlier: list[float]) -> str:
    sign = -1 if ratio.higher_is_better else 1
    notes = ["misses its aim"] if sign * value > sign * ratio.aim else []
    if earlier and sign * (value / (usual := statistics.median(earlier)) - 1) >= SLIP:
        notes.insert(0, f"**slipped** from {usual:.2f}")
    aim = f"{'at least' if ratio.higher_is_better else 'at most'} {ratio.aim:g}"
    return f"| {ratio.name} | {value:.2f} | {aim} | {', '.join(notes)} |"


def table(measured: Iterator[tuple[Ratio, float]], history: History) -> Iterator[str]:
    """Its lines. Each value is added to the history."""
    yield "| Measure | Value | Aim | Note |\n|---|--:|---|---|"
    for ratio, value in measured:
        earlier = history.runs.get(ratio.name, [])
        yield row(ratio, value, earlier)
        history.runs[ratio.name] = [*earlier, value][-RUNS_KEPT:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--history", type=Path, help="A JSON file of earlier runs, to add to.")
    parser.add_argument("--summary", type=Path, help="A Markdown file to add the table to.")
    parser.add_argument("--only", default="", help="The measures whose names hold this text.")
    options = parser.parse_args()
    history = History()
    if options.history and options.history.exists():
        history = msgspec.json.decode(options.history.read_bytes(), type=History)
    chosen = [it for it in ratios() if options.only.lower() in it.name.lower()]
    if not chosen:
        parser.error(f"no measure's name holds {options.only!r}")
    lines = ["", "## Speed", ""]
    for line in table(((it, it.measure()) for it in chosen), history):
        print(line, flush=True)
        lines.append(line)
    if options.summary:
        with options.summary.open("a", encoding="utf-8") as summary:
            print(*lines, sep="\n", file=summary)
    if options.history:
        options.history.parent.mkdir(parents=True, exist_ok=True)
        options.history.write_bytes(msgspec.json.encode(history))


if __name__ == "__main__":
    main()
