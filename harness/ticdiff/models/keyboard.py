"""Keys and mouse to ticcmds (G_BuildTiccmd), and the ticcmds that no keys and mouse can give."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Final, NamedTuple

from mypy_extensions import i64

from ticdiff.engine.core.fixed import clamp, wrap_short
from ticdiff.engine.state.player import ATTACK_BUTTON, CHANGE_BUTTON, SPECIAL_BUTTON, USE_BUTTON
from ticdiff.formats.demo import Ticcmd

WALK_FORWARD: Final = 25
RUN_FORWARD: Final = 50
WALK_SIDE: Final = 24
RUN_SIDE: Final = 40
SLOW_TURN: Final = 320
WALK_TURN: Final = 640
RUN_TURN: Final = 1280
SLOW_TURN_TICS: Final = 5
MOUSE_TURN: Final = 8
MOUSE_SIDE: Final = 2
DOUBLE_CLICK_TICS: Final = 20
MIN_TURBO: Final = 10
MAX_TURBO: Final = 255
"""Above this, a running speed no longer fits in the ticcmd's signed byte."""

_WEAPON_SHIFT: Final = 3
_PAUSE: Final = 0x81
_SAVE: Final = 0x82


class Key(Enum):
    """A key or a mouse button, named for what it is bound to."""

    FORWARD = "forward"
    BACK = "back"
    LEFT = "left"
    RIGHT = "right"
    STRAFE_LEFT = "strafe-left"
    STRAFE_RIGHT = "strafe-right"
    STRAFE = "strafe"
    """The toggle: while it is held, whatever would turn strafes instead."""
    RUN = "run"
    FIRE = "fire"
    USE = "use"
    PAUSE = "pause"
    WEAPON_1 = "weapon-1"
    WEAPON_2 = "weapon-2"
    WEAPON_3 = "weapon-3"
    WEAPON_4 = "weapon-4"
    WEAPON_5 = "weapon-5"
    WEAPON_6 = "weapon-6"
    WEAPON_7 = "weapon-7"
    WEAPON_8 = "weapon-8"
    MOUSE_FIRE = "mouse-fire"
    MOUSE_STRAFE = "mouse-strafe"
    MOUSE_FORWARD = "mouse-forward"


WEAPON_KEYS: Final = tuple(Key(f"weapon-{number}") for number in range(1, 9))

_POSSIBLE_BUTTONS: Final = frozenset(
    [0, ATTACK_BUTTON, USE_BUTTON, ATTACK_BUTTON | USE_BUTTON, _PAUSE]
    + [held | CHANGE_BUTTON | slot << _WEAPON_SHIFT for held in range(4) for slot in range(8)]
    + [_SAVE | slot << 2 for slot in range(6)]
)


class Sr50Repair(Enum):
    """The two ways to take SR50 out of G_BuildTiccmd."""

    ONE_WAY_TO_STRAFE = "one-way-to-strafe"
    """The strafe keys do nothing while the toggle is held. A mouse still reaches 50."""
    SIDE_CAP = "side-cap"
    """Sideways input is capped at the strafing speed, not at the forward one."""


class Controls(NamedTuple):
    """What a player does during one tic: keys held, and mouse counts to the right and ahead."""

    held: frozenset[Key] = frozenset()
    mouse_x: int = 0
    mouse_y: int = 0


@dataclass(frozen=True)
class Setup:
    """The settings that change what the same keys give."""

    long_tics: bool = False
    sensitivity: int = 5
    """mouse_sensitivity in the configuration. At 5, a mouse count is taken as it is."""
    turbo: int = 100
    """The percentage given to -turbo."""
    repair: Sr50Repair | None = None

    def __post_init__(self) -> None:
        if not MIN_TURBO <= self.turbo <= MAX_TURBO:
            raise ValueError(f"turbo must be from {MIN_TURBO} to {MAX_TURBO}, not {self.turbo}")


class _DoubleClick:
    """Watches one mouse button: two clicks in quick succession press use."""

    def __init__(self) -> None:
        self.down = False
        self.clicks: i64 = 0
        self.waited: i64 = 0

    def completes(self, down: bool) -> bool:
        if down == self.down or self.waited <= 1:
            self.waited += 1
            if self.waited > DOUBLE_CLICK_TICS:
                # A button that is still held now counts as a new first click.
                self.clicks, self.down = 0, False
            return False
        self.down = down
        if down:
            self.clicks += 1
        if self.clicks == 2:
            self.clicks = 0
            return True
        self.waited = 0
        return False


