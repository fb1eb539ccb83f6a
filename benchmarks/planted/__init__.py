"""A copy of ticdiff whose engine holds every planted bug, of which a variable selects one.

    copy = build(folder)
    subprocess.run([sys.executable, "-m", "ticdiff", ...], env=environment(copy, "no-squeeze"))

The shipped engine has no switches for these. The copy has them so that it is compiled only once.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path

from planted.grafting import SELECTOR, Bug, graft

ROOT = Path(__file__).resolve().parents[2]
ENGINE = Path("harness/ticdiff/engine")
BUGS = Path(__file__).with_name("bugs.toml")
VARIABLE = "TICDIFF_PLANTED_BUG"

NOT_GAME_LOGIC = frozenset(
    {
        "core/aborts",
        "core/flags2",
        "core/log",
        "core/nested_actions",
        "core/recorder",
        "core/step_log",
        "core/weapons",
        "dos/unemulated_memory",
        "listener",
        "observe/digests",
        "observe/game_log",
        "observe/labels",
        "observe/playback",
        "observe/rows",
        "observe/snapshot",
        "physics/non_vanilla_queries",
        "rules/choice",
        "rules/limit_removing",
        "rules/repairs",
        "screens/choice",
        "session",
        "specials/active_movers",
        "state/archive",
        "state/spawn_order",
        "state/thinker",
    }
)
"""Modules of the engine that decide nothing about a vanilla game."""

_SELECTOR_MODULE = """\
import os
from typing import Final

from mypy_extensions import i64

{selector}: Final[i64] = {names!r}.index(os.environ.get({variable!r}, ""))
"""


def load_bugs(path: Path = BUGS) -> list[Bug]:
    table = tomllib.loads(path.read_text(encoding="utf-8"))
    return [Bug(name, **fields) for name, fields in table.items()]


def game_modules() -> set[str]:
    """The modules of vanilla's game logic, named as a bug names them."""
    paths = [path for path in (ROOT / ENGINE).rglob("*.py") if path.stem != "__init__"]
    names = {path.relative_to(ROOT / ENGINE).with_suffix("").as_posix() for path in paths}
    return {name for name in names if "boom" not in name and "mbf" not in name} - NOT_GAME_LOGIC


def plant(engine: Path, bugs: Sequence[Bug]) -> None:
    """Rewrite a copy of the engine so that it holds these bugs."""
    names = ["", *(bug.name for bug in bugs)]
    selector = _SELECTOR_MODULE.format(selector=SELECTOR, names=names, variable=VARIABLE)
    (engine / "planted.py").write_text(selector, encoding="utf-8")
    for module in {bug.module for bug in bugs}:
        path = engine / f"{module}.py"
        own = {names.index(bug.name): bug for bug in bugs if bug.module == module}
        path.write_text(graft(path.read_text(encoding="utf-8"), own), encoding="utf-8")


def copy_project(folder: Path) -> None:
    leftovers = shutil.ignore_patterns("__pycache__", "*.so", "*.pyd", "*.egg-info")
    for tree in "harness", "ports", "examples":
        shutil.copytree(ROOT / tree, folder / tree, ignore=leftovers)
    for name in "setup.py", "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, folder)


def compile_copy(folder: Path) -> None:
    """This takes some minutes."""
    command = [sys.executable, "setup.py", "--quiet", "build_ext", "--inplace"]
    subprocess.run(command, cwd=folder, check=True, stdout=sys.stderr)


def build(folder: Path, bugs: Sequence[Bug] | None = None, *, compiled: bool = True) -> Path:
    """Make the copy in a new folder."""
    copy_project(folder)
    plant(folder / ENGINE, load_bugs() if bugs is None else bugs)
    if compiled:
        compile_copy(folder)
    return folder


def environment(copy: Path, bug: str = "") -> dict[str, str]:
    """The variables under which Python imports the copy, with one bug or with none."""
    return {**os.environ, "PYTHONPATH": str(copy.resolve() / "harness"), VARIABLE: bug}
