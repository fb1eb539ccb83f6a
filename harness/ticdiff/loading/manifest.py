"""Many demos at once, as a manifest lists them."""

import difflib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from ticdiff.errors import InputError
from ticdiff.formats.encoding import decode_text
from ticdiff.loading.files import JSON, exists, read_input

MANIFEST = "manifest.json"


class _Entry(msgspec.Struct):
    demo: str
    name: str | None = None
    iwad: str | None = None
    files: str | tuple[str, ...] = ()
    deh: str | tuple[str, ...] = ()
    dehlump: bool | Annotated[float, msgspec.Meta(ge=0, le=1, multiple_of=1)] | None = None
    gameversion: str | None = None
    complevel: int | str | None = None


_KEYS = _Entry.__struct_fields__
_Objects = Annotated[list[dict[str, object]], msgspec.Meta(min_length=1)]


class Listing(NamedTuple):
    """A case that is yet to be loaded. Its `name` is the same wherever the collection lies."""

    name: str
    demo: str
    iwad: str | None = None
    files: Sequence[str] = ()
    deh: Sequence[str] = ()
    game_version: str | None = None
    dehlump: bool = False
    complevel: int | str | None = None


def read_manifest(
    path: Path, given: Listing, warn: Callable[[str], None] = lambda _: None
) -> list[Listing]:
    """A JSON list of demos, with paths from its own folder. `given` fills in what it leaves out.

    Only a given complevel outranks an entry, so that a collection can be played by other rules.
    """
    try:
        objects = msgspec.convert(json.loads(decode_text(read_input(path, JSON).data)), _Objects)
    except msgspec.ValidationError:
        cause = 'it must be a list of {"demo": ...} objects'
        raise InputError(str(path), f"not a manifest: {cause}") from None
    except (ValueError, RecursionError) as error:
        cause = f"it is not JSON ({error}), which has no comments and no comma after a last item"
        raise InputError(str(path), f"not a manifest: {cause}") from None
    listings: dict[str, Listing] = {}
    for number, entry in enumerate(objects, 1):
        filled = {key: it for key, it in entry.items() if it or key not in ("files", "deh")}
        try:
            listing = _listing(msgspec.convert(filled, _Entry), path.parent, given)
        except msgspec.ValidationError as error:
            raise InputError(str(path), f"entry {number}: {error}") from None
        if listing.name in listings:
            listing = listing._replace(name=f"{listing.name} (entry {number})")
        listings[listing.name] = listing
    for key in dict.fromkeys(key for it in objects for key in it if key not in _KEYS):
        for meant in difflib.get_close_matches(key.lower(), _KEYS, 1, 0.75):
            warn(f'{path}: the key "{key}" is ignored; is it meant to be "{meant}"?')
    return list(listings.values())


def _listing(entry: _Entry, folder: Path, given: Listing) -> Listing:
    def located(name: str) -> str:
        """A bare name that is no file here is a lump, or a WAD to look up."""
        if not exists(folder / name):
            name = name.replace("\\", "/")  # As it is typed on Windows.
        is_bare = Path(name).name == name and not name.lower().endswith((".lmp", ".deh"))
        return name if is_bare and not exists(folder / name) else str(folder / name)

    files, patches = ([it] if isinstance(it, str) else it for it in (entry.files, entry.deh))
    return Listing(
        entry.name or entry.demo,
        located(entry.demo),
        located(entry.iwad) if entry.iwad else given.iwad,
        [*given.files, *map(located, files)],
        [*map(located, patches)] or given.deh,
        (None if given.complevel else entry.gameversion) or given.game_version,
        bool(entry.dehlump) or given.dehlump,
        given.complevel or entry.complevel,
    )
