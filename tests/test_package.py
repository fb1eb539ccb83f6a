"""Rules that hold across the whole package."""

import ast
from collections import Counter
from pathlib import Path

import pytest

import ticdiff
import ticdiff.generate

PACKAGE = Path(__file__).parents[1] / "harness" / "ticdiff"


@pytest.mark.parametrize("package", [ticdiff, ticdiff.generate], ids=lambda it: it.__name__)
def test_a_type_checker_sees_the_public_names_that_a_program_gets(package):
    tree = ast.parse(Path(package.__file__).read_text("utf-8"))
    declared = {node.asname for node in ast.walk(tree) if isinstance(node, ast.alias)} - {None}
    assert declared == set(package.__all__)
    assert [name for name in declared if not callable(getattr(package, name))] == []


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ClassDef)
    )
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
