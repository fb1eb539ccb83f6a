"""Merging several small patches into one module, each behind a test of the selector."""

import ast
import copy
from collections.abc import Mapping
from typing import NamedTuple

SELECTOR = "PLANTED_BUG"


class Bug(NamedTuple):
    name: str
    story: str
    module: str
    old: str
    new: str


class PatchError(Exception):
    """A bug no longer fits the engine."""


class _Change(NamedTuple):
    """Some statements of a block of the original, and what a bug has in their place."""

    block: list[ast.stmt]
    start: int
    stop: int
    statements: list[ast.stmt]


def _text(value: object) -> object:
    if isinstance(value, list):
        return [_text(item) for item in value]
    return ast.dump(value) if isinstance(value, ast.AST) else value


def _change(old: list[ast.stmt], new: list[ast.stmt]) -> _Change:
    """The innermost run of statements that holds all the differences between two blocks."""
    start, old_stop, new_stop = 0, len(old), len(new)
    while start < min(old_stop, new_stop) and _text(old[start]) == _text(new[start]):
        start += 1
    while start < min(old_stop, new_stop) and _text(old[old_stop - 1]) == _text(new[new_stop - 1]):
        old_stop, new_stop = old_stop - 1, new_stop - 1
    if old_stop == new_stop == start + 1 and type(old[start]) is type(new[start]):
        before, after = vars(old[start]), vars(new[start])
        fields = [name for name in old[start]._fields if _text(before[name]) != _text(after[name])]
        if fields in (["body"], ["orelse"]) and before[fields[0]]:
            return _change(before[fields[0]], after[fields[0]])
    return _Change(old, start, old_stop, new[start:new_stop])


def _switch(number: int, change: _Change) -> ast.stmt:
    sound = change.block[change.start : change.stop]
    test = ast.Compare(ast.Name(SELECTOR), [ast.NotEq()], [ast.Constant(number)])
    match sound, change.statements:
        case [ast.AnnAssign(value=ast.expr() as right) as declaration], [
            ast.AnnAssign(value=ast.expr() as wrong)
        ]:
            # A name can be declared only once.
            merged = copy.copy(declaration)
            merged.value = ast.IfExp(test, right, wrong)
            return merged
    return ast.If(test, sound or [ast.Pass()], change.statements or [ast.Pass()])


def graft(source: str, bugs: Mapping[int, Bug]) -> str:
    """A module that behaves as if patched with the bug whose number is selected."""
    tree = ast.parse(source, type_comments=True)
    changes = {}
    for number, bug in bugs.items():
        if (count := source.count(bug.old)) != 1:
            raise PatchError(f"{bug.name}: {bug.old!r} occurs {count} times in {bug.module}.py")
        try:
            patched = ast.parse(source.replace(bug.old, bug.new), type_comments=True)
        except SyntaxError as error:
            raise PatchError(f"{bug.name}: {error}") from None
        change = changes[number] = _change(tree.body, patched.body)
        if change.start == change.stop and not change.statements:
            raise PatchError(f"{bug.name} changes no code")

    # From the end of each block, so that earlier positions stay valid.
    untouched: dict[int, int] = {}
    for number, change in sorted(changes.items(), key=lambda item: -item[1].start):
        if change.stop > untouched.get(id(change.block), change.stop):
            raise PatchError(f"{bugs[number].name} overlaps another bug")
        untouched[id(change.block)] = change.start
        change.block[change.start : change.stop] = [_switch(number, change)]

    header = 1 + sum(getattr(node, "module", "") == "__future__" for node in tree.body)
    tree.body.insert(header, ast.ImportFrom("ticdiff.engine.planted", [ast.alias(SELECTOR)], 0))
    return ast.unparse(ast.fix_missing_locations(tree)) + "\n"
