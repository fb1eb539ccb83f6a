"""From a difference in a `build:` to the lines of its source. docs/origins.md gives the method."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ticdiff.case import cut_case
from ticdiff.compare.finding import LENGTH, Finding
from ticdiff.compare.playing import by_label, plain_engine
from ticdiff.compare.verdict_rules import ENGINE
from ticdiff.formats.crash import Frame, Stack
from ticdiff.formats.origin import CallDifference, FieldWrites, Origin, Write
from ticdiff.targets.base import Target
from ticdiff.targets.ports.inspection.writes import Field, writes_to
from ticdiff.targets.ports.target import PortTarget
from ticdiff.targets.references import model_of

TICS_BEFORE = 350
"""How far back a last write, or an earlier difference in the calls, is looked for."""

_RANDOM_INDEX = Field("game", None, "rng")
_GENERATOR = re.compile(r"\w*Random\w*")


def locate(finding: Finding, targets: Iterable[Target]) -> Finding:
    """The finding with its `origin`, if its target is a build. `targets` are still open."""
    first, labelled = finding.first, by_label(targets)
    if not (first and finding.between) or first.field == LENGTH or finding.origin:
        return finding
    builds = {
        name: it
        for name in finding.between
        if isinstance(it := labelled.get(name), PortTarget) and it.can_be_inspected
    }
    if finding.target not in builds:
        return finding
    named = (Field(it.kind, it.number, it.field) for it in (first, *finding.related))
    fields = [field for field in named if field.name != _RANDOM_INDEX.name]
    earliest = max(first.tic - TICS_BEFORE, 1)
    writes = {name: _writes(it, finding, fields, earliest) for name, it in builds.items()}
    calls: tuple[CallDifference, ...] = ()
    if len(builds) == 2:
        from ticdiff.targets.ports.inspection.calls import first_differences

        calls = first_differences(builds, finding.case, first.tic, earliest)
    movers = _movers(builds, finding, fields, range(earliest, first.tic + 1))
    origin = Origin((*_by_field(fields, writes), *movers), _draws(finding, writes), calls)
    return replace(finding, origin=origin)


def _writes(
    build: PortTarget, finding: Finding, fields: Sequence[Field], earliest: int
) -> dict[Field, list[Write]]:
    """Watching is slow, so earlier tics are watched only for what the last did not write."""
    assert finding.first is not None
    case, tic = finding.case, finding.first.tic
    writes = writes_to(build, case, tic, dict.fromkeys([_RANDOM_INDEX, *fields], tic))
    unwritten = [field for field in fields if writes.get(field) == []]
    if unwritten and earliest < tic:
        writes |= writes_to(build, case, tic, dict.fromkeys(unwritten, earliest))
    return writes


def _by_field(
    fields: Sequence[Field], writes: Mapping[str, Mapping[Field, Sequence[Write]]]
) -> tuple[FieldWrites, ...]:
    def on_last_tic(all_writes: Sequence[Write]) -> tuple[Write, ...]:
        return tuple(it for it in all_writes if it.tic == all_writes[-1].tic)

    listed = (
        FieldWrites(
            field.kind if field.number is None else f"{field.kind} {field.number}",
            field.name,
            {name: on_last_tic(its[field]) for name, its in writes.items() if field in its},
        )
        for field in fields
    )
    return tuple(it for it in listed if it.writes)


def _movers(
    builds: Mapping[str, PortTarget], finding: Finding, fields: Sequence[Field], tics: range
) -> Iterator[FieldWrites]:
    from ticdiff.targets.ports.inspection.movers import writes_to_mover

    for number in (it.number or 0 for it in fields if it.name in ("floor", "ceiling")):
        writes = {
            name: tuple(writes_to_mover(build, finding.case, tics, number))
            for name, build in builds.items()
        }
        if any(writes.values()):
            yield FieldWrites(f"sector {number}", "mover", writes)


def _draws(
    finding: Finding, writes: Mapping[str, Mapping[Field, Sequence[Write]]]
) -> dict[str, tuple[Stack, ...]]:
    """The engine speaks for the authority's package, which is stripped."""
    assert finding.first is not None
    assert finding.between is not None
    draws = {
        name: tuple(filter(None, map(_caller, its[_RANDOM_INDEX])))
        for name, its in writes.items()
        if _RANDOM_INDEX in its
    }
    if (reference := finding.between[1]) not in draws:
        tic = finding.first.tic
        tics = range(0 if tic == 1 else tic, tic + 1)
        calls = plain_engine().random_calls(cut_case(finding.case, tic), tics)
        rules = ENGINE if finding.case.demo.boom else "vanilla"
        name = reference if reference in (model_of(finding.case), ENGINE) else rules
        draws[name] = tuple((Frame(ENGINE, 0, it.caller),) for it in calls)
    return draws


def _caller(write: Write) -> Stack:
    """Empty if the index was only reset."""
    if any("Clear" in frame.function for frame in write.stack[:1]):
        return ()
    return tuple(itertools.dropwhile(lambda it: _GENERATOR.fullmatch(it.function), write.stack))
