"""The checks by which the benchmark holds hits against a port's trace can pass, and can fail."""

from dataclasses import replace

import pytest
from trick_checks import CHECKS, Evidence

from ticdiff.tricks.catalogue import TRICKS
from ticdiff.tricks.demo_explanation import find_tricks


@pytest.mark.parametrize("trick", TRICKS, ids=lambda trick: trick.name)
def test_a_hit_holds_in_its_case_and_not_in_the_control(trick, freedoom2, chocolate):
    case, control = trick.case(freedoom2), trick.control(freedoom2)
    (hit,) = [
        occurrence for occurrence in find_tricks(case).occurrences if occurrence.trick == trick.name
    ]
    check = CHECKS[trick.name]
    assert check(Evidence(case, hit, chocolate))
    if trick.name == "void-glide":
        # The control's map numbers the same wall differently.
        hit = replace(hit, line=1)
    assert not check(Evidence(control, hit, chocolate))
