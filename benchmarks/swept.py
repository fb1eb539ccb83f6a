"""Swept collision at length: walls hold, the broad phase misses nothing, and what it costs.

Exits 1 if a player gets into a wall, a hit is missed, or a demo stops early.
"""

import argparse
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator

from swept_broad_phase import search_both_ways
from swept_containment import at_full_tilt, audit

from ticdiff.case import Case
from ticdiff.formats.demo import Demo
from ticdiff.formats.wad import Wad
from ticdiff.generate.feedback import CaseSource
from ticdiff.loading import find_iwad, load_case
from ticdiff.targets.python import EngineTarget
from ticdiff.targets.registry import open_target

TIMINGS = 5


def generated(iwad: Wad, count: int, seed: int) -> Iterator[Case]:
    source = CaseSource([iwad], seed, patches=False)
    for number in range(count):
        case = source.draw()
        yield at_full_tilt(case) if number % 2 else case


def show(title: str, counts: Counter[str]) -> None:
    print(f"{title}: " + ", ".join(f"{number:,} {name}" for name, number in counts.items()))


def walls_hold(target: EngineTarget, cases: Iterator[Case]) -> bool:
    counts = Counter({"cases": 0, "with a breach": 0})
    for number, case in enumerate(cases):
        found = audit(target, case)
        counts.update({"cases": 1, "with a breach": int(bool(found.breaches))})
        counts.update({f"tics {name}": tics for name, tics in found.counts.items()})
        if found.breaches and target.name == "swept":
            print(f"  case {number}: {found.breaches[0]}")
    show(target.name, counts)
    return counts["tics checked"] > 0 and not counts["with a breach"]


def nothing_is_missed(cases: Iterator[Case], iwad: Wad, seed: int) -> bool:
    dice = random.Random(seed)
    counts = Counter({"sweeps": 0, "missed": 0})
    for case in cases:
        counts.update(search_both_ways(case, dice, sweeps=20))
    for number in range(1, 33):
        counts.update(search_both_ways(Case(iwad, Demo(map=number)), dice, sweeps=1000))
    show("broad phase", counts)
    return not counts["missed"]


def seconds_to_play(target: EngineTarget, case: Case) -> float:
    """CPU time to load the map and play the demo, with no trace to dilute the difference."""
    start = time.process_time()
    playback = target.playback(case)
    playback.game.start()
    playback.run_to(case.demo.tics)
    return time.process_time() - start


def compare_times(iwads: list[Wad]) -> None:
    targets = EngineTarget(), open_target("swept")
    rows = []
    for iwad in iwads:
        for name in sorted(name for name in iwad.index if name.startswith("DEMO")):
            case = load_case(name, iwad)
            runs = [[seconds_to_play(it, case) for it in targets] for _ in range(TIMINGS)]
            rows.append([min(times) for times in zip(*runs, strict=True)])
    vanilla, swept = map(sum, zip(*rows, strict=True))
    worst = max(ours / theirs for theirs, ours in rows)
    print(
        f"time: {len(rows)} demos at {swept / vanilla:.2f} times vanilla's, the worst {worst:.2f}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    iwad = find_iwad("freedoom2.wad")
    compare_times([find_iwad("freedoom1.wad"), iwad, find_iwad("freedm.wad")])
    held = walls_hold(open_target("swept"), generated(iwad, options.cases, options.seed))
    # The control: the same check on the same cases, with collision that is known to leak.
    walls_hold(EngineTarget(), generated(iwad, options.cases // 10, options.seed))
    found = nothing_is_missed(
        generated(iwad, options.cases // 10, options.seed), iwad, options.seed
    )
    return int(not (held and found))


if __name__ == "__main__":
    sys.exit(main())
