"""How large a case is."""

from typing import NamedTuple

from ticdiff.case import Case, first_map, wad_with
from ticdiff.formats.level import MAP_LUMPS

_RECORD_SIZES = {"LINEDEFS": 14, "SECTORS": 26, "THINGS": 10}


class Size(NamedTuple):
    """The demo's length, and the contents of the map on which it starts."""

    tics: int
    lines: int
    sectors: int
    things: int


def case_size(case: Case) -> Size:
    name = first_map(case)
    wad = wad_with(case, name)
    lumps = wad.lumps[wad.index[name] + 1 :][: len(MAP_LUMPS)] if wad else ()
    sizes = {lump.name: lump.size for lump in lumps}
    counts = (sizes.get(lump, 0) // record for lump, record in _RECORD_SIZES.items())
    return Size(case.demo.tics, *counts)
