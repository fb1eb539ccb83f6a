"""What a maintainer does with a build: vary it, find the line, count coverage, report and bisect.

One optimised Chocolate Doom with coverage holds all the planted bugs. Each needs an input, a
setting or drawing of its own, so that no test meets another's.
"""

import json
import shlex
import shutil
import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import chocolate_source
import pytest

from engine.halls import ROOM, cross_line, hall, ring
from targets.ports.builds import plain_chocolate
from ticdiff.campaign.finding_folder import save_finding
from ticdiff.campaign.fuzz_corpus import read_corpus
from ticdiff.compare import judge
from ticdiff.compare.description import describe
from ticdiff.compare.locating import locate
from ticdiff.formats.demo import Ticcmd
from ticdiff.targets.ports.inspection.calls import first_differences
from ticdiff.targets.ports.inspection.writes import Field, writes_to
from ticdiff.targets.ports.runners.cache import cached_folder
from ticdiff.targets.registry import open_target

IDLE, RUN = Ticcmd(), Ticcmd(forward=-50)
STRONG, BLIND, UNTURNED, DRAWING = (Ticcmd(0, side, 256) for side in (-113, -114, -115, -116))
REFUSED = "--target-arg", "-gameversion", "--target-arg", "none"
IMP = (200, 64, 3001)
TURN = "    player->mo->angle += (cmd->angleturn<<FRACBITS);\n"
OPTIMISED = "set_property(SOURCE p_user.c p_sight.c p_mobj.c p_map.c PROPERTY COMPILE_FLAGS -O2)\n"
"""Only where it matters, since optimising takes time."""
PLANTED = [
    ("p_user.c", "cmd->sidemove*2048", "cmd->sidemove*(cmd->sidemove == -113 ? 2049 : 2048)"),
    ("p_user.c", "cmd->forwardmove*2048", "cmd->forwardmove*(2047 + showMessages)"),
    ("p_user.c", "void P_MovePlayer", "extern int showMessages;\nvoid P_MovePlayer"),
    ("p_user.c", TURN, f"    if (cmd->sidemove != -115)\n{TURN}"),
    ("p_user.c", "// chain saw run forward", "if (player->cmd.sidemove == -116) P_Random();"),
    (
        "CMakeLists.txt",
        "target_include_directories(doom",
        f"{OPTIMISED}target_include_directories(doom",
    ),
    ("p_user.c", '#include "p_local.h"\n', '#include "p_local.h"\n#include "m_random.h"\n'),
    (
        "p_sight.c",
        "    sightcounts[1]++;\n",
        "    if (t2->player && t2->player->cmd.sidemove == -114) return false;\n",
    ),
    (
        "r_main.c",
        "    R_SetupFrame (player);\n",
        "    R_SetupFrame (player);\n    if (leveltime == 6) player->mo->momx += 64;\n",
    ),
    (
        "p_plats.c",
        "PLATSPEED * 8",
        "PLATSPEED * (line->tag == 999 ? 7 : 8)",
    ),
    ("r_main.c", "void R_RenderPlayerView", "extern int leveltime;\nvoid R_RenderPlayerView"),
]
FRICTION = "    if (mo->flags & (MF_MISSILE | MF_SKULLFLY) )\n"
GUARD = [("p_mobj.c", FRICTION, f"    if (mo->x == 123456789)\n    {{\n    }}\n{FRICTION}")]
UNREACHED = [
    ("p_mobj.c", "123456789)\n    {\n", "123456789)\n    {\n        mo->momx++;\n"),
    (
        "p_user.c",
        "    // fixme: do this in the cheat code\n",
        "    /* No change. */\n",
    ),
]


def commit(source, edits):
    for name, old, new in edits:
        path = source / "src/doom" / name
        text = path.read_text()
        assert text.count(old) == 1, old
        path.write_text(text.replace(old, new))
    who = "-c", "user.name=Tests", "-c", "user.email=tests@example.invalid"
    for words in ("init",), ("add", "."), (*who, "commit", "--message", "Edit"):
        subprocess.run(["git", *words], cwd=source, check=True, capture_output=True)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """Its last commit adds only a line that no case reaches."""
    fetched = cached_folder("tests-chocolate-source", chocolate_source.fetch)
    folder = tmp_path_factory.mktemp("planted") / "source"
    shutil.copytree(next(fetched.iterdir()), folder)
    for edits in [], PLANTED + GUARD, UNREACHED:
        commit(folder, edits)
    return folder


