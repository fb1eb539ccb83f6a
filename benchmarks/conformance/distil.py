"""Make the suite of `ticdiff conform` anew.

    PYTHONPATH=harness python benchmarks/conformance/distil.py [--cases 4000] [--findings DIR]...

The engine only chooses the cases. Every trace is recorded from Chocolate Doom, and a case is taken
only if PrBoom+ and the engine do the same and nothing in it is undefined.
"""

import argparse
import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from arrange import arranged
from first_cases import first_cases
from given import fixed_cases, found_cases, patched_cases
from packing import pack_suite
from probes import write_probed_copy
from screen import Candidate, Pool

from ticdiff.case import Case, cut_case
from ticdiff.compare import NoReferenceError, Verdict, judge
from ticdiff.loading.wad_refs import WadCache, tiny_iwads
from ticdiff.studies.conform.suite import SUITE_FILE, SuiteCase
from ticdiff.targets.base import Target
from ticdiff.targets.registry import open_target

HERE = Path(__file__).parent
ROOT = HERE.parents[1]

_TIMES = 2
"""How often each goal is met. One case may meet it without a wrong value reaching the trace."""

_TIMERS = {
    "line:16": 30,
    "line:76": 30,
    "sector:10": 30,
    "sector:14": 300,
    "item:invulnerable": 30,
    "item:invisibility": 60,
    "item:radiation-suit": 60,
    "item:light-amp": 120,
}
"""The seconds after which something happens. No generated demo is that long."""


class Recorder:
    def __init__(self, engine: Target, ports: list[Target]) -> None:
        self._engine, self._ports = engine, ports
        self._names: Counter[str] = Counter()
        self.suite_cases: list[SuiteCase] = []
        self.refused: Counter[str] = Counter()

    def add(self, name: str, features: frozenset[str], goal: str, case: Case) -> bool:
        try:
            finding = judge(case, self._engine, self._ports)
        except NoReferenceError:
            self.refused["no port plays it"] += 1
            return False
        if finding.verdict is not Verdict.AGREE or finding.events:
            self.refused[finding.signature] += 1
            return False
        self._names[name] += 1
        name += f"-{self._names[name]}" if self._names[name] > 1 else ""
        rows = finding.traces["chocolate"].rows
        packed = rows.packed(0, len(rows))
        self.suite_cases.append(SuiteCase(name, features, "", case, packed, name, goal))
        return True


def run_campaigns(cases: int, compiled: bool, out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        harness = Path(scratch, "harness")
        write_probed_copy(harness)
        if compiled:
            shutil.copy(ROOT / "setup.py", scratch)
            shutil.rmtree(harness / "ticdiff/models")
            Path(scratch, "ports").mkdir()
            build = [sys.executable, "setup.py", "-q", "build_ext", "--inplace"]
            subprocess.run(build, cwd=scratch, check=True)
        path = os.pathsep.join(map(str, (harness, HERE)))
        code = f"import pathlib, screen; screen.main({cases}, pathlib.Path({str(out)!r}))"
        subprocess.run(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": path}, check=True
        )


def in_order(pool: Pool) -> Iterator[tuple[str, int]]:
    """Goals, and how often each must have been met by then.

    The labels come first and from the smallest case up, which gives each special, monster and item
    a small case of its own. The probes go from the largest case down, which needs the fewest.
    """
    goals = sorted(pool.best, key=lambda goal: (cost(pool.best[goal][0], goal), goal))
    yield from ((goal, 1) for goal in goals if goal.endswith(":moves"))
    yield from ((goal, 1) for goal in goals if "#" not in goal)
    for times in range(1, _TIMES + 1):
        yield from ((goal, times) for goal in reversed(goals) if not goal.endswith(":again"))


def cost(candidate: Candidate, goal: str) -> int:
    return candidate.bulk + candidate.goals[goal]


def describe(goal: str) -> tuple[str, str]:
    """The alias of the case that was chosen for a goal, and the goal as naming.py reads it."""
    site, _, number = goal.partition("#")
    kind, _, rest = goal.partition(":")
    subject, _, how = rest.partition(":")
    if site == "state":
        name, goal = f"state-{number}", f"state:{number}"
    elif number:
        name, goal = site.replace(".", "-"), f"site:{site}"
    elif kind in ("line", "sector"):
        name = f"{kind}-{subject}" + "-again" * (how == "again")
    else:
        name = subject if kind == "rare" else f"{kind}-{subject}"
    return re.sub("[^a-z0-9]+", "-", name.lower()), goal


def cover(pools: list[Pool], recorder: Recorder) -> Counter[str]:
    wad_cache, met = WadCache(tiny_iwads()), Counter[str]()
    for pool in pools:
        used: set[int] = set()
        for goal, times in in_order(pool):
            for candidate in pool.best[goal]:
                if met[goal] >= times or id(candidate) in used:
                    continue
                used.add(id(candidate))
                tics, (name, purpose) = candidate.goals[goal], describe(goal)
                case = cut_case(candidate.packed.unpack(wad_cache), tics)
                if recorder.add(f"{pool.grade}/{name}", pool.features, purpose, case):
                    met.update(it for it, needed in candidate.goals.items() if needed <= tics)
    return met


def wait_for_timers(pools: list[Pool], recorder: Recorder) -> None:
    """The smallest case that starts each timer, with the player idle until it has run out."""
    wad_cache = WadCache(tiny_iwads())
    for goal, seconds in _TIMERS.items():
        pool = next(pool for pool in pools if goal in pool.best)
        name, purpose = f"{pool.grade}/{describe(goal)[0]}-waits", f"{goal}:waits"
        for candidate in pool.best[goal]:
            case = cut_case(candidate.packed.unpack(wad_cache), candidate.goals[goal])
            idle = bytes(case.demo.tic_size * (seconds + 8) * 35)
            demo = replace(case.demo, body=case.demo.body + idle)
            if recorder.add(name, pool.features, purpose, replace(case, demo=demo)):
                break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--cases", type=int, default=4000, help="how many to screen")
    parser.add_argument("--compile", action="store_true", help="compile the probed engine")
    parser.add_argument("--pools", type=Path, help="keep the screened cases here, or reuse them")
    parser.add_argument("--findings", type=Path, action="append", default=[], help="a campaign")
    parser.add_argument(
        "--out", type=Path, default=ROOT / "harness/ticdiff/studies/conform" / SUITE_FILE
    )
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        screened = arguments.pools or Path(scratch, "pools")
        if not screened.exists():
            run_campaigns(arguments.cases, arguments.compile, screened)
        pools: list[Pool] = pickle.loads(screened.read_bytes())

    recorder = Recorder(
        open_target("python"), [open_target(it, "local") for it in ("chocolate", "prboom")]
    )
    for given in fixed_cases(ROOT / "tests/cases"):
        recorder.add(*given)
    for given in *patched_cases(), *found_cases([HERE / "findings", *arguments.findings]):
        recorder.add(*given)
    met = cover(pools, recorder)
    wait_for_timers(pools, recorder)

    suite = arranged([*recorder.suite_cases, *first_cases()])
    arguments.out.write_bytes(pack_suite(suite))
    goals = {goal for pool in pools for goal in pool.best}
    print(f"{len(suite)} cases, {sum(it.case.demo.tics for it in suite):,} tics,", end=" ")
    print(f"{arguments.out.stat().st_size:,} bytes; {len(met):,} of {len(goals):,} goals met")
    print("By rung:", dict(Counter(it.rung for it in suite)))
    print("Refused:", dict(recorder.refused))


if __name__ == "__main__":
    main()
