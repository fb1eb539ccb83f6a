"""Impact, masks, and which differences --allow and --sync-only accept."""

import contextlib
from dataclasses import replace

import pytest

from campaign.fakes import HALL
from ticdiff import Acceptance, Case, InputError, judge, load_case, open_target
from ticdiff.case import cut_case
from ticdiff.compare.description import describe
from ticdiff.formats.csv_writer import write_csv
from ticdiff.formats.demo import Demo, Ticcmd, pack_ticcmds
from ticdiff.formats.level import MapThing
from ticdiff.formats.trace import Ending, Table
from ticdiff.generate.levels.editable_map import read_map
from ticdiff.targets.python import EngineTarget

pytestmark = pytest.mark.differential

HEADER = b"Patch File for DeHackEd v3.0\nDoom version = 19\nPatch format = 6\n\n"
SHADOW = 0x40000
TICS = 300


class Patched(EngineTarget):
    """The engine with a wrong table."""

    def __init__(self, section):
        super().__init__()
        self.name, self._patch = "mine", HEADER + section.encode() + b"\n"

    def playback(self, case):
        return super().playback(replace(case, deh=self._patch))


class Corrupted:
    """A port, with some columns of its rows wrong from some tics on."""

    def __init__(self, inner, ending=Ending.FINISHED, **tics):
        self.name, self.port = "build:mine", inner.port
        self._inner, self._ending, self._tics = inner, ending, tics

    def play(self, case, **options):
        return self.play_masked(case, (), **options)

    def play_masked(self, case, masks, **options):
        trace = self._inner.play_masked(case, masks, **options)
        frame, rows = trace.frame(), Table(trace.rows.columns)
        for column, tic in self._tics.items():
            frame.loc[frame["tic"] >= tic, column] += 1
        rows.extend(frame.to_numpy())
        return replace(trace, rows=rows, ending=self._ending)


@pytest.fixture(scope="module")
def fight(freedoom2):
    return cut_case(load_case("DEMO1", freedoom2), TICS)


@pytest.fixture(scope="module")
def crispy(local_ports):
    with contextlib.closing(open_target("crispy", "local")) as port:
        yield port


@pytest.fixture(scope="module")
def shadowy_puffs():
    return Patched(f"Thing 38\nBits = {0x210 | SHADOW}")


@pytest.mark.parametrize(
    ("wrong", "impact", "tic"),
    [
        ({"armor": 10}, "state", None),
        *(({"armor": 10, it: 200}, "desync", 200) for it in ("x", "y", "z", "rng", "map")),
        ({"rng": TICS}, "desync", TICS),
    ],
)
def test_impact_looks_at_the_whole_demo(fight, chocolate, wrong, impact, tic):
    only_sync = Acceptance.of(sync_only=True)
    finding = judge(fight, Corrupted(chocolate, **wrong), [chocolate], acceptance=only_sync)
    assert (finding.verdict, finding.first.tic) == ("mismatch", min(wrong.values()))
    assert (finding.impact, finding.desync_tic) == (impact, tic)
    assert finding.exit_code == (impact == "desync")


def test_sync_only_accepts_no_crash(fight, chocolate):
    dying = Corrupted(chocolate, Ending.CRASH, armor=10)
    finding = judge(fight, dying, [chocolate], acceptance=Acceptance.of(sync_only=True))
    assert (finding.verdict, finding.exit_code) == ("crash", 1)


def test_sync_only_refuses_a_trace_that_cannot_show_a_desync(fight, cli, tmp_path):
    (tmp_path / "t.csv").write_text("tic,armor\n1,5\n")
    options = ["--target", f"csv:{tmp_path / 't.csv'}", "--against", "python", "--tics", 1]
    result = cli("diff", "DEMO1", *options, "--sync-only")
    assert (result.exit_code, "--sync-only needs" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("ignore", "verdict"),
    [
        ([], "mismatch"),
        (["flags"], "agree"),
        (["flags:0x40000"], "agree"),
        ([f"things.flags:{SHADOW}"], "agree"),
        (["unshootable.flags"], "agree"),
        (["effects"], "agree"),
        (["flags:0x80000"], "mismatch"),
        (["bodies.flags"], "mismatch"),
        (["health"], "mismatch"),
    ],
)
def test_a_mask_leaves_out_its_bits_and_no_others(fight, chocolate, shadowy_puffs, ignore, verdict):
    finding = judge(fight, shadowy_puffs, [chocolate], ignore=ignore)
    assert finding.verdict == verdict
    if verdict == "agree":
        assert "things_masked" in finding.compared
        assert finding.ignored == tuple(ignore)
    else:
        assert (finding.first.thing_type, finding.first.field) == (37, "flags")


