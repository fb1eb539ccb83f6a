"""Strategies for input that a person with a keyboard and a mouse could really give."""

from hypothesis import strategies as st

from ticdiff.formats.demo import Ticcmd
from ticdiff.models import keyboard
from ticdiff.models.keyboard import WEAPON_KEYS, Controls, Key, Setup

_MOUSE_BUTTONS = (Key.MOUSE_FIRE, Key.MOUSE_STRAFE, Key.MOUSE_FORWARD)
_MOVES = (Key.FORWARD, Key.BACK, Key.LEFT, Key.RIGHT, Key.STRAFE_LEFT, Key.STRAFE_RIGHT)
_RUN = frozenset({Key.RUN, Key.FORWARD})
_CHORDS: tuple[frozenset[Key], ...] = (
    frozenset(),
    _RUN,
    _RUN | {Key.STRAFE_RIGHT},
    _RUN | {Key.STRAFE_LEFT},
    _RUN | {Key.STRAFE_RIGHT, Key.STRAFE, Key.RIGHT},
    _RUN | {Key.STRAFE_LEFT, Key.STRAFE, Key.LEFT},
)
"""What runners hold: nothing, a run, and SR40 and SR50 to either side."""

# Taps make double clicks and slow turns. Only long holds build up the speed that tricks need.
_DURATIONS = st.integers(1, 8) | st.integers(20, 80)
_COUNTS = st.just(0) | st.integers(-30, 30) | st.integers(-5000, 5000)
_TICS_PER_GESTURE = 25


@st.composite
def _gestures(draw: st.DrawFn, mouse: bool, pause: bool) -> list[Controls]:
    """Some keys held for a while, and perhaps one more tapped again and again meanwhile."""
    keys = [*_MOVES, Key.RUN, Key.STRAFE, Key.FIRE, Key.USE, *(_MOUSE_BUTTONS if mouse else ())]
    rare = [*WEAPON_KEYS, *([Key.PAUSE] if pause else ())]
    any_key = st.sampled_from(keys) | st.sampled_from(keys + rare)
    held = draw(st.sampled_from(_CHORDS)) ^ draw(st.frozensets(any_key, max_size=4))
    motion = (draw(_COUNTS), draw(_COUNTS)) if mouse and draw(st.booleans()) else (0, 0)
    steady = Controls(held, *motion)
    tics = draw(_DURATIONS)
    if not draw(st.booleans()):
        return [steady] * tics
    tapped = Controls(held ^ {draw(any_key)}, *motion)
    period = draw(st.integers(1, 12))
    return [tapped if tic // period % 2 else steady for tic in range(tics)]


@st.composite
def controls(
    draw: st.DrawFn,
    min_tics: int = 1,
    max_tics: int = 700,
    *,
    mouse: bool = True,
    pause: bool = False,
) -> list[Controls]:
    """What a player holds and how the mouse moves, tic by tic."""
    if not 0 <= min_tics <= max_tics:
        raise ValueError(f"need 0 <= min_tics <= max_tics, not {min_tics} and {max_tics}")
    count = draw(st.integers(1, max(1, max_tics // _TICS_PER_GESTURE)))
    run = [tic for _ in range(count) for tic in draw(_gestures(mouse, pause))]
    return (run + run[-1:] * (min_tics - len(run)))[:max_tics]


def human_ticcmds(
    min_tics: int = 1, max_tics: int = 700, *, mouse: bool = True, long_tics: bool = False
) -> st.SearchStrategy[list[Ticcmd]]:
    """One player's ticcmds, as Doom would record them from a keyboard and, if `mouse`, a mouse."""
    setup = Setup(long_tics=long_tics)
    return controls(min_tics, max_tics, mouse=mouse).map(lambda run: keyboard.ticcmds(run, setup))
