"""Failed cases, grouped by what is likely to be wrong."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ticdiff.compare.grouping import group_failures
from ticdiff.compare.step_names import step_phrases
from ticdiff.compare.symptom import EVERYDAY, FIELD, Symptom
from ticdiff.studies.conform.grading import CaseResult, Mark
from ticdiff.studies.conform.ladder import ALL_RUNGS, Rung

_PLACES = {name: place for place, name in enumerate(ALL_RUNGS)}
_USES = Counter(function for rung in ALL_RUNGS.values() for function in rung.read)
_OWN_FUNCTIONS = {
    name: [it for it in rung.read if _USES[it] == 1] for name, rung in ALL_RUNGS.items()
}
"""A function that several rungs share, such as P_XYMovement, points to none of them."""
_MOST_STEPS = 3
_FAILURES_PER_PASS = 3


@dataclass(frozen=True)
class Cause:
    rung: Rung
    is_missing: bool
    """Whether nearly all of the rung's own cases fail, and unlike those of lower rungs."""
    results: Sequence[CaseResult]
    """The one to look at comes first."""
    detail: str = ""

    @property
    def text(self) -> str:
        how = "is missing or mostly wrong" if self.is_missing else f"goes wrong: {self.detail}"
        return f"{self.rung.name} {how}"


def _tic(result: CaseResult) -> int:
    assert result.finding
    return result.finding.first.tic if result.finding.first else result.finding.tics + 1


def _has_met(result: CaseResult, rung: str) -> bool:
    """Whether the case had come to need the rung's part by the tic on which it failed."""
    return result.suite_case.needs.get(rung, _tic(result) + 1) <= _tic(result)


def _fails_by_its_subject(result: CaseResult) -> bool:
    suite_case, first = result.suite_case, result.finding and result.finding.first
    shown = {column for columns in suite_case.shown_by for column in columns}
    if not first or not shown or "player" in shown:
        return True
    return _has_met(result, suite_case.rung) and not shown.isdisjoint(first.fields or [first.field])


def find_causes(results: Sequence[CaseResult]) -> list[Cause]:
    """The lowest on the ladder first. `results` are in the suite's order."""
    left = [it for it in results if it.mark is Mark.FAILED]
    passed = Counter(it.suite_case.rung for it in results if it.mark is Mark.PASSED)
    groups = group_failures(Counter(map(_symptom, left)))
    bugs = {symptom: number for number, group in enumerate(groups) for symptom in group.cases}
    causes = []
    for name, rung in ALL_RUNGS.items():
        own = [it for it in left if it.suite_case.rung == name and _fails_by_its_subject(it)]
        lower = [it for it in left if _PLACES[it.suite_case.rung] < _PLACES[name]]
        seen = {bugs[_symptom(it)] for it in lower}
        is_new = sum(bugs[_symptom(it)] not in seen for it in own) > len(own) / 2
        if is_new and len(own) > _FAILURES_PER_PASS * passed[name]:
            later = [it for it in left if it.suite_case.rung != name and _has_met(it, name)]
            causes.append(Cause(rung, True, [*own, *later]))
            explained = {it.suite_case.name for it in causes[-1].results}
            left = [it for it in left if it.suite_case.name not in explained]
    causes += _bugs(left)
    return sorted(
        causes, key=lambda it: (_PLACES[it.results[0].suite_case.rung], not it.is_missing)
    )


def _symptom(result: CaseResult) -> Symptom:
    assert result.finding
    return result.finding.symptom or result.finding.bare_symptom


def _bugs(failed: Sequence[CaseResult]) -> Iterator[Cause]:
    """As a campaign tells bugs apart: by the field that differs, and what the game was doing."""
    for group in group_failures(Counter(map(_symptom, failed))):
        results = [it for it in failed if _symptom(it) in group.cases]
        shared, first = group.clusters[0].shared, results[0].suite_case
        steps = {it for it in shared - EVERYDAY if not it.startswith(FIELD)}
        doing = [name for name in first.needs if not steps.isdisjoint(_OWN_FUNCTIONS[name])]
        symptom = _symptom(results[0])
        field = symptom.family if FIELD + symptom.family in shared else "something"
        what = f"{field} differs" if symptom.family else symptom.death
        phrases = step_phrases(steps - {symptom.death})[:_MOST_STEPS]
        detail = f"{what} while {', '.join(phrases)}" if phrases else what
        is_own = not doing or not steps.isdisjoint(ALL_RUNGS[first.rung].read)
        rung = first.rung if is_own else doing[0]
        yield Cause(ALL_RUNGS[rung], False, results, detail)
