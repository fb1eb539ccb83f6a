"""The gallery of tricks: an index, and a page for each with its files."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from ticdiff.case import Case
from ticdiff.compare.scope import Scope
from ticdiff.formats.level import LevelData, parse_level
from ticdiff.report.drawing import Drawing, Point
from ticdiff.report.pages import render
from ticdiff.tricks.catalogue import MAP
from ticdiff.tricks.moments import Moment, Square, deciding_moment
from ticdiff.tricks.scope import trial_scope
from ticdiff.tricks.success import MissingColumnError, Run
from ticdiff.tricks.trials import Play, Trial, top_speeds
from ticdiff.tricks.watching.moves import PlayerMove, units

_MADE, _FAILED, _INVOLVED = range(3)
_NEARBY = 96
_SHORTEST_ARROW = 2


def gallery_files(
    trials: list[Trial], target: str, command: Sequence[str]
) -> Iterator[tuple[str, bytes]]:
    """The name and contents of each file. The index comes last."""
    tiles = []
    for trial in trials:
        name = trial.trick.name
        moment = deciding_moment(name, trial.attempt.case)
        close_up = _close_up(trial.attempt.case, moment)
        tiles.append((trial, close_up.svg(close_up.around_shapes(24), 320, 200)))
        page = render(
            "trick.html",
            trial=trial,
            target=target,
            moment=moment,
            close_up=close_up.svg(close_up.around_shapes(24), 720, 480),
            attempt_route=_route(trial.attempt, "The trick's route"),
            control_route=_route(trial.control, "The control's route"),
        )
        yield f"{name}.html", page.encode()
        for stem, case in (name, trial.attempt.case), (f"{name}-control", trial.control.case):
            yield f"{stem}.wad", case.files[0].data
            yield f"{stem}.lmp", case.demo.to_bytes()
    speeds = top_speeds(trials)
    scope = Scope.total(map(trial_scope, trials))
    index = render(
        "tricks.html", tiles=tiles, target=target, speeds=speeds, command=command, scope=scope
    )
    yield "index.html", index.encode()


def _level(case: Case) -> LevelData:
    return parse_level(case.files[0], MAP)


def _route(play: Play, title: str) -> Markup:
    """Where the target took the player."""
    drawing = Drawing(_level(play.case), title)
    try:
        run = Run(play.trace)
        route = list(zip(run.units("x").tolist(), run.units("y").tolist(), strict=True))
    except MissingColumnError:
        route = []
    if route:
        drawing.path(route).box(route[0], ghost=True).box(route[-1])
    return drawing.svg(None, 480, 320)


def _close_up(case: Case, moment: Moment) -> Drawing:
    entry = moment.entry
    drawing = Drawing(_level(case), f"Tic {moment.account.tic}: {entry.text}")
    player, *others = moment.things
    if entry.line is not None:
        drawing.line(entry.line)
    for thing in others:
        if thing.number == entry.thing and entry.trick != "thingrun":
            _draw_involved(drawing, thing, player, moment)
        elif max(abs(thing.x - player.x), abs(thing.y - player.y)) < _NEARBY:
            drawing.box(thing[:2], thing.radius, None)
    drawing.box(player[:2], player.radius, None)
    if moment.account.stride is not None:
        _draw_attempts(drawing, moment.account.stride)
    return drawing


def _draw_involved(drawing: Drawing, thing: Square, player: Square, moment: Moment) -> None:
    here: Point = thing[:2]
    drawing.box(here, thing.radius, _INVOLVED)
    drawing.label((thing.x - thing.radius, thing.y), thing.name.replace("-", " "), (-52, 4))
    if moment.monster_step is not None:
        drawing.box(moment.monster_step, thing.radius, _FAILED, ghost=True)
        drawing.arrow(here, moment.monster_step, _FAILED)
    elif moment.entry.trick == "sleeping-sergeant":
        drawing.arrow(here, player[:2], _FAILED)
        drawing.label((thing.x, thing.x), f"line's y = his x = {thing.x:g}", (0, 18))


def _draw_attempts(drawing: Drawing, stride: PlayerMove) -> None:
    radius = units(stride.body.radius)
    for attempt in sorted(stride.attempts, key=lambda it: it.made):
        start = units(attempt.x), units(attempt.y)
        end = units(attempt.x + attempt.dx), units(attempt.y + attempt.dy)
        series = _MADE if attempt.made else _FAILED
        drawing.box(end, radius, series, ghost=not attempt.made)
        if max(abs(end[0] - start[0]), abs(end[1] - start[1])) >= _SHORTEST_ARROW:
            drawing.arrow(start, end, series)
