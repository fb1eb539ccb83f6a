"""The deciding tic of a catalogue case in vanilla, as something to draw."""

from dataclasses import dataclass
from typing import NamedTuple

from ticdiff.case import Case
from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.listener import Listener
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.world import World
from ticdiff.tricks.account import Account, tell_tic
from ticdiff.tricks.entries import Entry
from ticdiff.tricks.explain import find_tricks
from ticdiff.tricks.replay import Replay
from ticdiff.tricks.watching.moves import units

_AT_THEIR_BEST_LAST = ("sr40", "sr50", "wallrun", "thingrun", "momentum-preservation")


class Square(NamedTuple):
    """A thing, in map units."""

    x: float
    y: float
    radius: float
    number: int
    name: str


@dataclass(frozen=True)
class Moment:
    entry: Entry
    account: Account
    things: list[Square]
    """All that can be touched, as the tic begins. The player is first."""
    monster_step: tuple[float, float] | None
    """Where the step would have ended by which a monster set off a line."""


class _MonsterSteps(Listener):
    def __init__(self) -> None:
        self.decisive: tuple[float, float] | None = None
        self._last: tuple[float, float] | None = None

    def trying(self, thing: Thing, x: Fixed, y: Fixed) -> None:
        self._last = units(x), units(y)

    def triggering(self, world: World, line: Line, thing: Thing) -> None:
        if thing.player is None:
            self.decisive = self._last


def deciding_moment(name: str, case: Case) -> Moment:
    entry = next(entry for entry in find_tricks(case).entries if entry.trick == name)
    tic = entry.last_tic if name in _AT_THEIR_BEST_LAST else entry.tic
    replay = Replay(case)
    replay.run_to(tic - 1)
    things = [
        Square(units(it.x), units(it.y), units(it.radius), it.number, it.info.name)
        for it in sorted(replay.game.world.things(), key=lambda it: it.player is None)
        if it.flags & (flags.SOLID | flags.ITEM)
    ]
    steps = _MonsterSteps()
    replay.game.listen(steps)
    replay.advance()
    return Moment(entry, tell_tic(case, tic)[0], things, steps.decisive)
