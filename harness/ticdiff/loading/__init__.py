"""From the names on a command line to a checked case."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from ticdiff.case import Case, cut_case
from ticdiff.errors import InputError
from ticdiff.formats.dehacked import parse_dehacked
from ticdiff.formats.demo import Demo
from ticdiff.formats.version import GameVersion, detect
from ticdiff.formats.wad import Wad
from ticdiff.loading.checks import case_warnings, check_case
from ticdiff.loading.demos import is_lump_name, read_demo, read_demo_lump
from ticdiff.loading.files import PATCH, read_input
from ticdiff.loading.wads import DEFAULT_EPISODIC_IWAD, DEFAULT_IWAD, find_iwad, load_wad, map_names

__all__ = ["case_warnings", "cut_case", "find_iwad", "load_case", "load_demo", "load_wad"]


def load_case(
    demo: str | Path,
    iwad: str | Path | Wad | None = None,
    files: Iterable[str | Path | Wad] = (),
    deh: str | Path | Iterable[str | Path] | None = None,
    game_version: str | None = None,
    dehlump: bool = False,
    *,
    runner: str = "auto",
) -> Case:
    """Load a demo with its WADs, and check that they belong together.

    `demo` is a file, a zip, or a lump such as `DEMO1`. The IWAD defaults to the Freedoom whose
    maps are named as the PWADs' are, and the game version to the IWAD's own.
    """
    version = None if game_version is None else parse_game_version(game_version)
    recording = None if is_lump_name(demo) else read_demo(demo)
    pwads = tuple(file if isinstance(file, Wad) else load_wad(file) for file in files)
    patch = read_patches([deh] if isinstance(deh, str | PathLike) else deh or ())
    if not isinstance(iwad, Wad):
        iwad = find_iwad(
            iwad or _default_iwad(recording.demo if recording else None, pwads), runner
        )
    played, name, _ = recording or read_demo_lump(str(demo), (iwad, *pwads))
    case = Case(iwad, played, pwads, version or detect(iwad)[1], patch, dehlump, name)
    check_case(case)
    return case


def load_demo(name: str | Path) -> Demo:
    """Read a demo of any vanilla version from a file, a zip or the text form."""
    return read_demo(name).demo


def parse_game_version(name: str) -> GameVersion:
    try:
        return GameVersion(name.lower())
    except ValueError:
        raise InputError(name, f"no such game version: they are {', '.join(GameVersion)}") from None


def read_patches(names: Iterable[str | Path]) -> bytes | None:
    """One patch that does what these do, in order."""
    patches = [read_input(name, PATCH) for name in names]
    for patch in patches:
        parse_dehacked(patch.data, patch.name)
    return b"\n\n".join(patch.data for patch in patches) or None


def _default_iwad(demo: Demo | None, pwads: tuple[Wad, ...]) -> str:
    if maps := [name for wad in pwads for name in map_names(wad)]:
        episodic = not any(name.startswith("MAP") for name in maps)
    else:
        episodic = demo is not None and demo.episode > 1
    return DEFAULT_EPISODIC_IWAD if episodic else DEFAULT_IWAD
