"""The result of a finished level."""

from typing import Final, NamedTuple

from ticdiff.engine.core.fixed import wrap
from ticdiff.engine.core.options import SECOND
from ticdiff.engine.session import Session
from ticdiff.engine.world import World

DOOM_PARS: Final = (
    (30, 75, 120, 90, 165, 180, 180, 30, 165),
    (90, 90, 90, 120, 90, 360, 240, 30, 170),
    (90, 45, 90, 150, 90, 90, 165, 30, 135),
)
DOOM_II_PARS: Final = [
    *(30, 90, 120, 120, 90, 150, 120, 120, 270, 90, 210, 150, 150, 150, 210, 150),
    *(420, 150, 210, 150, 240, 150, 180, 150, 150, 300, 330, 420, 300, 180, 120, 30),
]
_AFTER_DOOM_II_PARS: Final = "Gamma correction OFF"
"""The message that map 33 reads its par time from."""


class Score(NamedTuple):
    """One player's part (wbplayerstruct_t)."""

    player: int
    kills: int
    items: int
    secrets: int
    frags: tuple[int, ...]


class LevelResult(NamedTuple):
    """wbstartstruct_t. Times are in tics."""

    episode: int
    map: int
    time: int
    par: int
    kills: int
    items: int
    secrets: int
    scores: tuple[Score, ...]


def par_is_garbage(session: Session) -> bool:
    """Whether the par time is read from beyond what Chocolate Doom emulates."""
    beyond = session.map - len(DOOM_II_PARS)
    too_short = len(session.definitions.texts.text(_AFTER_DOOM_II_PARS)) < 3
    return beyond > 1 or (beyond == 1 and too_short)


def _par_seconds(world: World) -> int:
    episode = world.session.episode
    level = world.session.map
    if not world.options.commercial:
        # The fourth episode has no times of its own, and reads on into Doom II's.
        return DOOM_PARS[episode - 1][level - 1] if episode < 4 else DOOM_II_PARS[level]
    if par_is_garbage(world.session):
        return 0
    if level > len(DOOM_II_PARS):
        message = world.definitions.texts.text(_AFTER_DOOM_II_PARS)
        return int.from_bytes(message.encode("latin-1")[:4], "little")
    return DOOM_II_PARS[level - 1]


def par_of(world: World) -> int:
    return wrap(_par_seconds(world) * SECOND)


def level_result(world: World, par: int) -> LevelResult:
    return LevelResult(
        world.session.episode,
        world.session.map,
        world.time,
        par,
        world.total_kills,
        world.total_items,
        world.total_secrets,
        tuple(
            Score(player.number, player.kills, player.items, player.secrets, tuple(player.frags))
            for player in world.players
        ),
    )
