"""What a finding's folder says in `finding.json`."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from ticdiff.campaign.case_size import Size, case_size
from ticdiff.campaign.packed_case import CaseManifest, PackedCase
from ticdiff.compare import Finding, Verdict
from ticdiff.compare.crash_description import crash_json
from ticdiff.compare.description import headline, what_it_was_doing
from ticdiff.compare.finding import LENGTH, family_of
from ticdiff.compare.impact import Impact
from ticdiff.compare.symptom import SETTING
from ticdiff.errors import InputError
from ticdiff.formats.versioned_json import json_bytes, read_versioned
from ticdiff.loading.wad_refs import WadRef, origins

FORMAT_VERSION = 3
RECORD = "finding.json"


class _RecordFile(CaseManifest, kw_only=True):
    verdict: Verdict
    summary: str
    signature: str
    first: dict[str, Any] | None
    target: str
    references: tuple[str, ...]
    ignore: tuple[str, ...]
    count: int
    shrunk: bool
    fixed: bool
    tics: int
    lines: int
    sectors: int
    things: int
    derived_from: tuple[WadRef, ...]
    doing: tuple[str, ...] = ()
    crash: dict[str, Any] | None = None
    impact: Impact | None = None
    deviation: str = ""
    passed: tuple[str, ...] = ()
    target_options: tuple[str, ...] = ()
    origin: dict[str, Any] | None = None


@dataclass(frozen=True)
class Record:
    """All that a finding's folder says, apart from its page."""

    verdict: Verdict
    signature: str
    """The ways in which its bug has shown. A baseline lists these."""
    summary: str
    first: dict[str, Any] | None
    target: str
    references: tuple[str, ...]
    ignore: tuple[str, ...]
    size: Size
    packed: PackedCase
    derived_from: tuple[WadRef, ...] = ()
    count: int = 1
    """How many cases have shown it."""
    shrunk: bool = False
    fixed: bool = False
    """Whether the case passed when it was last replayed."""
    doing: tuple[str, ...] = ()
    """What the game was doing on the tic of the difference, in words. Version 1 lacks it."""
    crash: dict[str, Any] | None = None
    """The backtrace of a port that died or hung."""
    impact: Impact | None = None
    deviation: str = ""
    """The known deviation that it shows."""
    passed: tuple[str, ...] = ()
    """Those that the comparison went past to get to it."""
    target_options: tuple[str, ...] = ()
    """The --target-arg and --target-config that it was found with."""
    origin: dict[str, Any] | None = None
    """Where in a build's source the difference comes from."""

    @classmethod
    def of(cls, finding: Finding, ignore: Collection[str] = (), shrunk: bool = False) -> "Record":
        packed = PackedCase.of(finding.case, copy_users=True)
        return cls(
            finding.verdict,
            finding.signature,
            headline(finding),
            finding.first.to_json() if finding.first else None,
            finding.target,
            tuple(re.sub(r"#\d+$", "", label) for label in finding.references),
            tuple(sorted(ignore)),
            case_size(finding.case),
            packed,
            () if packed.wad is None else origins(finding.case.files[-1]),
            shrunk=shrunk,
            doing=what_it_was_doing(finding),
            crash=crash_json(finding.traces[finding.target].crash),
            impact=finding.impact,
            deviation=finding.deviation.name if finding.deviation else "",
            passed=tuple(it.name for it in finding.passed),
            target_options=finding.target_options,
            origin=msgspec.to_builtins(finding.origin),
        )

    @property
    def folder_name(self) -> str:
        """A name for a new folder. The hash keeps it off those of other cases and targets."""
        outline = self.signature.partition(" (while ")[0]
        is_setting = outline.startswith(SETTING)
        if self.deviation:
            outline = self.deviation
        elif self.first and self.first["field"] != LENGTH and not (self.crash or is_setting):
            kind = self.first["object"].split()[0]
            outline = f"{self.verdict} {kind} {family_of(self.first['field'])}"
        words = re.findall("[a-z0-9]+", outline.lower())
        comparison = self.target, self.references, self.ignore
        identity = repr((*comparison, self.packed.digest, *self.target_options))
        return (
            f"{'-'.join(words)[:48].strip('-')}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"
        )

    def to_bytes(self) -> bytes:
        own = {name: getattr(self, name) for name in _PLAIN_FIELDS}
        manifest = msgspec.structs.asdict(self.packed.manifest())
        return json_bytes({"version": FORMAT_VERSION, **own, **self.size._asdict(), **manifest})


_PLAIN_FIELDS = [name for name in _RecordFile.__struct_fields__ if name in Record.__annotations__]


def read_record(folder: Path) -> Record:
    """Read a finding's folder, without looking for the WADs that it only names."""
    invalid = "the finding is damaged"
    stored = read_versioned(folder / RECORD, _RecordFile, FORMAT_VERSION, invalid=invalid)
    try:
        packed = PackedCase.read(stored, lambda name: (folder / name).read_bytes())
    except OSError as error:
        raise InputError(str(error.filename or folder), str(error.strerror)) from None
    size = Size(stored.tics, stored.lines, stored.sectors, stored.things)
    return Record(size=size, packed=packed, **{it: getattr(stored, it) for it in _PLAIN_FIELDS})
