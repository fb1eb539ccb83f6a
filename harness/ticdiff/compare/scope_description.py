"""What was compared and what was left out, in words."""

import itertools
import textwrap
from collections.abc import Iterator

from ticdiff.compare.scope import KINDS, STATE_COLUMNS, Scope
from ticdiff.compare.wording import counted, labelled
from ticdiff.formats.trace import BOOM_COLUMNS, MASKED_DIGESTS

_MOST_FILES_NAMED = 8


def scope_phrases(scope: Scope) -> dict[str, list[str]]:
    """What was compared and what was left out, in words, for any kind of output."""
    return {"compared": _compared(scope), "left out": list(_left_out(scope)) or ["nothing"]}


def describe_scope(scope: Scope) -> str:
    return "\n".join(itertools.starmap(labelled, scope_rows(scope)))


def scope_rows(scope: Scope) -> Iterator[tuple[str, str]]:
    for label, phrases in scope_phrases(scope).items():
        lines = (
            textwrap.fill(it, 86, break_long_words=False, break_on_hyphens=False) for it in phrases
        )
        yield label, "\n".join(lines)


def _compared(scope: Scope) -> list[str]:
    if not scope.tics:
        return ["nothing"]
    columns = list(scope.columns)
    stored = {MASKED_DIGESTS.get(name, name) for name in columns}
    whole = STATE_COLUMNS + BOOM_COLUMNS * (not stored.isdisjoint(BOOM_COLUMNS))
    if stored.issuperset(whole):
        columns = [f"all {len(whole)} columns", *(name for name in columns if name not in whole)]
    players = _players([str(player) for player in sorted(scope.players)])
    files = [f"files: {_some_of(list(scope.files))}"] if scope.files else []
    return [", ".join(columns), f"{players}; {counted(scope.tics, 'tic')}", *files]


def _left_out(scope: Scope) -> Iterator[str]:
    groups: dict[tuple[str, str, int], list[str]] = {}
    for (kind, why, name), count in scope.left_out.items():
        groups.setdefault((kind, why, count), []).append(name)
    for (kind, why, count), names in sorted(groups.items(), key=lambda it: KINDS.index(it[0][0])):
        if kind in ("columns", "players"):
            what = ", ".join(names) if kind == "columns" else _players(names)
            if count < scope.cases:
                what += f" (in {count:,} of {counted(scope.cases, 'case')})"
        else:
            what = _some_of(names) if all(names) else counted(count, kind.removesuffix("s"))
        yield f"{why}: {what}"


def _players(numbers: list[str]) -> str:
    return f"player{'s' * (len(numbers) > 1)} {', '.join(numbers)}" if numbers else "no player"


def _some_of(names: list[str]) -> str:
    more = len(names) - _MOST_FILES_NAMED
    return ", ".join(names[:_MOST_FILES_NAMED]) + (f" and {more:,} more" if more > 0 else "")
