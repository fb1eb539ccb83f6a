"""The columns of a level's totals and its floors' flats, in both ports and the engine."""

from dataclasses import replace

import pytest

from ticdiff.case import Case
from ticdiff.formats.demo import Demo, Ticcmd, pack_ticcmds
from ticdiff.formats.level import MapSector, MapThing
from ticdiff.formats.wad import pack_wad, parse_wad
from ticdiff.generate.levels.editable_map import EditableMap, MapLine, pack_maps

IDLE, WALK, USE = Ticcmd(), Ticcmd(forward=25), Ticcmd(buttons=2)
IMP, LOST_SOUL, PAIN_ELEMENTAL, HEALTH_BONUS, BLUE_KEY = 3001, 3006, 71, 2014, 5
DOOR, LOWER_AND_CHANGE, SECRET = 1, 37, 9
TOTALS = ["total_kills", "total_items", "total_secrets"]
PIXELS = bytes(4096)


def fold(values):
    digest = 2166136261
    for value in values:
        digest = (digest ^ value) * 16777619 % 2**32
        digest ^= digest >> 15
    return digest


@pytest.fixture
def everyone(local_ports, engine):
    return [*local_ports.values(), engine]


@pytest.fixture
def ledge(freedoom2):
    """The player faces a ledge, whose edge is a door line. A step forward lowers and changes it."""

    def make(inputs, flat="FLAT14"):
        lines = (
            *(MapLine(0, 0, 0, 128, 0), MapLine(0, 128, 160, 128, 0), MapLine(160, 0, 0, 0, 0)),
            *(
                MapLine(160, 128, 256, 128, 1),
                MapLine(256, 128, 256, 0, 1),
                MapLine(256, 0, 160, 0, 1),
            ),
            MapLine(160, 128, 160, 0, 0, special=DOOR).opened(1),
            MapLine(110, 128, 110, 0, 0, special=LOWER_AND_CHANGE, tag=1).opened(0),
        )
        sectors = (
            MapSector(0, 200, "FLOOR4_8", "CEIL3_5", 160, 0, 0),
            MapSector(60, 200, flat, "CEIL3_5", 160, 0, 1),
        )
        pwad = pack_maps({"MAP01": EditableMap(lines, sectors, (MapThing(105, 64, 0, 1, 7),))})
        body = pack_ticcmds([cmd for tics, cmd in inputs for _ in range(tics)], False)
        return Case(freedoom2, Demo(body=body), (pwad,))

    return make


@pytest.fixture
def assert_flats(frame):
    """On a case's last tic, the sectors have the flats of these names."""

    def check(target, case, *names):
        trace = target.play(case, detail=range(case.demo.tics, case.demo.tics + 1))
        flats = [fold(name.encode()) for name in names]
        assert frame(trace.sectors).flat.tolist() == flats, target.name
        assert frame(trace.rows).flats_v1.iloc[-1] == fold(flats), target.name

    return check


def with_lumps(case, lumps):
    return replace(case, files=(parse_wad(pack_wad(lumps), "art.wad"), *case.files))


def test_totals_count_what_the_level_began_with(everyone, room, frame):
    """Lost souls are no kills and keys no items. Taking an item or a secret changes no total."""
    things = [(64, 64, IMP), (64, 200, LOST_SOUL), (200, 400, PAIN_ELEMENTAL), (64, 400, BLUE_KEY)]
    case = room([(5, WALK)], [*things, *[(480, 64, HEALTH_BONUS)] * 3], special=SECRET)
    for target in everyone:
        rows = frame(target.play(case).rows)
        assert rows[TOTALS].drop_duplicates().to_numpy().tolist() == [[2, 3, 1]], target.name
        assert rows[["items", "secrets"]].iloc[-1].tolist() == [3, 1]


def test_totals_last_through_the_intermission_and_start_again(everyone, room, frame):
    case = room([(2, IDLE), (2, USE)] * 15, [(64, 64, IMP)], maps=("MAP01", "MAP02"))
    for target in everyone:
        rows = frame(target.play(case).rows)
        # The third map is Freedoom's own.
        assert set(zip(rows["map"], rows.total_kills, strict=True)) == {(1, 1), (2, 1), (3, 73)}
        assert ((rows.flats_v1 == 0) == (rows.game_state != 0)).all()


