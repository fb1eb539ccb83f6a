"""Recorded cases and a fixed sample of the corpus. `make corpus` plays all of it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import ticdiff
from ticdiff.loading import load_case
from ticdiff.targets.statdump import level_statistics

TRICKS = sorted(path.stem for path in (Path(__file__).parents[1] / "cases/tricks").glob("*.csv"))


@pytest.mark.parametrize("name", TRICKS)
def test_each_recorded_trick_is_reproduced(engine, load, cases, name):
    recorded = pd.read_csv(cases / "tricks" / f"{name}.csv")
    rows = engine.play(load(f"tricks/{name}")).rows
    played = pd.DataFrame(rows.rows(), columns=rows.columns)
    pd.testing.assert_frame_equal(played[recorded.columns], recorded)


@pytest.mark.differential
@pytest.mark.parametrize("iwad", ["freedoom1.wad", "freedoom2.wad", "freedm.wad"])
def test_the_demos_inside_an_iwad_agree(follows_chocolate, iwad):
    for number in range(1, 5):
        follows_chocolate(load_case(f"DEMO{number}", iwad))


@pytest.mark.differential
@pytest.mark.parametrize(
    ("folder", "stride"),
    [("managed-doom", 1), ("freedoom-dsda", 4), ("mm", 12), ("hr", 12), ("cydreams", 1)],
)
def test_corpus_demos_agree_on_every_tic(corpus, corpus_case, follows_chocolate, folder, stride):
    names = sorted(name for name in corpus if name.startswith(f"{folder}/"))
    sample = names[stride - 1 :: stride]
    assert sample
    for name in sample:
        follows_chocolate(corpus_case(name))


@pytest.mark.parametrize("folder", ["mm", "hr", "cydreams"])
def test_statistics_are_those_of_dos_doom(shared, corpus_case, folder):
    dumps = sorted((shared / "corpus" / folder).glob("*.txt"))
    sample = [dump for dump in dumps if dump.with_suffix(".lmp").exists()][::7]
    assert sample
    for dump in sample:
        assert level_statistics(corpus_case(f"{folder}/{dump.stem}.lmp")) == dump.read_text()


UNCOMPILED = """
import sys
import ticdiff.engine.world
from ticdiff import load_case, open_target
assert ticdiff.engine.world.__file__.endswith(".py")
rows = open_target("python").play(load_case(sys.argv[1], sys.argv[2], sys.argv[3:])).rows
sys.stdout.buffer.write(rows.packed(0, len(rows)))
"""


@pytest.mark.differential
@pytest.mark.parametrize("name", ["barrel_test", "archvile_test", "teleporter_test"])
def test_the_engine_plays_the_same_uncompiled(corpus, corpus_case, chocolate, tmp_path, name):
    binaries = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
    shutil.copytree(Path(ticdiff.__file__).parent, tmp_path / "ticdiff", ignore=binaries)
    listing = corpus[f"managed-doom/{name}.lmp"]
    played = subprocess.run(
        [sys.executable, "-c", UNCOMPILED, listing.demo, listing.iwad, *listing.files],
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        stdout=subprocess.PIPE,
        check=True,
    )
    rows = chocolate.play(corpus_case(listing.name)).rows
    assert played.stdout == rows.packed(0, len(rows)) != b""
