"""The results of the suite, summed by rung, as JSON and as JUnit XML."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ticdiff.compare.description import describe
from ticdiff.compare.scope import Scope
from ticdiff.compare.scope_description import describe_scope
from ticdiff.formats.trace import MASKED_DIGESTS
from ticdiff.studies.conform.causes import Cause, find_causes
from ticdiff.studies.conform.grading import CaseResult, Mark
from ticdiff.studies.conform.ladder import GRADES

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
    def complevel(self) -> int | None:
        return self.results[0].suite_case.case.complevel

    @property
    def marks(self) -> Counter[Mark]:
        return Counter(result.mark for result in self.results)

    @property
    def rungs(self) -> dict[str, list[CaseResult]]:
        rungs: dict[str, list[CaseResult]] = {}
        for result in self.results:
            rungs.setdefault(result.suite_case.rung, []).append(result)
        return rungs

    @property
    def grades(self) -> dict[str, list[CaseResult]]:
        grades = {
            name: [it for it in self.results if it.suite_case.grade == name] for name in GRADES
        }
        return {name: results for name, results in grades.items() if results}

    @cached_property
    def causes(self) -> list[Cause]:
        return find_causes(self.results)

    @property
    def failures(self) -> list[CaseResult]:
        """The first of each cause, then the second of each, and so on."""
        turns = zip_longest(*(cause.results for cause in self.causes))
        return [result for turn in turns for result in turn if result]

    @property
    def columns_wanted(self) -> dict[str, Counter[str]]:
        """By rung, the columns that its unchecked cases need, and how many need each."""
        wanted = {
            name: Counter(it.lacking for it in its if it.lacking)
            for name, its in self.rungs.items()
        }
        return {name: columns for name, columns in wanted.items() if columns}

    @property
    def uncompared(self) -> list[str]:
        """The recorded columns that were never compared. A pass says nothing about them."""
        compared = {MASKED_DIGESTS.get(name, name) for name in self.scope.columns}
        return [name for name in self.results[0].suite_case.columns[2:] if name not in compared]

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

    def why_nothing_was_checked(self) -> str:
        if unchecked := next((it for it in self.results if it.lacking), None):
            return f"no case was checked: {unchecked.suite_case.name} needs {unchecked.lacking}"
        return f"no case could be played: {self.results[0].summary}"

    def to_json(self) -> dict[str, Any]:
        failures = self.failures
        return {
            "format": FORMAT_VERSION,
            "target": self.target,
            "complevel": self.complevel,
            **_counts(self.results),
            "grades": [{"grade": name, **_counts(its)} for name, its in self.grades.items()],
            "rungs": [{"rung": name, **_counts(its)} for name, its in self.rungs.items()],
            "causes": [
                {
                    "rung": cause.rung.name,
                    "missing": cause.is_missing,
                    "summary": cause.text,
                    "cases": [result.suite_case.name for result in cause.results],
                }
                for cause in self.causes
            ],
            "fix_first": self._result_json(failures[0]) if failures else None,
            "uncompared": self.uncompared,
            "scope": self.scope.to_json(),
            "results": [self._result_json(result) for result in self.results],
        }

    def _result_json(self, result: CaseResult) -> dict[str, Any]:
        finding, folder = result.finding, self.folders.get(result.suite_case.name)
        return {
            "name": result.suite_case.name,
            "alias": result.suite_case.alias or None,
            "rung": result.suite_case.rung,
            "about": result.suite_case.about,
            "read": result.suite_case.read,
            "needs_column": result.lacking or None,
            "result": result.mark.value,
            "summary": result.summary or None,
            "first": finding.first.to_json() if finding and finding.first else None,
            "impact": finding.impact if finding else None,
            "cause": (finding.cause or None) if finding else None,
            "path": str(folder) if folder else None,
        }

    def to_junit(self) -> bytes:
        root = ElementTree.Element("testsuites", _totals("ticdiff conform", self.results))
        for rung, results in self.rungs.items():
            suite = ElementTree.SubElement(root, "testsuite", _totals(rung, results))
            for result in results:
                name, seconds = result.suite_case.name.partition("/")[2], f"{result.seconds:.3f}"
                case = ElementTree.SubElement(
                    suite, "testcase", classname=rung, name=name, time=seconds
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
    return {"cases": len(results), **{mark.name.lower(): marks[mark] for mark in Mark}}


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
