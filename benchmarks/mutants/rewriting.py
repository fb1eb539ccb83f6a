"""Rewriting a C file so that it holds several mutants, each behind a call of the selector."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from tree_sitter import Node

from mutants.sites import ALWAYS, DELETED, NEVER, ONE_LESS, ONE_MORE, Site, child, text

# `mutant` notes that the mutant was reached with a different value, and says whether it is on.
DECLARATIONS = """\
extern unsigned char *mutant_on, *mutant_reached;
static inline int mutant(int number, int differs)
{ if (differs) mutant_reached[number] = 1; return mutant_on[number]; }
static inline int mutant_forces(int number, int value, int forced)
{ return mutant(number, value != forced) ? forced : value; }
#line 1
"""

_SIDE_EFFECTS = ("call_expression", "assignment_expression", "update_expression")
# With these, merely working out the other value could divide by zero or follow a null pointer.
_UNSAFE_TO_TRY = ("/", "&&", "||")


class Change(NamedTuple):
    site: Site
    replacement: str

    @property
    def name(self) -> str:
        operator = self.site.node.child_by_field_name("operator")
        return (
            f"{text(operator)} to {self.replacement or 'nothing'}" if operator else self.replacement
        )

    @property
    def place(self) -> tuple[int, int]:
        """The line and column, from 1, of the operator if there is one."""
        row, column = (self.site.node.child_by_field_name("operator") or self.site.node).start_point
        return row + 1, column + 1

    def mutated(self, code_of: Callable[[Node], str] = text) -> str:
        """The code that takes the site's place."""
        node, new = self.site.node, self.replacement
        if new in (ONE_MORE, ONE_LESS):
            return f"({text(node)} {'+' if new == ONE_MORE else '-'} 1)"
        if node.type in ("binary_expression", "assignment_expression"):
            return f"({code_of(child(node, 'left'))}) {new} ({code_of(child(node, 'right'))})"
        if node.type in ("unary_expression", "update_expression"):
            operand = f"({code_of(child(node, 'argument'))})"
            return new + operand if node.children[0] == child(node, "operator") else operand + new
        return {DELETED: ";", ALWAYS: "(1)", NEVER: "(0)"}.get(new, new)


def rewrite(source: bytes, changes: Mapping[int, Change]) -> bytes:
    """A file that behaves as if changed by the mutants that are on. The keys are their numbers."""
    original = source.decode("latin-1")
    numbers = {change.site.node: number for number, change in changes.items()}
    outermost_first = sorted(numbers, key=lambda node: (node.start_byte, -node.end_byte))

    def span(start: int, end: int, without: Node | None = None) -> str:
        pieces = []
        for node in outermost_first:
            if start <= node.start_byte and node.end_byte <= end and node != without:
                pieces += original[start : node.start_byte], switched(node)
                start = node.end_byte
        return "".join(pieces) + original[start:end]

    def switched(node: Node) -> str:
        number = numbers[node]
        change = changes[number]
        before = span(node.start_byte, node.end_byte, without=node)
        if change.replacement == DELETED:
            return f"{{ if (!mutant({number}, 1)) {before} }}"
        if change.replacement in (ALWAYS, NEVER):
            return f"(mutant_forces({number}, !!{before}, {change.mutated()}))"
        after = change.mutated(lambda part: span(part.start_byte, part.end_byte))
        can_try = change.replacement not in _UNSAFE_TO_TRY and not _has_side_effects(node)
        differs = f"({before}) != ({after})" if can_try else "1"
        return f"(mutant({number}, {differs}) ? ({after}) : ({before}))"

    return (DECLARATIONS + span(0, len(original))).encode("latin-1")


def _has_side_effects(node: Node) -> bool:
    return node.type in _SIDE_EFFECTS or any(map(_has_side_effects, node.named_children))


def selector(count: int) -> str:
    """The C that switches mutants on by the program's name, such as mutant-17+203.

    If a file of that name and ".switches" exists, it takes the name's place. Its first half says
    which mutants are on, a byte for each from 0, and its second is marked with those reached.
    """
    return f"""
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static unsigned char switches[2][{count} + 1];
unsigned char *mutant_on = switches[0], *mutant_reached = switches[1];

__attribute__((constructor)) static void select_mutants(void)
{{
    char path[8192] = "";
    if (readlink("/proc/self/exe", path, 4096) < 0)
        abort();
    char *next = strrchr(path, '/');
    int named = strncmp(next, "/mutant-", 8) == 0;
    for (next += 7; named && *next;) {{
        char *start = next + 1;
        unsigned long number = strtoul(start, &next, 10);
        named = next > start && number <= {count} && (*next == '+' || !*next);
        if (named)
            mutant_on[number] = 1;
    }}
    if (!named) {{
        fprintf(stderr, "%s: name it mutant-N or mutant-N+M, from 0 to {count}\\n", path);
        _exit(2);
    }}
    int shared = open(strcat(path, ".switches"), O_RDWR);
    if (shared >= 0) {{
        mutant_on = mmap(NULL, sizeof switches, PROT_READ | PROT_WRITE, MAP_SHARED, shared, 0);
        mutant_reached = mutant_on + sizeof switches[0];
        close(shared);
    }}
}}
"""
