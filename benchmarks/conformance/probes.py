"""A copy of the package whose engine reports what it does, for choosing the suite's cases.

Every block, every flag test and every comparison gets probes. A comparison of numbers has three:
below, equal and above. A case that meets the "equal" one can tell `<` from `<=`.
"""

import ast
import shutil
from pathlib import Path

import ticdiff

_SKIPPED = {
    "__init__.py",
    "tables.py",
    "labels.py",
    "playback.py",
    "snapshot.py",
    "patching.py",
    "repairs.py",
}
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_STATES = 1024

_RUNTIME = """\
from typing import Final

from mypy_extensions import i64

SITES: Final = {sites!r}.split()
_seen: Final[list[bool]] = [False] * len(SITES)
FRESH: Final[list[int]] = []


def reset() -> None:
    _seen[:] = [False] * len(SITES)
    FRESH.clear()


def probe_hit(probe: i64) -> None:
    if not _seen[probe]:
        _seen[probe] = True
        FRESH.append(probe)


def probe_test(probe: i64, outcome: bool) -> bool:
    probe_hit(probe + 1 if outcome else probe)
    return outcome


def probe_order(probe: i64, left: i64, right: i64) -> i64:
    sign: i64 = -1 if left < right else 1 if left > right else 0
    probe_hit(probe + 1 + sign)
    return sign
"""


class _Prober(ast.NodeTransformer):
    def __init__(self, module: str, sites: list[str]) -> None:
        self._module, self._sites, self._function = module, sites, ""

    def _call(self, name: str, outcomes: int, *arguments: ast.expr) -> ast.Call:
        first = ast.Constant(len(self._sites))
        self._sites += [f"{self._module}.{self._function}"] * outcomes
        return ast.Call(ast.Name(name, ast.Load()), [first, *arguments], [])

    def _mark(self, block: list[ast.stmt]) -> list[ast.stmt]:
        return [ast.Expr(self._call("probe_hit", 1)), *block]

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer, self._function = self._function, node.name.strip("_")
        self.generic_visit(node)
        if not isinstance(node.body[-1], ast.Expr | ast.Raise) or len(node.body) > 2:
            node.body = self._mark(node.body)
        self._function = outer
        return node

    def visit_If(self, node: ast.If) -> ast.AST:
        self.generic_visit(node)
        if self._function:
            node.test = self._flag_test(node.test)
            node.body, node.orelse = self._mark(node.body), self._mark(node.orelse)
        return node

    def _flag_test(self, test: ast.expr) -> ast.expr:
        match test:
            case ast.BoolOp():
                test.values = [self._flag_test(value) for value in test.values]
            case ast.UnaryOp(op=ast.Not()):
                test.operand = self._flag_test(test.operand)
            case ast.BinOp(op=ast.BitAnd()):
                truth = ast.Call(ast.Name("bool", ast.Load()), [test], [])
                return self._call("probe_test", 2, truth)
        return test

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if not self._function:
            return node
        if all(isinstance(op, _ORDERINGS) for op in node.ops) and _is_repeatable(node):
            sides = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
            parts: list[ast.expr] = [
                ast.Compare(self._call("probe_order", 3, left, right), [op], [ast.Constant(0)])
                for left, op, right in sides
            ]
            return parts[0] if len(parts) == 1 else ast.BoolOp(ast.And(), parts)
        if isinstance(node.ops[0], ast.Eq | ast.NotEq | ast.In | ast.NotIn):
            return self._call("probe_test", 2, node)
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST | list[ast.stmt]:
        """Entering one of the game's states is a probe too: it tests a row of their table."""
        self.generic_visit(node)
        target = ast.unparse(node.targets[0])
        if target in ("thing.state", "psprite.state") and ast.unparse(node.value) == "state":
            return [node, *ast.parse("probe_hit(state.number)").body]
        return node


def _is_repeatable(node: ast.Compare) -> bool:
    """Whether the middle of `a < b < c` may be evaluated twice."""
    middle = (part for side in node.comparators[:-1] for part in ast.walk(side))
    return not any(isinstance(part, ast.Call | ast.NamedExpr) for part in middle)


def write_probed_copy(root: Path) -> None:
    """Put the copy into `root`, from where it can be imported in place of the package."""
    package = root / "ticdiff"
    shutil.copytree(
        Path(ticdiff.__file__).parent, package, ignore=shutil.ignore_patterns("*.so", "__pycache__")
    )
    sites = ["state"] * _STATES
    for path in sorted((package / "engine").rglob("*.py")):
        if path.name not in _SKIPPED:
            tree = _Prober(path.stem, sites).visit(ast.parse(path.read_text()))
            imports = (n for n, it in enumerate(tree.body) if isinstance(it, ast.ImportFrom))
            line = "from ticdiff.engine.probes import probe_hit, probe_order, probe_test"
            tree.body.insert(next(imports, 0) + 1, ast.parse(line).body[0])
            path.write_text(ast.unparse(ast.fix_missing_locations(tree)))
    (package / "engine/probes.py").write_text(_RUNTIME.format(sites=" ".join(sites)))
