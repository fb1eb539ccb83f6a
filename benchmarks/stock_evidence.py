"""Do a port's desyncs and crashes also happen with no probe, by the two programs' own output?

    python benchmarks/stock_evidence.py TARGET [NAME or FINDING]... [--out DIR]

It takes the target's listed deviations, or those named. If one program dies and the other does not,
that is the evidence. But a port prints nothing of a desync unless a level ends, so the case then
gets a candle far outside the map, which a patch makes end the level or not by a random number. More
play is added until the two end different numbers of levels. The probe only finds that case, which
both programs then play without it, writing their level statistics.
"""

import argparse
import contextlib
import itertools
import os
import re
import struct
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from ticdiff.campaign.finding_folder import is_finding, load_finding
from ticdiff.campaign.listed_cases import listed_case
from ticdiff.campaign.packed_case import PackedCase
from ticdiff.case import Case, case_changes, wad_with
from ticdiff.compare import Acceptance, Finding, NoReferenceError, judge
from ticdiff.compare.recognising import listed_deviations
from ticdiff.errors import InputError
from ticdiff.formats.dehacked import Patch, join_patches
from ticdiff.formats.level import MAP_LUMPS
from ticdiff.formats.version import map_name
from ticdiff.formats.wad import pack_wad, parse_wad
from ticdiff.generate.backend import Sampler
from ticdiff.generate.desync_attempts import Lead, desync_attempts
from ticdiff.generate.features import FEATURES
from ticdiff.generate.patches.common import PATCH_HEADER
from ticdiff.targets.ports.crash_log import complaint
from ticdiff.targets.ports.target import PortTarget
from ticdiff.targets.ports.under_test import put_under_test
from ticdiff.targets.registry import open_target

ATTEMPTS = 150
LARGER_CASES = Path(__file__).parents[1] / "tests" / "cases" / "ports"
CANDLE, BLOOD_POOL = (struct.pack("<5h", 32000, 32000, 0, kind, 7) for kind in (34, 24))
CANDLE_PATCH = """\
Thing 100\nFirst moving frame = 783\n
Frame 911\nDuration = 1\nNext frame = 799\n
Frame 799\nDuration = {tics}\nNext frame = 801\n
Frame 801\nDuration = -1\n
Pointer 0 (Frame 801)\nCodep Frame = 419\n
Frame 783\nSprite number = 0\n
"""
"""After some tics the candle runs A_CPosRefire, which 216 times in 256 leads to A_BrainDie."""


def stock_run(port: PortTarget, case: Case) -> str:
    """What the program says of a case by itself."""
    launch, is_dsda = port.launch(case), port.port.family == "dsda"
    asked = ["-levelstat"] if is_dsda else ["-statdump", "levelstat.txt"]
    run = port.run([*launch.arguments, *asked], files=launch.files, collect=["levelstat.txt"])
    if run.timed_out:
        return "hangs"
    if run.status < 0 or re.search("Segmentation fault|signal 11", run.stderr):
        return "crashes"
    said = complaint(run.stderr)
    if not (run.status == 0 or re.search(r"[Tt]imed \d+ gametics", run.stderr)):
        return f"aborts: {said.splitlines()[-1] if said else run.status}"
    text = run.files.get("levelstat.txt", b"").decode("latin-1")
    return f"ends {len(re.findall(r'^[EM].* - ' if is_dsda else '^Time:', text, re.MULTILINE))}"


def with_candle(finding: Finding, keeps_random_index: bool) -> Case:
    """On each map that either side plays. 254 more things bring the random index round again."""
    case = finding.case
    frames = [trace.frame() for trace in finding.traces.values() if trace.tics]
    levels = {level for it in frames for level in zip(it["episode"], it["map"], strict=True)}
    names = {map_name(case.iwad, *it, patch) for it in levels for patch in ((), case_changes(case))}
    lumps = []
    for name in sorted(names):
        if wad := wad_with(case, name):
            first = wad.index[name]
            own = {it: wad.read(first + n) for n, it in enumerate(MAP_LUMPS, 1)}
            own["THINGS"] = CANDLE + BLOOD_POOL * 254 * keeps_random_index + own["THINGS"]
            lumps += [(name, b""), *own.items()]
    tics = max(it["level_time"].iloc[-1] for it in frames)
    ours = Patch("the candle", (PATCH_HEADER + CANDLE_PATCH.format(tics=tics)).encode())
    patch = join_patches([*([Patch("the case's", case.deh)] if case.deh else []), ours])
    demo = replace(case.demo, body=case.demo.body + bytes(10 * case.demo.tic_size))
    files = (*case.files, parse_wad(pack_wad(lumps), "candle.wad"))
    return replace(case, demo=demo, deh=patch, files=files)


