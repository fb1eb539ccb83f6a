"""What a demo's footer asks for: each option is played, refused by name, or changes nothing."""

import re
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from ticdiff.errors import InputError
from ticdiff.formats.demo import Demo
from ticdiff.formats.demo_footer import Footer, spechit_address
from ticdiff.formats.version import GameVersion
from ticdiff.loading.files import PATCH, Contents, is_file, read_input
from ticdiff.loading.wads import search_folders

_GAME_VERSIONS: dict[str, dict[str, GameVersion | None]] = {
    "-gameversion": {version.value: version for version in GameVersion},
    "-complevel": {
        **dict.fromkeys(("2", "1.9", "doom2"), GameVersion.DOOM_1_9),
        **dict.fromkeys(("3", "ultimate"), GameVersion.ULTIMATE),
        **dict.fromkeys(("4", "final", "tnt", "plutonia"), GameVersion.FINAL),
        **dict.fromkeys(("-1", "vanilla"), None),
    },
}
"""Woof gives both options, and then the first says more."""
_LAST_PRBOOM_WITH_OWN_RULES = [2, 5, 1, 1]
"""-emulate brings back the ways in which PrBoom, up to this version, played vanilla demos wrong."""
_WAD_OPTIONS = ("-iwad", "-file", "-merge")
_PATCH_OPTIONS = ("-deh", "-bex")
_UNPLAYABLE = re.compile(
    r"-(coop_?spawns|coop2|pistolstart|chain_episodes|doubleammo|dogs?|beta|timer|avg|heretic|hexen"
    r"|setmem|donut|reject_pad_with_ff|(force|allow|apply|treat|uninitialize|mbf|do_not)_\w+)"
)
# The header has the skill and the like. Woof notes each overrun that it emulated.
_UNDERSTOOD = re.compile(
    r"-(complevel|gameversion|solo-net|netdemo|coop_?spawns|dogs?|emulate|spechit|set|nodeh|fast"
    r"|respawn|nomonsters|skill|warp|deathmatch|altdeath|longtics|shorttics|turbo|record"
    r"|\w+_overflow)"
)
_OVERRUN_OFF = re.compile(r"(overrun_\w+_emulate) ?= ?0\b")


def check_footer(footer: Footer, demo: Demo, name: str) -> None:
    """Refuse a demo that was recorded under rules that the targets cannot be given."""
    if "-spechit" in footer and spechit_address(footer) is None:
        raise InputError(name, f"its footer's {_given(footer, '-spechit')} is not an address")
    unplayable = [
        _given(footer, option)
        for option in footer
        if _UNPLAYABLE.fullmatch(option) and not _is_in_header(option, demo)
    ]
    if "-emulate" in footer:
        version = re.findall(r"[0-9]{1,9}", "".join(footer["-emulate"][:1]))
        if [*map(int, version)] <= _LAST_PRBOOM_WITH_OWN_RULES:
            unplayable.append(_given(footer, "-emulate"))
    if not demo.boom:  # From Boom on there are no overruns to emulate.
        settings = " ".join(footer.get("-set", []))
        unplayable += [f"-set {it}=0" for it in _OVERRUN_OFF.findall(settings)]
    if unplayable:
        plainly = "by its header alone" if demo.boom else "as vanilla Doom does"
        raise InputError(
            name,
            f"its footer says that it was recorded with {', '.join(unplayable)}, which changes the "
            f"game in a way that ticdiff cannot play. To play it {plainly}, convert it "
            "to text and delete the trailer lines",
        )


def _is_in_header(option: str, demo: Demo) -> bool:
    """A network game has the things of one already, and MBF's header counts the dogs."""
    if option.endswith("spawns"):
        return demo.is_netgame
    return option.startswith("-dog") and demo.boom is not None


def footer_game_version(footer: Footer, episode: int, name: str) -> GameVersion | None:
    """The game version that a footer names, if it does. `episode` is 0 in Doom II."""
    for option, known in _GAME_VERSIONS.items():
        if option in footer:
            if (word := "".join(footer[option][:1]).lower()) not in known:
                raise InputError(
                    name,
                    f"its footer says {_given(footer, option)}, and a vanilla demo has only "
                    "complevels 2, 3 and 4 (Doom 1.9, The Ultimate Doom and Final Doom); "
                    "--gameversion plays it as one of those",
                )
            if known[word] is GameVersion.DOOM_1_9 and episode > 3:
                raise InputError(
                    name,
                    f"its footer says {_given(footer, option)}, under which vanilla Doom has no "
                    f"episode {episode}; --gameversion ultimate plays it by other rules",
                )
            return known[word]
    return None


def footer_files(footer: Footer, options: Sequence[str] = _WAD_OPTIONS) -> list[str]:
    """The files that some options name, without the folders of another machine."""
    return [PureWindowsPath(word).name for option in options for word in footer.get(option, [])]


def footer_patches(footer: Footer, name: str, places: Sequence[Path]) -> list[Contents]:
    """Read the patches that a footer names, from these folders or zips or where ports look."""
    folders = [*places, *search_folders()]
    return [_find_patch(patch, folders, name) for patch in footer_files(footer, _PATCH_OPTIONS)]


def footer_warnings(footer: Footer, wads: Sequence[str], patches: Sequence[str]) -> list[str]:
    """What a footer names beyond the WADs and the patches that are loaded."""
    unknown = [
        option
        for option in footer
        if option not in (*_WAD_OPTIONS, *_PATCH_OPTIONS) and not _UNDERSTOOD.fullmatch(option)
    ]
    lists = {
        "WADs that are not loaded": _absent(footer_files(footer), wads),
        "patches that --deh replaces": _absent(footer_files(footer, _PATCH_OPTIONS), patches),
        "options that ticdiff does not know, and ignores": unknown,
    }
    return [f"the demo's footer names {what}: {', '.join(it)}" for what, it in lists.items() if it]


def _absent(named: Sequence[str], loaded: Sequence[str]) -> list[str]:
    """Ports take a name with or without its suffix."""
    present = {form.casefold() for path in map(Path, loaded) for form in (path.name, path.stem)}
    return [name for name in named if name.casefold() not in present]


def _given(footer: Footer, option: str) -> str:
    return " ".join([option, *footer[option]])[:60]


def _find_patch(patch: str, folders: Sequence[Path], demo: str) -> Contents:
    for folder in folders:
        for file in (patch, f"{patch}.deh", f"{patch}.bex"):
            if is_file(folder / file):
                return read_input(folder / file, PATCH)
    raise InputError(
        demo,
        f"its footer says that it was recorded with -deh {patch}, which is not beside the demo or "
        "its PWADs, in this folder, in DOOMWADDIR or in DOOMWADPATH: give the patch with --deh",
    )
