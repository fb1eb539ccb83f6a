"""The sectors that each thing lies in, and the things in each sector (P_CreateSecNodeList)."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast, final

from mypy_extensions import i64

from ticdiff.engine.core import flags
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.boom_fields import SectorContact
from ticdiff.engine.state.level import Line, Sector
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_UNOWNED: Final[i64] = -1
_LOOSE: Final[i64] = -2


def _chain(contact: SectorContact) -> SectorContact:
    sector = contact.sector.boom
    contact.older = older = sector.newest_contact
    if older is not None:
        older.newer = contact
    sector.newest_contact = contact
    sector.contact_changes += 1
    return contact


def _unchain(contact: SectorContact) -> None:
    older, newer, sector = contact.older, contact.newer, contact.sector.boom
    if older is not None:
        older.newer = newer
    if newer is not None:
        newer.older = older
    else:
        sector.newest_contact = older
    sector.contact_changes += 1


def _keep(contacts: list[SectorContact], sector: Sector, thing: Thing) -> None:
    for contact in contacts:
        if contact.sector is sector:
            contact.thing = thing
            contact.is_stale = False
            return
    contacts.append(_chain(SectorContact(sector, thing)))


def bodies_in(sector: Sector) -> list[Thing]:
    """The players and voodoo dolls that a floor's friction or wind can act on, newest first."""
    bodies = []
    contact = sector.boom.newest_contact
    while contact is not None:
        thing = contact.thing
        if thing.player is not None and not thing.flags & (flags.NO_GRAVITY | flags.NO_CLIP):
            bodies.append(thing)
        contact = contact.older
    return bodies


@final
class Contacts:
    """A thing that moves keeps its place in the chain of each sector that it stays in."""

    def __init__(self, world: World) -> None:
        self._none: Final[list[SectorContact]] = []
        self._loose = self._none
        """Those of the thing last unlinked, for the next that is linked (sector_list)."""
        self._world: Final = world

    def detach(self, thing: Thing) -> None:
        self._loose = thing.boom.contacts
        thing.boom.contacts, thing.boom.only_sector = self._none, None

    def keep(self) -> None:
        """What `detach` and `attach` come to for a thing that stays well within its sector."""
        self._loose = self._none

    def discard(self) -> None:
        for contact in self._loose:
            _unchain(contact)
        self._loose = self._none

    def attach(self, thing: Thing, lines: list[Line]) -> None:
        """`lines` are those that pass through the thing's square."""
        contacts, self._loose = self._loose, self._none
        thing.boom.only_sector = None if lines else thing.sector
        if len(contacts) == 1 and not lines and contacts[0].sector is thing.sector:
            contacts[0].thing = thing
            thing.boom.contacts = contacts
            return
        contacts = contacts or []
        for contact in contacts:
            contact.is_stale = True
        for line in lines:
            _keep(contacts, line.front, thing)
            if line.back is not None:
                _keep(contacts, line.back, thing)
        _keep(contacts, thing.sector, thing)
        for index in range(len(contacts) - 1, -1, -1):
            if contacts[index].is_stale:
                _unchain(contacts.pop(index))
        thing.boom.contacts = contacts

    def archive(self, archive: Archive) -> None:
        """Each sector's chain, with each contact's place among its thing's."""
        if archive.restoring:
            self._loose = self._none
            for linked in archive.linked:
                if isinstance(linked, Thing):
                    linked.boom.contacts = []
        for sector in self._world.level.sectors:
            if archive.restoring:
                self._restore(archive, sector)
            else:
                self._save(archive, sector)

    def _save(self, archive: Archive, sector: Sector) -> None:
        chain: list[SectorContact] = []
        contact = sector.boom.newest_contact
        while contact is not None:
            chain.append(contact)
            contact = contact.older
        archive.number(len(chain))
        for each in reversed(chain):
            owned = each.thing.boom.contacts
            archive.thing(each.thing)
            if each in owned:
                archive.number(owned.index(each))
            else:
                archive.number(_LOOSE if each in self._loose else _UNOWNED)

    def _restore(self, archive: Archive, sector: Sector) -> None:
        sector.boom.newest_contact = None
        for _count in range(archive.number(0)):
            contact = _chain(SectorContact(sector, cast(Thing, archive.thing(None))))
            place, owned = archive.number(0), contact.thing.boom.contacts
            if place == _LOOSE:
                self._loose = [*self._loose, contact]
            elif place != _UNOWNED:
                owned.extend([contact] * (place + 1 - len(owned)))
                owned[place] = contact
