"""Making the copy of the engine that marks its branches and holds the mutants."""

import ast
import random
import re
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

from mutants import Mutant
from planted import ENGINE, ROOT, compile_copy, copy_project

from rule_sets import Branch, Sites, level_of
from rule_sets.mutating import ALWAYS, NEVER, SNAPSHOTS, changed, find_sites, switched

_IMPORT = "from ticdiff.engine.marks import mark_branch, mutant"
_MARKS = """\
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

MARKS: Final = vec[i64]([0] * {count})
"The first is the number of the mutant that is on. Each other is 1 if its site has been reached."


def mark_branch(site: i64) -> None:
    MARKS[site] = 1


def mutant(site: i64) -> bool:
    MARKS[site] = 1
    return MARKS[0] == site
"""
_ERROR = re.compile(rf"^{ENGINE.as_posix()}/(\S+\.py):(\d+): error", re.MULTILINE)
_WAYS = {ast.If: ("true", "false"), ast.For: ("entered", "ended"), ast.While: ("entered", "ended")}


class _Switcher(ast.NodeTransformer):
    def __init__(self, chosen: dict[ast.AST, Mutant]) -> None:
        self._chosen = chosen

    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        it = self._chosen.get(node)
        return switched(node, it.change, it.number) if it else node


def _mark_branches(file: str, module: ast.Module, first: int) -> list[Branch]:
    functions = (it for it in ast.walk(module) if isinstance(it, ast.FunctionDef))
    played = (it for it in functions if not SNAPSHOTS.fullmatch(it.name))
    branches = []
    for node in dict.fromkeys(part for it in played for part in ast.walk(it)):
        is_endless = isinstance(node, ast.While) and isinstance(node.test, ast.Constant)
        if type(node) in _WAYS and not is_endless:
            text = ast.unparse(node).partition("\n")[0]
            for way, block in zip(_WAYS[type(node)], (node.body, node.orelse), strict=True):
                block.insert(0, ast.parse(f"mark_branch({first + len(branches)})").body[0])
                branches.append(Branch(file, node.lineno, way, text))
    return branches


def _write(folder: Path, seed: int, count: int, barred: Collection[tuple[str, str]]) -> Sites:
    """The seed picks evenly among all sites, but for those of the `barred` functions."""
    files = sorted(it.relative_to(ROOT / ENGINE).as_posix() for it in (ROOT / ENGINE).rglob("*.py"))
    modules = {it: ast.parse((ROOT / ENGINE / it).read_bytes()) for it in files if level_of(it)}
    sites = [(file, site) for file, module in modules.items() for site in find_sites(module)]
    chooser, chosen = random.Random(seed), {}
    for file, (node, function, changes) in chooser.sample(sites, count):
        change = chooser.choice(changes)
        if (file, function.name) not in barred:
            before = node.test if change in (ALWAYS, NEVER) else node
            texts = (ast.unparse(it) for it in (before, changed(node, change)))
            place = file, node.lineno, node.col_offset + 1, function.name
            chosen[node] = Mutant(len(chosen) + 1, *place, change, *texts)
    branches: list[Branch] = []
    for file, module in modules.items():
        branches += _mark_branches(file, module, 1 + len(chosen) + len(branches))
        if imports := [n for n, it in enumerate(module.body) if isinstance(it, ast.ImportFrom)]:
            module.body.insert(imports[0] + 1, ast.parse(_IMPORT).body[0])
            text = ast.unparse(ast.fix_missing_locations(_Switcher(chosen).visit(module)))
            (folder / ENGINE / file).write_text(text, encoding="utf-8")
    marks = _MARKS.format(count=1 + len(chosen) + len(branches))
    (folder / ENGINE / "marks.py").write_text(marks, encoding="utf-8")
    return Sites(seed, [*chosen.values()], branches)


def _function_at(path: Path, line: int) -> str:
    functions = (it for it in ast.walk(ast.parse(path.read_bytes())) if type(it) is ast.FunctionDef)
    return next(it.name for it in functions if it.lineno <= line <= it.end_lineno)


def build(folder: Path, seed: int, count: int) -> Sites:
    """A mutant that breaks the types cannot be compiled, so those of its function are left out."""
    copy_project(folder)
    barred: set[tuple[str, str]] = set()
    while True:
        sites = _write(folder, seed, count, barred)
        check = [sys.executable, "setup.py", "--name"]
        said = subprocess.run(check, cwd=folder, capture_output=True, text=True, check=False)
        errors = _ERROR.findall(said.stdout + said.stderr)
        broken = {(file, _function_at(folder / ENGINE / file, int(line))) for file, line in errors}
        if broken <= barred:
            break
        barred |= broken
    compile_copy(folder)
    sites.save(folder)
    return sites
