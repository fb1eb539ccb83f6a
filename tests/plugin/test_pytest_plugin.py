"""The plugin, in a project of a user's. The engine stands in for the ports, to keep this fast."""

import json
import multiprocessing.sharedctypes  # noqa: F401
import re
import shlex
import shutil
import sys
from pathlib import Path

import hypothesis
import pytest

# An inner run forgets the modules that it imported. Compiled ones cannot be imported twice, and
# neither can those of multiprocessing.
import ticdiff.differential
import ticdiff.report
import ticdiff.targets.python  # noqa: F401
from ticdiff.targets.ports.runners.cache import cache_folder

MANUAL = Path(__file__).parents[2] / "docs" / "ci.md"
CACHE = cache_folder()
"""Found before pytester moves the home folder."""
PLUGIN = ("-p", "ticdiff.pytest_plugin", "-p", "no:cacheprovider")
REPAIRED = "--ticdiff-target=python+split-negative"
WIDE = "mismatch:player:motion"
RENAME = """
import pytest

@pytest.fixture(scope="session")
def ticdiff_target(ticdiff_target):
    if ticdiff_target.name != "python":
        return ticdiff_target

    class Mine:
        name, play = "mine", ticdiff_target.play

    return Mine()
"""
CHECK = """
def test_demo(differential):
    differential.check("demos/{0}.lmp", files=["demos/{0}.wad"]{1})
"""


@pytest.fixture
def project(pytester, cases, freedoom2):
    """Its engine is ours under another name. With REPAIRED it differs on `wallrun-control`."""
    demos = pytester.mkdir("demos")
    for name in ("run", "wallrun-control"):
        for suffix in (".lmp", ".wad"):
            shutil.copy(cases / "tricks" / (name + suffix), demos)
    pytester.makepyprojecttoml(
        f"""
        [tool.pytest.ini_options]
        ticdiff_target = "python"
        ticdiff_against = ["python"]
        ticdiff_iwad = {json.dumps(str(freedoom2.path))}
        """
    )
    pytester.makeconftest(RENAME)
    # An inner run shares this process's profile, and so would store its failures in our database.
    ours = hypothesis.settings.get_current_profile_name()
    hypothesis.settings.register_profile("project", max_examples=100, database=None)
    hypothesis.settings.load_profile("project")
    yield pytester
    hypothesis.settings.load_profile(ours)


def run(project, source, *arguments):
    project.makepyfile(test_engine=source)
    return project.runpytest(*PLUGIN, "--strict-markers", *arguments)


def command(project, script):
    path = project.makepyfile(engine=script)
    words = shlex.join([sys.executable, str(path)])
    return f"--ticdiff-target=cmd:{words} {{files}} {{demo}} {{trace}}"


def pages(result):
    # With CI set, pytest's short summary repeats each failure's whole message.
    lines = str(result.stdout).partition("short test summary info")[0].splitlines()
    return [Path(line.removeprefix("Report: ")) for line in lines if line[:7] == "Report:"]


def record(page):
    return json.loads(page.with_name("finding.json").read_text())


def test_the_marker_selects_the_tests_that_use_the_fixture(project):
    result = run(project, CHECK.format("run", "") + "def test_other(): pass", "-m", "differential")
    result.assert_outcomes(passed=1, deselected=1)
    result.stdout.fnmatch_lines(["Compared 150 tics. Cases: 1 agree."])
    assert not (project.path / "reports").exists()


def test_the_summary_says_what_was_compared_and_what_was_left_out(project):
    result = run(project, CHECK.format("run", ", tics=100"), "--ticdiff-ignore=rng")
    summary = " ".join(str(result.stdout).partition("= ticdiff =")[2].split())
    assert re.search("compared x, y, .* player 0; 100 tics files: .*run.lmp, .*run.wad", summary)
    assert re.search("left out .*ignored: rng.* past the tics asked for: 50 tics", summary)


