"""Where in a port's source a difference comes from."""

from collections.abc import Mapping
from dataclasses import dataclass

from ticdiff.formats.crash import Stack


@dataclass(frozen=True)
class Write:
    """One write to a field, or one draw from the random table."""

    tic: int
    value: int | None
    """What the field then held, if a trace has it as one number."""
    stack: Stack


@dataclass(frozen=True)
class FieldWrites:
    """For each build, by its name, the writes on the last tic on which it wrote to a field.

    The field `mover` of a sector has one write for each tic on which its mover was set or changed.
    """

    object: str
    field: str
    writes: Mapping[str, tuple[Write, ...]]


@dataclass(frozen=True)
class CallDifference:
    """The first call of game code, or return from one, in which two builds differ."""

    tic: int
    stack: Stack
    """The function that both were in, and its callers."""
    steps: Mapping[str, str]
    """For each build, what that function did next: `returns 1`, `calls P_Move at p_enemy.c:7`."""


@dataclass(frozen=True)
class Origin:
    fields: tuple[FieldWrites, ...]
    draws: Mapping[str, tuple[Stack, ...]]
    """For each side that can tell, who called the random generator on the first differing tic."""
    calls: tuple[CallDifference, ...]
    """On the first differing tic, and before that if the builds' calls had already parted."""
