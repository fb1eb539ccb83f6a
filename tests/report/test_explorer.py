"""The finding page as a person uses it, in Chromium."""

import re
from dataclasses import replace

import pytest

from ticdiff.compare import judge_traces
from ticdiff.formats.trace import Trace
from ticdiff.report import finding_page


@pytest.fixture
def page(show, finding):
    return show(finding_page(finding, command=["ticdiff", "diff", "my demo.lmp"]))


def tic(page):
    return int(page.input_value("#tic"))


def field(page, name):
    return page.locator(f"#fields [data-field={name}] td").all_inner_texts()


def box(page, series=0, layer="players"):
    """The centre and the width of a trace's box, in pixels from the map's corner."""
    found = page.locator(f"[data-layer={layer}] .box.s{series}").evaluate(
        "box => { const {x, y, width} = box.getBBox(); return [x, y, width] }"
    )
    x, y, width = found
    return x + width / 2, y + width / 2, width


def on_screen(page, x, y):
    corner = page.locator("#map").bounding_box()
    return corner["x"] + x, corner["y"] + y


def test_it_opens_on_the_first_difference(page, recorded):
    x = recorded.x[39]
    assert page.inner_text("h1") == "Tic 40: player 0 differs in x"
    assert tic(page) == 40
    assert field(page, "x") == [f"{x / 65536 + 8:.5f}", *[f"{x / 65536:.5f}"] * 2]
    assert page.locator("#fields tr.differs th").all_inner_texts() == ["≠ x"]
    assert page.locator("#map .mark").count() == 1
    page.check("#show-raw")
    assert field(page, "x") == [str(x + (8 << 16)), str(x), str(x)]


def test_every_value_of_every_tic_reaches_the_page(page, recorded):
    page.check("#show-raw")
    shown = page.evaluate(
        """() => Array.from({length: 91}, (_, row) => {
            const scrubber = document.querySelector("#scrubber");
            scrubber.value = row + 1;
            scrubber.dispatchEvent(new Event("input"));
            const rows = [...document.querySelectorAll("#fields tbody tr")];
            return Object.fromEntries(rows.map(r => [r.dataset.field, +r.lastChild.textContent]));
        })"""
    )
    assert shown == recorded.drop(columns="tic").to_dict("records")


def test_keys_and_mouse_scrub_through_the_tics(page):
    presses = {"ArrowLeft": 39, "Shift+ArrowRight": 74, "ArrowRight": 75, "f": 40}
    for key, expected in presses.items():
        page.keyboard.press(key)
        assert tic(page) == expected
    page.focus("#map")
    page.keyboard.press("End")
    page.keyboard.press("ArrowRight")
    assert tic(page) == 91
    page.click("#scrubber", position={"x": 2, "y": 8})
    assert tic(page) == 1
    assert "equal" in page.inner_text("#differing")
    page.click("#values tr[data-tic='42']")
    assert tic(page) == 42
    page.click("#charts [data-field=x] svg", position={"x": 84, "y": 50})
    assert f"tic {tic(page)}" in page.locator("#charts [data-field=x] text").all_text_contents()
    page.click("#play")
    page.wait_for_selector("#inspector #differing button")
    assert tic(page) >= 40


def test_boxes_are_drawn_to_scale_and_follow_pan_and_zoom(page):
    x, y, width = box(page)
    assert x - box(page, 1)[0] == pytest.approx(width * 8 / 32, abs=0.2)

    page.mouse.move(*on_screen(page, 100, 200))
    page.mouse.down()
    page.mouse.move(*on_screen(page, 130, 180))
    page.mouse.up()
    assert box(page) == pytest.approx((x + 30, y - 20, width), abs=0.2)
    page.keyboard.press("d")
    assert box(page)[0] == pytest.approx(x - 30, abs=0.2)

    page.keyboard.press("+")
    x, y, wider = box(page)
    assert wider == pytest.approx(width * 1.5, abs=0.3)
    page.mouse.move(*on_screen(page, x, y))
    page.locator("#map").dispatch_event(
        "wheel",
        dict(zip(("clientX", "clientY"), on_screen(page, x, y), strict=True), deltaY=-120),
    )
    assert box(page)[:2] == pytest.approx((x, y), abs=1)
    assert box(page)[2] > wider * 1.2


def test_the_blockmap_has_cells_of_128_units(page):
    assert page.locator("#map .grid").count() == 0
    page.keyboard.press("b")
    upright = re.findall(r"M(\S+) \S+L\1 ", page.get_attribute("#map .grid", "d"))
    assert float(upright[1]) - float(upright[0]) == pytest.approx(box(page)[2] * 4, abs=1)


