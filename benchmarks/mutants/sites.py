"""The places in a C file at which one operator, constant or statement can be changed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter_c
from tree_sitter import Language, Node, Parser

from mutants.scope import OUTPUT

DELETED = "deleted"
ALWAYS, NEVER = "always", "never"
ONE_MORE, ONE_LESS = "plus 1", "minus 1"

_OPERATORS = {
    "binary_expression": {
        "<": ("<=", ">="),
        "<=": ("<", ">"),
        ">": (">=", "<="),
        ">=": (">", "<"),
        "==": ("!=",),
        "!=": ("==",),
        "+": ("-",),
        "-": ("+",),
        "*": ("/",),
        "/": ("*",),
        "%": ("/",),
        "<<": (">>",),
        ">>": ("<<",),
        "&": ("|",),
        "|": ("&",),
        "^": ("|",),
        "&&": ("||",),
        "||": ("&&",),
    },
    "assignment_expression": {
        "+=": ("-=",),
        "-=": ("+=",),
        "*=": ("/=",),
        "/=": ("*=",),
        "<<=": (">>=",),
        ">>=": ("<<=",),
        "&=": ("|=",),
        "|=": ("&=",),
        "^=": ("|=",),
    },
    "update_expression": {"++": ("--",), "--": ("++",)},
    "unary_expression": {"-": ("",), "!": ("",), "~": ("",)},
}
_STATEMENTS = ("expression_statement", "break_statement", "continue_statement", "return_statement")
# C wants a constant in these, so no selector fits.
_CONSTANT_PLACES = ("array_declarator", "sizeof_expression", "preproc_def")
_SWITCHED_OFF = re.compile(
    rb"^#if 0.*?^#(else|endif)|^#if 1|^#else\s*// UNUSED.*?^#endif|^#(ifdef|endif)[^\n]*",
    re.MULTILINE | re.DOTALL,
)


class Site(NamedTuple):
    node: Node
    function: str
    replacements: tuple[str, ...]
    """Operators, or the words above."""


def text(node: Node) -> str:
    assert node.text is not None
    return node.text.decode("latin-1")


def child(node: Node, field: str) -> Node:
    found = node.child_by_field_name(field)
    assert found is not None, f"{node.type} has no {field}"
    return found


def find_sites(source: bytes, functions: str = ".*") -> list[Site]:
    """Every site in the functions whose names match a pattern, in the order of the text."""
    # The parser does not preprocess. Blanking keeps every offset and line as it is in the file.
    live = _SWITCHED_OFF.sub(lambda found: re.sub(rb"[^\n]", b" ", found[0]), source)
    sites = []
    for node in Parser(Language(tree_sitter_c.language())).parse(live).root_node.children:
        if node.type == "function_definition" and re.fullmatch(functions, name := _name(node)):
            if node.has_error:
                raise ValueError(f"{name} cannot be parsed")
            sites += _sites_in(child(node, "body"), name)
    return sites


def _name(node: Node) -> str:
    return text(node) if node.type == "identifier" else _name(child(node, "declarator"))


def _sites_in(node: Node, function: str) -> Iterator[Site]:
    if node.type in _CONSTANT_PLACES or text(node).startswith("static"):
        return
    if node.type == "expression_statement" and OUTPUT.match(text(node)):
        return
    if replacements := _replacements(node):
        yield Site(node, function, replacements)
    label = node.child_by_field_name("value") if node.type == "case_statement" else None
    for part in node.named_children:
        if part != label:
            yield from _sites_in(part, function)


def _replacements(node: Node) -> tuple[str, ...]:
    assert node.parent is not None
    if node.type in _OPERATORS:
        return _OPERATORS[node.type].get(text(child(node, "operator")), ())
    if node.type == "number_literal":
        return ONE_MORE, ONE_LESS
    if node.type in ("true", "false"):
        return ("false",) if node.type == "true" else ("true",)
    if node.type == "parenthesized_expression" and node.parent.type == "if_statement":
        return ALWAYS, NEVER
    if node.type in _STATEMENTS and text(node) != ";":
        return () if node.type == "return_statement" and _is_last(node) else (DELETED,)
    return ()


def _is_last(node: Node) -> bool:
    """Whether the function ends after this statement, so that it would return no value."""
    assert node.parent is not None
    if node.parent.type == "function_definition":
        return True
    siblings = [
        it for it in node.parent.named_children if it.type not in ("comment", "else_clause")
    ]
    return (node.type == "else_clause" or node == siblings[-1]) and _is_last(node.parent)
