"""Drawing mutants for a seed, and building them into one program."""

import json
import random
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

import chocolate_source

from mutants import LIST, PROGRAM, Build, Mutant
from mutants.rewriting import Change, rewrite, selector
from mutants.scope import FUNCTIONS
from mutants.sites import find_sites, text

# With the second, a variable whose assignment was deleted less often has that value all the same.
_FLAGS = ("-O2", "-ftrivial-auto-var-init=pattern", "-w")
_TYPE_ERRORS = ("-Werror=int-conversion", "-Werror=incompatible-pointer-types")
_HOLDS_SELECTOR = "m_fixed.c"


def build(folder: Path, seed: int, count: int) -> Build:
    """Build `count` mutants in a new folder. A larger count keeps the mutants of a smaller."""
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        root = chocolate_source.fetch(Path(scratch))
        output = chocolate_source.configure(root, _FLAGS)
        sources = {file: (root / "src" / file).read_bytes() for file in FUNCTIONS}
        changes = _draw(sources, seed, count, [root / "src", root / "src" / "doom", output])
        for file, source in sources.items():
            own = {n: change for n, (name, change) in enumerate(changes, 1) if name == file}
            ending = selector(count).encode() if file == _HOLDS_SELECTOR else b""
            (root / "src" / file).write_bytes(rewrite(source, own) + ending)
        shutil.copy(chocolate_source.build(root, _FLAGS), folder / PROGRAM)
    listed = [describe(n, file, change)._asdict() for n, (file, change) in enumerate(changes, 1)]
    stored = json.dumps({"seed": seed, "mutants": listed}, indent=1)
    (folder / LIST).write_text(stored, encoding="utf-8")
    return Build(folder)


def describe(number: int, file: str, change: Change) -> Mutant:
    before, after = (" ".join(it.split()) for it in (text(change.site.node), change.mutated()))
    place = Path(file).name, *change.place, change.site.function
    return Mutant(number, *place, change.name, before, after)


def _draw(
    sources: Mapping[str, bytes], seed: int, count: int, includes: list[Path]
) -> list[tuple[str, Change]]:
    """Sites are equally likely, and so are the changes at a site."""
    dice = random.Random(seed)
    sites = [(file, it) for file in sources for it in find_sites(sources[file], FUNCTIONS[file])]
    dice.shuffle(sites)
    changes = []
    for file, site in sites:
        change = Change(site, dice.choice(site.replacements))
        # The parser knows no types, so it may offer the sum of two pointers.
        if _compiles(rewrite(sources[file], {1: change}), includes):
            changes.append((file, change))
        if len(changes) == count:
            return changes
    raise ValueError(f"there are only {len(changes)} mutants to draw")


def _compiles(source: bytes, includes: list[Path]) -> bool:
    command = ["cc", "-fsyntax-only", *_TYPE_ERRORS, *(f"-I{it}" for it in includes)]
    command += ["-I/usr/include/SDL2", "-DSDL_DISABLE_IMMINTRIN_H", "-x", "c", "-"]
    return subprocess.run(command, input=source, capture_output=True).returncode == 0
