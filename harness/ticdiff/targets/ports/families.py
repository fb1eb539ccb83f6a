"""What differs between the code bases that ports descend from: options, settings and symbols."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from ticdiff.case import Case
from ticdiff.formats.version import GameVersion
from ticdiff.formats.wad import pack_wad
from ticdiff.formats.wad_sections import has_sections

if TYPE_CHECKING:
    from ticdiff.targets.ports.debug_info import Binary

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
use_mouse 0
screen_resolution "320x200"
"""

# final2 differs from final only in teleporting as ultimate does, and has no level of its own.
_COMPATIBILITY_LEVELS = {
    GameVersion.DOOM_1_9: "2",
    GameVersion.ULTIMATE: "3",
    GameVersion.FINAL: "4",
    GameVersion.FINAL2: "3",
}


class Family(ABC):
    """A code base. Its half of the fork server is in `ports/probe`, in a file of the same name."""

    files: ClassVar[Mapping[str, bytes]]
    """What lies in the folder in which the port runs. main.cfg is its configuration."""
    first_pwads: ClassVar[tuple[str, ...]] = ()
    """Those of `files` that load before a case's own."""
    server_environment: ClassVar[Mapping[str, str]] = {}
    startup_polls = 0
    """How often it asks SDL for events before it does so for the first tic."""
    has_statdump = False

    @abstractmethod
    def options(self, case: Case) -> list[str]:
        """Those that make it play a case by vanilla's rules."""

    def pwads_to_merge(self, case: Case) -> int:
        """How many of a case's first PWADs it is given with -merge."""
        return 0

    @abstractmethod
    def addresses(self, binary: "Binary") -> dict[str, int]:
        """A build's `thinkercap` and `random_index`, and what else this family cannot lack."""


class ChocolateFamily(Family):
    files: ClassVar = {"main.cfg": _CHOCOLATE_SETTINGS, "extra.cfg": _CHOCOLATE_EXTRA_SETTINGS}
    # Huge pages for the zone: each fork copies its page tables, and each level load walks it.
    server_environment: ClassVar = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
    startup_polls = 1  # It empties the queue on opening its window.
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

    def addresses(self, binary: "Binary") -> dict[str, int]:
        return {
            "thinkercap": binary.symbol("thinkercap").address,
            "random_index": binary.symbol("prndindex").address,
        }


class DsdaFamily(Family):
    # Without this lump dsda-doom spends most of its start-up on a table that only drawing reads.
    files: ClassVar = {"main.cfg": _DSDA_SETTINGS, "tranmap.wad": pack_wad([("TRANMAP", b"")])}
    first_pwads = ("tranmap.wad",)

    def options(self, case: Case) -> list[str]:
        return ["-complevel", _COMPATIBILITY_LEVELS[case.game_version], "-no_message_box"]

    def addresses(self, binary: "Binary") -> dict[str, int]:
        lists = binary.symbol("thinkerclasscap")  # The last list holds every thinker.
        index = binary.member("rng_t", "rndindex")
        return {
            "thinkercap": lists.address + lists.size - binary.structure("thinker_t").size,
            "random_index": binary.symbol("rng").address + index.offset,
            # The fork server rewrites the directory.
            "lumpinfo": binary.symbol("lumpinfo").address,
        }


FAMILIES = {"chocolate": ChocolateFamily(), "dsda": DsdaFamily()}
