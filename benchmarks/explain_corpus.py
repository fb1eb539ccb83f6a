"""Run `explain` over the corpus, and check a sample of its hits against both ports' traces.

    python benchmarks/explain_corpus.py [--only TEXT] [--hits N] [--seed N] [--misses]

The corpus is $TICDIFF_SHARED/corpus. The sample takes the kinds in turn, each hit at random.
"""

import argparse
import os
import random
import sys
from collections import Counter, defaultdict
from contextlib import ExitStack, closing
from itertools import chain, islice, zip_longest

from corpus import corpus
from trick_checks import CHECKS, Evidence

from ticdiff import open_target
from ticdiff.tricks.demo_explanation import find_misses, find_tricks
from ticdiff.tricks.occurrences import KINDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--only", default="", help="demos whose names hold this text")
    parser.add_argument("--hits", type=int, default=30, help="how many to check")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true", help="count the near misses too")
    options = parser.parse_args()
    demos = [demo for demo in corpus() if options.only in demo.listing.name]
    found = defaultdict(list)
    misses = Counter()
    for demo in demos:
        case = demo.case()
        for occurrence in find_tricks(case).occurrences:
            found[occurrence.trick].append((demo, occurrence))
        if options.misses:
            misses.update(occurrence.trick for occurrence in find_misses(case).occurrences)

    print(f"| Kind | Entries | Demos, of {len(demos)} |\n| --- | --: | --: |")
    for kind in KINDS:
        names = {demo.listing.name for demo, _ in found[kind]}
        print(f"| `{kind}` | {len(found[kind]):,} | {len(names)} |", flush=True)
    if options.misses:
        print("Near misses:", dict(misses))

    chooser = random.Random(options.seed)
    shuffled = [chooser.sample(found[kind], len(found[kind])) for kind in CHECKS]
    sample = list(islice(filter(None, chain(*zip_longest(*shuffled))), options.hits))
    wrong = 0
    with ExitStack() as stack:
        ports = [
            stack.enter_context(closing(open_target(it, os.environ.get("TICDIFF_RUNNER", "auto"))))
            for it in ("chocolate", "prboom")
        ]
        for demo, occurrence in sample:
            case = demo.case()
            holds = [CHECKS[occurrence.trick](Evidence(case, occurrence, port)) for port in ports]
            wrong += not all(holds)
            verdict = "holds" if all(holds) else f"WRONG {holds}"
            print(
                f"{verdict}  {demo.listing.name}, tic {occurrence.tic}, "
                f"{occurrence.trick}: {occurrence.text}"
            )
    print(f"{len(sample) - wrong} of {len(sample)} hits hold in both ports")
    return 1 if wrong or len(sample) < options.hits else 0


if __name__ == "__main__":
    sys.exit(main())