def interrupted(project, press, *options):
    """A search in a process of its own, and a second test. `press` arranges for Ctrl-C."""
    source = f"""
import itertools, signal

def pressing(function, turn):
    calls = itertools.count(1)

    def call(*arguments, **options):
        if next(calls) == turn:
            signal.raise_signal(signal.SIGINT)
        return function(*arguments, **options)

    return call

def test_search(differential, ticdiff_target):
    import ticdiff.differential as module
    {press}
    differential.search(features=["movement"], cases=40)

def test_next():
    pass
"""
    project.makepyfile(test_engine=source)
    result = project.runpytest_subprocess(*PLUGIN, "--ticdiff-seed=7", *options)
    assert result.ret == pytest.ExitCode.INTERRUPTED
    assert "Traceback" not in f"{result.stdout}{result.stderr}"
    return result


def test_ctrl_c_in_a_search_ends_the_run_with_what_it_had_compared(project):
    result = interrupted(project, "ticdiff_target.play = pressing(ticdiff_target.play, 4)")
    result.assert_outcomes()
    result.stdout.fnmatch_lines(["Compared * tics. Cases: 3 agree.", "  compared *"])


def test_ctrl_c_in_shrinking_keeps_the_failure_and_starts_no_other_test(project):
    press = "module.shrink_finding = pressing(module.shrink_finding, 1)"
    result = interrupted(project, press, REPAIRED)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["E*mismatch: *", "*Interrupted: Ctrl-C ended the shrinking*"])
    assert not record(*pages(result))["shrunk"]


def test_a_failure_shows_the_first_difference_and_its_report(project):
    result = run(project, CHECK.format("wallrun-control", ""), REPAIRED, "--junitxml=junit.xml")
    result.assert_outcomes(failed=1)
    [page] = pages(result)
    result.stdout.fnmatch_lines(
        [
            ">*differential.check(*",
            "E*mismatch: python+split-negative leaves python on tic *: * of player 0 differs",
            "E*values*python+split-negative*",
            f"E*Report: {page}",
        ]
    )
    assert page.is_relative_to(project.path / "reports")
    assert f"Tic {record(page)['first']['tic']}: player 0 differs" in page.read_text("utf-8")
    assert f'name="ticdiff report" value="{page}"' in (project.path / "junit.xml").read_text()


def test_a_search_shrinks_what_it_finds_and_a_baseline_excuses_it(project, cli):
    source = "def test_it(differential): differential.search(features=['movement'], cases=40)"
    result = run(project, source, REPAIRED, "--ticdiff-seed=7")
    result.stdout.fnmatch_lines(["E*Found in case * with --ticdiff-seed=7."])
    found = record(*pages(result))
    assert found["shrunk"]
    assert found["tics"] <= 60

    known = ("--ticdiff-seed=7", "--ticdiff-baseline=known.json")
    path = project.makefile(".json", known=json.dumps({"format": 1, "known": [WIDE]}))
    result = run(project, source, REPAIRED, *known)
    result.assert_outcomes(passed=1, warnings=1)
    result.stdout.fnmatch_lines([f"*known.json is too wide: {WIDE}*"])

    campaign = ["--against", "python", "--features", "movement", "--cases", "80", "--seed", "1"]
    campaign += ["--shrink-time", "0", "--jobs", "1", "--baseline", path, "--update-baseline"]
    assert cli("fuzz", "--target", "python+split-negative", *campaign).exit_code == 0
    result = run(project, source, REPAIRED, *known)
    result.assert_outcomes(passed=1, warnings=0)
    result.stdout.fnmatch_lines(["Compared * Cases: * agree, * in the baseline*"])


SEARCH = "def test_it(differential): differential.search(features=['movement'])"
PROFILES = """
from hypothesis import Phase, settings
from hypothesis.database import DirectoryBasedExampleDatabase

stored = DirectoryBasedExampleDatabase("failures")
settings.register_profile("few", max_examples=4, database=stored, phases=list(Phase))
settings.register_profile("forgetful", max_examples=4, database=None)
settings.register_profile("no-replay", max_examples=4, database=stored, phases=[Phase.generate])
settings.register_profile("unshrunk", phases=[Phase.generate], database=None)
settings.register_profile("no-phases", phases=[Phase.shrink])
"""


@pytest.fixture
def search(project):
    """Runs a search under one of the profiles, and gives its output."""
    project.makeconftest(RENAME + PROFILES)

    def output(*options, profile="few"):
        options = (f"--hypothesis-profile={profile}", "--ticdiff-shrink=0", *options)
        return run(project, SEARCH, *options).stdout.str()

    return output


def compared(output):
    return re.search("Compared .*", output)[0]


