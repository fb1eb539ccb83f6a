"""Shrinking a case's settings to those that matter, which is usually one."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ticdiff.case import Case, Settings
from ticdiff.compare import Finding, NoReferenceError

_MOST_VALUES_SHRUNK = 4


def with_needed_settings(
    finding: Finding, judge: Callable[[Case], Finding], options: Mapping[str, Sequence[int]]
) -> Finding:
    """The finding of the same case without the settings, and the drawing, that it can spare.

    This comes before all other shrinking, because the setting that is left names the bug.
    `options` has the values of each, those nearest to its default first.
    """
    best = finding

    def attempt(case: Case) -> bool:
        nonlocal best
        try:
            other = judge(case)
        except NoReferenceError:
            return False
        if is_same := _outline(other) == _outline(finding):
            best = other
        return is_same

    def do_with(settings: Settings) -> bool:
        return attempt(replace(best.case, settings=settings))

    size = len(best.case.settings)
    while size:
        for start in reversed(range(0, len(best.case.settings), size)):
            do_with(best.case.settings[:start] + best.case.settings[start + size :])
        size = min((size + 1) // 2, len(best.case.settings)) if size > 1 else 0
    for name, value in best.case.settings[:_MOST_VALUES_SHRUNK]:
        for nearer in itertools.takewhile(value.__ne__, options[name][:_MOST_VALUES_SHRUNK]):
            if do_with(tuple((dict(best.case.settings) | {name: nearer}).items())):
                break
    if best.case.drawing:
        attempt(replace(best.case, drawing=False))
    return best


def _outline(finding: Finding) -> tuple[object, ...]:
    """Not the field: of two settings that each change play, either alone should name a finding."""
    return finding.verdict, finding.impact, finding.accepted, finding.bare_symptom.crash
