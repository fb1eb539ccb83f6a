"""A demo played in the engine, tic by tic, with the detectors listening."""

from ticdiff.case import Case
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.game import IN_LEVEL
from ticdiff.engine.observe.playback import Playback
from ticdiff.formats.version import map_name
from ticdiff.targets.base import Progress
from ticdiff.targets.engine_setup import new_game
from ticdiff.tricks.occurrences import Occurrence, occurrence_of
from ticdiff.tricks.watching.moves import PlayerMove
from ticdiff.tricks.watching.watcher import Push, Watcher

_PROGRESS_TICS = 2048


class DetectorReplay:
    """`history` holds the players' moves and the pushes of the last tic played."""

    def __init__(self, case: Case, progress: Progress | None = None) -> None:
        self.game = new_game(case)
        self.session = self.game.session
        self.history: list[PlayerMove | Push] = []
        self.abort = ""
        """Why vanilla stops before the demo's end, once it has."""
        self._progress = progress
        self._watcher = Watcher(self.game)
        self._watcher.history = self.history
        self._playback = Playback(self.game, case.demo)
        self.game.listen(self._watcher)

    @property
    def tic(self) -> int:
        return self.session.tics

    @property
    def map(self) -> str:
        return map_name(self.session.resources.iwad, self.session.episode, self.session.map)

    @property
    def in_level(self) -> bool:
        return self.game.state == IN_LEVEL

    def advance(self) -> bool:
        """Play one more tic. False if there is none."""
        tic = self.session.tics
        if self.abort or tic == self._playback.length:
            return False
        self.history.clear()
        try:
            if tic == 0:
                self.game.start()
            self._playback.step()
        except VanillaAbortError as abort:
            self.abort = f"vanilla {abort.verb} on tic {tic + 1}: {abort.detail}"
            return False
        if self._progress and self.tic % _PROGRESS_TICS == 0:
            self._progress(self.tic)
        return True

    def run_to(self, tic: int) -> bool:
        """Play on to a tic. False if the game ends before it."""
        while self.session.tics < tic:
            if not self.advance():
                return False
        return True

    def finish(self) -> list[Occurrence]:
        """End the replay, and list the tricks and boosts so far."""
        self._watcher.finished()
        detections = sorted(
            self._watcher.detections.counted,
            key=lambda detection: (detection.tic, detection.player),
        )
        return [occurrence_of(detection, self.session.resources.iwad) for detection in detections]

    def warnings(self) -> list[str]:
        """Why the replay has stopped early, or may not hold in a real port."""
        warnings = [
            f"from tic {tic} a port may play the demo differently: {detail} ({name})"
            for name, (tic, detail) in self.session.log.events.items()
        ]
        return [*warnings, self.abort] if self.abort else warnings