def test_each_differing_field_is_plotted_earliest_first(page):
    charts = page.locator("#charts figure")
    assert charts.evaluate_all("all => all.map(chart => chart.dataset.field)") == ["x", "momy"]
    # One raw unit is lost in the value's own scale, and plain in the difference's.
    assert "-0.00002" in charts.nth(1).text_content()


def test_the_downloads_are_the_case(page, case):
    expected = {"wallrun.lmp": case.demo.playable_bytes(), "wallrun.wad": case.files[0].data}
    assert page.locator("a[download]").count() == len(expected)
    for name, data in expected.items():
        with page.expect_download() as download:
            page.click(f"a[download='{name}']")
        assert download.value.path().read_bytes() == data
    assert page.inner_text("#reproduce > .command pre") == "ticdiff diff 'my demo.lmp'"


def test_a_thing_that_differs_is_named_drawn_and_can_be_picked(show, finding, recorded, table_of):
    """The targets are replayed for their things: here an imp that strays, and a barrel."""
    x, y = recorded.x[39], recorded.y[39]

    class Replay:
        def __init__(self, name, stray):
            self.name, self.stray = name, stray

        def play(self, case, *, detail):
            imp = [(t, 1, 11, x + (self.stray if t >= 40 else 0), y + (64 << 16)) for t in detail]
            barrel = [(t, 2, 30, x, y - (64 << 16)) for t in detail]
            things = type(recorded)(
                sorted(imp + barrel), columns=["tic", "thing", "type", "x", "y"]
            )
            return replace(finding.traces[self.name], things=table_of(things))

    page = show(finding_page(finding, replay=[Replay("mine", 1 << 16), Replay("chocolate", 0)]))
    assert page.locator("#differing button").all_inner_texts() == ["player 0", "thing 1"]
    assert page.locator("[data-layer=things] .box.neutral").count() == 1
    page.mouse.click(*on_screen(page, *box(page, layer="things")[:2]))
    assert page.locator("#object option:checked").inner_text() == "thing 1 (imp)"
    assert field(page, "x") == [f"{x / 65536 + 1:.5f}", f"{x / 65536:.5f}", "–"]  # noqa: RUF001
    assert page.inner_text("#plots-title") == "Fields in which thing 1 differs"
    page.keyboard.press("ArrowLeft")
    assert page.locator("[data-layer=things] .box.neutral").count() == 2


def test_the_map_changes_with_the_level(show, case, recorded, table_of):
    state = [0] * 30 + [1] * 10 + [0] * 51
    whole = recorded.assign(game_state=state, episode=1, map=[1] * 40 + [2] * 51)
    traces = {"mine": whole.assign(rng=whole.rng + (whole.tic > 60)), "chocolate": whole}
    page = show(
        finding_page(judge_traces(case, {n: Trace(table_of(t)) for n, t in traces.items()}))
    )
    assert "MAP02" in page.text_content("#map")
    page.fill("#tic", "35")
    page.keyboard.press("Enter")
    assert re.search("MAP01.*Intermission", page.text_content("#map"))
    assert page.locator("[data-layer=players] .box").count() == 0


def luminance(colour):
    """As WCAG defines it."""
    channels = [int(value) / 255 for value in re.findall(r"\d+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_reads_without_colour_in_either_theme(show, finding, scheme):
    page = show(finding_page(finding), scheme=scheme)

    def style(selector, name):
        return page.locator(selector).first.evaluate(f"e => getComputedStyle(e).{name}")

    def contrast(one, other):
        dark, light = sorted([luminance(one), luminance(other)])
        return (light + 0.05) / (dark + 0.05)

    background = style("body", "backgroundColor")
    assert (luminance(background) > 0.5) == (scheme == "light")
    for words in ("h1", ".lead", "td.differs", ".badge"):
        assert contrast(style(words, "color"), background) >= 4.5
    routes = [f"#map .past .route.s{series}" for series in range(3)]
    assert len({style(route, "strokeDasharray") for route in routes}) == 3
    for route in routes:
        assert contrast(style(route, "stroke"), style(".card", "backgroundColor")) >= 3
    # The references are drawn over the target, where they mostly coincide with it.
    for route in routes[1:]:
        assert contrast(style(route, "stroke"), style(routes[0], "stroke")) >= 2
    page.click("#theme")
    assert (luminance(style("body", "backgroundColor")) > 0.5) == (scheme == "dark")


def test_a_phone_needs_no_sideways_scrolling(show, finding):
    page = show(finding_page(finding), width=375)
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_without_scripts_the_paths_and_values_are_still_there(show, finding, recorded):
    page = show(finding_page(finding), scripts=False)
    assert page.locator("noscript .drawing .route").count() == 3
    assert not page.is_visible("#explorer")
    x = recorded.x[39]
    row = page.inner_text("#values tr.focus").split()
    assert row[-4:] == [f"{x / 65536:.5f}", str(x), "8.00000", str(8 << 16)]
