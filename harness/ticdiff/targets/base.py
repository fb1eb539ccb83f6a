"""What a target must do."""

from collections.abc import Callable, Sequence
from typing import Protocol

from ticdiff.case import Case
from ticdiff.formats.trace import Trace

Progress = Callable[[int], None]
"""Told, now and then, the last tic that was played."""


class Target(Protocol):
    """Something that plays a case. Any target can be a reference."""

    @property
    def name(self) -> str:
        """The name as given to --target."""

    def play(
        self, case: Case, *, detail: range | None = None, progress: Progress | None = None
    ) -> Trace:
        """Play the whole demo. A crash or a hang is an ending of the trace, not an exception.

        For the tics in `detail` the trace also lists every thing and sector, if the target can.
        Tic 0 is the level as loaded.
        """

    def close(self) -> None:
        """Release processes, containers and files."""


class MaskingTarget(Target, Protocol):
    """A target that can leave bits out of its digests: the engine, and a port with the probe."""

    def play_masked(
        self,
        case: Case,
        masks: Sequence[int],
        *,
        detail: range | None = None,
        progress: Progress | None = None,
    ) -> Trace:
        """As `play`. With `masks` from `digest_masks`, the rows gain `MASKED_DIGESTS`."""
