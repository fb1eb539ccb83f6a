"""Still pictures of maps, and values in their units."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest

from ticdiff.formats.level import parse_level
from ticdiff.report.map_geometry import geometry_of
from ticdiff.report.map_svg import Drawing
from ticdiff.report.readable_values import readable
from ticdiff.tricks.phrases import game_time


def twice_the_area(edges):
    return sum(x2 * y1 - x1 * y2 for (x1, y1), (x2, y2) in edges)


def test_the_floors_of_a_real_map_fill_what_its_walls_enclose(freedoom2):
    geometry = geometry_of(parse_level(freedoom2, "MAP01"))
    loops = [loop for floor in geometry.floors for loop in floor.loops]
    floors = sum(twice_the_area(zip(loop, loop[1:] + loop[:1], strict=True)) for loop in loops)
    walls = twice_the_area((s.start, s.end) for s in geometry.strokes if s.kind == "wall")
    assert floors == walls > 0


def test_a_line_that_points_nowhere_is_left_out(case):
    level = parse_level(case.files[0], "MAP01")
    things, lines, *rest = level.lumps
    broken = replace(level, lumps=(things, lines[:2] + b"\x0f\x27" + lines[4:], *rest))
    assert [stroke.number for stroke in geometry_of(broken).strokes] == [
        *range(1, len(level.lines))
    ]


def test_a_picture_is_well_formed_to_scale_and_has_north_up():
    drawing = Drawing(None, '"a" <b>').path([(0, 0), (100, 50)]).label((0, 0), "<&>")
    root = ElementTree.fromstring(drawing.svg(width=240, height=140))
    assert root.get("aria-label") == '"a" <b>'
    assert root.find("{*}path").get("d") == "M20 120L220 20"
    assert root.find("{*}text").text == "<&>"


@pytest.mark.parametrize(
    ("field", "raw", "text"),
    [
        ("x", -98304, "-1.50000"),
        ("momy", 1, "0.00002"),
        ("angle", 0xC0000000, "270°"),
        ("angle", 0, "0°"),
        ("angle", 1, "0.00000008°"),
        ("flags", -1, "0xffffffff"),
        ("health", 100, ""),
    ],
)
def test_values_read_in_their_units(field, raw, text):
    assert readable(field, raw) == text


def test_game_time():
    assert [game_time(tics) for tics in (1, 2100, 4199)] == ["0:00.03", "1:00.00", "1:59.97"]
