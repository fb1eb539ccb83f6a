"""Every event, against Chocolate Doom."""

import contextlib
import os
import re
import struct
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import ticdiff.engine
from engine.halls import (
    FIRE,
    IDLE,
    ROOM,
    RUN,
    SHOOT,
    TWO_SIDED,
    USE,
    cross_line,
    hall,
    pointer,
    ring,
    text,
)
from ticdiff import Case
from ticdiff.formats.trace import Ending
from ticdiff.formats.undefined_event import EVERYTHING
from ticdiff.formats.wad import pack_wad, parse_wad
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import MapLine
from ticdiff.loading import load_case
from ticdiff.targets.ports.target import PortTarget

pytestmark = pytest.mark.differential

SEGFAULT, FPE, HANG = "SIGSEGV", "SIGFPE", "played no tic"
WAIT = [(60, IDLE)]
TWO_PLAYERS = (1, 1, 0, 0)
IMP, BARREL = (300, 70, 3001, 180), (150, 70, 2035)
FAR_IMPS = [(700, 70 + 60 * n, 3001, 180) for n in range(4)]
BOSS_EYE = (300, 300, 89, 180)
TAGGED = ROOM._replace(tag=5)
SLIME = ROOM._replace(special=16)
FRAIL = "Misc 0\nInitial Health = 1\n\n"
DIE_AND_RETURN = [(40, IDLE), (3, USE), (5, IDLE)]


def leaving(after=((20, IDLE),), **more):
    return hall([(20, RUN), *after], [cross_line(100, 52)], **more)


def skipping(count):
    return [(3, USE), (3, IDLE)] * count


def turned(line):
    return line._replace(x1=line.x2, y1=line.y2, x2=line.x1, y2=line.y1)


def candles(count):
    return [(200 + 10 * n, 70, 34) for n in range(count)]


def without_back(x, y):
    return MapLine(x, y, x, y + 60, 0, -1, TWO_SIDED)


def with_lump(case, name, change):
    wad = case.files[0]
    lumps = [(lump.name, wad.read(n)) for n, lump in enumerate(wad.lumps)]
    lumps = [(it, change(data) if it == name else data) for it, data in lumps]
    return replace(case, files=(parse_wad(pack_wad(lumps), wad.name),))


def many_neighbours():
    shelves = [ROOM._replace(floor=8 + n) for n in range(23)]
    edges = [MapLine(500 + 20 * n, 300, 500 + 20 * n, 320, 0, n + 1, TWO_SIDED) for n in range(23)]
    return hall([(30, RUN)], [cross_line(100, 119, 5), *edges], shelves, room=TAGGED)


def buttons(texture, patch=""):
    sides = {"front_textures": ("-", "-", texture)}
    return hall(
        SHOOT, [cross_line(200 + 20 * n, 46, 5)._replace(**sides) for n in range(17)], patch=patch
    )


def with_sound(thing, field, number, things=(IMP,), inputs=((20, IDLE), (130, FIRE))):
    return hall(inputs, things=things, patch=f"Thing {thing}\n{field} = {number}\n")


def renaming(old, new="NO"):
    return hall(WAIT, patch=text(old, new))


def with_flats(*names):
    lumps = [("FF_START", b""), *((name, bytes(4096)) for name in names), ("FF_END", b"")]
    case = hall(WAIT)
    return replace(case, files=(*case.files, parse_wad(pack_wad(lumps), "flats.wad")))


def item_from_nowhere():
    """A patch makes the puff an item that returns, and no thing has its editor number of 0."""
    starts = [(40, 70 + 100 * n, 11) for n in range(4)]
    inputs = [(20, IDLE), (6, FIRE), (1100, IDLE)]
    return hall(inputs, things=starts, deathmatch=2, patch="Thing 38\nBits = 529\n")


