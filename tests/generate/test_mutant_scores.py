"""Which survivors count against the fuzzer, and which are excused."""

import importlib
from pathlib import Path

import pytest


@pytest.fixture
def scoring(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("mutants.scoring")


def score(scoring, count, survivors, kinds):
    """The report on so many mutants, of which the first ones survive, and have these labels."""
    mutants = [scoring.Mutant(n, "a.c", n, 1, "f", "deleted", "x;", ";") for n in range(count)]
    caught = {it.number: (1, "mismatch") for it in mutants[survivors:]}
    labels = {mutants[n].key: scoring.Label(kind, "why") for n, kind in enumerate(kinds)}
    return scoring.report(mutants, scoring.Result(60, 10, caught, {}, []), labels)


def test_only_a_survivor_with_a_harmless_label_is_left_out(scoring):
    text, passed = score(scoring, 301, 10, ["sound", "miss"])
    assert passed
    assert "Caught 291 of the 300 that can change play: 97.0%." in text
    assert "(model-labelled): 1 sound." in text
    assert "Misses:\n   1 a.c:1:1 deleted" in text


@pytest.mark.parametrize(
    ("count", "survivors", "kinds"),
    [(300, 10, []), (300, 1, ["sound"]), (400, 0, ["sound"])],
    ids=["too few caught", "too few that count", "a harmless one caught"],
)
def test_a_score_fails(scoring, count, survivors, kinds):
    assert not score(scoring, count, survivors, kinds)[1]


def test_a_kind_of_label_that_does_not_exist_is_refused(scoring, tmp_path):
    path = tmp_path / "labels.toml"
    path.write_text('[boring]\n"a.c:1:1 deleted" = "why"\n')
    with pytest.raises(ValueError, match=r"labels\.toml: \[boring\] is not a kind"):
        scoring.load_labels(path)


def test_every_stored_label_gives_a_reason(scoring):
    assert {label.reason[-1:] for label in scoring.load_labels().values()} == {"."}
