"""Demos in the forms that people bring, and their text form."""

import random

import pytest

from ticdiff.errors import InputError
from ticdiff.formats import limits
from ticdiff.formats.demo import Demo, Ticcmd, parse_demo
from ticdiff.formats.demo_text import format_demo_text, is_demo_text, parse_demo_text

HEADER = Demo().header()
RUN = bytes([50, 0xD8, 2, 1])


def as_text(demo):
    return "\n".join(format_demo_text(demo)).encode()


def from_text(lines):
    return parse_demo_text(f"ticdiff-demo 1\n{lines}".encode(), "edited.txt")


@pytest.mark.parametrize("trailer", [b"", b"\x32\x00", b"\x80", b"\x80junk", b"\x80PWAD\x80\0\0\0"])
def test_what_follows_the_last_whole_tic_is_kept_but_not_played(trailer):
    demo = parse_demo(HEADER + RUN * 3 + trailer, "x.lmp")
    assert list(demo.ticcmds()) == [Ticcmd(50, -40, 512, 1)] * 3
    assert demo.playable_bytes() == HEADER + RUN * 3 + b"\x80"
    assert parse_demo_text(as_text(demo), "x.txt").to_bytes() == HEADER + RUN * 3 + trailer


def test_an_end_marker_inside_a_multiplayer_tic_ends_the_demo_before_that_tic():
    header = Demo(in_game=(1, 0, 1, 1)).header()
    demo = parse_demo(header + RUN * 7 + b"\x80" + RUN * 9, "x.lmp")
    assert (demo.tics, demo.players) == (2, (0, 2, 3))


def test_a_turn_byte_of_0x80_is_no_end_marker():
    assert parse_demo(HEADER + b"\0\x80\x80\x80" * 2 + b"\x80", "x.lmp").tics == 2


@pytest.mark.parametrize(
    ("version", "tic", "expected"),
    [
        (111, bytes([50, 0xD8, 0x34, 0x12, 1]), Ticcmd(50, -40, 0x1234, 1)),
        (110, bytes([1, 50, 0xD8, 2]), Ticcmd(50, -40, 512, 1)),
        (106, RUN, Ticcmd(50, -40, 512, 1)),
    ],
)
def test_each_version_has_its_own_ticcmd_layout(version, tic, expected):
    demo = parse_demo(Demo(version).header() + tic + b"\x80", "x.lmp")
    assert list(demo.ticcmds()) == [expected]


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (b"", "empty"),
        (HEADER[:7], "less than a header"),
        (b"\xc9\x1dBoom\xe6" + bytes(120), "Boom 2.00 or 2.01"),
        (b"\xcb\x1dBoom\xe6" + bytes(120), "LxDoom"),
        (b"\xe0\x1dMBF\xe6" + bytes(120), "ID24"),
        (b"\xdd\x1dMBF\xe6" + bytes(30), "cut short inside its header"),
        (b"\xffETERN" + bytes(60), "Eternity"),
        (b"FORM" + bytes(60), "ZDoom"),
        (b"PWAD" + bytes(60), "a WAD"),
        (b"hello, this is the text that came with the demo", "a text file"),
        (bytes([3, 1, 1, 1, 0, 0, 0]) + RUN * 60 + b"\x80", "Doom 1.2"),
        (bytes([3, 1, 1, 1, 0, 0, 0]) + (RUN + b"\0\0") * 60 + b"\x80", "Heretic"),
        (Demo(in_game=(0, 0, 0, 0)).header() + RUN, "no players"),
        (b"\x99" + bytes(60), "version byte is 153"),
    ],
)
def test_what_is_no_readable_demo_is_named(data, named):
    with pytest.raises(InputError, match=rf"^x\.lmp: .*{named}"):
        parse_demo(data, "x.lmp")


def test_a_demo_past_the_limit_is_refused_in_both_forms():
    with pytest.raises(InputError, match="limit"):
        parse_demo(HEADER + bytes(4 * limits.DEMO_TICS + 4), "x.lmp")
    with pytest.raises(InputError, match=r"line 2: .*limit"):
        from_text("999999999x 50 0 0")


@pytest.mark.parametrize("version", range(104, 112))
def test_random_demos_survive_the_text_form(version):
    dice = random.Random(version)
    for _ in range(40):
        in_game = tuple(dice.sample([dice.randrange(1, 256), 0, dice.randrange(2), 1], 4))
        header = Demo(version, *dice.randbytes(7), dice.randrange(4), in_game).header()
        data = header + dice.randbytes(dice.randrange(400))
        assert parse_demo_text(as_text(parse_demo(data, "x")), "x").to_bytes() == data


def test_every_button_byte_survives_the_text_form():
    data = HEADER + b"".join(bytes([0, 0, 0, buttons]) for buttons in range(256)) + b"\x80"
    assert parse_demo_text(as_text(parse_demo(data, "x")), "x").to_bytes() == data


def test_text_can_be_written_by_hand():
    demo = from_text("MAP 7 # comment\r\n\r\n2x 50 -40 2 Fire\r\n0 0 -1 use+weapon3\r\n0 0 0")
    assert demo.to_bytes() == Demo(map=7).header() + RUN * 2 + b"\0\0\xff\x16" + bytes(4) + b"\x80"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_text_saved_on_windows_is_read(encoding):
    demo = Demo(body=RUN)
    assert parse_demo_text(as_text(demo).decode().encode(encoding), "x.txt") == demo


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("200 0 0", "line 2: forward is 200"),
        ("-128 0 0", "ends a demo"),
        ("1 2", "forward side turn"),
        ("1 2 3 jump", "'jump' is no button"),
        ("1 2 3 weapon1+weapon2", "does not fit"),
        ("1 2 3 pause+fire", "does not fit"),
        ("1 2 3 | 1 2 3", "1 player"),
        ("1 2 3\nskill 3", "line 3: skill must come before"),
        ("speed 3", "'speed' is none of"),
        ("version 201", "from 104 to 111"),
        ("trailer 8", "hexadecimal"),
    ],
)
def test_a_mistake_in_the_text_is_named_with_its_line(lines, cause):
    with pytest.raises(InputError, match=cause):
        from_text(lines)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_text_form_is_recognised_after_any_comments_or_its_first_line_is_asked_for(encoding):
    assert is_demo_text(("# a note on the route\n" * 999 + "ticdiff-demo 1\n").encode(encoding))
    for text in "50 0 0\n", "map 7\n30x 50 0 0\n":
        with pytest.raises(InputError, match="starts with a line 'ticdiff-demo 1'"):
            parse_demo(text.encode(encoding), "x.txt")


def test_a_demo_whose_bytes_could_be_utf_16_text_is_read():
    demo = Demo(skill=0, respawn=1, no_monsters=1, in_game=(1, 0, 1, 0), body=b"2222" * 80)
    assert parse_demo(demo.to_bytes(), "x.lmp") == demo
