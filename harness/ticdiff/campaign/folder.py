"""A campaign's folder: its lock, its totals and its corpus, and what a full disk does to it."""

import contextlib
import errno
import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from ticdiff.campaign.finding_folder import FINDINGS, RenderedFinding
from ticdiff.campaign.fuzz_corpus import CORPUS, CorpusCase, pack_corpus, read_corpus
from ticdiff.errors import InputError, WriteError
from ticdiff.formats import atomic
from ticdiff.formats.versioned_json import json_bytes, read_versioned

FORMAT_VERSION = 1
TOTALS = "campaign.json"

_RESERVE_BYTES = 4 << 20


@dataclass
class Totals:
    """The sums over all runs in a folder."""

    runs: int = 0
    cases: int = 0
    tics: int = 0
    seconds: float = 0.0
    verdicts: dict[str, int] = field(default_factory=dict)
    complevels: list[int] = field(default_factory=list)
    """Those from Boom on that any of the runs played."""


class Folder:
    """Only one campaign at a time has a folder open. Every write is atomic."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.full = False
        """Whether the disk has filled up. The reserve then pays for the last writes."""
        self._reserve = path / ".reserve"
        self._lock = FileLock(path / ".lock")

    @contextlib.contextmanager
    def opened(self) -> Iterator["Folder"]:
        with self._writing():
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                cause = "another campaign is running in this folder: give another with --out"
                raise InputError(str(self.path), cause) from None
        try:
            with self._writing():
                for parent in self.path / FINDINGS, *(self.path / CORPUS).glob("*/"):
                    atomic.recover(parent)
            with atomic.writing(self._reserve):
                # Random bytes, because some file systems store zeros in no space.
                self._reserve.write_bytes(os.urandom(_RESERVE_BYTES))
            yield self
        finally:
            self._reserve.unlink(missing_ok=True)
            self._lock.release()

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise InputError(str(self.path), f"cannot write the campaign here: {cause}") from None

    def write(self, name: str, content: bytes | RenderedFinding) -> None:
        path = self.path / name
        while True:
            try:
                if isinstance(content, RenderedFinding):
                    content.write(path)
                else:
                    atomic.write_file(path, content, sync=True)
                return
            except WriteError as error:
                if self.full or error.errno not in (errno.ENOSPC, errno.EDQUOT):
                    raise
                self.full = True
                self._reserve.unlink(missing_ok=True)

    def remove(self, name: str) -> None:
        atomic.remove_folder(self.path / name)

    def read_totals(self) -> Totals:
        path = self.path / TOTALS
        if not path.exists():
            return Totals()
        invalid = "it holds only totals, so delete it to go on; it is damaged"
        return read_versioned(path, Totals, FORMAT_VERSION, invalid=invalid)

    def write_totals(self, totals: Totals) -> None:
        self.write(TOTALS, json_bytes({"version": FORMAT_VERSION, **asdict(totals)}))

    def read_corpus(self, scope: str) -> list[CorpusCase]:
        archives = sorted((self.path / CORPUS / scope).glob("*.zip"))
        return [case for path in archives for case in read_corpus(path)]

    def write_corpus(self, scope: str, before: int, cases: Sequence[CorpusCase]) -> None:
        """Add some cases. Names sort in the order of writing, and never collide."""
        archive = pack_corpus(cases)
        digest = hashlib.sha256(archive).hexdigest()[:8]
        self.write(f"{CORPUS}/{scope}/{before:06}-{digest}.zip", archive)
