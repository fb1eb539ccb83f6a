"""Playing the smallest case of each listed deviation, to see whether a target still has it."""

from collections.abc import Collection
from enum import StrEnum
from pathlib import Path

from ticdiff.campaign.finding_folder import is_finding, load_finding
from ticdiff.case import Case
from ticdiff.compare import NoReferenceError, Verdict, judge
from ticdiff.compare.acceptance import Acceptance
from ticdiff.compare.playing import plain_engine
from ticdiff.compare.recognising import listed_deviations
from ticdiff.formats.masks import PLAYERS
from ticdiff.loading import load_case
from ticdiff.targets.base import Target
from ticdiff.targets.ports.deviations.deviation import Deviation
from ticdiff.targets.ports.under_test import setup_of


class Standing(StrEnum):
    """What came of playing a deviation's case."""

    SHOWS = "shows"
    FIXED = "fixed"
    """The target now plays the case as vanilla does."""
    HIDDEN = "hidden"
    """The case differs in another way first."""
    UNCHECKED = "unchecked"
    """It has no case, or vanilla is undefined there, so that a port has nothing to fix."""


def listed_case(deviation: Deviation, runner: str = "auto") -> Case:
    path = Path(deviation.case)
    if is_finding(path):
        return load_finding(path, runner=runner)[0]
    wads, patches = ([it] * it.exists() for it in map(path.with_suffix, (".wad", ".deh")))
    return load_case(path, None, wads, patches, deviation.game_version, runner=runner)


def check_listed(
    target: Target, acceptance: Acceptance, ignore: Collection[str] = (), runner: str = "auto"
) -> dict[str, Standing]:
    """By name, how each of the target's listed deviations stands."""
    listed = listed_deviations(target, acceptance.own)

    def check(deviation: Deviation) -> Standing:
        if deviation.event or not deviation.case:
            return Standing.UNCHECKED
        others = Acceptance(own=acceptance.own).having_met(
            it.name for it in listed if it is not deviation
        )
        try:
            case = listed_case(deviation, runner)
            finding = judge(
                case, target, [plain_engine()], ignore=ignore, explain=False, acceptance=others
            )
        except NoReferenceError:
            return Standing.HIDDEN
        if deviation in finding.deviations:
            return Standing.SHOWS
        if (finding.rest or finding).verdict is not Verdict.AGREE:
            return Standing.HIDDEN
        # The deviation may lie in what is ignored, or in what the target cannot supply.
        wanted = {it.field for it in deviation.masks if it.table == PLAYERS}
        lacking = wanted.difference(finding.traces[finding.target].rows.columns)
        is_unseen = ignore or lacking or getattr(target, "unread", ()) or setup_of(target).options
        return Standing.UNCHECKED if is_unseen else Standing.FIXED

    return {it.name: check(it) for it in listed}
