"""An occurrence of a trick in a demo: one line of `ticdiff explain`."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ticdiff.formats.version import map_name
from ticdiff.formats.wad import Wad
from ticdiff.tricks.phrases import game_time, thing_name
from ticdiff.tricks.watching.detections import BLAST_BOOST, NOBODY, Detection
from ticdiff.tricks.watching.speed import RUNNING_SPEED

IMPOSSIBLE_INPUT = "impossible-input"

_TICS_OF_COASTING = 32 / 3
"""Friction takes 3/32 a tic, so a push carries a player this many times its speed."""


@dataclass(frozen=True)
class Occurrence:
    """A trick, a boost, an impossible input or a near miss. Distances are in map units."""

    trick: str
    tic: int
    last_tic: int
    map: str
    level_time: int
    player: int | None
    x: float
    y: float
    z: float
    text: str
    line: int | None = None
    thing: int | None = None
    """Its number in the things CSV."""
    thing_type: str | None = None
    gain: float | None = None
    unit: str | None = None
    details: dict[str, float | str] = field(default_factory=dict)
    tics_gained: float | None = None
    """Over a player who only runs, for the kinds that add speed."""

    @property
    def time(self) -> str:
        return game_time(self.level_time)

    def as_json(self) -> dict[str, object]:
        fields = {"tic": self.tic, **vars(self), "time": self.time}
        del fields["details"]
        return fields | self.details


class _Wording(NamedTuple):
    unit: str | None
    """Of the detection's gain."""
    figure: str | None
    """What its second measure is called."""
    sentence: str


_SPEED = "units a tic"
_STRAFERUN = _Wording("units", "speed", "{gain:.0f} units ahead of running, at up to {figure:.2f}")
_WALLRUN = _Wording(
    "units", "speed", "along {obstacle}: {gain:.0f} units gained, at up to {figure:.2f} a tic"
)
_WORDINGS = {
    "sr40": _STRAFERUN,
    "sr50": _STRAFERUN,
    "skip-glide": _Wording(
        "units", "gap", "jumps {gain:.2f} units through a gap of {figure:.2f} at {obstacle}"
    ),
    "squeeze-glide": _Wording("units", None, "goes {gain:.0f} units in a gap of 32 at {obstacle}"),
    "line-skip": _Wording(
        "units", "special", "skips {line} (special {figure:.0f}), landing {gain:.2f} clear of it"
    ),
    "item-bump": _Wording("units", None, "takes {thing} from {gain:.2f} units out of reach"),
    "monster-door": _Wording(
        None, "sector", "{thing} opens sector {figure:.0f} by {line}, on its far side"
    ),
    "wallrun": _WALLRUN,
    "thingrun": _WALLRUN,
    "air-control": _Wording(
        "units", "drop", "veers {gain:.2f} units past {obstacle}, and misses a drop of {figure:.0f}"
    ),
    "momentum-preservation": _Wording(
        _SPEED, None, "stands at {obstacle} with a momentum of {gain:.2f}"
    ),
    "void-glide": _Wording("units", None, "jumps {gain:.2f} units through {obstacle}"),
    "elastic-collision": _Wording(
        _SPEED, "speed", "comes at {figure:.2f} and bounces off {obstacle} at {gain:.2f}"
    ),
    "sleeping-sergeant": _Wording(
        "tics", "distance", "{thing} is blinded by {line}, at a distance of {figure:.0f}"
    ),
    "blast-boost": _Wording(
        _SPEED, "damage", "{thing} adds {gain:.2f} to the momentum, for {figure:.0f} damage"
    ),
    "arch-vile-jump": _Wording(
        _SPEED,
        "climb",
        "{thing} throws the player up at {gain:.2f} a tic, to land at {figure:+.0f}",
    ),
}
KINDS = (*_WORDINGS, IMPOSSIBLE_INPUT)
"""Every name that an occurrence can have."""


def occurrence_of(detection: Detection, iwad: Wad) -> Occurrence:
    wording = _WORDINGS[detection.kind.name]
    line = "" if detection.line is None else f"line {detection.line.number}"
    thing = "" if detection.thing is None else thing_name(detection.thing)
    obstacle = line or thing or "a sector with no room"
    text = wording.sentence.format(
        gain=detection.gain, figure=detection.figure, line=line, thing=thing, obstacle=obstacle
    )
    text = text.replace(", for 0 damage", " of a player who is not hurt")
    figure = int(detection.figure) if detection.figure.is_integer() else round(detection.figure, 5)
    return Occurrence(
        detection.kind.name,
        detection.tic,
        detection.last_tic,
        map_name(iwad, detection.episode, detection.map),
        detection.level_time,
        None if detection.player == NOBODY else detection.player,
        round(detection.x, 5),
        round(detection.y, 5),
        round(detection.z, 5),
        text=text,
        line=None if detection.line is None else detection.line.number,
        thing=None
        if detection.thing is None or detection.thing.number < 0
        else detection.thing.number,
        thing_type=None if detection.thing is None else detection.thing.info.name,
        gain=round(detection.gain, 5) if wording.unit else None,
        unit=wording.unit,
        details={wording.figure: figure} if wording.figure else {},
        tics_gained=_tics_gained(detection),
    )


def _tics_gained(detection: Detection) -> float | None:
    if detection.kind is BLAST_BOOST:
        return round(detection.ahead * _TICS_OF_COASTING / RUNNING_SPEED, 2)
    if _WORDINGS[detection.kind.name] in (_STRAFERUN, _WALLRUN):
        return round(detection.gain / RUNNING_SPEED, 2)
    return None
