"""The manual's commands work, and print what it says that they print.

A page is followed from top to bottom in an empty folder. In a `console` block each `$` line is run,
and the lines below it must be in its output in that order, `...` standing for anything. A `diff`
block edits the file that it names. A page's `python` blocks share one namespace.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from ticdiff.cli.app import COMMANDS, build_app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
FOLLOWED = [
    page
    for page in PAGES
    if page.stem.startswith("tutorial-")
    or page.stem
    in ("README", "api", "ci", "command-line", "files", "game-log", "verdicts", "your-engine")
]


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.stem)


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def run_console(block, run):
    for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, *expected = entry.splitlines()
        program, *arguments = shlex.split(command)
        assert program == "ticdiff"
        status, output = run(arguments)
        finds_bug = any("mismatch" in line for line in expected)
        assert status in ((1,) if finds_bug else (0, 3)), f"{command}\n{output}"
        lines = iter(output.splitlines())
        for line in filter(lambda line: line.strip() not in ("", "..."), expected):
            pattern = ".*".join(map(re.escape, line.split("...")))
            assert any(re.fullmatch(pattern, shown) for shown in lines), f"{line}\n{output}"


def apply_diff(block):
    name, old, new = block.splitlines()
    path = Path(name.removeprefix("--- "))
    assert path.read_text().count(old[1:]) == 1
    path.write_text(path.read_text().replace(old[1:], new[1:]))


@pytest.mark.differential
@each(FOLLOWED)
def test_a_page_can_be_followed_word_for_word(page, cli, ports, freedoom2, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)

    def run(arguments):
        if arguments[0] == "fuzz":  # A campaign takes over the process's signals.
            command = [sys.executable, "-m", "ticdiff", *arguments]
            done = subprocess.run(command, capture_output=True, text=True, timeout=300)
            return done.returncode, done.stdout + done.stderr
        result = cli(*arguments)
        return result.exit_code, result.stdout + result.stderr

    namespace = {}
    steps = {
        "console": lambda block: run_console(block, run),
        "diff": apply_diff,
        "python": lambda block: exec(block, namespace),
    }
    followed = [steps[kind](block) for kind, block in blocks(page) if kind in steps]
    assert followed


def test_every_command_line_in_the_manual_has_real_commands_and_options():
    root, lines = typer.main.get_command(build_app()), []
    for page in PAGES:
        code = "".join(block for kind, block in blocks(page) if kind in ("sh", "console"))
        lines += re.findall(r"^(?:\$ )?ticdiff (.+)", code.replace("\\\n", ""), re.MULTILINE)
        lines += re.findall(r"`ticdiff ([a-z][^`]+)`", prose(page))
    assert len(lines) > 30
    for line in lines:
        command, words = root, shlex.split(line, comments=True)
        while words and hasattr(command, "commands"):
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        known = {name for parameter in command.params for name in parameter.opts} | {"--help"}
        assert {word for word in words if re.fullmatch(r"--?[a-z-]+", word)} <= known, line


@each(PAGES)
def test_links_lead_to_files_and_headings(page):
    for link in re.findall(r'(?:\]\(|src="|href=")(?!https?:)([^)"]+)', prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.+)", prose(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_pages_that_the_source_names_exist():
    folders = "harness", "benchmarks", "ports"
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*.*")]
    texts = [it.read_text("utf-8") for it in sources if it.suffix in (".py", ".toml", ".c", ".h")]
    named = set(re.findall(r"docs/[\w-]+\.md", "".join(texts)))
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_readme_lists_every_page_and_the_reference_every_command():
    readme, reference = PAGES[0].read_text("utf-8"), prose(ROOT / "docs/command-line.md")
    assert [
        page for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme
    ] == []
    assert [name for name in COMMANDS if f"| `{name}" not in reference] == []
