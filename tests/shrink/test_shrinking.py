import time
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from campaign.fakes import HALL, Faulty
from ticdiff.campaign.case_size import Size, case_size
from ticdiff.campaign.finding_folder import save_finding
from ticdiff.campaign.finding_record import read_record
from ticdiff.case import Case, first_map, wad_with
from ticdiff.compare import judge
from ticdiff.formats.demo import Demo, Ticcmd, pack_ticcmds
from ticdiff.formats.level import MAP_LUMPS
from ticdiff.formats.trace import Ending, Table, Trace
from ticdiff.formats.version import map_names
from ticdiff.formats.wad import pack_wad, parse_wad
from ticdiff.generate.backend import Drawn
from ticdiff.generate.feedback import CaseSource
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import MapLine, pack_maps, read_map
from ticdiff.generate.levels.map_draft import box
from ticdiff.loading.wad_refs import origins
from ticdiff.shrink import shrink_finding
from ticdiff.shrink.geometry import is_well_formed
from ticdiff.shrink.held_inputs import shrink_inputs
from ticdiff.shrink.map_passes import drop_loose_lines
from ticdiff.shrink.shrinker import Shrinker
from ticdiff.targets.python import EngineTarget

ENGINE = EngineTarget("python")
CRUSHER, EXIT, ZOMBIEMAN = 6, 52, 3004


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
    """The first generated case that fails and has several sectors, and how it was drawn."""
    source = CaseSource([tiny_iwad()], 1, features)
    findings = (judge(source.draw(), target, [ENGINE]) for _ in range(2000))
    failures = (it for it in findings if it.verdict == "mismatch")
    finding = next(it for it in failures if case_size(it.case).sectors > 2)
    return finding, Drawn(source.strategy, source.choices)


def hall_with(special, x):
    """The hall with a line across the player's way east, and a pillar beside it."""
    hall = read_map(HALL, "MAP01")
    trigger = MapLine(x, 64, x, -64, 0, special=special, tag=1).opened(0)
    pillar = (MapLine(*a, *b, 0) for a, b in pairwise([*box(0, 200, 32), (-32, 168)]))
    sector = hall.sectors[0]._replace(tag=1)
    return replace(hall, lines=(*hall.lines, trigger, *pillar), sectors=(sector,))


def in_hall(inputs):
    return Case(tiny_iwad(), Demo(body=pack_ticcmds(inputs)), (HALL,))


def shrunk(finding, target, drawn=None):
    small = shrink_finding(finding, target, [ENGINE], seconds=600, drawn=drawn)
    again = judge(small.case, target, [ENGINE])
    assert (again.verdict, again.first.field) == (finding.verdict, finding.first.field)
    return small


@pytest.mark.parametrize("is_drawn", [True, False], ids=["drawn", "a user's own"])
def test_a_generated_case_shrinks_to_a_triangle_and_the_least_input(is_drawn):
    target = Faulty("slow_left")
    finding, drawn = first_finding(target, ["movement"])
    small = shrunk(finding, target, drawn if is_drawn else None).case
    assert case_size(small) == Size(tics=1, lines=3, sectors=1, things=1)
    assert list(small.demo.ticcmds()) == [Ticcmd(side=-41)]
    assert is_well_formed(read_map(small.files[0], first_map(small)))
    assert origins(small.files[0]) == ()


def test_hypothesis_goes_first_and_the_original_is_left_as_it_was():
    target = Faulty("slow_left")
    finding, drawn = first_finding(target, ["movement"])
    shrinker = Shrinker(finding, target, [ENGINE], ())
    small = shrinker.after_hypothesis(drawn, 600).result().case
    assert case_size(small) == Size(tics=1, lines=4, sectors=1, things=1)
    assert shrinker.finding is finding


# The crusher takes 36 tics to reach the player, and only then draws from the random generator.
@pytest.mark.parametrize(("tics", "impact", "least"), [(40, "state", 1), (60, "desync", 37)])
def test_a_bug_in_a_line_special_keeps_that_line_and_its_impact(tics, impact, least):
    target, wad = Blind([CRUSHER]), hall_with(CRUSHER, 200).to_wad()
    case = replace(in_hall([Ticcmd(50)] * tics), files=(wad,))
    finding = shrunk(judge(case, target, [ENGINE]), target)
    small = finding.case
    assert (finding.impact, finding.first.tic) == (impact, 1)
    assert case_size(small) == Size(tics=least, lines=4, sectors=1, things=1)
    assert [it.special for it in read_map(small.files[0], "MAP01").lines if it.special] == [CRUSHER]


def test_of_a_row_of_loose_lines_only_the_one_with_the_bug_stays():
    hall = hall_with(CRUSHER, 200)
    row = (MapLine(x, 64, x, -64, 0).opened(0) for x in range(104, 300, 10))
    wad, target = replace(hall, lines=(*row, *hall.lines)).to_wad(), Blind([CRUSHER])
    case = replace(in_hall([Ticcmd(50)] * 60), files=(wad,))
    shrinker = Shrinker(judge(case, target, [ENGINE]), target, [ENGINE], ())
    shrinker.deadline, shrinker.thorough = time.monotonic() + 600, True
    shrinker.open_map()
    drop_loose_lines(shrinker)
    assert shrinker.best.map.lines == hall.lines


