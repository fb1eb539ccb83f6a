"""With `{stdin}`, one process of a `cmd:` plays many cases, and the verdicts stay the same."""

import re
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from ticdiff import InputError, SetupError, judge, open_target
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.studies.conform.grading import grade
from ticdiff.studies.conform.suite import load_suite
from ticdiff.targets import long_lived_target
from ticdiff.tricks.play_catalogue import run_trials

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="quotes commands for POSIX")

ROOT = Path(__file__).parents[2]
PYTHON = shlex.join([sys.executable, "-IS"])
TOY = f"cmd:{PYTHON} {shlex.quote(str(ROOT / 'examples/toy.py'))} --many {{stdin}}"
TOY += " {demo} {trace} {iwad} {files}"

ENGINE = """
import os, sys, time
from pathlib import Path
good = Path({good!r}).read_text()
wrong = good.replace("\\n3,", "\\n3,7", 1)
with open({pids!r}, "a") as pids:
    print(os.getpid(), file=pids)
print("loading", file=sys.stderr, flush=True)

def play(number, words):
    trace = Path(words[0])
    {code}

if sys.argv[1:]:
    play(1, sys.argv[1:])
else:
    print("ticdiff: ready", flush=True)
    for number, line in enumerate(sys.stdin, 1):
        play(number, line.rstrip("\\n").split("\\t"))
        print("ticdiff: ready", flush=True)
"""
GOOD = "trace.write_text(good)"


@pytest.fixture
def case(load):
    return load("tricks/run")


@pytest.fixture
def pids(tmp_path):
    """Of the processes that have been started."""
    return lambda: [int(word) for word in (tmp_path / "pids").read_text().split()]


@pytest.fixture
def command(cases, tmp_path):
    def command(code, words="{stdin} {trace} {files}"):
        script, good = tmp_path / "engine.py", str(cases / "tricks/run.csv")
        code = code.replace("\n", "\n    ")
        script.write_text(ENGINE.format(good=good, pids=str(tmp_path / "pids"), code=code))
        return f"cmd:{PYTHON} {shlex.quote(str(script))} {words}"

    return command


@pytest.fixture
def opened():
    with ExitStack() as stack:
        yield lambda name, timeout=None: stack.enter_context(
            closing(open_target(name, timeout=timeout))
        )


def test_one_process_plays_every_case_whatever_it_logs(command, opened, case, engine, pids):
    logs = "print('x' * 6_000_000, end=''); print('y' * 6_000_000, file=sys.stderr, flush=True)"
    target = opened(command(f"{logs}; {GOOD}"))
    assert [judge(case, target, [engine]).verdict for _ in range(4)] == ["agree"] * 4
    (pid,) = pids()
    target.close()
    assert not psutil.pid_exists(pid)


def test_a_case_is_a_line_of_words_with_tabs_between(command, opened, case, tmp_path):
    files = (replace(case.files[0], name="für {demo}.wad", path=None), case.files[0])
    code = f"Path({str(tmp_path / 'words')!r}).write_text('|'.join(words[1:]))"
    name = command(code, "{stdin} {trace} 'a b' v{gameversion} {files}")
    opened(name).play(replace(case, files=files))
    pattern = rf"a b\|v1\.9\|.*/für \{{demo\}}\.wad\|{re.escape(str(case.files[0].path))}"
    assert re.fullmatch(pattern, (tmp_path / "words").read_text())


def test_a_path_that_would_split_the_line_is_refused(command, opened, case):
    files = (replace(case.files[0], name="a\tb.wad", path=None),)
    with pytest.raises(SetupError, match="has a tab or a line break"):
        opened(command(GOOD)).play(replace(case, files=files))


def test_without_a_trace_placeholder_a_cases_own_stdout_is_its_trace(command, opened, case, engine):
    target = opened(command("print(good, end='')", "{stdin} {files}"))
    findings = [judge(case, target, [engine]) for _ in range(2)]
    assert [(it.verdict, it.notes) for it in findings] == [("agree", ())] * 2


