"""Who started or changed the door, lift, floor or ceiling that moves a sector.

No trace has a mover's speed, goal or delay, so a wrong one shows only later, as a wrong height.
"""

import contextlib
import functools
from pathlib import Path
from typing import NamedTuple

from ticdiff.case import Case
from ticdiff.formats.origin import Write
from ticdiff.targets.ports.debug_info import Binary, NotInBinaryError
from ticdiff.targets.ports.inspection.records import Watch
from ticdiff.targets.ports.inspection.writes import Addresses, watched
from ticdiff.targets.ports.target import PortTarget

_POINTERS = ("specialdata", "floordata", "ceilingdata")
_MOVERS = ("floormove_t", "plat_t", "vldoor_t", "ceiling_t")
_POINTER_SIZE, _LARGEST_WATCH = 8, 64


class _Layout(NamedTuple):
    pointers: list[int]
    """The offsets in a sector of those to its movers."""
    fields: range
    """The bytes that every kind of mover has, after its links."""


@functools.cache
def _layout(program: str, build_id: str) -> _Layout:
    pointers, fields = [], range(0)
    with Path(program).open("rb") as file:
        binary = Binary(file, likely_sources=("p_floor.c", "p_plats.c", "p_doors.c", "p_ceilng.c"))
        for name in _POINTERS:
            with contextlib.suppress(NotInBinaryError):
                pointers.append(binary.member("sector_t", name).offset)
        with contextlib.suppress(NotInBinaryError):
            fields = range(binary.size("thinker_t"), min(map(binary.size, _MOVERS)))
    return _Layout(pointers, fields[:_LARGEST_WATCH])


def writes_to_mover(target: PortTarget, case: Case, tics: range, sector: int) -> list[Write]:
    """For each tic, the last write to the sector's latest mover that was not the mover's own."""
    layout = _layout(target.port.program, target.port.build_id)
    base = Addresses.on(target, case, tics[-1]).of_sector(sector)
    if not (base and layout.pointers and layout.fields):
        return []
    pointers = [Watch(tics.start, base + offset, _POINTER_SIZE) for offset in layout.pointers]
    histories = watched(target, case, tics[-1], pointers)
    started = [(it, history) for history in histories for it in history if it.value]
    if not started:
        return []
    start, history = max(reversed(started), key=lambda pair: pair[0].tic)
    # Once a mover is gone, its memory is another's.
    end = history[-1].tic if history[-1] is not start else tics[-1]
    mover = Watch(start.tic, (start.value or 0) + layout.fields.start, len(layout.fields))
    [writes] = watched(target, case, end, [mover])
    outside = (it for it in writes if not any(f.function.startswith("T_") for f in it.stack))
    return [*{it.tic: Write(it.tic, None, it.stack) for it in outside}.values()]
