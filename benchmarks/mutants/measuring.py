"""Which mutants a campaign would catch, found out with one campaign for all of them.

Until its first failure a seeded campaign draws the same cases whatever the target, because it is
steered by the engine. So the cases are drawn once, with no mutant on, and then played again.
"""

import contextlib
import json
import mmap
import os
import random
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

import psutil

from mutants import PROGRAM, Build
from mutants.scope import START_UP
from ticdiff.campaign.packed_case import PackedCase
from ticdiff.campaign.planning import GameOptions, make_plan
from ticdiff.campaign.tasks import Prepare
from ticdiff.campaign.worker import Worker
from ticdiff.campaign.worker_shares import SearchSchedule
from ticdiff.case import Case
from ticdiff.compare import Finding, NoReferenceError, judge_traces
from ticdiff.formats.trace import Trace
from ticdiff.targets.base import Target
from ticdiff.targets.ports.build_descriptor import read_build
from ticdiff.targets.ports.target import PortTarget
from ticdiff.targets.ports.user_build import HostLauncher

_REFERENCE = "chocolate"
_CASES_BETWEEN_READINGS = 10
_TRIES_ALONE = 2
"""Most mutants fail their first cases, and would only have to be picked out of a group again."""
_SECONDS_TO_SUSPECT_A_HANG, _SECONDS_TO_CONFIRM_ONE = 0.5, 3.0


class Result(NamedTuple):
    seconds: float
    cases: int
    caught: dict[int, tuple[int, str]]
    """By mutant, the first case that it fails, from 1, and the verdict."""
    reached: dict[int, int]
    """By mutant, in how many cases it would have had a different value."""
    spoilt: list[int]
    """Cases that fail with no mutant on. They catch nothing."""

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(self._asdict()), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        def numbered(fields: dict[str, object]) -> dict[str | int, object]:
            return {int(key) if key.isdigit() else key: value for key, value in fields.items()}

        return cls(**json.loads(path.read_text(encoding="utf-8"), object_hook=numbered))


class Played(NamedTuple):
    """A case of the campaign, with no mutant on."""

    case: Case | PackedCase
    digest: int
    reached: frozenset[int]
    failed: bool


class Switches:
    """A copy of the program whose mutants are switched while it runs, through a shared file."""

    def __init__(self, build: Build, folder: Path) -> None:
        self.program = folder / PROGRAM
        os.link(build.program(), self.program)
        self._size = len(build.listed) + 1
        with self.program.with_suffix(".switches").open("w+b") as file:
            file.truncate(2 * self._size)
            self._memory = mmap.mmap(file.fileno(), 0)

    def select(self, numbers: Iterable[int]) -> None:
        self._memory[:] = bytes(2 * self._size)
        for number in numbers:
            self._memory[number] = 1

    def reached(self) -> frozenset[int]:
        """Since the last selection."""
        return frozenset(n for n, mark in enumerate(self._memory[self._size :]) if mark)


def digest(trace: Trace) -> int:
    return hash((bytes(trace.rows.packed(0, len(trace.rows))), trace.ending))


def _cpu_seconds() -> float:
    """Of this process and all below it, living or dead."""
    own = psutil.Process()
    return sum(sum(it.cpu_times()[:4]) for it in (own, *own.children(recursive=True)))


class _RecordingWorker(Worker):
    def __init__(self, switches: Switches) -> None:
        target, out = f"build:{switches.program}", switches.program.parent
        # Docker's processes are not ours, so their time could not be counted.
        super().__init__(make_plan(target, [_REFERENCE], GameOptions(), out, runner="local")[0])
        self._switches = switches
        self.played: list[Played] = []

    def judge(self, case: Case) -> Finding:
        self._switches.select(())
        finding = super().judge(case)
        if not self.played or self.played[-1].case is not case:
            trace, failed = finding.traces[finding.target], finding.verdict.is_failure
            self.played.append(Played(case, digest(trace), self._switches.reached(), failed))
        return finding


