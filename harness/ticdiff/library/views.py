"""Read-only copies of what a game holds. Most of their fields are the columns of a trace."""

import struct
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from ticdiff.engine.game import IN_LEVEL, Game
from ticdiff.engine.observe.rows import player_row, thing_rows
from ticdiff.engine.state.level import Sector
from ticdiff.engine.state.thing import Thing
from ticdiff.errors import InputError

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray


class PlayerState(NamedTuple):
    """A player. `x` to `health` are the body's, and 0 outside a level."""

    player: int
    x: int
    y: int
    z: int
    momx: int
    momy: int
    momz: int
    angle: int
    health: int
    rng: int
    player_state: int
    player_health: int
    armor: int
    armor_type: int
    view_z: int
    view_height: int
    view_height_delta: int
    bob: int
    ready_weapon: int
    pending_weapon: int
    weapons: int
    keys: int
    backpack: int
    bullets: int
    shells: int
    cells: int
    rockets: int
    invulnerability: int
    strength: int
    invisibility: int
    radiation_suit: int
    area_map: int
    light_amp: int
    kills: int
    items: int
    secrets: int
    frags0: int
    frags1: int
    frags2: int
    frags3: int
    attack_down: int
    use_down: int
    refire: int
    damage_count: int
    bonus_count: int
    extra_light: int
    weapon_state: int
    weapon_tics: int
    weapon_x: int
    weapon_y: int
    flash_state: int
    flash_tics: int


class ThingState(NamedTuple):
    """A thing. `thing` is its number, which it keeps for the level; `name` is that of its type."""

    name: str
    thing: int
    type: int
    x: int
    y: int
    z: int
    momx: int
    momy: int
    momz: int
    angle: int
    health: int
    floor_z: int
    ceiling_z: int
    radius: int
    height: int
    state: int
    tics: int
    flags: int
    move_dir: int
    move_count: int
    reaction_time: int
    threshold: int
    last_look: int


class SectorState(NamedTuple):
    """A sector. `sector` is its number in the map."""

    sector: int
    floor: int
    ceiling: int
    light: int
    special: int
    tag: int


class LineState(NamedTuple):
    """A linedef. `front` and `back` are sectors' numbers, and a spent special is 0."""

    line: int
    x1: int
    y1: int
    x2: int
    y2: int
    flags: int
    special: int
    tag: int
    front: int
    back: int | None


class LevelTotals(NamedTuple):
    """What there is to get on a level, as the intermission counts it."""

    kills: int
    items: int
    secrets: int


# A row begins with the tic, where a thing has its name.
_THING_COLUMNS = ThingState._fields[1:]
_THING_ROW = struct.Struct(f"=8x{len(_THING_COLUMNS)}q")


def players_of(game: Game) -> list[PlayerState]:
    rows = (player_row(game, player, 0, 0) for player in game.session.players)
    return [PlayerState._make(row[1 : 1 + len(PlayerState._fields)]) for row in rows]


def things_of(game: Game) -> list[ThingState]:
    types = game.session.definitions.things
    rows = _THING_ROW.iter_unpack(thing_rows(game))
    return [ThingState._make((types[row[1]].name, *row)) for row in rows]


@cache
def _thing_record() -> "np.dtype[np.void]":
    import numpy as np

    return np.dtype([(name, np.int64) for name in ("tic", *_THING_COLUMNS)])


def array_of(game: Game) -> "NDArray[np.void]":
    import numpy as np

    return np.frombuffer(memoryview(thing_rows(game)), _thing_record())


@cache
def _frame_columns() -> "pd.Index[str]":
    import pandas as pd

    return pd.Index(_THING_COLUMNS)


def frame_of(game: Game) -> "pd.DataFrame":
    import numpy as np
    import pandas as pd

    rows = np.array(thing_rows(game), np.int64).reshape(-1, 1 + len(_THING_COLUMNS))
    return pd.DataFrame(rows[:, 1:], columns=_frame_columns().view(), copy=False)


def sectors_of(game: Game) -> list[SectorState]:
    return list(map(sector_state, game.world.level.sectors if game.state == IN_LEVEL else []))


def sector_state(it: Sector) -> SectorState:
    return SectorState(it.number, it.floor, it.ceiling, it.light, it.special, it.tag)


def lines_of(game: Game) -> list[LineState]:
    return [
        LineState(
            *(it.number, it.x1, it.y1, it.x2, it.y2, it.flags, it.special, it.tag),
            it.front.number,
            it.back.number if it.back else None,
        )
        for it in (game.world.level.lines if game.state == IN_LEVEL else [])
    ]


def thing_behind(game: Game, caller: str, given: Any) -> Thing:
    """The engine's object for a thing, its number, its row or a player."""
    things = game.world.things() if game.state == IN_LEVEL else []
    if isinstance(given, PlayerState):
        player = game.session.slots[given.player]
        if player and player.thing and things:
            return player.thing
        raise InputError(caller, f"player {given.player} is not on a map")
    try:
        number = given["thing"]  # A row of `frame()` or of `array()`.
    except (TypeError, IndexError):
        number = getattr(given, "thing", given)
    for thing in things:
        if thing.number == number:
            return thing
    raise InputError(caller, f"there is no thing {number!r} on the map")
