"""Which of the engine's events, if any, accounts for a difference."""

from collections.abc import Callable, Collection, Sequence

from ticdiff.compare.differing_objects import Differing
from ticdiff.compare.divergence import Divergence
from ticdiff.formats.trace import DIGESTS, Ending, Trace
from ticdiff.formats.undefined_event import EVERYTHING, Event

_RANDOM = frozenset(("rng", "seeds_v1"))


def events_that_hold(events: Sequence[Event], authority: Trace | None) -> list[Event]:
    """All but an abort through which the authority, if it was played, went on."""
    if authority is None:
        return list(events)
    stopped_on = None if authority.ending is Ending.FINISHED else authority.tics + 1
    return [event for event in events if not event.aborts or event.tic == stopped_on]


def event_behind(
    divergence: Divergence,
    events: Sequence[Event],
    compared: Collection[str],
    differing: Callable[[], Differing],
) -> Event | None:
    """The latest event that touched an object in which the difference begins.

    `compared` are the columns that the two traces share. `differing` may replay the case.
    """
    for event in reversed([event for event in events if event.tic <= divergence.tic]):
        if EVERYTHING in event.touched:
            return event
        if divergence.difference and any(
            _begins_in(touched, event, divergence, compared, differing) for touched in event.touched
        ):
            return event
    return None


def _begins_in(
    touched: str,
    event: Event,
    divergence: Divergence,
    compared: Collection[str],
    differing: Callable[[], Differing],
) -> bool:
    assert divergence.difference is not None
    kind, fields = touched.partition(" ")[0], divergence.difference.fields
    if not fields:
        return touched == divergence.difference.object
    if kind != "sector" and set(fields) <= _RANDOM and event.tic == divergence.tic:
        return True
    digests = [name for name, digested in DIGESTS.items() if digested == kind and name in compared]
    if kind == "player" or kind in differing().listed:
        return touched in differing().fields
    # A digest does not say which object differs, and without one the object cannot be seen at all.
    return not digests or not set(digests).isdisjoint(fields)
