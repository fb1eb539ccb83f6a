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
from ticdiff.tricks.demo_explanation import find_tricks
from ticdiff.tricks.occurrences import Occurrence
from ticdiff.tricks.replay import DetectorReplay
from ticdiff.tricks.tic_explanation import TicExplanation, explain_tic
from ticdiff.tricks.watching.moves import units

_CLEAREST_ON_THE_LAST_TIC = ("sr40", "sr50", "wallrun", "thingrun", "momentum-preservation")


class ThingBox(NamedTuple):
    """A thing, in map units."""

    x: float
    y: float
    radius: float
    number: int
    name: str


@dataclass(frozen=True)
class DecidingTic:
    occurrence: Occurrence
    explanation: TicExplanation
    things: list[ThingBox]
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


def deciding_tic(name: str, case: Case) -> DecidingTic:
    occurrence = next(it for it in find_tricks(case).occurrences if it.trick == name)
    tic = occurrence.last_tic if name in _CLEAREST_ON_THE_LAST_TIC else occurrence.tic
    replay = DetectorReplay(case)
    replay.run_to(tic - 1)
    things = [
        ThingBox(units(it.x), units(it.y), units(it.radius), it.number, it.info.name)
        for it in sorted(replay.game.world.things(), key=lambda it: it.player is None)
        if it.flags & (flags.SOLID | flags.ITEM)
    ]
    steps = _MonsterSteps()
    replay.game.listen(steps)
    replay.advance()
    return DecidingTic(occurrence, explain_tic(case, tic)[0], things, steps.decisive)
