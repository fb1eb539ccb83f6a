"""What differs between the code bases that ports descend from: options, settings and symbols."""

import struct
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

from ticdiff.case import Case, port_complevel
from ticdiff.formats.boom_options import BOOM, BOOM_COMPATIBILITY, MBF, MBF21, BoomOptions
from ticdiff.formats.wad import pack_wad
from ticdiff.formats.wad_sections import has_sections
from ticdiff.targets.ports.layout_entries import BOOM_ENTRIES

_ZONE_MEGABYTES = 256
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
boom_translucent_sprites 0
use_mouse 0
screen_resolution "320x200"
"""
# Woof 16 has no strict mode for playing a demo, so what that turns off is turned off by name too.
_WOOF_SETTINGS = b"""\
strictmode 1
comp_doorlight 1
comp_blazing 1
ghost_monsters 0
emu_spechits 1
emu_reject 1
emu_intercepts 1
emu_missedbackside 1
emu_donut 1
autosave 0
rewind_auto 0
translucency 0
fullscreen 0
current_video_height 200
widescreen 0
dynamic_resolution 0
uncapped 0
"""

_CRISPY_MENU_PICTURES = ("M_LOADG", "M_SAVEG", "M_LSLEFT")
"""Crispy Doom measures these at start-up, and a stand-in for an IWAD may lack them."""
_DOT = struct.pack("<4hI6B", 1, 1, 0, 0, 12, 0, 1, 0, 0, 0, 0xFF)
"""A picture of one pixel."""


class Family(ABC):
    """A code base: one project and its forks."""

    project: ClassVar[str]
    title: ClassVar[str]
    """What it calls itself, before its version."""
    marks: ClassVar[tuple[str, ...]]
    """Source files and symbols. A build that has any of them is of this family."""
    probe: ClassVar[str]
    """Its half of the probe: a `struct family` in `ports/probe`."""
    hook: ClassVar[str] = "SDL_PollEvent"
    """The function that it asks for events with, once before each tic."""
    startup_polls = 0
    """How often it calls that before it does so for the first tic."""

    c_names: ClassVar[Mapping[str, str]]
    """The entries of a layout whose name in C is not their own (layout_entries.py)."""
    extra_entries: ClassVar[tuple[str, ...]] = ()
    """What the probe needs to give its values vanilla's form."""
    server_entries: ClassVar[tuple[str, ...]]
    """What the fork server needs."""
    boom_entries: ClassVar[tuple[str, ...]] = ()
    """What the columns of a case from Boom on need."""

    files: ClassVar[Mapping[str, bytes]]
    """Its configuration: main.cfg, and any other file that `options` names."""
    drawing_settings: ClassVar[str] = ""
    """What is added to that if it draws."""
    boom_settings: ClassVar[str] = ""
    """And what is added from Boom on."""
    server_environment: ClassVar[Mapping[str, str]] = {}
    has_statdump = False

    @abstractmethod
    def options(self, case: Case) -> list[str]:
        """Those that make it play a case by its rules."""

    def cannot_play(self, options: BoomOptions) -> str:
        """What it lacks of the rules of a demo from Boom on, if anything."""
        return f"complevel {options.complevel} ({self.title} plays only vanilla demos)"

    def first_pwads(self, case: Case) -> dict[str, bytes]:
        """The PWADs that it is given before a case's own."""
        return {}

    def pwads_to_merge(self, case: Case) -> int:
        """How many of a case's first PWADs it is given with -merge."""
        return 0


class ChocolateFamily(Family):
    project = "chocolate-doom"
    title = "Chocolate Doom"
    marks = ("w_merge.c", "W_GenerateHashTable")
    probe = "chocolate"
    startup_polls = 1  # It empties the queue on opening its window.

    c_names: ClassVar = {"symbols.random_index": "prndindex"}
    server_entries = ("symbols.W_AddFile", "symbols.W_GenerateHashTable")

    files: ClassVar = {"main.cfg": _CHOCOLATE_SETTINGS, "extra.cfg": _CHOCOLATE_EXTRA_SETTINGS}
    drawing_settings = "screenblocks 10\ndetaillevel 0\n"
    # Huge pages for the zone: each fork copies its page tables, and each level load walks it.
    server_environment: ClassVar = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
    has_statdump = True

    def options(self, case: Case) -> list[str]:
        return [
            *("-extraconfig", "extra.cfg", "-nogui", "-mb", str(_ZONE_MEGABYTES)),
            *("-gameversion", case.game_version.value),
            # What dsda-doom's emulation of the donut overrun reads at address 0.
            *("-donut", "0x00199257", "0x16"),
        ]

    def pwads_to_merge(self, case: Case) -> int:
        # Merged files load before all others, so keeping the order means merging a whole prefix.
        return max((n for n, wad in enumerate(case.files, 1) if has_sections(wad)), default=0)


