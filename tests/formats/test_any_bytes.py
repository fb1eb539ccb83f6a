"""Whatever bytes a parser is given, it ends in a value or in our own error."""

import io
import random
import zipfile
from collections import Counter

import pytest

from ticdiff.compare.baseline import Baseline
from ticdiff.errors import InputError
from ticdiff.formats.csv_reader import read_trace
from ticdiff.formats.dehacked import parse_dehacked
from ticdiff.formats.demo import parse_demo
from ticdiff.formats.demo_text import format_demo_text, parse_demo_text
from ticdiff.formats.level import parse_level
from ticdiff.formats.wad import parse_wad
from ticdiff.loading.files import DEMO, read_input
from ticdiff.loading.manifest import Listing, read_manifest

ROUNDS = 500
SPLICES = (
    *(b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\0\0\0\x80", b"\0\0\0\0", b"\x80", b"\xff\xfe"),
    *(b"\n", b"\r", b'"', b",", b"-", b"=", b"|", b"0x", b"1e999", b"9" * 5000, "²".encode()),
    *(b"null", b"[" * 3000, b"{}", b"\\u0000"),
)
PATCH = b"""Patch File for DeHackEd v3.0
Doom version = 19
Patch format = 6

Thing 12 (Imp)
Hit points = 10
Bits = 4194310

Frame 442
Duration = 2

Pointer 3 (Frame 5)
Codep Frame = 13

Text 4 4
TROOSARG
Ammo 0 (Bullets)
Max ammo = 20
"""


def damaged(data, dice):
    """A valid file with a few flaws, which gets deeper into a parser than noise does."""
    if dice.random() < 0.05:
        return dice.randbytes(dice.randrange(64))
    data = bytearray(data)
    for _ in range(dice.choice([1, 1, 2, 5])):
        at = dice.randrange(len(data) + 1) if dice.random() < 0.8 else dice.randrange(16)
        splice = dice.choice(SPLICES) if dice.random() < 0.6 else dice.randbytes(1)
        replaced = dice.choice([len(splice), len(splice), len(splice), 0, 20, len(data)])
        data[at : at + replaced] = splice
    return bytes(data)


def zipped(demo, method):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo("RUN.LMP"), demo, method)
    return buffer.getvalue()


def read_map(data, _):
    wad = parse_wad(data, "x")
    if "MAP01" in wad.index:
        parse_level(wad, "MAP01")


@pytest.fixture(scope="module")
def samples(cases):
    demo = (cases / "tricks/skip-glide.lmp").read_bytes()
    trace = (cases / "tricks/skip-glide.csv").read_bytes()[:400].rpartition(b"\n")[0]
    return {
        "demo": demo,
        "text": "\n".join(format_demo_text(parse_demo(demo + b"footer", "x"))).encode(),
        "map": (cases / "tricks/monster-door.wad").read_bytes(),
        "patch": PATCH,
        "trace": trace,
        "semicolons": trace.replace(b",", b";"),
        "deflate": zipped(demo, zipfile.ZIP_DEFLATED),
        "bzip2": zipped(demo, zipfile.ZIP_BZIP2),
        "lzma": zipped(demo, zipfile.ZIP_LZMA),
        "manifest": b'[{"demo": "a.lmp", "iwad": "doom2.wad", "files": ["a.wad"], "deh": null}]',
        "baseline": b'{"format": 1, "known": ["mismatch:player:motion", "crash:N"]}',
    }


PARSERS = {
    "demo": lambda data, _: list(parse_demo(data, "x").ticcmds()),
    "text": lambda data, _: parse_demo_text(data, "x"),
    "map": read_map,
    "patch": lambda data, _: parse_dehacked(data, "x"),
    **dict.fromkeys(["trace", "semicolons"], lambda _, path: read_trace(path)),
    **dict.fromkeys(["deflate", "bzip2", "lzma"], lambda _, path: read_input(path, DEMO)),
    "manifest": lambda _, path: read_manifest(path, Listing("", "")),
    "baseline": lambda _, path: Baseline.load(path),
}


@pytest.mark.parametrize("kind", PARSERS)
def test_damaged_files_end_in_a_value_or_our_own_error(kind, samples, tmp_path):
    dice, path, endings = random.Random(kind), tmp_path / "file", Counter()
    for _ in range(ROUNDS):
        data = damaged(samples[kind], dice)
        path.write_bytes(data)
        try:
            PARSERS[kind](data, path)
            endings["value"] += 1
        except InputError:
            endings["error"] += 1
    assert endings["value"], "the damage never let the parser reach its end"
    assert endings["error"], "the damage was never noticed"