def test_it_is_given_no_case_that_it_cannot_be_told_of(command, opened, case, engine, tmp_path):
    finding = judge(case, opened(command(GOOD, "{stdin} {trace}")), [engine])
    assert (finding.verdict, finding.cause) == ("unsupported", "the placeholder {files}")
    assert not (tmp_path / "pids").exists()


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("trace.write_text(wrong)", "mismatch"),
        ("trace.write_text(good[:100]); sys.exit('out of cheese')", "crash"),
        ("trace.write_text(good[:100]); os.kill(os.getpid(), 9)", "crash"),
        ("sys.exit(0)", "crash"),
        ("while True: print('spam ' * 999)", "crash"),
        ("trace.write_text(good[:100]); time.sleep(600)", "timeout"),
        ("trace.write_text(good[:100]); sys.exit('ticdiff: unsupported: doors')", "unsupported"),
        (f"{GOOD}; sys.exit(0)", "agree"),
    ],
)
def test_a_case_ends_as_in_a_process_of_its_own_and_the_next_is_played(
    command, opened, case, engine, code, verdict
):
    def result(target):
        finding = judge(replace(case, files=case.files * 2), target, [engine])
        return finding.verdict, finding.tics, finding.cause, finding.message

    code = f"if len(words) == 2: return {GOOD}\n{code}"
    timeout = 3 if verdict == "timeout" else None
    alone = result(opened(command(code, "{trace} {files}"), timeout))
    target = opened(command(code), timeout)
    assert judge(case, target, [engine]).verdict == "agree"
    assert result(target) == alone
    assert alone[0] == verdict
    assert judge(case, target, [engine]).verdict == "agree"


def test_naming_a_feature_needs_no_new_process_and_holds_for_one_case(
    command, opened, case, engine, pids
):
    lack = "trace.write_text(good[:100]); print('ticdiff: unsupported: doors', file=sys.stderr)"
    target = opened(command(f"if number != 2: return {GOOD}\n{lack}"))
    verdicts = [judge(case, target, [engine]).verdict for _ in range(3)]
    assert (verdicts, len(pids())) == (["agree", "unsupported", "agree"], 1)


def test_an_answer_without_a_trace_is_a_crash(command, opened, case, pids):
    trace = opened(command("pass")).play(case)
    assert trace.message.startswith("it printed 'ticdiff: ready' but wrote nothing to {trace}")
    assert not psutil.pid_exists(*pids())


def test_a_whole_trace_without_an_answer_gets_a_hint(command, opened, case, engine):
    finding = judge(case, opened(command(f"{GOOD}; input()"), 3), [engine])
    assert finding.verdict == "timeout"
    assert "did not print and flush 'ticdiff: ready'" in finding.notes[0]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("true", "exited with status 0 before it printed the line 'ticdiff: ready'"),
        ("echo usage >&2; exit 2", "status 2 before .*\nusage"),
        ("read line", "did not print the line 'ticdiff: ready' within 2 seconds"),
    ],
)
def test_a_program_that_is_never_ready_is_a_broken_set_up(opened, case, monkeypatch, script, cause):
    monkeypatch.setattr(long_lived_target, "START_UP_SECONDS", 2)
    with pytest.raises(SetupError, match=cause):
        opened(f"cmd:sh -c '{script}' {{stdin}} {{files}}").play(case)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("{iwad} {stdin} {demo}", r"\{iwad\} changes from case to case"),
        ("--in={stdin} {demo}", "a word of its own"),
        ("{stdin} {demo} {stdin}", "only once"),
        ("{stdin}", "words must follow"),
    ],
)
def test_a_command_that_cannot_work_is_refused_at_once(words, cause):
    with pytest.raises(InputError, match=cause):
        open_target(f"cmd:sh {words}")


