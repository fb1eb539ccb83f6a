"""Targets with planted faults, and a pool without processes.

Each target is the engine with something done to the case or to its own process. The campaign is
what is tested here, so the plain engine serves as the reference.
"""

import os
import signal
from concurrent.futures import Future
from dataclasses import replace
from itertools import pairwise
from multiprocessing.connection import Connection

from ticdiff.campaign.plan import Limits, Plan
from ticdiff.campaign.start import run_campaign
from ticdiff.campaign.worker import Worker
from ticdiff.case import first_map
from ticdiff.formats.demo import pack_ticcmds
from ticdiff.formats.level import MapSector, MapThing
from ticdiff.formats.tic_rows import between_tics
from ticdiff.formats.trace import COLUMNS, Ending, Table, Trace
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import EditableMap, MapLine, pack_maps, read_map
from ticdiff.loading.wad_refs import WadRef
from ticdiff.targets.python import EngineTarget

CORNERS = [(-999, -999), (-999, 999), (999, 999), (999, -999), (-999, -999)]
HALL = EditableMap(
    tuple(MapLine(*a, *b, 0) for a, b in pairwise(CORNERS)),
    (MapSector(0, 128, "FLOOR4_8", "FLOOR4_8", 160, 0, 0),),
    (MapThing(0, 0, 0, 1, 7),),
).to_wad()


def with_inputs(case, change):
    body = pack_ticcmds(map(change, case.demo.ticcmds()), case.demo.long_tics)
    return replace(case, demo=replace(case.demo, body=body))


def slow_left(case):
    return with_inputs(case, lambda it: it._replace(side=max(it.side, -40)))


def slow_turn(case):
    return with_inputs(case, lambda it: it._replace(turn=min(it.turn, 0x2000)))


def short_sighted(case):
    """Nothing sees anything on the first map."""
    name = first_map(case)
    level = read_map(case.files[-1], name)
    blind = replace(level, reject=b"\xff" * (len(level.sectors) ** 2 // 8 + 1))
    return replace(case, files=(*case.files, pack_maps({name: blind})))


def one_in(count, case):
    return sum(case.demo.body) % count == 0


def segfault(case):
    if one_in(10, case):
        os.kill(os.getpid(), signal.SIGKILL)
    return case


def endless_loop(case):
    while one_in(10, case):
        pass
    return case


FAULTS = {it.__name__: it for it in (slow_left, slow_turn, short_sighted, segfault, endless_loop)}


class Faulty:
    """`slow_left+slow_turn` has both faults. A name that is no fault, such as `twin`, has none."""

    def __init__(self, name, faults=None):
        self.name = name
        self._faults = name.split("+") if faults is None else faults
        self._engine = EngineTarget("python")

    def play(self, case, *, detail=None, progress=None):
        if "dead" in self._faults or ("fragile" in self._faults and one_in(5, case)):
            return Trace(Table(COLUMNS), Ending.CRASH, "Segmentation fault")
        for fault in self._faults:
            case = FAULTS.get(fault, lambda same: same)(case)
        trace = self._engine.play(case, detail=detail)
        if "dies_late" in self._faults and one_in(3, case):
            rows = between_tics(trace.rows, 0, trace.tics - 1)
            return replace(trace, rows=rows, ending=Ending.CRASH, message="Aborted")
        return trace

    def close(self):
        self._engine.close()


def open_faulty(name, runner, *, timeout):
    return EngineTarget(name) if name.startswith("python") else Faulty(name)


def open_repaired(name, runner, *, timeout):
    return EngineTarget(name) if name.startswith("python") else Faulty(name, faults=())


def plan_for(target, out, references=("python",), **changes):
    """Generated inputs in one hall, where a fault shows the same whatever maps are generated."""
    iwads = (WadRef.of(tiny_iwad()),)
    plan = Plan(target, tuple(references), iwads, out, frozenset({"movement"}), opener=open_faulty)
    return replace(plan, own_maps=True, files=(WadRef.of(HALL),), sent_wads=(HALL,), **changes)


class InlinePool:
    """One worker that does each task at once."""

    def __init__(self, plan):
        self._worker = Worker(plan)

    def workers(self):
        return [0]

    def submit(self, worker, task):
        future = Future()
        future.set_result(task.run(self._worker))
        return future

    def close(self):
        self._worker.close()


class DiesWhileSending:
    """A task whose worker is killed when half of its result is in the pipe."""

    def run(self, worker):
        def send_half(connection, data):
            os.write(connection.fileno(), (len(data) * 2).to_bytes(4) + bytes(data))
            os.kill(os.getpid(), signal.SIGKILL)

        Connection.send_bytes = send_half


class Listener:
    def __init__(self, on_progress=lambda phase, outcome: None):
        self.notes, self._on_progress = [], on_progress

    def progress(self, phase, share, outcome):
        self._on_progress(phase, outcome)

    def note(self, text):
        self.notes.append(text)


def run(plan, cases=30, seed=1, shrink=0.0, findings=None, pool=None, listener=None, **options):
    limits = Limits(None, cases, findings, shrink)
    pool = pool or InlinePool(plan)
    return run_campaign(plan, limits, seed, pool, listener or Listener(), **options)
