"""Whether a demo and its WADs belong together. Many desyncs are the wrong WAD."""

import re

from ticdiff.case import (
    Case,
    boom_dehacked_lumps,
    case_resources,
    dehacked_lumps,
    first_map,
    wad_with,
)
from ticdiff.errors import InputError
from ticdiff.formats.bex import parse_bex
from ticdiff.formats.dehacked import patch_warnings
from ticdiff.formats.demo import LONG_TICS_VERSION, VERSION_NAMES, Demo
from ticdiff.formats.extended_header import gives_air_control
from ticdiff.formats.version import GameMode, GameVersion, game_mode, map_names
from ticdiff.formats.wad import Wad
from ticdiff.formats.wad_sections import section_fault
from ticdiff.loading.wads import check_iwad

_PLAYABLE_VERSIONS = (109, LONG_TICS_VERSION)
_EXTENSION_LUMPS = ("UMAPINFO", "ANIMATED", "SWITCHES")
_LAST_VANILLA_SPECIAL = 141
_ID24_MARKS = {
    "COMPLVL": re.compile(rb"\A\s*id24", re.IGNORECASE),
    "GAMECONF": re.compile(rb'"executable"\s*:\s*"id24"', re.IGNORECASE),
    "DEHACKED": re.compile(rb"^Doom version *= *2024\b", re.IGNORECASE | re.MULTILINE),
}


def check_demo(demo: Demo, name: str, needs_tics: bool = True) -> None:
    """Refuse, by name, a demo of which the authority plays no tic."""
    if not demo.boom and demo.version not in _PLAYABLE_VERSIONS:
        raise InputError(
            name,
            f"this is a {VERSION_NAMES[demo.version]} demo (version {demo.version}): "
            "ticdiff converts it, but plays only versions 109 and 111, as Chocolate Doom does",
        )
    if not demo.boom and gives_air_control(demo.extension):
        cause = "it was recorded with dsda-doom's -dsdademo, whose air control vanilla Doom lacks"
        raise InputError(name, cause)
    if needs_tics and not demo.tics:
        raise InputError(name, "the demo has no tics")
    if demo.console_player not in demo.players:
        raise InputError(
            name, f"the demo is damaged: its viewer, player {demo.console_player}, is absent"
        )


def check_case(case: Case) -> None:
    """Refuse, by name, WADs and patches on which the demo cannot start."""
    check_iwad(case.iwad, case.iwad.name)
    name = first_map(case)
    resources = case_resources(case)
    if case.demo.boom:
        _check_boom_patches(case)
    if (holder := resources.holder(name)) is None:
        wads = ", ".join(wad.name for wad in (case.iwad, *case.files))
        raise InputError(case.name, f"the demo plays {name}, which is not in {wads}")
    if lacking := resources.lacks(resources.level(name)):
        raise InputError(
            holder.name,
            f"{name} needs the {lacking}, which no loaded WAD has: "
            f"{case.iwad.name} is the wrong IWAD for it, or a PWAD is missing",
        )


def _check_boom_patches(case: Case) -> None:
    for wad in case.files:
        for lump, mark in _ID24_MARKS.items():
            if lump in wad.index and mark.search(wad.read(wad.index[lump])):
                cause = (
                    f"its {lump} lump says that it is made for ID24, which ticdiff does not play"
                )
                raise InputError(wad.name, cause)
        for patch in boom_dehacked_lumps(wad):
            parse_bex(patch)
    if case.deh and _ID24_MARKS["DEHACKED"].search(case.deh):
        raise InputError(case.name, "its patch is made for ID24, which ticdiff does not play")


def case_warnings(case: Case, *, default_iwad: bool) -> list[str]:
    """Hints that the game which is about to be played is not the one that was meant."""
    warnings = []
    if default_iwad and not case.name.startswith(f"{case.iwad.name}/"):
        warnings.append(
            f"no --iwad was given, so {case.name} plays on the default IWAD, {case.iwad.name}; "
            "a demo recorded on another IWAD will desync"
        )
    name = first_map(case)
    warnings += _game_warnings(case, name)
    if map_names(*case.files) and not any(name in wad.index for wad in case.files):
        warnings.append(f"the demo starts on {name}, which comes from the IWAD and not a PWAD")
    warnings += case.load_warnings
    for wad in case.files:
        warnings += wad_warnings(wad, dehlump=case.dehlump, boom=case.demo.boom is not None)
    return warnings if case.demo.boom else warnings + _extension_warnings(case, name)


