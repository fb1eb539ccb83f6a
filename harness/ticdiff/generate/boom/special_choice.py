"""Drawing line specials from Boom's whole range."""

from collections.abc import Sequence
from functools import cache

from hypothesis.strategies import DrawFn

from ticdiff.generate.basic_strategies import odds, pick, picks
from ticdiff.generate.boom import numbers
from ticdiff.generate.boom.numbers import EXTENDED_SPECIALS, FIXED_SPECIALS, GENERALISED
from ticdiff.generate.editor_numbers import LINE_SPECIALS, Activation, Effect
from ticdiff.generate.levels.map_draft import MapDraft

_TYPES = (*GENERALISED, "floor", "floor", "ceiling", "ceiling", "door")
"""Those with more fields more often."""
_NO_MOVERS = (Effect.MANUAL_DOOR, Effect.TELEPORT, Effect.MONSTER_TELEPORT, Effect.EXIT)
_SOURCES = ("vanilla",) * 2 + ("extended",) * 5 + ("generalised",) * 7


def activations(draft: MapDraft) -> tuple[Activation, ...]:
    """The ways in which the game's features let a player set a line off."""
    return tuple(it for it in Activation if it is not Activation.SHOOT or draft.allows("weapons"))


def generalised(
    draw: DrawFn, ways: Sequence[Activation], name: str = "", *, manual: bool = True
) -> int:
    """A special of one type, or of any, with any values in its fields."""
    kind = GENERALISED[name or pick(draw, _TYPES)]
    triggers = [it for way in ways for it in numbers.TRIGGERS[way] if manual or it < numbers.MANUAL]
    plain, trigger = picks(draw, kind.numbers[:: numbers.TRIGGER + 1], triggers)
    return int(plain + trigger)


def for_monsters(special: int) -> int:
    """The nearest generalised special that a monster can set off."""
    kind = numbers.generalised_type(special)
    assert kind
    changes = numbers.CHANGE if numbers.CHANGE in kind.fields else 0
    return special & ~changes | kind.for_monsters


@cache
def _movers(source: str, ways: tuple[Activation, ...]) -> list[int]:
    table = LINE_SPECIALS if source == "vanilla" else EXTENDED_SPECIALS
    return [it for it, (effect, way) in table.items() if way in ways and effect not in _NO_MOVERS]


def any_mover(draw: DrawFn, *ways: Activation, favourite: int = 0, manual: bool = False) -> int:
    """A special that moves or changes the sectors of its tag or, if `manual`, the one behind it."""
    source, favoured = picks(draw, _SOURCES, odds(0.2))
    if favoured and favourite in FIXED_SPECIALS and favourite in _movers("extended", ways):
        return favourite
    if source == "generalised" or not _movers(source, ways):
        return generalised(draw, ways, manual=manual)
    return pick(draw, _movers(source, ways))
