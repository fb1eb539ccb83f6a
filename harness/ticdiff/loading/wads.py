"""Finding WADs the way ports do, and telling whether one is a Doom IWAD."""

import functools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ticdiff.errors import InputError, SetupError
from ticdiff.formats.version import map_names
from ticdiff.formats.wad import Wad, parse_wad
from ticdiff.loading import files

DEFAULT_IWAD = "freedoom2.wad"
DEFAULT_EPISODIC_IWAD = "freedoom1.wad"

_FREE_IWADS = (DEFAULT_IWAD, DEFAULT_EPISODIC_IWAD)
_SYSTEM_FOLDERS = (
    *("/usr/local/share/games/doom", "/usr/share/games/doom"),
    *("/usr/local/share/doom", "/usr/share/doom", "/opt/homebrew/share/games/doom"),
)
_OTHER_GAMES = {
    "Hexen": (("WINNOWR",), ("ETTNA1",)),
    "Heretic": (("M_HTIC",), ("IMPXA1",)),
    "Strife": (("ENDSTRF",), ("AGRDA1",)),
    "Chex Quest": (("W94_1", "POSSH0M0"), ("CYCLA1", "FLMBA1")),
    "Hacx": (("HACX-R",), ("HACX-E",)),
}
"""For each game, the sets of lumps that only its IWADs have."""
_OTHER_GAMES_FILES = {"chex.wad": "Chex Quest", "hacx.wad": "Hacx"}
"""Chocolate Doom changes its rules for an IWAD of such a name, whatever it holds."""


def load_wad(name: str | Path) -> Wad:
    """Read a WAD from a file or a zip. A bare name is also looked for where ports look."""
    return _parse(files.read_input(_search(name) or name, files.WAD))


def find_iwad(name: str | Path | None = None, runner: str | None = None) -> Wad:
    """Read a Doom IWAD, by default Freedoom's second. `runner` supplies Freedoom if need be."""
    name = name or DEFAULT_IWAD
    found = _search(name)
    free_name = str(name).lower().removesuffix(".wad") + ".wad"
    if found is None and free_name in _FREE_IWADS:
        found = _runners_copy(free_name, runner)
    if found is None and free_name in ("tiny1.wad", "tiny2.wad"):
        from ticdiff.generate.iwad import tiny_iwad

        return tiny_iwad(commercial=free_name == "tiny2.wad")
    if found is None and _is_bare(name):
        raise InputError(
            str(name), "no such file here, in DOOMWADDIR, in DOOMWADPATH or in the system's folders"
        )
    path = Path(found or name)
    if path.is_file():
        status = path.stat()
        return _cached_iwad(path.absolute(), status.st_mtime_ns, status.st_size)
    return _read_iwad(path)


def holds_only_episodes(pwads: Sequence[Wad]) -> bool:
    """Whether these PWADs have maps, and all of them are named as Doom's and not Doom II's."""
    maps = map_names(*pwads)
    return bool(maps) and not any(name.startswith("MAP") for name in maps)


def _runners_copy(name: str, runner: str | None) -> Path:
    from ticdiff.targets.ports.runners.choice import iwad_folder

    try:
        return iwad_folder(runner) / name
    except SetupError as error:
        raise SetupError(
            f"{name}: not found. Give --iwad, or put Freedoom in DOOMWADDIR. "
            f"It also comes with the ports, but:\n{error}"
        ) from None


@functools.lru_cache(maxsize=3)
def _cached_iwad(path: Path, modified: int, size: int) -> Wad:
    return _read_iwad(path)


def _read_iwad(path: Path) -> Wad:
    wad = _parse(files.read_input(path, files.WAD))
    check_iwad(wad, str(path))
    return wad


def check_iwad(wad: Wad, name: str) -> None:
    """Refuse what is not an IWAD of Doom. `name` is what the message calls it."""
    games = [
        game
        for game, marks in _OTHER_GAMES.items()
        if any(all(lump in wad.index for lump in lumps) for lumps in marks)
    ]
    if game := games[0] if games else other_game_named(wad.name):
        raise InputError(name, f"wrong IWAD: this is {game}'s, and ticdiff plays Doom")
    if not wad.data.startswith(b"IWAD") and not {"PLAYPAL", "TEXTURE1"} <= wad.index.keys():
        raise InputError(name, "this is a PWAD, not an IWAD: give it with --file")
    if "MAP01" not in wad.index and "E1M1" not in wad.index:
        raise InputError(name, "wrong IWAD: it has neither MAP01 nor E1M1")


def other_game_named(file_name: str) -> str | None:
    """The game that is not Doom, if any, whose IWAD has this name."""
    return _OTHER_GAMES_FILES.get(file_name.lower())


def _parse(contents: files.Contents) -> Wad:
    """Errors give the whole path; results, which are passed around, give only the file's name."""
    wad = parse_wad(contents.data, contents.name)
    return Wad(Path(contents.name).name, wad.data, wad.lumps, contents.path)


def _is_bare(name: str | Path) -> bool:
    return Path(name).name == str(name)


def _search(name: str | Path) -> Path | None:
    if files.exists(name) and not Path(name).is_dir():
        return Path(name)
    if not _is_bare(name):
        return None
    for folder in search_folders():
        # Ports let an entry of DOOMWADPATH be the WAD itself.
        own = [folder] if folder.name.casefold() == str(name).casefold() else []
        for candidate in (*own, folder / name, folder / f"{name}.wad"):
            if (found := files.find_path(candidate)) and found.is_file():
                return found
    return None


def search_folders() -> Iterator[Path]:
    """Where ports look for a file that is given by its bare name."""
    listed = (os.environ.get("DOOMWADDIR", ""), *os.getenv("DOOMWADPATH", "").split(os.pathsep))
    return map(Path, (".", *filter(None, listed), *_SYSTEM_FOLDERS))
