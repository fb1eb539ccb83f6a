"""The options in the header of a demo from Boom on."""

from functools import cache

from hypothesis.strategies import DrawFn

from ticdiff.errors import InputError
from ticdiff.formats.boom_options import (
    COMPLEVEL_NAMES,
    BoomOptions,
    default_options,
    free_options,
)
from ticdiff.generate.basic_strategies import odds, pick, picks

_SHARES_CHANGED = (0.0, 0.15, 0.15, 0.35, 0.35, 0.5, 0.5, 0.7)
_SELDOM_CHANGED = ("variable_friction", "allow_pushers")
"""Without these, whole scenes do nothing."""
_OTHER_VALUES = {"dogs": (1, 2, 3), "friend_distance": (0, 32, 64, 200, 999)}
_HALVES = range(1 << 16)


def check_complevel(complevel: int | None) -> None:
    if complevel is not None and complevel not in COMPLEVEL_NAMES:
        known = ", ".join(map(str, COMPLEVEL_NAMES))
        raise InputError("complevel", f"{complevel!r} is not one of {known}, or None for vanilla")


@cache
def _other_values(complevel: int) -> dict[str, tuple[int, ...]]:
    default = default_options(complevel)
    names = [name for name in free_options(complevel) if name != "seed"]
    return {name: _OTHER_VALUES.get(name, (1 - default.value(name),)) for name in names}


def draw_options(draw: DrawFn, complevel: int, *, dogs: bool) -> BoomOptions:
    """Any seed, and none, a few or most of the other options away from their defaults."""
    others = _other_values(complevel)
    share, high, low, helped = picks(draw, _SHARES_CHANGED, _HALVES, _HALVES, odds(0.3))
    changed = picks(draw, *(odds(share / 4 if it in _SELDOM_CHANGED else share) for it in others))
    names = [name for name, change in zip(others, changed, strict=True) if change]
    names += ["dogs"] * (helped and "dogs" in others)
    values = {name: pick(draw, others[name]) for name in names if dogs or name != "dogs"}
    return default_options(complevel).with_values({**values, "seed": high << 16 | low})


def option_labels(options: BoomOptions) -> dict[str, bool]:
    """A label for the value of each option, and whether that is other than the default."""
    default = default_options(options.complevel)
    return {
        f"option:{name}={options.value(name)}": options.value(name) != default.value(name)
        for name in _other_values(options.complevel)
    }
