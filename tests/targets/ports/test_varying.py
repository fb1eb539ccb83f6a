"""--vary on the packaged ports."""

import json
from dataclasses import replace

import pytest

from engine.halls import FIRE, IDLE, RUN, cross_line, hall
from ticdiff.campaign.finding_folder import save_finding
from ticdiff.compare import Verdict, judge
from ticdiff.compare.undrawable import may_hang_drawing
from ticdiff.errors import InputError
from ticdiff.formats.demo import Ticcmd
from ticdiff.targets.ports.settings import other_values
from ticdiff.targets.ports.target import PortTarget
from ticdiff.targets.ports.under_test import TargetSetup, put_under_test

EXIT = Ticcmd(buttons=2)


@pytest.fixture(scope="module")
def varied(any_port):
    with PortTarget.open(any_port.name, "local") as target:
        yield put_under_test(target)


def test_a_port_draws_every_frame_and_plays_the_same(varied, any_port, room):
    case = room([(30, FIRE), (1, EXIT), *[(5, IDLE), (1, EXIT)] * 6, (30, RUN)], [(200, 64, 3001)])
    finding = judge(replace(case, drawing=True), varied, [any_port])
    assert finding.verdict is Verdict.AGREE
    assert set(finding.traces[varied.name].frame()["map"]) == {1, 2}


def test_a_picture_that_is_missing_stops_only_the_port_that_draws(varied, any_port, freedoom1):
    """Doom has no picture of the super shotgun. This also shows that the port does draw."""
    case = hall([(8, IDLE)], things=[(200, 70, 82)], lump="E1M1")
    if varied.name == "woof":  # This version needs the picture of a thing even if it does not draw.
        case = hall([(8, IDLE)], patch="Frame 12\nSprite number = 6\n", lump="E1M1")
    finding = judge(replace(case, iwad=freedoom1, drawing=True), varied, [any_port])
    assert (finding.verdict, finding.cause) == (Verdict.UNDEFINED, "missing-picture")


def test_options_are_read_from_the_port_but_not_those_meant_to_change_play(varied, freedoom2):
    options = varied.options_to_vary(freedoom2, drawing=False)
    assert options["show_messages"][0] == 0
    assert len(options) > 100
    assert not [it for it in options if it.startswith(("overrun_", "emu_", "fullscreen"))]


def test_drawing_and_settings_work_through_each_runner(runner, room):
    with PortTarget.open("prboom", runner) as target, PortTarget.open("prboom", runner) as plain:
        case = replace(room([(30, RUN)]), drawing=True, settings=(("screenblocks", 11),))
        assert judge(case, put_under_test(target), [plain]).verdict is Verdict.AGREE
        assert "screenblocks" in target.options_to_vary(case.iwad, drawing=True)


def test_a_setting_is_compared_without_the_fields_that_it_is_meant_to_change(room):
    case = replace(room([(30, Ticcmd(-50))]), settings=(("crispy_bobfactor", 2),))
    with PortTarget.open("crispy", "local") as target, PortTarget.open("crispy", "local") as plain:
        finding = judge(case, put_under_test(target), [plain])
    assert (finding.verdict, finding.ignored) == (Verdict.AGREE, ("view_z",))
    ours, theirs = (trace.frame()["view_z"] for trace in finding.traces.values())
    assert (ours != theirs).any()


def test_only_a_middle_texture_of_several_patches_can_hang_vanilla(local_ports, freedoom2):
    def can_hang(port, middle):
        line = cross_line(100, 0)._replace(front_textures=("-", "-", middle))
        return may_hang_drawing(local_ports[port], replace(hall([], [line]), iwad=freedoom2))

    assert can_hang("chocolate", "SW1COMP")
    assert not can_hang("chocolate", "MIDGRATE")
    assert not can_hang("prboom", "SW1COMP")


@pytest.mark.parametrize(
    ("project", "written", "values"),
    [
        ("woof", "[0-2(1)] Mode\nmode 1\n", {"mode": [0, 2]}),
        ("woof", '[("")] Name\nname "7"\n[3-3(3)] Fixed\nfixed 3\n', {}),
        ("dsda-doom", "# Comment\nmode\t0\noverrun_donut_emulate 1\n", {"mode": [1, 2, 3, 4]}),
        ("chocolate-doom", "flag 1\nvolume 4\nspeed 1.5\n", {"flag": [0], "volume": [3, 2]}),
    ],
)
def test_values_stay_within_what_a_port_accepts(project, written, values):
    assert other_values(project, written) == values


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--vary", "settings"], "needs a packaged port or a build:"),
        (["--vary", "sound", "--target", "chocolate"], "takes settings, drawing or both"),
        (["--target-arg", "-fast", "--against", "python"], "is for a packaged port or a build:"),
        (
            ["--target-config", "missing.cfg", "--target", "chocolate"],
            "missing.cfg: cannot be read",
        ),
    ],
)
def test_what_cannot_be_varied_is_refused(words, cause, cli, freedoom2):
    result = cli("diff", "DEMO1", "--tics", 5, *words)
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_finding_cannot_add_lines_to_a_configuration(cli, engine, room, tmp_path):
    folder = save_finding(judge(room([(3, IDLE)]), engine, [engine]), tmp_path)
    record = json.loads((folder / "finding.json").read_text())
    record["settings"] = {'snd_musiccmd "program"\nshow_messages': 1}
    (folder / "finding.json").write_text(json.dumps(record))
    result = cli("diff", folder, "--target", "chocolate")
    assert (result.exit_code, "the finding is damaged" in result.stderr) == (2, True)