def test_a_changed_flat_shows_on_the_tic_of_the_change(everyone, ledge, assert_flats, assert_same):
    case = ledge([(8, WALK), (80, IDLE)])
    for target in everyone:
        assert_flats(target, ledge([(8, WALK)]), "FLOOR4_8", "FLAT14")
        assert_flats(target, case, "FLOOR4_8", "FLOOR4_8")
        assert_same(target.play(case), everyone[0].play(case))


def test_letter_case_and_repeats_leave_a_flat_its_name(everyone, ledge, assert_flats):
    """The PWAD replaces one flat, which renumbers the others, and has its own twice."""
    names = ["FLOOR4_8", "OURFLAT", "OURFLAT"]
    lumps = [("FF_START", b""), *((name, PIXELS) for name in names), ("FF_END", b"")]
    case = with_lumps(ledge([(1, IDLE)], "OURFLAT"), lumps)
    spellings = (b"ourflat\0", b"OurFlat\0")
    files = [
        parse_wad(wad.data.replace(b"OURFLAT\0", spelling), wad.name)
        for wad, spelling in zip(case.files, spellings, strict=True)
    ]
    assert all(new.data != old.data for new, old in zip(files, case.files, strict=True))
    for target in everyone:
        assert_flats(target, replace(case, files=tuple(files)), "FLOOR4_8", "OURFLAT")


@pytest.mark.parametrize("name", ["LOOSE", "PLAYPAL", "F_END"])
def test_any_lump_is_a_flat_to_vanilla(local_ports, engine, ledge, assert_flats, name):
    case = with_lumps(ledge([(1, IDLE)], name), [("LOOSE", PIXELS)])
    for target in local_ports["chocolate"], engine:
        assert_flats(target, case, "FLOOR4_8", name)


def test_flat_number_minus_one_has_no_name(local_ports, engine, ledge, assert_flats):
    """A map can name the marker, and a door line writes its direction over a floor's new flat."""
    for case in ledge([(1, IDLE)], "F_START"), ledge([(8, WALK), (2, USE), (80, IDLE)]):
        for target in local_ports["chocolate"], engine:
            assert_flats(target, case, "FLOOR4_8", "")


@pytest.mark.parametrize(("presses", "name"), [(2, "BLOOD1"), (3, "")])
def test_each_press_reverses_the_flat(local_ports, engine, ledge, assert_flats, presses, name):
    """BLOOD1 is Freedoom's flat number 1."""
    case = ledge([(8, WALK), *[(2, USE), (2, IDLE)] * presses, (80, IDLE)])
    for target in local_ports["chocolate"], engine:
        assert_flats(target, case, "FLOOR4_8", name)


@pytest.mark.parametrize("closed", [True, False])
def test_merged_flats_renumber_the_rest(local_ports, engine, ledge, assert_flats, closed):
    """Two PWADs take Freedoom's first three flats to the end."""
    case = ledge([(8, WALK), *[(2, USE), (2, IDLE)] * 2, (80, IDLE)])
    for names in ["BLOOD3"], ["BLOOD1", "BLOOD2"]:
        flats = [(name, PIXELS) for name in names]
        case = with_lumps(case, [("FF_START", b""), *flats, *[("F_END", b"")] * closed])
    for target in local_ports["chocolate"], engine:
        assert_flats(target, case, "FLOOR4_8", "CEIL1_2")


def test_an_overrunning_donut_lays_flat_22(everyone, load, freedoom2, assert_flats):
    case = load("ports/donut_null_sector")
    body = case.demo.body + pack_ticcmds([IDLE] * 200, False)
    case = replace(case, demo=replace(case.demo, body=body))
    laid = freedoom2.lumps[freedoom2.index["F_START"] + 1 + 22].name
    for target in everyone:
        assert_flats(target, case, laid, "FLOOR4_8")
