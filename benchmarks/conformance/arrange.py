"""Put each case of the suite on its rung, and name it.

    PYTHONPATH=harness python benchmarks/conformance/arrange.py

It needs the uncompiled engine. distil.py ends with this, and by itself it arranges the suite anew
without touching a case or its recording. A case needs a part of the game if an engine without that
part (ablations.py) plays it differently, and it goes on the last rung that it needs.
"""

import argparse
import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
from ablations import ABLATIONS, Ablation, without_specials
from first_cases import first_cases
from naming import functions_of_trick, name_case, rungs_of_goal
from packing import pack_suite

from ticdiff.campaign.case_size import case_size
from ticdiff.engine import game
from ticdiff.engine.observe.playback import Playback
from ticdiff.formats.trace import COLUMNS, DIGESTS
from ticdiff.formats.version import is_commercial
from ticdiff.studies.conform import suite
from ticdiff.studies.conform.ladder import RUNGS
from ticdiff.studies.conform.suite import SuiteCase
from ticdiff.targets.engine_setup import new_game
from ticdiff.targets.step_log import steps_up_to

SUITE = Path(suite.__file__).with_name(suite.SUITE_FILE)

_INDIRECT = {
    *DIGESTS,
    "seeds_v1",
    "rng",
    "bonus_count",
    "damage_count",
    "bob",
    "view_z",
    "level_time",
}
"""Columns that are named as the one to add only if no other shows a case's subject."""


_PLAINEST = dict.fromkeys(
    ("light", "door", "lift", "floor", "stairs", "ceiling", "light-switch"), "sectors_v1"
)
"""For these rungs one column shows every case, and so is the one to add."""


def differences(suite_case: SuiteCase, ablation: Ablation, whole: bool) -> dict[str, int]:
    """The first tic on which each column differs. Unless `whole`, it stops at the first."""
    case, first = ablation.altered(suite_case.case), {}
    if case == suite_case.case and not ablation.applied:
        return first
    recorded = np.frombuffer(suite_case.rows, "<u4").reshape(case.demo.tics, -1, len(COLUMNS))
    with (ablation.applied or contextlib.nullcontext)():
        playback = Playback(new_game(case), case.demo)
        for tic, expected in enumerate(recorded, 1):
            try:
                if tic == 1:
                    playback.game.start()
                playback.record_to(tic, None)
            except Exception:  # An engine that lacks a part may well fail.
                return first or dict.fromkeys(COLUMNS[2:], tic)
            rows = np.asarray(playback.take_rows()[0]).astype("<u4").reshape(expected.shape)
            for column in np.flatnonzero((rows != expected).any(axis=0)):
                first.setdefault(COLUMNS[column], tic)
            if first and not whole:
                break
    return first


def _by_its_kind(suite_case: SuiteCase) -> dict[str, tuple[tuple[str, ...], ...]]:
    """The rungs without which a case cannot even be loaded, each with what shows them."""
    demo = suite_case.case.demo
    kinds = (
        {"coop": (("player",),) * (len(demo.players) > 1)}
        if demo.is_netgame or len(demo.players) > 1
        else {}
    )
    return kinds | ({} if is_commercial(suite_case.case.iwad) else {"version": ()})


def plainest_first(tics: dict[str, int], rung: str) -> tuple[str, ...]:
    return tuple(
        sorted(tics, key=lambda it: (it != _PLAINEST.get(rung), it in _INDIRECT, tics[it]))
    )


def placed(suite_case: SuiteCase) -> SuiteCase:
    steps = steps_up_to(suite_case.case, suite_case.case.demo.tics).since(0)
    kinds, needs, shown_by = _by_its_kind(suite_case), {}, ()
    subjects = rungs_of_goal(suite_case)
    for rung in reversed(RUNGS):
        is_subject = not needs or rung in subjects
        ablations = (it for it in ABLATIONS.get(rung, ()) if it.steps is None or it.steps & steps)
        found = list(filter(None, (differences(suite_case, it, is_subject) for it in ablations)))
        if is_subject:
            in_order = (plainest_first(it, rung) for it in found)
            shown_by = tuple(dict.fromkeys((*shown_by, *in_order, *kinds.get(rung, ()))))
        if found or rung in kinds:
            needs[rung] = 1 if rung in kinds else min(min(it.values()) for it in found)
    rung = next(iter(needs), "walk")
    if functions_of_trick(suite_case) and list(RUNGS).index(rung) < list(RUNGS).index("trick"):
        # Whether a trick works shows in where the player gets, whatever else is on the map.
        rung, shown_by = "trick", shown_by if "pickup" in needs else (("x", "y"),)

    def has_effect(special: int) -> bool:
        return bool(differences(suite_case, without_specials({special}), whole=False))

    name, about, read = name_case(suite_case, rung, has_effect)
    needs = dict(reversed(needs.items()))
    return replace(
        suite_case, name=f"{rung}/{name}", about=about, read=read, needs=needs, shown_by=shown_by
    )


def _numbered(suite_cases: Sequence[SuiteCase]) -> Iterator[SuiteCase]:
    taken: set[str] = set()
    for it in suite_cases:
        names = (it.name + f"-{n}" * (n > 1) for n in range(1, len(suite_cases) + 2))
        name = next(name for name in names if name not in taken)
        taken.add(name)
        yield replace(it, name=name, case=replace(it.case, name=name))


def arranged(suite_cases: Sequence[SuiteCase]) -> list[SuiteCase]:
    """Within a rung, the cases that were written for it come first, and then the smallest."""
    assert game.__file__.endswith(".py"), "the engine must be uncompiled: set PYTHONPATH=harness"
    with ProcessPoolExecutor() as pool:
        named = list(pool.map(placed, suite_cases, chunksize=8))

    def order(it: SuiteCase) -> tuple[int, int, int]:
        is_written = it.goal.startswith("written:")
        size = 0 if is_written else len(it.needs) * 100 + sum(case_size(it.case))
        return list(RUNGS).index(it.rung), not is_written, size

    return list(_numbered(sorted(named, key=order)))


def main() -> None:
    argparse.ArgumentParser(description=__doc__.partition("\n")[0]).parse_args()
    stored = [it for it in suite.load_suite() if it.alias]
    ladder = arranged([*stored, *first_cases()])
    SUITE.write_bytes(pack_suite(ladder))
    counts = Counter(it.rung for it in ladder)
    print(f"{len(ladder)} cases:", {rung: counts[rung] for rung in RUNGS})


if __name__ == "__main__":
    main()
