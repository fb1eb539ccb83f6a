"""What a search through `Doom` costs: snapshots, trying inputs, and reading the things.

The maps are Freedoom's MAP01 and MAP12 on skill 4. Their *play* is 700 tics of running, turning
and firing, each map from its start. The things compared take turns, and the fastest round counts.
"""

import contextlib
import os
import pty
import re
import subprocess
import sys
import tempfile
import threading
import time
import tracemalloc
from collections.abc import Callable
from itertools import product

from timing import fastest

from ticdiff import Doom, Ticcmd
from ticdiff.loading import find_iwad
from ticdiff.targets.ports.command_line import HEADLESS
from ticdiff.targets.ports.target import PortTarget

MAPS = (1, 12)
PLAY = [Ticcmd(50, 0, 512 * (tic // 35 % 3 - 1), tic // 70 % 2) for tic in range(700)]
SNAPSHOTS = 1000
DSDA_SECONDS = 60
FORWARD_MOVES = range(51)
"""The brute force tries each of these on each of two tics."""


def new_game(level: int) -> Doom:
    return Doom(find_iwad("freedoom2.wad", "local").path, map=level, skill=4)


def snapshot_tics(level: int) -> float:
    """A snapshot, and a restore to a third of the play away, in tics of that play by `run`."""
    playing, saving = new_game(level), new_game(level)
    start = playing.snapshot()
    saved = []
    for third in range(2):
        saving.run(PLAY[third * len(PLAY) // 3 : (third + 1) * len(PLAY) // 3])
        saved.append(saving.snapshot())

    def play() -> None:
        playing.restore(start)
        playing.run(PLAY)

    def save_and_restore() -> None:
        for tic in range(len(PLAY)):
            saving.snapshot()
            saving.restore(saved[tic % 2])

    snapshots, tics = fastest(save_and_restore, play)
    return snapshots / tics


def snapshot_megabytes(level: int) -> float:
    """Of 1,000 snapshots, one after each tic."""
    doom, kept = new_game(level), []
    tracemalloc.start()
    for tic in range(SNAPSHOTS):
        doom.step(PLAY[tic % len(PLAY)])
        kept.append(doom.snapshot())
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return size / 1e6


def reading_cost(level: int, read: Callable[[Doom], object]) -> float:
    """The play by `step` with the things read after each tic, over the same without."""
    doom = new_game(level)
    start = doom.snapshot()

    def play(is_reading: bool) -> None:
        doom.restore(start)
        for ticcmd in PLAY:
            doom.step(ticcmd)
            if is_reading:
                read(doom)

    reading, plain = fastest(lambda: play(True), lambda: play(False))
    return reading / plain


def our_sequences_a_second(level: int) -> float:
    """From the map's second tic, with the player's position read at the end of each."""
    doom = new_game(level)
    doom.step()
    start, sequences = doom.snapshot(), list(product(map(Ticcmd, FORWARD_MOVES), repeat=2))
    began = time.perf_counter()
    for sequence in sequences:
        doom.restore(start)
        doom.run(sequence)
        assert doom.players[0].x < 30000 << 16
    return len(sequences) / (time.perf_counter() - began)


def dsdas_sequences_a_second(level: int) -> float:
    """The same search by its console's brute force, by its own clock."""
    with PortTarget.open("dsda", "local") as dsda:
        command, variables = dsda.runner.invocation(dsda.port, [])
    search = f"brute_force.start 2 0:{FORWARD_MOVES[-1]} 0:0 0:0 x > 30000"
    words = ["-iwad", str(find_iwad("freedoom2.wad", "local").path), "-warp", str(level)]
    words += ["-skill", "4", "-complevel", "2", "-nosound", "-nodeh", "-build", "-command", search]
    # It never exits, and writes its lines at once only to a terminal.
    ours, its = pty.openpty()
    with tempfile.TemporaryDirectory() as home, os.fdopen(ours, errors="replace") as lines:
        environment = {**HEADLESS, **variables, "HOME": home}
        port = subprocess.Popen([*command, *words], cwd=home, env=environment, stdout=its)
        os.close(its)
        watchdog = threading.Timer(DSDA_SECONDS, port.kill)
        watchdog.start()
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:  # It may have died.
            for tidy in port.wait, port.kill, watchdog.cancel:
                stack.callback(tidy)
            for line in lines:
                if done := re.search(r"(\d+) sequences tested \(100%\) in ([\d.]+) s", line):
                    return int(done[1]) / float(done[2])
    sys.exit("dsda-doom did not finish its brute force")


def search_ratio(level: int) -> float:
    rounds = [(our_sequences_a_second(level), dsdas_sequences_a_second(level)) for _ in range(3)]
    ours, theirs = map(max, zip(*rounds, strict=True))
    return ours / theirs