class CrispyFamily(ChocolateFamily):
    project = "crispy-doom"
    title = "Crispy Doom"
    marks = ("crispy.c", "crispy")

    files: ClassVar = {
        **ChocolateFamily.files,
        "extra.cfg": _CHOCOLATE_EXTRA_SETTINGS + b"crispy_hires 0\ncrispy_widescreen 0\n",
    }

    def options(self, case: Case) -> list[str]:
        # It would add any of the official extra episodes that it finds.
        return [*super().options(case), "-nosideload"]

    def first_pwads(self, case: Case) -> dict[str, bytes]:
        lacking = [(name, _DOT) for name in _CRISPY_MENU_PICTURES if name not in case.iwad.index]
        return {"menus.wad": pack_wad(lacking)} if lacking else {}


class _BoomFamily(Family):
    """The descendants of Boom and MBF."""

    extra_entries = ("symbols.A_Chase", "state.action", "mobj.info", "mobjinfo.missilestate")
    server_entries: ClassVar[tuple[str, ...]] = (
        *("symbols.lumpinfo", "symbols.numlumps", "lumpinfo.sizeof", "lumpinfo.name"),
        *("lumpinfo.namespace", "lumpinfo.wadfile", "lumpinfo.position", "lumpinfo.size"),
    )
    boom_entries = BOOM_ENTRIES
    c_names: ClassVar[Mapping[str, str]] = {
        "symbols.random_index": "rng.rndindex",
        "symbols.seeds": "rng.seed",
        "rng.seed_size": "seed",
    }

    def options(self, case: Case) -> list[str]:
        """A demo's header outranks -complevel, but patches are read before it is."""
        level = port_complevel(case)
        return ["-complevel", str(BOOM if level == BOOM_COMPATIBILITY else level)]

    def cannot_play(self, options: BoomOptions) -> str:
        return ""


class DsdaFamily(_BoomFamily):
    project = "dsda-doom"
    title = "dsda-doom"
    marks = ("exdemo.c", "dsda_LoadExDemo")
    probe = "dsda"

    c_names: ClassVar = {
        **_BoomFamily.c_names,
        "symbols.thinkercap": "thinkerclasscap",
        "symbols.demo": "exdemo.demo",
        "symbols.demo_size": "exdemo.demo_size",
        "lumpinfo.namespace": "li_namespace",
    }
    server_entries = (*_BoomFamily.server_entries, "symbols.demo", "symbols.demo_size")

    files: ClassVar = {"main.cfg": _DSDA_SETTINGS}
    boom_settings = "boom_translucent_sprites 1\n"  # As it comes, and as Boom and Woof have it.

    def first_pwads(self, case: Case) -> dict[str, bytes]:
        # Without this lump it spends most of its start-up on a table that only drawing reads.
        return {} if case.drawing else {"tranmap.wad": pack_wad([("TRANMAP", b"")])}

    def options(self, case: Case) -> list[str]:
        return [*super().options(case), "-no_message_box"]


class WoofFamily(_BoomFamily):
    project = "woof"
    title = "Woof"
    marks = ("mn_setup.c", "W_InitBaseFile")
    probe = "woof"
    hook = "SDL_PeepEvents"

    c_names: ClassVar = {
        **_BoomFamily.c_names,
        "lumpinfo.wadfile": "handle.p1",
        "lumpinfo.position": "handle.p2",
    }
    server_entries = (*_BoomFamily.server_entries, "lumpinfo.wad_file")

    files: ClassVar = {"main.cfg": _WOOF_SETTINGS}

    def options(self, case: Case) -> list[str]:
        vanilla = [] if case.demo.boom else ["-nomapinfo"]
        return [*super().options(case), "-nogui", "-noextras", *vanilla]

    def cannot_play(self, options: BoomOptions) -> str:
        if MBF < options.complevel < MBF21:
            return f"complevel {options.complevel} (Woof does not play PrBoom's demos)"
        return "dsda-doom's air control (Woof does not read its header)" * options.air_control


FAMILIES: Mapping[str, Family] = {
    "woof": WoofFamily(),
    "dsda": DsdaFamily(),
    "crispy": CrispyFamily(),
    "chocolate": ChocolateFamily(),
}
"""A fork comes before its parent, whose marks it has too."""
