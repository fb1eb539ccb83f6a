"""The state of one shrink: the best case so far, and the test that a smaller one must pass."""

import copy
import hashlib
import math
import time
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from typing import TypeVar

from ticdiff.case import Case, case_changes, first_map
from ticdiff.compare import Finding, NoReferenceError, explain, judge
from ticdiff.errors import InputError
from ticdiff.formats.tic_rows import row_at, rows_on
from ticdiff.formats.trace import Trace
from ticdiff.formats.version import map_name
from ticdiff.generate.backend import Drawn, shrink_choices
from ticdiff.generate.editor_numbers import PLAYER_STARTS
from ticdiff.generate.levels.editable_map import EditableMap
from ticdiff.loading.wad_refs import marked
from ticdiff.shrink.candidate import Candidate
from ticdiff.shrink.geometry import is_well_formed, outside
from ticdiff.shrink.map_edits import without_things
from ticdiff.shrink.same_bug import SameBug, tics_needed
from ticdiff.targets.base import Target

T = TypeVar("T")

_SLACK = 70
"""Tics kept after the difference, so that an edit may put the bug off a little and still pass."""

_COARSE_PIECES = 8
_BYTES_PER_TIC = 10
"""So many bytes of a map are as hard to read as a tic."""


class OutOfTimeError(BaseException):
    """Ends a shrink. Hypothesis would take an ordinary exception for a failing example."""