def wad_warnings(wad: Wad, *, dehlump: bool, boom: bool = False) -> list[str]:
    """What of a PWAD is not played as it is written."""
    warnings = []
    if outside := [lump.name for lump in wad.lumps if not wad.holds(lump)]:
        warnings.append(f"{wad.name} is truncated: lump {outside[0]!r} lies outside it")
    if fault := section_fault(wad):
        warnings.append(
            f"{wad.name}: {fault}, so a port may lose lumps of it; "
            "ports and commands are given a copy with its markers put right"
        )
    count = sum(lump.name == "DEHACKED" for lump in wad.lumps)
    if boom:
        warnings += [it for patch in boom_dehacked_lumps(wad) for it in parse_bex(patch).warnings]
    elif count and not dehlump:
        warnings.append(f"the DEHACKED lump of {wad.name} is not applied; --dehlump applies it")
    elif count:
        patches = dehacked_lumps(wad)
        warnings += [warning for patch in patches for warning in patch_warnings(patch)]
        if len(patches) < count:
            warnings.append(
                f"a DEHACKED lump of {wad.name} is not applied: its name is not in capitals, "
                "and Chocolate Doom passes over it"
            )
    return warnings


def _game_warnings(case: Case, name: str) -> list[str]:
    """Doom plays a demo of another game on whichever map its numbers lead to."""
    demo = case.demo
    mode = game_mode(case.iwad, case.game_version)
    commercial = mode is GameMode.COMMERCIAL
    maps = [(wad, name) for wad in case.files for name in map_names(wad)]
    if maps and all(name.startswith("MAP") != commercial for _, name in maps):
        hint = f"{maps[0][0].name} holds {maps[0][1]}"
    elif commercial and demo.episode > 1 and demo.map <= 9 and not maps:
        hint = f"{case.name} names E{demo.episode}M{demo.map}"
    elif not commercial and demo.map > 9:
        hint = f"{case.name} names MAP{demo.map}"
    elif not commercial and demo.episode > 1 and not name.startswith(f"E{demo.episode}"):
        shareware = mode is GameMode.SHAREWARE
        lacking = case.iwad.name if shareware else f"game version {case.game_version}"
        if demo.boom:
            return [f"the demo names E{demo.episode}M{demo.map}, but {name} is played in its place"]
        return [
            f"the demo names E{demo.episode}M{demo.map}, which is not in {lacking}, so {name} is "
            "played; The Ultimate Doom and freedoom1.wad have four episodes, "
            f"with --gameversion {GameVersion.ULTIMATE}"
        ]
    else:
        return []
    style = "MAPxx" if commercial else "ExMy"
    wanted = "doom.wad or freedoom1.wad" if commercial else "doom2.wad or freedoom2.wad"
    return [
        f"{case.iwad.name} may be the wrong IWAD: its maps are {style}, but {hint}; "
        f"{name} is played, unless you give --iwad an IWAD such as {wanted}"
    ]


def _extension_warnings(case: Case, name: str) -> list[str]:
    """A WAD made for Boom may load in vanilla, and then plays as its author never meant."""
    warnings = [
        f"{wad.name} has a {lump} lump, which vanilla Doom ignores"
        for wad in case.files
        for lump in _EXTENSION_LUMPS
        if lump in wad.index
    ]
    wad = wad_with(case, name)
    lines = case_resources(case).level(name).lines if wad and wad is not case.iwad else []
    specials = {line.special for line in lines}
    if foreign := sorted(special for special in specials if special > _LAST_VANILLA_SPECIAL):
        types = ", ".join(map(str, foreign[:5]))
        warnings.append(f"{name} has Boom or MBF line types, which vanilla Doom ignores: {types}")
    return warnings
