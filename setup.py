"""Compile the engine with mypyc. TICDIFF_PURE=1, or having no compiler, leaves it plain Python."""

import os
import sys
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

PACKAGE = Path("harness/ticdiff")
COMPILED = (
    *("engine/**/*", "formats/map_*", "models/**/*"),
    *("tricks/watching/*", "generate/levels/*_builder"),
)
# Tables stall the compiler, repairs are combined at run time, and the others run once per game.
UNCOMPILED = {
    "__init__.py",
    "tables.py",
    "labels.py",
    "boom_labels.py",
    "patching.py",
    "repairs.py",
}

# The type check must give the same C in every environment, and fail only for a compiled module.
TYPE_CHECK = [
    "--config-file=",
    "--no-site-packages",
    "--ignore-missing-imports",
    "--follow-imports=silent",
    # The files that export public names import all the rest, so an empty file is read for them.
    *("--shadow-file", str(PACKAGE / "__init__.py"), str(PACKAGE / "py.typed")),
    *("--shadow-file", str(PACKAGE / "generate/__init__.py"), str(PACKAGE / "py.typed")),
]

GCC_OPTIONS = [
    # mypyc's checks for errors make the smallest function look too large to inline.
    "--param=max-inline-insns-auto=100",
    # In a file of half a million lines, this one check takes as long as compiling it.
    "-Wno-misleading-indentation",
]


def extensions() -> list[Extension]:
    # An installer runs this file twice for metadata before it builds, and mypyc is slow.
    commands = set(sys.argv)
    only_describing = commands & {"egg_info", "dist_info", "sdist"} and not any(
        command.startswith(("build", "bdist", "install")) for command in commands
    )
    if only_describing or os.environ.get("TICDIFF_PURE") == "1":
        return []
    from mypyc.build import mypycify

    sources = [
        path.as_posix()
        for pattern in COMPILED
        for path in sorted(PACKAGE.glob(f"{pattern}.py"))
        if path.name not in UNCOMPILED
    ]
    # One group, so that calls between modules are plain C calls.
    modules = mypycify(
        [*TYPE_CHECK, *sources], opt_level="3", debug_level="0", group_name="ticdiff._engine"
    )
    if os.name != "nt":
        for module in modules:
            module.extra_compile_args = [*module.extra_compile_args, *GCC_OPTIONS]
    return modules


class AllOrNone(build_ext):
    """Each module only loads the group's library, so without that none of them may be installed."""

    def run(self) -> None:
        try:
            super().run()
        except (CCompilerError, ExecError, PlatformError) as error:
            if os.environ.get("CIBUILDWHEEL") == "1":
                raise
            self.warn(f"the engine stays plain Python, and so is far slower: {error}")
            for module in self.extensions:
                Path(self.get_ext_fullpath(module.name)).unlink(missing_ok=True)
            self.extensions = []


setup(
    package_dir={"": "harness", "ticdiff._ports": "ports", "ticdiff._examples": "examples"},
    packages=[*find_packages("harness"), "ticdiff._ports", "ticdiff._examples"],
    ext_modules=extensions(),
    cmdclass={"build_ext": AllOrNone},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
