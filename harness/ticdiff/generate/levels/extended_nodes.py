"""A plain BSP tree, written again in one of the forms that only later ports read."""

import struct
import zlib
from collections.abc import Mapping
from itertools import starmap

from ticdiff.formats.map_records import SUBSECTOR_BIT
from ticdiff.formats.nodes import DEEPBSP, LEAF_BIT, Rows, rows

FORMS = ("DeePBSP", "XNOD", "ZNOD")


def _packed(layout: str, records: Rows) -> bytes:
    return b"".join(starmap(struct.Struct(layout).pack, records))


def _counted(layout: str, records: Rows) -> bytes:
    return struct.pack("<I", len(records)) + _packed(layout, records)


def _wide(child: int) -> int:
    return child - SUBSECTOR_BIT + LEAF_BIT if child & SUBSECTOR_BIT else child


def extended(form: str, lumps: Mapping[str, bytes], vertices: int) -> dict[str, bytes]:
    """SEGS, SSECTORS and NODES. The map's own `vertices` include those at which segs are split."""
    segs, leaves = rows(lumps["SEGS"], "<6H"), rows(lumps["SSECTORS"], "<2H")
    nodes = [(it[0], _wide(it[1]), _wide(it[2])) for it in rows(lumps["NODES"], "<24s2H")]
    if form == "DeePBSP":
        tables = _packed("<2I4H", segs), _packed("<HI", leaves), DEEPBSP + _packed("<24s2I", nodes)
        return dict(zip(("SEGS", "SSECTORS", "NODES"), tables, strict=True))
    data = struct.pack("<2I", vertices, 0) + _counted("<I", [it[:1] for it in leaves])
    data += _counted("<2IHB", [(*it[:2], *it[3:5]) for it in segs]) + _counted("<24s2I", nodes)
    data = zlib.compress(data) if form == "ZNOD" else data
    return {"SEGS": b"", "SSECTORS": b"", "NODES": form.encode() + data}
