"""Does the game log add up to the ports' counts, and do the statistics equal dsda-doom's?

    python benchmarks/game_log.py [--only TEXT] [--check log|statistics] [--jobs N]

Each demo of the corpus is played. On every tic, the log's kills, items and secrets so far must be
each player's in Chocolate Doom, its draws must give the random index, and its exits must be the
port's. `stats --levelstat --analysis` must print what dsda-doom writes.
"""

import argparse
import difflib
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
from corpus import Entry, corpus, iwad_demos, target

from ticdiff import Case, Doom
from ticdiff.runs.statistics import Wanted, engine_statistics, port_statistics


def log_problems(log: pd.DataFrame, rows: pd.DataFrame) -> list[str]:
    """`rows` is a port's trace of the same tics."""
    problems = []
    for player, own in rows.groupby("player"):
        tics = own["tic"].to_numpy()

        def so_far(entries: pd.DataFrame, by=tics) -> np.ndarray:
            return np.searchsorted(entries["tic"].to_numpy(), by, side="right")

        loads = log[log["event"] == "load"]
        loaded = loads["tic"].to_numpy()[so_far(loads) - 1]
        for event in ("kill", "item", "secret"):
            entries = log[(log["event"] == event) & (log["actor_number"] == player)]
            if (so_far(entries) - so_far(entries, loaded - 1) != own[f"{event}s"]).any():
                problems.append(f"{event}s of player {player}")
        if (so_far(log[log["event"] == "draw"]) % 256 != own["rng"]).any():
            problems.append("random draws")
        left = set(tics[own["game_state"].ne(0) & own["game_state"].shift(fill_value=0).eq(0)])
        exits = set(log.loc[(log["event"] == "exit") & (log["tic"] < tics[-1]), "tic"] + 1)
        # Being reborn on the tic of an exit cancels it.
        if (
            exits - set(loads["tic"]) != left
            or set(log.loc[log["event"] == "finish", "tic"]) != left
        ):
            problems.append("exits")
    return problems


def check_log(case: Case) -> list[str]:
    doom = Doom.from_case(case)
    doom.play()
    return log_problems(doom.log(), target("chocolate").play(case).frame())


def check_statistics(case: Case) -> list[str]:
    wanted = Wanted(levelstat=True, analysis=True)
    ours = engine_statistics(case, wanted).text.splitlines()
    theirs = port_statistics(case, wanted, target("dsda")).text.splitlines()
    return [line for line in difflib.ndiff(ours, theirs) if line[0] in "+-"]


CHECKS = {"log": check_log, "statistics": check_statistics}


def check(name: str, entry: Entry) -> bool:
    problems = CHECKS[name](entry.case())
    if problems:
        print(f"{entry.listing.name}:", *problems, sep="\n  ", flush=True)
    return not problems


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--only", default="", help="demos whose names hold this text")
    parser.add_argument("--check", choices=CHECKS, action="append")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    entries = [entry for entry in corpus() + iwad_demos() if options.only in entry.listing.name]
    if not entries:
        sys.exit(f"no demo's name holds {options.only!r}")
    failed = 0
    with ProcessPoolExecutor(options.jobs) as pool:
        for name in options.check or CHECKS:
            passed = sum(pool.map(partial(check, name), entries))
            print(f"{name}: {passed} of {len(entries)} demos are right", flush=True)
            failed += len(entries) - passed
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
