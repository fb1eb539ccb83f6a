"""The projection model against Chocolate Doom's frames, and the study built on it."""

import json
import re
from dataclasses import replace

import pytest

from ticdiff.engine.core.fixed import UNIT
from ticdiff.formats.demo import Ticcmd
from ticdiff.models.projection.edges import Exact, Vanilla, View, Workaround
from ticdiff.models.projection.screen import Screen
from ticdiff.studies.wiggle import study
from ticdiff.studies.wiggle.edge_error import WALL, ceiling_edge, measure
from ticdiff.studies.wiggle.frame_capture import UNDRAWN
from ticdiff.studies.wiggle.frame_comparison import ColumnCounts, compare, take_screenshots
from ticdiff.studies.wiggle.rooms import Room, turning_in_place


@pytest.fixture(scope="module")
def turn(chocolate, freedoom2):
    return take_screenshots(chocolate, freedoom2, turning_in_place(distance=1, steps=16))


@pytest.mark.differential
def test_the_command_finds_the_model_equal_and_the_exact_variant_different(cli, tmp_path):
    result = cli("wiggle", "--poses", "200", "--out", str(tmp_path), "--json")
    assert result.exit_code == 0
    found = result.json
    assert (found["poses"], found["wrong"]) == (200, 0)
    assert found["columns"] + found["unreadable"] == 200 * 320
    assert found["unreadable"] < 0.1 * 200 * 320
    assert found["near_poses"] >= 50
    assert found["variants"]["exact"]["wrong"] > 1000

    page = (tmp_path / "index.html").read_text("utf-8")
    assert "The error grows with resolution" in page
    assert f"{found['errors'][0]['removed']:.0%} of it at 320×200" in page  # noqa: RUF001
    turns = json.loads(re.search(r'<script id="turns"[^>]*>(.*?)</script>', page)[1])
    assert len({step["frame"] for step in turns["1"]}) > 30


@pytest.mark.differential
def test_the_command_fails_when_the_model_is_wrong(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(study.VARIANTS, "vanilla", Exact)
    monkeypatch.setattr(study, "SCREENS", study.SCREENS[:1])
    result = cli("wiggle", "--poses", "40", "--out", str(tmp_path))
    assert result.exit_code == 1
    assert "✕ different" in (tmp_path / "index.html").read_text("utf-8")


@pytest.mark.differential
def test_the_clamp_is_what_the_port_draws(turn):
    assert compare(turn, Vanilla(Screen())) == ColumnCounts(16 * 320, 0, 0)
    assert compare(turn, Workaround(Screen())).wrong > 100


@pytest.mark.differential
def test_one_moved_pixel_is_wrong_and_a_strange_one_unreadable(turn):
    frame = turn[8].frame.copy()
    frame[0, 10] = frame[-1, 10]
    frame[50, 20] = 1
    assert compare([replace(turn[8], frame=frame)], Vanilla(Screen())) == ColumnCounts(319, 1, 1)


@pytest.mark.differential
def test_holes_left_by_an_eye_exactly_on_the_line_are_predicted(chocolate, freedoom2):
    moves = (Ticcmd(turn=0x1111),) * 15
    shots = [
        shot
        for end in [(256, 0), (0, 256), (-256, 0), (0, -256), (200, 200), (-200, 200)]
        for shot in take_screenshots(
            chocolate, freedoom2, Room(end, 128, 56, 45, 200, (end[0] // 2, end[1] // 2), moves)
        )
    ]
    assert any((shot.frame == UNDRAWN).any() for shot in shots)
    assert compare(shots, Vanilla(Screen())) == ColumnCounts(len(shots) * 320, 0, 0)


def test_the_exact_edge_is_plain_perspective():
    facing_the_wall = View(128 * UNIT, -64 * UNIT, 40 * UNIT, 0x40000000)
    edge = ceiling_edge(Exact(Screen()), facing_the_wall)
    assert edge.columns == range(320)
    assert [edge.row(0), edge.row(319)] == pytest.approx([100 - 160 * 16 / 64] * 2)
    along_the_wall = View(0, -8 * UNIT, 40 * UNIT, 0)
    edge = ceiling_edge(Exact(Screen()), along_the_wall)
    assert edge.columns == range(160 - 160 * 8 // 256)
    assert edge.row(140) == pytest.approx(100 - 160 * 16 / 64)


def test_far_from_the_wall_all_three_agree_to_a_pixel():
    assert measure(Vanilla(Screen()), 32) == measure(Workaround(Screen()), 32)
    assert measure(Vanilla(Screen()), 32).worst < 1


@pytest.mark.parametrize(
    ("height", "limits"),
    [(0, (2048, 12)), (255, (2048, 12)), (256, (1024, 12)), (1024, (512, 11)), (32767, (128, 9))],
)
def test_the_workaround_lowers_its_clamp_in_tall_rooms(height, limits):
    assert Workaround(Screen()).limits(WALL._replace(room_height=height * UNIT)) == limits
