"""What a game notes: where vanilla is undefined, the labels reached, and on request much more."""

from typing import NamedTuple, final

from mypy_extensions import i64

from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.recorder import Recorder
from ticdiff.engine.core.step_log import StepLog
from ticdiff.formats.undefined_event import EVERYTHING, Event


class SavedLog(NamedTuple):
    tic: int
    events: tuple[tuple[str, tuple[int, str]], ...]
    history: tuple[Event, ...]
    known: frozenset[tuple[str, str]]
    reached: frozenset[str]


@final
class Log:
    """The events and the labels of one game."""

    def __init__(self) -> None:
        self.tic: i64 = 1
        """The tic being played. Loading the first level is part of tic 1."""
        self.events: dict[str, tuple[int, str]] = {}
        """The tic and detail of the first event of each name."""
        self.history: list[Event] = []
        """The first event of each name on each object of each level."""
        self.known: set[tuple[str, str]] = set()
        """The names and objects that this level has in `history`."""
        self.reached: set[str] = set()
        self.steps: StepLog | None = None
        """Set this before the game starts, to have every step recorded."""
        self.recorder: Recorder | None = None
        self._wanted: i64 = 0

    def saved(self) -> SavedLog:
        events, history = tuple(self.events.items()), tuple(self.history)
        return SavedLog(self.tic, events, history, frozenset(self.known), frozenset(self.reached))

    def restore(self, saved: SavedLog) -> None:
        self.tic, self.events, self.history = saved.tic, dict(saved.events), list(saved.history)
        self.known, self.reached = set(saved.known), set(saved.reached)

    def undefined(self, name: str, detail: str, touched: tuple[str, ...] = (EVERYTHING,)) -> None:
        """Vanilla uses a value that the WADs and the demo do not determine."""
        if name not in self.events:
            self.events[name] = (self.tic, detail)
        pairs = {(name, place) for place in touched}
        if not pairs.issubset(self.known):
            self.known.update(pairs)
            self.history.append(Event(self.tic, name, detail, touched))

    def undefined_in(self, name: str, sector: i64, what: str) -> None:
        self.undefined(name, f"sector {sector} {what}", (f"sector {sector}",))

    def stopped(self, error: VanillaAbortError) -> None:
        """Note why the game cannot go on."""
        self.history.append(Event(self.tic, error.name, error.detail, aborts=error.certain))

    def step(self, name: str, subject: object = None) -> None:
        """Whoever's turn it is runs a function of vanilla's, or a branch of one, on a subject."""
        if self.steps is not None:
            self._add_step(name, subject)

    def _add_step(self, name: str, subject: object) -> None:
        """Apart from `step`, so that the compiler puts that one's test in place of each call."""
        assert self.steps is not None
        self.steps.add(name, subject, self.tic)

    def turn_of(self, actor: object) -> None:
        if self.steps is not None:
            self.steps.actor = actor
        if self.recorder is not None:
            self.recorder.acting = actor

    def follows_turns(self) -> bool:
        return self.steps is not None or self.recorder is not None

    def record_with(self, recorder: Recorder) -> None:
        self.recorder, self._wanted = recorder, recorder.wanted

    def record(
        self, kind: i64, actor: object, subject: object, amount: i64 = 0, detail: object = None
    ) -> None:
        """An entry for the game log. With no actor, it is by whoever is acting."""
        if self._wanted & kind and self.recorder is not None:
            self.recorder.add(kind, actor, subject, amount, detail)

    def wants(self, kind: i64) -> bool:
        return self._wanted & kind != 0

    def reach(self, label: str, subject: object = None) -> None:
        """Note a special, a monster or a rare branch. Fuzzing steers by these."""
        self.reached.add(label)
        self.step(label, subject)
