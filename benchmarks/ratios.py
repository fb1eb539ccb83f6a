"""Every ratio of speed that the manual gives, as a table. This is `make bench`.

    python benchmarks/ratios.py [--history FILE] [--summary FILE] [--only TEXT]

Each ratio comes from one run in which its two sides take turns. Those on the longest demos need
TICDIFF_SHARED to name the folder that holds `corpus/`. With a history, a ratio that is a tenth
worse than its median over the last seven runs is flagged, and this run is added.
"""

import argparse
import os
import statistics
import sys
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
from corpus import Entry, corpus, iwad_demos

from ticdiff import Doom, TicdiffError

FAILED = "**failed**"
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


class NoCorpusError(Exception):
    pass


def on_real_demo(measure: Callable[[Entry], float], name: str) -> float:
    if not os.environ.get("TICDIFF_SHARED"):
        raise NoCorpusError
    return measure(next(it for it in corpus() if it.listing.name == name))


def ratios() -> Iterator[Ratio]:
    for name in speed.DEMOS:
        measure = partial(on_real_demo, speed.stats_ratio, name)
        yield Ratio(f"`stats` on `{name}`, over Chocolate Doom", measure, 1)
    for name in speed.DEMOS:
        measure = partial(on_real_demo, lambda it: speed.tracing_ratio([it]), name)
        yield Ratio(f"Tracing `{name}`, over traced Chocolate Doom", measure, 1)
    measure = partial(speed.tracing_ratio, iwad_demos())
    yield Ratio("Tracing Freedoom's demos, over traced Chocolate Doom", measure, 1)
    by_array, by_frame = (partial(search.reading_cost, read=it) for it in (Doom.array, Doom.frame))
    for name, measure_on, aim, higher_is_better in (
        ("A snapshot and a restore of MAP{:02}, in tics", search.snapshot_tics, 20, False),
        ("Megabytes in 1,000 snapshots of MAP{:02}", search.snapshot_megabytes, 200, False),
        ("Sequences a second on MAP{:02}, over dsda-doom's", search.search_ratio, 2, True),
        ("Play of MAP{:02} with `array()` on each tic, over play", by_array, 3, False),
        ("Play of MAP{:02} with `frame()` on each tic, over play", by_frame, 3, False),
    ):
        for level in search.MAPS:
            yield Ratio(name.format(level), partial(measure_on, level), aim, higher_is_better)
    campaigns = cache(throughput.ratios)
    yield Ratio("A three-way case, over both ports started afresh", lambda: campaigns()[0], 0.1)
    if len(os.sched_getaffinity(0)) > 1:
        yield Ratio("Cases a second on two cores, over one", lambda: campaigns()[1], 1.85, True)
    yield Ratio("Cases a second with `{stdin}`, over without", command_modes.ratio, 1, True)
    yield Ratio("Median seconds from a planted bug to its report", build_bugs.median_seconds, 15)


def row(ratio: Ratio, history: History) -> str:
    """Measure a ratio, and add it to the history."""
    sign = -1 if ratio.higher_is_better else 1
    aim = f"{'at least' if ratio.higher_is_better else 'at most'} {ratio.aim:g}"
    try:
        value = ratio.measure()
    except NoCorpusError:
        return f"| {ratio.name} | | {aim} | not measured without the corpus |"
    except (SystemExit, TicdiffError) as error:
        return f"| {ratio.name} | | {aim} | {FAILED}: {' '.join(str(error).split())} |"
    earlier = history.runs.get(ratio.name, [])
    history.runs[ratio.name] = [*earlier, value][-RUNS_KEPT:]
    notes = ["misses its aim"] if sign * value > sign * ratio.aim else []
    if earlier and sign * (value / (usual := statistics.median(earlier)) - 1) >= SLIP:
        notes.insert(0, f"**slipped** from {usual:.3g}")
    return f"| {ratio.name} | {value:.3g} | {aim} | {', '.join(notes)} |"


def main() -> int:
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

    def show(text: str) -> None:
        print(text, flush=True)
        if options.summary:
            with options.summary.open("a", encoding="utf-8") as summary:
                print(text, file=summary)

    show("| Measure | Value | Aim | Note |\n|---|--:|---|---|")
    has_failed = False
    for ratio in chosen:
        show(line := row(ratio, history))
        has_failed |= FAILED in line
        if options.history:
            options.history.parent.mkdir(parents=True, exist_ok=True)
            options.history.write_bytes(msgspec.json.encode(history))
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
