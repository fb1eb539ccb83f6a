"""The requests and the records of ports/probe/inspection.h."""

import struct
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from ticdiff.case import Case, cut_case
from ticdiff.targets.ports.target import PortTarget

MOST_WATCHES, MOST_FUNCTIONS = 8, 4096

_MOST_RECORDS = 400_000
"""The play ends there. It bounds the time, at some seconds."""
_RECORD = struct.Struct("<11q")


class Kind(IntEnum):
    THING = 0
    BODY = 1
    TABLES = 2
    WRITE = 3
    CALL = 4
    RETURN = 5


class ProbeRecord(NamedTuple):
    kind: int
    tic: int
    subject: int
    values: Sequence[int]


class Watch(NamedTuple):
    first_tic: int
    address: int
    size: int


def inspect(
    target: PortTarget,
    case: Case,
    tics: range,
    watches: Sequence[Watch] = (),
    functions: Sequence[int] = (),
) -> list[ProbeRecord]:
    """The writes to `watches`, or the calls of `functions`, or else where the game's objects are.

    Every play is a fork of one process, so an address from one play holds in the next.
    """
    watched = [number for watch in watches for number in watch]
    numbers = [tics.start, _MOST_RECORDS, len(watches), len(functions), *watched]
    numbers += [0] * (3 * MOST_WATCHES - len(watched)) + sorted(functions)
    request = struct.pack(f"<{len(numbers)}q", *numbers)
    data = target.inspect(cut_case(case, tics[-1]), request)
    whole = data[: len(data) - len(data) % _RECORD.size]
    return [ProbeRecord(it[0], it[1], it[2], it[3:]) for it in _RECORD.iter_unpack(whole)]