def test_a_demo_of_several_levels_starts_on_the_last():
    wad = pack_maps({"MAP01": hall_with(EXIT, 20), "MAP02": read_map(HALL, "MAP01")})
    inputs = [Ticcmd(50)] * 10 + [Ticcmd(buttons=2), Ticcmd()] * 60 + [Ticcmd(side=-50)]
    target = Faulty("slow_left")
    small = shrunk(judge(replace(in_hall(inputs), files=(wad,)), target, [ENGINE]), target).case
    assert (small.demo.map, list(map_names(small.files[0]))) == (2, ["MAP02"])
    assert case_size(small) == Size(tics=1, lines=3, sectors=1, things=1)


def test_shrinking_does_not_slip_to_an_easier_bug():
    target = Faulty("slow_left+slow_turn")
    inputs = [Ticcmd()] * 5 + [Ticcmd(turn=0x4000)] + [Ticcmd(side=-50)] * 5
    finding = judge(in_hall(inputs), target, [ENGINE])
    # The step makes the wrong angle a desync, and is too small for the other bug.
    least = [Ticcmd(turn=0x2100), Ticcmd(side=1)]
    assert list(shrunk(finding, target).case.demo.ticcmds()) == least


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
    # A run reaches that speed on its tenth tic.
    assert case_size(small.case) == Size(tics=11, lines=3, sectors=1, things=1)
    assert judge(small.case, Beginner(wrong_from=1 << 30), [ENGINE]).verdict == "agree"


def test_a_missing_wall_is_not_shrunk_to_wrong_friction():
    target = Beginner(wrong_from=10 << 16)
    finding = judge(in_hall([Ticcmd(25)] * 160), target, [ENGINE])
    small = shrunk(finding, target)
    assert "P_SlideMove" in steps_in(finding) & steps_in(small)
    assert case_size(small.case) == Size(tics=1, lines=3, sectors=1, things=1)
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
    assert record.size == Size(tics=1, lines=3, sectors=1, things=1)
    assert [(it.name, it.sha256) for it in record.derived_from] == [("theirs.wad", theirs.sha256)]
    assert record.packed.files == ()


def test_shrinking_stops_when_its_time_is_up(monkeypatch):
    target = EngineTarget("python+split-negative")
    finding, plays = first_finding(target, ["movement"])[0], []
    play = target.play
    monkeypatch.setattr(target, "play", lambda *a, **k: plays.append(a) or play(*a, **k))
    monkeypatch.setattr(time, "monotonic", lambda: float(len(plays)))
    small = shrink_finding(finding, target, [ENGINE], seconds=10)
    assert 8 <= len(plays) <= 15
    assert small.first.field == finding.first.field


class Forgetful(Faulty):
    """An engine whose players start one unit further east, on any map that has a zombieman."""

    def play(self, case, *, detail=None, progress=None):
        def moved(level):
            if all(it.type != ZOMBIEMAN for it in level.things):
                return level
            things = (it._replace(x=it.x + (it.type == 1)) for it in level.things)
            return replace(level, things=tuple(things))

        maps = {it: moved(read_map(wad_with(case, it), it)) for it in ("MAP01", "MAP02")}
        return super().play(replace(case, files=(pack_maps(maps),)), detail=detail)


def test_a_difference_does_not_move_to_the_next_map_of_the_iwad(freedoom2):
    level = hall_with(EXIT, 20)
    zombies = [level.things[0]._replace(x=-900, y=y, type=ZOMBIEMAN) for y in range(0, 900, 60)]
    wad = replace(level, things=(*level.things, *zombies)).to_wad()
    inputs = [Ticcmd(forward=50)] * 10 + [Ticcmd(buttons=2), Ticcmd()] * 20
    case, target = Case(freedoom2, Demo(body=pack_ticcmds(inputs)), (wad,)), Forgetful("moved")
    small = shrink_finding(judge(case, target, [ENGINE]), target, [ENGINE], seconds=600)
    assert case_size(small.case) == Size(tics=1, lines=3, sectors=1, things=2)


def test_a_shrunk_case_keeps_its_verdict_with_every_reference(freedoom2):
    class WrongOnShortDemos(Faulty):
        def play(self, case, **options):
            return (super() if case.demo.tics < 30 else ENGINE).play(case, **options)

    target, references = Faulty("slow_left"), [ENGINE, WrongOnShortDemos("slow_left")]
    case = replace(in_hall([Ticcmd()] * 40 + [Ticcmd(side=-50)]), iwad=freedoom2)
    small = shrink_finding(judge(case, target, references), target, references, seconds=20)
    assert (len(small.references), small.case.demo.tics >= 30) == (2, True)
    assert case_size(small.case) != case_size(case)
    assert origins(small.case.files[-1]) == ()
    assert judge(small.case, target, references).verdict == small.verdict == "mismatch"
