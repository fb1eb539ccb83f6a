"""The share of mutants caught, of those that can change play, and what became of the others."""

import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from mutants import Mutant
from mutants.measuring import Result

LABELS = Path(__file__).with_name("survivors.toml")
WANTED_SHARE, WANTED_COUNT = 0.97, 300

MISS = "miss"
HARMLESS = ("equivalent", "sound", "message", "drawing", "unreachable", "after-abort")
"""The kinds of survivor that can change nothing in play. Every other survivor is a miss."""


class Label(NamedTuple):
    kind: str
    reason: str


def load_labels(path: Path = LABELS) -> dict[str, Label]:
    """By `Mutant.key`."""
    tables = tomllib.loads(path.read_text(encoding="utf-8"))
    if unknown := tables.keys() - {MISS, *HARMLESS}:
        raise ValueError(f"{path}: [{min(unknown)}] is not a kind of survivor")
    return {key: Label(kind, why) for kind, table in tables.items() for key, why in table.items()}


def report(
    mutants: Sequence[Mutant],
    result: Result,
    labels: Mapping[str, Label],
    wanted_share: float = WANTED_SHARE,
    wanted_count: int = WANTED_COUNT,
) -> tuple[str, bool]:
    """The text, and whether the score is as high as is wanted."""
    harmless = {key for key, label in labels.items() if label.kind in HARMLESS}
    survivors = [it for it in mutants if it.number not in result.caught]
    excused = Counter(labels[it.key].kind for it in survivors if it.key in harmless)
    mislabelled = [it for it in mutants if it.number in result.caught and it.key in harmless]
    sections = {
        "Survivors still to be labelled, which count as misses": [
            it for it in survivors if it.key not in labels
        ],
        "Misses": [it for it in survivors if it.key in labels.keys() - harmless],
        "Caught, though labelled as changing nothing": mislabelled,
    }
    lines = []
    for title, listed in sections.items():
        if listed:
            lines += [f"{title}:"]
            lines += [f"{it}  [reached in {result.reached.get(it.number, 0)}]" for it in listed]
            lines += [""]
    if result.spoilt:
        lines += [f"Cases that fail with no mutant on, and were left out: {result.spoilt}"]
    caught, counted = len(result.caught), len(mutants) - excused.total()
    verdicts = Counter(verdict for _, verdict in result.caught.values())
    lines += [
        f"{len(mutants)} mutants; {result.cases:,} cases in {result.seconds:g} s of one core.",
        f"Caught: {_counts(verdicts)}.",
        f"Survivors that can change nothing in play (model-labelled): {_counts(excused)}.",
        f"Caught {caught} of the {counted} that can change play: {caught / counted:.1%}.",
    ]
    passed = counted >= wanted_count and caught >= wanted_share * counted
    return "\n".join(lines), passed and not mislabelled


def _counts(counter: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counter.most_common()) or "none"