def run_campaign(worker: _RecordingWorker, seed: int, seconds: float) -> list[Played]:
    """The cases of `fuzz --seed SEED --jobs 1 --cases N`, for the N that takes this long."""
    Prepare().run(worker)
    search = SearchSchedule(seed, 0, _CASES_BETWEEN_READINGS, 1, []).batch(0, seconds, frozenset())
    assert search is not None
    end, in_time = _cpu_seconds() + seconds, 0
    while _cpu_seconds() <= end:
        in_time = len(worker.played)
        search.run(worker)
    return worker.played[:in_time]


class _Trials:
    """Plays recorded cases with mutants on."""

    def __init__(self, build: Build, switches: Switches, reference: Target) -> None:
        self._build, self._switches, self._reference = build, switches, reference
        self._port = read_build(f"build:{switches.program}")
        self._switched = PortTarget(self._port, HostLauncher(), timeout=_SECONDS_TO_SUSPECT_A_HANG)

    def close(self) -> None:
        self._switched.close()

    def suspects(self, played: Played, numbers: Sequence[int]) -> Iterator[int]:
        """Those that fail the case. If it passes with all of them on, none is tried alone."""
        self._switches.select(numbers)
        if not numbers or not self._failure(played, self._switched):
            return
        if len(numbers) == 1:
            yield numbers[0]
        else:
            yield from self.suspects(played, numbers[::2])
            yield from self.suspects(played, numbers[1::2])

    def first_failure(
        self, number: int, cases: Iterable[tuple[int, Played]]
    ) -> tuple[int, str] | None:
        """Play one mutant as `--target build:` would, selected by name from the start."""
        port = replace(self._port, program=str(self._build.program(number)))
        with PortTarget(port, HostLauncher(), timeout=_SECONDS_TO_CONFIRM_ONE) as target:
            verdicts = ((index, self._failure(played, target)) for index, played in cases)
            return next((it for it in verdicts if it[1]), None)

    def _failure(self, played: Played, target: Target) -> str:
        """The verdict, if it is one that fails a campaign."""
        trace = target.play(played.case)
        if digest(trace) == played.digest:
            return ""
        traces = {target.name: trace, _REFERENCE: self._reference.play(played.case)}
        try:
            verdict = judge_traces(played.case, traces).verdict
        except NoReferenceError:
            return ""
        return verdict.value if verdict.is_failure else ""


def _catch(build: Build, trials: _Trials, stream: Sequence[Played]) -> dict[int, tuple[int, str]]:
    cases = [(index, played) for index, played in enumerate(stream, 1) if not played.failed]
    early = {it.number for it in build.listed if it.function in START_UP}
    caught = {number: found for number in early if (found := trials.first_failure(number, cases))}
    tries: Counter[int] = Counter()
    shuffler = random.Random(0)
    for index, played in cases:
        waiting = sorted(played.reached - caught.keys() - early)
        tries.update(waiting)
        alone = [[number] for number in waiting if tries[number] <= _TRIES_ALONE]
        rest = [number for number in waiting if tries[number] > _TRIES_ALONE]
        # Two groups that keep changing, lest one mutant always hide another.
        shuffler.shuffle(rest)
        for group in *alone, rest[::2], rest[1::2]:
            for number in trials.suspects(played, group):
                if found := trials.first_failure(number, [(index, played)]):
                    caught[number] = found
    return caught


def measure(build: Build, seed: int, seconds: float) -> Result:
    """What the campaign of this seed catches in so many seconds of one core."""
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=build.folder)))
        switches = Switches(build, scratch)
        worker = stack.enter_context(contextlib.closing(_RecordingWorker(switches)))
        stream = run_campaign(worker, seed, seconds)
        trials = _Trials(build, switches, worker.open(_REFERENCE))
        caught = _catch(build, stack.enter_context(contextlib.closing(trials)), stream)
    reached = Counter(number for played in stream for number in played.reached)
    spoilt = [index for index, played in enumerate(stream, 1) if played.failed]
    return Result(seconds, len(stream), caught, dict(reached), spoilt)
