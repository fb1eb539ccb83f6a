"""What `conform` writes: its report, and the suite as plain files."""

import contextlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ticdiff.campaign.finding_folder import PAGE, render_finding
from ticdiff.campaign.finding_record import Record
from ticdiff.campaign.packed_case import CASE_DEMO, CASE_PATCH, PackedCase
from ticdiff.campaign.traceless import keep_unreadable
from ticdiff.case import Case
from ticdiff.errors import InputError
from ticdiff.formats.atomic import replacing, write_file
from ticdiff.formats.csv_writer import write_csv
from ticdiff.loading.wad_refs import CASE_WAD
from ticdiff.report.templating import render
from ticdiff.studies.conform.grading import Mark, RecordedTrace, UnreadableCaseError
from ticdiff.studies.conform.ladder import ALL_RUNGS
from ticdiff.studies.conform.scorecard import Scorecard
from ticdiff.studies.conform.suite import SuiteCase
from ticdiff.targets.base import Target
from ticdiff.targets.registry import open_target

JUNIT = "junit.xml"

_MOST_PAGES = 12


def write_report(card: Scorecard, target: Target, out: Path) -> None:
    """The scorecard's page, the JUnit file, and a folder for each of the first failures."""
    for result in card.failures[:_MOST_PAGES]:
        assert result.finding
        suite_case = result.suite_case
        folder = out / "cases" / suite_case.name.replace("/", "-")
        finding = replace(result.finding, case=_with_iwad_in(out, suite_case.case))
        # `diff` cannot open the recording, but the engine plays the suite just as it does.
        record = replace(Record.of(finding, card.ignore), references=("python",))
        rendered = render_finding(finding, record, folder, [target, RecordedTrace(suite_case)])
        rendered.write(folder)
        card.folders[suite_case.name] = folder
    pages = {name: (it / PAGE).relative_to(out).as_posix() for name, it in card.folders.items()}
    page = render("conform.html", card=card, pages=pages, rungs=ALL_RUNGS, Mark=Mark)
    write_file(out / PAGE, page.encode())
    write_file(out / JUNIT, card.to_junit())


def keep_unreadable_case(
    stop: UnreadableCaseError, target: Target, ignore: Sequence[str], out: Path
) -> InputError:
    """Store the case that ended the run, and return an error that also says where."""
    case = _with_iwad_in(out, stop.suite_case.case)
    with contextlib.closing(open_target("python")) as engine:
        return keep_unreadable(case, stop.error, [target, engine], ignore, out)


def _with_iwad_in(out: Path, case: Case) -> Case:
    """Write a suite case's IWAD, so that the finding can say where it is."""
    write_file(out / case.iwad.name, case.iwad.data)
    return replace(case, iwad=replace(case.iwad, path=out / case.iwad.name))


def export(suite_cases: Sequence[SuiteCase], out: Path) -> None:
    """A folder of WAD, demo and CSV for each case, the IWADs, and a manifest of them all."""
    for iwad in {suite_case.case.iwad for suite_case in suite_cases}:
        write_file(out / iwad.name, iwad.data)
    manifest = []
    for suite_case in suite_cases:
        name, case = suite_case.name, suite_case.case
        for file, data in PackedCase.of(case).contents().items():
            write_file(out / name / file, data)
        with replacing(out / name / "trace.csv") as csv:
            write_csv(suite_case.trace().rows, csv)
        manifest.append(
            {
                "name": name,
                "alias": suite_case.alias or None,
                "about": suite_case.about,
                "read": suite_case.read,
                "features": sorted(suite_case.features),
                "demo": f"{name}/{CASE_DEMO}",
                "iwad": case.iwad.name,
                "files": [f"{name}/{CASE_WAD}"],
                "deh": None if case.deh is None else f"{name}/{CASE_PATCH}",
                "gameversion": case.game_version.value,
                "complevel": case.complevel,
                "tics": case.demo.tics,
                "trace": f"{name}/trace.csv",
            }
        )
    write_file(out / "manifest.json", (json.dumps(manifest, indent=2) + "\n").encode())
