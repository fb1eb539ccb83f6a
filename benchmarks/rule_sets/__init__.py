"""How well campaigns test the rule sets from Boom on: the branches taken, and the mutants caught.

Both are measured in a compiled copy of the engine that marks each branch, and holds every mutant
behind a switch. coverage.py would need the uncompiled engine, and hours.
"""

import json
from pathlib import Path
from typing import NamedTuple

from mutants import Mutant

LIST = "sites.json"
RULE_SETS = {
    9: ("rules/boom/", "screens/boom/", "state/boom_fields.py"),
    11: ("rules/mbf/",),
    21: ("rules/mbf21/", "rules/mbf/prboom.py"),
}
"""The paths in the engine that each level adds. MBF21 is built on PrBoom's rules."""


def level_of(file: str) -> int | None:
    return max(
        (level for level, paths in RULE_SETS.items() if file.startswith(paths)), default=None
    )


class Branch(NamedTuple):
    """One way out of an `if`, a `for` or a `while`, as coverage.py counts them."""

    file: str
    line: int
    way: str
    text: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line} {self.way}: {self.text}"


class Sites(NamedTuple):
    """What a copy marks. Mutants are numbered from 1, and the branches follow them."""

    seed: int
    mutants: list[Mutant]
    branches: list[Branch]

    def save(self, folder: Path) -> None:
        (folder / LIST).write_text(json.dumps(self), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Sites":
        seed, mutants, branches = json.loads((folder / LIST).read_text(encoding="utf-8"))
        return cls(seed, [Mutant(*it) for it in mutants], [Branch(*it) for it in branches])
