"""Cases that reached something new. Later cases are bred from them, also after a resume."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from ticdiff.campaign.packed_case import CaseManifest, PackedCase
from ticdiff.case import Case
from ticdiff.loading.wad_refs import WadCache

FORMAT_VERSION = 1
KEPT = "kept"

_INDEX = "kept.json"


class Kept(NamedTuple):
    packed: PackedCase
    reached: frozenset[str]


def pack_kept(cases: Sequence[Kept]) -> bytes:
    """A zip with a numbered folder for each case."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        records = [
            {**msgspec.to_builtins(kept.packed.manifest()), "reached": sorted(kept.reached)}
            for kept in cases
        ]
        archive.writestr(_INDEX, json.dumps({"version": FORMAT_VERSION, "cases": records}))
        for number, kept in enumerate(cases):
            for name, data in kept.packed.contents().items():
                archive.writestr(f"{number}/{name}", data)
    return buffer.getvalue()


def read_kept(path: Path) -> list[Kept]:
    """The cases of one zip. None of a damaged or newer one: they can all be found again."""
    try:
        with zipfile.ZipFile(path) as archive:
            index = json.loads(archive.read(_INDEX))
            if index["version"] != FORMAT_VERSION:
                return []
            return [
                Kept(_packed(archive, number, record), frozenset(record["reached"]))
                for number, record in enumerate(index["cases"])
            ]
    except (
        OSError,
        zipfile.BadZipFile,
        zlib.error,
        msgspec.ValidationError,
        ValueError,
        KeyError,
        TypeError,
    ):
        return []


def _packed(archive: zipfile.ZipFile, number: int, record: dict[str, object]) -> PackedCase:
    manifest = msgspec.convert(record, CaseManifest)
    return PackedCase.read(manifest, lambda name: archive.read(f"{number}/{name}"))


def kept_cases(out: Path) -> Iterator[Case]:
    """Every case that the campaigns in a folder have kept."""
    wad_cache = WadCache()
    for path in sorted((out / KEPT).glob("*/*.zip")):
        for kept in read_kept(path):
            yield kept.packed.unpack(wad_cache)
