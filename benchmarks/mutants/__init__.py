"""Mechanical mutants of Chocolate Doom's game code, all in one program behind a selector.

    mutants = building.build(folder, seed=1, count=400)   # or Build(folder), once it exists
    for mutant in mutants.listed:
        print(mutant.number, mutant.file, mutant.line, mutant.function, mutant.before, mutant.after)
    target = f"build:{mutants.program(17, 203)}"

docs/measurements.md describes the method. Only building needs tree-sitter and tree-sitter-c.
"""

import contextlib
import json
import os
from pathlib import Path
from typing import NamedTuple

PROGRAM = "mutant-0"
LIST = "mutants.json"


class Mutant(NamedTuple):
    number: int
    """From 1."""
    file: str
    line: int
    column: int
    function: str
    change: str
    """Such as "< to <=". With the place, it names the mutant whatever the seed."""
    before: str
    after: str

    @property
    def key(self) -> str:
        return f"{self.file}:{self.line}:{self.column} {self.change}"

    def __str__(self) -> str:
        return f"{self.number:4} {self.key} in {self.function}: {self.before}  ->  {self.after}"


class Build:
    """A folder with the program and the list of its mutants."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        stored = json.loads((folder / LIST).read_text(encoding="utf-8"))
        self.seed: int = stored["seed"]
        self.listed = [Mutant(**fields) for fields in stored["mutants"]]

    def program(self, *numbers: int) -> Path:
        """The program with these mutants on. It is a hard link, because its name selects them."""
        if unknown := [number for number in numbers if not 0 <= number <= len(self.listed)]:
            raise ValueError(f"{self.folder} has no mutant {unknown[0]}")
        path = self.folder / f"mutant-{'+'.join(map(str, numbers or [0]))}"
        with contextlib.suppress(FileExistsError):
            os.link(self.folder / PROGRAM, path)
        return path
