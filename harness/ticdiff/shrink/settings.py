"""Shrinking a case's settings to those that matter, which is usually one."""

from collections.abc import Callable
from dataclasses import replace

from ticdiff.case import Case, Settings
from ticdiff.compare import Finding, NoReferenceError


def with_needed_settings(finding: Finding, judge: Callable[[Case], Finding]) -> Finding:
    """The finding of the same case without the settings, and the drawing, that it can spare.

    This comes before all other shrinking, because the setting that is left names the bug.
    """
    best = finding

    def attempt(case: Case) -> bool:
        nonlocal best
        try:
            other = judge(case)
        except NoReferenceError:
            return False
        if is_same := (other.verdict, other.accepted) == (finding.verdict, finding.accepted):
            best = other
        return is_same

    def do_with(settings: Settings) -> bool:
        return attempt(replace(best.case, settings=settings))

    size = len(best.case.settings)
    while size:
        for start in reversed(range(0, len(best.case.settings), size)):
            do_with(best.case.settings[:start] + best.case.settings[start + size :])
        size = min((size + 1) // 2, len(best.case.settings)) if size > 1 else 0
    if best.case.drawing:
        attempt(replace(best.case, drawing=False))
    return best
