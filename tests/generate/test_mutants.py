"""One program that holds every mutant behaves, for each, as that change made in the text would."""

import importlib
import os
import subprocess
from pathlib import Path

import pytest

pytest.importorskip("tree_sitter_c", reason="the mutator needs tree-sitter and tree-sitter-c")

HEADER = """
#include <stdbool.h>
#include <stdio.h>
static void S_Beep(int pitch) {}
"""
SAMPLE = b"""
int score(int a, int b)
{
    int sum = 2, spare[4];
    bool odd = false;
#if 0
    sum = 99;
#endif
    S_Beep(a + 7);
    if (a < b && !odd)
        sum += (a - b) * -a;
    else
        sum++;
    switch (a) {
      case 1:
        sum <<= 1;
        break;
      default:
        sum ^= 4;
    }
    return sum;
}

int spared(int a) { return a + 1; }
"""
TABLE = 'for (int a = 1; a < 4; a++) for (int b = 1; b < 4; b++) printf("%d ", {}(a, b));'


@pytest.fixture
def mutator(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    importlib.import_module("mutants.building")
    return importlib.import_module("mutants")


@pytest.fixture
def changes(mutator):
    """The first change at every site, by number."""
    sites = mutator.sites.find_sites(SAMPLE, "score")
    return {n: mutator.rewriting.Change(it, it.replacements[0]) for n, it in enumerate(sites, 1)}


def compiled(program, code, body):
    source = f"{HEADER}{code}\nint main(void) {{ {body} }}"
    subprocess.run(["cc", "-x", "c", "-", "-o", program], input=source, text=True, check=True)
    return program


@pytest.fixture
def play(mutator, changes, tmp_path):
    code = mutator.rewriting.rewrite(SAMPLE, changes).decode()
    code += mutator.rewriting.selector(len(changes))
    program = compiled(tmp_path / "program", code, TABLE.format("score"))

    def run(name):
        os.link(program, tmp_path / name)
        return subprocess.run([tmp_path / name], capture_output=True, text=True)

    return run


def edited(*changes):
    code = SAMPLE
    for change in sorted(changes, key=lambda it: -it.site.node.start_byte):
        node, new = change.site.node, change.mutated()
        new = new if new == ";" else f"({new})"
        code = code[: node.start_byte] + new.encode() + code[node.end_byte :]
    return code.decode()


def test_sites_are_in_live_code_that_is_not_output(mutator, changes):
    listed = [mutator.building.describe(n, "src/a.c", it) for n, it in changes.items()]
    assert [(it.line, it.change) for it in listed] == [
        *((4, "plus 1"), (5, "true"), (10, "always"), (10, "&& to ||"), (10, "< to <=")),
        *((10, "! to nothing"), (11, "deleted"), (11, "+= to -="), (11, "* to /")),
        *((11, "- to +"), (11, "- to nothing"), (13, "deleted"), (13, "++ to --")),
        *((16, "deleted"), (16, "<<= to >>="), (16, "plus 1"), (17, "deleted")),
        *((19, "deleted"), (19, "^= to |="), (19, "plus 1")),
    ]
    assert listed[4][1:] == ("a.c", 10, 11, "score", "< to <=", "a < b", "(a) <= (b)")


def test_a_name_selects_the_changes_that_it_numbers(changes, play, tmp_path):
    selections = {"0": [], "5+15": [changes[5], changes[15]]}
    selections |= {str(number): [change] for number, change in changes.items()}
    copies = [edited(*it).split("int spared")[0] for it in selections.values()]
    code = "".join(copy.replace("score", f"score{n}") for n, copy in enumerate(copies))
    body = "".join(TABLE.format(f"score{n}") + 'puts("");' for n in range(len(copies)))
    tables = subprocess.check_output(compiled(tmp_path / "plain", code, body), text=True)
    unchanged, *others = expected = tables.splitlines()
    assert [play(f"mutant-{name}").stdout for name in selections] == expected
    assert unchanged not in others


@pytest.mark.parametrize("name", ["doom", "mutant-", "mutant-21", "mutant-1+", "mutant-1x"])
def test_a_name_that_selects_nothing_is_refused(play, name):
    done = play(name)
    assert (done.returncode, done.stdout) == (2, "")
    assert "name it mutant-N or mutant-N+M, from 0 to 20" in done.stderr


def test_only_mutants_that_meet_a_different_value_are_recorded(mutator, changes, tmp_path):
    code = mutator.rewriting.rewrite(SAMPLE, changes).decode() + mutator.rewriting.selector(20)
    record = tmp_path / "mutant-0.switches"
    record.write_bytes(bytes(2 * 21))
    subprocess.run(compiled(tmp_path / "mutant-0", code, "score(3, 2);"), check=True)
    reached = [number for number, mark in enumerate(record.read_bytes()[21:]) if mark]
    assert reached == [1, 2, 3, 4, 12, 13, 18, 19, 20]
