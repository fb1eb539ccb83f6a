"""`diff --bisect`: a result as the exit status that `git bisect run` wants."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from pathlib import Path

from ticdiff.campaign.finding_folder import is_finding
from ticdiff.campaign.finding_record import read_record
from ticdiff.compare import NoReferenceError, Verdict
from ticdiff.compare.judging import follows_vanilla
from ticdiff.demo_diff.one_case import DiffResult
from ticdiff.errors import InputError, TicdiffError
from ticdiff.loading.manifest import Listing


class Bisect(IntEnum):
    GOOD = 0
    BAD = 1
    SKIP = 125
    """This commit cannot tell."""
    ABORT = 128
    """No commit could."""


def bisect_status(result: DiffResult, listing: Listing) -> Bisect:
    finding = result.finding
    if result.exit_code != 1:
        return Bisect.GOOD if result.exit_code == 0 or follows_vanilla(finding) else Bisect.SKIP
    if finding.verdict is Verdict.MISMATCH or finding.has_unequal_field:
        return Bisect.BAD
    # A commit that dies for another reason must not be taken for the one that is sought.
    if is_finding(folder := Path(listing.demo)):
        return Bisect.SKIP if read_record(folder).verdict is Verdict.MISMATCH else Bisect.BAD
    return Bisect.BAD if finding.tics else Bisect.SKIP


def is_targets_fault(error: TicdiffError, target: str, references: Sequence[str]) -> bool:
    """Whether another commit's build might not have this error."""
    kind, _, path = target.partition(":")
    if isinstance(error, NoReferenceError):
        return kind in ("build", "cmd") and set(references) == {target}
    if not isinstance(error, InputError):
        return kind == "build" and str(error).startswith(f"{target} cannot be traced")
    if kind == "cmd":
        return error.source == target and error.cause.startswith("the program ")
    return kind == "build" and error.source == path


def worst(statuses: Iterable[Bisect]) -> Bisect:
    """Of many demos."""
    return min(statuses, key=(Bisect.BAD, Bisect.ABORT, Bisect.SKIP, Bisect.GOOD).index)
