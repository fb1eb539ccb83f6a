"""What the index page is told about a run."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ticdiff.case import Case
from ticdiff.compare.scope import Scope


@dataclass(frozen=True)
class IndexEntry:
    """One finding of a run."""

    verdict: str
    summary: str
    """The difference, in one line."""
    page: str
    """The path of the finding's page from the index, with forward slashes. Empty if none."""
    count: int = 1
    """How many cases showed it."""
    tics: int | None = None
    lines: int | None = None
    things: int | None = None
    case: Case | None = None
    """For a picture of the map."""
    tags: Sequence[str] = ()
    """Words such as `new`, `fixed` or `in the baseline`."""
    symptoms: Mapping[str, str] = field(default_factory=dict)
    """By page, the summaries of earlier runs' cases that look like the same bug."""
    closed: bool = False
    """Whether it is only kept from an earlier run: fixed since, or not checked by this one."""
    doing: Sequence[str] = ()
    """What the game was doing, in words."""
    accepted: bool = False


@dataclass(frozen=True)
class Summary:
    """A campaign, or a comparison of many demos."""

    target: str
    references: Sequence[str]
    cases: int
    tics: int
    seconds: float
    verdicts: Mapping[str, int]
    findings: Sequence[IndexEntry] = ()
    command: Sequence[str] = ()
    causes: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """For a verdict, how many of its cases each event, known difference or feature explains."""
    reached: Mapping[str, int] = field(default_factory=dict)
    """For labels such as `line:97` and `monster:imp`, the number of cases that met each."""
    reachable: Collection[str] = ()
    """The labels that a case could meet."""
    facts: Mapping[str, str] = field(default_factory=dict)
    """Settings to list, by caption: the seed, the runner, the features."""
    notes: Sequence[str] = ()
    """Sentences that the reader must not miss, such as that the run was interrupted."""
    scope: Scope | None = None
    incomplete: bool = False
    """Whether something that the run had to compare could not be."""
    accepted: int = 0
    """How many of the cases whose verdict blames the target were accepted."""
