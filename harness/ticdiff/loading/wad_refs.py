"""WADs that a stored case names instead of holding, and the mark of a derived map."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from ticdiff.errors import InputError
from ticdiff.formats.wad import Wad, pack_wad, parse_wad
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.loading import find_iwad, load_wad

CASE_WAD = "case.wad"
"""The name of a generated or shrunk PWAD."""

_DERIVED = "DERIVED"


class WadRef(msgspec.Struct, frozen=True, omit_defaults=True):
    """A WAD's name and hash, and where it was last seen."""

    name: str
    sha256: str
    path: str | None = None

    @classmethod
    def of(cls, wad: Wad) -> "WadRef":
        # Freedoom comes with the ports, so its path would only tie the case to one machine.
        lasting = wad.path is not None and not wad.name.lower().startswith("freedoom")
        return cls(wad.name, wad.sha256, str(wad.path.resolve()) if wad.path and lasting else None)


class WadCache:
    """Finds the WAD behind a reference, and reads each only once. `runner` supplies Freedoom."""

    def __init__(self, wads: Iterable[Wad] = (), runner: str | None = None) -> None:
        self._runner = runner
        self._wads = {wad.sha256: wad for wad in wads}

    def find(self, ref: WadRef) -> Wad:
        if ref.sha256 not in self._wads:
            self._wads[ref.sha256] = self._search(ref)
        return self._wads[ref.sha256]

    def _search(self, ref: WadRef) -> Wad:
        if ref.path and Path(ref.path).is_file():
            wad = load_wad(ref.path)
            if wad.sha256 == ref.sha256:
                return wad
        for wad in tiny_iwads():
            if wad.sha256 == ref.sha256:
                return wad
        wanted = f"the case was made with a WAD of this name whose SHA-256 is {ref.sha256[:16]}..."
        try:
            wad = find_iwad(ref.name, self._runner)
        except InputError:
            advice = "give it with --iwad or --file, or put it in DOOMWADDIR"
            raise InputError(ref.name, f"not found; {wanted} ({advice})") from None
        if wad.sha256 != ref.sha256:
            raise InputError(
                str(wad.path or wad.name), f"its SHA-256 is {wad.sha256[:16]}..., but {wanted}"
            )
        return wad


def tiny_iwads() -> list[Wad]:
    """Our stand-ins for Doom II's IWAD and for Doom's."""
    return [tiny_iwad(commercial=True), tiny_iwad(commercial=False)]


def is_made_by_ticdiff(wad: Wad) -> bool:
    """Whether a WAD is generated or shrunk, and not a file as a user gave it."""
    return wad.name == CASE_WAD and wad.path is None and wad.data.startswith(b"PWAD")


def origins(wad: Wad) -> tuple[WadRef, ...]:
    """The WADs of other people from which this one's maps come."""
    if _DERIVED not in wad.index:
        return () if is_made_by_ticdiff(wad) else (WadRef(wad.name, wad.sha256),)
    try:
        return msgspec.convert(json.loads(wad.read(wad.index[_DERIVED])), tuple[WadRef, ...])
    except (ValueError, msgspec.ValidationError):
        return (WadRef(wad.name, wad.sha256),)


def marked(wad: Wad, sources: Sequence[WadRef]) -> Wad:
    """The WAD with a lump that names its sources, so that the mark travels with the file."""
    lumps = [
        (lump.name, wad.read(position))
        for position, lump in enumerate(wad.lumps)
        if lump.name != _DERIVED and wad.holds(lump)
    ]
    mark = json.dumps(msgspec.to_builtins(list(sources))).encode()
    return parse_wad(pack_wad([*lumps, (_DERIVED, mark)]), wad.name)
