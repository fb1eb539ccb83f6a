"""What one comparison, or the sum of many, covered and what it left out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ticdiff.compare.finding import Finding
from ticdiff.compare.verdict import Verdict
from ticdiff.formats.csv_reader import OutsideTrace
from ticdiff.formats.tic_rows import distinct_values
from ticdiff.formats.trace import COLUMNS, Trace, row_columns

STATE_COLUMNS = COLUMNS[2:]
KINDS = ("columns", "players", "tics", "files", "cases")


class Omission(NamedTuple):
    """Something that was not compared. Tics and cases are only counted, and may have no name."""

    kind: str
    why: str
    name: str = ""


@dataclass
class Scope:
    """Agreement says nothing about what was left out, so every result that reports it has one."""

    cases: int = 0
    tics: int = 0
    columns: Counter[str] = field(default_factory=Counter)
    """In how many cases each was compared."""
    players: set[int] = field(default_factory=set)
    files: dict[str, None] = field(default_factory=dict)
    """Demos, WADs and stored traces, in the order of their first use."""
    left_out: Counter[Omission] = field(default_factory=Counter)
    """For a column or a player, in how many cases. For tics and cases, how many."""

    @classmethod
    def of(cls, finding: Finding, demo_tics: int | None = None, *, files: bool = True) -> "Scope":
        """The scope of one finding. `demo_tics` is the demo's length before it was cut.

        A generated case has no `files` worth naming.
        """
        finding = finding.rest or finding
        case, own = finding.case, finding.traces[finding.target]
        scope = cls(cases=1)
        scope._add_tics(finding, demo_tics or case.demo.tics)
        if scope.tics:
            played = {n: t for n in finding.references if len((t := finding.traces[n]).rows)}
            scope._add_columns(finding, own, played)
            scope._add_players(case.demo.players, own, played)
            scope._add_things(own, played)
        if files:
            outside = [it for it in finding.traces.values() if isinstance(it, OutsideTrace)]
            wads = [wad.name for wad in (case.iwad, *case.files)]
            stored = [path for trace in outside for path in trace.paths]
            scope.files = dict.fromkeys([case.name, *wads, *stored])
        return scope

    def _add_tics(self, finding: Finding, demo_tics: int) -> None:
        own, played = finding.traces[finding.target], finding.case.demo.tics
        last = min(own.tics, max(finding.traces[name].tics for name in finding.references))
        if finding.first and finding.verdict is not Verdict.REFERENCES_DISAGREE:
            last = min(last, finding.first.tic)
        self.tics = last
        if isinstance(own, OutsideTrace):
            self.tics = sum(tic <= last for tic in distinct_values(own.rows, "tic"))
        agrees = finding.verdict is Verdict.AGREE
        self.count_out("tics", "past the tics asked for", demo_tics - played)
        self.count_out("tics", "in neither trace", (played if agrees else last) - self.tics)
        if not agrees:
            how = ", but for sync" if finding.impact and finding.in_sync else ""
            self.count_out("tics", f"after the verdict {finding.verdict}{how}", played - last)
        for name in finding.references:
            self.count_out("tics", f"not played by {name}", last - finding.traces[name].tics)

    def _add_columns(self, finding: Finding, own: Trace, references: dict[str, Trace]) -> None:
        self.columns.update(finding.compared)
        for label, fields in (finding.spared or {}).items():
            self.leave_out("columns", f"not compared with {label}, which deviates in them", fields)
        traces = [own, *references.values()]
        columns = row_columns(finding.case.demo.boom is not None)
        if not finding.ignored and all(trace.rows.columns == columns for trace in traces):
            return
        outside = [trace for trace in traces if isinstance(trace, OutsideTrace)]
        unknown = dict.fromkeys(name for trace in outside for name in trace.unknown_columns)
        self.leave_out("columns", "unknown to ticdiff", unknown)
        lacking = [name for name in columns[2:] if name not in own.rows.columns]
        self.leave_out("columns", "missing from the target", lacking)
        wanted = [name for name in columns[2:] if name in own.rows.columns]
        for label, trace in references.items():
            absent = [name for name in wanted if name not in trace.rows.columns]
            self.leave_out("columns", f"missing from {label}", absent)
        theirs = {name for trace in references.values() for name in trace.rows.columns}
        explained = {*unknown, *lacking, *(name for name in wanted if name not in theirs)}
        for deviation in finding.passed:
            self.leave_out("columns", f"changed by {deviation.name}", deviation.fields)
            explained.update(deviation.fields)
        self.leave_out("columns", "ignored", (n for n in finding.ignored if n not in explained))

    def _add_players(self, playing: Iterable[int], own: Trace, others: dict[str, Trace]) -> None:
        def listed(trace: Trace) -> set[int]:
            if not isinstance(trace, OutsideTrace):
                return set(playing)
            return (
                {*distinct_values(trace.rows, "player")} if "player" in trace.rows.columns else {0}
            )

        ours = listed(own)
        self.leave_out("players", "missing from the target", sorted(set(playing) - ours))
        for label, trace in others.items():
            theirs = listed(trace)
            self.players |= ours & theirs
            self.leave_out("players", f"missing from {label}", sorted(ours - theirs))

    def _add_things(self, own: Trace, references: dict[str, Trace]) -> None:
        """Things are compared one by one only on the tics for which both sides list them."""
        traces = [own, *references.values()]
        if any(isinstance(it, OutsideTrace) and it.things is not None for it in traces):
            ours, *theirs = (
                distinct_values(it.things, "tic") if it.things else [] for it in traces
            )
            both = sum(0 < tic <= self.tics for tic in set(ours) & set().union(*theirs))
            self.count_out("tics", "missing from a table of things", self.tics - both)

    def leave_out(self, kind: str, why: str, names: Iterable[object]) -> None:
        self.left_out.update(Omission(kind, why, str(name)) for name in names)

    def count_out(self, kind: str, why: str, count: int) -> None:
        if count > 0:
            self.left_out[Omission(kind, why)] += count

    def add(self, other: "Scope") -> None:
        self.cases += other.cases
        self.tics += other.tics
        self.columns.update(other.columns)
        self.players |= other.players
        self.files |= other.files
        self.left_out.update(other.left_out)

    @classmethod
    def total(cls, scopes: Iterable["Scope"]) -> "Scope":
        total = cls()
        for scope in scopes:
            total.add(scope)
        return total

    def to_json(self) -> dict[str, Any]:
        return {
            "cases": self.cases,
            "tics": self.tics,
            "columns": dict(self.columns),
            "players": sorted(self.players),
            "files": list(self.files),
            "left_out": [{**it._asdict(), "count": n} for it, n in self.left_out.items()],
        }

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Scope":
        omissions = record["left_out"]
        return cls(
            record["cases"],
            record["tics"],
            Counter(record["columns"]),
            set(record["players"]),
            dict.fromkeys(record["files"]),
            Counter({Omission(it["kind"], it["why"], it["name"]): it["count"] for it in omissions}),
        )