@pytest.mark.parametrize(
    ("later", "said"),
    [
        ("trace.write_text(wrong)", "has x = 7576888 on tic 3, but in a new process it has 576888"),
        ("trace.write_text(good[: good.index('\\n3,')])", "has 2 rows, but .* 150"),
        ("trace.write_text(good.partition('\\n')[2])", "cannot be read .no header"),
        ("sys.exit('no zone left')", "ends as 'crash' .no zone left., but .* plays to the end"),
    ],
)
@pytest.mark.parametrize("is_reference", [False, True])
def test_state_that_is_kept_between_cases_is_named_and_gives_no_finding(
    command, opened, case, engine, later, said, is_reference
):
    leaky = opened(command(f"if number == 1: return {GOOD}\n{later}"))
    target, reference = (engine, leaky) if is_reference else (leaky, engine)
    assert judge(case, target, [reference]).verdict == "agree"
    with pytest.raises(SetupError, match=f"keeps state between cases.* As case 2 .*{said}"):
        judge(case, target, [reference])


def test_only_the_first_timeout_that_does_not_repeat_is_passed_over(command, opened, case, engine):
    target = opened(command(f"if number == 1: return {GOOD}\ntime.sleep(600)"), 3)
    assert [judge(case, target, [engine]).verdict for _ in range(2)] == ["agree"] * 2
    with pytest.raises(SetupError, match=r"keeps state between cases.*'timeout'"):
        judge(case, target, [engine])


def test_a_trick_is_not_lost_to_state_that_was_kept(command, opened):
    target = opened(command(f"if number == 1: return {GOOD}\ntrace.write_text(good[:100])"))
    with pytest.raises(SetupError, match="keeps state between cases"):
        run_trials(target, tiny_iwad())


def test_an_interrupted_suite_does_not_wait_for_a_case_to_be_played_again(
    command, opened, tmp_path
):
    hanging, waited = tmp_path / "hanging", tmp_path / "waited"
    code = f"""if len(words) == 2: return {GOOD}
Path({str(hanging)!r}).touch(); time.sleep(30); Path({str(waited)!r}).touch()"""
    short = load_suite()[0]
    endless = replace(short, case=replace(short.case, files=short.case.files * 2))
    targets = [opened(command(code), 60) for _ in range(2)]
    for target in targets:
        target.play(short.case)
    with closing(grade([short, endless, endless], targets)) as results:
        next(results)
        while not hanging.exists():
            time.sleep(0.02)
    assert not waited.exists()


def test_a_target_that_is_never_closed_ends_quietly_with_python(command, cases, case, pids):
    script = f"""
import ticdiff
target = ticdiff.open_target({command(GOOD)!r})
stem = {str(cases / "tricks/run")!r}
target.play(ticdiff.load_case(stem + ".lmp", {str(case.iwad.path)!r}, [stem + ".wad"]))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    (pid,) = pids()
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_the_toys_bug_is_found_and_replays_from_its_folder(cli, tmp_path):
    sides = ["--target", TOY, "--against", "python"]
    graded = cli("conform", "--target", TOY, "--case", "walking", "--jobs", 2, "--out", tmp_path)
    assert graded.exit_code == 1
    replayed = cli("diff", tmp_path / "cases", *sides, "--json").json
    assert set(replayed["verdicts"]) == {"mismatch"}


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
def test_the_manuals_loop_runs_in_node(opened, case, cases, engine, tmp_path):
    manual = (ROOT / "docs/your-engine.md").read_text("utf-8")
    (loop,) = re.findall(r"^```js\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
    good = str(cases / "tricks/run.csv")
    play = f"const play = (demo, trace) => require('node:fs/promises').copyFile({good!r}, trace);"
    (tmp_path / "doom.js").write_text(f"{play}\n{loop}")
    script = shlex.quote(str(tmp_path / "doom.js"))
    target = opened(f"cmd:node {script} {{stdin}} {{demo}} {{trace}} {{iwad}} {{files}}")
    assert [judge(case, target, [engine]).verdict for _ in range(3)] == ["agree"] * 3


def test_a_process_that_quits_between_cases_is_replaced(command, opened, case, engine, pids):
    quits = "print('ticdiff: ready', flush=True); time.sleep(0.2); sys.exit()"
    target = opened(command(f"{GOOD}\nif number == 2: {quits}"))
    assert [judge(case, target, [engine]).verdict for _ in range(4)] == ["agree"] * 4
    assert len(pids()) == 2
