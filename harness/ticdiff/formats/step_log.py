"""What each object of a game has done up to a tic, as the engine tells it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

GAME = "game"


@dataclass(frozen=True)
class Steps:
    """A step is a function of vanilla's, a branch of one, or a label such as `line:97`.

    Objects are named as in a result: `player 0`, `thing 12`, `sector 3` or `game`. A player's body
    has both of its names.
    """

    tic: int
    last_tics: Mapping[str, Mapping[str, int]]
    """By object, when it last took or underwent each step."""
    reached_by: Mapping[str, Mapping[str, int]]
    """By object, when each other object last took a step on it."""
    bodies: Mapping[str, str]
    """By player, the thing."""
    sprites: frozenset[str] = frozenset()
    """The names of those that things have at the end of the tic, or had when they were removed."""

    def last_tic(self, step: str, name: str | None = None) -> int | None:
        """When an object, or any, last took or underwent a step."""
        records = self.last_tics.values() if name is None else [self.last_tics.get(name, {})]
        return max((record[step] for record in records if step in record), default=None)

    def since(self, tic: int, names: Iterable[str] | None = None) -> frozenset[str]:
        """The steps of some objects, or of all, from a tic on."""
        return frozenset(
            step
            for name in (self.last_tics if names is None else names)
            for step, last in self.last_tics.get(name, {}).items()
            if last >= tic
        )

    def reaching(self, names: Iterable[str]) -> set[str]:
        """The objects that took a step on any of these on the last tic."""
        records = (self.reached_by.get(name, {}) for name in names)
        return {other for record in records for other, last in record.items() if last == self.tic}

    def reached(self, names: Iterable[str]) -> set[str]:
        """The objects on which any of these took a step on the last tic."""
        actors = {alias for name in names for alias in self.names_of(name)}
        return {
            name
            for name, record in self.reached_by.items()
            if any(record.get(actor) == self.tic for actor in actors)
        }

    def names_of(self, name: str) -> set[str]:
        """Both names of a player's body, or the one name of anything else."""
        return {name}.union(*(pair for pair in self.bodies.items() if name in pair))

    def taking(self, step: str) -> set[str]:
        """The objects that took or underwent a step on the last tic."""
        return {name for name, record in self.last_tics.items() if record.get(step) == self.tic}
