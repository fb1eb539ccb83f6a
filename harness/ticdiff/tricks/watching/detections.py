"""What the detectors find, with a run of tics merged into one entry."""

from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.state.level import Line
from ticdiff.engine.state.player import MAX_PLAYERS
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.world import World
from ticdiff.tricks.watching.moves import PlayerMove, player_of, units

NOBODY: Final = -1


@final
class TrickKind:
    """A trick or a boost. It counts from `least_tics` on, and survives a break of `pause` tics."""

    def __init__(self, name: str, least_tics: i64, pause: i64) -> None:
        self.name = name
        self.least_tics = least_tics
        self.pause = pause


SR40: Final = TrickKind("sr40", 4, 10)
SR50: Final = TrickKind("sr50", 4, 10)
SKIP_GLIDE: Final = TrickKind("skip-glide", 1, 0)
SQUEEZE_GLIDE: Final = TrickKind("squeeze-glide", 1, 35)
LINE_SKIP: Final = TrickKind("line-skip", 1, -1)
ITEM_BUMP: Final = TrickKind("item-bump", 1, -1)
MONSTER_DOOR: Final = TrickKind("monster-door", 1, 35)
WALLRUN: Final = TrickKind("wallrun", 1, 3)
THINGRUN: Final = TrickKind("thingrun", 1, 3)
AIR_CONTROL: Final = TrickKind("air-control", 1, -1)
MOMENTUM_PRESERVATION: Final = TrickKind("momentum-preservation", 4, 0)
VOID_GLIDE: Final = TrickKind("void-glide", 1, -1)
ELASTIC_COLLISION: Final = TrickKind("elastic-collision", 1, -1)
SLEEPING_SERGEANT: Final = TrickKind("sleeping-sergeant", 1, 35)
BLAST_BOOST: Final = TrickKind("blast-boost", 1, 0)
ARCH_VILE_JUMP: Final = TrickKind("arch-vile-jump", 1, 0)

TRICK_KINDS: Final = [
    *(SR40, SR50, SKIP_GLIDE, SQUEEZE_GLIDE, LINE_SKIP, ITEM_BUMP, MONSTER_DOOR, WALLRUN, THINGRUN),
    *(AIR_CONTROL, MOMENTUM_PRESERVATION, VOID_GLIDE, ELASTIC_COLLISION, SLEEPING_SERGEANT),
]


@final
class Detection:
    """One trick, from its first tic to its last. Places and distances are in map units."""

    def __init__(
        self, kind: TrickKind, world: World, where: Thing, line: Line | None, thing: Thing | None
    ) -> None:
        self.kind = kind
        self.player = player_of(where)
        self.tic: i64 = world.log.tic
        self.last_tic: i64 = world.log.tic
        self.tics: i64 = 1
        """On how many tics of the run it happened."""
        self.episode: i64 = world.session.episode
        self.map: i64 = world.session.map
        self.level_time: i64 = world.time + 1
        self.x = units(where.x)
        self.y = units(where.y)
        self.z = units(where.z)
        self.line = line
        self.thing = None if thing is None else thing.copy()
        """This or `line` is the first that the run involved."""
        self.gain = 0.0
        self.figure = 0.0
        """A second measure. What the two mean depends on the kind: see tricks/occurrences.py."""
        self.ahead = 0.0
        """For a blast, what it added to the player's speed. It is negative if it held them up."""


@final
class Detections:
    """The detections of one game."""

    def __init__(self) -> None:
        self.counted: list[Detection] = []
        """Those that have lasted long enough, in the order in which they did."""
        self._latest: list[dict[str, Detection]] = [{} for _ in range(MAX_PLAYERS)]
        self._monsters: dict[int, dict[str, Detection]] = {}

    def in_move(
        self, kind: TrickKind, move: PlayerMove, line: Line | None, thing: Thing | None = None
    ) -> Detection:
        """The player's detection of this kind that goes on, or a new one where the move began."""
        return self._merge(self._latest[move.player], detection_in(kind, move, line, thing))

    def on_player(self, kind: TrickKind, world: World, body: Thing, cause: Thing) -> Detection:
        return self._merge(self._latest[player_of(body)], Detection(kind, world, body, None, cause))

    def by_monster(self, new: Detection, monster: Thing, body: Thing | None) -> Detection:
        new.player = player_of(body)
        return self._merge(self._monsters.setdefault(monster.number, {}), new)

    def _merge(self, latest: dict[str, Detection], new: Detection) -> Detection:
        """The latest detection of its kind, if `new` continues it, or else `new`."""
        kind = new.kind
        detection = latest.get(kind.name)
        if (
            detection is None
            or kind.pause < 0
            or new.tic - detection.last_tic > kind.pause + 1
            # The game has been paused since, or this is another level.
            or new.level_time - detection.level_time != new.tic - detection.tic
        ):
            detection = latest[kind.name] = new
        else:
            if detection.line is None and detection.thing is None:
                detection.line, detection.thing = new.line, new.thing
            if new.tic == detection.last_tic:
                return detection
            detection.last_tic = new.tic
            detection.tics += 1
        if detection.tics == kind.least_tics:
            self.counted.append(detection)
        return detection


def detection_in(
    kind: TrickKind, move: PlayerMove, line: Line | None, thing: Thing | None
) -> Detection:
    """A detection at the place where a move began, not yet counted."""
    detection = Detection(kind, move.world, move.body, line, thing)
    detection.player = move.player
    detection.x = units(move.x)
    detection.y = units(move.y)
    detection.z = units(move.z)
    return detection