@pytest.fixture(scope="module")
def name(source):
    flags = ["-O0", "--coverage", "-DSDL_DISABLE_IMMINTRIN_H"]
    return f"build:{chocolate_source.build(source, flags)}"


@pytest.fixture(scope="module")
def planted(name):
    with open_target(name) as target:
        yield target


@pytest.fixture(scope="module")
def plain():
    """It is not optimised, so it makes calls that the other has inlined."""
    with open_target(f"build:{plain_chocolate()}") as target:
        yield target


@pytest.fixture(scope="module")
def located(planted, room):
    def find(reference, inputs, things=(), **demo):
        finding = judge(room(inputs, things, **demo), planted, [reference])
        return locate(finding, [planted, reference])

    return find


def line_of(source, name, code):
    lines = (source / "src/doom" / name).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if code in line)


def saved(case, folder):
    (folder / "case.wad").write_bytes(case.files[0].data)
    (folder / "case.lmp").write_bytes(case.demo.playable_bytes())
    return folder / "case.lmp", "--file", folder / "case.wad"


def test_the_writes_to_a_field_have_their_lines_and_the_traces_values(located, plain, source):
    finding = located(plain, [(5, IDLE), (1, STRONG), (3, IDLE)])
    [field, *_] = finding.origin.fields
    assert (field.object, field.field) == (finding.first.object, finding.first.field)
    for side, writes in field.writes.items():
        assert (writes[-1].tic, writes[-1].value) == (6, finding.first.values[side])
        assert writes[-1].stack[0].function == "P_TryMove"
    [call] = finding.origin.calls
    assert call.stack[0].function in ("P_Thrust", "P_MovePlayer")
    assert ("P_MovePlayer", line_of(source, "p_user.c", "2049")) in [
        (it.function, it.line) for it in call.stack
    ]


@pytest.mark.parametrize(
    ("field", "function"),
    [
        (Field("player", 0, "shells"), "P_GiveAmmo"),
        (Field("player", 0, "flash_state"), "P_SetPsprite"),
        (Field("player", 0, "weapon_y"), "A_WeaponReady"),
        (Field("player", 0, "angle"), "P_MovePlayer"),
        (Field("game", None, "level_time"), "P_Ticker"),
        (Field("thing", 2, "state"), "P_SetMobjState"),
        (Field("thing", 2, "radius"), "P_SpawnMobj"),
        (Field("sector", 0, "light"), "T_Glow"),
    ],
    ids=lambda it: getattr(it, "name", ""),
)
def test_each_kind_of_field_is_watched_where_the_trace_reads_it(field, function, planted, room):
    inputs = [(20, Ticcmd(0, 10, -256)), (6, Ticcmd(buttons=1))]
    case = room(inputs, [(480, 64, 2008), IMP], special=8)
    last = writes_to(planted, case, 26, {field: 1})[field][-1]
    trace = planted.play(case, detail=range(26, 27))
    table = {"thing": trace.things, "sector": trace.sectors}.get(field.kind, trace.rows).frame()
    rows = table[table[field.kind] == field.number] if field.kind in table else table
    assert (last.stack[0].function, last.value) == (function, rows[field.name].iloc[-1])


def test_a_missing_write_shows_on_the_side_that_makes_it(located, planted, plain):
    """The turn is too small to change the thrust."""
    finding = located(plain, [(5, IDLE), (1, UNTURNED._replace(turn=1))], version=111)
    ours, theirs = (finding.origin.fields[0].writes[it.name][-1] for it in (planted, plain))
    assert (finding.first.field, ours.tic, theirs.tic) == ("angle", 5, 6)
    assert theirs.stack[0].function == "P_MovePlayer"


