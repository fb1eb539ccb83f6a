"""Many demos at once, as a manifest lists them."""

import difflib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats.encoding import decode_text
from ticdiff.loading.files import JSON, exists, read_input

MANIFEST = "manifest.json"

_KEYS = ("demo", "name", "iwad", "files", "deh", "dehlump", "gameversion")


class Listing(NamedTuple):
    """A case that is yet to be loaded. Its `name` is the same wherever the collection lies."""

    name: str
    demo: str
    iwad: str | None = None
    files: Sequence[str] = ()
    deh: Sequence[str] = ()
    game_version: str | None = None
    dehlump: bool = False


def read_manifest(
    path: Path, given: Listing, warn: Callable[[str], None] = lambda _: None
) -> list[Listing]:
    """A JSON list of demos, with paths from its own folder. `given` fills in what it leaves out."""
    try:
        entries = json.loads(decode_text(read_input(path, JSON).data))
    except (ValueError, RecursionError) as error:
        cause = f"it is not JSON ({error}), which has no comments and no comma after a last item"
        raise InputError(str(path), f"not a manifest: {cause}") from None
    if not isinstance(entries, list) or not entries:
        raise InputError(str(path), 'not a manifest: it must be a list of {"demo": ...} objects')
    listings: dict[str, Listing] = {}
    for number, entry in enumerate(entries, 1):
        try:
            listing = _listing(entry, path.parent, given)
        except ValueError as error:
            raise InputError(str(path), f"entry {number}: {error}") from None
        if listing.name in listings:
            listing = listing._replace(name=f"{listing.name} (entry {number})")
        listings[listing.name] = listing
    for key in dict.fromkeys(key for entry in entries for key in entry if key not in _KEYS):
        for meant in difflib.get_close_matches(key.lower(), _KEYS, 1, 0.75):
            warn(f'{path}: the key "{key}" is ignored; is it meant to be "{meant}"?')
    return list(listings.values())


def _listing(entry: object, folder: Path, given: Listing) -> Listing:
    if not isinstance(entry, dict) or not isinstance(entry.get("demo"), str):
        raise ValueError('it needs a "demo"')
    for key in ("name", "iwad", "gameversion"):
        if not isinstance(entry.get(key), str | None):
            raise ValueError(f'"{key}" must be a string')
    if entry.get("dehlump") not in (None, True, False):
        raise ValueError('"dehlump" must be true or false, without quotes')
    files, patches = (_names(entry.get(key), key) for key in ("files", "deh"))

    def located(name: str) -> str:
        """A bare name that is no file here is a lump, or a WAD to look up."""
        if not exists(folder / name):
            name = name.replace("\\", "/")  # As it is typed on Windows.
        is_bare = Path(name).name == name and not name.lower().endswith((".lmp", ".deh"))
        return name if is_bare and not exists(folder / name) else str(folder / name)

    return Listing(
        entry.get("name") or entry["demo"],
        located(entry["demo"]),
        located(entry["iwad"]) if entry.get("iwad") else given.iwad,
        [*given.files, *map(located, files)],
        [*map(located, patches)] or given.deh,
        entry.get("gameversion") or given.game_version,
        bool(entry.get("dehlump")) or given.dehlump,
    )


def _names(value: object, key: str) -> list[str]:
    names = [value] if value and isinstance(value, str) else value or []
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError(f'"{key}" must be a string or a list of strings')
    return names
