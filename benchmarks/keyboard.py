"""The keyboard model against demos that Chocolate Doom records from generated key sequences.

Exits 1 if any byte differs.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from hypothesis import strategies as st
from preloads.keys import record

from ticdiff.formats.demo import pack_ticcmds
from ticdiff.generate.inputs.human import controls
from ticdiff.loading import find_iwad, load_wad
from ticdiff.models.keyboard import MAX_TURBO, MIN_TURBO, Controls, Key, Setup, ticcmds
from ticdiff.studies.strategy_examples import examples
from ticdiff.targets.ports.target import PortTarget

ROOM = Path(__file__).parents[1] / "tests/cases/tricks/run.wad"


def setups() -> st.SearchStrategy[Setup]:
    """Settings under which a stock port records."""
    return st.builds(
        Setup,
        long_tics=st.booleans(),
        sensitivity=st.just(5) | st.integers(0, 30),
        turbo=st.just(100) | st.integers(MIN_TURBO, MAX_TURBO),
    )


def distinct_sequences(count: int, seed: int) -> list[tuple[tuple[Controls, ...], Setup]]:
    drawn = examples(st.tuples(controls(pause=True).map(tuple), setups()), seed)
    sequences: dict[tuple[tuple[Controls, ...], Setup], None] = {}
    while len(sequences) < count:
        sequences[next(drawn)] = None
    return list(sequences)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sequences", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    iwad, room = find_iwad(), load_wad(ROOM)
    seen: Counter[str] = Counter()
    with PortTarget.open("chocolate", "local") as chocolate:
        for run, setup in distinct_sequences(options.sequences, options.seed):
            demo = record(chocolate, iwad, room, run, setup)
            seen["sequences"] += 1
            seen["  that differ"] += demo.body != pack_ticcmds(ticcmds(run, setup), setup.long_tics)
            seen["  with long tics"] += setup.long_tics
            seen["  with -turbo"] += setup.turbo != 100
            for tic, ticcmd in zip(run, demo.ticcmds(), strict=False):
                special = ticcmd.buttons & 0x80
                seen["tics"] += 1
                seen["  of SR50"] += setup.turbo == 100 and abs(ticcmd.side) == ticcmd.forward == 50
                seen["  with the mouse moving"] += bool(tic.mouse_x or tic.mouse_y)
                seen["  with a double click"] += (
                    bool(ticcmd.buttons & 2) and Key.USE not in tic.held
                )
                seen["  with a pause"] += bool(special)
    for name, number in seen.items():
        print(f"{name:<26}{number:>8,}")
    return int(not seen["tics"] or seen["  that differ"] > 0)


if __name__ == "__main__":
    sys.exit(main())
