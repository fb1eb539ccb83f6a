"""The ports from Boom on: their traces, their fork servers, and how they are compared."""

import contextlib
import json
from dataclasses import replace
from functools import cache

import pytest

from engine.halls import FIRE, IDLE, RUN, hall
from ticdiff import Doom
from ticdiff.case import case_patches
from ticdiff.compare import NoReferenceError, Verdict, judge
from ticdiff.compare.baseline import Baseline
from ticdiff.differential import Differential, Settings
from ticdiff.errors import InputError
from ticdiff.formats.boom_options import default_options
from ticdiff.formats.demo import Ticcmd, parse_demo, with_options
from ticdiff.formats.trace import BOOM_COLUMNS, BOOM_THING_COLUMNS, COLUMNS, Ending
from ticdiff.formats.wad import pack_wad, parse_wad
from ticdiff.loading import case_warnings, load_case
from ticdiff.targets.ports.target import PortTarget
from ticdiff.targets.references import DefaultReferences, authority_of, default_references
from ticdiff.targets.registry import open_target

IMP, IMP_TYPE = (400, 70, 3001, 180), 11
MBF_BITS = 0xF0400006


@pytest.fixture(scope="module")
def opened(local_ports):
    with contextlib.ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(open_target(name, "local")))


@pytest.fixture(scope="module")
def fight(freedoom2):
    def make(complevel, patch="", **options):
        case = hall([(5, IDLE), (15, RUN), (40, FIRE)], things=[IMP], patch=patch)
        rules = default_options(complevel).with_values(options)
        return replace(case, iwad=freedoom2, demo=with_options(case.demo, rules))

    return make


def fold(values):
    digest = 2166136261
    for value in values:
        digest = (digest ^ value % 2**32) * 16777619 % 2**32
        digest ^= digest >> 15
    return digest


@pytest.mark.parametrize("port", ["dsda", "prboom", "woof"])
def test_each_port_gives_a_patchs_bits_in_the_patchs_order(port, opened, fight):
    # Each of the 19 bits is set in a pattern of its own among five types of thing.
    patterns = [sum(1 << bit for bit in range(19) if bit + 1 >> n & 1) for n in range(5)]
    patch = "".join(
        f"Thing {n + 2}\nID # = {9000 + n}\nBits = {MBF_BITS - 2**32}\nMBF21 Bits = {bits}\n\n"
        for n, bits in enumerate(patterns)
    )
    things = [(400 + 200 * n, 300, 9000 + n) for n in range(5)]
    case = replace(fight(21, patch), files=hall([], things=things).files)
    trace = opened(port).play(case, detail=range(2))
    listed = trace.things.frame()
    loaded = listed.query("tic == 0 and type > 0")
    assert (loaded["flags"] % 2**32).tolist() == [MBF_BITS] * 5
    assert loaded["flags2"].tolist() == patterns
    rows = listed.query("tic == 1")[[*BOOM_THING_COLUMNS]].to_numpy().tolist()
    assert trace.frame()["boom_things_v1"][0] == fold(map(fold, rows))
    assert trace.rows.columns[-4:] == BOOM_COLUMNS


@pytest.mark.parametrize("complevel", [9, 11, 17, 21])
def test_the_default_references_agree_in_every_column(complevel, opened, fight):
    case = fight(complevel, weapon_recoil=1, seed=77)
    names = default_references(case)
    assert names == ("dsda", "prboom" if complevel == 17 else "woof")
    finding = judge(case, opened("dsda"), [*map(opened, names)], explain=False)
    assert (finding.verdict, finding.compared) == (Verdict.AGREE, (*COLUMNS[2:], *BOOM_COLUMNS))
    values = finding.traces["dsda"].frame().nunique()
    assert (values["seeds_v1"] > 1, values["bob_x"] > 1) == (True, complevel > 9)