def test_a_wrong_height_leads_to_where_its_mover_was_set(planted, plain, freedoom2):
    lift = cross_line(80, 121, tag=999)
    rooms = [*ring(300, 200, 400, 300, 1, 0), lift], [ROOM._replace(floor=64, tag=999)]
    case = replace(hall([(40, Ticcmd(50))], *rooms), iwad=freedoom2)
    finding = locate(judge(case, planted, [plain]), [planted, plain])
    height, mover = finding.origin.fields
    assert height.writes[planted.name][-1].stack[0].function == "T_MovePlane"
    assert [it.function for it in mover.writes[planted.name][-1].stack[:2]] == [
        *("EV_DoPlat", "P_CrossSpecialLine")
    ]


def test_a_wrong_sight_check_is_named_by_its_calls(located, planted, plain):
    finding = located(plain, [(40, BLIND._replace(turn=0))], [IMP])
    call = finding.origin.calls[-1]
    assert call.stack[0].function == "P_CheckSight"
    assert call.steps[planted.name] == "returns 0"
    assert call.steps[plain.name].startswith("calls P_CrossBSPNode(")


def test_an_extra_draw_is_shown_beside_vanillas(located, planted, chocolate, source):
    finding = located(chocolate, [(3, IDLE), (1, DRAWING)])
    [[caller, *_]] = finding.origin.draws[planted.name]
    assert caller.function == "P_PlayerThink"
    assert caller.line == line_of(source, "p_user.c", "P_Random()")
    assert finding.origin.draws["chocolate"] == ()
    assert f"target: P_PlayerThink (p_user.c:{caller.line})" in describe(finding)


def test_inlining_is_no_difference_in_the_calls(planted, plain, room):
    case = room([(20, RUN), (40, Ticcmd(buttons=1))], [IMP])
    assert first_differences({"new": planted, "old": plain}, case, 60, 1) == ()


def test_a_campaign_ends_with_the_one_setting_that_matters(name, cli, tmp_path):
    limits = "--cases", 55, "--seed", 1, "--jobs", 1, "--shrink-time", 2, "--features", "movement"
    found = cli(
        "fuzz", "--target", name, "--vary", "settings", *limits, "--out", tmp_path, "--json"
    )
    assert (found.exit_code, found.json["references"]) == (1, [name]), found.stderr
    [finding] = found.json["findings"]
    assert (finding["settings"], finding["signature"]) == (
        {"show_messages": 0},
        "setting:show_messages",
    )
    assert found.json["verdicts"]["agree"] > 0
    assert cli("diff", finding["path"], "--target", name).exit_code == 1
    assert cli("diff", finding["path"], "--target", "chocolate").exit_code == 0


def test_only_the_target_gets_its_configuration_and_arguments(name, cli, room, tmp_path):
    case = saved(room([(9, RUN)]), tmp_path)
    config = tmp_path / "my port.cfg"
    config.write_bytes(b"\xef\xbb\xbfshow_messages\t0\r\n")
    pair = "diff", *case, "--target", name, "--against", name, "--json"
    assert cli(*pair).exit_code == 0
    assert cli(*pair, "--target-config", config).json["verdict"] == "mismatch"
    assert "game version" in cli(*pair, *REFUSED).json["message"]
    # A user's own value is held, so nothing else matters.
    config.write_text("show_messages 1\n")
    assert cli(*pair, "--vary", "settings", "--draws", 2, "--target-config", config).exit_code == 0
    assert cli(*pair, "--vary", "settings").json["settings"] == {"show_messages": 0}


def test_drawing_that_changes_play_is_traced_into_the_renderer(name, cli, room, tmp_path):
    case = saved(room([(9, IDLE)]), tmp_path)
    result = cli("diff", *case, "--target", name, "--vary", "drawing", "--json").json
    assert (result["verdict"], result["drawing"], result["first"]["tic"]) == ("mismatch", True, 6)
    last = result["origin"]["fields"][0]["writes"][name][-1]
    assert last["stack"][0]["function"] == "R_RenderPlayerView"


@pytest.fixture
def covered(name, cli, tmp_path):
    def fuzz(base, *more):
        limits = "--cases", 6, "--seed", 1, "--jobs", 1, "--features", "movement"
        files = "--out", tmp_path / "out", "--summary", tmp_path / "summary.md", "--json"
        result = cli("fuzz", "--target", name, "--against", name, "--base", base, *limits, *files)
        return result, (tmp_path / "summary.md").read_text()

    return fuzz