def test_a_mask_takes_bits_of_a_players_column(fight, chocolate):
    odd = Corrupted(chocolate, frags0=1)
    assert judge(fight, odd, [chocolate], ignore=["frags0:1"]).verdict == "agree"
    assert judge(fight, odd, [chocolate], ignore=["frags0:2"]).verdict == "mismatch"


def test_a_digest_that_cannot_be_masked_is_said_to_hold_the_field(
    fight, chocolate, shadowy_puffs, tmp_path
):
    with (tmp_path / "t.csv").open("wb") as file:
        write_csv(shadowy_puffs.play(fight).rows, file)
    stored = open_target(f"csv:{tmp_path / 't.csv'}")
    finding = judge(fight, stored, [chocolate], ignore=["flags:0x40000"])
    assert (finding.verdict, finding.first.field) == ("mismatch", "things_v1")
    assert "things_v1 still holds flags:0x40000" in describe(finding)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("flags:0", "a mask is a number"),
        ("flags:0x100000000", "a mask is a number"),
        ("flags:solid", "a mask is a number"),
        ("things_v1:1", "left out whole"),
        ("monsters.flags", "before the dot"),
        ("sectors.flags", "no such column"),
        ("tic", "no such column"),
    ],
)
def test_a_bad_mask_is_refused(cli, text, cause):
    result = cli("diff", "DEMO1", "--ignore", text)
    assert (result.exit_code, text in result.stderr, cause in result.stderr) == (2, True, True)


@pytest.mark.parametrize("against", [["chocolate"], ["python"], ["chocolate", "prboom"]])
@pytest.mark.parametrize(
    ("options", "status"),
    [([], 1), (["--allow", "woof"], 1), (["--allow", "Crispy"], 0), (["--sync-only"], 0)],
)
def test_crispys_looks_are_named_and_can_be_accepted(cli, crispy, against, options, status):
    references = [word for name in against for word in ("--against", name)]
    arguments = ["DEMO1", "--tics", TICS, "--target", "crispy", "--runner", "local"]
    result = cli("diff", *arguments, *references, *options, "--json")
    told = result.json
    assert (result.exit_code, told["verdict"], told["impact"]) == (status, "mismatch", "state")
    assert told["cause"] == ("flippable_flag" if "woof" in options else "translucent_flag")
    if not status:
        assert told["scope"]["tics"] == TICS
        assert {"flipping_health", "sky_wall_effects"} <= set(told["deviations"])


@pytest.mark.parametrize("column", ["armor", "rng"])
@pytest.mark.parametrize("tic", [1, 250])
def test_allowed_deviations_hide_no_other_difference(fight, crispy, chocolate, column, tic):
    target = Corrupted(crispy, **{column: tic})
    finding = judge(fight, target, [chocolate], acceptance=Acceptance.of(["crispy"]))
    assert (finding.exit_code, finding.cause) == (1, "")
    assert (finding.first.tic, finding.first.field) == (tic, column)


def test_a_deviation_is_not_named_for_another_difference_on_its_tic(fight, crispy, chocolate):
    assert judge(fight, Corrupted(crispy, armor=1), [chocolate]).cause == ""


def test_allowed_deviations_hide_no_crash(fight, crispy, chocolate):
    dying = Corrupted(crispy, Ending.CRASH)
    finding = judge(fight, dying, [chocolate], acceptance=Acceptance.of(["crispy"]))
    assert (finding.verdict, finding.exit_code) == ("crash", 1)


def test_a_references_deviation_is_named_and_passed(fight, engine, crispy):
    finding = judge(fight, engine, [crispy], acceptance=Acceptance.of(["crispy"]))
    assert (finding.deviating, finding.exit_code, finding.rest.verdict) == ("crispy", 0, "agree")


