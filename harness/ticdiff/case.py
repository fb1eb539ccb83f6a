"""What every target is given."""

from dataclasses import dataclass, replace

from ticdiff.formats.demo import END_MARKER, Demo
from ticdiff.formats.version import GameVersion
from ticdiff.formats.wad import Wad


@dataclass(frozen=True)
class Case:
    """An IWAD, PWADs, an optional DeHackEd patch, a game version and a demo."""

    iwad: Wad
    demo: Demo
    files: tuple[Wad, ...] = ()
    game_version: GameVersion = GameVersion.DOOM_1_9
    deh: bytes | None = None
    dehlump: bool = False
    """Whether the PWADs' DEHACKED lumps are applied, after `deh`."""
    name: str = "case.lmp"
    """What messages and results call the demo."""


def cut_case(case: Case, tics: int) -> Case:
    """The same case with no more than its first tics."""
    if tics >= case.demo.tics:
        return case
    body = case.demo.body[: tics * case.demo.tic_size]
    return replace(case, demo=replace(case.demo, body=body, trailer=END_MARKER))
