"""`ticdiff tricks`, and its gallery."""

import re

from ticdiff.tricks.catalogue import TRICKS


def test_the_engine_keeps_every_trick_and_vanillas_speeds(cli):
    result = cli("tricks")
    assert result.exit_code == 0
    assert "run 16.666169, strafe 13.333177, sr40 21.343252, sr50 23.569760" in result.stdout
    assert "14 of 14 tricks work in python, and 0 of the controls." in result.stdout


def test_a_lost_trick_fails_the_command(cli):
    result = cli("tricks", "--target", "python+item-bump", "--json")
    assert result.exit_code == 1
    assert [row["trick"] for row in result.json if not row["works"]] == ["item-bump"]


def test_a_control_that_works_is_shown(cli):
    rows = cli("tricks", "--target", "python+split-negative", "--json").json
    assert [row["trick"] for row in rows if row["control_works"]] == ["wallrun", "thingrun"]


def test_an_unknown_repair_is_named(cli):
    result = cli("tricks", "--target", "python+moonwalk")
    assert result.exit_code == 2
    assert "moonwalk" in result.stderr


def test_the_gallery_has_a_page_and_a_playable_case_for_each_trick(cli, tmp_path, freedoom2):
    assert cli("tricks", "--target", "python+line-skip", "--out", tmp_path).exit_code == 1
    index = (tmp_path / "index.html").read_text("utf-8")
    assert "13 of 14 tricks work" in index
    for trick in TRICKS:
        assert f'href="{trick.name}.html"' in index
        page = (tmp_path / f"{trick.name}.html").read_text("utf-8")
        assert ("does not work" in page) == (trick.name == "line-skip")
        assert f"This is {trick.name}:" in page
        assert 'class="arrow' in page or trick.name == "squeeze-glide"
        links = re.findall(r'download href="([^"]+)"', page)
        assert len(links) == 4
        assert all((tmp_path / link).is_file() for link in links)
    case = [tmp_path / "void-glide.lmp", "--file", tmp_path / "void-glide.wad"]
    entries = cli("explain", *case, "--iwad", freedoom2.path, "--json").json
    assert "void-glide" in [entry["trick"] for entry in entries]