def test_two_builds_must_agree_in_a_deviation_that_they_share(load, prboom):
    case = load("deviations/dead_save_button")
    tic = judge(case, prboom, [open_target("python")]).first.tic
    for wrong in tic - 1, tic:
        target = Corrupted(prboom, armor=wrong)
        finding = judge(case, target, [prboom], acceptance=Acceptance.of(["prboom"]))
        assert (finding.exit_code, finding.cause) == (1, "")


def test_the_engine_is_allowed_no_ports_deviation(chocolate, fight):
    target = Patched(f"Thing 38\nBits = {0x210 | 0x40000000}")
    assert judge(fight, target, [chocolate], acceptance=Acceptance.of(["crispy"])).exit_code == 1


@pytest.mark.parametrize(
    ("name", "verdict"), [("episode_4_par", "references-disagree"), ("plats_31", "undefined")]
)
def test_an_allowed_deviation_exits_0_whatever_its_verdict(cli, stem_of, ports, name, verdict):
    stem = stem_of(f"deviations/{name}")
    result = cli("diff", f"{stem}.lmp", "--file", f"{stem}.wad", "--allow", name, "--json")
    told = result.json
    assert (result.exit_code, told["verdict"], told["deviations"]) == (0, verdict, [name])


def test_an_unknown_name_is_refused(cli):
    result = cli("diff", "DEMO1", "--allow", "episode_4_parr")
    assert (result.exit_code, "did you mean episode_4_par?" in result.stderr) == (2, True)


OWN = """
version = 1

[shadowy_puffs]
cause = "Our puffs are drawn as shadows."
impact = "state"
fields = ["flags:0x40000"]
"""


def test_a_project_keeps_its_own_deviations_in_a_file(fight, chocolate, shadowy_puffs, tmp_path):
    (tmp_path / "own.toml").write_text(OWN, "utf-16")
    own = Acceptance.of(deviations=[tmp_path / "own.toml"])
    finding = judge(fight, shadowy_puffs, [chocolate], acceptance=own)
    assert (finding.cause, finding.exit_code) == ("shadowy_puffs", 0)
    worse = Patched(f"Thing 38\nBits = {0x210 | SHADOW | 0x80000}")
    assert judge(fight, worse, [chocolate], acceptance=own).exit_code == 1


