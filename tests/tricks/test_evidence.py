"""The checks by which the benchmark holds hits against a port's trace can pass, and can fail."""

import runpy
from dataclasses import replace
from pathlib import Path

import pytest

from ticdiff.tricks.catalogue import TRICKS
from ticdiff.tricks.explain import find_tricks

EVIDENCE = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "evidence.py"))


@pytest.mark.parametrize("trick", TRICKS, ids=lambda trick: trick.name)
def test_a_hit_holds_in_its_case_and_not_in_the_control(trick, freedoom2, chocolate):
    case, control = trick.case(freedoom2), trick.control(freedoom2)
    (hit,) = [entry for entry in find_tricks(case).entries if entry.trick == trick.name]
    check, evidence = EVIDENCE["CHECKS"][trick.name], EVIDENCE["Evidence"]
    assert check(evidence(case, hit, chocolate))
    if trick.name == "void-glide":
        # The control's map numbers the same wall differently.
        hit = replace(hit, line=1)
    assert not check(evidence(control, hit, chocolate))
