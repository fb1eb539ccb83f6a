"""A case without its large WADs: the form in which it is stored and sent between processes."""

import contextlib
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import msgspec

from ticdiff.case import Case, Settings
from ticdiff.errors import InputError
from ticdiff.formats.demo import parse_demo
from ticdiff.formats.version import GameVersion
from ticdiff.formats.wad import parse_wad
from ticdiff.loading.wad_refs import CASE_WAD, WadCache, WadRef, is_made_by_ticdiff

CASE_DEMO, CASE_PATCH = "case.lmp", "case.deh"

_OptionName = Annotated[str, msgspec.Meta(pattern=r"\A[A-Za-z0-9_]+\Z")]
"""A stranger's finding must not add lines of its own to a port's configuration."""


class CaseManifest(msgspec.Struct):
    """What is stored beside a case's files."""

    game_version: GameVersion
    iwad: WadRef
    files: tuple[WadRef, ...]
    case_wad: str | None
    """The name that the stored PWAD had, if there is one."""
    deh: bool
    dehlump: bool
    settings: dict[_OptionName, int] = {}
    drawing: bool = False
    complevel: int | None = None
    """For a reader's sake. The demo's header decides."""


@dataclass(frozen=True)
class PackedCase:
    """A demo, a patch and the last PWAD as bytes, and the other WADs by reference."""

    iwad: WadRef
    files: tuple[WadRef, ...]
    wad: bytes | None
    wad_name: str
    demo: bytes
    deh: bytes | None
    game_version: GameVersion
    dehlump: bool
    settings: Settings = ()
    drawing: bool = False

    @classmethod
    def of(cls, case: Case, *, copy_users: bool = False) -> "PackedCase":
        """Pack a case. Its last PWAD goes in if we made it, or with `copy_users`; no IWAD does."""
        files, last = list(case.files), None
        if files and (
            is_made_by_ticdiff(files[-1]) or (copy_users and files[-1].data.startswith(b"PWAD"))
        ):
            last = files.pop()
        return cls(
            WadRef.of(case.iwad),
            tuple(map(WadRef.of, files)),
            last.data if last else None,
            last.name if last else CASE_WAD,
            case.demo.playable_bytes(),
            case.deh,
            case.game_version,
            case.dehlump,
            case.settings,
            case.drawing,
        )

    def unpack(self, wad_cache: WadCache) -> Case:
        files = [wad_cache.find(ref) for ref in self.files]
        if self.wad is not None:
            files.append(parse_wad(self.wad, self.wad_name))
        demo = parse_demo(self.demo, CASE_DEMO)
        iwad = wad_cache.find(self.iwad)
        game = self.game_version, self.deh, self.dehlump
        return Case(iwad, demo, tuple(files), *game, settings=self.settings, drawing=self.drawing)

    @property
    def digest(self) -> str:
        """Equal for two of these only if they hold the same case."""
        wads = [ref.sha256 for ref in (self.iwad, *self.files)]
        parts = (wads, self.wad, self.demo, self.deh, self.game_version.value, self.dehlump)
        varied = (self.settings, self.drawing) if self.settings or self.drawing else ()
        return hashlib.sha256(repr((*parts, *varied)).encode()).hexdigest()

    @property
    def complevel(self) -> int | None:
        """None for vanilla, and for a demo that is damaged, which `unpack` will say."""
        with contextlib.suppress(InputError):
            return parse_demo(self.demo, CASE_DEMO).complevel
        return None

    def contents(self) -> dict[str, bytes]:
        """The files to store, by name."""
        files = {CASE_WAD: self.wad, CASE_DEMO: self.demo, CASE_PATCH: self.deh}
        return {name: data for name, data in files.items() if data is not None}

    def manifest(self) -> CaseManifest:
        name, has_patch = None if self.wad is None else self.wad_name, self.deh is not None
        game = self.game_version, self.iwad, self.files, name, has_patch, self.dehlump
        return CaseManifest(*game, dict(self.settings), self.drawing, self.complevel)

    @classmethod
    def read(cls, manifest: CaseManifest, read_file: Callable[[str], bytes]) -> "PackedCase":
        return cls(
            manifest.iwad,
            manifest.files,
            read_file(CASE_WAD) if manifest.case_wad else None,
            manifest.case_wad or CASE_WAD,
            read_file(CASE_DEMO),
            read_file(CASE_PATCH) if manifest.deh else None,
            manifest.game_version,
            manifest.dehlump,
            tuple(manifest.settings.items()),
            manifest.drawing,
        )
