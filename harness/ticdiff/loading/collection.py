"""Many demos at once: those in a folder, or those that a manifest lists."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats.text import decode_text
from ticdiff.loading.files import JSON, exists, find_path, read_input

MANIFEST = "manifest.json"


class Listing(NamedTuple):
    """A case that is yet to be loaded. Its `name` is the same wherever the collection lies."""

    name: str
    demo: str
    iwad: str | None = None
    files: Sequence[str] = ()
    deh: Sequence[str] = ()
    game_version: str | None = None
    dehlump: bool = False


def list_folder(folder: Path, given: Listing) -> list[Listing]:
    """Every demo under a folder, played with the `given` WADs and any named as the demo is."""
    listings = []
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.suffix.lower() != ".lmp" or any(part.startswith(".") for part in parts):
            continue
        wad, deh = (find_path(path.with_suffix(suffix)) for suffix in (".wad", ".deh"))
        listings.append(
            given._replace(
                name="/".join(parts),
                demo=str(path),
                files=[*given.files, str(wad)] if wad else given.files,
                deh=[str(deh)] if deh else given.deh,
            )
        )
    if not listings:
        raise InputError(str(folder), f"the folder holds no .lmp file and no {MANIFEST}")
    return listings


def read_manifest(path: Path, given: Listing) -> list[Listing]:
    """A JSON list of demos, with paths from its own folder. `given` fills in what it leaves out."""
    try:
        entries = json.loads(decode_text(read_input(path, JSON).data))
    except (ValueError, RecursionError) as error:
        raise InputError(str(path), f"not a manifest: it is not JSON ({error})") from None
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
    return list(listings.values())


def _listing(entry: object, folder: Path, given: Listing) -> Listing:
    if not isinstance(entry, dict) or not isinstance(entry.get("demo"), str):
        raise ValueError('it needs a "demo"')
    for key in ("name", "iwad", "deh", "gameversion"):
        if not isinstance(entry.get(key), str | None):
            raise ValueError(f'"{key}" must be a string')
    files = entry.get("files") or []
    if not isinstance(files, list) or not all(isinstance(name, str) for name in files):
        raise ValueError('"files" must be a list of strings')

    def located(name: str) -> str:
        """A bare name that is no file here is a lump, or a WAD to look up."""
        is_bare = Path(name).name == name and not name.lower().endswith((".lmp", ".deh"))
        return name if is_bare and not exists(folder / name) else str(folder / name)

    return Listing(
        entry.get("name") or entry["demo"],
        located(entry["demo"]),
        located(entry["iwad"]) if entry.get("iwad") else given.iwad,
        [*given.files, *map(located, files)],
        [located(entry["deh"])] if entry.get("deh") else given.deh,
        entry.get("gameversion") or given.game_version,
        bool(entry.get("dehlump")) or given.dehlump,
    )
