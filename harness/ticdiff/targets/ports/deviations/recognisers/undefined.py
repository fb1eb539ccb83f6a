"""Signs that a port has stopped, or has used memory that is not its own."""

import re

from ticdiff.formats.event import EVERYTHING
from ticdiff.targets.ports.deviations.evidence import Evidence, Sign


def chocolate_aborts(pattern: str) -> Sign:
    return lambda seen: bool(re.search(pattern, seen.failure(seen.chocolate) or ""))


def after_event(name: str) -> Sign:
    """From an event on, vanilla is undefined in what the event touched."""

    def sign(seen: Evidence) -> bool:
        touched = {place for event in seen.events if event.name == name for place in event.touched}
        if not touched:
            return False
        return EVERYTHING in touched or any(it.name in touched for it in seen.changes)

    return sign


def texture_of_missing_side(seen: Evidence) -> bool:
    return seen.prboom_segfaults and any(
        (event.tic, event.name) == (seen.tic, "missing-side") and "texture" in event.detail
        for event in seen.events
    )
