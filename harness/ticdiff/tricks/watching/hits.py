"""What the detectors find, with a run of tics merged into one entry."""

from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.level import Line
from ticdiff.engine.player import MAX_PLAYERS
from ticdiff.engine.thing import Thing
from ticdiff.engine.world import World
from ticdiff.tricks.watching.strides import Stride, units

NOBODY: Final = -1


@final
class Kind:
    """A trick or a boost. It counts from `least_tics` on, and survives a break of `pause` tics."""

    def __init__(self, name: str, least_tics: i64, pause: i64) -> None:
        self.name = name
        self.least_tics = least_tics
        self.pause = pause


SR40: Final = Kind("sr40", 4, 10)
SR50: Final = Kind("sr50", 4, 10)
SKIP_GLIDE: Final = Kind("skip-glide", 1, 0)
SQUEEZE_GLIDE: Final = Kind("squeeze-glide", 1, 35)
LINE_SKIP: Final = Kind("line-skip", 1, -1)
ITEM_BUMP: Final = Kind("item-bump", 1, -1)
MONSTER_DOOR: Final = Kind("monster-door", 1, 35)
WALLRUN: Final = Kind("wallrun", 1, 3)
THINGRUN: Final = Kind("thingrun", 1, 3)
AIR_CONTROL: Final = Kind("air-control", 1, -1)
MOMENTUM_PRESERVATION: Final = Kind("momentum-preservation", 4, 0)
VOID_GLIDE: Final = Kind("void-glide", 1, -1)
ELASTIC_COLLISION: Final = Kind("elastic-collision", 1, -1)
SLEEPING_SERGEANT: Final = Kind("sleeping-sergeant", 1, 35)
BLAST_BOOST: Final = Kind("blast-boost", 1, 0)
ARCH_VILE_JUMP: Final = Kind("arch-vile-jump", 1, 0)

TRICK_KINDS: Final = [
    *(SR40, SR50, SKIP_GLIDE, SQUEEZE_GLIDE, LINE_SKIP, ITEM_BUMP, MONSTER_DOOR, WALLRUN, THINGRUN),
    *(AIR_CONTROL, MOMENTUM_PRESERVATION, VOID_GLIDE, ELASTIC_COLLISION, SLEEPING_SERGEANT),
]
BOOST_KINDS: Final = [BLAST_BOOST, ARCH_VILE_JUMP]


@final
class Hit:
    """One trick, from its first tic to its last. Places and distances are in map units."""

    def __init__(self, kind: Kind, world: World, player: i64, where: Thing) -> None:
        self.kind = kind
        self.player = player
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
        self.line: Line | None = None
        self.thing: Thing | None = None
        self.gain = 0.0
        self.figure = 0.0
        """A second measure. What the two mean depends on the kind: see tricks/entries.py."""

    def involves(self, line: Line | None, thing: Thing | None) -> None:
        """Name the first line or thing of the run."""
        if self.line is None and self.thing is None:
            self.line = line
            self.thing = None if thing is None else thing.likeness()


@final
class Hits:
    """The hits of one game."""

    def __init__(self) -> None:
        self.counted: list[Hit] = []
        """Those that have lasted long enough, in the order in which they did."""
        self._latest: list[dict[str, Hit]] = [{} for _ in range(MAX_PLAYERS)]
        self._monsters: dict[int, dict[str, Hit]] = {}

    def in_stride(self, kind: Kind, stride: Stride) -> Hit:
        """The player's hit of this kind that is going on, or a new one where the stride began."""
        hit = self._extend(self._latest[stride.player], kind, stride.world)
        if hit is None:
            hit = self._begin(self._latest[stride.player], hit_in(kind, stride))
        return hit

    def on_player(self, kind: Kind, world: World, player: i64, body: Thing) -> Hit:
        hit = self._extend(self._latest[player], kind, world)
        return hit or self._begin(self._latest[player], Hit(kind, world, player, body))

    def by_monster(self, kind: Kind, world: World, player: i64, monster: Thing) -> Hit:
        latest = self._monsters.setdefault(monster.number, {})
        hit = self._extend(latest, kind, world)
        return hit or self._begin(latest, Hit(kind, world, player, monster))

    def _begin(self, latest: dict[str, Hit], hit: Hit) -> Hit:
        latest[hit.kind.name] = hit
        if hit.kind.least_tics == 1:
            self.counted.append(hit)
        return hit

    def _extend(self, latest: dict[str, Hit], kind: Kind, world: World) -> Hit | None:
        hit = latest.get(kind.name)
        tic = world.log.tic
        if hit is None or kind.pause < 0 or tic - hit.last_tic > kind.pause + 1:
            return None
        if world.time + 1 - hit.level_time != tic - hit.tic:
            # The game has been paused since, or this is another level.
            return None
        if tic != hit.last_tic:
            hit.last_tic = tic
            hit.tics += 1
            if hit.tics == kind.least_tics:
                self.counted.append(hit)
        return hit


def hit_in(kind: Kind, stride: Stride) -> Hit:
    """A hit at the place where a stride began, not yet counted."""
    hit = Hit(kind, stride.world, stride.player, stride.body)
    hit.x = units(stride.x)
    hit.y = units(stride.y)
    hit.z = units(stride.z)
    return hit