@pytest.fixture
def crispy_with():
    with PortTarget.open("crispy", "local") as target:
        yield lambda **setup: put_under_test(target, TargetSetup(**setup))


def test_a_configuration_with_the_usual_values_hides_nothing(crispy_with, room):
    case = room([(3, IDLE)])
    assert crispy_with(config="crispy_bobfactor 0\n").changed_fields(case) == ()
    assert crispy_with(config="crispy_bobfactor 1\n").changed_fields(case) == ("view_z",)


def test_a_configuration_that_holds_every_option_leaves_none_to_vary(crispy_with, freedoom2):
    options = crispy_with().options_to_vary(freedoom2, drawing=False)
    whole = "".join(f"{name} {values[0]}\n" for name, values in options.items())
    with pytest.raises(InputError, match="has none to vary"):
        crispy_with(config=whole).options_to_vary(freedoom2, drawing=False)


def test_a_crash_that_needs_no_drawing_is_not_put_down_to_it(crispy_with, local_ports, freedoom1):
    case = replace(hall([(8, IDLE)], things=[(200, 70, 82)], lump="E1M1"), iwad=freedoom1)
    target = crispy_with(arguments=("-gameversion", "none"))
    finding = judge(replace(case, drawing=True), target, [local_ports["chocolate"]])
    assert finding.verdict is Verdict.CRASH


def test_a_campaign_that_can_draw_none_of_its_maps_says_so(cli, freedoom2, tmp_path):
    line = cross_line(100, 0)._replace(front_textures=("-", "-", "SW1COMP"))
    (tmp_path / "map.wad").write_bytes(hall([], [line]).files[0].data)
    words = "--target", "chocolate", "--vary", "drawing", "--file", tmp_path / "map.wad"
    result = cli("fuzz", *words, "--cases", 5, "--jobs", 1, "--out", tmp_path / "out")
    assert (result.exit_code, "Medusa" in result.stderr) == (2, True)


def test_an_uncapped_frame_rate_still_gives_a_row_for_each_tic(crispy_with, room):
    """After a screen wipe, the port would catch up by two tics between polls."""
    case = room([(30, FIRE), (1, EXIT), *[(5, IDLE), (1, EXIT)] * 6, (30, RUN)], [(200, 64, 3001)])
    uncapped = crispy_with(config="crispy_uncapped 1\n")
    with PortTarget.open("crispy", "local") as plain:
        assert judge(replace(case, drawing=True), uncapped, [plain]).verdict is Verdict.AGREE


def test_a_port_that_differs_from_itself_fails_no_other_build_of_its_project():
    """The pistol's rounds are the address of its flash's frame, whose sign is up to chance."""
    case = hall([(60, FIRE)], patch="Weapon 1\nAmmo type = 28\n")
    with PortTarget.open("dsda", "local") as target, PortTarget.open("dsda", "local") as other:
        for _ in range(30):
            target.stop_server(case)
            if (finding := judge(case, target, [other])).verdict is not Verdict.AGREE:
                break
    assert (finding.verdict, finding.cause) == (Verdict.UNDEFINED, "unrepeatable")


def test_nor_does_one_that_writes_addresses_over_a_freed_body(load):
    case = load("engine/freed-body-written")
    with PortTarget.open("dsda", "local") as target, PortTarget.open("dsda", "local") as other:
        finding = judge(case, target, [other])
    assert (finding.verdict, finding.cause) == (Verdict.UNDEFINED, "unrepeatable")


@pytest.mark.differential
@pytest.mark.parametrize(
    ("name", "port", "verdict"),
    [
        ("chocolate-column-low", "chocolate@3.1", "crash"),
        ("crispy-tally", "crispy", "mismatch"),
        ("dsda-text-scale", "dsda", "crash"),
    ],
)
def test_the_packages_have_the_manuals_bugs_of_drawing(name, port, verdict, cli, cases, ports):
    result = cli("diff", cases / "hunt" / name, "--target", port, "--runner", "local", "--json")
    assert (result.exit_code, json.loads(result.stdout)["verdict"]) == (1, verdict)
