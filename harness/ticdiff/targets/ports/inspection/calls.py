"""Where the calls of two builds, or their results, first differ."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ticdiff.case import Case
from ticdiff.formats.crash import Frame, Stack
from ticdiff.formats.origin import CallDifference
from ticdiff.targets.ports.inspection.functions import Function, game_functions
from ticdiff.targets.ports.inspection.records import MOST_FUNCTIONS, Kind, ProbeRecord, inspect
from ticdiff.targets.ports.target import PortTarget

_TICKERS = ("G_Ticker", "P_Ticker", "WI_Ticker", "F_Ticker", "P_SetupLevel")
"""Calls outside these read the keyboard or draw, and differ without harm."""
_ARITHMETIC = ("m_fixed.c", "m_bbox.c")
"""A renderer calls these too often to follow."""
_SHARED_WITH_SOUND = re.compile(r"tables\.c|.*deh.*")
"""What plays depends on where the listener is, and on what was playing."""
_COSMETIC_RANDOM = re.compile(r"M_Random|Crispy_\w*Random")
_RANDOM = "P_Random"
"""Boom's descendants draw cosmetic numbers from this too, so its results are not compared."""


class _Call(NamedTuple):
    function: Function
    site: int
    """The offset of the instruction that made it."""
    caller: "_Call | None"


class _Step(NamedTuple):
    """A call is made, or returns."""

    tic: int
    call: _Call
    is_return: bool
    values: tuple[int, ...]

    @property
    def compared(self) -> tuple[object, ...]:
        return self.tic, self.call.function.name, self.is_return, self.values


def first_differences(
    targets: Mapping[str, PortTarget], case: Case, tic: int, earliest: int
) -> tuple[CallDifference, ...]:
    """On a tic, and before it from `earliest` on."""
    ours, theirs = (game_functions(it.port.program, it.port.build_id) for it in targets.values())
    names = [
        name
        for name in ours.keys() & theirs.keys()
        if ours[name].address and theirs[name].address
        if not _COSMETIC_RANDOM.fullmatch(name)
        if not _SHARED_WITH_SOUND.fullmatch(ours[name].file)
        if not (case.drawing and ours[name].file in _ARITHMETIC)
    ]
    sides = [_comparable(a, b, sorted(names)) for a, b in ((ours, theirs), (theirs, ours))]
    found = []
    for tics in filter(None, (range(earliest, tic), range(tic, tic + 1))):
        logs = [
            inspect(target, case, tics, functions=[*functions]) if functions else []
            for target, functions in zip(targets.values(), sides, strict=True)
        ]
        if pair := _first_unequal(logs, sides):
            found.append(_described(dict(zip(targets, pair, strict=True)), targets))
    return tuple(found)


def _comparable(
    ours: Mapping[str, Function], theirs: Mapping[str, Function], names: Sequence[str]
) -> dict[int, Function]:
    """By address. Of a function whose signature has changed, only the call itself is compared."""
    functions = {}
    for name in names[:MOST_FUNCTIONS]:
        it, other = ours[name], theirs[name]
        kinds = [[(v.size, v.is_pointer) for v in each.arguments] for each in (it, other)]
        functions[it.address or 0] = it._replace(
            arguments=it.arguments if kinds[0] == kinds[1] else (),
            result=it.result if it.result == other.result and name != _RANDOM else None,
            may_be_inlined=it.may_be_inlined or other.may_be_inlined,
        )
    return functions


def _steps(records: Sequence[ProbeRecord], functions: Mapping[int, Function]) -> Iterator[_Step]:
    under_way: list[tuple[_Call, bool]] = []
    for kind, tic, address, (first, *registers) in records:
        if kind == Kind.CALL:
            caller, in_ticker = under_way[-1] if under_way else (None, False)
            call = _Call(functions[address], first, caller)
            under_way.append((call, in_ticker := in_ticker or call.function.name in _TICKERS))
            passed = zip(call.function.arguments, registers, strict=False)
            values = tuple(it.read(register) for it, register in passed if not it.is_pointer)
        else:
            call, in_ticker = under_way.pop()
            values = (call.function.result.read(first),) if call.function.result else ()
        if in_ticker:
            yield _Step(tic, call, kind == Kind.RETURN, values)


def _first_unequal(
    logs: Sequence[Sequence[ProbeRecord]], sides: Sequence[Mapping[int, Function]]
) -> tuple[_Step, _Step] | None:
    """A call that only one build makes is no difference if the other may have inlined it."""
    ours, theirs = ([*_steps(log, side)] for log, side in zip(logs, sides, strict=True))
    while True:
        pairs = zip(ours, theirs, strict=False)
        pair = next(((a, b) for a, b in pairs if a.compared != b.compared), None)
        if pair is None or (pair[0].compared[:3] == pair[1].compared[:3] and pair[0].is_return):
            return pair
        called = [it.call.function for it in pair if not it.is_return]
        if not (doubtful := {it.name for it in called if it.may_be_inlined}):
            return pair
        ours, theirs = (
            [it for it in steps if it.call.function.name not in doubtful]
            for steps in (ours, theirs)
        )


def _described(steps: Mapping[str, _Step], targets: Mapping[str, PortTarget]) -> CallDifference:
    name, step = next(iter(steps.items()))
    stack = _stack(step.call, targets[name])
    return CallDifference(
        step.tic,
        stack if step.is_return else stack[1:],
        {name: _in_words(step, targets[name]) for name, step in steps.items()},
    )


def _stack(call: _Call | None, target: PortTarget) -> Stack:
    """A function that ends in a jump to the next has left no place that it was called from."""
    calls = []
    while call:
        calls.append(call)
        call = call.caller
    sites = target.symboliser.own_stacks([[it.site] for it in calls])
    frames = [_unplaced(calls[0].function)]
    for call, site in zip(calls, sites, strict=True):
        frames += site
        if call.caller and not (site and site[-1].function == call.caller.function.name):
            frames.append(_unplaced(call.caller.function))
    return tuple(frames)


def _unplaced(function: Function) -> Frame:
    return Frame("", 0, function.name, function.file, own=True)


def _in_words(step: _Step, target: PortTarget) -> str:
    function = step.call.function
    if step.is_return:
        if function.result and function.result.is_pointer:
            return "returns a pointer" if step.values[0] else "returns NULL"
        return " ".join(["returns", *map(str, step.values)])
    names = (it.name for it in function.arguments if not it.is_pointer)
    arguments = ", ".join(f"{name}={it}" for name, it in zip(names, step.values, strict=True))
    [site] = target.symboliser.own_stacks([[step.call.site]])
    return f"calls {function.name}({arguments})" + (f" at {site[0].place}" if site else "")
