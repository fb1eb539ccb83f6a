"""Playing each trick of the catalogue, and its control, in a target."""

from dataclasses import dataclass
from functools import partial

from ticdiff.case import Case
from ticdiff.compare.scope import STATE_COLUMNS, Scope
from ticdiff.formats.trace import Ending, Table, Trace
from ticdiff.formats.wad import Wad
from ticdiff.targets.base import Target
from ticdiff.targets.state_leaks import confirmed
from ticdiff.tricks.catalogue import TRICKS, Trick
from ticdiff.tricks.success_criteria import MissingColumnError, PlayerTrace

_SPEED_TRICKS = ("sr40", "sr50")
_SPEED_ORDER = ("run", "strafe", "sr40", "sr50")


@dataclass(frozen=True)
class Play:
    """One case in one target."""

    case: Case
    trace: Trace
    succeeds: bool
    problem: str = ""
    """Why the trace could not be judged, if it could not."""

    def top_speed(self) -> float | None:
        return None if self.problem else PlayerTrace(self.trace).top_speed()


@dataclass(frozen=True)
class Trial:
    """A trick and its control."""

    trick: Trick
    attempt: Play
    control: Play

    @property
    def problem(self) -> str:
        return self.attempt.problem or self.control.problem

    @property
    def is_vanilla(self) -> bool:
        return self.attempt.succeeds and not self.control.succeeds and not self.problem

    def as_json(self) -> dict[str, object]:
        fields: dict[str, object] = {
            "trick": self.trick.name,
            "works": self.attempt.succeeds,
            "control_works": self.control.succeeds,
            "problem": self.problem or None,
        }
        if self.trick.name in _SPEED_TRICKS:
            fields["top_speed"] = self.attempt.top_speed()
            fields["control_top_speed"] = self.control.top_speed()
        return fields


def run_trials(target: Target, iwad: Wad) -> list[Trial]:
    def play(trick: Trick, case: Case, should_succeed: bool) -> Play:
        attempt = partial(_play, trick, case, target)
        return confirmed(
            [target], attempt, lambda it: bool(it.problem) or it.succeeds != should_succeed
        )

    return [
        Trial(trick, play(trick, trick.case(iwad), True), play(trick, trick.control(iwad), False))
        for trick in TRICKS
    ]


def top_speeds(trials: list[Trial]) -> dict[str, float | None]:
    """Of running, strafing, SR40 and SR50, in units a tic."""
    plays = {
        play.case.name.removesuffix(".lmp"): play
        for trial in trials
        for play in (trial.attempt, trial.control)
    }
    return {name: plays[name].top_speed() for name in _SPEED_ORDER}


def _play(trick: Trick, case: Case, target: Target) -> Play:
    trace = target.play(case)
    if trace.ending is not Ending.FINISHED:
        last_words = trace.message.strip().rpartition("\n")[2]
        return Play(case, trace, False, f"{trace.ending.value}: {last_words}")
    if len(trace.rows) != case.demo.tics:
        return Play(case, trace, False, f"the trace has {len(trace.rows)} of {case.demo.tics} tics")
    try:
        return Play(case, trace, trick.works(case, trace))
    except MissingColumnError as missing:
        return Play(case, trace, False, f"the trace has no column {missing}")


def trial_scope(trial: Trial) -> Scope:
    """What a trial says about a target: far less than a comparison of every column does."""
    scope = Scope()
    for play in trial.attempt, trial.control:
        if play.problem:
            scope.leave_out("files", "could not be judged", [play.case.name])
            continue
        scope.add(Scope(1, play.trace.tics, players={0}, files={play.case.name: None}))
        read = _columns_read(trial.trick, play)
        scope.columns.update(read)
        unread = (name for name in STATE_COLUMNS if name not in read)
        scope.leave_out("columns", "not read by the trick's test", unread)
    return scope


def _columns_read(trick: Trick, play: Play) -> list[str]:
    """Found by giving the test one more column each time that it asks for one."""
    rows, columns = play.trace.rows, ["tic"]
    while True:
        table = Table(columns, wide=True)
        table.extend(rows.rows()[:, [rows.columns.index(name) for name in columns]])
        try:
            trick.works(play.case, Trace(table))
        except MissingColumnError as missing:
            columns.append(str(missing))
        else:
            return columns[1:]
