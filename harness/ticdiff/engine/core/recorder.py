"""The kinds of entry in the game log, and the class that receives them."""

from typing import Final

from mypy_extensions import i64, mypyc_attr

# Each kind is a bit. docs/game-log.md gives its actor, subject, amount and detail.
LOAD: Final = 1 << 0
FINISH: Final = 1 << 1
EXIT: Final = 1 << 2
USE: Final = 1 << 3
CROSS: Final = 1 << 4
SHOOT: Final = 1 << 5
LOCKED: Final = 1 << 6
START: Final = 1 << 7
FLOOR: Final = 1 << 8
CEILING: Final = 1 << 9
STOP: Final = 1 << 10
TELEPORT: Final = 1 << 11
PICKUP: Final = 1 << 12
FIRE: Final = 1 << 13
DAMAGE: Final = 1 << 14
DEATH: Final = 1 << 15
WAKE: Final = 1 << 16
TARGET: Final = 1 << 17
RESURRECT: Final = 1 << 18
RESPAWN: Final = 1 << 19
SPAWN: Final = 1 << 20
HATCH: Final = 1 << 21
REMOVE: Final = 1 << 22
KILL: Final = 1 << 23
ITEM: Final = 1 << 24
SECRET: Final = 1 << 25
DRAW: Final = 1 << 26
ALL: Final = (1 << 27) - 1

_NAMES: Final = """
load finish exit use cross shoot locked start floor ceiling stop teleport pickup fire damage death
wake target resurrect respawn spawn hatch remove kill item secret draw
"""
NAMES: Final = {1 << bit: name for bit, name in enumerate(_NAMES.split())}


@mypyc_attr(allow_interpreted_subclasses=True)
class Recorder:
    """Is told what happens, and by whom to whom. It may look at the game, but not change it."""

    def __init__(self, wanted: i64) -> None:
        self.wanted = wanted
        """The kinds that it is told of."""
        self.acting: object = None
        """The thing whose action is running, or else the thing or sector whose turn it is."""

    def add(self, kind: i64, actor: object, subject: object, amount: i64, detail: object) -> None:
        """`actor` and `subject` are a thing, a player, a sector, a line or None."""

    def numbered(self) -> None:
        """The things that are new on this tic now have their numbers."""
