"""`explain` finds each trick from what the engine does, wherever the map lies."""

from dataclasses import replace

import pytest
from trick_starts import TRICK_BY_NAME, shifted_starts

from ticdiff.case import Case
from ticdiff.formats.demo import Demo, Ticcmd, pack_ticcmds
from ticdiff.formats.level import MapThing
from ticdiff.generate.feedback import CaseSource
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import read_map
from ticdiff.targets.python import EngineTarget
from ticdiff.tricks.catalogue import MAP, TRICKS, stored_case
from ticdiff.tricks.demo_explanation import find_tricks
from ticdiff.tricks.feedback_labels import label_tricks

PLAYER_2, ARCH_VILE, BARREL = 2, 64, 2035
FIRE = Ticcmd(buttons=1)
UNIT = 65536

each_trick = pytest.mark.parametrize("trick", TRICKS, ids=lambda trick: trick.name)


def named(case, name):
    return [occurrence for occurrence in find_tricks(case).occurrences if occurrence.trick == name]


def moved(case, by):
    """The map further north-east, with its nodes and blockmap built afresh."""
    old = read_map(case.files[0], MAP)
    lines = [
        it._replace(x1=it.x1 + by, y1=it.y1 + by, x2=it.x2 + by, y2=it.y2 + by) for it in old.lines
    ]
    new = replace(
        old,
        lines=tuple(lines),
        things=tuple(it._replace(x=it.x + by, y=it.y + by) for it in old.things),
        origin=(old.origin[0] + by, old.origin[1] + by),
        partitions=(),
        original=None,
    )
    return replace(case, files=(new.to_wad(),))


def in_a_hall(iwad, ticcmds, *things, **header):
    hall = read_map(stored_case("run", iwad).files[0], MAP)
    wad = replace(hall, things=(*hall.things, *things)).to_wad()
    return Case(iwad, Demo(body=pack_ticcmds(ticcmds), **header), (wad,))


@each_trick
@pytest.mark.parametrize("by", [0, 1000, -4321])
def test_a_trick_is_named_in_its_case_and_not_in_its_control(trick, by):
    iwad = tiny_iwad()
    unmoved = named(trick.case(iwad), trick.name)
    occurrences = named(moved(trick.case(iwad), by), trick.name)
    assert len(occurrences) == 1
    assert (occurrences[0].tic, occurrences[0].x) == (
        unmoved[0].tic,
        pytest.approx(unmoved[0].x + by),
    )
    assert not named(moved(trick.control(iwad), by), trick.name)


@pytest.mark.parametrize(
    ("stem", "name", "tic"),
    [
        # The tics are those of the ports' traces.
        ("skip-glide", "skip-glide", 27),
        ("squeeze-glide", "squeeze-glide", 234),
        ("squeeze-glide-aligned-control", "squeeze-glide", None),
        ("line-skip-west", "line-skip", 58),
        ("line-skip-north-wallrun", "line-skip", 42),
        ("line-skip-east-wallrun", "line-skip", 39),
        ("line-skip-north-fails", "line-skip", None),
        ("line-skip-east-fails", "line-skip", None),
        ("line-skip-north-wallrun-control", "line-skip", None),
        ("line-skip-east-wallrun-control", "line-skip", None),
        ("item-bump", "item-bump", 40),
        ("wallrun-east-control", "wallrun", None),
        ("thingrun", "wallrun", None),
        ("sr50", "sr40", None),
        ("sr40", "sr50", None),
        ("air-control", "air-control", 49),
        ("void-glide", "void-glide", 40),
        ("elastic-collision", "elastic-collision", 22),
        ("monster-door-thick-control", "monster-door", None),
        ("sleeping-sergeant-flat-control", "sleeping-sergeant", None),
        ("sleeping-sergeant-both-x-control", "sleeping-sergeant", None),
    ],
)
def test_a_hit_is_on_the_tic_of_the_trick(load, stem, name, tic):
    assert [occurrence.tic for occurrence in named(load(f"tricks/{stem}"), name)] == (
        [tic] if tic else []
    )


