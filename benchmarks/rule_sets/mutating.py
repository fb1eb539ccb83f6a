"""The places in a Python module at which one operator, constant or statement can be changed."""

import ast
import copy
import re
from collections.abc import Iterator
from typing import NamedTuple

DELETED, DROPPED, FLIPPED = "deleted", "dropped", "flipped"
ALWAYS, NEVER = "always", "never"
STEPS = {"plus 1": 1, "minus 1": -1}

_OPERATORS = {
    "Lt": ("LtE", "GtE"),
    "LtE": ("Lt", "Gt"),
    "Gt": ("GtE", "LtE"),
    "GtE": ("Gt", "Lt"),
    "Eq": ("NotEq",),
    "NotEq": ("Eq",),
    "In": ("NotIn",),
    "NotIn": ("In",),
    "Is": ("IsNot",),
    "IsNot": ("Is",),
    "And": ("Or",),
    "Or": ("And",),
    "Add": ("Sub",),
    "Sub": ("Add",),
    "Mult": ("FloorDiv",),
    "FloorDiv": ("Mult",),
    "Mod": ("FloorDiv",),
    "LShift": ("RShift",),
    "RShift": ("LShift",),
    "BitAnd": ("BitOr",),
    "BitOr": ("BitAnd",),
    "BitXor": ("BitOr",),
}
SNAPSHOTS = re.compile(r"archive.*|_save|_restore")
"""The functions that no campaign runs."""
_OUTPUT = re.compile(r"[\w.]*\b(_?log|listener)\.|raise |assert |['\"]")
"""Statements that only tell of play, and docstrings."""


class Site(NamedTuple):
    node: ast.expr | ast.stmt
    function: ast.FunctionDef
    changes: tuple[str, ...]


def find_sites(module: ast.Module) -> Iterator[Site]:
    """Every site in the functions that play runs. Tables are left alone."""
    for top in module.body:
        for function in top.body if isinstance(top, ast.ClassDef) else [top]:
            if isinstance(function, ast.FunctionDef) and not SNAPSHOTS.fullmatch(function.name):
                for statement in function.body:
                    yield from _sites_in(statement, function)


def _sites_in(node: ast.AST, function: ast.FunctionDef) -> Iterator[Site]:
    if isinstance(node, ast.stmt) and _OUTPUT.match(ast.unparse(node)):
        return
    if changes := _changes(node, function):
        yield Site(node, function, changes)
    types = getattr(node, "annotation", None), getattr(node, "returns", None)
    for part in ast.iter_child_nodes(node):
        if part not in types and not isinstance(part, ast.arguments):
            yield from _sites_in(part, function)


def _changes(node: ast.AST, function: ast.FunctionDef) -> tuple[str, ...]:
    match node:
        case ast.Compare(ops=[op]) | ast.BinOp(op=op) | ast.BoolOp(op=op):
            return _OPERATORS.get(type(op).__name__, ())
        case ast.AugAssign(op=op):
            return (DELETED, *_OPERATORS.get(type(op).__name__, ()))
        case ast.UnaryOp():
            return (DROPPED,)
        case ast.Constant(value=bool()):
            return (FLIPPED,)
        case ast.Constant(value=int()):
            return tuple(STEPS)
        case ast.If() | ast.IfExp():
            return ALWAYS, NEVER
        case ast.Expr() | ast.Break() | ast.Continue() | ast.Return(value=None):
            return (DELETED,)
        case ast.Assign(targets=[ast.Attribute() | ast.Subscript(), *_]):
            # A field that is never set would only raise an error.
            return () if function.name == "__init__" else (DELETED,)
    return ()


def changed(node: ast.expr | ast.stmt, change: str) -> ast.expr | ast.stmt:
    """What stands in a node's place in the mutant. For an `if`, in that of its test."""
    if change == DELETED:
        return ast.Pass()
    if change in (ALWAYS, NEVER):
        return ast.Constant(change == ALWAYS)
    if change == DROPPED:
        is_not = isinstance(node.op, ast.Not)
        return ast.Call(ast.Name("bool"), [node.operand], []) if is_not else node.operand
    if change == FLIPPED or change in STEPS:
        return ast.Constant(not node.value if change == FLIPPED else node.value + STEPS[change])
    other, operator = copy.copy(node), getattr(ast, change)()
    if isinstance(other, ast.Compare):
        other.ops = [operator]
    else:
        other.op = operator
    return other


def switched(node: ast.expr | ast.stmt, change: str, number: int) -> ast.expr | ast.stmt:
    """The node as it is, or changed if the mutant of this number is on."""
    is_on, other = ast.parse(f"mutant({number})", mode="eval").body, changed(node, change)
    if change == ALWAYS:
        node.test = ast.BoolOp(ast.Or(), [is_on, node.test])
    elif change == NEVER:
        node.test = ast.BoolOp(ast.And(), [ast.UnaryOp(ast.Not(), is_on), node.test])
    elif isinstance(node, ast.stmt):
        return ast.If(is_on, [other], [node])
    else:
        return ast.IfExp(is_on, other, node)
    return node
