"""Finding folders: `case.wad`, `case.lmp`, any patch, the page and `finding.json`."""

import hashlib
import html
import json
import re
import traceback
import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ticdiff.campaign.failures import Failure
from ticdiff.campaign.packed_case import PackedCase
from ticdiff.campaign.size import Size, case_size
from ticdiff.campaign.wads import CASE_WAD, WadCache, WadRef, origins
from ticdiff.case import Case
from ticdiff.compare import Finding, Verdict
from ticdiff.compare.description import describe, headline, what_it_was_doing
from ticdiff.compare.finding import LENGTH, family_of
from ticdiff.compare.scope import Scope
from ticdiff.errors import InputError
from ticdiff.formats import atomic
from ticdiff.formats.wad import Wad, pack_wad
from ticdiff.targets.base import Target

FORMAT_VERSION = 2
_READABLE = (1, FORMAT_VERSION)
FINDINGS, RECORD, PAGE = "findings", "finding.json", "index.html"

_NO_MAPS = pack_wad([("TICDIFF", b"")])
"""The `case.wad` of a case that has no PWAD, so that one command plays every finding."""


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
        )

    @property
    def folder_name(self) -> str:
        """A name for a new folder. The hash keeps it off those of other cases and targets."""
        outline = self.signature.partition(" (while ")[0]
        if self.first and self.first["field"] != LENGTH:
            kind = self.first["object"].split()[0]
            outline = f"{self.verdict} {kind} {family_of(self.first['field'])}"
        words = re.findall("[a-z0-9]+", outline.lower())
        identity = repr((self.target, self.references, self.ignore, self.packed.digest))
        return (
            f"{'-'.join(words)[:48].strip('-')}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"
        )

    def to_bytes(self) -> bytes:
        record = {
            "version": FORMAT_VERSION,
            "verdict": self.verdict.value,
            "summary": self.summary,
            "signature": self.signature,
            "doing": self.doing,
            "first": self.first,
            "target": self.target,
            "references": self.references,
            "ignore": self.ignore,
            "count": self.count,
            "shrunk": self.shrunk,
            "fixed": self.fixed,
            **self.size._asdict(),
            **self.packed.to_json(),
            "derived_from": [ref.to_json() for ref in self.derived_from],
        }
        return (json.dumps(record, indent=2) + "\n").encode()


@dataclass(frozen=True)
class RenderedFinding:
    """A finding that is ready to be written, and can be sent from a worker as it is."""

    name: str
    record: Record
    page: bytes
    failure: Failure
    traces: Mapping[str, bytes] = field(default_factory=dict)
    """By file name, what a program wrote that could not be read."""
    has_traces: bool = True
    """Whether its page shows a replay. One that does not never stands for one that does."""

    def write(self, folder: Path) -> None:
        files = {CASE_WAD: _NO_MAPS, **self.record.packed.contents(), PAGE: self.page}
        atomic.write_folder(folder, {**files, **self.traces, RECORD: self.record.to_bytes()})

    def save(self, out: Path) -> Path:
        """Write it into a folder of its own under `out`, and return that folder."""
        folder = out / FINDINGS / self.name
        self.write(folder)
        return folder

    def amended(self, **changes: Any) -> "RenderedFinding":
        return replace(self, record=replace(self.record, **changes))


def render_finding(
    finding: Finding,
    record: Record,
    folder: Path,
    replay: Sequence[Target] = (),
    scope: Scope | None = None,
) -> RenderedFinding:
    """Render the page of a finding that will be kept in `folder`. `replay` lists its things."""
    from ticdiff.report import finding_page
    from ticdiff.report.templating import path_argument

    command = ["ticdiff", "diff", path_argument(folder), "--target", record.target]
    command += [word for name in record.references for word in ("--against", name)]
    command += [word for name in record.ignore for word in ("--ignore", name)]
    notes = [
        f"The map is derived from {ref.name} and remains its authors' work."
        for ref in record.derived_from
    ]
    try:
        page = finding_page(finding, command=command, replay=replay, notes=notes, scope=scope)
    except Exception:  # Drawing replays the faulty target. The case matters more than its page.
        warnings.warn(f"no page for {folder.name}:\n{traceback.format_exc()}", stacklevel=1)
        page = f"<!doctype html><meta charset=utf-8><pre>{html.escape(describe(finding))}</pre>"
    return RenderedFinding(folder.name, record, page.encode(errors="replace"), Failure.of(finding))


def save_finding(
    finding: Finding,
    out: Path,
    *,
    ignore: Collection[str] = (),
    shrunk: bool = False,
    replay: Sequence[Target] = (),
    scope: Scope | None = None,
) -> Path:
    """Write a finding into a folder of its own under `out`, and return that folder."""
    record = Record.of(finding, ignore, shrunk)
    folder = out / FINDINGS / record.folder_name
    return render_finding(finding, record, folder, replay, scope).save(out)


def is_finding(path: Path) -> bool:
    return (path / RECORD).is_file()


def read_record(folder: Path) -> Record:
    """Read a finding's folder, without looking for the WADs that it only names."""
    source = str(folder / RECORD)
    try:
        record = json.loads((folder / RECORD).read_bytes())
        if (version := record["version"]) not in _READABLE:
            cause = f"its format is version {version}; this ticdiff reads 1 to {FORMAT_VERSION}"
            raise InputError(source, cause)
        return Record(
            Verdict(record["verdict"]),
            str(record["signature"]),
            str(record["summary"]),
            record["first"],
            str(record["target"]),
            tuple(map(str, record["references"])),
            tuple(map(str, record["ignore"])),
            Size(*(int(record[name]) for name in Size._fields)),
            PackedCase.from_json(record, lambda name: (folder / name).read_bytes()),
            tuple(map(WadRef.from_json, record["derived_from"])),
            int(record["count"]),
            bool(record["shrunk"]),
            bool(record["fixed"]),
            tuple(map(str, record.get("doing", ()))),
        )
    except OSError as error:
        raise InputError(str(error.filename or folder), str(error.strerror)) from None
    except KeyError as error:
        raise InputError(source, f"the finding is damaged: it lacks {error}") from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(source, f"the finding is damaged: {error}") from None


def load_finding(
    folder: Path, iwad: Wad | None = None, files: Sequence[Wad] = (), runner: str = "auto"
) -> tuple[Case, Record]:
    """The case of a finding. `iwad` and `files` supply WADs that are no longer where they were."""
    record = read_record(folder)
    wanted = {ref.sha256 for ref in (record.packed.iwad, *record.packed.files)}
    given = [*files, iwad] if iwad else list(files)
    for wad in given:
        if wad.sha256 not in wanted:
            raise InputError(wad.name, f"not a WAD that {folder} was made with: its hash differs")
    return record.packed.unpack(WadCache(given, runner)), record