class Shrinker:
    """Tries edits, and keeps each that shows the same bug at a lower cost."""

    def __init__(
        self,
        finding: Finding,
        target: Target,
        references: Sequence[Target],
        ignore: Collection[str],
        watch: Callable[[Case], None] = lambda _: None,
        shared: frozenset[str] | None = None,
    ) -> None:
        """`shared` are the traits that the bug's other cases have too, if it has any."""
        self._original = self.finding = finding
        self._target, self._references, self._ignore = target, references, ignore
        self._playing = finding.needed(references)
        self._kept: tuple[Candidate, ...] = ()
        """Each case that has been the best."""
        self._acceptance = finding.acceptance.having_met(it.name for it in finding.passed)
        self._watch = watch
        self._bug = SameBug(finding, shared)
        self._tried: dict[bytes, bool] = {}
        self._well_formed = False
        self.deadline = math.inf
        self.thorough = False
        """Whether passes go down to single items. Until then they try only large cuts."""
        self._accept(Candidate.of(finding.case), finding)

    def after_hypothesis(self, drawn: Drawn, seconds: float) -> "Shrinker":
        """Another shrinker, which starts from the smallest case that Hypothesis finds in time."""
        other, least = copy.copy(self), math.inf
        other._tried, original = {}, self.finding.case
        answers: dict[Hashable, bool] = {}

        def fails(case: Case) -> bool:
            """Many choices give the same case. A user's own may hold lists, and so have no hash."""
            key = (case.iwad, *case.files, case.demo.to_bytes(), repr(case.deh), case.game_version)
            if key not in answers:
                answers[key] = shows(case)
            return answers[key]

        def shows(case: Case) -> bool:
            nonlocal least
            case = replace(case, settings=original.settings, drawing=original.drawing)
            if not (finding := self._judge(case)):
                return False
            size = tics_needed(finding) + sum(len(wad.data) for wad in case.files) / _BYTES_PER_TIC
            if size <= least:
                least = size
                other._accept(Candidate.of(case), finding)
            return True

        shrink_choices(*drawn, fails, seconds)
        return other

    def open_map(self) -> None:
        """Open the map on which the difference shows, if the bug survives rewriting it."""
        state, demo = self.state(self.first_tic), self.best.demo
        episode, number = state.get("episode", demo.episode), state.get("map", demo.map)
        try:
            start = self.best.with_demo(episode=episode, map=number).base
            candidate = self.best.editing(first_map(start))
            finding = self._judge(candidate.case())
        except InputError:
            return
        if finding:
            self._accept(candidate, finding)
            self._well_formed = is_well_formed(candidate.map)

    def shows(self, candidate: Candidate) -> bool:
        """Whether a candidate shows the bug. It becomes the best one if it also costs less."""
        if time.monotonic() > self.deadline:
            raise OutOfTimeError
        try:
            case = candidate.case()
        except InputError:
            return False
        key = _fingerprint(case)
        if key not in self._tried:
            finding = self._judge(case) if candidate.inputs else None
            if finding and _has_left(candidate, finding) and not _has_left(self.best, self.finding):
                finding = None
            self._tried[key] = finding is not None
            if finding and candidate.cost(tics_needed(finding)) < self.cost:
                self._accept(candidate, finding)
        return self._tried[key]

    def attempt(self, candidate: Candidate | None) -> bool:
        """Try an edit, and say whether it was kept."""
        before = self.cost
        if candidate is not None and candidate != self.best:
            self.shows(candidate)
        return self.cost < before

    def reshaped(self, level: EditableMap) -> Candidate | None:
        """The candidate with other walls, and without the things that they shut out.

        None if that would break a well-formed map or shut out a player: such a case may well show a
        difference, but nobody could learn from it.
        """
        if time.monotonic() > self.deadline:
            raise OutOfTimeError
        if not level.lines or (self._well_formed and not is_well_formed(level)):
            return None
        were_out = {self.best.map.things[index] for index in outside(self.best.map)}
        lost = [index for index in outside(level) if level.things[index] not in were_out]
        starts = {PLAYER_STARTS[player] for player in self.best.demo.players}
        if any(level.things[index].type in starts for index in lost):
            return None
        return replace(self.best, map=without_things(level, lost))

    def remove(
        self, items: Callable[[], Sequence[T]], without: Callable[[Sequence[T]], Candidate | None]
    ) -> None:
        """Try to do without ever smaller runs of some items, from the last to the first."""
        size = len(items())
        while size and (self.thorough or size * _COARSE_PIECES >= len(items())):
            end = len(items())
            while end > 0:
                self.attempt(without(items()[max(0, end - size) : end]))
                end = min(end - size, len(items()))
            size = min((size + 1) // 2, len(items())) if size > 1 else 0

    @property
    def first_tic(self) -> int:
        """When the bug begins to show. A desync may need more `tics`."""
        first = self.finding.first
        return min(first.tic, self.tics) if first and self.finding.impact else self.tics

    @property
    def reference_trace(self) -> Trace:
        return self.finding.traces[self.finding.references[0]]

    def state(self, tic: int, player: int | None = None) -> dict[str, int]:
        """A player's row in the reference's trace, on a tic or as near to it as there is."""
        trace = self.reference_trace
        rows = rows_on(trace.rows, min(max(tic, 1), trace.tics), "player")
        return rows[player] if player in rows else next(iter(rows.values()), {})

    def things_on(self, tic: int) -> dict[int, dict[str, int]]:
        """The rows of the things on one tic, for which the reference plays the case again."""
        case = self.best.with_inputs(self.best.inputs[: max(tic, 1)]).case()
        table = self._references[0].play(case, detail=range(tic, tic + 1)).things
        listed = table and {"thing", "x", "y", "angle"} <= set(table.columns)
        return rows_on(table, tic, "thing") if table and listed else {}

    def focus(self) -> tuple[int, int]:
        """Where the difference shows, in map units: at its thing, or else at its player."""
        first = self.finding.first
        row = self.state(self.first_tic, first.number if first and first.kind == "player" else None)
        if first and first.kind == "thing" and first.number is not None:
            details = self.finding.details.values()
            rows = (row_at(it.things, first.tic, "thing", first.number) for it in details)
            row = next((it for it in rows if {"x", "y"} <= it.keys()), row)
        return row.get("x", 0) >> 16, row.get("y", 0) >> 16

    def goes_back(self) -> bool:
        """Whether another reference changes the best case's verdict.

        Then the best is the last case before it of which none does, and all play from now on.
        """
        if len(self._playing) == len(self._references):
            return False
        self._playing, self._tried, latest = self._references, {}, self.best
        for candidate in reversed(self._kept):
            if finding := self._judge(candidate.case()):
                self._accept(candidate, finding)
                return candidate is not latest
        self._accept(Candidate.of(self._original.case), self._original)
        return True

    def result(self) -> Finding:
        """The best case, ending on the tic of the difference and marked with its sources."""
        self.goes_back()
        for inputs in self.best.inputs[: self.tics], self.best.inputs:
            case = self.best.with_inputs(inputs).case()
            if self.best.sources:
                case = replace(
                    case, files=(*case.files[:-1], marked(case.files[-1], self.best.sources))
                )
            if finding := self._judge(case):
                return finding
        return self._original

    def _judge(self, case: Case) -> Finding | None:
        """The case's finding, if it shows the bug that we began with."""
        self._watch(case)
        try:
            finding = judge(
                case,
                self._target,
                self._playing,
                ignore=self._ignore,
                explain=False,
                acceptance=self._acceptance,
            )
        except (NoReferenceError, InputError):
            return None
        if (finding.verdict, finding.impact) != (self._original.verdict, self._original.impact):
            return None
        finding = explain(finding, [self._target, *self._playing])
        return finding if self._bug.shows_in(finding) else None

    def _accept(self, candidate: Candidate, finding: Finding) -> None:
        self.finding = finding
        self.tics = tics_needed(finding)
        self.best = candidate.with_inputs(candidate.inputs[: self.tics + _SLACK])
        self.cost = candidate.cost(self.tics)
        self._kept += (self.best,)


def _has_left(candidate: Candidate, finding: Finding) -> bool:
    """Whether the difference shows on a map that is not being edited, and so seems to cost nothing.

    With its own monsters gone, a demo may reach the exit and meet those of the IWAD's next map.
    """
    trace, case = finding.traces[finding.references[0]], finding.case
    tic = min(finding.first.tic if finding.first else finding.tics + 1, trace.tics)
    row = next(iter(rows_on(trace.rows, tic, "player").values()), {})
    if not candidate.names or not {"episode", "map"} <= row.keys():
        return False
    name = map_name(case.iwad, row["episode"], row["map"], case_changes(case))
    return name not in (*candidate.names, *candidate.others)


def _fingerprint(case: Case) -> bytes:
    wads = [wad.sha256 for wad in case.files]
    settings = repr((wads, case.game_version, case.deh, case.dehlump)).encode()
    return hashlib.sha256(settings + case.demo.to_bytes()).digest()
