"""Patches as people save them, several at once, and the lines that are lost."""

from dataclasses import replace

import pytest

from ticdiff.case import case_changes
from ticdiff.errors import InputError
from ticdiff.formats.dehacked import Patch, parse_dehacked, patch_warnings
from ticdiff.formats.demo import Demo
from ticdiff.formats.wad import pack_wad
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.loading import case_warnings, load_case, read_patches

DEMO = Demo(body=bytes(4) * 2)
SIGNATURE = "Patch File for DeHackEd v3.0"
START = f"{SIGNATURE}\nDoom version = 19\nPatch format = 6\n\n"
HEALTH = "Misc 0\nInitial Health = 150\n"


def health_in(port, case):
    rows = port.play(case).rows
    return rows.rows()[0, rows.columns.index("health")]


@pytest.mark.parametrize(
    "data",
    [
        (START + HEALTH).encode("utf-8-sig"),
        (START + HEALTH).replace("\n", "\r\n").encode("utf-16"),
        (START + HEALTH).replace("\n", "\r").encode(),
        (START + HEALTH).replace("\n", " \n").encode(),
        f"\n# Mine.\n  {START}{HEALTH}".encode(),
    ],
    ids=["mark", "utf-16", "cr", "spaces", "comment"],
)
def test_a_patch_is_read_as_editors_save_it(write, data):
    patch = read_patches([write("a.deh", data)], pytest.fail)
    assert parse_dehacked(patch, "x") == (("misc", 0, "initial health", 150, ""),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ("[CODEPTR]\n", r"but with '\[CODEPTR\]'"),
        (f"{START}Text 2 4\nabcdef", "line 5: a replacement text is longer"),
        (f"{START}Frame 966\nSprite number = 1", "line 6: Chocolate Doom aborts on 'sprite n"),
    ],
)
def test_a_patch_that_chocolate_doom_aborts_on_is_refused(write, load, chocolate, text, cause):
    with pytest.raises(InputError, match=rf"a\.deh: .*{cause}"):
        read_patches([write("a.deh", text.encode())])
    assert chocolate.play(replace(load("tricks/run"), deh=text.encode())).ending == "crash"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Misc 0\nInitial Bulets = 77", [6]),
        ("Misc 0\n\nInitial Health = 150", [7]),
        ("Thing 1\nBits = SOLID+SHOOTABLE\nMass = 0x10\nSpeed = 1.5\nWidth =", [6, 7, 8, 9]),
        ("Thing 1\nMass = 99999999999", [6]),
        ("[CODEPTR]\nFrame 13 = FireShotgun", [5, 6]),
        ("Thing 1\nMass = 5\nThing 2\nMass = 6", [7]),
        ("Thing 138\nMass = 5\n\nthing 1\nMass = 5\n\nThing 010", [5, 6, 8, 9, 11]),
        ("Pointer 0 (Frame 1)\nCodep Frame = 967\n\nMisc 0\nMonsters Infight = 1", [6, 9]),
        ("Text 4 4\na\nb\nc\nd\n\nMisc 0\nInitial Health = 1\nOops", [13]),
        ("Text 4 4\nTROOPOSS\nMisc 0\nInitial Health = 1\n\nText 4 4\nTROO", [10]),
        ("Text 4 3\nTROOPOSS\n", [6]),
        ("Sprite 1\nOffset = 5", [5, 6]),
        ("Thing 1 (Player)\nBits = 4294967295 # all\n\nCheat 0\nChainsaw = saw\n\n\x1a", []),
        ("# *allow-extended-strings*\n[STRINGS]\nA = b\\\n  c\n", []),
    ],
)
def test_each_line_that_is_dropped_or_misread_is_warned_of(text, lines):
    warnings = patch_warnings(Patch("a.deh", (START + text).encode()))
    assert [it.split(": ")[:2] for it in warnings] == [["a.deh", f"line {n}"] for n in lines]