class Keyboard:
    """One player's keyboard and mouse. It remembers earlier tics, so use one for each run."""

    def __init__(self, setup: Setup | None = None) -> None:
        self._setup = setup or Setup()
        self.turning_for: i64 = 0
        self.turn_owed: i64 = 0
        self._pause_down = False
        self._forward_clicks = _DoubleClick()
        self._strafe_clicks = _DoubleClick()

    def ticcmd(self, controls: Controls) -> Ticcmd:
        """The next tic's ticcmd, as a demo stores it."""
        held = controls.held
        strafing = Key.STRAFE in held or Key.MOUSE_STRAFE in held
        rightward = _axis(held, Key.RIGHT, Key.LEFT)
        mouse_x = self._mouse(controls.mouse_x)
        # The count runs on under the toggle, so a turn that follows a strafe starts at full speed.
        self.turning_for = self.turning_for + 1 if Key.LEFT in held or Key.RIGHT in held else 0
        if strafing:
            side, turn = self._side(held, True, rightward, mouse_x), 0
        else:
            side = self._side(held, False, 0, 0)
            turn = -rightward * self._turn_speed(Key.RUN in held) - mouse_x * MOUSE_TURN
        forward = self._forward(held, self._mouse(controls.mouse_y))
        return Ticcmd(forward, side, self._as_recorded(turn), self._buttons(held))

    def _mouse(self, counts: i64) -> i64:
        scaled: i64 = abs(counts) * (self._setup.sensitivity + 5) // 10
        return scaled if counts >= 0 else -scaled

    def _turbo(self, speed: i64) -> i64:
        return speed * self._setup.turbo // 100

    def _forward(self, held: frozenset[Key], mouse_y: i64) -> i64:
        steps = _axis(held, Key.FORWARD, Key.BACK) + int(Key.MOUSE_FORWARD in held)
        speed = self._turbo(RUN_FORWARD if Key.RUN in held else WALK_FORWARD)
        cap = self._turbo(RUN_FORWARD)
        return clamp(steps * speed + mouse_y, -cap, cap)

    def _side(self, held: frozenset[Key], strafing: bool, steps: i64, mouse_x: i64) -> i64:
        repair = self._setup.repair
        speed = self._turbo(RUN_SIDE if Key.RUN in held else WALK_SIDE)
        # SR50: a strafe key adds to a turn key under the toggle, and the cap is the forward speed.
        if not (strafing and repair is Sr50Repair.ONE_WAY_TO_STRAFE):
            steps += _axis(held, Key.STRAFE_RIGHT, Key.STRAFE_LEFT)
        cap = speed if repair is Sr50Repair.SIDE_CAP else self._turbo(RUN_FORWARD)
        return clamp(steps * speed + mouse_x * MOUSE_SIDE, -cap, cap)

    def _turn_speed(self, running: bool) -> i64:
        if self.turning_for <= SLOW_TURN_TICS:
            return SLOW_TURN
        return RUN_TURN if running else WALK_TURN

    def _as_recorded(self, turn: i64) -> i64:
        """A plain demo keeps the high byte. Chocolate Doom adds what it lost to the next tic."""
        if self._setup.long_tics:
            return wrap_short(turn)
        wanted = turn + self.turn_owed
        coarse = (wanted + 128) & -256
        self.turn_owed = wanted - coarse
        return wrap_short(coarse)

    def _buttons(self, held: frozenset[Key]) -> i64:
        buttons: i64 = 0
        if Key.FIRE in held or Key.MOUSE_FIRE in held:
            buttons |= ATTACK_BUTTON
        if Key.USE in held:
            buttons |= USE_BUTTON
            self._forward_clicks.clicks = 0
        if self._forward_clicks.completes(Key.MOUSE_FORWARD in held):
            buttons |= USE_BUTTON
        if self._strafe_clicks.completes(Key.MOUSE_STRAFE in held):
            buttons |= USE_BUTTON
        for slot, key in enumerate(WEAPON_KEYS):
            if key in held:
                buttons |= CHANGE_BUTTON | slot << _WEAPON_SHIFT
                break
        was_down, self._pause_down = self._pause_down, Key.PAUSE in held
        return _PAUSE if self._pause_down and not was_down else buttons


def ticcmds(controls: Iterable[Controls], setup: Setup | None = None) -> list[Ticcmd]:
    """The ticcmds of a whole run, one for each tic's controls."""
    keyboard = Keyboard(setup)
    return [keyboard.ticcmd(tic) for tic in controls]


def why_impossible(ticcmd: Ticcmd) -> str | None:
    """Why no keys and mouse give this ticcmd at normal speed, or None if some do."""
    side = abs(ticcmd.side)
    if abs(ticcmd.forward) > RUN_FORWARD:
        return f"moves at {abs(ticcmd.forward)}, but input is capped at 50 without -turbo"
    if side > RUN_FORWARD:
        return f"strafes at {side}, but input is capped at 50 without -turbo"
    if side % 2:
        return f"strafes at {side}, but keys and mouse add only even amounts"
    if ticcmd.turn and side not in (0, WALK_SIDE, RUN_SIDE):
        return f"turns while strafing at {side}, which takes the toggle that stops all turning"
    if ticcmd.buttons not in _POSSIBLE_BUTTONS:
        kind = "special action" if ticcmd.buttons & SPECIAL_BUTTON else "weapon choice"
        return f"has the buttons {ticcmd.buttons:#04x}, a {kind} that no key sends"
    return None


def _axis(held: frozenset[Key], positive: Key, negative: Key) -> i64:
    return int(positive in held) - int(negative in held)