@pytest.mark.parametrize("port", ["dsda", "woof"])
def test_a_served_case_has_none_of_the_last_ones_options(port, opened, fight, assert_same):
    odd = fight(11, weapon_recoil=1, dogs=2, seed=5, demo_insurance=1, pursuit=1)
    served = opened(port)
    first, second = served.play(odd), served.play(fight(11))
    assert first.rows.packed(0, 60) != second.rows.packed(0, 60)
    with PortTarget(served.port, served.runner) as fresh:
        fresh._can_fork = False
        assert_same(first, fresh.play(odd))
        assert_same(second, fresh.play(fight(11)))


class Patched:
    """dsda-doom with a bug that is made by a patch."""

    def __init__(self, port, patch):
        self.name, self._port, self._patch = "mine", port, patch.encode()

    def play(self, case, **how):
        return self.play_masked(case, (), **how)

    def play_masked(self, case, masks, **how):
        return self._port.play_masked(replace(case, deh=self._patch), masks, **how)


def test_a_difference_in_the_new_digest_names_its_thing_and_field(opened, fight):
    target = Patched(opened("dsda"), "Thing 12\nMBF21 Bits = FULLVOLSOUNDS\n")
    finding = judge(fight(21), target, [opened("dsda"), opened("woof")])
    first = finding.first
    assert (finding.verdict, first.thing_type, first.field) == ("mismatch", IMP_TYPE, "flags2")
    left_out = judge(fight(21), target, [opened("dsda")], ignore=["flags2"])
    assert (left_out.verdict, "boom_things_v1" in left_out.ignored) == (Verdict.AGREE, True)


def test_only_woof_is_spared_its_everyday_deviation(opened, fight):
    slow_run = Patched(opened("dsda"), "Frame 150\nDuration = 5\n")
    finding = judge(fight(9), slow_run, [opened("dsda"), opened("woof")])
    assert (finding.verdict, finding.first.field) == (Verdict.MISMATCH, "tics")
    finding = judge(fight(9), opened("woof"), [opened("dsda")], explain=False)
    assert (finding.verdict, finding.cause) == (Verdict.MISMATCH, "run_frame")


@pytest.mark.parametrize(
    ("name", "complevel"), [("chocolate", 9), ("woof", 17), ("python+wallrun", 11), ("swept", 21)]
)
def test_a_target_says_which_rules_it_lacks(name, complevel, opened, fight, cli):
    with contextlib.closing(open_target(name, "local")) as target:
        trace = target.play(fight(complevel))
        assert (trace.ending, trace.tics) == (Ending.UNSUPPORTED, 0)
        with pytest.raises(NoReferenceError, match=f"lacks complevel {complevel}"):
            judge(fight(complevel), opened("dsda"), [target])
    result = cli("fuzz", "--target", name, "--complevel", complevel)
    assert result.exit_code == 2
    assert f"{name}: it cannot play complevel {complevel}" in result.stderr


def test_air_control_comes_from_dsdas_header(opened, fight):
    """An arch-vile throws the player, who strafes to and fro."""
    thrown = hall([(1, Ticcmd(side=9)), (1, Ticcmd(side=-9))] * 70, things=[(600, 70, 64, 180)])
    speeds = []
    for air_control in False, True:
        rules = default_options(21)._replace(air_control=air_control)
        case = replace(thrown, iwad=fight(21).iwad, demo=with_options(thrown.demo, rules))
        speeds.append(opened("dsda").play(case).frame()["momy"].tolist())
    assert len(speeds[1]) == 140
    assert speeds[0] != speeds[1]
    assert default_references(case) == ("dsda", "prboom")


