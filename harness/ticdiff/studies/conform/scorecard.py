"""The results of the suite, summed by grade, as JSON and as JUnit XML."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ticdiff.compare.description import describe
from ticdiff.compare.scope import STATE_COLUMNS, Scope
from ticdiff.compare.scope_description import describe_scope
from ticdiff.formats.trace import MASKED_DIGESTS
from ticdiff.studies.conform.grading import CaseResult, Mark

FORMAT_VERSION = 1

_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


@dataclass
class Scorecard:
    target: str
    results: Sequence[CaseResult]
    ignore: Sequence[str] = ()
    unchosen: Sequence[str] = ()
    """The names of the suite's other cases."""
    folders: dict[str, Path] = field(default_factory=dict)
    """By name, the findings that were written."""

    @property
    def marks(self) -> Counter[Mark]:
        return Counter(result.mark for result in self.results)

    @property
    def grades(self) -> dict[str, list[CaseResult]]:
        grades: dict[str, list[CaseResult]] = {}
        for result in self.results:
            grades.setdefault(result.suite_case.grade, []).append(result)
        return grades

    @property
    def failures(self) -> list[CaseResult]:
        """The most basic first: by grade, and within one by how soon the target goes wrong."""

        def tic(result: CaseResult) -> int:
            assert result.finding
            return result.finding.first.tic if result.finding.first else result.finding.tics

        failed = ([it for it in grade if it.mark is Mark.FAILED] for grade in self.grades.values())
        return [result for results in failed for result in sorted(results, key=tic)]

    @property
    def uncompared(self) -> list[str]:
        """The recorded columns that were never compared. A pass says nothing about them."""
        compared = {MASKED_DIGESTS.get(name, name) for name in self.scope.columns}
        return [name for name in STATE_COLUMNS if name not in compared]

    @property
    def scope(self) -> Scope:
        scope = Scope.total(result.scope for result in self.results)
        scope.files = {it.suite_case.name: None for it in self.results if it.scope.tics}
        for result in self.results:
            if not result.scope.tics:
                why = result.summary if result.mark is Mark.SKIPPED else "the target played no tic"
                scope.leave_out("files", why, [result.suite_case.name])
        scope.leave_out("files", "not chosen", self.unchosen)
        return scope

    @property
    def exit_code(self) -> int:
        marks = self.marks
        if marks[Mark.FAILED]:
            return 1
        if marks[Mark.UNSUPPORTED]:
            return 3
        return 0 if marks[Mark.PASSED] or marks[Mark.KNOWN] or marks[Mark.ACCEPTED] else 2

    def notes(self) -> list[str]:
        skipped = Counter(it.summary for it in self.results if it.mark is Mark.SKIPPED)
        return [f"Skipped {count}: {why}." for why, count in skipped.items()]

    def to_json(self) -> dict[str, Any]:
        failures = self.failures
        return {
            "format": FORMAT_VERSION,
            "target": self.target,
            **_counts(self.results),
            "grades": [{"grade": name, **_counts(its)} for name, its in self.grades.items()],
            "fix_first": self._result_json(failures[0]) if failures else None,
            "uncompared": self.uncompared,
            "scope": self.scope.to_json(),
            "results": [self._result_json(result) for result in self.results],
        }

    def _result_json(self, result: CaseResult) -> dict[str, Any]:
        finding, folder = result.finding, self.folders.get(result.suite_case.name)
        return {
            "name": result.suite_case.name,
            "result": result.mark.value,
            "summary": result.summary or None,
            "first": finding.first.to_json() if finding and finding.first else None,
            "impact": finding.impact if finding else None,
            "cause": (finding.cause or None) if finding else None,
            "path": str(folder) if folder else None,
        }

    def to_junit(self) -> bytes:
        root = ElementTree.Element("testsuites", _totals("ticdiff conform", self.results))
        for grade, results in self.grades.items():
            suite = ElementTree.SubElement(root, "testsuite", _totals(grade, results))
            for result in results:
                name, seconds = result.suite_case.name.partition("/")[2], f"{result.seconds:.3f}"
                case = ElementTree.SubElement(
                    suite, "testcase", classname=grade, name=name, time=seconds
                )
                message = _NOT_XML.sub("?", result.summary)
                if result.mark is Mark.FAILED and result.finding:
                    failure = ElementTree.SubElement(case, "failure", message=message)
                    failure.set("type", result.finding.verdict.value)
                    failure.text = _NOT_XML.sub("?", describe(result.finding))
                elif result.mark is not Mark.PASSED:
                    ElementTree.SubElement(case, "skipped", message=f"{result.mark}: {message}")
            scope = describe_scope(Scope.total(result.scope for result in results))
            ElementTree.SubElement(suite, "system-out").text = _NOT_XML.sub("?", scope)
        ElementTree.indent(root)
        document: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
        return document + b"\n"


def _counts(results: Sequence[CaseResult]) -> dict[str, int]:
    marks = Counter(result.mark for result in results)
    return {"cases": len(results), **{mark.value: marks[mark] for mark in Mark}}


def _totals(name: str, results: Sequence[CaseResult]) -> dict[str, str]:
    counts = _counts(results)
    return {
        "name": name,
        "tests": str(counts["cases"]),
        "failures": str(counts["failed"]),
        "errors": "0",
        "skipped": str(counts["cases"] - counts["passed"] - counts["failed"]),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }
