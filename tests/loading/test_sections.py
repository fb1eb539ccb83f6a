"""No port loses a lump to a PWAD's markers of sprites and flats."""

import pytest

from ticdiff.compare import judge
from ticdiff.formats.demo import Demo
from ticdiff.formats.wad import pack_wad, parse_wad
from ticdiff.formats.wad_sections import with_repaired_sections
from ticdiff.loading import case_warnings, load_case


@pytest.fixture
def pwad(lumps, freedoom2):
    """From words: markers, a sprite, two flats, and a map whose first floor is the flat OURS."""
    level = [(n, d[:4] + b"OURS\0\0\0\0" + d[12:] if n == "SECTORS" else d) for n, d in lumps]
    known = {
        "map": level,
        "sprite": [("TROOA0", freedoom2.read(freedoom2.index["TROOA1"]))],
        "flat": [("OURS", bytes(4096))],
        "other": [("OTHER", bytes(4096))],
    }
    return lambda words: pack_wad(it for w in words.split() for it in known.get(w, [(w, b"")]))


@pytest.mark.parametrize(
    "words",
    [
        "FF_START flat FF_END SS_START sprite map",
        "FF_START flat map",
        "map FF_START other FF_END FF_START flat FF_END",
        "FF_START flat F_END S_START sprite map S_END",
        "map SS_START sprite FF_START flat FF_END",
    ],
)
def test_faulty_sections_are_warned_of_and_lose_no_lump(
    words, pwad, write, freedoom2, engine, ports
):
    demo = write("a.lmp", Demo(body=bytes([50, 0, 0, 0]) * 3))
    case = load_case(demo, freedoom2, [write("a.wad", pwad(words))])
    assert "_START" in case_warnings(case, default_iwad=False)[0]
    assert judge(case, engine, ports).verdict == "agree"


@pytest.mark.parametrize(
    "words", ["map flat F_END", "map FF_START flat F_END S_START sprite SS_END", "map"]
)
def test_any_other_pwad_is_given_as_it_is(pwad, words):
    wad = parse_wad(pwad(words), "a.wad")
    assert with_repaired_sections(wad) is wad
