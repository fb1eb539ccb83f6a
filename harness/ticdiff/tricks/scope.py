"""What a trial says about a target: far less than a comparison of every column does."""

from ticdiff.compare.scope import STATE_COLUMNS, Scope
from ticdiff.formats.trace import Table, Trace
from ticdiff.tricks.catalogue import Trick
from ticdiff.tricks.success import MissingColumnError
from ticdiff.tricks.trials import Play, Trial


def trial_scope(trial: Trial) -> Scope:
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
