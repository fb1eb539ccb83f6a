"""What a campaign is to do."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ticdiff.campaign.variation import NOTHING, Vary
from ticdiff.compare.acceptance import STRICT, Acceptance
from ticdiff.formats.version import GameVersion
from ticdiff.formats.wad import Wad
from ticdiff.generate.features import FEATURES
from ticdiff.loading.wad_refs import WadRef
from ticdiff.targets.base import Target
from ticdiff.targets.ports.under_test import AS_IT_COMES, TargetSetup
from ticdiff.targets.registry import open_target

MOST_NEW_FINDINGS = 100
"""The search stops here by default: such a target needs fixing more than it needs fuzzing."""


class Opener(Protocol):
    def __call__(self, name: str, runner: str, *, timeout: float | None) -> Target: ...


@dataclass(frozen=True)
class Plan:
    """All that a worker must know. It is sent to each once."""

    target: str
    references: tuple[str, ...]
    iwads: tuple[WadRef, ...]
    """The main IWAD, then any that other game versions need."""
    out: Path
    features: frozenset[str] = frozenset(FEATURES)
    own_maps: bool = False
    """Whether only inputs are generated, for the maps of `files` or else of the IWAD."""
    files: tuple[WadRef, ...] = ()
    deh: bytes | None = None
    dehlump: bool = False
    game_version: GameVersion | None = None
    patches: bool = True
    """Whether cases may carry a generated DeHackEd patch."""
    ignore: tuple[str, ...] = ()
    acceptance: Acceptance = STRICT
    runner: str = "auto"
    timeout: float | None = None
    patience: float = 20.0
    """A worker's CPU seconds for a short case: ample for the uncompiled engine on a large map."""
    sent_wads: tuple[Wad, ...] = ()
    """WADs that a worker could not find by itself."""
    opener: Opener = open_target
    setup: TargetSetup = AS_IT_COMES
    vary: Vary = NOTHING
    base: str = ""
    """The commit since which the target's changed lines are counted."""
    complevel: int | None = None
    """None for vanilla."""

    @property
    def scope(self) -> str:
        """Equal for two plans if the cases that one keeps are fit for the other."""
        wads = [ref.sha256 for ref in (*self.iwads, *self.files)]
        game = (self.own_maps, self.deh, self.dehlump, str(self.game_version), self.patches)
        level = [self.complevel] if self.complevel else []
        scope = (wads, sorted(self.features), game, *level)
        return hashlib.sha256(repr(scope).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Limits:
    """When a campaign stops. The first limit that is met ends the search."""

    seconds: float | None = 60.0
    cases: int | None = None
    findings: int | None = None
    """New failures of the target."""
    shrink_seconds: float = 60.0
