"""The parts of the game to which generated cases can be kept."""

from collections.abc import Iterable

from ticdiff.errors import InputError

FEATURES = ("movement", "specials", "weapons", "monsters", "exits", "multiplayer", "versions")


def parse_features(names: str | Iterable[str] | None) -> frozenset[str]:
    """Check feature names, given one by one or with commas. None means all.

    Every case has a player who moves, so `movement` is always part of the result.
    """
    if names is None:
        return frozenset(FEATURES)
    words = names.split(",") if isinstance(names, str) else names
    chosen = {word.strip().lower() for word in words} - {""}
    known = ", ".join(FEATURES)
    if not chosen:
        raise InputError("features", f"none is named; choose from {known}")
    if unknown := sorted(chosen.difference(FEATURES)):
        raise InputError("features", f"{unknown[0]!r} is not a feature; choose from {known}")
    return frozenset({"movement", *chosen})
