"""What DOS Doom's overruns write and read, as far as Chocolate Doom emulates them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.angles import FINE_SINE, FINE_TANGENT
from ticdiff.engine.core.fixed import Fixed, wrap
from ticdiff.engine.dos import ammo_overrun, misplaced_actions
from ticdiff.engine.dos.heap import Heap
from ticdiff.engine.dos.unemulated_memory import Memory
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Level, Line, Sector
from ticdiff.engine.state.player import Player, Psprite
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.state.thinker import Thinker

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_VANILLA_INTERCEPTS: Final = 128
_CHOCOLATE_INTERCEPTS: Final = 189
_AFTER_INTERCEPTS: Final = [
    *("-", "earlyout", "intercept_p", "lowfloor", "openbottom", "opentop", "openrange", "-"),
    *["activeplats"] * 30,
    *("-", "-", "bulletslope", "swingx", "swingy", "-"),
    *["playerstarts"] * 10,
    *("blocklinks", "bmapwidth", "blockmap", "bmaporgx", "bmaporgy", "blockmaplump", "bmapheight"),
]
"""The variable in each word that follows the array. A dash is one that nothing reads."""

_VANILLA_SPECIAL_LINES: Final = 8
_CHOCOLATE_SPECIAL_LINES: Final = 20
_AFTER_SPECIAL_LINES: Final = ("boxtop", "boxbottom", "boxleft", "boxright", "crushchange", "nofit")
_LINE_SIZE: Final = 0x3E

_FIELDS: Final = {
    "lowfloor": ("opening", "low_floor"),
    "openbottom": ("opening", "bottom"),
    "openrange": ("opening", "size"),
    "bulletslope": ("hitscan", "bullet_slope"),
    "bmapwidth": ("blockmap", "width"),
    "bmapheight": ("blockmap", "height"),
    "bmaporgx": ("blockmap", "origin_x"),
    "bmaporgy": ("blockmap", "origin_y"),
} | {f"box{side}": ("collision", side) for side in ("top", "bottom", "left", "right")}
"""Where the world keeps those of the variables that take a number."""

_FLOORS_KEPT: Final = 22
# What DOS keeps at address 0, read as a sector.
_NULL_SECTOR_FLOOR: Final = 0x00199257
_NULL_SECTOR_FLAT: Final = 0x16


@final
class DosMemory(Memory):
    """The memory that vanilla demos were recorded with."""

    def __init__(self, world: World) -> None:
        self._world: Final = world
        self._heap: Final = Heap(world)

    def archive(self, archive: Archive) -> None:
        self._heap.archive(archive)

    def allocate(self, thinker: Thinker) -> Thinker:
        return self._heap.allocate(thinker)

    def free(self, thinker: Thinker) -> None:
        self._heap.free(thinker)

    def unlink_again(self, thing: Thinker) -> None:
        self._heap.unlink_again(thing)

    def load_static_lump(self) -> None:
        self._heap.bottom = self._heap.top()

    def store_intercept(self, index: i64, share: Fixed, is_line: bool) -> None:
        """InterceptsOverrun. An intercept is three words: its share, its kind and a pointer."""
        if index <= _VANILLA_INTERCEPTS:
            return
        self._world.log.reach("rare:intercepts-overrun")
        word = 3 * (index - _VANILLA_INTERCEPTS - 1)
        for variable, value in zip(_AFTER_INTERCEPTS[word:], [share, int(is_line), 0]):  # noqa: B905
            self._write(variable, value)
        if index >= _CHOCOLATE_INTERCEPTS:
            detail = "a path crosses over 189 lines and things"
            self._world.log.undefined("intercepts-overflow", detail)

    def store_special_line(self, count: i64, line: Line) -> None:
        """SpechitOverrun. From the 21st line, Chocolate Doom overruns an array of its own."""
        if count <= _VANILLA_SPECIAL_LINES:
            return
        world = self._world
        world.log.reach("rare:spechit-overrun")
        word = count - _VANILLA_SPECIAL_LINES - 1
        if word < len(_AFTER_SPECIAL_LINES):
            address = wrap(world.options.spechit_base + line.number * _LINE_SIZE)
            self._write(_AFTER_SPECIAL_LINES[word], address)
        elif count > _CHOCOLATE_SPECIAL_LINES:
            world.log.undefined("spechit-overflow", "a thing touches over 20 special lines")

    def _write(self, variable: str, value: i64) -> None:
        """Overwrite a variable of DOS Doom. Where a pointer lands, it is marked as garbage."""
        world = self._world
        if variable in _FIELDS:
            owner, field = _FIELDS[variable]
            setattr(getattr(world, owner), field, value)
        if variable == "bmapwidth":
            # From here on nothing collides any more.
            world.log.reach("rare:all-ghosts")
        elif variable == "opentop":
            world.opening.top_is_garbage = True
        elif variable == "playerstarts":
            world.session.starts_are_garbage = True
        elif variable == "crushchange":
            world.active.crushing = True
        elif variable == "nofit":
            # Vanilla compares this flag with 1, which an address never is.
            world.active.obstructed = False

    def store_floors(self, sector: Sector, higher: list[Fixed]) -> list[Fixed]:
        """The array holds 20. The 22nd replaces the height to beat, and a 23rd crashes."""
        kept = higher[:_FLOORS_KEPT]
        is_beaten = any(floor > kept[-1] for floor in higher[_FLOORS_KEPT:])
        if is_beaten and self._world.rules.has_limits:
            detail = f"sector {sector.number} has over 22 above"
            raise VanillaAbortError("too-many-neighbours", detail)
        return kept

    def pad_reject(self, level: Level) -> bytes:
        """After REJECT lies the header of the heap block for the sectors' lines, then zeros."""
        block_size = 4 * sum([len(sector.lines) for sector in level.sectors]) + 24
        header = b"".join([word.to_bytes(4, "little") for word in (block_size, 0, 50, 0x1D4A11)])
        return (level.geometry.reject + header).ljust(len(level.sectors) ** 2 // 8 + 1, b"\0")

    def read_donut_model(self, ring: Sector, outside: Sector | None) -> tuple[Fixed, str]:
        """Behind a one-sided line, DOS reads a sector at address 0 (DonutOverrun)."""
        if outside is not None:
            return outside.floor, outside.flat
        self._world.log.reach("rare:donut-overrun", ring)
        return _NULL_SECTOR_FLOOR, self._world.session.resources.flat_name(_NULL_SECTOR_FLAT)

    def fine_sine(self, index: i64) -> Fixed:
        """The tangents lie before the sines."""
        return FINE_SINE[index] if index >= 0 else FINE_TANGENT[index]

    def rounds_left(self, player: Player, ammo: i64) -> i64:
        return ammo_overrun.rounds_left(player, ammo)

    def spend(self, player: Player, ammo: i64, rounds: i64) -> None:
        ammo_overrun.spend(player, ammo, rounds)

    def give_past_ammo(self, player: Player) -> bool:
        return ammo_overrun.give_past_the_table(self._world.log, player)

    def run_on_weapon(self, player: Player, psprite: Psprite) -> None:
        misplaced_actions.run_on_weapon(self._world, player, psprite)

    def run_on_thing(self, thing: Thing) -> None:
        misplaced_actions.run_on_thing(self._world, thing)
