"""What came of a search, as text and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ticdiff.case import Case
from ticdiff.compare import Finding, Verdict
from ticdiff.compare.description import headline
from ticdiff.compare.wording import counted
from ticdiff.formats.atomic import write_file
from ticdiff.formats.demo_text import format_demo_text
from ticdiff.runs.solve.goal import SOONEST, value_phrase
from ticdiff.runs.solve.search import SearchOutcome
from ticdiff.runs.solve.splice import RestOfDemo, category_of, check_in_port, follow_rest, splice
from ticdiff.runs.solve.stretch import Problem, Solution
from ticdiff.targets.base import Target


class NewDemo(NamedTuple):
    path: Path
    rest: RestOfDemo
    categories: tuple[str | None, str | None]
    """Before and after, if the rest syncs."""
    checks: dict[str, Finding]


@dataclass
class SolveResult:
    problem: Problem
    own: Solution | None
    outcome: SearchOutcome
    new_demo: NewDemo | None = None

    @property
    def solution(self) -> Solution | None:
        """None unless it beats the demo, or the goal has no best value."""
        best, own, goal = self.outcome.best, self.own, self.problem.goal
        if best is None or own is None or goal.best is None:
            return best
        compared = 2 if goal.saves_time else 1
        return best if best.score[:compared] < own.score[:compared] else None

    @property
    def tics_saved(self) -> int:
        """On the level's clock, which stands still in a pause."""
        solution, own = self.solution, self.own
        if solution is None or own is None or not self.problem.goal.saves_time:
            return 0
        return own.score.time - solution.score.time

    @property
    def confirmed(self) -> dict[str, bool]:
        checks = self.new_demo.checks if self.new_demo else {}
        return {name: finding.verdict is Verdict.AGREE for name, finding in checks.items()}

    def write(self, solution: Solution, path: Path) -> Case:
        case = splice(self.problem, solution, self.own)
        text = "".join(f"{line}\n" for line in format_demo_text(case.demo))
        write_file(path, text.encode() if path.suffix.lower() == ".txt" else case.demo.to_bytes())
        return case

    def check(self, case: Case, path: Path, tic: int, ports: Sequence[Target]) -> None:
        rest = follow_rest(self.problem, case, tic)
        before, after = (
            None if rest.desync_tic else category_of(it) for it in (self.problem.case, case)
        )
        checks = {port.name: check_in_port(self.problem, case, tic, port) for port in ports}
        self.new_demo = NewDemo(path, rest, (before, after), checks)

    def standing(self) -> str:
        """What the best solution so far achieves."""
        if self.solution is None:
            return "nothing yet"
        saved = self.tics_saved
        change = f", {counted(abs(saved), 'tic')} {'sooner' if saved > 0 else 'later'}"
        return self._achievement(self.solution) + change * bool(saved)

    def _achievement(self, solution: Solution) -> str:
        goal, score = self.problem.goal, solution.score
        met = f"{'the exit is reached' if goal.exit else 'the goal is met'} on tic {score.tic}"
        if goal.best is None or goal.best == SOONEST:
            return met
        return f"{met}, with {value_phrase(goal.best, score.value)}"

    def text(self) -> str:
        tried = self.outcome.tried
        tries = f"{tried:,} {'try' if tried == 1 else 'tries'}"
        if self.new_demo is None:
            nothing = "nothing better" if self.own else "nothing that meets the goal"
            how = (
                f"the ranges hold {nothing}, after"
                if self.outcome.is_exhausted
                else f"{nothing} in"
            )
            hint = "; give it more --time" * (not tried and not self.outcome.is_exhausted)
            standing = f". In the demo, {self._achievement(self.own)}" if self.own else ""
            return f"not found: {how} {tries}{hint}{standing}"
        opening = f"found: {self.standing()}, after {tries}"
        if self.own and self.solution == self.own:
            opening = f"found: the demo meets the goal already, on tic {self.own.score.tic}"
            opening += "; 'min tic' asks for sooner"
        rows = (f"  {label:<10} {text}" for label, text in self._rows(self.new_demo))
        return "\n".join([opening, *rows])

    def _rows(self, new: NewDemo) -> Iterator[tuple[str, str]]:
        rest, (before, after) = new.rest, new.categories
        if self.outcome.is_exhausted:
            yield "ranges", "every sequence was tried, and none is better"
        yield "demo", str(new.path)
        if not rest.tics:
            yield "the rest", "there is none: the demo ends there"
        elif rest.desync_tic is None:
            yield "the rest", f"still syncs, for {counted(rest.tics, 'tic')}"
        else:
            cause = "" if rest.same_rng else "; the random index is not what it was"
            yield "the rest", f"desyncs on tic {rest.desync_tic}, on {rest.desync_map}{cause}"
        if rest.losses:
            fewer = ", ".join(f"{name} by {count}" for name, count in rest.losses.items())
            yield "beware", f"counts have dropped: {fewer}. A condition on the column prevents that"
        if before and after != before:
            yield "beware", f"the category was {before}, and is now {after}"
        for name, finding in new.checks.items():
            is_same = self.confirmed[name]
            yield (
                "check",
                f"{name} plays it the same" if is_same else f"FAILED: {headline(finding)}",
            )

    def to_json(self) -> dict[str, Any]:
        solution, new, best = self.solution, self.new_demo, self.problem.goal.best
        has_value = solution and best and best != SOONEST
        sign = -1 if best and best.sense == "max" else 1
        return {
            "found": solution is not None,
            "tics_saved": self.tics_saved,
            "tried": self.outcome.tried,
            "exhausted": self.outcome.is_exhausted,
            "interrupted": self.outcome.is_interrupted,
            "from": self.problem.first,
            "to": self.problem.last,
            "tic": solution and solution.score.tic,
            "tic_before": self.own and self.own.score.tic,
            "value": sign * solution.score.value if solution and has_value else None,
            "path": new and str(new.path),
            "rest": new and {"syncs": new.rest.desync_tic is None, **new.rest._asdict()},
            "category": new and new.categories[1],
            "category_before": new and new.categories[0],
            "confirmed": self.confirmed if new else None,
        }
