"""The page of one finding."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from ticdiff.case import Case
from ticdiff.compare.finding import LENGTH, PRESENT, Finding
from ticdiff.report import names, tables, units
from ticdiff.report.downloads import case_files
from ticdiff.report.drawing import Drawing
from ticdiff.report.excerpt import Excerpt
from ticdiff.report.pages import counted, render
from ticdiff.report.scene import packed_scene
from ticdiff.targets.base import Target

_MOST_MESSAGE = 8000
_MOST_STILL_LINES = 4000
_STILL_TICS = 350


def finding_page(
    finding: Finding,
    *,
    command: Sequence[str] = (),
    replay: Iterable[Target] = (),
    notes: Sequence[str] = (),
    account: Sequence[str] = (),
) -> str:
    """One offline HTML file about a finding of any verdict.

    `command` reproduces it. The targets in `replay` play the case again, to list the things
    around the first difference; without them the page shows what the finding holds. `account`
    tells the deciding tic, a sentence per step.
    """
    excerpt = Excerpt(finding, replay)
    first = finding.first
    values = first.values if first else {}
    kind, number = tables.subject(excerpt)
    return render(
        "finding.html",
        finding=finding,
        excerpt=excerpt,
        headline=_headline(finding),
        first_values={
            name: tables.value_of(first.field, raw) for name, raw in values.items() if first
        },
        notes=[*notes, *finding.notes],
        subject=f"{kind} {number}",
        values=tables.values_around(excerpt),
        inputs=tables.inputs_before(excerpt),
        account=account,
        command=command,
        files=case_files(finding.case),
        settings=_settings(finding.case),
        scene=packed_scene(excerpt),
        still=_still(excerpt),
        button_names=names.button_names,
        unit_caption=units.caption,
        end_of=_end_of,
    )


def _headline(finding: Finding) -> str:
    first = finding.first
    if first is None:
        played = f"after {finding.tics:,} tics"
        if finding.verdict.exit_code == 0:
            return f"No difference in {finding.tics:,} tics"
        return f"{finding.cause or finding.verdict.capitalize()} {played}"
    subject = "the game" if first.number is None else first.object
    if first.thing_type in names.thing_types():
        subject += f" ({names.thing_types()[first.thing_type]})"
    if first.field == LENGTH:
        shortest = min(finding.between or finding.traces, key=lambda n: finding.traces[n].tics)
        who = "the target" if shortest == finding.target else shortest
        return f"Tic {first.tic:,}: {who} has stopped"
    if first.field == PRESENT:
        return f"Tic {first.tic:,}: {subject} is missing on one side"
    return f"Tic {first.tic:,}: {subject} differs in {first.field}"


def _settings(case: Case) -> dict[str, str]:
    demo = case.demo
    modes = {
        "altdeath" if demo.deathmatch > 1 else "deathmatch": demo.deathmatch,
        "no monsters": demo.no_monsters,
        "fast monsters": demo.fast,
        "respawning monsters": demo.respawn,
        "long tics": demo.long_tics,
        "DEHACKED lumps loaded": case.dehlump,
    }
    game = [f"skill {demo.skill + 1}", counted(len(demo.players), "player")]
    return {
        "Game version": case.game_version,
        "Game": ", ".join([*game, *(mode for mode, on in modes.items() if on)]),
        "Demo": f"{counted(demo.tics, 'tic')} ({units.game_time(demo.tics)})",
    }


def _end_of(message: str) -> str:
    """A program that floods its output says what matters last."""
    return message if len(message) <= _MOST_MESSAGE else "…" + message[-_MOST_MESSAGE:]


def _still(excerpt: Excerpt) -> Markup | None:
    """The map and the paths, for viewers that run no scripts, such as Jenkins's."""
    if excerpt.level is None or len(excerpt.level.lines) > _MOST_STILL_LINES:
        return None
    drawing = Drawing(excerpt.level, "Each trace's path up to the first difference")
    entered = max(tic for tic in excerpt.map_names if tic <= excerpt.focus)
    tics = range(max(entered, excerpt.focus - _STILL_TICS), excerpt.focus + 1)
    for series, name in enumerate(excerpt.finding.traces):
        rows = excerpt.rows(name, "player", tics)
        if rows is None or not {"x", "y"} <= set(rows.columns):
            continue
        for _, own in rows.by_number("player"):
            positions = zip(own["x"] / units.FRACUNIT, own["y"] / units.FRACUNIT, strict=True)
            route = [position for position in positions if any(position)] or [(0, 0)]
            drawing.path(route, series).box(route[-1], series=series)
    return drawing.svg(width=1000, height=520)