def test_a_pass_that_never_ran_the_change_says_so(covered, source):
    result, summary = covered("HEAD~1")
    line = line_of(source, "p_mobj.c", "mo->momx++")
    assert (result.exit_code, result.json["changed_lines"]["run"]) == (0, [])
    assert "passed, but never ran the change" in summary
    assert f"Not run: src/doom/p\\_mobj.c:{line} (P\\_XYMovement)" in summary
    assert not [*source.rglob("*.gcda")]


def test_changed_lines_are_told_apart_and_steer_the_campaign(covered, source, tmp_path):
    result, summary = covered("HEAD~2")
    changes = result.json["changed_lines"]
    run, not_run = ({it["line"] for it in changes[key]} for key in ("run", "not_run"))
    assert line_of(source, "p_mobj.c", "123456789") in run
    assert line_of(source, "p_mobj.c", "mo->momx++") in not_run
    assert {it["function"] for it in changes["not_run_elsewhere"]} == {"R_RenderPlayerView"}
    assert "never" not in summary.splitlines()[0]
    kept = [it for path in (tmp_path / "out").rglob("kept/*/*.zip") for it in read_corpus(path)]
    assert all(any(label.startswith("branch:") for label in it.reached) for it in kept)
    assert kept


def test_a_wrong_base_or_build_is_refused_before_the_search(covered, plain, cli, tmp_path):
    result, _ = covered("no-such-commit")
    assert (result.exit_code, "has no such commit" in result.stderr) == (2, True)
    words = "--target", plain.name, "--against", "python", "--base", "HEAD", "--jobs", 1
    result = cli("fuzz", *words, "--out", tmp_path / "plain")
    assert (result.exit_code, "--coverage" in result.stderr) == (2, True)


def test_a_report_can_be_posted_and_its_zip_plays_without_ticdiff(
    located, planted, plain, source, freedoom2, tmp_path
):
    finding = located(plain, [(3, IDLE), (1, DRAWING), (1, Ticcmd(buttons=2)), (9, IDLE)])
    folder = save_finding(finding, tmp_path, replay=[planted, plain])
    report = (folder / "report.md").read_text()
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=source, text=True)
    assert f"Chocolate Doom 3.0.0, commit {head[:12]}\n" in report
    assert "a desync: play differs from tic 4 on" in report
    assert "P_PlayerThink (p_user.c:" in report
    assert str(source) not in report
    assert ElementTree.parse(folder / "picture.svg").getroot().tag.endswith("}svg")
    assert json.loads((folder / "finding.json").read_text())["origin"]["draws"]

    unpacked = tmp_path / "unpacked"
    with zipfile.ZipFile(folder / "case.zip") as archive:
        archive.extractall(unpacked)
    (unpacked / "freedoom2.wad").write_bytes(freedoom2.data)
    lines = [shlex.split(it) for it in report.splitlines() if " -playdemo " in it]
    quiet = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "HOME": str(unpacked)}
    for target, (_, *words) in zip((planted, plain), lines, strict=True):
        command = [target.port.program, *words, "-statdump", "-"]
        environment = {**quiet, "GCOV_PREFIX": str(unpacked)}
        played = subprocess.run(command, cwd=unpacked, env=environment, capture_output=True)
        assert (played.returncode, b"captured for 1 level" in played.stdout) == (0, True)


def test_bisect_tells_good_from_bad_and_skips_what_it_cannot_play(
    name, planted, plain, cli, room, tmp_path
):
    finding = judge(room([(3, STRONG)]), planted, [plain])
    folder = save_finding(finding, tmp_path)

    def status(target, *more, case=folder):
        return cli("diff", case, "--target", target, "--bisect", *more).exit_code

    assert (status(plain.name), status(name)) == (0, 1)
    assert status(f"build:{tmp_path / 'not built'}") == 125
    assert status(name, *REFUSED) == 125
    assert status(name, case=Path("no such demo.lmp")) == 128
    assert status(name, "--no-such-option") == status("chocolat") == 128
    assert status(name, "--against", f"{name}.missing") == 128
    assert status(name, case=tmp_path / "findings") == 1
