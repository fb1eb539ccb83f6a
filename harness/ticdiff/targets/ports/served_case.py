"""Which part of a case a fork server can take after it has started: the demo, and a PWAD of maps.

The server starts with a placeholder as its last PWAD, the slot. For each case the slot's file is
overwritten, and the forked port is made to read it again (ports/probe/{chocolate,boom}.c).
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ticdiff.case import Case
from ticdiff.formats.boom_options import BoomOptions, default_options
from ticdiff.formats.level import MAP_LUMPS
from ticdiff.formats.version import map_names
from ticdiff.formats.wad import Wad, pack_wad, parse_wad
from ticdiff.targets.ports.command_line import iwad_file

SLOT_FILE = "slot.wad"
SLOT_SIZE = 8 << 20

_START_UP_DEMO_SIZE = 4800
"""Whole tics for any number of players."""
_MAP_SIZE = 1 + len(MAP_LUMPS)


class ServedCase(NamedTuple):
    """A case, cut into what a server starts with and what it is given later."""

    case: Case
    fixed_files: tuple[Wad, ...]
    new_maps: tuple[str, ...]
    """The maps that only the slot has. The placeholder must reserve their names."""
    slot: bytes | None

    @property
    def key(self) -> Hashable:
        """Equal for all cases that one server can play."""
        case = self.case
        wads = (iwad_file(case), *(wad.sha256 for wad in (case.iwad, *self.fixed_files)))
        game = (
            case.game_version,
            case.deh,
            case.dehlump,
            case.demo.port_options,
            self._start_up_rules,
        )
        return (wads, self.new_maps, game, not self.slot, case.settings, case.drawing)

    @property
    def _start_up_rules(self) -> BoomOptions | None:
        """A port forgets all but these when it reads the next header."""
        if (options := self.case.demo.boom) is None:
            return None
        return default_options(options.complevel)._replace(air_control=options.air_control)

    def fixed_case(self) -> Case:
        """Its demo's size is fixed too, or the first case would lay out the heap for all others."""
        demo = replace(self.case.demo, body=bytes(_START_UP_DEMO_SIZE), boom=self._start_up_rules)
        return replace(self.case, files=self.fixed_files, demo=demo)

    def placeholder(self) -> bytes:
        names = [lump for name in self.new_maps for lump in (name, *MAP_LUMPS)]
        return pack_wad((name, b"") for name in (*names, "TDSLOT"))


def split_case(case: Case) -> ServedCase:
    files = [*case.files[:-1], *_textures_apart(case.files[-1])] if case.files else []
    maps = _only_maps(files[-1]) if files else []
    if not maps:
        return ServedCase(case, case.files, (), None)
    *fixed, last = files
    new_maps = tuple(name for name in maps if not _has_whole_map([case.iwad, *fixed], name))
    return ServedCase(case, tuple(fixed), new_maps, last.data)


def _textures_apart(wad: Wad) -> list[Wad]:
    """Many generated PWADs end in the same textures or UMAPINFO, with which a server can start."""
    names = [lump.name for lump in wad.lumps[-2:]]
    count = 2 if names == ["TEXTURE1", "TEXTURE2"] else int(names == ["BLOCKMAP", "UMAPINFO"])
    if not count:
        return [wad]
    lumps = [(lump.name, wad.read(number)) for number, lump in enumerate(wad.lumps)]
    return [parse_wad(pack_wad(part), wad.name) for part in (lumps[-count:], lumps[:-count])]


def _is_whole_map(wad: Wad, marker: int) -> bool:
    return tuple(lump.name for lump in wad.lumps[marker + 1 : marker + _MAP_SIZE]) == MAP_LUMPS


def _only_maps(wad: Wad) -> list[str]:
    """The names of a PWAD's maps, if it fits the slot and holds nothing else."""
    markers = range(0, len(wad.lumps), _MAP_SIZE)
    names = [wad.lumps[marker].name for marker in markers]
    fits = len(wad.data) <= SLOT_SIZE and set(names) <= set(map_names(wad))
    return names if fits and all(_is_whole_map(wad, marker) for marker in markers) else []


def _has_whole_map(wads: Sequence[Wad], name: str) -> bool:
    holders = [wad for wad in wads if name in wad.index]
    return bool(holders) and _is_whole_map(holders[-1], holders[-1].index[name])
