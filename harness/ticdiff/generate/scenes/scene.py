"""A scene is a kind of map with a script that takes a player to what is in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hypothesis.strategies import DrawFn

from ticdiff.generate.basic_strategies import chance, integers, odds, picks
from ticdiff.generate.inputs.player import (
    ATTACK,
    HALF_TURN,
    RUN,
    USE,
    WALK,
    PlayerInputs,
    Script,
    Waypoint,
)
from ticdiff.generate.levels import contents
from ticdiff.generate.levels.editable_map import Point
from ticdiff.generate.levels.map_draft import Area, MapDraft
from ticdiff.generate.levels.room_row import LineSpec, RoomRow

SQUARE = (0, 64, 128, 192)


@dataclass(frozen=True)
class Scene:
    """How a drafted map is to be played."""

    script: Script
    home: Area
    """Where other players may start."""
    turns: Sequence[int] | None = None
    """The angles by which the map may be turned, if not by any."""
    slot: tuple[int, int] | None = None
    """The episode and map that it has to be."""
    tics: tuple[int, int] = (150, 520)
    place: Point | None = None
    """Where the start has to be, if it matters."""
    respawn: bool = False
    """Whether monsters have to respawn."""
    patch: bytes | None = None
    """A DeHackEd patch that belongs to it."""
    levels: int = 0
    """Through how many exits the script is repeated, with presses timed to each tally."""
    facing: bool = False
    """Whether every player has to start facing along the map, as the first does."""
    short_reject: bool = False
    """Whether the REJECT lump has to be too short."""
    uneven_switches: bool = False
    """Whether a switch's two textures have to differ in height."""
    map_info: bytes = b""
    """A UMAPINFO lump that belongs to it."""


SceneKind = Callable[[DrawFn, MapDraft], Scene]
"""Draws a map into the draft."""


def travel(stops: Sequence[Waypoint], player: PlayerInputs) -> None:
    """Go through the rooms, and perhaps back."""
    draw = player.draw
    fires, tics, returns = picks(draw, odds(0.25), range(16, 61), odds(0.5))
    player.hold(tics * fires, 2, buttons=ATTACK)
    player.follow(stops)
    tics, period = picks(draw, range(20, 61), (4, 10, 30))
    player.tap(tics, period, USE, RUN)
    for angle, longest, paces in ((HALF_TURN, 160, (RUN, WALK)), (0, 100, (RUN,))) * returns:
        tics, period, pace = picks(draw, range(20, longest + 1), (7, 30), paces)
        player.face(angle)
        player.tap(tics, period, USE, pace)


def move_and_wait(tics: int, pace: int, wait: int) -> Script:
    def script(player: PlayerInputs) -> None:
        player.hold(tics, pace)
        player.hold(wait)

    return script


def battle(bearings: Sequence[int], player: PlayerInputs) -> None:
    """Pick up what is underfoot, and fight to the end."""
    draw = player.draw
    player.hold(2, 10)
    if draw(chance(0.15)):
        player.hold(draw(integers(30, 300)))
    while not player.done:
        player.fight(bearings)


def hall(rooms: RoomRow, smallest: int, largest: int) -> Area:
    """A room of some size around the player's path."""
    draft, measures = rooms.draft, [range(smallest, largest + 1)] * 3
    grid, height, flipped, recessed, *sizes = picks(
        draft.draw, (64, 8, 1), (128, 160, 256, 72, 400), odds(0.3), odds(0.7), *measures
    )
    length, left, right = (size // grid * grid for size in sizes)
    sector = draft.sector(rooms.floor, height, contents.sector_special(draft))
    entry = LineSpec(flags=contents.line_flags(draft), flipped=flipped)
    span = (-max(right // 2, 40), max(left // 2, 40))
    return rooms.add(max(length, 128), sector, entry, span=span, recessed=recessed)
