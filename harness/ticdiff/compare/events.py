"""Which of the engine's events, if any, accounts for a difference."""

from collections.abc import Callable, Collection, Mapping, Sequence

from ticdiff.compare.objects import Differing
from ticdiff.compare.parting import Parting
from ticdiff.compare.rules import AUTHORITY
from ticdiff.formats.event import EVERYTHING, Event
from ticdiff.formats.trace import DIGESTS, Ending, Trace


def events_that_hold(events: Sequence[Event], traces: Mapping[str, Trace]) -> list[Event]:
    """All but an abort through which the authority, if it was played, went on."""
    authority = traces.get(AUTHORITY)
    if authority is None:
        return list(events)
    stopped_on = None if authority.ending is Ending.FINISHED else authority.tics + 1
    return [event for event in events if not event.aborts or event.tic == stopped_on]


def event_behind(
    parting: Parting,
    events: Sequence[Event],
    compared: Collection[str],
    differing: Callable[[], Differing],
) -> Event | None:
    """The latest event that touched an object in which the difference begins.

    `compared` are the columns that the two traces share. `differing` may replay the case.
    """
    for event in reversed([event for event in events if event.tic <= parting.tic]):
        if EVERYTHING in event.touched:
            return event
        if parting.difference and any(
            _begins_in(touched, event, parting, compared, differing) for touched in event.touched
        ):
            return event
    return None


def _begins_in(
    touched: str,
    event: Event,
    parting: Parting,
    compared: Collection[str],
    differing: Callable[[], Differing],
) -> bool:
    assert parting.difference is not None
    kind, fields = touched.partition(" ")[0], parting.difference.fields
    if not fields:
        return touched == parting.difference.object
    if kind != "sector" and fields == ("rng",) and event.tic == parting.tic:
        return True
    digests = [name for name, digested in DIGESTS.items() if digested == kind and name in compared]
    if kind == "player" or kind in differing().listed:
        return touched in differing().fields
    # A digest does not say which object differs, and without one the object cannot be seen at all.
    return not digests or not set(digests).isdisjoint(fields)
