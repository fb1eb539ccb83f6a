"""A finding in words."""

import functools
import itertools
import re
import shlex
import textwrap
from collections.abc import Iterable, Iterator, Mapping

from ticdiff.case import Case, rules_name
from ticdiff.compare.crash_description import crash_rows, crash_summary, sanitiser_rows
from ticdiff.compare.data_frames import PRESENT
from ticdiff.compare.deviation_description import deviation_rows
from ticdiff.compare.finding import LENGTH, Difference, Finding, RandomDraw
from ticdiff.compare.origin_description import origin_rows
from ticdiff.compare.scope import Scope
from ticdiff.compare.scope_description import scope_rows
from ticdiff.compare.step_names import step_phrases
from ticdiff.compare.verdict import Verdict
from ticdiff.compare.wording import counted, labelled
from ticdiff.formats.csv_numbers import FIXED_COLUMNS, FRACUNIT
from ticdiff.formats.csv_reader import OutsideTrace
from ticdiff.formats.trace import DIGESTS, Ending, Trace

_MOST_SETTINGS_NAMED = 4
_NO_DRIFT = "never more than one map unit off"
_COMMAND_TAIL = re.compile(r"^(cmd:.+?)\s+(?:-|\S*\{).*", re.DOTALL)
_SHARED_THING_TYPES = 145


def wad_records(case: Case) -> list[dict[str, str]]:
    """The name and hash of each WAD, the IWAD first."""
    return [
        {"role": "file" if position else "iwad", "name": wad.name, "sha256": wad.sha256}
        for position, wad in enumerate((case.iwad, *case.files))
    ]


def trace_reached_exit(trace: Trace) -> bool | None:
    """Whether a run got to an intermission or a text screen. None if its trace cannot tell."""
    if "game_state" not in trace.rows.columns or not len(trace.rows):
        return None
    column = trace.rows.columns.index("game_state")
    return any(chunk[:, column].any() for chunk in trace.rows.chunks())


def reached_exit(finding: Finding) -> bool | None:
    """Whether the demo reaches an exit, going by the reference that played most of it."""
    names = sorted(finding.references, key=lambda name: -finding.traces[name].tics)
    answers = (trace_reached_exit(finding.traces[name]) for name in (*names, finding.target))
    return next((answer for answer in answers if answer is not None), None)


def variation_phrase(finding: Finding) -> str:
    """What the port under test was given and its references were not: `drawing, with fov 120`."""
    case = finding.case
    given = [f"{name} {value}" for name, value in case.settings]
    if len(given) > _MOST_SETTINGS_NAMED:
        given = [counted(len(given), "setting")]
    given += ["your options"] * bool(finding.target_options)
    phrases = ["drawing" * case.drawing, f"with {' and '.join(given)}" * bool(given)]
    return ", ".join(filter(None, phrases))


def short_names(finding: Finding) -> dict[str, str]:
    """Names fit for a sentence: a command is known well enough by its first words."""
    short = {name: _COMMAND_TAIL.sub(r"\1", name) for name in finding.traces}
    if varied := variation_phrase(finding):
        short |= {f"{finding.target}#2": finding.target} if f"{finding.target}#2" in short else {}
        short[finding.target] += f" ({varied})"
    return short if len(set(short.values())) == len(short) else {name: name for name in short}


def format_value(field: str, raw: int | None) -> str:
    """A raw value, and what it is in map units or degrees."""
    if raw is None:
        return "-"
    if field in FIXED_COLUMNS:
        return f"{raw} ({raw / FRACUNIT:.5f})"
    if field == "angle":
        return f"{raw} ({raw * 360 / 2**32:.4f} degrees)"
    if field in ("flags", "flags2", "flat", "seeds_v1", *DIGESTS):
        return f"{raw & 0xFFFFFFFF:#010x}"
    return str(raw)


@functools.cache
def thing_types() -> dict[int, str]:
    """Their names, by their place in mobjinfo."""
    from ticdiff.engine.core.definitions import Definitions

    return {number: kind.name for number, kind in enumerate(Definitions().things)}


def thing_name(difference: Difference) -> str | None:
    if (kind := difference.thing_type) is None:
        return None
    return thing_types().get(kind) or _boom_thing_types().get(kind)


@functools.cache
def _boom_thing_types() -> dict[int, str]:
    """Those that every port numbers alike. It is otherwise with the types that patches add."""
    from ticdiff.engine.rules.boom.patching import boom_definitions
    from ticdiff.formats.boom_options import MBF21, default_options

    things = boom_definitions((), default_options(MBF21), False).things
    return {number: kind.name for number, kind in enumerate(things[:_SHARED_THING_TYPES])}


def object_name(difference: Difference) -> str:
    """What differs, with a thing's kind: `thing 12 (imp)`."""
    kind = thing_name(difference)
    return f"{difference.object} ({kind})" if kind else difference.object


def _what_differs(difference: Difference) -> str:
    if difference.field == LENGTH:
        return "one trace has ended"
    if difference.field == PRESENT:
        return f"{object_name(difference)} has a row in only one trace"
    if difference.kind == "game":
        return f"{difference.field} differs"
    return f"{difference.field} of {object_name(difference)} differs"