# The name of the event, what Chocolate Doom says, and the case or its name in tests/cases.
ABORTS = [
    ("one-sided-door", "1-sided linedef", "deviations/door_one_sided"),
    ("too-many-lifts", "no more plats", "deviations/plats_31"),
    ("too-many-scrollers", "Too many scrolling", "deviations/scrollers_65"),
    ("too-many-neighbours", "22 adjoining", many_neighbours),
    ("too-many-buttons", "no button slots", lambda: buttons("SW1BRCOM")),
    ("too-many-buttons", "no button slots", lambda: buttons("STEP1", text("SW2BRN1", "STEP1"))),
    ("unknown-thing", "Unknown type", "deviations/unknown_thing"),
    ("unknown-thing", "Failed to find mobj type", item_from_nowhere),
    ("unknown-sector", "unknown special", "deviations/unknown_sector_special"),
    (
        "unknown-item",
        "Unknown gettable",
        lambda: hall([(30, RUN)], things=[BARREL], patch="Thing 31\nBits = 1\n"),
    ),
    (
        "unknown-ammo",
        "bad type 6",
        lambda: hall([(30, RUN)], things=[(150, 70, 2001)], patch="Weapon 2\nAmmo type = 6\n"),
    ),
    (
        "unknown-ammo",
        "bad type -1",
        lambda: hall([(30, RUN)], things=[(150, 70, 2001)], patch="Weapon 2\nAmmo type = -1\n"),
    ),
    (
        "unknown-sound",
        "Bad sfx #: 0",
        lambda: with_sound(12, "Far attack frame", 589, FAR_IMPS, [(200, IDLE)]),
    ),
    ("unknown-sound", "Bad sfx #: 110", lambda: with_sound(12, "Alert sound", 110)),
    ("unknown-sound", "Bad sfx #: -1", lambda: with_sound(12, "Pain sound", -1)),
    ("unknown-sound", "Bad sfx #: 200", lambda: with_sound(12, "Death sound", 200)),
    (
        "unknown-sound",
        "Bad sfx #: 201",
        lambda: with_sound(12, "Attack sound", 201, [(90, 70, 3001, 180)], WAIT),
    ),
    (
        "unknown-sound",
        "Bad sfx #: 202",
        lambda: with_sound(
            12,
            "Action sound",
            202,
            [(1900, 30 + 50 * n, 3001, 180) for n in range(8)],
            [(200, IDLE)],
        ),
    ),
    (
        "unknown-sound",
        "Bad sfx #: 203",
        lambda: with_sound(32, "Alert sound", 203, FAR_IMPS, [(200, IDLE)]),
    ),
    (
        "unknown-sound",
        "Bad sfx #: 204",
        lambda: with_sound(32, "Death sound", 204, FAR_IMPS, [(300, IDLE)]),
    ),
    (
        "unknown-sound",
        "Bad sfx #: 205",
        lambda: leaving(
            [*skipping(16), (200, IDLE)],
            lump="MAP30",
            map=30,
            patch="Frame 186\nNext frame = 0\n\nThing 3\nAlert sound = 205\n",
        ),
    ),
    ("unknown-music", "Bad music number", lambda: hall(WAIT, lump="MAP36", map=36)),
    ("unknown-music", "Bad music number", lambda: leaving(skipping(6), lump="MAP35", map=35)),
    ("missing-map", "map34 not found", lambda: leaving(skipping(6), lump="MAP33", map=33)),
    (
        "missing-map",
        "no10 not found",
        lambda: leaving(skipping(6), lump="MAP09", map=9, patch=text("map%i", "no%i")),
    ),
    (
        "missing-texture",
        "NOSUCH not found",
        lambda: hall(WAIT, room=ROOM._replace(floor_flat="NOSUCH")),
    ),
    *(
        ("missing-texture", "NO not found", lambda old=old: renaming(old))
        for old in ("F_SKY1", "SKY1", "SKY3", "SW2SKULL")
    ),
    ("missing-texture", "BFALL4 not found", lambda: renaming("BFALL1", "STEP1")),
    (
        "bad-animation",
        "bad cycle",
        lambda: hall(WAIT, patch=text("BFALL1", "DOOR3") + text("BFALL4", "STEP1")),
    ),
    ("bad-animation", "bad cycle", lambda: with_flats("NUKAGE3", "NUKAGE1")),
    *(
        ("missing-lump", "NO not found", lambda old=old: renaming(old))
        for old in ("runnin", "STBAR", "STFST%d%d", "STCFN%.3d")
    ),
    *(
        ("missing-lump", "NO not found", lambda old=old: leaving(patch=text(old, "NO")))
        for old in ("dm2int", "WIOSTI", "CWILV%2.2d")
    ),
    ("missing-lump", "NO not found", lambda: leaving(skipping(6), patch=text("stalks", "NO"))),
    (
        "missing-lump",
        "NO not found",
        lambda: leaving(skipping(6), lump="MAP06", map=6, patch=text("read_m", "NO")),
    ),
    (
        "missing-lump",
        "NO not found",
        lambda: leaving(skipping(16), lump="MAP30", map=30, patch=text("evil", "NO")),
    ),
    (
        "missing-lump",
        "NO not found",
        lambda: leaving([(1800, IDLE)], lump="E3M8", episode=3, map=8, patch=text("bunny", "NO")),
    ),
    (
        "missing-lump",
        "NO not found",
        lambda: leaving(lump="E2M1", episode=2, patch=text("WIA%d%.2d%.2d", "NO")),
    ),
    ("missing-lump", "WILV40 not found", lambda: leaving(lump="E5M1", episode=5)),
    ("null-pointer", SEGFAULT, lambda: leaving(lump="E5M8", episode=5, map=8)),
    (
        "null-pointer",
        SEGFAULT,
        lambda: hall([(30, RUN)], [cross_line(100, 8, 5), without_back(300, 300)], room=TAGGED),
    ),
    ("null-pointer", SEGFAULT, lambda: hall(SHOOT, patch=pointer(14, 188))),
    ("null-pointer", SEGFAULT, lambda: hall(WAIT, console_player=1)),
    ("no-player-start", "start missing", lambda: hall(WAIT, in_game=TWO_PLAYERS)),
    ("too-few-starts", "deathmatch spots", lambda: hall(WAIT, in_game=TWO_PLAYERS, deathmatch=1)),
    (
        "start-angle",
        "unexpected angle",
        lambda: hall(
            DIE_AND_RETURN, things=[(40, 200, 2, 360)], room=SLIME, patch=FRAIL, in_game=TWO_PLAYERS
        ),
    ),
    ("no-boss-targets", "numbraintargets was 0", lambda: hall([(220, IDLE)], things=[BOSS_EYE])),
    ("division-by-zero", FPE, lambda: hall(SHOOT, things=[BARREL], patch="Thing 31\nMass = 0\n")),
    (
        "pickup-without-player",
        SEGFAULT,
        lambda: hall(WAIT, things=[IMP, (270, 70, 2014)], patch="Thing 12\nBits = 2054\n"),
    ),
    (
        "spechit-underflow",
        SEGFAULT,
        lambda: hall(
            [(30, RUN)],
            [turned(cross_line(100, 39, 5))],
            things=[(900, 300, 14), (900, 300, 2035)],
            room=TAGGED,
            patch="Thing 31\nDeath frame = 718\n",
        ),
    ),
    (
        "endless-states",
        "Infinite state cycle",
        lambda: hall(WAIT, things=[BARREL], patch="Frame 807\nDuration = 0\nNext frame = 807\n"),
    ),
    (
        "endless-states",
        HANG,
        lambda: hall(SHOOT, patch="Frame 13\nDuration = 0\nNext frame = 13\n"),
    ),
]


