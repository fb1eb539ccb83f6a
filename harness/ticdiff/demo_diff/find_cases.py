"""Which cases `diff` finds in a folder or a manifest, and which files it passes over."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ticdiff.campaign import finding_folder
from ticdiff.campaign.folder import TOTALS
from ticdiff.campaign.fuzz_corpus import CORPUS
from ticdiff.errors import InputError
from ticdiff.loading.demo_folders import demos_in, is_hidden, walk
from ticdiff.loading.manifest import MANIFEST, Listing, read_manifest


class FoundCases(NamedTuple):
    listings: list[Listing]
    others: dict[Path, str]
    """The folder's other files, with why each is no case. Some are WADs or traces of the cases."""
    warnings: list[str]

    def passed_over(self, traces: Iterable[str]) -> dict[Path, str]:
        """The files that no case used."""
        names = [n for it in self.listings for n in (it.demo, it.iwad or "", *it.files, *it.deh)]
        paths = [Path(name) for name in (*names, *traces) if name]
        # A file in a zip uses the zip, and names are found in any letter case.
        used = {_identity(it) for path in paths for it in (path, *path.parents)}
        return {path: why for path, why in self.others.items() if _identity(path) not in used}


def _identity(path: Path) -> str:
    return os.path.realpath(path).casefold()


def list_cases(path: Path, given: Listing) -> FoundCases:
    """The cases of a manifest or a folder. A finding's folder counts as one case."""
    cases = FoundCases([], {}, [])
    if not path.is_dir():
        return cases._replace(listings=read_manifest(path, given, cases.warnings.append))
    found = list(walk(path, lambda folder: finding_folder.is_finding(folder) or _is_corpus(folder)))
    if (manifest := path / MANIFEST).is_file():
        cases.others.update((file, "not in the manifest") for file in found if file != manifest)
        return cases._replace(listings=read_manifest(manifest, given, cases.warnings.append))
    for file in found:
        name = file.relative_to(path).as_posix()
        if finding_folder.is_finding(file) and not is_hidden(file):
            cases.listings.append(Listing(name, str(file), complevel=given.complevel))
        elif demos := demos_in(file, name, given):
            cases.listings.extend(demos)
        else:
            cases.others[file] = _why_skipped(file)
    if not cases.listings:
        raise InputError(str(path), f"the folder holds no demo and no {MANIFEST}")
    return cases


def case_of_folder(given: Listing) -> Listing:
    """The one case in the folder `given.demo`: a finding, or a case that a manifest lists."""
    folder = Path(given.demo)
    if finding_folder.is_finding(folder):
        if given.deh or given.dehlump or given.game_version:
            raise InputError(given.demo, "a finding brings its own patch and game version")
        return given
    inside = folder.resolve()
    # `conform --export` writes its manifest two folders up.
    for manifest in (above / MANIFEST for above in (inside, *inside.parents[:2])):
        listed = read_manifest(manifest, given) if manifest.is_file() else []
        if len(own := [it for it in listed if Path(it.demo).parent == inside]) == 1:
            return own[0]
    cause = f"this folder is no finding, and no {MANIFEST} lists one case in it: name a demo"
    raise InputError(given.demo, cause)


def _is_corpus(folder: Path) -> bool:
    """Whether a folder has the cases that steer a campaign, which need WADs of their own."""
    return folder.name == CORPUS and (folder.parent / TOTALS).is_file()


def _why_skipped(path: Path) -> str:
    if is_hidden(path):
        return "skipped as hidden"
    if not path.exists():
        return "skipped as a broken link"
    if path.name == MANIFEST:
        return "skipped as the manifest of a subfolder"
    return "skipped as no demo" if os.access(path, os.R_OK) else "skipped as unreadable"