def headline(finding: Finding, names: Mapping[str, str] | None = None) -> str:
    """The finding in one line, without its verdict."""
    first, verdict = finding.first, finding.verdict
    names, tics = names or short_names(finding), counted(finding.tics, "tic")
    if verdict is Verdict.AGREE or finding.between is None:
        references = " and ".join(names[name] for name in finding.references)
        return f"{names[finding.target]} equals {references} for {tics}"
    target, reference = (names[name] for name in finding.between)
    if verdict in (Verdict.CRASH, Verdict.TIMEOUT):
        failed = "crashed" if verdict is Verdict.CRASH else "timed out"
        before = "" if first is None or first.field == LENGTH else _before_death(first)
        return f"{target} {failed} after {tics}{crash_summary(finding.crash)}{before}"
    if verdict is Verdict.UNSUPPORTED:
        return f"equal for {tics}; then {target} lacks {finding.cause}"
    if first is None or first.field == LENGTH:
        where = " and ".join(_ended(names[n], finding.traces[n]) for n in finding.between)
    else:
        where = f"{target} leaves {reference} on tic {first.tic:,}: {_what_differs(first)}"
    return f"{where} ({finding.cause})" if finding.cause else where


def _before_death(first: Difference) -> str:
    return f"; before that, on tic {first.tic:,}, {_what_differs(first)}"


def what_it_was_doing(finding: Finding) -> tuple[str, ...]:
    """The rarest steps that the objects which differ took on that tic, in words."""
    return step_phrases(finding.symptom.steps) if finding.symptom else ()


def _ended(name: str, trace: Trace) -> str:
    how = "ends" if trace.ending is Ending.FINISHED else f"stops ({trace.ending})"
    return f"{name} {how} after {counted(trace.tics, 'tic')}"


def describe(finding: Finding, scope: Scope | None = None) -> str:
    """The whole result as plain text. The first line is the verdict and the headline."""
    rows = [*difference_rows(finding, short_names(finding))]
    rows += _context_rows(finding, scope or Scope.of(finding))
    return "\n".join(
        [f"{finding.verdict}: {headline(finding)}", *itertools.starmap(labelled, rows)]
    )


def _wrapped(words: Iterator[str] | tuple[str, ...]) -> str:
    return textwrap.fill(", ".join(words), 86)


def _values(difference: Difference, names: Mapping[str, str]) -> str:
    width = max(len(names[name]) for name in difference.values)
    return "\n".join(
        f"{names[name]:{width}}  {format_value(difference.field, value)}"
        for name, value in difference.values.items()
    )


def difference_rows(finding: Finding, names: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Labelled entries on what differs. `names` are what the traces are called in them."""
    first = finding.first
    if first and first.field != LENGTH:
        yield "values", _values(first, names)
        if others := tuple(name for name in first.fields if name != first.field):
            yield "also", _wrapped(others)
    for difference in finding.related:
        yield "same tic", f"{_what_differs(difference)}\n{_values(difference, names)}"
    if doing := what_it_was_doing(finding):
        yield "doing", _wrapped(doing)
    if finding.origin:
        yield from origin_rows(finding)
    elif finding.callers:
        runs = itertools.groupby(finding.callers, key=lambda caller: caller.by)
        yield "rng calls", _wrapped(it for by, own in runs for it in _draw_words(by, own))
    elif first and "rng" in first.fields:
        yield "rng calls", "the engine draws no random number on this tic"
    if finding.verdict is Verdict.MISMATCH and _has_outside_position(finding):
        tic = finding.drift_tic
        yield "drift", f"more than one map unit off first on tic {tic:,}" if tic else _NO_DRIFT
    yield from deviation_rows(finding, names)
    if finding.cause and finding.message:
        yield "cause", f"{finding.cause}: {finding.message}"
    for name, trace in finding.traces.items():
        if trace.ending in (Ending.CRASH, Ending.TIMEOUT):
            when = counted(trace.tics, "tic")
            yield trace.ending, f"{names[name]}, after {when}: {trace.message.strip()}"
            yield from crash_rows(trace.crash) if name == finding.target else ()
    yield from sanitiser_rows(finding.traces[finding.target].sanitiser_notes)


def _draw_words(by: str, draws: Iterable[RandomDraw]) -> list[str]:
    lengths = ((name, len(list(run))) for name, run in itertools.groupby(it.name for it in draws))
    first, *others = (name if count == 1 else f"{name} x{count}" for name, count in lengths)
    return [f"{by}: {first}" if by else first, *others]


def _has_outside_position(finding: Finding) -> bool:
    is_outside = isinstance(finding.traces[finding.target], OutsideTrace)
    return is_outside and any(axis in finding.compared for axis in ("x", "y", "z"))


def _context_rows(finding: Finding, scope: Scope) -> Iterator[tuple[str, str]]:
    case = finding.case
    exits = {True: "reaches an exit", False: "reaches no exit", None: "exit unknown"}
    yield "demo", f"{case.name}: {counted(case.demo.tics, 'tic')}, {exits[reached_exit(finding)]}"
    for record in wad_records(case):
        yield record["role"], f"{record['name']}  sha256 {record['sha256']}"
    yield "version", rules_name(case) + (", with a DeHackEd patch" if case.deh else "")
    if finding.target_options:
        yield "options", shlex.join(finding.target_options)
    yield from scope_rows(scope)
    for note in finding.notes:
        yield "note", note