@pytest.mark.parametrize(
    ("stem", "name"),
    [
        ("wallrun-east", "wallrun"),
        ("momentum-preservation-fence", "momentum-preservation"),
        ("sleeping-sergeant-player-x", "sleeping-sergeant"),
    ],
)
def test_a_long_run_is_one_entry(load, stem, name):
    (occurrence,) = named(load(f"tricks/{stem}"), name)
    assert occurrence.last_tic - occurrence.tic > 60


@each_trick
def test_the_detector_and_the_test_of_success_agree_from_every_start(trick, engine):
    # These four can happen, for a moment or to no avail, without the case's goal being reached.
    lenient = trick.name in ("wallrun", "thingrun", "elastic-collision", "momentum-preservation")
    for case in shifted_starts(trick, tiny_iwad())[::3]:
        works, found = trick.works(case, engine.play(case)), bool(named(case, trick.name))
        assert found >= works if lenient else found == works, case.name


def test_an_item_that_the_player_goes_on_to_touch_is_not_bumped():
    case = TRICK_BY_NAME["item-bump"].case(tiny_iwad())
    game_map = read_map(case.files[0], MAP)
    start, item = game_map.things
    # The move that fails takes it, and the slide that follows would have.
    nearer = replace(game_map, things=(start, item._replace(y=-19)))
    case = replace(case, files=(nearer.to_wad(),))
    assert "item:health-bonus" in EngineTarget().play(case).reached
    assert not named(case, "item-bump")


def test_a_blast_is_listed_with_the_speed_that_it_gives(freedoom2, chocolate):
    case = in_a_hall(freedoom2, [Ticcmd()] * 20 + [FIRE] * 130, MapThing(90, 0, 0, BARREL, 7))
    (boost,) = named(case, "blast-boost")
    rows = chocolate.play(case).rows
    before, after = (
        dict(zip(rows.columns, it, strict=True)) for it in rows.rows()[boost.tic - 2 :][:2]
    )
    assert boost.gain == pytest.approx(abs(after["momx"] - before["momx"]) / UNIT, abs=0.001)
    assert boost.details["damage"] == before["health"] - after["health"]
    assert boost.thing_type == "barrel"


def test_an_arch_vile_jump_is_listed(freedoom2, chocolate):
    case = in_a_hall(freedoom2, [Ticcmd()] * 170, MapThing(600, 0, 180, ARCH_VILE, 7))
    rows = chocolate.play(case).rows
    momz = rows.rows()[:, rows.columns.index("momz")]
    jump = named(case, "arch-vile-jump")[0]
    assert (jump.tic, jump.gain) == ((momz > 0).argmax() + 1, momz.max() / UNIT)


def test_each_player_has_entries_of_their_own():
    ticcmds = [Ticcmd(50, 40), Ticcmd(50, 50, 256)] * 40
    second = MapThing(0, -200, 0, PLAYER_2, 7)
    case = in_a_hall(tiny_iwad(), ticcmds, second, in_game=(1, 1, 0, 0))
    assert {(it.trick, it.player, it.last_tic) for it in find_tricks(case).occurrences} == {
        ("sr40", 0, 40),
        ("sr50", 1, 40),
        ("impossible-input", 1, 40),
    }


def test_listening_changes_nothing_but_the_labels():
    source = CaseSource([tiny_iwad()], 5)
    plain, listening = EngineTarget(), label_tricks(EngineTarget())
    labels = set()
    for case in (source.draw() for _ in range(150)):
        expected, trace = plain.play(case), listening.play(case)
        assert trace.rows.packed(0, len(trace.rows)) == expected.rows.packed(0, len(expected.rows))
        assert trace.events == expected.events
        labels |= trace.reached - expected.reached
    assert labels >= {"trick:sr50", "trick:wallrun"}
    assert all(label.startswith("trick:") for label in labels)
