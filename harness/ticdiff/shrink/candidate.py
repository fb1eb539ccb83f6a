"""A case taken apart for editing, and the order in which one is smaller than another."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from typing import Any, NamedTuple

from ticdiff.case import Case, wad_with
from ticdiff.formats.boom_options import default_options, free_options
from ticdiff.formats.demo import END_MARKER, Demo, Ticcmd, pack_ticcmds
from ticdiff.formats.level import MapThing
from ticdiff.formats.version import GameVersion, map_names
from ticdiff.generate.boom.numbers import REPEATS, SECTOR_FIELDS, generalised_type
from ticdiff.generate.editor_numbers import PLAYER_STARTS
from ticdiff.generate.levels.editable_map import EditableMap, pack_maps, read_map
from ticdiff.loading.wad_refs import WadRef, is_made_by_ticdiff, origins

Tic = tuple[Ticcmd, ...]
"""The ticcmds of all players."""

PLAIN_SKILL = 2
PLAIN_THING_FLAGS = 7
PLAIN_THINGS = (2007, 2028, 3004, 3001)
"""A clip, a lamp, a zombieman and an imp: the plainest first."""
NO_MAP = EditableMap((), (), ())


class Cost(NamedTuple):
    """Compared in order. Every accepted edit lowers it, so shrinking ends."""

    size: int
    """The tics, lines, sectors, things, players and files, weighted."""
    details: int
    """How many settings, specials, inputs and parts of a patch are not the plainest."""
    input_sum: int


@dataclass(frozen=True)
class Candidate:
    """A case whose inputs, and usually one map, are values."""

    base: Case
    """Everything else. Its files do not include the PWAD that holds the maps below."""
    inputs: tuple[Tic, ...]
    map: EditableMap = NO_MAP
    names: tuple[str, ...] = ()
    """The names under which `map` is written. Empty, if only the demo can be edited."""
    others: Mapping[str, EditableMap] = field(default_factory=dict)
    sources: tuple[WadRef, ...] = ()
    """The WADs of other people from which `map` comes."""

    @classmethod
    def of(cls, case: Case) -> "Candidate":
        ticcmds = [case.demo.ticcmds()] * len(case.demo.players)
        return cls(case, tuple(zip(*ticcmds, strict=True)))

    def editing(self, name: str) -> "Candidate":
        """This candidate with one of its maps opened for editing."""
        wad = wad_with(self.base, name)
        if wad is None:
            return self
        boom = self.demo.boom is not None
        level = read_map(wad, name, boom=boom)
        candidate = replace(self, map=level, names=(name,), sources=origins(wad))
        if not (is_made_by_ticdiff(wad) and wad is self.base.files[-1]):
            return candidate
        maps = {it: read_map(wad, it, boom=boom) for it in map_names(wad)}
        return replace(
            candidate,
            base=replace(self.base, files=self.base.files[:-1]),
            names=tuple(it for it in maps if maps[it] == level),
            others={it: other for it, other in maps.items() if other != level},
        )

    @property
    def demo(self) -> Demo:
        """The demo's header. Its body is `inputs`."""
        return self.base.demo

    def with_base(self, **changes: Any) -> "Candidate":
        return replace(self, base=replace(self.base, **changes))

    def with_demo(self, **changes: Any) -> "Candidate":
        return self.with_base(demo=replace(self.demo, **changes))

    def with_inputs(self, inputs: Iterable[Tic]) -> "Candidate":
        return replace(self, inputs=tuple(inputs))

    def with_map(self, **changes: Any) -> "Candidate":
        return replace(self, map=replace(self.map, **changes))

    def with_thing(self, index: int, thing: MapThing) -> "Candidate":
        return self.with_map(
            things=(*self.map.things[:index], thing, *self.map.things[index + 1 :])
        )

    def start(self, player: int) -> int | None:
        """The thing at which a player starts. Any earlier one of its type is a voodoo doll."""
        types = [thing.type for thing in self.map.things]
        return max((n for n, it in enumerate(types) if it == PLAYER_STARTS[player]), default=None)

    def case(self) -> Case:
        body = pack_ticcmds(chain.from_iterable(self.inputs), self.demo.long_tics)
        files = self.base.files
        if self.names:
            files += (pack_maps({**self.others, **dict.fromkeys(self.names, self.map)}),)
        demo = replace(self.demo, body=body, trailer=END_MARKER)
        return replace(self.base, demo=demo, files=files)

    def cost(self, tics: int) -> Cost:
        """How hard the case is to read, if the bug shows after this many tics."""
        base, demo, level = self.base, self.demo, self.map
        extras = len(base.files) + len(self.names) + len(self.others) + (base.deh is not None)
        size = tics + 8 * (len(level.lines) + len(level.sectors))
        size += 30 * (len(level.things) + len(demo.players) + extras)
        held = [tic for tic, _ in groupby(self.inputs[:tics])]
        values = [abs(value) for tic in held for ticcmd in tic for value in ticcmd]
        unusual = [
            *(demo.deathmatch, demo.respawn, demo.fast, demo.no_monsters, demo.console_player),
            *(demo.skill != PLAIN_SKILL, base.game_version != GameVersion.DOOM_1_9, base.dehlump),
            *demo.port_options,
            *(level.origin, level.reject is not None, level.partitions, level.uneven_switches),
            *(value for line in level.lines for value in (line.special, line.tag, line.flags & ~5)),
            *(value for sector in level.sectors for value in (sector.special, sector.tag)),
            *(sector.floor for sector in level.sectors),
            *(sector.ceiling != 128 for sector in level.sectors),
            *(thing.flags != PLAIN_THING_FLAGS for thing in level.things),
        ]
        kinds = sum(plainness(thing.type) for thing in level.things)
        details = len(held) + kinds + len(patch_sections(base.deh))
        if demo.boom:
            details += len(changed_options(demo)) + len(generalised_fields(level))
            details += bool(level.map_info) + ((base.deh or b"") + level.map_info).count(b"=")
        return Cost(size, details + sum(map(bool, unusual + values)), sum(values))


def changed_options(demo: Demo) -> list[str]:
    """Those of a header from Boom on that are not at their defaults."""
    if not demo.boom:
        return []
    default = default_options(demo.boom.complevel)
    names = free_options(demo.boom.complevel)
    return [name for name in names if demo.boom.value(name) != default.value(name)]


def generalised_fields(level: EditableMap) -> list[tuple[str, int, int]]:
    """The records, the number and the mask of each bit field of a special that is not 0."""
    lines = [
        ("lines", number, mask)
        for number, line in enumerate(level.lines)
        if (kind := generalised_type(line.special))
        for mask in (*kind.fields, REPEATS)
        if line.special & mask
    ]
    sectors = enumerate(level.sectors)
    return lines + [("sectors", n, m) for n, it in sectors for m in SECTOR_FIELDS if it.special & m]


def patch_sections(patch: bytes | None) -> list[bytes]:
    """The paragraphs after a patch's header."""
    return [it for it in (patch or b"").split(b"\n\n")[1:] if it.strip()]


def plainness(kind: int) -> int:
    """How many kinds of thing are plainer than this one."""
    return PLAIN_THINGS.index(kind) if kind in PLAIN_THINGS else len(PLAIN_THINGS)
