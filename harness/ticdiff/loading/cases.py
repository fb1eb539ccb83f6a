"""From the names on a command line to a checked case."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from ticdiff.case import Case
from ticdiff.errors import InputError
from ticdiff.formats.demo import Demo
from ticdiff.formats.demo_footer import parse_footer
from ticdiff.formats.version import VANILLA_COMPLEVELS, GameMode, GameVersion, detect, map_names
from ticdiff.formats.wad import Wad
from ticdiff.loading import footer_options
from ticdiff.loading.checks import check_case, check_demo
from ticdiff.loading.complevels import at_complevel, parse_complevel
from ticdiff.loading.demos import LoadedDemo, is_lump_name, read_demo, read_demo_lump
from ticdiff.loading.files import PATCH, read_input
from ticdiff.loading.patches import combine_patches
from ticdiff.loading.wads import (
    DEFAULT_EPISODIC_IWAD,
    DEFAULT_IWAD,
    find_iwad,
    holds_only_episodes,
    load_wad,
    other_game_named,
)

_EPISODIC_IWADS = ("doom.wad", "doom1.wad", "doomu.wad", DEFAULT_EPISODIC_IWAD)


def load_case(
    demo: str | Path,
    iwad: str | Path | Wad | None = None,
    files: Iterable[str | Path | Wad] = (),
    deh: str | Path | Iterable[str | Path] | None = None,
    game_version: str | None = None,
    dehlump: bool = False,
    *,
    complevel: int | str | None = None,
    runner: str | None = None,
    needs_tics: bool = True,
) -> Case:
    """Load a demo with its WADs, and check that they belong together.

    `demo` is a file, a zip, or a lump such as `DEMO1`. The IWAD defaults to the Freedoom whose
    maps are named as the PWADs' are. The patches and the game version default to those that the
    demo's footer names, and the version otherwise to the IWAD's own. `complevel` plays the demo by
    other rules than its header names.
    """
    level = None if complevel is None else parse_complevel(complevel)
    version = None if game_version is None else parse_game_version(game_version)
    recording = None if is_lump_name(demo) else read_demo(demo)
    files = list(files)
    pwads = tuple(file if isinstance(file, Wad) else load_wad(file) for file in files)
    names = [deh] if isinstance(deh, str | PathLike) else deh or ()
    patches = [read_input(name, PATCH) for name in names]
    if not isinstance(iwad, Wad):
        iwad = find_iwad(iwad or _default_iwad(recording, pwads), runner)
    played, name, _ = recording or read_demo_lump(str(demo), (iwad, *pwads))
    footer = parse_footer(played.trailer)
    warnings: list[str] = []
    if level is not None:
        played = at_complevel(played, level, warnings.append)
        version = version or VANILLA_COMPLEVELS.get(level)
    check_demo(played, name, needs_tics)

    footer_options.check_footer(footer, played, name)
    mode, own_version = detect(iwad)
    if played.boom:
        if version not in (None, own_version):
            warnings.append(
                f"complevel {played.complevel} has no game versions: {version} is unused"
            )
        version, dehlump = own_version, False
    episode = 0 if mode is GameMode.COMMERCIAL else played.episode
    version = version or footer_options.footer_game_version(footer, episode, name) or own_version
    patches = patches or footer_options.footer_patches(
        footer, name, _source_folders(name, files, pwads)
    )
    wad_names = [wad.name for wad in (iwad, *pwads)]
    warnings += footer_options.footer_warnings(footer, wad_names, [it.name for it in patches])
    patch = combine_patches(patches, warnings.append, boom=played.boom is not None)
    case = Case(iwad, played, pwads, version, patch, dehlump, name, tuple(warnings))
    check_case(case)
    return case


def parse_game_version(name: str) -> GameVersion:
    try:
        return GameVersion(name.lower())
    except ValueError:
        raise InputError(name, f"no such game version: they are {', '.join(GameVersion)}") from None


def _source_folders(
    demo: str, files: Iterable[str | Path | Wad], pwads: Iterable[Wad]
) -> list[Path]:
    """The folders and the zips that the demo and the PWADs came from."""
    paths = [Path(demo), *(Path(file) for file in files if not isinstance(file, Wad))]
    paths += [wad.path for wad in pwads if wad.path]
    return [folder for path in paths for folder in (path.parent, path)]


def _default_iwad(recording: LoadedDemo | None, pwads: tuple[Wad, ...]) -> str:
    demo = recording.demo if recording else Demo()
    named = "".join(footer_options.footer_files(parse_footer(demo.trailer), ["-iwad"])[:1])
    if recording and (game := other_game_named(named)):
        cause = f"its footer says that it was recorded on {named}: it is a demo of {game}, not Doom"
        raise InputError(recording.name, cause)
    if map_names(*pwads):
        episodic = holds_only_episodes(pwads)
    else:
        episodic = named.lower() in _EPISODIC_IWADS or (demo.episode > 1 and demo.map <= 9)
    return DEFAULT_EPISODIC_IWAD if episodic else DEFAULT_IWAD
