"""A port's options: those in the configuration that it writes, and which of them may be varied."""

import functools
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

import msgspec

from ticdiff.case import Settings

_WHOLE_NUMBER = re.compile(
    r"^(?:\[(?P<low>-?\d+|\?)-(?P<high>-?\d+|\?)\(.*\n)?[ \t]*"
    r"(?P<name>\w+)[ \t]+(?P<value>-?\d{1,10})[ \t]*$",
    re.MULTILINE | re.ASCII,
)
"""A line of a configuration. Woof writes an option's range on the line before."""
_MOST_OF_A_SMALL_RANGE = 4


class _Cosmetic(msgspec.Struct):
    usual: int
    fields: tuple[str, ...]
    from_boom: "_Cosmetic | None" = None


class _Listed(msgspec.Struct, forbid_unknown_fields=True):
    """What settings.toml says of one project. The file explains the keys."""

    play: tuple[str, ...] = ()
    machine: tuple[str, ...] = ()
    checks_ranges: bool = False
    ranges: Mapping[str, tuple[int, int]] = {}
    cosmetic: Mapping[str, _Cosmetic] = {}


@functools.cache
def listed_settings(project: str) -> _Listed:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return msgspec.convert(entries[project], _Listed)


def settings_in(config: str) -> dict[str, int]:
    """The options of a configuration that are whole numbers."""
    return {it["name"]: int(it["value"]) for it in _WHOLE_NUMBER.finditer(config)}


def as_config(settings: Settings) -> str:
    return "".join(f"{name} {value}\n" for name, value in settings)


def other_values(project: str, written: str) -> dict[str, Sequence[int]]:
    """For each option that may be varied, the values that it has not, the nearest first."""
    listed, options = listed_settings(project), dict[str, Sequence[int]]()
    for option in _WHOLE_NUMBER.finditer(written):
        name, default = option["name"], int(option["value"])
        if not any(fnmatchcase(name, it) for it in (*listed.play, *listed.machine)):
            low, high = listed.ranges.get(name) or _range(option, listed.checks_ranges)
            others = {*_spread(low, high), *range(default - 1, default + 2)} - {default}
            inside = sorted((abs(it - default), it) for it in others if low <= it <= high)
            options[name] = [value for _, value in inside]
    return {name: values for name, values in options.items() if values}


def _range(option: re.Match[str], is_checked: bool) -> tuple[int, int]:
    """A port that does not check its options may index an array with one."""
    default = int(option["value"])
    low, high = (0, 1) if default in (0, 1) else sorted((default // 2, default))
    if is_checked:
        low, high = min(low, 0), max(2 * default, _MOST_OF_A_SMALL_RANGE)
    stated = [option[end] or "?" for end in ("low", "high")]
    return low if stated[0] == "?" else int(stated[0]), high if stated[1] == "?" else int(stated[1])


def _spread(low: int, high: int) -> Iterable[int]:
    """All of a short range, and the ends and some of a long one."""
    return (*range(low, high, max((high - low) // 16, 1)), high)


def fields_changed_by(
    project: str, settings: Mapping[str, int], boom: bool = False
) -> tuple[str, ...]:
    """What these are meant to change, written as for --ignore."""
    cosmetic = listed_settings(project).cosmetic.items()
    listed = ((name, it.from_boom if boom and it.from_boom else it) for name, it in cosmetic)
    changed = (it for name, it in listed if settings.get(name, it.usual) != it.usual)
    return tuple(dict.fromkeys(field for it in changed for field in it.fields))
