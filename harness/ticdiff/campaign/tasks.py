"""The four things that a worker is asked to do. Tasks and their results are plain values."""

import time
from dataclasses import dataclass, field
from typing import NamedTuple

from ticdiff.campaign.bench import Bench
from ticdiff.campaign.kept import Kept
from ticdiff.campaign.parcel import Parcel
from ticdiff.campaign.sightings import Sighting
from ticdiff.campaign.store import Dossier
from ticdiff.campaign.tally import Tally
from ticdiff.campaign.traceless import is_unreadable
from ticdiff.compare import Finding, NoReferenceError, Verdict
from ticdiff.compare.judging import is_reportable
from ticdiff.compare.result import headline
from ticdiff.compare.scope import Scope
from ticdiff.compare.symptom import Symptom
from ticdiff.errors import InputError
from ticdiff.generate.source import CaseSource
from ticdiff.targets.registry import PORTS


@dataclass
class Haul:
    """What came of a task."""

    tally: Tally = field(default_factory=Tally)
    dossier: Dossier | None = None
    sightings: list[Sighting] = field(default_factory=list)
    kept: list[Kept] = field(default_factory=list)
    trouble: str = ""
    """Why a case could not be played, or why its replay shows nothing."""
    unreadable: Dossier | None = None
    """A case whose trace could not be read. `trouble` says what is wrong with it."""


class Lost(NamedTuple):
    """What came of a task whose worker died."""

    how: str
    hung: bool = False
    in_hand: Parcel | None = None


@dataclass(frozen=True)
class Prepare:
    """Open the targets and WADs, so that a broken set-up shows before the clock starts."""

    def run(self, bench: Bench) -> Haul:
        for name in bench.plan.target, *bench.plan.references:
            bench.open(name)
        for ref in *bench.plan.iwads, *bench.plan.files:
            bench.shelf.find(ref)
        # A port starts its container and its fork server with its first case.
        for name in set(PORTS) & {bench.plan.target, *bench.plan.references}:
            iwad = bench.shelf.find(bench.plan.iwads[0])
            bench.open(name).play(CaseSource([iwad], 0, ["movement"]).draw())
        return Haul()


@dataclass(frozen=True)
class Search:
    """Play generated cases. A new kind of failure ends the batch, so that it is on disk at once."""

    seed: int
    cases: int
    seconds: float
    known: frozenset[str]
    """The kinds of the symptoms that have been seen."""
    lessons: tuple[Kept, ...] = ()
    """Cases that other workers or earlier runs have kept."""

    def run(self, bench: Bench) -> Haul:
        deadline = time.monotonic() + self.seconds
        source, haul = bench.source(self.seed), Haul()
        for parcel, reached in self.lessons:
            source.learn(parcel.open(bench.shelf), reached)
        while haul.dossier is None and haul.tally.cases < self.cases:
            case = source.draw()
            try:
                finding = self._confirmed(bench, bench.judge(case))
            except NoReferenceError as error:
                haul.tally.unplayable += 1
                haul.trouble = str(error)
            except InputError as error:
                if not is_unreadable(error):
                    raise
                haul.unreadable, haul.trouble = bench.unreadable(case, error), str(error)
                break
            else:
                reached = bench.reached(finding)
                self._count(haul.tally, finding, reached)
                if is_reportable(finding):
                    haul.sightings.append(Sighting.of(finding))
                if self._is_new(finding):
                    haul.dossier = bench.dossier(finding)
                labels = source.describe(case, reached, _fault(finding))
                if source.learn(case, labels):
                    haul.kept.append(Kept(Parcel.of(case), labels))
            if time.monotonic() > deadline:
                break
        return haul

    def _is_new(self, finding: Finding) -> bool:
        return is_reportable(finding) and _fault(finding) not in self.known

    def _confirmed(self, bench: Bench, finding: Finding) -> Finding:
        """Play again what a busy machine or a killed port may have caused.

        A wrong value stands even if it does not come back: reading uninitialised memory is a bug.
        """
        if finding.verdict in (Verdict.AGREE, Verdict.MISMATCH) or not self._is_new(finding):
            return finding
        again = bench.judge(finding.case)
        ours_crashed = finding.verdict is Verdict.CRASH and not is_reportable(again)
        return finding if ours_crashed else again

    @staticmethod
    def _count(tally: Tally, finding: Finding, reached: frozenset[str]) -> None:
        tally.tics += finding.tics
        tally.scope.add(Scope.of(finding, files=False))
        tally.verdicts[finding.verdict.value] += 1
        tally.reached.update(reached)
        if finding.cause:
            tally.causes[finding.verdict.value, finding.cause] += 1


def _fault(finding: Finding) -> str:
    """The broad kind of a result that is no agreement."""
    if finding.verdict is Verdict.AGREE:
        return ""
    return finding.bare_symptom.kind if is_reportable(finding) else finding.signature


@dataclass(frozen=True)
class Replay:
    """Play a stored case. Its haul has a dossier, or else trouble, unless the case agrees."""

    parcel: Parcel
    name: str | None = None
    """The folder that the case is from. None, if it should get a new one."""

    def run(self, bench: Bench) -> Haul:
        try:
            case = self.parcel.open(bench.shelf)
        except InputError as error:
            return Haul(trouble=str(error))
        try:
            finding = bench.judge(case)
        except NoReferenceError as error:
            return Haul(trouble=str(error))
        except InputError as error:
            kept = bench.unreadable(case, error) if is_unreadable(error) else None
            return Haul(trouble=str(error), unreadable=kept)
        if finding.verdict is Verdict.AGREE:
            return Haul()
        if not is_reportable(finding):
            return Haul(trouble=f"its verdict is now {finding.verdict}: {headline(finding)}")
        return Haul(dossier=bench.dossier(finding, self.name))


@dataclass(frozen=True)
class Shrink:
    """Shrink a stored case. The haul has a dossier unless the case no longer shows its bug."""

    parcel: Parcel
    name: str
    symptom: Symptom
    shared: frozenset[str] | None
    """The traits that the case shares with others of its bug."""
    seconds: float

    def run(self, bench: Bench) -> Haul:
        from ticdiff.campaign import shrink  # It loads Hypothesis, which a search does not need.

        try:
            finding = bench.judge(self.parcel.open(bench.shelf))
        except (InputError, NoReferenceError) as error:
            return Haul(trouble=str(error))
        if finding.bare_symptom.kind != self.symptom.kind:
            return Haul(trouble="it does not show the same difference every time")
        search = shrink.Search(
            finding, bench.target, bench.references, bench.plan.ignore, bench.watch, self.shared
        )
        dossier = bench.dossier(shrink.shrink(search, self.seconds), self.name)
        return Haul(dossier=dossier.amended(shrunk=True))


Task = Prepare | Search | Replay | Shrink
