"""The living monsters of each side, in the order in which MBF's searches go through them."""

from collections import OrderedDict
from typing import Final, final

from ticdiff.engine.core import flags, kinds
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.thing import Thing


@final
class Sides:
    """thinkerclasscap. Only MBF's monsters read it."""

    def __init__(self) -> None:
        self.friends: Final[OrderedDict[Thing, None]] = OrderedDict()
        self.enemies: Final[OrderedDict[Thing, None]] = OrderedDict()
        self.has_friends = False
        """Whether `friends` has any, which each sleeping monster keeps asking."""
        self.may_fight = False
        """Until a monster has been a friend, the others have nobody to look for but players."""

    def archive(self, archive: Archive) -> None:
        for side in (self.friends, self.enemies):
            things = archive.links(list(side))
            if archive.restoring:
                side.clear()
                side.update(dict.fromkeys(things))
        self.has_friends = bool(self.friends)
        self.may_fight = archive.flag(self.may_fight)

    def note_flags(self, thing: Thing) -> None:
        self.may_fight |= thing.flags & flags.FRIEND != 0 and _is_monster(thing)

    def take_side(self, thing: Thing, of: Thing) -> None:
        """The lists are left as they are."""
        thing.flags = thing.flags & ~flags.FRIEND | of.flags & flags.FRIEND
        self.note_flags(thing)

    def of(self, thing: Thing) -> OrderedDict[Thing, None]:
        return self.friends if thing.flags & flags.FRIEND else self.enemies

    def take_out(self, thing: Thing) -> None:
        self.friends.pop(thing, None)
        self.enemies.pop(thing, None)
        self.has_friends = bool(self.friends)

    def put_last(self, thing: Thing) -> None:
        self.note_flags(thing)
        self.take_out(thing)
        if not thing.removed:
            self.of(thing)[thing] = None
            self.has_friends = bool(self.friends)

    def put_first(self, thing: Thing) -> None:
        """Whatever is badly hurt is put here, be it a player or a barrel."""
        self.put_last(thing)
        if not thing.removed:
            self.of(thing).move_to_end(thing, last=False)

    def update(self, thing: Thing) -> None:
        """P_UpdateThinker."""
        if is_living_monster(thing):
            self.put_last(thing)
        else:
            self.take_out(thing)

    def join(self, thing: Thing, of: Thing) -> None:
        self.take_side(thing, of)
        self.update(thing)


def _is_monster(thing: Thing) -> bool:
    return thing.flags & flags.COUNT_KILL != 0 or thing.kind == kinds.LOST_SOUL


def is_living_monster(thing: Thing) -> bool:
    return _is_monster(thing) and thing.health > 0
