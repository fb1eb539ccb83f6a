"""A reference's everyday deviations, which would leave hardly a case in agreement.

Their fields are left out against that reference only. The authority is compared on all of them.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from ticdiff.case import Case
from ticdiff.compare.divergence import find_divergence, ran
from ticdiff.compare.equal_bytes import equal_rows
from ticdiff.compare.finding import Finding
from ticdiff.compare.recognising import listed_deviations
from ticdiff.formats.trace import MASKED_DIGESTS, Trace
from ticdiff.targets.base import Target
from ticdiff.targets.references import model_of


class Everyday(NamedTuple):
    authority: str
    """Its label among the references."""
    fields: Mapping[str, tuple[str, ...]]
    """By reference, as --ignore takes them."""

    @property
    def all_fields(self) -> tuple[str, ...]:
        return tuple(field for fields in self.fields.values() for field in fields)

    def follows_authority(self, traces: Mapping[str, Trace], ignore: Collection[str]) -> bool:
        """Whether the target does so in those fields too. The traces were played with masks."""
        target = next(iter(traces))
        ours, theirs = traces[target], traces[self.authority]
        if not has_masked_digests(ours):
            return find_divergence(traces, target, self.authority, ignore) is None
        columns = [name for name in ours.rows.columns if name not in ignore]
        equal = equal_rows(ours.rows, theirs.rows, columns)
        return ran(ours) and ran(theirs) and equal == len(ours.rows) == len(theirs.rows)

    def credited(self, finding: Finding, ignore: Collection[str]) -> Finding:
        """The result for a target that follows the authority, with all that was compared."""
        own = finding.traces[finding.target].rows.columns
        seen = {MASKED_DIGESTS.get(name, name) for name in finding.compared}
        regained = set(self.all_fields).difference(ignore)
        compared = [name for name in own if name in seen or name in regained]
        return replace(
            finding,
            compared=(*compared, *(it for it in finding.compared if it not in own)),
            ignored=tuple(name for name in finding.ignored if name not in regained),
            spared=self.fields,
        )


def has_masked_digests(trace: Trace) -> bool:
    return not MASKED_DIGESTS.keys().isdisjoint(trace.rows.columns)


def everyday_deviations(case: Case, targets: Mapping[str, Target]) -> Everyday | None:
    """Those of the references, if the authority is among them. Vanilla's default two have none."""
    if not case.demo.boom:
        return None
    _, *references = targets
    authority = next((it for it in references if targets[it].name == model_of(case)), None)
    fields = {
        name: tuple(
            field
            for it in listed_deviations(targets[name])
            if it.everyday and it.holds_at(case.complevel)
            for field in it.fields
        )
        for name in references
    }
    fields = {name: its for name, its in fields.items() if its}
    return Everyday(authority, fields) if authority and fields else None