def levels_ended(finding: Finding) -> list[int]:
    states = (
        trace.frame().groupby("tic")["game_state"].first() for trace in finding.traces.values()
    )
    return [int(((it != 0) & (it.shift(fill_value=0) == 0)).sum()) for it in states]


def is_evidence(said: list[str], finding: Finding) -> bool:
    """The two programs count levels in their own ways, so each must say what its trace does."""
    expected = [f"ends {it}" for it in levels_ended(finding)]
    return said[0] != said[1] and (said == expected or not all("ends" in it for it in said))


def candidates(
    case: Case, target: PortTarget, reference: PortTarget, name: str
) -> Iterator[Finding]:
    """Cases that first differ as this one does, and should make the programs say other things."""
    others = Acceptance.of(it.name for it in listed_deviations(target) if it.name != name)

    def played(case: Case) -> Finding:
        return judge(case, target, [reference], explain=False, acceptance=others)

    first = played(case)
    yield first
    if not first.first:
        return
    row = first.traces[first.references[0]].frame().iloc[-1]
    lead = Lead(case, first.first.tic, (row["x"] >> 16, row["y"] >> 16))
    sampler = Sampler(desync_attempts(lead, frozenset(FEATURES), False), 0)
    longer = (sampler.draw().value for _ in range(ATTEMPTS))
    for number, other in enumerate(itertools.chain([case] * 2, longer)):
        with contextlib.suppress(InputError, NoReferenceError):
            finding = played(other)
            if finding.deviation == first.deviation and finding.desync_tic:
                lit = played(with_candle(finding, keeps_random_index=number % 2 == 1))
                if lit.deviation == first.deviation and len(set(levels_ended(lit))) > 1:
                    yield lit


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("target")
    parser.add_argument("names", nargs="*")
    parser.add_argument("--out", type=Path, help="Write the cases that were played here.")
    options = parser.parse_args()
    runner, names = os.environ.get("TICDIFF_RUNNER", "auto"), (options.target, "chocolate")
    target, chocolate, itself = (open_target(it, runner) for it in (*names, options.target))
    put_under_test(target)
    listed = {it.name: it for it in listed_deviations(target)}
    shown = 0
    names = options.names or [it.name for it in listed.values() if it.impact == "desync"]
    print("| Case | The port | Its reference |\n|---|---|---|")
    for name in names:
        if is_finding(Path(name)):
            cases = [load_finding(Path(name))[0]]
        else:
            larger = LARGER_CASES / f"{name}_desync.lmp"
            cases = [listed_case(listed[name])]
            if larger.exists():
                entry = msgspec.structs.replace(listed[name], case=str(larger), game_version=None)
                cases.insert(0, listed_case(entry))
        reference = itself if cases[0].settings or cases[0].drawing else chocolate
        for found in (it for each in cases for it in candidates(each, target, reference, name)):
            said = [stock_run(port, found.case) for port in (target, reference)]
            if is_evidence(said, found):
                shown += 1
                save(found.case, options.out and options.out / Path(name).name)
                break
        else:
            said = ["not shown", ""]
        print(f"| `{Path(name).name}` | {' | '.join(said)} |", flush=True)
    print(f"\nShown: {shown} of {len(names)}.")
    return 0 if shown == len(names) else 1


def save(case: Case, folder: Path | None) -> None:
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        files = {wad.name: wad.data for wad in case.files} | PackedCase.of(case).contents()
        for name, data in files.items():
            (folder / name).write_bytes(data)


if __name__ == "__main__":
    sys.exit(main())
