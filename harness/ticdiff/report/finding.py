"""The page of one finding."""

from collections.abc import Iterable, Sequence

from ticdiff.case import Case
from ticdiff.compare.crash_description import crash_json
from ticdiff.compare.crash_site import crash_site
from ticdiff.compare.data_frames import PRESENT
from ticdiff.compare.description import (
    object_name,
    reached_exit,
    variation_phrase,
    what_it_was_doing,
)
from ticdiff.compare.deviation_description import deviation_rows
from ticdiff.compare.finding import LENGTH, Difference, Finding
from ticdiff.compare.origin_description import origin_rows
from ticdiff.compare.scope import Scope
from ticdiff.compare.verdict import Verdict
from ticdiff.compare.verdict_rules import ENGINE
from ticdiff.formats.boom_options import COMP_OPTIONS, default_options, free_options
from ticdiff.formats.trace import Ending
from ticdiff.report import finding_tables
from ticdiff.report.downloads import case_files, command_for
from ticdiff.report.explorer_data import packed_explorer_data
from ticdiff.report.readable_values import button_names, caption
from ticdiff.report.still_picture import still_picture
from ticdiff.report.templating import counted, path_argument, render
from ticdiff.report.trace_excerpt import Excerpt
from ticdiff.targets.base import Target
from ticdiff.tricks.phrases import EXIT_PHRASES, game_time
from ticdiff.tricks.tic_explanation import tic_sentences

_MOST_MESSAGE = 8000


def finding_page(
    finding: Finding,
    *,
    command: Sequence[str] = (),
    replay: Iterable[Target] = (),
    notes: Sequence[str] = (),
    tic_steps: Sequence[str] | None = None,
    scope: Scope | None = None,
    excerpt: Excerpt | None = None,
) -> str:
    """One offline HTML file about a finding of any verdict.

    `command` reproduces it. The targets in `replay` play the case again, to list the things
    around the first difference; without them the page shows what the finding holds. `tic_steps`
    tells the deciding tic, a sentence per step; by default the engine plays up to it and tells it.
    An `excerpt` that is at hand takes the place of `replay`.
    """
    excerpt = excerpt or Excerpt(finding, replay)
    still = still_picture(excerpt)
    first = finding.first
    values = first.values if first else {}
    kind, number = finding_tables.subject(excerpt)
    files = case_files(finding.case)
    program, verb, demo, *options = command_for(finding, files)
    return render(
        "finding.html",
        finding=finding,
        excerpt=excerpt,
        headline=_headline(finding),
        first_values={
            name: finding_tables.value_of(first.field, raw) for name, raw in values.items() if first
        },
        crash=crash_json(finding.traces[finding.target].crash),
        doing=what_it_was_doing(finding),
        related=[_what_differs(difference) for difference in finding.related],
        notes=[*notes, *finding.notes],
        standing=[*_variation_rows(finding), *deviation_rows(finding)],
        subject=f"{kind} {number}",
        values=finding_tables.values_around(excerpt),
        inputs=finding_tables.inputs_before(excerpt),
        tic_steps=_tic_steps(finding) if tic_steps is None else tic_steps,
        focus_option=" --{} {}".format(*focus) if (focus := _focus(finding)) else "",
        command=command,
        files=files,
        command_for_files=[program, verb, path_argument(demo), *options],
        scope=scope or Scope.of(finding),
        settings=_settings(finding),
        explorer_data=packed_explorer_data(excerpt),
        # For viewers that run no scripts, such as Jenkins's.
        still=still and still.svg(width=1000, height=520),
        origin=[*origin_rows(finding)],
        button_names=button_names,
        unit_caption=caption,
        end_of=_end_of,
    )


def _headline(finding: Finding) -> str:
    first = finding.first
    if finding.verdict is Verdict.AGREE:
        return f"No difference in {counted(finding.tics, 'tic')}"
    if site := finding.crash and crash_site(finding.crash):
        return f"Tic {finding.tics + 1:,}: {site.text}"
    if first is None:
        return f"No difference in {counted(finding.tics, 'tic')}, but the runs end differently"
    if first.field == LENGTH:
        shortest = min(finding.between or finding.traces, key=lambda n: finding.traces[n].tics)
        who = "the target" if shortest == finding.target else shortest
        return f"Tic {first.tic:,}: {who} has stopped"
    return f"Tic {first.tic:,}: {_what_differs(first)}"


def _what_differs(difference: Difference) -> str:
    if difference.field == PRESENT:
        return f"{object_name(difference)} is missing on one side"
    if difference.number is None:
        return f"{difference.field} differs"
    return f"{object_name(difference)} differs in {difference.field}"


def _variation_rows(finding: Finding) -> list[tuple[str, str]]:
    varied = variation_phrase(finding)
    return [("varied", f"only the target played {varied}")] if varied else []


def _tic_steps(finding: Finding) -> list[str]:
    first, engine = finding.first, finding.traces.get(ENGINE)
    # An engine that has just failed on this case would fail again, and take the page with it.
    if first is None or (engine and engine.ending is not Ending.FINISHED):
        return []
    return tic_sentences(finding.case, first.tic, _focus(finding))


def _focus(finding: Finding) -> tuple[str, int] | None:
    """Where the random index differs, the thing that differs beside it says more than the game."""
    differences = (finding.first, *finding.related)
    return next(((it.kind, it.number) for it in differences if it and it.number is not None), None)


def _settings(finding: Finding) -> dict[str, str]:
    case, demo = finding.case, finding.case.demo
    exits = EXIT_PHRASES[reached_exit(finding)]
    modes = {
        "altdeath" if demo.deathmatch > 1 else "deathmatch": demo.deathmatch,
        "no monsters": demo.no_monsters,
        "fast monsters": demo.fast,
        "respawning monsters": demo.respawn,
        "long tics": demo.long_tics,
        "DEHACKED lumps loaded": case.dehlump,
    }
    game = [f"skill {demo.skill + 1}", counted(len(demo.players), "player")]
    options = {"Port options": " ".join(demo.port_options)} if demo.port_options else {}
    return {
        **_rules(case),
        **options,
        "Game": ", ".join([*game, *(mode for mode, on in modes.items() if on)]),
        "Demo": f"{counted(demo.tics, 'tic')} ({game_time(demo.tics)}){exits}",
    }


def _rules(case: Case) -> dict[str, str]:
    if (options := case.demo.boom) is None:
        return {"Game version": case.game_version}
    usual = default_options(options.complevel)
    changed = [
        f"{'comp_' * (name in COMP_OPTIONS)}{name} {options.value(name):d}"
        for name in (*free_options(options.complevel), "air_control")
        if options.value(name) != usual.value(name)
    ]
    return {"Complevel": str(options.complevel), "Options": ", ".join(changed) or "the usual"}


def _end_of(message: str) -> str:
    """A program that floods its output says what matters last."""
    return message if len(message) <= _MOST_MESSAGE else "…" + message[-_MOST_MESSAGE:]
