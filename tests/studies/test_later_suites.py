"""`conform --complevel N`."""

import itertools
import json

import pytest
from conformance.packing import pack_suite
from conformance.subjects import subjects_in

from ticdiff.studies.conform.causes import find_causes
from ticdiff.studies.conform.grading import Mark, grade
from ticdiff.studies.conform.ladder import ALL_RUNGS, RUNGS
from ticdiff.studies.conform.suite import LATER_LEVELS, load_suite, unpack_suite
from ticdiff.targets.python import EngineTarget

LAST_RUNGS = {9: "bex", 11: "code-pointer", 17: "code-pointer", 21: "mbf21-pointer"}


@pytest.fixture
def conform(cli, tmp_path):
    return lambda *arguments: cli("conform", "--out", str(tmp_path), *map(str, arguments))


@pytest.mark.parametrize("level", LATER_LEVELS)
def test_the_engine_passes_every_case(conform, level):
    result = conform("--complevel", level, "--json")
    assert (result.exit_code, result.json["complevel"]) == (0, level)
    assert (result.json["passed"], result.json["uncompared"]) == (len(load_suite(level)), [])


@pytest.mark.differential
def test_dsda_doom_still_does_what_was_recorded(conform):
    result = conform("--complevel", "mbf21", "--target", "dsda", "--json")
    assert (result.exit_code, result.json["passed"]) == (0, len(load_suite(21)))


@pytest.mark.parametrize("level", LATER_LEVELS)
def test_the_cases_climb_the_ladder_as_far_as_the_level_goes(level):
    suite, ladder = load_suite(level), list(ALL_RUNGS)
    rungs = [rung for rung, _ in itertools.groupby(it.rung for it in suite)]
    own = [it for it in ladder[: ladder.index(LAST_RUNGS[level]) + 1] if it not in RUNGS]
    assert (rungs, [it for it in rungs if it not in RUNGS]) == (
        sorted(rungs, key=ladder.index),
        own,
    )
    assert len({it.name for it in suite}) == len(suite)
    assert unpack_suite(pack_suite(suite[-3:]), boom=True) == suite[-3:]


class EngineWithout(EngineTarget):
    """Takes all of one rung out of each case before it plays."""

    def __init__(self, rung):
        super().__init__()
        self.name, self.rung = "unfinished", rung

    def playback(self, case):
        for subject in subjects_in(case):
            case = subject.without(case) if subject.rung == self.rung else case
        return super().playback(case)


@pytest.mark.parametrize("rung", ["conveyor", "generalised-lift", "friend"])
def test_an_engine_that_lacks_a_part_is_told_so_first(rung):
    near = [it for it in load_suite(11) if it.rung in (rung, "walk", "friction", "tactics")]
    results = list(grade(near, [EngineWithout(rung)]))
    assert find_causes(results)[0].text == f"{rung} is missing or mostly wrong"
    assert {it.mark for it in results if it.suite_case.rung == rung} == {Mark.FAILED}


def test_an_exported_case_plays_as_its_trace_says(conform, cli, tmp_path):
    conform("--complevel", 21, "--case", "mbf21-pointer/spawnobject", "--export", tmp_path)
    (entry,) = json.loads((tmp_path / "manifest.json").read_text())
    recorded = f"csv:{tmp_path / entry['trace']}"
    result = cli("diff", str(tmp_path / entry["name"]), "--against", recorded, "--json")
    assert (entry["complevel"], result.json["verdict"]) == (21, "agree")


def test_a_baseline_of_one_level_excuses_nothing_at_another(conform, tmp_path):
    still = tmp_path / "still.py"
    still.write_text("print('tic,x')\nprint('1,7')")
    target = f"cmd:python {still.as_posix()} {{demo}} {{files}} {{complevel}}"
    chosen = ["--target", target, "--case", "walk/stand", "--baseline", tmp_path / "known.json"]
    assert conform(*chosen, "--complevel", 9, "--update-baseline").exit_code == 0
    assert [conform(*chosen, "--complevel", it).exit_code for it in (9, 11, 2)] == [0, 1, 1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["15"], "it has no suite"), (["9", "--target", "chocolate"], "only vanilla")],
)
def test_a_level_that_cannot_be_graded_is_refused(conform, arguments, cause):
    result = conform("--complevel", *arguments)
    assert (result.exit_code, cause in result.stderr) == (2, True)
