"""A finding for a bug tracker: `report.md`, its picture, and a zip that a stock port can play."""

import io
import re
import shlex
import textwrap
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ticdiff.case import Case, port_complevel, rules_name, rules_options
from ticdiff.compare.description import difference_rows, headline, variation_phrase
from ticdiff.compare.finding import Finding
from ticdiff.compare.playing import by_label
from ticdiff.compare.verdict import Verdict
from ticdiff.compare.verdict_rules import ENGINE
from ticdiff.compare.wording import counted, labelled
from ticdiff.formats.version import GameVersion
from ticdiff.loading.wad_refs import CASE_WAD
from ticdiff.report.markdown_text import code_block, escaped
from ticdiff.report.still_picture import still_picture
from ticdiff.report.trace_excerpt import Excerpt
from ticdiff.targets import command
from ticdiff.targets.base import Target
from ticdiff.targets.ports.descriptors import PORT_NAMES, Port, pinned_port
from ticdiff.targets.ports.families import FAMILIES
from ticdiff.targets.ports.stock_command import DEMO, port_version, stock_command
from ticdiff.targets.ports.target import PortTarget
from ticdiff.targets.ports.under_test import AS_IT_COMES, setup_of
from ticdiff.targets.references import authority_of
from ticdiff.tricks.phrases import game_time

REPORT, PICTURE, ARCHIVE = "report.md", "picture.svg", "case.zip"

_ROLES = ("target", "reference")
_LINE_STYLES = ("thick and orange", "dashed and blue", "dotted and green", "thin and pink")


class _Side(NamedTuple):
    title: str
    version: str
    words: Sequence[str]
    """The command that plays the case. Empty if there is none."""
    files: Mapping[str, bytes] = {}


def bug_report(
    excerpt: Excerpt, replay: Sequence[Target], own: Mapping[str, bytes], notes: Sequence[str]
) -> dict[str, bytes]:
    """The three files, by name. `own` are the case's files that may be passed on."""
    finding, targets = excerpt.finding, by_label(replay)
    pwads = [wad.name for wad in finding.case.files]
    if CASE_WAD in own:
        pwads[-1] = CASE_WAD
    pair = finding.between or (finding.target, finding.references[0])
    sides = {
        name: _side(finding.case, name, targets.get(name), pwads, role)
        for name, role in zip(pair, _ROLES, strict=True)
    }
    drawing = still_picture(excerpt)
    picture = {PICTURE: drawing.document().encode()} if drawing else {}
    lacking = [finding.case.iwad.name, *(name for name in pwads if name not in own)]
    lines = _lines(excerpt, sides, lacking, notes, has_picture=bool(picture))
    report = {REPORT: "\n\n".join(lines).encode(errors="replace") + b"\n", **picture}
    needed = {name: data for side in sides.values() for name, data in side.files.items()}
    return {**report, ARCHIVE: _zipped({**own, **needed, **report})}


def _side(case: Case, name: str, target: Target | None, pwads: Sequence[str], role: str) -> _Side:
    name = re.sub(r"#\d+$", "", name)
    if port := _port_of(case, name, target, role):
        played = target.as_played(case) if isinstance(target, PortTarget) else case
        setup = setup_of(target) if target else AS_IT_COMES
        draws = played.drawing or not case.drawing
        words, files = stock_command(port, played, setup, pwads, role, draws=draws)
        version = port_version(port)
        if name == ENGINE:
            title = rules_name(case) if case.demo.boom else "vanilla"
            return _Side(title, f"ticdiff's engine, which follows {version}", words, files)
        return _Side(FAMILIES[port.family].title, version, words, files)
    if name.startswith(command.PREFIX):
        words = _filled_in(command.split_command(name.removeprefix(command.PREFIX)), case, pwads)
        return _Side(words[0], "as it was at the time", words)
    if name.startswith(("build:", "csv:")):
        return _Side(name, "as it was at the time", ())
    words = ["ticdiff", "trace", DEMO, "--target", name, "--iwad", case.iwad.name]
    words += [word for it in pwads for word in ("--file", it)]
    words += ["--deh", "case.deh"] * bool(case.deh)
    return _Side(name, "ticdiff's engine", [*words, *rules_options(case)])


def _port_of(case: Case, name: str, target: Target | None, role: str) -> Port | None:
    """Anyone can have the authority, so it stands in for the engine as a reference."""
    if isinstance(target, PortTarget):
        return target.port
    if name == ENGINE and role != _ROLES[0]:
        return pinned_port(authority_of(case))
    return pinned_port(name) if name in PORT_NAMES else None


def _filled_in(words: Sequence[str], case: Case, pwads: Sequence[str]) -> list[str]:
    values = {
        "iwad": case.iwad.name,
        "demo": DEMO,
        "deh": "case.deh",
        "trace": "trace.csv",
        "things": "things.csv",
        "gameversion": GameVersion(case.game_version).value,
        "complevel": str(port_complevel(case)),
    }
    return command.fill_in(words, values, pwads)


def _lines(
    excerpt: Excerpt,
    sides: Mapping[str, _Side],
    lacking: Sequence[str],
    notes: Sequence[str],
    *,
    has_picture: bool,
) -> Iterator[str]:
    finding = excerpt.finding
    names = _names(finding, sides)
    yield f"# {escaped(headline(finding, names))}"
    facts = {role.capitalize(): it.version for role, it in zip(_ROLES, sides.values(), strict=True)}
    facts["Impact"] = _impact(finding)
    tic, length = excerpt.focus, counted(finding.case.demo.tics, "tic")
    facts["When"] = f"tic {tic:,} ({game_time(tic)}) on {excerpt.map_name_at(tic)}, of {length}"
    yield "\n".join(f"- **{label}:** {escaped(text)}" for label, text in facts.items())
    yield "## What differs"
    rows = (it for it in difference_rows(finding, names) if it[0] not in ("impact", "accepted", ""))
    yield code_block(textwrap.dedent("\n".join(labelled(*row) for row in rows)))
    if has_picture:
        yield f"![The map from above]({PICTURE})"
        styles = zip(_LINE_STYLES, finding.traces, strict=False)
        yield escaped(f"The paths: {'; '.join(f'{names[it]} is {style}' for style, it in styles)}.")
    yield "## To see it"
    yield f"Unpack {ARCHIVE}, put {escaped(' and '.join(lacking))} beside its files, and run:"
    yield from (code_block(shlex.join(it.words)) for it in sides.values() if it.words)
    yield from map(escaped, notes)
    yield "Found with ticdiff, which compares the state of the two games after every tic."


def _names(finding: Finding, sides: Mapping[str, _Side]) -> dict[str, str]:
    """A reader has not got the paths by which the builds were named."""
    names = {name: sides[name].title if name in sides else name for name in finding.traces}
    if varied := variation_phrase(finding):
        names[finding.target] += f" ({varied})"
    if len({names[name] for name in sides}) == 1:
        names |= {name: f"{names[name]} ({role})" for name, role in zip(sides, _ROLES, strict=True)}
    return names


def _impact(finding: Finding) -> str:
    if finding.verdict in (Verdict.CRASH, Verdict.TIMEOUT):
        return "a crash" if finding.verdict is Verdict.CRASH else "a hang"
    if finding.verdict is Verdict.UNDEFINED:
        return "none that is certain, since vanilla's own behaviour is undefined here"
    if finding.desync_tic:
        return f"a desync: play differs from tic {finding.desync_tic:,} on"
    return (
        "the game's state differs, but this demo stays in sync" if finding.in_sync else "not known"
    )


def _zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            # A bare ZipInfo has a fixed date, so the same finding gives the same zip.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
