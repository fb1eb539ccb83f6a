"""A patch can make a port read addresses, and so play differently each time that it starts."""

from collections.abc import Mapping
from dataclasses import replace

from ticdiff.compare.divergence import find_divergence
from ticdiff.compare.finding import Finding
from ticdiff.compare.masking import with_masks
from ticdiff.compare.playing import play
from ticdiff.compare.recognising import port_of
from ticdiff.compare.verdict import Verdict
from ticdiff.targets.base import Target

_STARTS = 16
"""The sign of an address is as likely to come out the same as not."""


def with_unrepeatable(finding: Finding, targets: Mapping[str, Target]) -> Finding:
    """`undefined`, if the target's own project is the reference, and that differs from itself.

    Without a patch, or against another project, the engine's events and the deviations tell.
    """
    if not (finding.fails and finding.between and finding.case.deh):
        return finding
    name = finding.between[1]
    ours, theirs = (port_of(targets[it]) for it in finding.between)
    if not (ours and theirs and ours.project == theirs.project):
        return finding
    from ticdiff.targets.ports.target import PortTarget

    reference, ignore = targets[name], finding.left_out
    assert isinstance(reference, PortTarget)
    tic = finding.first.tic if finding.first else finding.tics + 1
    for _ in range(_STARTS):
        reference.stop_server(finding.case)
        again = with_masks({"again": play(reference, finding.case, ignore)}, ignore)
        parting = find_divergence(
            {**again, "first": finding.traces[name]}, "again", "first", ignore
        )
        if parting and parting.tic <= tic:
            message = f"on tic {parting.tic}: {name} plays this patch differently from run to run"
            return replace(
                finding, verdict=Verdict.UNDEFINED, cause="unrepeatable", message=message
            )
    return finding