def test_warnings_name_the_file_or_the_lump_that_has_the_line(write):
    bad = f"{START}Oops\n".encode()
    files = [write("a.wad", pack_wad([("DEHACKED", bad)]))]
    patches = [write("a.deh", (START + HEALTH).encode()), write("b.deh", bad)]
    case = load_case(write("a.lmp", DEMO), tiny_iwad(), files, patches, dehlump=True)
    places = [it.split(": ")[:2] for it in case_warnings(case, default_iwad=False)]
    assert places == [["b.deh", "line 5"], ["a.wad (DEHACKED)", "line 5"]]


def test_real_patches_need_no_warning(shared):
    assert read_patches([shared / "corpus/cydreams/cyber110.deh"], pytest.fail)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Misc 0\nInitial Health = 33", f"\n{HEALTH}"),
        ("Text 60 60\nnever finished", HEALTH),
        ("# *allow-long-strings*\nText 9 60\nnot in it", HEALTH),
        ("# *allow-extended-strings*\n[STRINGS]\nGOTMEGA = a\\", HEALTH),
        ("# *allow-extended-strings*", f"[STRINGS]\n{HEALTH}"),
    ],
)
def test_joined_patches_do_what_they_do_one_by_one(write, engine, chocolate, first, second):
    texts = [(START + first).encode(), f"{SIGNATURE}\n{second}".encode()]
    names = [write(f"{n}.deh", text) for n, text in enumerate(texts)]
    joined = load_case(write("a.lmp", DEMO), tiny_iwad(), deh=names)
    # Lumps reach a port as a file each.
    pwad = write("a.wad", pack_wad(("DEHACKED", text) for text in texts))
    apart = load_case("a.lmp", tiny_iwad(), [pwad], dehlump=True)
    assert case_changes(joined) == case_changes(apart)
    assert health_in(chocolate, apart) == 150
    assert health_in(chocolate, joined) == health_in(engine, joined) == 150


def test_a_bex_section_does_not_swallow_the_next_patch_in_dsda_doom(write, prboom, freedoom2):
    texts = [f"{START}[PARS]\npar 1 30", f"{SIGNATURE}\n{HEALTH}"]
    names = [write(f"{n}.deh", text.encode()) for n, text in enumerate(texts)]
    assert health_in(prboom, load_case(write("a.lmp", DEMO), freedoom2, deh=names)) == 150


def test_a_lump_applies_after_a_merge_unless_it_is_in_lower_case(write, freedoom2, engine, ports):
    picture = freedoom2.read(freedoom2.index["TROOA1"])
    lumps = [("DEHACKED", (START + HEALTH).encode()), ("SS_START", b""), ("TROOA0", picture)]
    lumps += [("SS_END", b""), ("dehacked", f"{START}Misc 0\nInitial Health = 7".encode())]
    pwad = write("a.wad", pack_wad(lumps))
    case = load_case(write("a.lmp", DEMO), freedoom2, [pwad], dehlump=True)
    assert [health_in(target, case) for target in (engine, *ports)] == [150] * 3
    assert "not in capitals" in case_warnings(case, default_iwad=False)[0]


@pytest.mark.parametrize(("pattern", "lump"), [("lev0%i", "LEV01"), ("map4%i", "MAP41")])
def test_a_patch_can_rename_the_first_map(write, lumps, freedoom2, chocolate, pattern, lump):
    demo = write("a.lmp", DEMO)
    patch = write("a.deh", f"{START}Text 6 6\nmap0%i{pattern}".encode())
    with pytest.raises(InputError, match=f"plays {lump}, which is not in"):
        load_case(demo, freedoom2, deh=patch)
    pwad = write("a.wad", pack_wad([(lump, b""), *lumps[1:]]))
    case = load_case(demo, freedoom2, [pwad], patch)
    assert case_warnings(case, default_iwad=False) == []
    plain = load_case(demo, freedoom2, [write("b.wad", pack_wad(lumps))])
    renamed, expected = (chocolate.play(it).rows.rows().tolist() for it in (case, plain))
    assert renamed == expected != []
