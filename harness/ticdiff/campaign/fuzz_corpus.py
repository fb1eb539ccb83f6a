"""A campaign's corpus: the cases that reached something new, which it and later runs vary."""

import io
import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec

from ticdiff.campaign.packed_case import CaseManifest, PackedCase
from ticdiff.generate.backend import Choices, pack_choices, parse_choices

FORMAT_VERSION = 1
CORPUS = "kept"

_INDEX, _CHOICES = "kept.json", "choices"
_DAMAGE = (OSError, BadZipFile, zlib.error, msgspec.DecodeError, ValueError, KeyError, TypeError)


class CorpusCase(NamedTuple):
    packed: PackedCase
    reached: frozenset[str]
    choices: Choices
    """How Hypothesis drew it. Older archives do not say, and their cases steer nothing."""


def pack_corpus(cases: Sequence[CorpusCase]) -> bytes:
    """A zip with a numbered folder for each case."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        records = [
            {**msgspec.to_builtins(case.packed.manifest()), "reached": sorted(case.reached)}
            for case in cases
        ]
        archive.writestr(_INDEX, json.dumps({"version": FORMAT_VERSION, "cases": records}))
        for number, case in enumerate(cases):
            files = {**case.packed.contents(), _CHOICES: pack_choices(case.choices)}
            for name, data in files.items():
                archive.writestr(f"{number}/{name}", data)
    return buffer.getvalue()


def read_corpus(path: Path) -> list[CorpusCase]:
    """The cases of one zip. None of a damaged or newer one: they can all be found again."""
    try:
        with ZipFile(path) as archive:
            index = json.loads(archive.read(_INDEX))
            if index["version"] != FORMAT_VERSION:
                return []
            return [_read_case(archive, *numbered) for numbered in enumerate(index["cases"])]
    except _DAMAGE:
        return []


def _read_case(archive: ZipFile, number: int, record: dict[str, Any]) -> CorpusCase:
    manifest = msgspec.convert(record, CaseManifest)
    packed = PackedCase.read(manifest, lambda name: archive.read(f"{number}/{name}"))
    choices: Choices = ()
    with suppress(KeyError):
        choices = parse_choices(archive.read(f"{number}/{_CHOICES}"))
    return CorpusCase(packed, frozenset(record["reached"]), choices)
