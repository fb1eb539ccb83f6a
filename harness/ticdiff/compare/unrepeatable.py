"""A port that reads addresses plays differently each time that it starts."""

from collections.abc import Mapping
from dataclasses import replace

from ticdiff.compare.divergence import find_divergence
from ticdiff.compare.finding import Finding
from ticdiff.compare.masking import with_masks
from ticdiff.compare.playing import play
from ticdiff.compare.recognising import port_of
from ticdiff.compare.verdict import Verdict
from ticdiff.targets.base import Target
from ticdiff.targets.ports.descriptors import AUTHORITY, pinned_port

_PATCHED_STARTS = 16
"""A patch may read only an address's sign, which is as likely to come out the same as not."""
_PLAIN_STARTS = 2


def with_unrepeatable(finding: Finding, targets: Mapping[str, Target]) -> Finding:
    """`undefined`, if the target's own project is the reference, and that differs from itself.

    Against another project the deviations tell, and for unpatched vanilla the engine's events do.
    """
    if not (finding.fails and finding.between):
        return finding
    name = finding.between[1]
    ours, theirs = (port_of(targets[it]) for it in finding.between)
    if not (ours and theirs and ours.project == theirs.project):
        return finding
    if not finding.case.deh and ours.project == pinned_port(AUTHORITY).project:
        return finding
    from ticdiff.targets.ports.target import PortTarget

    reference, ignore = targets[name], finding.left_out
    assert isinstance(reference, PortTarget)
    tic = finding.first.tic if finding.first else finding.tics + 1
    for _ in range(_PATCHED_STARTS if finding.case.deh else _PLAIN_STARTS):
        reference.stop_server(finding.case)
        again = with_masks({"again": play(reference, finding.case, ignore)}, ignore)
        parting = find_divergence(
            {**again, "first": finding.traces[name]}, "again", "first", ignore
        )
        if parting and parting.tic <= tic:
            message = f"on tic {parting.tic}: {name} plays this case differently from run to run"
            return replace(
                finding, verdict=Verdict.UNDEFINED, cause="unrepeatable", message=message
            )
    return finding
