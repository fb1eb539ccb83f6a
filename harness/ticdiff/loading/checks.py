"""Whether a demo and its WADs belong together. Many desyncs are the wrong WAD."""

import re
from pathlib import PureWindowsPath

from ticdiff.case import Case
from ticdiff.errors import InputError
from ticdiff.formats.demo import LONG_TICS_VERSION, VERSION_NAMES
from ticdiff.formats.level import parse_level
from ticdiff.formats.resources import Resources
from ticdiff.formats.version import GameVersion
from ticdiff.formats.wad import parse_wad
from ticdiff.loading.wads import map_names

_PLAYABLE_VERSIONS = (109, LONG_TICS_VERSION)
_EXTENSION_LUMPS = ("UMAPINFO", "ANIMATED", "SWITCHES")
_LAST_VANILLA_SPECIAL = 141
_WAD_WORD = re.compile(r'"([^"]+\.wad)"|([^\s"]+\.wad)\b', re.IGNORECASE)


def check_case(case: Case) -> None:
    """Refuse, by name, what no target could play."""
    demo = case.demo
    if demo.version not in _PLAYABLE_VERSIONS:
        raise InputError(
            case.name,
            f"this is a {VERSION_NAMES[demo.version]} demo (version {demo.version}): "
            "ticdiff converts it, but plays only versions 109 and 111, as Chocolate Doom does",
        )
    if not demo.tics:
        raise InputError(case.name, "the demo has no tics")
    if demo.console_player not in demo.players:
        raise InputError(
            case.name, f"the demo is damaged: its viewer, player {demo.console_player}, is absent"
        )
    _check_game(case)
    name = first_map(case)
    resources = Resources(case.iwad, case.files)
    if (holder := resources.holder(name)) is None:
        wads = ", ".join(wad.name for wad in (case.iwad, *case.files))
        raise InputError(case.name, f"the demo plays {name}, which is not in {wads}")
    if lacking := resources.lacks(resources.level(name)):
        raise InputError(
            holder.name,
            f"{name} needs the {lacking}, which no loaded WAD has: "
            f"{case.iwad.name} is the wrong IWAD for it, or a PWAD is missing",
        )


def first_map(case: Case) -> str:
    """The map on which the demo starts, its numbers clamped as G_InitNew clamps them."""
    level = max(1, case.demo.map)
    if _is_commercial(case):
        return f"MAP{level:02}"
    episode = case.demo.episode or (1 if case.game_version is GameVersion.DOOM_1_9 else 4)
    return f"E{episode}M{level}"


def _is_commercial(case: Case) -> bool:
    return "MAP01" in case.iwad.index


def _check_game(case: Case) -> None:
    commercial, demo = _is_commercial(case), case.demo
    wanted = "doom.wad or freedoom1.wad" if commercial else "doom2.wad or freedoom2.wad"

    def wrong_iwad(because: str) -> InputError:
        style = "MAPxx" if commercial else "ExMy"
        advice = f"give --iwad an IWAD such as {wanted}"
        return InputError(case.iwad.name, f"wrong IWAD: its maps are {style}, {because}; {advice}")

    maps = [(wad, name) for wad in case.files for name in map_names(wad)]
    if maps and all(name.startswith("MAP") != commercial for _, name in maps):
        raise wrong_iwad(f"but {maps[0][0].name} holds {maps[0][1]}")
    if commercial and demo.episode > 1 and not maps:
        raise wrong_iwad(f"but {case.name} plays E{demo.episode}M{demo.map}")
    if not commercial and demo.map > 9:
        raise wrong_iwad(f"but {case.name} plays MAP{demo.map}")
    if not commercial and case.game_version is GameVersion.DOOM_1_9 and demo.episode > 3:
        raise InputError(
            case.name,
            f"the demo plays E{demo.episode}M{demo.map}, which is not in game version 1.9: "
            "it needs The Ultimate Doom or freedoom1.wad, and --gameversion ultimate",
        )


def case_warnings(case: Case, *, default_iwad: bool) -> list[str]:
    """Signs that the demo was recorded on other WADs than it is about to be played on."""
    warnings = []
    if default_iwad and not case.name.startswith(f"{case.iwad.name}/"):
        warnings.append(
            f"no --iwad was given, so {case.name} plays on the default IWAD, {case.iwad.name}; "
            "a demo recorded on another IWAD will desync"
        )
    name = first_map(case)
    own_maps = [name for wad in case.files for name in map_names(wad)]
    if own_maps and name not in own_maps:
        warnings.append(f"the demo starts on {name}, which comes from the IWAD and not a PWAD")
    loaded = {wad.name.casefold() for wad in (case.iwad, *case.files)}
    if absent := [wad for wad in _footer_wads(case) if wad.casefold() not in loaded]:
        warnings.append(f"the demo's footer names WADs that are not loaded: {', '.join(absent)}")
    if not case.dehlump:
        warnings += [
            f"the DEHACKED lump of {wad.name} is not applied; --dehlump applies it"
            for wad in case.files
            if "DEHACKED" in wad.index
        ]
    return warnings + _extension_warnings(case, name)


def _extension_warnings(case: Case, name: str) -> list[str]:
    """A WAD made for Boom may load in vanilla, and then plays as its author never meant."""
    warnings = [
        f"{wad.name} has a {lump} lump, which vanilla Doom ignores"
        for wad in case.files
        for lump in _EXTENSION_LUMPS
        if lump in wad.index
    ]
    holder = next((wad for wad in reversed(case.files) if name in wad.index), None)
    specials = {line.special for line in parse_level(holder, name).lines} if holder else ()
    if foreign := sorted(special for special in specials if special > _LAST_VANILLA_SPECIAL):
        types = ", ".join(map(str, foreign[:5]))
        warnings.append(f"{name} has Boom or MBF line types, which vanilla Doom ignores: {types}")
    return warnings


def _footer_wads(case: Case) -> list[str]:
    """PrBoom+ ends a demo with a small WAD that holds its command line."""
    _, magic, rest = case.demo.trailer.partition(b"PWAD")
    try:
        footer = parse_wad(magic + rest, case.name)
    except InputError:
        return []
    if "CMDLINE" not in footer.index:
        return []
    line = footer.read(footer.index["CMDLINE"])[:4096].decode("latin-1")
    return [PureWindowsPath(quoted or bare).name for quoted, bare in _WAD_WORD.findall(line)]