def test_a_search_follows_hypothesiss_profile_unless_told_otherwise(search):
    assert compared(search()).endswith("Cases: 4 agree.")
    assert compared(search("--ticdiff-cases=6")).endswith("Cases: 6 agree.")
    assert "profile leaves a search no case to play" in search(profile="no-phases")


def test_a_search_follows_hypothesiss_seed_unless_told_otherwise(project):
    def played(*options):
        project.makepyfile(test_engine=SEARCH)
        result = project.runpytest_subprocess(*PLUGIN, "--ticdiff-cases=3", *options)
        return compared(result.stdout.str())

    fifth = played("--hypothesis-seed=5", "-oticdiff_seed=6")
    assert fifth == played("--hypothesis-seed=6", "--ticdiff-seed=5")
    assert fifth != played("--hypothesis-seed=any-word")


def test_hypothesiss_statistics_count_a_searchs_cases_and_verdicts(search):
    assert "passing" not in search()
    statistics = search("--hypothesis-show-statistics").partition("Hypothesis Statistics")[2]
    assert re.search(r"test_it:.* 4 passing.*verdict: agree.*max_examples=4", statistics, re.DOTALL)


def test_the_last_failure_is_replayed_first_and_in_addition_to_a_seeds_cases(project, search):
    broken = command(project, "raise SystemExit('no zone')")
    assert "Found in case 1 with --ticdiff-seed=1." in search(broken, "--ticdiff-seed=1")
    assert "Found by replaying the last failure." in search(broken, "--ticdiff-seed=2")
    assert "Found in case 1 " in search(broken, "--ticdiff-seed=2", profile="forgetful")

    command(project, "raise SystemExit('ticdiff: unsupported: floors')")
    assert compared(search(broken, profile="no-replay")).endswith("Cases: 4 unsupported.")
    assert compared(search(broken, "--ticdiff-seed=2")).endswith("Cases: 5 unsupported.")
    assert compared(search(broken, "--ticdiff-seed=2")).endswith("Cases: 4 unsupported.")


@pytest.mark.parametrize(("profile", "calls"), [("forgetful", 1), ("unshrunk", 0)])
def test_hypothesis_shrinks_a_failure_if_the_profile_has_that_phase(
    search, monkeypatch, profile, calls
):
    shrunk = []
    monkeypatch.setattr("ticdiff.shrink.shrinker.shrink_choices", lambda *it: shrunk.append(it))
    options = (REPAIRED, "--ticdiff-seed=7", "--ticdiff-cases=40", "--ticdiff-shrink=0.1")
    assert "Found in case" in search(*options, profile=profile)
    assert len(shrunk) == calls


def test_a_search_plays_nothing_that_hypothesis_did_not_draw(search, refuse_to_draw):
    output = search()
    assert "drawing is refused" in output
    assert "Compared" not in output


def test_under_given_only_the_final_example_gets_a_report(project):
    source = """
        from hypothesis import given, settings, strategies

        @settings(deadline=None, database=None, derandomize=True)
        @given(tics=strategies.integers(1, 91))
        def test_it(differential, tics):
            differential.check("demos/wallrun-control.lmp", files=["demos/wallrun-control.wad"], tics=tics)
    """  # noqa: E501
    result = run(project, source, REPAIRED)
    result.assert_outcomes(failed=1)
    assert list(project.path.glob("reports/**/index.html")) == pages(result)
    found = record(*pages(result))
    assert found["tics"] == found["first"]["tic"]
    assert int(re.search(r"(\d+) mismatch", result.stdout.str())[1]) > 1


def test_the_manuals_examples_run(project):
    *tests, conftest = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    make = repr([sys.executable, "-c", "open('built', 'x').close()"])
    project.makepyfile(
        **{f"manual/test_{n}": source for n, source in enumerate(tests)},
        **{"manual/conftest": conftest.replace('["make"]', make)},
    )
    result = project.runpytest(*PLUGIN, "-m", "differential", "--ticdiff-cases=3")
    result.assert_outcomes(passed=5)
    assert (project.path / "built").exists()


