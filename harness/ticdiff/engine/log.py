"""What a game says about itself: where vanilla is undefined, and what a run has met."""

from mypy_extensions import i64


class VanillaAbortError(Exception):
    """Vanilla stops here, by I_Error or by a crash. `name` is that of the event."""

    def __init__(self, name: str, detail: str) -> None:
        super().__init__(detail)
        self.name = name
        self.detail = detail


class Log:
    """The events and the labels of one game."""

    def __init__(self) -> None:
        self.tic: i64 = 1
        """The tic being played. Loading the first level is part of tic 1."""
        self.events: dict[str, tuple[int, str]] = {}
        """The tic and detail of the first event of each name."""
        self.reached: set[str] = set()

    def undefined(self, name: str, detail: str) -> None:
        """Vanilla uses a value that the WADs and the demo do not determine."""
        if name not in self.events:
            self.events[name] = (self.tic, detail)

    def reach(self, label: str) -> None:
        """Note a special, a monster or a rare branch. Fuzzing steers by these."""
        self.reached.add(label)
