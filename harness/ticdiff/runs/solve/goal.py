"""What `solve` is asked for: conditions that must all hold on one tic, and a value to improve."""

import difflib
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from ticdiff.engine.core.fixed import UNIT
from ticdiff.errors import InputError
from ticdiff.formats.csv_numbers import FIXED_COLUMNS
from ticdiff.formats.trace import COLUMNS
from ticdiff.tricks.phrases import KEY_NAMES, WEAPON_NAMES

SPEED, DAMAGE = "speed", "damage"
GLIDES = ("glide", "skip-glide", "squeeze-glide")
POSSESSIONS = {
    **{name: ("keys", 1 << bit) for bit, name in enumerate(KEY_NAMES)},
    **{name: ("weapons", 1 << bit) for bit, name in enumerate(WEAPON_NAMES)},
}
"""By the type of the thing that gives it, a column and its bit."""

_OPERATORS: Mapping[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "have": lambda value, bit: bool(value & bit),
    "lack": lambda value, bit: not value & bit,
}
_CIRCLE = 2**32
_NEARNESS = 16 * UNIT
_NUMBER = r"(?:raw: *)?[-+]?(?:\d{1,12}(?:\.\d{0,20})?|\.\d{1,20})"
_TERMS = {
    "word": r"(exit|(?:skip[- ]|squeeze[- ])?glide)",
    "at": rf"at *\(? *({_NUMBER})(?: *, *| +)({_NUMBER}) *\)?",
    "line": r"(trigger|skip)(?: +line)? +(\d{1,9})",
    "possession": r"(have|lack) +([a-z-]+)",
    "extreme": r"(max|min)[ :]+(\w+)",
    "near": rf"(\w+) +near +({_NUMBER})",
    "comparison": rf"(\w+) *(<=|>=|==|!=|<|>|=) *({_NUMBER})",
}
_JOINT = r" *(?:(?:,|;|&&?| and ) *|$)"


class Condition(NamedTuple):
    column: str
    operator: str
    value: int

    def holds(self, value: int) -> bool:
        return _OPERATORS[self.operator](value, self.value)

    def shortfall(self, value: int) -> float:
        """How far a value is from meeting it: in map units, degrees or the column's own."""
        if self.holds(value):
            return 0
        if self.operator in ("!=", "have", "lack", "==") and unit_of(self.column) == 1:
            return min(abs(value - self.value), 1)
        return max(abs(value - self.value), 1) / unit_of(self.column)


class Best(NamedTuple):
    """`sense` is `max`, `min` or `near`."""

    column: str
    sense: str
    value: int = 0

    def score(self, value: int) -> int:
        """Lower is better."""
        if self.sense != "near":
            return -value if self.sense == "max" else value
        apart = abs(value - self.value)
        return min(apart, _CIRCLE - apart) if self.column == "angle" else apart


SOONEST = Best("tic", "min")


@dataclass
class Goal:
    text: str
    conditions: list[Condition] = field(default_factory=list)
    best: Best | None = None
    exit: bool = False
    glide: str = ""
    """One of `GLIDES`, if a gap must be passed."""
    triggered: set[int] = field(default_factory=set)
    """The lines that the player must have set off in the stretch."""
    skipped: set[int] = field(default_factory=set)

    @property
    def saves_time(self) -> bool:
        """Whether what followed the goal in the demo is to follow it again."""
        return self.exit or self.best == SOONEST

    @property
    def columns(self) -> set[str]:
        return {it.column for it in (*self.conditions, self.best) if it}


def unit_of(column: str) -> float:
    """The raw value of one map unit, one degree, or one."""
    if column == "angle":
        return _CIRCLE / 360
    return UNIT if column in FIXED_COLUMNS or column == SPEED else 1


def value_phrase(best: Best, score: int) -> str:
    amount = (-score if best.sense == "max" else score) / unit_of(best.column)
    number = f"{amount:.5f}".rstrip("0").rstrip(".")
    return f"{best.column} {number} off" if best.sense == "near" else f"{best.column} = {number}"


def parse_goal(texts: Iterable[str]) -> Goal:
    goal = Goal(", ".join(" ".join(text.split()) for text in texts))
    rest = goal.text.lower()
    if not rest.strip(", "):
        raise InputError("--goal", "it is empty")
    while rest:
        matches = ((kind, re.match(term + _JOINT, rest, re.ASCII)) for kind, term in _TERMS.items())
        kind, match = next((it for it in matches if it[1]), ("", None))
        if match is None:
            examples = "exit, glide, 'at 128 -64', 'x >= 100.5, y < 64' or 'max speed'"
            raise InputError("--goal", f"{rest[:60]!r} is not a goal such as {examples}")
        _add_term(goal, kind, *match.groups())
        rest = rest[match.end() :]
    if goal.exit and goal.best is None:
        goal.best = SOONEST
    return goal


def _add_term(goal: Goal, kind: str, *words: str) -> None:
    match kind, *words:
        case "word", "exit":
            goal.exit = True
        case "word", glide:
            goal.glide = glide.replace(" ", "-")
        case "at", x, y:
            for column, centre in ("x", _raw("x", x)), ("y", _raw("y", y)):
                goal.conditions.append(Condition(column, ">=", centre - _NEARNESS))
                goal.conditions.append(Condition(column, "<=", centre + _NEARNESS))
        case "line", verb, number:
            (goal.triggered if verb == "trigger" else goal.skipped).add(int(number))
        case "possession", verb, name:
            if name not in POSSESSIONS:
                raise InputError("--goal", f"{name!r} is none of {', '.join(POSSESSIONS)}")
            column, bit = POSSESSIONS[name]
            goal.conditions.append(Condition(column, verb, bit))
        case "comparison", column, sign, number:
            value = _raw(_known(column), number)
            if column == "angle" and sign[0] in "<>" and re.match("-|\\+?360(\\.0*)?$", number):
                cause = "an angle is from 0 to under 360; for one about east, use 'angle near 0'"
                raise InputError("--goal", cause)
            goal.conditions.append(Condition(column, "==" if sign == "=" else sign, value))
        case _ if goal.best:
            raise InputError("--goal", "only one value can be the best: use max, min or near once")
        case "extreme", sense, column:
            goal.best = Best(_known(column), sense)
        case "near", column, number:
            goal.best = Best(_known(column), "near", _raw(column, number))


def _known(column: str) -> str:
    known = (*COLUMNS, SPEED, DAMAGE)
    if column not in known:
        meant = "".join(f"; is it {it}?" for it in difflib.get_close_matches(column, known, 1))
        raise InputError("--goal", f"{column[:40]!r} is no column of a trace{meant}")
    return column


def _raw(column: str, text: str) -> int:
    """The nearest raw value, so that any five decimals that ticdiff prints name one exactly."""
    is_raw = text.startswith("raw:") or unit_of(column) == 1
    number = Fraction(text.removeprefix("raw:").strip())
    if is_raw and number.denominator != 1:
        raise InputError("--goal", f"{column} is a whole number here, and {text} is not")
    if is_raw:
        return int(number)
    limit, unit = (360, "degrees") if column == "angle" else (2**15, "map units")
    if abs(number) > limit:
        cause = f"{column} is in {unit}, and {text} is too many: a trace's value is raw:{text}"
        raise InputError("--goal", cause)
    if column == "angle":
        return round(number * _CIRCLE / limit) % _CIRCLE
    return round(number * UNIT)
