"""What a script can ask of a `Doom`."""

import copy
from xml.etree import ElementTree

import pytest

import ticdiff
from engine.halls import IDLE, ROOM, RUN, cross_line, hall, ring
from ticdiff import Doom, InputError, Ticcmd, load_case

UNIT = 65536


@pytest.fixture
def case():
    """An imp faces the player, and another stands behind a pillar."""
    pillar = [it.flipped() for it in ring(600, 200, 700, 400, 1, 0)]
    things = [(400, 70, 3001, 180), (760, 340, 3001, 180), (90, 300, 2014)]
    closed = ROOM._replace(ceiling=0, special=9, tag=7)
    return hall([(30, IDLE)], [*pillar, cross_line(100, 2, 7)], [closed], things)


@pytest.mark.differential
def test_the_monster_that_sees_the_player_is_the_one_that_wakes_in_the_port(case, chocolate):
    doom, untouched = Doom.from_case(case), Doom.from_case(case)
    imps = [it for it in doom.things if it.name == "imp"]
    seeing = [doom.sees(imp, doom.players[0]) for imp in imps]
    assert [doom.target_of(imp) for imp in imps] == [None, None]
    doom.play()
    untouched.play()
    things = chocolate.play(case, detail=range(30, 31)).things.frame().set_index("thing")
    assert [things.x[imp.thing] != imp.x for imp in imps] == seeing == [True, False]
    assert [doom.target_of(imp.thing) for imp in imps] == [doom.things[0], None]
    assert doom.state_hash() == untouched.state_hash()
    last = chocolate.play(case).frame().iloc[-1]
    assert doom.totals == (last.total_kills, last.total_items, last.total_secrets) == (2, 1, 1)


def test_lines_and_sectors_are_those_of_the_map_as_it_is_now(case):
    doom = Doom.from_case(case)
    assert doom.lines[0].back is None
    assert doom.lines[-1] == (8, 100 * UNIT, 10 * UNIT, 100 * UNIT, 130 * UNIT, 4, 2, 7, 0, 0)
    doom.run([RUN] * 20)
    assert doom.lines[-1].special == 0
    assert doom.sector_at(650 * UNIT, 300 * UNIT) == doom.sectors[1]
    assert doom.sectors[1].ceiling > 0


def test_a_thing_that_is_not_there_is_named(case):
    with pytest.raises(InputError, match="sees: there is no thing 99"):
        Doom.from_case(case).sees(0, 99)


def test_a_picture_is_an_svg_document_that_a_notebook_can_ask_for(case, tmp_path):
    doom = Doom.from_case(case)
    doom.picture(radius=100).save(tmp_path / "near.svg")
    whole, near = (
        ElementTree.fromstring(doom._repr_svg_()),
        ElementTree.parse(tmp_path / "near.svg"),
    )
    boxes = [it for it in whole.iter() if it.get("class", "").startswith("box")]
    assert len(boxes) == len(doom.things)
    assert ElementTree.tostring(near.getroot()) != ElementTree.tostring(whole)


def test_a_demos_ticcmds_play_it(freedoom2):
    case = load_case("DEMO1", freedoom2)
    played, run = Doom.from_case(case), Doom.from_case(case)
    played.play(200)
    run.run(case.ticcmds()[:200])
    assert copy.deepcopy(run).state_hash() == played.state_hash()
    with pytest.raises(InputError, match="no player 2"):
        case.ticcmds(2)


def test_a_short_tuple_is_a_ticcmd(case):
    by_tuple, by_name = Doom.from_case(case), Doom.from_case(case)
    by_tuple.step((50, 24))
    by_tuple.run([(50,), [0, 0, 256, 1]])
    by_name.run([Ticcmd(50, 24), Ticcmd(50), Ticcmd(turn=256, buttons=1)])
    assert by_tuple.demo() == by_name.demo()


@pytest.mark.parametrize(("name", "lump"), [("MAP07", "MAP07"), ("e2m3", "E2M3"), ("12", "MAP12")])
def test_a_map_can_be_named(freedoom1, name, lump):
    assert Doom(map=name).map_name == lump


@pytest.mark.parametrize(
    ("iwad", "name"),
    [
        ("freedoom2.wad", "E1M1"),
        ("freedoom1.wad", "MAP01"),
        ("freedoom1.wad", "E1M12"),
        (None, "hangar"),
    ],
)
def test_a_map_that_the_game_lacks_is_refused(freedoom1, iwad, name):
    with pytest.raises(InputError, match=f"(?i)map: .*{name}"):
        Doom(iwad, map=name)


def test_the_runner_comes_from_the_environment_unless_it_is_given(monkeypatch, local_ports):
    monkeypatch.setenv("TICDIFF_RUNNER", "bicycle")
    with pytest.raises(InputError, match="bicycle: no such runner"):
        ticdiff.open_target("chocolate")
    assert ticdiff.open_target("chocolate", "local").runner.name == "local"
