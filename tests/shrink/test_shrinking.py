import time
from dataclasses import replace

import numpy as np

from campaign.fakes import HALL, Faulty
from ticdiff.campaign.finding_folder import save_finding
from ticdiff.campaign.record import read_record
from ticdiff.campaign.size import case_size
from ticdiff.case import Case
from ticdiff.compare import judge
from ticdiff.formats.demo import Demo, Ticcmd, pack_ticcmds
from ticdiff.formats.level import MAP_LUMPS
from ticdiff.formats.trace import Ending, Table, Trace
from ticdiff.formats.wad import pack_wad, parse_wad
from ticdiff.generate.feedback import CaseSource
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import read_map
from ticdiff.loading.wad_refs import origins
from ticdiff.shrink import shrink_finding
from ticdiff.shrink.geometry import is_well_formed
from ticdiff.shrink.held_inputs import shrink_inputs
from ticdiff.shrink.shrinker import Shrinker
from ticdiff.targets.python import EngineTarget

ENGINE = EngineTarget("python")


class Blind(Faulty):
    """An engine that does not know some line specials."""

    def __init__(self, specials):
        super().__init__("blind")
        self._specials = specials

    def play(self, case, *, detail=None, progress=None):
        level = read_map(case.files[-1], "MAP01")
        lines = (
            it._replace(special=0) if it.special in self._specials else it for it in level.lines
        )
        wad = replace(level, lines=tuple(lines)).to_wad()
        return super().play(replace(case, files=(wad,)), detail=detail)


def first_finding(target, features):
    source = CaseSource([tiny_iwad()], 1, features)
    findings = (judge(source.draw(), target, [ENGINE]) for _ in range(2000))
    return next(finding for finding in findings if finding.verdict == "mismatch")


def in_hall(inputs):
    return Case(tiny_iwad(), Demo(body=pack_ticcmds(inputs)), (HALL,))


def shrunk(finding, target, seconds=120):
    small = shrink_finding(finding, target, [ENGINE], seconds=seconds)
    again = judge(small.case, target, [ENGINE])
    assert (again.verdict, again.first.field) == (finding.verdict, finding.first.field)
    return small


def test_a_movement_bug_shrinks_to_one_room_and_a_run_up():
    target = EngineTarget("python+split-negative")
    small = shrunk(first_finding(target, ["movement"]), target)
    tics, lines, _, things = case_size(small.case)
    assert (tics <= 60, lines <= 8, things) == (True, True, 1)
    assert small.first.tic == tics
    assert is_well_formed(read_map(small.case.files[0], "MAP01"))
    assert origins(small.case.files[0]) == ()


def test_a_bug_in_a_line_special_keeps_that_line():
    target = Blind(range(1, 40))
    small = shrunk(first_finding(target, ["specials"]), target)
    level = read_map(small.case.files[0], "MAP01")
    assert sum(line.special != 0 for line in level.lines) == 1
    assert len(level.lines) <= 12


def test_shrinking_does_not_slip_to_an_easier_bug():
    target = Faulty("slow_left+slow_turn")
    inputs = [Ticcmd()] * 5 + [Ticcmd(turn=0x4000)] + [Ticcmd(side=-50)] * 5
    finding = judge(in_hall(inputs), target, [ENGINE])
    assert list(shrunk(finding, target).case.demo.ticcmds()) == [Ticcmd(turn=0x2100)]


class Beginner(Faulty):
    """Traces only x. It walks east through walls, with the wrong friction from some speed on."""

    def __init__(self, wrong_from, dies_on=None):
        super().__init__("beginner")
        self._wrong_from, self._dies_on = wrong_from, dies_on

    def play(self, case, *, detail=None, progress=None):
        start = read_map(case.files[-1], "MAP01").things[-1]
        x, speed, rows = start.x << 16, 0, Table(("tic", "player", "x"))
        for tic, ticcmd in enumerate(case.demo.ticcmds(), 1):
            if ticcmd.buttons == self._dies_on:
                return Trace(rows, Ending.CRASH, "Segmentation fault")
            speed += ticcmd.forward * 2048 * 65535 >> 16
            x += speed
            speed = speed * (0xE800 if speed < self._wrong_from else 0xE700) >> 16
            rows.extend(np.array([[tic, 0, x]]))
        return Trace(rows)


def steps_in(finding):
    return finding.symptom.own_steps


def test_wrong_friction_is_not_shrunk_to_a_missing_wall():
    target = Beginner(wrong_from=10 << 16)
    small = shrunk(judge(in_hall([Ticcmd(50)] * 100), target, [ENGINE]), target)
    assert "P_SlideMove" not in steps_in(small)
    assert judge(small.case, Beginner(wrong_from=1 << 30), [ENGINE]).verdict == "agree"


def test_a_missing_wall_is_not_shrunk_to_wrong_friction():
    target = Beginner(wrong_from=10 << 16)
    finding = judge(in_hall([Ticcmd(25)] * 160), target, [ENGINE])
    small = shrunk(finding, target)
    assert "P_SlideMove" in steps_in(finding) & steps_in(small)
    assert small.case.demo.tics < 20
    assert judge(small.case, Beginner(wrong_from=1 << 30), [ENGINE]).verdict == "mismatch"


def test_a_crash_after_a_difference_is_not_shrunk_away():
    target = Beginner(wrong_from=0, dies_on=1)
    case = in_hall([Ticcmd(50)] * 30 + [Ticcmd(buttons=1)] + [Ticcmd()] * 30)
    finding = judge(case, target, [ENGINE])
    assert (finding.verdict, finding.first.tic, finding.first.field) == ("crash", 2, "x")
    small = shrunk(finding, target)
    assert (small.verdict, small.case.demo.tics) == ("crash", 3)


def test_hypothesis_finds_the_least_input_that_shows_the_bug():
    target = Faulty("slow_left")
    inputs = [Ticcmd(25, 0, 512)] * 3 + [Ticcmd(50, -100, 256)]
    case = in_hall(inputs)
    shrinker = Shrinker(judge(case, target, [ENGINE]), target, [ENGINE], ())
    shrink_inputs(shrinker)
    assert list(shrinker.result().case.demo.ticcmds()) == [Ticcmd(side=-41)]


def test_a_map_cut_from_a_users_wad_is_marked_as_derived(freedoom2, tmp_path):
    start = freedoom2.index["MAP01"]
    lumps = [(name, freedoom2.read(start + n)) for n, name in enumerate(("MAP01", *MAP_LUMPS))]
    theirs = parse_wad(pack_wad(lumps), "theirs.wad")
    demo = Demo(body=pack_ticcmds([Ticcmd(50)] * 40 + [Ticcmd(side=-50)] * 40))
    target = Faulty("slow_left")
    small = shrunk(judge(Case(freedoom2, demo, (theirs,)), target, [ENGINE]), target)
    record = read_record(save_finding(small, tmp_path))
    assert (record.size.tics, record.size.things, record.size.lines <= 4) == (1, 1, True)
    assert [(it.name, it.sha256) for it in record.derived_from] == [("theirs.wad", theirs.sha256)]
    assert record.packed.files == ()


def test_shrinking_stops_when_its_time_is_up(monkeypatch):
    target = EngineTarget("python+split-negative")
    finding, plays = first_finding(target, ["movement"]), []
    play = target.play
    monkeypatch.setattr(target, "play", lambda *a, **k: plays.append(a) or play(*a, **k))
    monkeypatch.setattr(time, "monotonic", lambda: float(len(plays)))
    small = shrink_finding(finding, target, [ENGINE], seconds=10)
    assert 8 <= len(plays) <= 15
    assert small.first.field == finding.first.field
