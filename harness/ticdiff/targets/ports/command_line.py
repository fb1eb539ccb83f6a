"""The files, command line and settings with which each family of ports plays a case."""

from collections.abc import Sequence
from dataclasses import dataclass

from ticdiff.case import Case, case_patches
from ticdiff.formats.version import GameVersion
from ticdiff.formats.wad import Wad, pack_wad
from ticdiff.formats.wad_sections import has_sections, with_sound_sections
from ticdiff.targets.ports.descriptors import Family, Port

# Files get fixed names, because both families read meaning into names: "chex.wad", "map01.lmp".
DEMO_FILE = "demo.lmp"
_IWAD_FILE = "iwad.wad"

HEADLESS = {
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
    # SDL would otherwise look for the desktop's buses, or start one.
    "DBUS_SESSION_BUS_ADDRESS": "disabled:",
    "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
}

ZONE_MEGABYTES = 256
"""Chocolate Doom's -mb. It is so large that the allocator never wraps round to reuse old memory."""

_CHOCOLATE_SETTINGS = b"use_mouse 0\nscreenblocks 3\ndetaillevel 1\n"
_CHOCOLATE_EXTRA_SETTINGS = b"""\
startup_delay 0
vanilla_savegame_limit 0
show_endoom 0
show_diskicon 0
fullscreen 0
aspect_ratio_correct 0
window_width 320
window_height 200
force_software_renderer 1
"""
_DSDA_SETTINGS = b"""\
overrun_spechit_emulate 1
overrun_reject_emulate 1
overrun_intercept_emulate 1
overrun_playeringame_emulate 1
overrun_donut_emulate 1
overrun_missedbackside_emulate 1
dsda_auto_key_frame_depth 0
use_mouse 0
screen_resolution "320x200"
"""

# Without this lump dsda-doom spends most of its start-up on a table that only drawing reads.
_NO_TRANSLUCENCY = pack_wad([("TRANMAP", b"")])

# final2 differs from final only in teleporting as ultimate does, and has no level of its own.
_COMPATIBILITY_LEVELS = {
    GameVersion.DOOM_1_9: "2",
    GameVersion.ULTIMATE: "3",
    GameVersion.FINAL: "4",
    GameVersion.FINAL2: "3",
}
# Events asked for before the first tic's: Chocolate Doom empties the queue on opening its window.
_STARTUP_POLLS = {Family.CHOCOLATE: 1, Family.DSDA: 0}


@dataclass(frozen=True)
class Launch:
    """What a port is started with. It runs in a folder that holds `files`."""

    arguments: Sequence[str]
    files: dict[str, bytes | Wad]


def plan_launch(family: Family, case: Case, last_file: str | None = None) -> Launch:
    """How to time a case's demo without drawing. `last_file` names one more PWAD to load."""
    pwads = {f"file{n}.wad": with_sound_sections(wad) for n, wad in enumerate(case.files)}
    files: dict[str, bytes | Wad] = {_IWAD_FILE: case.iwad, **pwads}
    files[DEMO_FILE] = case.demo.playable_bytes()
    arguments = ["-iwad", _IWAD_FILE, "-config", "main.cfg", "-timedemo", DEMO_FILE]
    arguments += ["-nodraw", "-nosound", "-nodeh", "-noautoload", *case.demo.port_options]
    names = [*pwads, last_file] if last_file else list(pwads)
    merged = 0

    if family is Family.CHOCOLATE:
        files |= {"main.cfg": _CHOCOLATE_SETTINGS, "extra.cfg": _CHOCOLATE_EXTRA_SETTINGS}
        arguments += ["-extraconfig", "extra.cfg", "-nogui", "-mb", str(ZONE_MEGABYTES)]
        arguments += ["-gameversion", case.game_version.value]
        # What dsda-doom's emulation of the donut overrun reads at address 0.
        arguments += ["-donut", "0x00199257", "0x16"]
        merged = _count_to_merge(case.files)
    else:
        files |= {"main.cfg": _DSDA_SETTINGS, "tranmap.wad": _NO_TRANSLUCENCY}
        names.insert(0, "tranmap.wad")
        arguments += ["-complevel", _COMPATIBILITY_LEVELS[case.game_version], "-no_message_box"]

    # DEHACKED lumps go in as files too. After -merge, Chocolate Doom's -dehlump can skip one, and
    # dsda-doom would add the IWAD's and load them all before the patch.
    patch_files = {f"patch{n}.deh": patch.data for n, patch in enumerate(case_patches(case))}
    lists = {"-merge": names[:merged], "-file": names[merged:], "-deh": list(patch_files)}
    for option, values in lists.items():
        arguments += [option, *values] if values else []
    return Launch(arguments, {**files, **patch_files})


def probe_environment(port: Port) -> dict[str, str]:
    """The variables that tell the probe about a binary (ports/probe/layout.c)."""
    layout = {
        **port.layout,
        "family": {port.family.value: 1},
        "startup": {"polls": _STARTUP_POLLS[port.family], "pinned": int(bool(port.package))},
    }
    words = (
        f" {group}.{name}={value if isinstance(value, int) else ':'.join(map(str, value))}"
        for group, values in layout.items()
        for name, value in values.items()
    )
    return {"TICDIFF_LAYOUT": "".join(words), "TICDIFF_BUILD_ID": port.build_id}


def server_environment(port: Port) -> dict[str, str]:
    """The same for a fork server."""
    # A forked case may lack libraries that the loader would search, were symbols bound lazily.
    environment = {**probe_environment(port), "TICDIFF_SERVE": "1", "LD_BIND_NOW": "1"}
    if port.family is Family.CHOCOLATE:
        # Huge pages for the zone: each fork copies its page tables, and each level load walks it.
        environment["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1"
    return environment


def _count_to_merge(files: Sequence[Wad]) -> int:
    """Merged files load before all others, so keeping the order means merging a whole prefix."""
    with_graphics = (n for n, wad in enumerate(files, 1) if has_sections(wad))
    return max(with_graphics, default=0)