def after_a_mover(first, inputs, lines, sectors, things=()):
    """Sector 1 moves and finishes, and so leaves its numbers in memory for the next mover."""
    lines = [cross_line(42, first, 4), *ring(900, 300, 950, 350, 1, 0), *lines]
    sectors = [ROOM._replace(floor=8, ceiling=16, tag=4), *sectors]
    return hall([(1, RUN), (130, IDLE), *inputs], lines, sectors, things)


def blocked_platform():
    lines = [
        cross_line(100, 22, 5),
        *ring(300, 300, 400, 400, 2, 0),
        *ring(305, 305, 315, 315, 3, 2),
    ]
    sectors = [TAGGED._replace(floor=8, ceiling=52), ROOM._replace(floor=30)]
    return after_a_mover(3, [(60, RUN)], lines, sectors, [(350, 350, 2035)])


def floor_without_model():
    lines = [
        cross_line(100, 37, 5),
        *ring(300, 300, 400, 400, 2, 0),
        *ring(500, 300, 600, 400, 3, 0),
        *ring(700, 300, 800, 400, 3, 0),
        *ring(1000, 300, 1100, 400, 3, 0),
    ]
    return after_a_mover(10, [(20, RUN)], lines, [TAGGED._replace(floor=-8), ROOM])


def lift_as_door():
    lift = [turned(line) for line in ring(140, 10, 200, 130, 0, 2, special=1)]
    inputs = [(10, RUN), (1, USE), (160, IDLE)]
    return after_a_mover(3, inputs, [cross_line(80, 10, 5), *lift], [TAGGED._replace(floor=100)])


