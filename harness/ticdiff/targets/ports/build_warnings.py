"""What a user's build loses by each name that it lacks."""

from collections.abc import Iterator

from ticdiff.targets.ports.build_descriptor import missing_names
from ticdiff.targets.ports.descriptors import Port
from ticdiff.targets.ports.families import FAMILIES, Family
from ticdiff.targets.ports.layout_entries import (
    FIRST_LEVEL,
    PLAYER_NEEDS,
    SECTOR_NEEDS,
    THING_NEEDS,
)
from ticdiff.targets.ports.renames import FILE_NAME

_TABLES = {"": PLAYER_NEEDS, "things.": THING_NEEDS, "sectors.": SECTOR_NEEDS}
_COLUMNS_NAMED = 6


def build_warnings(port: Port) -> list[str]:
    """One for each name, and then how to supply them."""
    family, missing = FAMILIES[port.family], missing_names(port)
    warnings = [
        f"{port.name} has no {'padding in ' if entry == 'mobj.padding' else ''}{c_name}, "
        f"so {' and '.join(_losses(family, entry))}"
        for entry, c_name in missing.items()
    ]
    if example := next((it for entry, it in missing.items() if entry != "mobj.padding"), None):
        warnings.append(
            f"give new names in a file {FILE_NAME}, in the program's folder or above, "
            f'as "{example}" = "NEW_NAME"'
        )
    return warnings


def _losses(family: Family, entry: str) -> Iterator[str]:
    columns = [
        prefix + column
        for prefix, needs in _TABLES.items()
        for column, entries in needs.items()
        if entry in entries
    ]
    if columns:
        more = len(columns) - _COLUMNS_NAMED
        named = ", ".join(columns[:_COLUMNS_NAMED])
        yield f"its trace lacks {named}" + (f" and {more} more" if more > 0 else "")
    if entry == FIRST_LEVEL:
        yield "its things and sectors are listed from tic 1, not as loaded"
    if entry in family.extra_entries:
        yield "monsters that bite show a flag (MF_JUSTHIT) that vanilla's lack"
    if entry in family.server_entries:
        yield "each case starts a new process, which is slower"
