"""The blockmap as Boom keeps it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.rules.boom.compatibility import MBF21
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.blockmap import Blockmap
from ticdiff.engine.state.boom_fields import UNKNOWN_SUBSECTOR
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


@final
class BoomBlockmap(Blockmap):
    """A thing remembers its cell, and linking it also finds the sectors that it touches."""

    def __init__(self, world: World) -> None:
        super().__init__(world.level, world.log)
        self._world: Final = world
        self._may_have_rings = False
        """Only once a thing has been linked twice, or unlinked twice, as patched flags can do."""

    def archive(self, archive: Archive) -> None:
        super().archive(archive)
        self._may_have_rings = archive.flag(self._may_have_rings)

    def numbers_listed(self, cell: i64) -> list[int] | None:
        """Boom knows that a list starts with a marker, and not with line 0. MBF21 checks."""
        world = self._world
        skips = world.boom.comp.level < MBF21 or world.session.lists_start_with_zeros
        return self._lump.listed(cell, i64(skips))

    def lines_cutting(self, left: Fixed, bottom: Fixed, right: Fixed, top: Fixed) -> list[Line]:
        """Those that pass through a box, once each. Unlike other searches, it marks no line."""
        found: list[Line] = []
        first_row, last_row = self.row(bottom), self.row(top)
        for column in range(self.column(left), self.column(right) + 1):
            for row in range(first_row, last_row + 1):
                for line in self.lines_in(column, row):
                    if line.cuts_box(left, bottom, right, top) and line not in found:
                        found.append(line)
        return found

    def _is_gone(self, thing: Thing) -> bool:
        if thing.removed:
            self._note_freed(thing)
        return thing.removed

    def _note_freed(self, thing: Thing) -> None:
        self._world.log.undefined("overwritten-thing", f"a freed {thing.info.name} is linked")

    def link(self, thing: Thing) -> None:
        if self._is_gone(thing):
            return
        if not thing.flags & flags.NO_SECTOR:
            level = self._world.boom
            level.contacts.attach(thing, level.collision.lines_under(thing))
        self.enter_cell(thing)

    def unlink(self, thing: Thing) -> None:
        if self._is_gone(thing):
            return
        if not thing.flags & flags.NO_SECTOR:
            self._world.boom.contacts.detach(thing)
        self.leave_cell(thing)

    def enter_cell(self, thing: Thing) -> None:
        fields = thing.boom
        fields.linked_x = thing.x
        fields.linked_y = thing.y
        fields.subsector = UNKNOWN_SUBSECTOR
        if thing.flags & flags.NO_BLOCKMAP:
            return
        fields.cell = cell = self.cell_at(self.column(thing.x), self.row(thing.y))
        self._may_have_rings |= fields.is_in_cell
        fields.is_in_cell = cell >= 0
        thing.previous_in_cell = None
        thing.next_in_cell = following = None if cell < 0 else self.first[cell]
        if following is not None:
            following.previous_in_cell = thing
        if cell >= 0:
            self.first[cell] = thing
            if self._may_have_rings:
                self.break_ring(thing)

    def leave_cell(self, thing: Thing) -> None:
        fields = thing.boom
        if thing.flags & flags.NO_BLOCKMAP or fields.cell < 0:
            return
        self._may_have_rings |= not fields.is_in_cell
        fields.is_in_cell = False
        following, previous = thing.next_in_cell, thing.previous_in_cell
        if following is not None:
            following.previous_in_cell = previous
        if previous is None:
            self.first[fields.cell] = following
        else:
            previous.next_in_cell = following
            if self._may_have_rings:
                self.break_ring(previous)