def blocked_doors():
    """On the second level, over the items of the first. What lies where varies with its size."""
    first = leaving([*skipping(4), (1070, IDLE)], things=[(70, 70, 2014)] * 80)
    closing = ROOM._replace(ceiling=64, special=10)
    for starts in range(33):
        second = hall(WAIT, room=closing, lump="MAP02", things=[(40, 200, 2)] * starts)
        yield replace(first, files=(*first.files, *second.files))


def short_par():
    """Map 33's par time is the start of a message. Emptied, that leaves the last one's letters."""
    patch = "".join(text("Gamma correction OFF", new) for new in ("AAA", ""))
    case = leaving([(200, IDLE), (3, USE), (20, IDLE)], lump="MAP33", map=33, patch=patch)
    return replace(case, files=(*case.files, *hall(WAIT, lump="MAP34").files))


def many_special_lines():
    """The overrun shrinks the box to a point near (448, 448), and these lines go through that."""
    lines = [MapLine(10, 10, 490, 490, 0, 0, TWO_SIDED, 92, 9)] * 200
    order = [*range(4, 12), 203, 12, 13, 202, *range(14, 202)]
    blockmap = struct.pack(f"<{len(order) + 22}h", 0, 0, 4, 4, *[20] * 16, 0, *order, -1)
    case = hall([(5, RUN)], lines, things=[(448, 448, 1)])
    return with_lump(case, "BLOCKMAP", lambda _: blockmap)


def wall_after_a_missing_line():
    """Line 32767 lies in memory that is still blank, so Chocolate Doom goes on to the wall."""
    blockmap = struct.pack("<24h", 0, 0, 4, 4, *[20] * 16, 0, 32767, 4, -1)
    case = hall([(30, RUN)], [MapLine(100, 130, 100, 10, 0)])
    return with_lump(case, "BLOCKMAP", lambda _: blockmap)


def past_the_last_line():
    """The last sector has few lines, and its neighbour many."""
    box = ring(300, 300, 400, 400, 1, 0)
    return hall([(30, RUN)], [cross_line(100, 37, 5), *box], [TAGGED._replace(floor=-8)])


def starts_overrun():
    inputs = [(20, IDLE), (6, FIRE), *DIE_AND_RETURN]
    things = [*candles(146), (40, 200, 2)]
    patch = "Misc 0\nInitial Health = 30\n"
    return hall(inputs, things=things, room=SLIME, patch=patch, in_game=TWO_PLAYERS)


def body_removed_again():
    stem = Path(__file__).parents[1] / "cases" / "engine" / "body-removed-again"
    return load_case(f"{stem}.lmp", tiny_iwad(), [f"{stem}.wad"], [f"{stem}.deh"])


def body_under_a_door():
    """The body is the last thinker, and is removed when hurt. A door and a puff take its place."""
    patch = "Thing 1\nInjury frame = 0\n"
    room = TAGGED._replace(special=7)
    things = [(900, 300, 34), (40, 120, 1)]
    return hall(SHOOT, [cross_line(200, 46, 5)], things=things, room=room, patch=patch)


def model_behind_a_missing_side():
    """The search goes on through the heap's own header, and finds what the engine gave up on."""
    lines = [cross_line(100, 37, 5), without_back(350, 310)._replace(front=1)]
    sectors = [TAGGED._replace(floor=8, floor_flat="CEIL3_5")]
    return hall([(30, RUN)], [*lines, *ring(300, 300, 400, 400, 1, 0)], sectors)