@pytest.mark.parametrize(("step", "status"), [("P_SpawnMobj", 0), ("EV_Teleport", 1)])
def test_its_steps_narrow_a_deviation(fight, chocolate, shadowy_puffs, tmp_path, step, status):
    (tmp_path / "own.toml").write_text(f'{OWN}steps = ["{step}"]')
    own = Acceptance.of(deviations=[tmp_path / "own.toml"])
    assert judge(fight, shadowy_puffs, [chocolate], acceptance=own).exit_code == status


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[a", "not a TOML file"),
        ("version = 2", "version 2"),
        ('cause = "x"', "each deviation is a table"),
        ('[a]\nfields = ["x"]', "cause"),
        ('[a]\ncause = "x"', "give either"),
        ('[a]\ncause = "x"\nfields = ["flag"]', "no such column"),
        ('[a]\ncause = "x"\nfield = ["x"]', "field"),
        ('[a]\ncause = "x"\nerror = "("', "missing \\)"),
        ('[a]\ncause = "x"\nfields = ["x"]\nports = ["gzdoom"]', "gzdoom is none of"),
        ('[a]\ncause = "x"\nrecogniser = "os:system"', "recogniser is no key"),
        ('[a]\ncause = "x"\nimpact = "state"\nfields = ["rng"]', "rng is a desync"),
        ('[plats_31]\ncause = "x"\nfields = ["x"]', "choose another"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, text, cause):
    (tmp_path / "own.toml").write_text(text)
    with pytest.raises(InputError, match=f"own.toml: .*{cause}"):
        Acceptance.of(deviations=[tmp_path / "own.toml"])


def test_a_later_difference_from_another_version_is_not_the_shared_deviation(load, ports):
    case = load("deviations/dead_save_button")
    target = Corrupted(ports[1], x=case.demo.tics)
    finding = judge(case, target, ports, acceptance=Acceptance.of(["dsda"]))
    assert (finding.exit_code, finding.cause, finding.first.tic) == (1, "", case.demo.tics)


def test_a_deviation_is_named_beside_one_that_two_projects_share(fight, crispy):
    with contextlib.closing(open_target("woof", "local")) as woof:
        finding = judge(fight, crispy, [woof], acceptance=Acceptance.of(["crispy"]))
    assert (finding.exit_code, finding.rest.verdict) == (0, "agree")


def test_a_camera_that_is_wrong_on_the_ground_is_new(fight, crispy, chocolate):
    finding = judge(
        fight, Corrupted(crispy, view_z=2), [chocolate], acceptance=Acceptance.of(["crispy"])
    )
    assert (finding.exit_code, finding.first.field) == (1, "view_z")


def test_a_consequence_accepts_no_crash(load, prboom, chocolate):
    patch = HEADER + b"Frame 151\nNext frame = 152\n"
    case = replace(load("deviations/voodoo_run_frame"), deh=patch)
    dying = Corrupted(prboom, Ending.CRASH, armor=case.demo.tics)
    finding = judge(case, dying, [chocolate], acceptance=Acceptance.of(["dsda"]))
    assert [it.name for it in finding.passed] == ["voodoo_run_frame"]
    assert (finding.verdict, finding.exit_code) == ("crash", 1)


def test_sync_only_accepts_references_that_disagree_in_state_alone(load, ports):
    only_sync = Acceptance.of(sync_only=True)
    follower = Corrupted(ports[1])
    for name, status in ("voodoo_run_frame", 0), ("dead_save_button", 3):
        finding = judge(load(f"deviations/{name}"), follower, ports, acceptance=only_sync)
        assert (finding.verdict, finding.exit_code) == ("references-disagree", status)


def test_masked_columns_do_not_count_as_sync(fight, chocolate):
    ignore = [f"players.{it}" for it in ("x", "y", "z", "rng")]
    target, only_sync = Corrupted(chocolate, armor=1), Acceptance.of(sync_only=True)
    with pytest.raises(InputError, match="--sync-only needs"):
        judge(fight, target, [chocolate], ignore=ignore, acceptance=only_sync)


@pytest.fixture(scope="module")
def long_fight(fight):
    return replace(fight, demo=replace(fight.demo, body=fight.demo.body * 10))


def whole_plays(case, target, reference, acceptance):
    """The result, and how often the target played the demo to its end."""
    lengths, play = [], target.play_masked
    target.play_masked = lambda it, *args, **options: (
        lengths.append(it.demo.tics) or play(it, *args, **options)
    )
    finding = judge(case, target, [reference], acceptance=acceptance, explain=False)
    return finding, lengths.count(case.demo.tics)


def test_a_long_demo_is_not_played_again_for_each_deviation(long_fight, crispy, chocolate):
    target = Corrupted(crispy, armor=9 * TICS)
    finding, plays = whole_plays(long_fight, target, chocolate, Acceptance.of(["crispy"]))
    assert (finding.fails, finding.first.tic, finding.first.field) == (True, 9 * TICS, "armor")
    assert {"translucent_flag", "flippable_flag", "flipping_health"} <= {
        it.name for it in finding.passed
    }
    assert plays == 2


@pytest.mark.parametrize(("column", "fails"), [("armor", False), ("rng", True)])
def test_sync_only_judges_a_long_demo_to_its_end(long_fight, crispy, chocolate, column, fails):
    target = Corrupted(crispy, **{column: 9 * TICS})
    finding, plays = whole_plays(long_fight, target, chocolate, Acceptance.of(sync_only=True))
    assert (finding.fails, plays) == (fails, 2 if fails else 1)


def test_a_key_that_a_voodoo_doll_takes_is_the_same_deviation(fight, crispy, chocolate):
    """The player shoots the doll, which slides into the key."""
    doll, key, start = MapThing(100, 0, 0, 1, 7), MapThing(110, 0, 0, 5, 7), MapThing(0, 0, 0, 1, 7)
    wad = replace(read_map(HALL, "MAP01"), things=(doll, key, start)).to_wad()
    case = Case(fight.iwad, Demo(body=pack_ticcmds([Ticcmd(buttons=1)] * 30)), (wad,))
    finding = judge(case, crispy, [chocolate], acceptance=Acceptance.of(["crispy"]))
    assert not finding.fails
    assert "key_bonus_flash" in [it.name for it in finding.deviations]
