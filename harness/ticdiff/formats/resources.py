"""An IWAD and its PWADs, seen as one directory in which later lumps replace earlier ones."""

import struct
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from ticdiff.errors import InputError
from ticdiff.formats import required_lumps
from ticdiff.formats.boom_level import parse_boom_level
from ticdiff.formats.dehacked_strings import Texts
from ticdiff.formats.level import LevelData, parse_level
from ticdiff.formats.map_records import NO_SIDE
from ticdiff.formats.umapinfo import MapInfo, parse_umapinfo
from ticdiff.formats.version import GameMode, is_commercial
from ticdiff.formats.wad import Wad, lump_name
from ticdiff.formats.wad_sections import section_lumps, with_repaired_sections

_SWITCH = struct.Struct("<8sx8sxh")
_SWITCH_SETS = {GameMode.SHAREWARE: 1, GameMode.COMMERCIAL: 3}
_BUILT_IN_COLOUR_MAPS = {"COLORMAP", "WATERMAP"}
_FAKE_HEIGHTS, _TRANSLUCENT = 242, 260
_BLEND_TABLE_SIZE = 1 << 16


@lru_cache(maxsize=8)
def _textures(first: bytes, second: bytes) -> dict[str, tuple[int, int, int]]:
    """Each one's number, height and count of patches. Of two of a name, the first."""
    textures: dict[str, tuple[int, int, int]] = {}
    for lump in filter(None, (first, second)):
        (count,) = struct.unpack_from("<I", lump)
        for offset in struct.unpack_from(f"<{count}I", lump, 4):
            name, height, patches = struct.unpack_from("<8s6xh4xh", lump, offset)
            textures.setdefault(lump_name(name), (len(textures), height, patches))
    return textures


def _flat_section(names: list[str]) -> slice:
    """Where the flats lie between their markers."""
    starts = [names.index(name) + 1 for name in ("F_START", "FF_START") if name in names]
    ends = [names.index(name) for name in ("F_END", "FF_END") if name in names]
    return slice(starts[0], ends[0]) if starts and ends else slice(0, 0)


