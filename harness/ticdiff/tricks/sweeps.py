"""A trick from many starts. One desync says little; failing from every start says it is gone."""

from collections.abc import Iterable

from ticdiff.case import Case
from ticdiff.formats.wad import Wad
from ticdiff.targets.base import Target
from ticdiff.targets.python import EngineTarget
from ticdiff.tricks.catalogue import Trick


def performed(trick: Trick, iwad: Wad, vanilla: Target | None = None) -> list[Case]:
    """The starts from which vanilla performs a trick: by default the engine, or else a port."""
    judge = vanilla or EngineTarget()
    return [case for case in trick.starts(iwad) if trick.works(case, judge.play(case))]


def successes(trick: Trick, target: Target, cases: Iterable[Case]) -> int:
    """From how many of the starts a target performs the trick."""
    return sum(outcomes(trick, target, cases))


def outcomes(trick: Trick, target: Target, cases: Iterable[Case]) -> list[bool]:
    """For each start, whether a target performs the trick from it."""
    return [trick.works(case, target.play(case)) for case in cases]
