"""Measure the repairs, and write the tables of docs/measurements.md.

    python benchmarks/repairs.py [sweeps] [corpus] [fuzz] [--write]

sweeps  From how many starts each trick works in Chocolate Doom, and under each repair.
corpus  How many demos of $TICDIFF_SHARED/corpus each repair desyncs.
fuzz    How soon a campaign with no stored case catches each repair.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from corpus import Entry, corpus
from trick_starts import REPAIR_EFFECTS, shifted_starts, successes

from ticdiff import open_target
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.observe.playback import Playback
from ticdiff.engine.rules.repairs import REPAIRS
from ticdiff.loading import find_iwad
from ticdiff.targets.python import EngineTarget
from ticdiff.tricks.catalogue import TRICKS

PAGE = Path(__file__).parents[1] / "docs" / "measurements.md"
FUZZ_SECONDS = 300
FUZZ_SEED = 1
SECOND = 35

Result = tuple[str, list[str]]
"""A table, and what failed."""


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heading, ["---", *["--:"] * (len(heading) - 1)], *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def sweeps() -> Result:
    iwad = find_iwad()
    rows, failures = [], []
    with closing(open_target("chocolate", os.environ.get("TICDIFF_RUNNER", "auto"))) as chocolate:
        for trick in TRICKS:
            starts = shifted_starts(trick, iwad)
            vanilla = successes(trick, chocolate, starts)
            if not vanilla:
                failures.append(f"Chocolate Doom performs {trick.name} from no start")
            cells = []
            for repair in REPAIRS:
                count = successes(trick, EngineTarget(f"python+{repair}"), starts)
                if count and repair in REPAIR_EFFECTS and trick.name in REPAIR_EFFECTS[repair][0]:
                    failures.append(f"{trick.name} survives {repair} from {count} starts")
                cells.append(count or "**0**")
            rows.append([f"`{trick.name}`", len(starts), vanilla, *cells])
    return table(["Trick", "Starts", "Chocolate", *(f"`{it}`" for it in REPAIRS)], rows), failures


def desyncing_repairs(entry: Entry) -> set[str]:
    """Play vanilla and all repairs side by side, and drop each at its first difference."""
    case = entry.case()
    vanilla = EngineTarget().playback(case)
    going = {repair: EngineTarget(f"python+{repair}").playback(case) for repair in REPAIRS}
    for playback in (vanilla, *going.values()):
        playback.game.start()
    for tic in [*range(SECOND, case.demo.tics, SECOND), case.demo.tics]:
        expected = rows_at(vanilla, tic)
        going = {repair: it for repair, it in going.items() if rows_at(it, tic) == expected}
        if not going:
            break
    return set(REPAIRS) - set(going)


def rows_at(playback: Playback, tic: int) -> list[int] | None:
    try:
        playback.run_to(tic - 1)
        playback.record_to(tic, None)
    except VanillaAbortError:
        return None
    return list(playback.take_rows()[0])


def corpus_desyncs() -> Result:
    entries = corpus()
    with ProcessPoolExecutor() as pool:
        counts = Counter(
            repair for found in pool.map(desyncing_repairs, entries) for repair in found
        )
    rows = [[f"`{repair}`", counts[repair]] for repair in REPAIRS]
    return table(["Repair", f"Demos that desync, of {len(entries)}"], rows), []


def first_catch(repair: str) -> tuple[float, int] | None:
    """The seconds and cases until a campaign's first mismatch."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "ticdiff", "fuzz", "--target", f"python+{repair}"]
        command += ["--time", str(FUZZ_SECONDS), "--stop-after", "1", "--shrink-time", "0"]
        command += ["--seed", str(FUZZ_SEED), "--jobs", "1", "--out", folder, "--json"]
        result = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    if result.get("error"):
        sys.exit(result["error"])
    times = [it["found_after"] for it in result["findings"] if it["verdict"] == "mismatch"]
    return (min(times), result["cases"]) if times else None


def fuzz() -> Result:
    rows, failures = [], []
    for repair in REPAIRS:
        if catch := first_catch(repair):
            rows.append([f"`{repair}`", f"{catch[0]:.1f}", catch[1]])
        else:
            failures.append(f"fuzz misses {repair} for {FUZZ_SECONDS} seconds")
            rows.append([f"`{repair}`", "missed", ""])
    return table(["Repair", "Seconds", "Cases"], rows), failures


PARTS = {"sweeps": sweeps, "corpus": corpus_desyncs, "fuzz": fuzz}


def write(part: str, text: str) -> None:
    between = re.compile(rf"(?<=<!-- {part} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    PAGE.write_text(between.sub(lambda _: text, PAGE.read_text("utf-8"), 1), "utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", help=f"{', '.join(PARTS)}. Default: all")
    parser.add_argument("--write", action="store_true", help=f"update {PAGE.name}")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    failed = False
    for part in options.parts or PARTS:
        text, failures = PARTS[part]()
        print(text, *failures, sep="\n", flush=True)
        failed |= bool(failures)
        if options.write:
            write(part, text)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