class Resources:
    """What the game logic needs of the WADs: maps, and the names and heights of textures.

    With `boom`, they are read as dsda-doom reads them, and otherwise as Chocolate Doom does.
    """

    def __init__(
        self, iwad: Wad, files: Sequence[Wad] = (), texts: Texts | None = None, boom: bool = False
    ) -> None:
        self.iwad = iwad
        self.boom = boom
        self._files = files
        self._texts = texts or Texts()
        self._switches: dict[GameMode, list[str]] = {}
        first, second = self._texts.name("TEXTURE1"), self._texts.name("TEXTURE2")
        self._last_first = (*reversed(files), iwad)
        try:
            self._textures = _textures(self._read(first), self._read(second))
        except struct.error:
            holder = self.holder(first) or iwad
            raise InputError(holder.name, "its TEXTURE1 or TEXTURE2 lump is damaged") from None

    def patched(self, texts: Texts) -> "Resources":
        """The same WADs, with the lumps that a patch names in place of the usual ones."""
        return Resources(self.iwad, self._files, texts, self.boom) if texts.replaced else self

    def holder(self, name: str) -> Wad | None:
        """The WAD whose lump of this name counts."""
        for wad in self._last_first:
            if name in wad.index:
                return wad
        return None

    def missing(self, names: Iterable[str]) -> list[str]:
        """Those of some lumps that no WAD has."""
        usual = self.iwad.index
        return [name for name in names if name not in usual and self.holder(name) is None]

    def _read(self, name: str) -> bytes:
        wad = self.holder(name)
        return wad.read(wad.index[name]) if wad else b""

    def level(self, name: str) -> LevelData:
        wad = self.holder(name) or self.iwad
        if self.boom:
            return parse_boom_level(wad, name).with_flats(self._flats)
        return parse_level(wad, name)

    def _in_sections(self, kind: str) -> frozenset[str]:
        usual = section_lumps(self.iwad, kind)
        added = [names for wad in self._files if (names := section_lumps(wad, kind))]
        return usual.union(*added) if added else usual

    @cached_property
    def _flats(self) -> frozenset[str]:
        return self._in_sections("F")

    def texture(self, name: str) -> str | None:
        """The texture that a name stands for, if any.

        A dash stands for the first. In dsda-doom, so does the name of a missing one.
        """
        if name in self._textures and not name.startswith("-"):
            return name
        return next(iter(self._textures), name) if self.boom or name.startswith("-") else None

    def _names_texture(self, name: str) -> bool:
        return name in self._textures or name.startswith("-")

    def switch_textures(self, mode: GameMode) -> list[str]:
        """Each switch's two textures, one after the other (P_InitSwitchList)."""
        if not self.boom:
            return required_lumps.switch_textures(self._texts, mode)
        if mode not in self._switches:
            names = self._listed_switches(mode)
            pairs = zip(names[::2], names[1::2], strict=True)
            whole = [pair for pair in pairs if all(map(self._names_texture, pair))]
            self._switches[mode] = [self.texture(name) or name for pair in whole for name in pair]
        return self._switches[mode]

    def _listed_switches(self, mode: GameMode) -> list[str]:
        # dsda-doom's own SWITCHES lump has vanilla's list, and replaces one in the IWAD.
        if self.holder("SWITCHES") in (None, self.iwad):
            return required_lumps.switch_textures(Texts(), mode)
        lump, names = self._read("SWITCHES"), []
        for off, on, needed_set in _SWITCH.iter_unpack(
            lump[: len(lump) - len(lump) % _SWITCH.size]
        ):
            if needed_set == 0:
                break
            if needed_set <= _SWITCH_SETS.get(mode, 2):
                names += [lump_name(off), lump_name(on)]
        return names

    def umapinfo(self) -> dict[str, MapInfo]:
        """By map name, the last entry in any UMAPINFO lump. Vanilla reads none."""
        entries: dict[str, MapInfo] = {}
        for wad in (self.iwad, *self._files) if self.boom else ():
            for position in wad.positions.get("UMAPINFO", ()):
                name = f"{wad.name} (UMAPINFO)"
                entries |= parse_umapinfo(wad.read(position), name, is_commercial(self.iwad))
        return entries

    def texture_number(self, name: str) -> int:
        """The place among the textures of one that exists."""
        return self._textures[self.texture(name) or name][0]

    def texture_height(self, name: str) -> int:
        """In map units. "No texture" is texture 0, whose height vanilla does not ignore."""
        return self._textures.get(name, next(iter(self._textures.values()), (0, 0, 0)))[1]

    def has_medusa(self, level: LevelData) -> bool:
        """Whether a two-sided line's middle texture has several patches. Vanilla may hang on it."""
        sides = (
            it for line in level.lines if line.back != NO_SIDE for it in (line.front, line.back)
        )
        names = {level.sides[it].middle for it in sides if 0 <= it < len(level.sides)}
        names |= {f"SW2{it[3:]}" for it in names if it.startswith("SW1")}
        names |= {f"SW1{it[3:]}" for it in names if it.startswith("SW2")}
        return any(self._textures[it][2] > 1 for it in names if it in self._textures)

    @cached_property
    def _directory(self) -> list[str]:
        """Every lump's name, with the flats in the order that -merge leaves (W_MergeFile).

        A PWAD's flats go to the end of the IWAD's section, and those that they replace drop out.
        """
        names = [lump.name for lump in self.iwad.lumps]
        for wad in self._files:
            added = [lump.name for lump in with_repaired_sections(wad).lumps]
            own, merged = _flat_section(added), _flat_section(names)
            flats = added[own]
            if own.start:
                del added[own.start - 1 : own.stop + 1]
            names[merged] = [name for name in names[merged] if name not in flats] + flats
            names += added
        return names

    def _position(self, name: str) -> int:
        return max((n for n, other in enumerate(self._directory) if other == name), default=0)

    def flat_follows(self, last: str, first: str) -> bool:
        """Whether one flat has a higher number than another. Both must exist."""
        if self.holder(first) is self.iwad is self.holder(last):
            return self.iwad.index[last] > self.iwad.index[first]
        return self._position(last) > self._position(first)

    def flat_name(self, number: int) -> str:
        """The flat with this number."""
        position = self._position(self._texts.name("F_START")) + 1 + number
        return self._directory[position] if position < len(self._directory) else ""

    def lacks(self, level: LevelData) -> str:
        """A flat or texture that a map needs and the WADs lack, if any. The port aborts on it."""
        if self.boom:
            return min((f"texture {name!r}" for name in self._fatal_textures(level)), default="")
        flats = {name for sector in level.sectors for name in sector[2:4]}
        textures = level.textures - self._textures.keys()
        missing = [f"flat {name!r}" for name in flats if self.holder(name) is None]
        missing += [f"texture {name!r}" for name in textures if not name.startswith("-")]
        return min(missing, default="")

    def _fatal_textures(self, level: LevelData) -> list[str]:
        """dsda-doom minds a missing texture only where its name could have another meaning."""
        specials = {line.front: line.special for line in level.lines if line.special}
        names = []
        for number, special in specials.items():
            if special == _FAKE_HEIGHTS:
                colour_maps = self._in_sections("C") | _BUILT_IN_COLOUR_MAPS
                names += [name for name in level.side(number)[:3] if name not in colour_maps]
            elif special == _TRANSLUCENT:
                upper, lower, middle, _ = level.side(number)
                is_table = middle == "TRANMAP" or len(self._read(middle)) == _BLEND_TABLE_SIZE
                names += [upper, lower] if is_table else [upper, lower, middle]
        return [name for name in names if not self._names_texture(name)]
