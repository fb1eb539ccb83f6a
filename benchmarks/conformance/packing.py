"""Writes the file that `ticdiff.studies.conform.suite` reads."""

import io
import json
import zipfile
from collections.abc import Sequence

import numpy as np

from ticdiff.studies.conform.suite import FORMAT_VERSION, SuiteCase

_TIMELESS = (1980, 1, 1, 0, 0, 0)


def pack_suite(suite_cases: Sequence[SuiteCase]) -> bytes:
    """The same bytes for the same suite_cases. Each distinct WAD, demo and patch is stored once."""
    blobs: dict[bytes, int] = {}

    def stored(data: bytes) -> int:
        return blobs.setdefault(data, len(blobs))

    records = [
        {
            "name": it.name,
            "features": sorted(it.features),
            "about": it.about,
            **{name: getattr(it, name) for name in ("alias", "goal", "read", "needs", "shown_by")},
            "iwad": [it.case.iwad.name, stored(it.case.iwad.data)],
            "wad": stored(it.case.files[0].data),
            "demo": stored(it.case.demo.playable_bytes()),
            "deh": None if it.case.deh is None else stored(it.case.deh),
            "game_version": it.case.game_version.value,
            "row_bytes": len(it.rows),
        }
        for it in suite_cases
    ]
    index = {"version": FORMAT_VERSION, "sizes": list(map(len, blobs)), "exercises": records}
    members = {
        "index.json": json.dumps(index).encode(),
        "files.bin": b"".join(blobs),
        "rows.bin": _squeeze(b"".join(it.rows for it in suite_cases), len(suite_cases[0].columns)),
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name, _TIMELESS), data, zipfile.ZIP_LZMA)
    return buffer.getvalue()


def _squeeze(rows: bytes, columns: int) -> bytes:
    """Each column's changes from row to row, one column after another: mostly runs of zeros."""
    matrix = np.frombuffer(rows, "<u4").reshape(-1, columns)
    return np.diff(matrix, axis=0, prepend=np.zeros_like(matrix[:1])).T.tobytes()
