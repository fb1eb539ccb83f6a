"""The demos of Boom, MBF, PrBoom and MBF21, and the extensions before their headers."""

import json
import random
import struct
from dataclasses import replace

import pytest

from ticdiff.errors import InputError
from ticdiff.formats.boom_options import COMPLEVEL_NAMES, default_options, free_options
from ticdiff.formats.demo import Demo, Ticcmd, pack_ticcmds, parse_demo, with_options
from ticdiff.formats.demo_text import format_demo_text, parse_demo_text

RUN = Ticcmd(50, -40, 512, 1)
UMAPINFO = b"\xffPR+UM\0\x01\x01\0\x08UMAPINFOMAP01\0\0\0"


def demo_at(complevel, tics=2):
    return with_options(Demo(body=pack_ticcmds([RUN] * tics)), default_options(complevel))


def through_text(demo):
    return parse_demo_text("\n".join(format_demo_text(demo)).encode(), "x.txt")


def dsda_demo(actions, flags=0, tics=None):
    rest = demo_at(21).header() + b"".join(b"\x32\xd8\0\x02\x01%c" % it for it in actions)
    counts = struct.pack(">IIBB", 18 + len(rest), tics or len(actions), flags, 1)
    return b"\xff\x1dDSDA\xe6\x03" + counts + rest + b"\x80"


@pytest.mark.parametrize("complevel", COMPLEVEL_NAMES)
def test_a_header_of_any_bytes_survives_both_forms(complevel):
    dice, plain = random.Random(complevel), demo_at(complevel).header()
    read = 0
    for _ in range(30):
        header = bytearray(plain)
        for place in dice.sample(range(3, len(header)), 12):
            header[place] = dice.choice([0, 1, 2, 3, 24])
        data = bytes(header) + dice.randbytes(40)
        try:
            demo = parse_demo(data, "x.lmp")
        except InputError:
            continue
        read += 1
        assert demo.to_bytes() == through_text(demo).to_bytes() == data
    assert read > 20


@pytest.mark.parametrize("complevel", COMPLEVEL_NAMES)
def test_each_free_option_has_a_place_of_its_own(complevel):
    usual = default_options(complevel)
    for name in free_options(complevel):
        options = usual.with_values({name: not usual.value(name)})
        demo = parse_demo(with_options(Demo(), options).to_bytes(), "x.lmp")
        assert demo.boom == options != usual


def test_an_edit_changes_only_its_own_byte():
    data = bytearray(demo_at(9).to_bytes())
    data[13], data[40] = 2, 77
    edited = replace(parse_demo(bytes(data), "x.lmp"), map=7).to_bytes()
    assert [n for n in range(len(data)) if data[n] != edited[n]] == [10]


def test_an_early_mbf21_header_grows_only_for_an_option_that_it_lacks():
    whole = demo_at(21).to_bytes()
    data = whole[:32] + b"\x17" + whole[33:56] + whole[58:]
    demo = parse_demo(data, "x.lmp")
    assert demo.boom.comp ^ default_options(21).comp == {"voodooscroller", "reservedlineflag"}
    assert demo.to_bytes() == data
    assert with_options(demo, default_options(21)).to_bytes() == whole


@pytest.mark.parametrize(("complevel", "turn"), [(9, 512), (11, 512), (17, 515), (21, 515)])
def test_other_options_keep_as_much_of_a_turn_as_the_level_can(complevel, turn):
    fine = Demo(111, map=5, body=pack_ticcmds([RUN._replace(turn=515)], long_tics=True))
    moved = parse_demo(with_options(fine, default_options(complevel)).to_bytes(), "x.lmp")
    assert (moved.complevel, moved.map, *moved.ticcmds()) == (complevel, 5, RUN._replace(turn=turn))


@pytest.mark.parametrize(
    "data",
    [UMAPINFO + demo_at(21).to_bytes(), dsda_demo([0, 0]), dsda_demo([0, 0], tics=99)],
    ids=["umapinfo", "dsda", "miscounted"],
)
def test_an_extension_is_kept_but_not_played(data):
    demo = parse_demo(data, "x.lmp")
    assert through_text(demo).to_bytes() == data
    assert demo.playable_bytes() == demo_at(21).to_bytes()


def test_dsdas_counts_follow_an_edit():
    demo = parse_demo(dsda_demo([0, 0], flags=2), "x.lmp")
    assert demo.boom.air_control
    assert through_text(replace(demo, body=demo.body * 2)).to_bytes() == dsda_demo([0] * 4, flags=2)


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (dsda_demo([0, 1]), r"extended ticcmds \(jump on tic 2\)"),
        (dsda_demo([0], flags=1), "key frame"),
        (dsda_demo([0]).replace(b"\xe6\x03", b"\xe6\x09"), "version 9"),
        (dsda_demo([0])[:12], "cut short"),
        (UMAPINFO.replace(b"UMAP", b"ZMAP") + bytes(99), "other than UMAPINFO"),
        (demo_at(21).header().replace(b"\x19", b"\x1a") + bytes(9), "26 comp options"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_what_cannot_be_read_is_named(data, named):
    with pytest.raises(InputError, match=rf"^x\.lmp: .*{named}"):
        parse_demo(data, "x.lmp")


def test_options_can_be_written_by_hand():
    text = b"ticdiff-demo 1\nversion 203\noption dogs 2\noption comp_stairs 1\n50 0 0"
    wanted = default_options(11).with_values({"dogs": 2, "stairs": 1})
    assert parse_demo_text(text, "x.txt").boom == wanted


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("option seed 1", "after a version of 202"),
        ("version 202\noption dogs 1", "'dogs' is none of version 202's"),
        ("version 203\noption monkeys 2", "from 0 to 1"),
        ("version 203\nstored_header cb1d", "cut short"),
        ("extension 1234", "not one whole header"),
    ],
)
def test_a_mistake_in_the_options_is_named_with_its_line(lines, cause):
    with pytest.raises(InputError, match=rf"line \d: .*{cause}"):
        parse_demo_text(f"ticdiff-demo 1\n{lines}".encode(), "x.txt")


def test_real_demos_have_their_listed_lengths_and_lose_no_byte(shared):
    folder = shared / "corpus-boom"
    for entry in json.loads((folder / "manifest.json").read_text()):
        data = (folder / entry["demo"]).read_bytes()
        demo = parse_demo(data, entry["demo"])
        assert (demo.tics, demo.to_bytes()) == (entry["tics"], data)
        assert max(demo.complevel, 9) == entry["complevel"]
