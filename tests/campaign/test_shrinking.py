import time
from dataclasses import replace

from campaign.fakes import HALL, Faulty
from ticdiff.campaign.shrink import shrink_finding
from ticdiff.campaign.shrink.search import Search
from ticdiff.campaign.shrink.values import shrink_inputs
from ticdiff.campaign.size import case_size
from ticdiff.campaign.store import read_record, save_finding
from ticdiff.campaign.wads import origins
from ticdiff.case import Case
from ticdiff.compare import judge
from ticdiff.formats.demo import Demo, Ticcmd, pack_ticcmds
from ticdiff.formats.level import MAP_LUMPS
from ticdiff.formats.wad import pack_wad, parse_wad
from ticdiff.generate.blueprint import read_blueprint
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.source import CaseSource
from ticdiff.targets.python import EngineTarget

ENGINE = EngineTarget("python")


class Blind(Faulty):
    """An engine that does not know some line specials."""

    def __init__(self, specials):
        super().__init__("blind")
        self._specials = specials

    def play(self, case, *, detail=None, progress=None):
        level = read_blueprint(case.files[-1], "MAP01")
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
    assert judge(small.case, target, [ENGINE]).signature == finding.signature
    return small


def test_a_movement_bug_shrinks_to_one_room_and_a_run_up():
    target = EngineTarget("python+split-negative")
    small = shrunk(first_finding(target, ["movement"]), target)
    tics, lines, _, things = case_size(small.case)
    assert (tics <= 60, lines <= 8, things) == (True, True, 1)
    assert small.first.tic == tics
    assert read_blueprint(small.case.files[0], "MAP01").is_sound()
    assert origins(small.case.files[0]) == ()


def test_a_bug_in_a_line_special_keeps_that_line():
    target = Blind(range(1, 40))
    small = shrunk(first_finding(target, ["specials"]), target)
    level = read_blueprint(small.case.files[0], "MAP01")
    assert sum(line.special != 0 for line in level.lines) == 1
    assert len(level.lines) <= 12


def test_shrinking_does_not_slip_to_an_easier_bug():
    target = Faulty("slow_left+slow_turn")
    inputs = [Ticcmd()] * 5 + [Ticcmd(turn=0x4000)] + [Ticcmd(side=-50)] * 5
    finding = judge(in_hall(inputs), target, [ENGINE])
    assert list(shrunk(finding, target).case.demo.ticcmds()) == [Ticcmd(turn=0x2100)]


def test_hypothesis_finds_the_least_input_that_shows_the_bug():
    target = Faulty("slow_left")
    inputs = [Ticcmd(25, 0, 512)] * 3 + [Ticcmd(50, -100, 256)]
    case = in_hall(inputs)
    search = Search(judge(case, target, [ENGINE]), target, [ENGINE], ())
    shrink_inputs(search)
    assert list(search.result().case.demo.ticcmds()) == [Ticcmd(side=-41)]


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
    assert record.parcel.files == ()


def test_shrinking_stops_when_its_time_is_up(monkeypatch):
    target = EngineTarget("python+split-negative")
    finding, plays = first_finding(target, ["movement"]), []
    play = target.play
    monkeypatch.setattr(target, "play", lambda *a, **k: plays.append(a) or play(*a, **k))
    monkeypatch.setattr(time, "monotonic", lambda: float(len(plays)))
    small = shrink_finding(finding, target, [ENGINE], seconds=10)
    assert 8 <= len(plays) <= 15
    assert small.signature == finding.signature
