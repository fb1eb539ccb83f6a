"""The files of a case, as a page offers them."""

import hashlib
import io
import re
import zipfile
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from ticdiff.case import Case, rules_options
from ticdiff.compare.finding import Finding
from ticdiff.report.templating import path_argument

MOST_BYTES = 2_000_000
"""For all files together. In base 64 they take a third more of the page's 5 MB."""

_ZIP_FROM = 256_000
_TOO_LARGE_TO_ZIP = 16 * MOST_BYTES


class Download(NamedTuple):
    name: str
    data: bytes


class CaseFile(NamedTuple):
    """`role` is the option that names the file to a port."""

    role: str
    name: str
    size: int
    sha256: str
    download: Download | None

    @property
    def argument(self) -> str:
        """What ticdiff is given for the file, once it is downloaded."""
        if self.download is None:
            return self.name
        name = self.download.name
        return f"{name}/{name.removesuffix('.zip')}" if name.endswith(".zip") else name


def case_files(case: Case) -> list[CaseFile]:
    """Every file of a case, with a download for each that fits. An IWAD never has one."""
    contents = [("-playdemo", case.name, case.demo.playable_bytes(), ".lmp")]
    if case.deh is not None:
        contents.append(("-deh", "case.deh", case.deh, ".deh"))
    contents += [("-file", wad.name, wad.data, ".wad") for wad in case.files]
    files = []
    room = MOST_BYTES
    for role, name, data, suffix in contents:
        withheld = len(data) > _TOO_LARGE_TO_ZIP or (role == "-file" and data.startswith(b"IWAD"))
        download = None if withheld else _download(_file_name(name, suffix), data)
        if download and len(download.data) > room:
            download = None
        room -= len(download.data) if download else 0
        files.append(CaseFile(role, name, len(data), hashlib.sha256(data).hexdigest(), download))
    iwad = case.iwad
    return [*files, CaseFile("-iwad", iwad.name, len(iwad.data), iwad.sha256, None)]


def command_for(finding: Finding, files: Sequence[CaseFile]) -> list[str]:
    """The comparison again, in a folder that holds the files, for one who has only the page."""
    demo, *others = files
    words = ["ticdiff", "diff", path_argument(demo.argument)]
    words += [word for file in others for word in (f"-{file.role}", path_argument(file.argument))]
    words += rules_options(finding.case)
    words += ["--target", finding.target]
    for name in finding.references:
        words += ["--against", re.sub(r"#[0-9]+$", "", name)]
    words += comparison_options(finding)
    return words


def comparison_options(finding: Finding) -> list[str]:
    """What makes `diff` leave out, pass and accept the same as the finding's comparison did."""
    acceptance = finding.acceptance
    of_deviations = sum(len(it.fields) for it in finding.passed)
    ignored = finding.left_out[: len(finding.left_out) - of_deviations]
    passed = [it.name for it in finding.passed if it.name not in acceptance.allowed]
    return [
        *(word for name in ignored for word in ("--ignore", name)),
        *acceptance.options,
        *finding.target_options,
        *(word for name in passed for word in ("--allow", name)),
    ]


def _file_name(name: str, suffix: str) -> str:
    """A name to save under. A demo may be called DEMO1, or after the zip that held it."""
    base = PurePosixPath(name.encode(errors="replace").decode().replace("\\", "/")).name
    return base if base.lower().endswith(suffix) else base + suffix


def _download(name: str, data: bytes) -> Download:
    if len(data) < _ZIP_FROM:
        return Download(name, data)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        # A bare ZipInfo has a fixed date, so the same finding gives the same page.
        archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return Download(f"{name}.zip", buffer.getvalue())
