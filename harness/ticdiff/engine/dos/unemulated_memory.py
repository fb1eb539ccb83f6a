"""The points at which vanilla leaves its arrays, and what a game without emulation does there."""

from mypy_extensions import i64

from ticdiff.engine.core.aborts import VanillaAbortError, WildMemoryError
from ticdiff.engine.core.angles import FINE_SHIFT, sine
from ticdiff.engine.core.definitions import WeaponInfo
from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.core.weapons import AMMO_TYPES
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Level, Line, Sector
from ticdiff.engine.state.player import Player, Psprite
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.state.thinker import Thinker


class Memory:
    """Arrays have no end, and nothing is freed. `DosMemory` overrides each of these."""

    def archive(self, archive: Archive) -> None:
        """Save or restore what it keeps from tic to tic."""

    def allocate(self, thinker: Thinker) -> Thinker:
        """The object that a new thinker lives in."""
        return thinker

    def free(self, thinker: Thinker) -> None:
        """A thinker has left the list."""

    def unlink_again(self, thing: Thinker) -> None:
        """A thing that was removed before is taken out of its sector's list once more."""

    def load_static_lump(self) -> None:
        """A lump is read in mid-level, and never freed."""

    def store_intercept(self, index: i64, share: Fixed, is_line: bool) -> None:
        """A path has met one more line or thing."""

    def store_special_line(self, count: i64, line: Line) -> None:
        """A position check has touched one more special line."""

    def store_floors(self, sector: Sector, higher: list[Fixed]) -> list[Fixed]:
        """Those of the higher floors around a sector that count."""
        return higher

    def pad_reject(self, level: Level) -> bytes:
        return level.geometry.reject.ljust((len(level.sectors) ** 2 + 7) // 8, b"\0")

    def read_donut_model(self, ring: Sector, outside: Sector | None) -> tuple[Fixed, str]:
        """The floor and the flat that a donut moves to."""
        return (outside or ring).floor, (outside or ring).flat

    def fine_sine(self, index: i64) -> Fixed:
        return sine(index << FINE_SHIFT)

    def rounds_left(self, player: Player, ammo: i64) -> i64:
        return player.ammo[ammo] if 0 <= ammo < AMMO_TYPES else 0

    def spend(self, player: Player, ammo: i64, rounds: i64) -> None:
        if 0 <= ammo < AMMO_TYPES:
            player.ammo[ammo] -= rounds

    def missing_vile(self) -> Thing:
        raise VanillaAbortError("null-pointer", "a fire has no arch-vile")

    def weapon_past_table(self) -> WeaponInfo:
        raise WildMemoryError("unknown-weapon", "a player holds a weapon beyond the table")

    def give_past_ammo(self, player: Player) -> bool:
        """Whether ammunition of the first type past the table is taken."""
        return False

    def run_on_weapon(self, player: Player, psprite: Psprite) -> None:
        """A patch has put a thing's action on a weapon's state."""

    def run_on_thing(self, thing: Thing) -> None:
        """A patch has put a weapon's action on a thing's state."""
