"""Where a difference comes from in a build's source, in words."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from ticdiff.compare.finding import Finding
from ticdiff.formats.crash import Frame, Stack
from ticdiff.formats.origin import CallDifference, FieldWrites, Write

_CALLERS = 2
_MOST_DRAWS = 6


def origin_rows(finding: Finding) -> Iterator[tuple[str, str]]:
    """Labelled entries of a description. A build goes by its role, as its path is long."""
    if not (origin := finding.origin):
        return
    roles = zip(finding.between or (), ("target", "reference"), strict=True)
    names = {name: role for name, role in roles if name.startswith("build:")}
    for field in origin.fields:
        yield "written", "\n".join(_field_lines(field, names))
    yield "rng calls", "\n".join(_draw_lines(origin.draws, names))
    for call in origin.calls:
        yield "calls", "\n".join(_call_lines(call, names))


def _frame(frame: Frame) -> str:
    return str(frame) if frame.line else frame.function


def _chain(stack: Stack, callers: int = _CALLERS) -> str:
    return " from ".join(map(_frame, stack[: 1 + callers]))


def _write(write: Write) -> str:
    return ("" if write.value is None else f"{write.value} ") + f"by {_chain(write.stack)}"


def _field_lines(field: FieldWrites, names: Mapping[str, str]) -> Iterator[str]:
    """Friction is the last to write most speeds, so the writes before it are told as well."""
    yield f"{field.field} of {field.object}" if field.object != "game" else field.field
    values = [[(it.tic, it.value) for it in writes] for writes in field.writes.values()]
    shared = _shared_beginning(values) if len(values) > 1 and field.field != "mover" else 0
    for name, writes in field.writes.items():
        if not writes:
            yield f"{names.get(name, name)} has not written it lately"
            continue
        *earlier, last = writes
        yield f"{names.get(name, name)}, last on tic {last.tic:,}: {_write(last)}"
        for write in reversed(earlier[shared:][-2:]):
            when = "before that" if write.tic == last.tic else f"on tic {write.tic:,}"
            yield f"  {when}: {_write(write)}"


def _shared_beginning(lists: Sequence[Sequence[object]]) -> int:
    columns = zip(*lists, strict=False)
    return sum(1 for _ in itertools.takewhile(lambda it: len(set(it)) == 1, columns))


def _draw_lines(draws: Mapping[str, Sequence[Stack]], names: Mapping[str, str]) -> Iterator[str]:
    """The draws that both sides begin with are only counted, if there are many."""
    shared = _shared_beginning([[it[0].function for it in stacks] for stacks in draws.values()])
    is_same = all(len(stacks) == shared for stacks in draws.values())
    skipped = max(shared - _MOST_DRAWS, 0) if is_same else max(shared - 1, 0)
    if skipped:
        yield f"after {skipped:,} by the same functions on both sides:"
    for name, stacks in draws.items():
        texts = (
            _chain(stack, _CALLERS if place == shared else 0)
            for place, stack in enumerate(stacks[skipped:], skipped)
        )
        runs = [(text, len([*run])) for text, run in itertools.groupby(texts)]
        listed = [text if count == 1 else f"{text} x{count}" for text, count in runs[:_MOST_DRAWS]]
        more = sum(count for _, count in runs[_MOST_DRAWS:])
        listed += [f"and {more:,} more"] * bool(more)
        yield f"{names.get(name, name)}: {', '.join(listed) or 'none'}"


def _call_lines(call: CallDifference, names: Mapping[str, str]) -> Iterator[str]:
    yield f"they part on tic {call.tic:,}" + (f", in {_chain(call.stack)}" if call.stack else "")
    yield from (f"{names.get(name, name)} {step}" for name, step in call.steps.items())
