"""A toy Doom engine: one player, running on an open floor. It has one bug, for ticdiff to find.

    python toy.py DEMO TRACE IWAD [PWAD...]
    python toy.py --many

It needs only Python, and shows all that ticdiff asks of an engine in any language: play a demo,
and write a row of CSV after each tic. With --many it plays case after case, and reads the same
words for each from a line of stdin:

    ticdiff fuzz --target "cmd:python toy.py --many {stdin} {demo} {trace} {iwad} {files}"
"""

import math
import os
import struct
import sys
from pathlib import Path

UNIT = 1 << 16  # Distances are 16.16 fixed point.
FULL_TURN = 1 << 32
FRICTION = 0xE800
STOP_SPEED = 0x1000
MAX_MOVE = 30 * UNIT
RADIUS, HEIGHT = 16, 56
WIDEST_SCENERY = 32
MONSTERS = {7, 9, 16, 58, *range(64, 70), 71, 84, 89, *range(3001, 3007)}


def fixed_mul(a: int, b: int) -> int:
    return int(a * b / UNIT)


def sine(angle: int) -> int:
    """Doom's table has 8,192 steps to a turn, and was computed in single precision."""
    radians = ((angle >> 19) + 0.5) * 3.141592657 * 2 / 8192
    return int(UNIT * math.sin(struct.unpack("f", struct.pack("f", radians))[0]))


class UnsupportedError(Exception):
    """The case needs a feature that the toy lacks."""


def give_up(feature: str) -> None:
    raise UnsupportedError(feature)


class Level:
    """As much of a map as it takes to know that nothing is in the way."""

    def __init__(self, wads: list[str], names: tuple[str, str]) -> None:
        lumps = []
        for wad in wads:
            data = memoryview(Path(wad).read_bytes())
            count, start = struct.unpack_from("<4xii", data)
            for offset, size, name in struct.iter_unpack("<ii8s", data[start:][: 16 * count]):
                lumps.append((name.split(b"\0")[0].decode("latin-1"), data[offset:][:size]))
        marker = max(n for n, (name, _) in enumerate(lumps) if name in names)
        own = dict(lumps[marker + 1 : marker + 11])
        self.things = list(struct.iter_unpack("<5h", own["THINGS"]))
        points = list(struct.iter_unpack("<2h", own["VERTEXES"]))
        ends = struct.iter_unpack("<2H10x", own["LINEDEFS"])
        self.lines = [(*points[start], *points[end]) for start, end in ends]
        self.sectors = list(struct.iter_unpack("<2h22x", own["SECTORS"]))

    def check_clear(self, x: float, y: float) -> None:
        for x1, y1, x2, y2 in self.lines:
            across = abs((x - x1) * (y2 - y1) - (y - y1) * (x2 - x1))
            if (
                min(x1, x2) - RADIUS <= x <= max(x1, x2) + RADIUS
                and min(y1, y2) - RADIUS <= y <= max(y1, y2) + RADIUS
                and across <= (RADIUS + 1) * (abs(x2 - x1) + abs(y2 - y1))
            ):
                give_up("walls")
        for thing_x, thing_y, _, kind, _ in self.things:
            if kind != 1 and max(abs(x - thing_x), abs(y - thing_y)) < RADIUS + WIDEST_SCENERY:
                give_up("things")


class Player:
    def __init__(self, level: Level) -> None:
        starts = [thing for thing in level.things if thing[3] == 1]
        if len(starts) != 1 or any(thing[3] in MONSTERS for thing in level.things):
            give_up("company")
        if any(ceiling - floor < HEIGHT for floor, ceiling in level.sectors):
            give_up("low ceilings")
        x, y, degrees, _, _ = starts[0]
        self.level = level
        self.x, self.y, self.momx, self.momy = x * UNIT, y * UNIT, 0, 0
        self.angle = int(degrees / 45) * (FULL_TURN // 8) % FULL_TURN

    def think(self, forward: int, side: int, turn: int) -> None:
        """P_MovePlayer, then P_XYMovement."""
        self.angle = (self.angle + (turn << 16)) % FULL_TURN
        self.thrust(self.angle, forward * 2048)
        self.thrust((self.angle - FULL_TURN // 4) % FULL_TURN, side * 2048)
        self.momx = max(-MAX_MOVE, min(self.momx, MAX_MOVE))
        self.momy = max(-MAX_MOVE, min(self.momy, MAX_MOVE))
        if self.momx > MAX_MOVE // 2 or self.momy > MAX_MOVE // 2:
            self.move(int(self.momx / 2), int(self.momy / 2))
            self.move(self.momx >> 1, self.momy >> 1)
        else:
            self.move(self.momx, self.momy)
        if max(abs(self.momx), abs(self.momy)) < STOP_SPEED and not forward and not side:
            self.momx = self.momy = 0
        else:
            self.momx = fixed_mul(self.momx, FRICTION)
            self.momy = fixed_mul(self.momy, FRICTION)

    def thrust(self, angle: int, force: int) -> None:
        self.momx += fixed_mul(force, sine(angle + FULL_TURN // 4))
        self.momy += fixed_mul(force, sine(angle))

    def move(self, dx: int, dy: int) -> None:
        self.x += dx
        self.y += dy
        self.level.check_clear(self.x / UNIT, self.y / UNIT)


def play(demo_path: str, trace_path: str, *wads: str) -> None:
    demo = Path(demo_path).read_bytes()
    version, _, episode, number, deathmatch = demo[:5]
    if deathmatch or any(demo[10:13]):
        give_up("company")
    player = Player(Level(list(wads), (f"MAP{number:02}", f"E{episode}M{number}")))
    long_tics = version == 111
    ticcmds = struct.iter_unpack("<bbhB" if long_tics else "<bbbB", demo[13:-1])
    with Path(trace_path).open("w") as trace:
        print("tic,x,y,momx,momy,angle", file=trace)
        for tic, (forward, side, turn, buttons) in enumerate(ticcmds, 1):
            if buttons:
                give_up("buttons")
            player.think(forward, side, turn if long_tics else turn << 8)
            state = (player.x, player.y, player.momx, player.momy, player.angle)
            print(tic, *state, sep=",", file=trace)


def one_case(words: list[str]) -> None:
    try:
        play(*words)
    except UnsupportedError as feature:
        # This line on stderr makes the verdict `unsupported`, if all was right so far.
        print(f"ticdiff: unsupported: {feature}", file=sys.stderr, flush=True)


def many_cases() -> None:
    print("ticdiff: ready", flush=True)
    for line in sys.stdin.buffer:
        one_case(os.fsdecode(line).rstrip("\n").split("\t"))
        print("ticdiff: ready", flush=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["--many"]:
        many_cases()
    elif len(sys.argv) >= 4:
        one_case(sys.argv[1:])
    else:
        sys.exit(__doc__)
