"""The order in which thinkers take their turns, and the things that can skip theirs."""

from typing import Final, cast, final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from ticdiff.engine.core import flags
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.thing import FOREVER, Thing
from ticdiff.engine.state.thinker import Thinker

_EVERY_TIC: Final = -1
_NEVER: Final[i64] = 1 << 60
_PLACES_PER_GAP: Final = 8


@final
class ThinkerList:
    """thinkercap, and the walk along it (P_RunThinkers).

    On most tics, most things only count their state down. Such a thing *rests*: the walk passes it
    by until the state is due to end, and its `tics` go stale. So call `wake` before changing a
    thing's state, height or momentum out of its turn, and read its count with `tics_of`.
    """

    def __init__(self, monsters_respawn: bool) -> None:
        self.all = vec[Thinker]()
        """Oldest first. Where one has been dropped there may be a gap, but never at the end."""
        self._gap: Final = Thinker()
        self._gap.removed = True
        self._gaps: i64 = 0
        self._due = vec[i64]()
        """The walk on which each takes its next turn."""
        self._walk: i64 = 0
        self._next: i64 = 0
        """Those before this place have had their turn on this walk."""
        self._restless: Final[i64] = flags.CHARGING | (flags.COUNT_KILL if monsters_respawn else 0)

    def archive(self, archive: Archive) -> None:
        """A restored thing is awake, with its true count."""
        count = archive.number(self.count())
        if not archive.restoring:
            for thinker in self.all:
                if thinker is not self._gap:
                    archive.link(thinker)
            return
        self.all = vec[Thinker]([cast(Thinker, archive.link(None)) for _place in range(count)])
        self._due = vec[i64]([_EVERY_TIC] * count)
        self._next = 0
        self._close_gaps()

    def count(self) -> i64:
        return len(self.all) - self._gaps

    def add(self, thinker: Thinker) -> None:
        thinker.place = len(self.all)
        self.all = append(self.all, thinker)
        self._due = append(self._due, _EVERY_TIC)

    def drop(self, thinker: Thinker) -> None:
        """Take out the one whose turn it is. If that was the last, the walk is over."""
        self.all[thinker.place] = self._gap
        self._due[thinker.place] = _NEVER
        self._gaps += 1
        while self._gaps and self.all[len(self.all) - 1] is self._gap:
            self._drop_last()
            self._gaps -= 1

    def _drop_last(self) -> None:
        self.all = pop(self.all)[0]
        self._due = pop(self._due)[0]

    def _close_gaps(self) -> None:
        count: i64 = 0
        for place in range(len(self.all)):
            thinker = self.all[place]
            if thinker is not self._gap:
                self.all[count], self._due[count] = thinker, self._due[place]
                thinker.place = count
                count += 1
        while len(self.all) > count:
            self._drop_last()
        self._gaps = 0

    def next_due(self) -> Thinker | None:
        """Whose turn it is, or None at the end of the walk. One added on the way is met too."""
        due, walk = self._due, self._walk
        for place in range(self._next, len(due)):
            if due[place] <= walk:
                self._next = place
                thinker = self.all[place]
                if isinstance(thinker, Thing):
                    self.wake(thinker)
                self._next = place + 1
                return thinker
        self._walk += 1
        self._next = 0
        if self._gaps * _PLACES_PER_GAP > len(due):
            self._close_gaps()
        return None

    def let_rest(self, thing: Thing) -> None:
        """End a thing's turn. It rests if it stands still, and has more than a tic to wait."""
        moves = thing.momx | thing.momy | thing.momz | thing.z ^ thing.floor_z
        if moves or thing.flags & self._restless or thing.removed:
            return
        if thing.tics > 1 or thing.tics == FOREVER:
            thing.rests = True
            self._due[thing.place] = _NEVER if thing.tics == FOREVER else self._walk + thing.tics

    def wake(self, thing: Thing) -> None:
        if thing.rests:
            thing.tics = self.tics_of(thing)
            thing.rests = False
            self._due[thing.place] = _EVERY_TIC

    def tics_of(self, thing: Thing) -> i64:
        if not thing.rests or thing.tics == FOREVER:
            return thing.tics
        return self._due[thing.place] - self._walk + i64(thing.place >= self._next)