def test_a_test_in_which_nothing_agreed_fails_unless_it_allows_that(project):
    lacking = command(project, "raise SystemExit('ticdiff: unsupported: floors')")
    result = run(project, CHECK.format("run", ""), lacking)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(
        ["unsupported: * lacks floors", "No case agreed*allow=*'unsupported'*"]
    )
    result = run(project, CHECK.format("run", ", allow=['unsupported']"), lacking)
    result.assert_outcomes(passed=1)
    result.stdout.fnmatch_lines(["*Cases: 1 unsupported."])


def test_a_crash_shows_the_end_of_stderr(project):
    result = run(project, CHECK.format("run", ""), command(project, "raise SystemExit('no zone')"))
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["E*crashed after 0 tics", "E*no zone"])


def test_the_difference_survives_a_report_that_cannot_be_written(project):
    result = run(
        project, CHECK.format("wallrun-control", ""), REPAIRED, "--ticdiff-out=pyproject.toml"
    )
    result.stdout.fnmatch_lines(["E*mismatch: * on tic *", "E*No report could be written: *"])


@pytest.mark.parametrize(
    ("call", "option", "message"),
    [
        ("search()", "-oticdiff_target=", "ticdiff_target: no engine to test is named*"),
        ("search()", "--noconftest", "python: it has no reference other than itself"),
        ("search()", "--ticdiff-against=zdoom", "zdoom: no such target*"),
        ("search()", "--ticdiff-ignore=rgn", "rgn: no such column*"),
        ("search()", "--ticdiff-cases=many", "ticdiff_cases: 'many' is not a valid number"),
        ("search()", "--ticdiff-cases=0", "cases=0: a search needs at least one case"),
        ("search(features=['fun'])", "-q", "*fun*"),
        ("check('gone.lmp')", "-q", "gone.lmp: no such file*"),
        ("check('DEMO1', allow=['mismatch'])", "-q", "allow=*: give a list from *"),
    ],
)
def test_bad_input_fails_with_one_message(project, call, option, message):
    result = run(project, f"def test_it(differential): differential.{call}", option)
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    result.stdout.fnmatch_lines([f"ticdiff: {message}"])
    result.stdout.no_fnmatch_line("*.py:*: *Error")


def test_xdist_workers_are_summed_up_and_keep_their_findings_apart(project):
    project.makepyfile(
        """
        import pytest

        @pytest.mark.parametrize("name", ["wallrun-control"] * 3 + ["run"])
        def test_demo(differential, name):
            differential.check(f"demos/{name}.lmp", files=[f"demos/{name}.wad"])
        """
    )
    result = project.runpytest_subprocess(*PLUGIN, REPAIRED, "-n", "2")
    result.assert_outcomes(passed=1, failed=3)
    result.stdout.fnmatch_lines(
        ["E*mismatch: * on tic *", "Compared 198 tics. Cases: 1 agree, 3 mismatch."]
    )
    result.stdout.fnmatch_lines(["*player 0; 198 tics", "*after the verdict mismatch: 225 tics"])
    assert len({page for page in pages(result) if page.is_file()}) == 3


def test_other_projects_pay_nothing_for_the_plugin(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makepyfile(
        """
        import sys
        import pytest

        @pytest.fixture
        def differential():
            return "a fixture of our own"

        def test_it(differential):
            assert "ticdiff.pytest_plugin" in sys.modules
            heavy = {"numpy", "pandas", "hypothesis", "docker", "jinja2", "ticdiff.engine"}
            assert not heavy & sys.modules.keys()
        """
    )
    result = pytester.runpytest_subprocess(*PLUGIN)
    result.assert_outcomes(passed=1)
    result.stdout.no_fnmatch_line("*= ticdiff =*")


@pytest.mark.parametrize(
    ("option", "outcome"),
    [
        ("--ticdiff-allow=woof", "failed"),
        ("--ticdiff-allow=crispy", "passed"),
        ("--ticdiff-sync-only", "passed"),
    ],
)
def test_a_ports_deviations_can_be_accepted(project, local_ports, monkeypatch, option, outcome):
    monkeypatch.setenv("TICDIFF_CACHE", str(CACHE))
    crispy = ("--ticdiff-target=crispy", "--ticdiff-runner=local")
    project.makeconftest("")
    result = run(project, CHECK.format("run", ""), *crispy, option)
    result.assert_outcomes(**{outcome: 1})
    assert ("1 mismatch but accepted" in result.stdout.str()) == (outcome == "passed")