def shots_through_a_missing_side():
    """An address stops the shot or not, by chance. The engine's stale height does each in turn."""
    for wires in [], [cross_line(15, 0)]:
        yield hall(SHOOT, [without_back(100, 40), *wires], things=candles(135))


def shotgun_of_type_4():
    """A limit of bullets far below 0 is not brought up to `attackdown`, and then caps a clip."""
    patch = "Weapon 2\nAmmo type = 4\n\nAmmo 0\nMax ammo = -2000000000\n"
    return hall([(30, RUN)], things=[(150, 70, 2001), (250, 70, 2007)], patch=patch)


def endless_screaming():
    patch = pointer(807, 780) + "Frame 807\nDuration = 0\nNext frame = 807\n"
    return hall(WAIT, things=[BARREL], patch=patch)


def changing_to_no_weapon():
    return hall(SHOOT, patch="Weapon 1\nShooting frame = 11\n")


# The name of the event, what it touches, and the case.
GARBAGE = [
    ("lift-bottom", "sector 2", blocked_platform),
    ("floor-special", "sector 2", floor_without_model),
    ("door-top", "sector 0", blocked_doors),
    ("lift-as-door", "sector 2", lift_as_door),
    ("missing-side", "sector 1", model_behind_a_missing_side),
    ("sector-lines-overrun", "sector 1", past_the_last_line),
    ("par-time", "player 0", short_par),
    ("map-title", EVERYTHING, lambda: hall(WAIT, lump="E6M1", episode=6)),
    ("garbage-opening", "thing 0", shots_through_a_missing_side),
    ("garbage-starts", "player 0", starts_overrun),
    ("overwritten-thing", "player 0", body_under_a_door),
    ("overwritten-thing", "thing 14", body_removed_again),
    ("ammo-overrun", "player 0", shotgun_of_type_4),
    ("ammo-overrun", EVERYTHING, lambda: hall(SHOOT, patch="Weapon 1\nAmmo type = -1\n")),
    ("intercepts-overflow", EVERYTHING, "deviations/intercepts_400"),
    ("spechit-overflow", EVERYTHING, many_special_lines),
    (
        "boss-targets-overflow",
        EVERYTHING,
        lambda: hall([(15, IDLE)], things=[BOSS_EYE, *[(900 + n, 50, 87) for n in range(900)]]),
    ),
    ("blockmap-overrun", EVERYTHING, wall_after_a_missing_line),
    ("endless-cell", EVERYTHING, "engine/ring_of_things"),
    ("unknown-state", EVERYTHING, lambda: hall(SHOOT, patch="Frame 13\nNext frame = 99999999\n")),
    ("unknown-weapon", EVERYTHING, changing_to_no_weapon),
    ("misplaced-action", EVERYTHING, lambda: hall(SHOOT, patch=pointer(14, 176))),
    ("out-of-memory", EVERYTHING, endless_screaming),
    ("stack-overflow", EVERYTHING, lambda: hall(SHOOT, patch=pointer(13, 16))),
]


@pytest.fixture(scope="module")
def hasty(chocolate):
    """Chocolate Doom, given up on soon. It is only for the cases on which it hangs."""
    port = PortTarget.open("chocolate", os.environ.get("TICDIFF_RUNNER", "auto"), timeout=1.5)
    with contextlib.closing(port):
        yield port


def variants(source, load):
    made = load(source) if isinstance(source, str) else source()
    return [made] if isinstance(made, Case) else made


def first_difference(ours, theirs):
    """The first tic on which two traces differ, or that only one of them has."""
    mine, others = ours.rows.rows(), theirs.rows.rows()
    length = min(len(mine), len(others))
    unequal = np.flatnonzero((mine[:length] != others[:length]).any(axis=1))
    if len(unequal):
        return int(mine[unequal[0], 0])
    return (
        None if ours.ending is theirs.ending is Ending.FINISHED else min(ours.tics, theirs.tics) + 1
    )


