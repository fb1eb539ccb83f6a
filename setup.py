"""Compile the engine with mypyc. TICDIFF_PURE=1, or having no compiler, leaves it plain Python."""

import os
from pathlib import Path

from setuptools import Extension, find_packages, setup

PACKAGE = Path("harness/ticdiff")
COMPILED = ("engine", "models", "tricks/watching")
# Tables stall the compiler, and the others run once per game.
UNCOMPILED = {"__init__.py", "tables.py", "labels.py", "patching.py", "snapshot.py"}


def extensions() -> list[Extension]:
    if os.environ.get("TICDIFF_PURE") == "1":
        return []
    from mypyc.build import mypycify

    sources = [
        path.as_posix()
        for part in COMPILED
        for path in sorted((PACKAGE / part).rglob("*.py"))
        if path.name not in UNCOMPILED
    ]
    # One group, so that calls between modules are plain C calls. No project settings: they name
    # the whole package, whose libraries are absent while it is being built.
    modules = mypycify(
        ["--config-file=", "--ignore-missing-imports", *sources],
        opt_level="3",
        debug_level="0",
        group_name="ticdiff._engine",
    )
    for module in modules:
        module.optional = os.environ.get("CIBUILDWHEEL") != "1"
        if os.name != "nt":
            # Without this, the C compiler may not inline one exported function into another.
            module.extra_compile_args.append("-fvisibility=hidden")
    return modules


setup(
    package_dir={"": "harness", "ticdiff._ports": "ports", "ticdiff._examples": "examples"},
    packages=[*find_packages("harness"), "ticdiff._ports", "ticdiff._examples"],
    ext_modules=extensions(),
)