def test_a_flag_outranks_the_header_and_a_manifest(fight, tmp_path, cli, freedoom2):
    case, demo, wad = fight(11, dogs=1), tmp_path / "a.lmp", tmp_path / "a.wad"
    demo.write_bytes(case.demo.to_bytes())
    wad.write_bytes(case.files[0].data)
    assert load_case(demo, freedoom2, [wad], complevel="mbf").demo == case.demo
    vanilla = load_case(demo, freedoom2, [wad], complevel=4)
    assert (vanilla.complevel, vanilla.game_version, vanilla.demo.version) == (None, "final", 109)
    assert "may desync at complevel 4" in case_warnings(vanilla, default_iwad=False)[0]
    with pytest.raises(InputError, match="does not play ID24"):
        load_case(demo, freedoom2, [wad], complevel=24)

    entries = [{"demo": "a.lmp", "files": "a.wad", "complevel": it} for it in (9, 17)]
    (tmp_path / "manifest.json").write_text(json.dumps(entries))
    command = "diff", tmp_path, "--target", "dsda", "--runner", "local", "--json"
    results = cli(*command).json["results"]
    assert [(it["complevel"], it["references"][1], it["verdict"]) for it in results] == [
        (9, "woof", "agree"),
        (17, "prboom", "agree"),
    ]
    results = cli(*command, "--against", "prboom", "--complevel", 21).json["results"]
    assert [it["complevel"] for it in results] == [21, 21]


def test_lumps_come_before_patches_and_id24_is_refused(fight, tmp_path, freedoom2):
    demo, wad, patch = (tmp_path / f"a.{it}" for it in ("lmp", "wad", "bex"))
    demo.write_bytes(fight(21).demo.to_bytes())
    wad.write_bytes(pack_wad([("dehacked", b"[CODEPTR]\nFrame 1 = Look\n\0junk")]))
    patch.write_bytes(b"[PARS]\npar 1 5\n")
    case = load_case(demo, freedoom2, [wad], patch)
    assert [it.data[:6] for it in case_patches(case)] == [b"Patch ", b"[CODEP", b"[PARS]"]
    assert case_warnings(case, default_iwad=False) == []
    wad.write_bytes(pack_wad([("COMPLVL", b"id24")]))
    with pytest.raises(InputError, match=r"a\.wad: .*ID24"):
        load_case(demo, freedoom2, [wad])


def test_a_command_needs_the_placeholder_and_gets_the_number(fight):
    with contextlib.closing(open_target("cmd:true {files}")) as target:
        assert target.play(fight(9)).message == "the placeholder {complevel}"
    echo = "cmd:sh -c 'echo tic,map; echo 1,{complevel}' {files}"
    with contextlib.closing(open_target(echo)) as target:
        assert [target.play(it).frame()["map"][0] for it in (fight(21), hall([]))] == [21, 2]


def test_a_baseline_keeps_each_levels_entries_apart(tmp_path):
    baseline = Baseline.load(tmp_path / "known.json", create=True)
    baseline.add("old")
    baseline.at(9).add("new")
    baseline.at(21).save()
    again = Baseline.load(baseline.path)
    assert [again.at(it).keys for it in (None, 9, 21)] == [{"old"}, {"new"}, set()]


def test_a_test_gets_the_references_of_each_case(opened, fight):
    references = DefaultReferences(opened)
    differential = Differential(opened("prboom"), references, Settings())
    assert differential.check(fight(11)) == "agree"
    assert [it.name for it in references] == ["dsda", "woof"]


def test_a_game_writes_a_demo_of_its_level(freedoom2):
    doom = Doom(freedoom2.path, complevel="boom", monsters=False)
    doom.step(Ticcmd(turn=256))
    demo = parse_demo(doom.demo(), "x.lmp")
    assert (demo.complevel, *demo.ticcmds()) == (9, Ticcmd(turn=256))
    doom.step(Ticcmd(turn=1))
    with pytest.raises(InputError, match="multiples of 256"):
        doom.demo()
    with pytest.raises(InputError, match="repairs are only for vanilla"):
        Doom(freedoom2.path, complevel=21, repairs=["wallrun"])


def test_dsda_is_the_authority_on_a_map_without_a_blockmap():
    case = hall([(1, IDLE)])
    assert default_references(case) == ("chocolate", "prboom")
    wad = case.files[0]
    lumps = [(it.name, wad.read(n) * (it.name != "BLOCKMAP")) for n, it in enumerate(wad.lumps)]
    case = replace(case, files=(parse_wad(pack_wad(lumps), "a.wad"),))
    assert (authority_of(case), default_references(case)) == ("dsda", ("dsda", "prboom"))
