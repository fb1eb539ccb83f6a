"""From traces to a finding: the first difference, and the verdict on it."""

from ticdiff.compare.acceptance import Acceptance
from ticdiff.compare.explaining import explain
from ticdiff.compare.finding import Difference, Finding
from ticdiff.compare.judging import judge
from ticdiff.compare.trace_judging import judge_traces
from ticdiff.compare.verdict import Verdict
from ticdiff.compare.verdict_rules import NoReferenceError

__all__ = [
    "Acceptance",
    "Difference",
    "Finding",
    "NoReferenceError",
    "Verdict",
    "explain",
    "judge",
    "judge_traces",
]