def differing_objects(ours, theirs, tic):
    found = set()
    for word, table in (("player", "rows"), ("thing", "things"), ("sector", "sectors")):
        tables = [getattr(trace, table) for trace in (ours, theirs)]
        plain = [n for n, name in enumerate(tables[0].columns) if not re.search(r"_v\d+$", name)]
        mine, others = (
            {tuple(row) for row in it.rows()[:, plain].tolist() if row[0] == tic} for it in tables
        )
        found |= {f"{word} {row[1]}" for row in mine ^ others}
    return found


@pytest.mark.parametrize(("name", "message", "source"), ABORTS, ids=[it[0] for it in ABORTS])
def test_chocolate_doom_stops_on_the_tic_of_an_abort(request, load, engine, name, message, source):
    (case,) = variants(source, load)
    port = request.getfixturevalue("hasty" if message == HANG else "chocolate")
    ours, theirs = engine.play(case), port.play(case)
    assert [(it.name, it.tic, it.aborts) for it in ours.events] == [(name, theirs.tics + 1, True)]
    assert message in theirs.message
    np.testing.assert_array_equal(ours.rows.rows(), theirs.rows.rows())


@pytest.mark.parametrize(("name", "touched", "source"), GARBAGE, ids=[it[0] for it in GARBAGE])
def test_chocolate_doom_differs_only_from_an_event_on_and_where_it_touched(
    request, load, engine, name, touched, source
):
    port = request.getfixturevalue("hasty" if name == "endless-cell" else "chocolate")
    for case in variants(source, load):
        ours, theirs = engine.play(case), port.play(case)
        if (tic := first_difference(ours, theirs)) is not None:
            break
    else:
        pytest.fail("the garbage never shows")
    event = ours.events[0]
    assert (event.name, event.aborts) == (name, False)
    assert event.tic <= tic
    assert touched in event.touched
    if touched != EVERYTHING and theirs.tics >= tic:
        detailed = (target.play(case, detail=range(tic, tic + 1)) for target in (engine, port))
        assert differing_objects(*detailed, tic).intersection(event.touched)


def test_each_object_has_its_own_event_once(engine):
    boxes = [
        *ring(300, 300, 400, 400, 1, 0),
        *ring(500, 300, 600, 400, 2, 0),
        *ring(700, 300, 800, 400, 3, 0),
    ]
    sectors = [TAGGED._replace(floor=-8), TAGGED._replace(floor=-16), ROOM]
    lines = [
        cross_line(100, 84, 5),
        cross_line(150, 84, 5),
        *boxes,
        *ring(900, 300, 990, 400, 3, 0),
        *ring(1100, 300, 1200, 400, 3, 0),
        *ring(1300, 300, 1400, 400, 3, 0),
    ]
    events = engine.play(hall([(30, RUN)], lines, sectors)).events
    assert [(it.name, it.touched) for it in events] == [
        ("floor-special", ("sector 1",)),
        ("floor-special", ("sector 2",)),
    ]


def test_a_thing_has_the_same_number_with_and_without_detail(engine):
    case = body_under_a_door()
    assert engine.play(case).events == engine.play(case, detail=range(1)).events


def events_raised(by_later_rules):
    engine = Path(ticdiff.engine.__file__).parent
    sources = [
        path.read_text()
        for path in engine.rglob("*.py")
        if bool(re.search("boom|mbf", str(path.relative_to(engine)))) == by_later_rules
    ]
    pattern = r'(VanillaAbortError|WildMemoryError|undefined\w*)\(\s*"([a-z-]+)"'
    return re.findall(pattern, "".join(sources))


def test_every_event_has_a_case():
    """The cases of those that only later rules have are in test_boom.py."""
    calls = events_raised(by_later_rules=False)
    later = {name for _, name in events_raised(by_later_rules=True)}
    new = {"untagged-scroller", "stale-player", "fog-angle"}
    assert later - {name for _, name in calls} == new
    assert {name for call, name in calls if call == "VanillaAbortError"} == {it[0] for it in ABORTS}
    assert {name for call, name in calls if call != "VanillaAbortError"} == {
        it[0] for it in GARBAGE
    }
