"""A game's whole state as plain values, and back.

Links between objects are written as indices, because pickle and deepcopy overflow the stack on
linked things. Fields are found by name, so that a new one is saved without a change here.
"""

from functools import cache
from typing import Any, NamedTuple

from ticdiff.engine.core.definitions import State, ThingInfo
from ticdiff.engine.game import Game
from ticdiff.engine.state.blockmap import Cell
from ticdiff.engine.state.level import Line, Sector
from ticdiff.engine.state.player import Player
from ticdiff.engine.state.thing import Thing, blank_thing
from ticdiff.engine.state.thinker import Thinker

_CHANGING_FIELDS: dict[type, tuple[str, ...]] = {
    Line: ("special",),
    Sector: ("floor", "ceiling", "flat", "light", "special", "mover", "heard"),
    Cell: ("first",),
}
# The inputs, the parts that are saved as objects of their own, caches, and listeners.
_UNSAVED_FIELDS = frozenset(
    """resources definitions options rules session world motion intermission log rng opening
    players slots level blockmap sight icon active memory collision hitscan blasts respawner
    weapon flash cells occluder calls listener finale numbering
    actions nested_actions steps""".split()  # noqa: SIM905
)


class _Link(NamedTuple):
    table: str
    number: int


class GameState(NamedTuple):
    """Immutable and picklable. It fits only a game made from the same inputs."""

    map: int
    thinker_types: tuple[type, ...]
    values: tuple[tuple[Any, ...], ...]


@cache
def _compiled_fields(kind: type) -> tuple[str, ...]:
    names = {name for base in kind.__mro__ for name in vars(base).get("__mypyc_attrs__", ())}
    return _saved(names)


def _saved(names: Any) -> tuple[str, ...]:
    return tuple(sorted(n for n in names if n[0] != "_" and n not in _UNSAVED_FIELDS))


def _fields(item: object) -> tuple[str, ...]:
    kind: type = type(item)
    return _CHANGING_FIELDS.get(kind) or _compiled_fields(kind) or _saved(vars(item))


def _fixed_parts(game: Game) -> list[object]:
    """The objects that every game on this map has."""
    session, world = game.session, game.world
    parts: list[object] = [game, game.intermission, game.finale, session, session.log, session.rng]
    parts += [session.opening, world, world.blockmap, world.icon, world.active, world.respawner]
    parts += [*world.memory.saved_objects(), *world.level.sectors, *world.level.lines]
    parts += world.blockmap.cells
    for player in session.players:
        parts += [player, player.weapon, player.flash]
    return parts


class _Writer:
    def __init__(self) -> None:
        self.thinkers: list[Thinker] = []
        self._numbers: dict[Thinker, int] = {}

    def record(self, item: object) -> tuple[Any, ...]:
        return tuple([self._value(getattr(item, name)) for name in _fields(item)])

    def _value(self, value: Any) -> Any:
        if value is None or type(value) is int:
            return value
        if isinstance(value, Thinker):
            if value not in self._numbers:
                self._numbers[value] = len(self.thinkers)
                self.thinkers.append(value)
            return _Link("thinkers", self._numbers[value])
        if isinstance(value, Sector | State | Player):
            return _Link(type(value).__name__, value.number)
        if isinstance(value, ThingInfo):
            return _Link("ThingInfo", value.kind)
        if isinstance(value, list):
            return [self._value(item) for item in value]
        return value.copy() if isinstance(value, dict | set) else value


def save(game: Game) -> GameState:
    writer = _Writer()
    values = [writer.record(part) for part in _fixed_parts(game)]
    # The list grows on the way, as links lead to more thinkers. Some have been removed long ago.
    values += (writer.record(thinker) for thinker in writer.thinkers)
    types = tuple(type(thinker) for thinker in writer.thinkers)
    return GameState(game.session.map, types, tuple(values))


def restore(game: Game, state: GameState) -> None:
    session = game.session
    session.map = state.map
    world = game.world = game.empty_world()
    anywhere = world.level.sectors[0]
    thinkers = [blank_thing(world) if it is Thing else it(anywhere) for it in state.thinker_types]
    tables: dict[str, Any] = {
        "thinkers": thinkers,
        "Sector": world.level.sectors,
        "State": session.definitions.states,
        "ThingInfo": session.definitions.things,
        "Player": session.slots,
    }

    def revived(value: Any) -> Any:
        if isinstance(value, _Link):
            return tables[value.table][value.number]
        if isinstance(value, list):
            return [revived(item) for item in value]
        return value.copy() if isinstance(value, dict | set) else value

    for item, values in zip([*_fixed_parts(game), *thinkers], state.values, strict=True):
        for name, value in zip(_fields(item), values, strict=True):
            setattr(item, name, revived(value))
