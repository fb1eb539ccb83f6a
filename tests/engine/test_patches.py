"""Patches whose result is determined, however odd: the engine must play them as Chocolate Doom."""

from dataclasses import replace

import pytest

from drawing import drawn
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
from ticdiff.engine.core.definitions import Definitions
from ticdiff.engine.state.thing import Thing
from ticdiff.formats.dehacked import Change, parse_dehacked
from ticdiff.formats.version import map_name
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import MapLine
from ticdiff.generate.patches.common import draw_patch
from ticdiff.targets.engine_setup import new_game

pytestmark = pytest.mark.differential

PISTOL_SHOT, BARREL_IDLE = 14, 807
FRAME_WITH = {state.action.removeprefix("A_"): state.number for state in Definitions().states}


@pytest.mark.parametrize(
    "name",
    [
        "stale-target",
        "sky-renamed",
        "frame-966",
        "exit-on-weapon",
        "map-renamed",
        "deep-chain",
        "body-reused",
        "ammo-type-6",
    ],
)
def test_a_case_that_once_differed_agrees(cases, load, follows_chocolate, name):
    patch = cases / "engine" / f"{name}.deh"
    case = replace(load(f"engine/{name}"), deh=patch.read_bytes() if patch.exists() else None)
    assert not follows_chocolate(case).events


@pytest.mark.parametrize(
    "action",
    [
        "KeenDie",
        "BrainExplode",
        "BFGSpray",
        "Tracer",
        "SpawnFly",
        "TroopAttack",
        "Fire",
        "Fall",
        "XScream",
    ],
)
def test_a_things_action_on_a_weapon_reads_the_player(follows_chocolate, action):
    door = ring(300, 300, 400, 400, 1, 0)
    case = hall(
        [(22, IDLE), (40, FIRE)],
        door,
        [ROOM._replace(ceiling=0, tag=666)],
        patch=pointer(PISTOL_SHOT, FRAME_WITH[action]),
    )
    assert not follows_chocolate(case).events


def test_a_weapon_explodes_near_the_origin_and_reaches_nobody(follows_chocolate):
    case = hall([(30, RUN), (20, FIRE)], patch=pointer(PISTOL_SHOT, FRAME_WITH["Explode"]))
    assert not follows_chocolate(case).events


@pytest.mark.parametrize("action", ["ReFire", "CheckReload", "BFGsound"])
def test_a_weapons_action_on_a_thing_may_do_nothing(follows_chocolate, action):
    case = hall(
        [(30, IDLE)], things=[(150, 70, 2035)], patch=pointer(BARREL_IDLE, FRAME_WITH[action])
    )
    assert not follows_chocolate(case).events


@pytest.mark.parametrize("ammo", [4, 7, 8, 9, 11, 12, 13, 14, 18, 19, 22, 28, 29, 30, 34, 35, 36])
def test_ammunition_past_the_table_is_another_field(follows_chocolate, ammo):
    """The pistol's ready frame fires without asking whether there is any."""
    patch = f"Weapon 1\nAmmo type = {ammo}\nBobbing frame = 13\n\nFrame 15\nNext frame = 13\n"
    assert not follows_chocolate(hall([(30, IDLE), (15, USE), (15, FIRE)], patch=patch)).events


@pytest.mark.parametrize("ammo", [10, 15, 20, 21, 23, 24, 25, 31, 37, 39])
def test_ammunition_in_a_word_that_is_zero_has_run_out(follows_chocolate, ammo):
    assert not follows_chocolate(hall(SHOOT, patch=f"Weapon 1\nAmmo type = {ammo}\n")).events


@pytest.mark.parametrize("earlier_bodies", [0, 1])
def test_a_first_body_is_never_reused_but_a_later_one_is(follows_chocolate, earlier_bodies):
    starts = [(40, 200, 1)] * earlier_bodies
    case = hall(
        SHOOT, things=starts, room=ROOM._replace(special=7), patch="Thing 1\nInjury frame = 0\n"
    )
    trace = follows_chocolate(case)
    assert ("rare:reused-thing" in trace.reached) == bool(earlier_bodies)
    assert not trace.events


def test_a_thousand_refires_run_inside_each_other(follows_chocolate):
    frames = "".join(f"Frame {number}\nDuration = 0\n\n" for number in (13, 14, 15))
    patch = frames + pointer(14, 61) + "Thing 34\nBits = 4624\n\nMisc 0\nInitial Bullets = 1000\n"
    assert not follows_chocolate(hall([(20, IDLE), (3, FIRE)], patch=patch)).events


@pytest.mark.parametrize("pause", [20, 60])
def test_a_floor_rises_by_the_texture_that_a_switch_shows_now(follows_chocolate, pause):
    button = MapLine(
        300, 10, 300, 130, 1, 0, TWO_SIDED, 46, 9, front_textures=("-", "SW1BRCOM", "-")
    )
    tall = {"front_textures": ("-", "SKY1", "-"), "back_textures": ("-", "SKY1", "-")}
    edges = [
        MapLine(300, 130, 400, 70, 1, 0, TWO_SIDED, **tall),
        MapLine(400, 70, 300, 10, 1, 0, TWO_SIDED, **tall),
    ]
    lines = [cross_line(60, 30, 5), button._replace(back_textures=tall["back_textures"]), *edges]
    inputs = [(20, IDLE), (5, FIRE), (pause, IDLE), (8, RUN), (40, IDLE)]
    case = hall(inputs, lines, [ROOM._replace(tag=5)], patch=text("SW2BRCOM", "STEP1"))
    assert "line:46" in follows_chocolate(case).reached


@pytest.mark.parametrize(
    ("new", "lump"),
    [
        ("map%d", "MAP1"),
        ("map%.2i", "MAP01"),
        ("map07", "MAP07"),
        ("map%s", "MAP01"),
        ("m%i%i", "MAP01"),
    ],
)
def test_the_first_map_is_the_lump_that_a_patch_names(follows_chocolate, new, lump):
    assert map_name(tiny_iwad(), 1, 1, [Change("text", 0, "map0%i", 0, new)]) == lump
    assert not follows_chocolate(hall([(30, RUN)], lump=lump, patch=text("map0%i", new))).events


def test_the_last_sound_number_is_one_past_the_table(follows_chocolate):
    case = hall(SHOOT, things=[(300, 70, 3001, 180)], patch="Thing 12\nAlert sound = 109\n")
    assert "monster:imp" in follows_chocolate(case).reached


@pytest.mark.parametrize("across", [0, 64])
def test_a_line_whose_length_is_the_lowest_integer_is_played(follows_chocolate, across):
    far = MapLine(200, -16384, 200 + across, 16384, 0, 0, TWO_SIDED)
    assert not follows_chocolate(hall([(20, IDLE), (10, FIRE), (30, RUN)], [far])).events


def test_a_thing_that_becomes_another_keeps_only_its_places():
    game = new_game(hall([(1, IDLE)]))
    game.start()
    (old,) = game.world.things()
    new = Thing(old.sector, old.info, old.state)
    public = [name for name in dir(new) if name[0] != "_" and name != "boom"]
    names = [name for name in public if not callable(getattr(new, name))]
    for number, name in enumerate(names, 1000):
        if type(getattr(new, name)) is int:
            setattr(new, name, number)
    new.removed = True
    new.target = new.tracer = new.next_in_cell = new.previous_in_cell = old
    old.become(new)
    kept = [name for name in names if getattr(old, name) != getattr(new, name)]
    assert kept == ["address", "link_number", "place"]


@pytest.fixture(scope="module")
def generated():
    return [parse_dehacked(it, "patch") for it in drawn(lambda draw: draw_patch(draw, []), 2000)]


@pytest.mark.parametrize(
    "is_of_kind",
    [
        lambda it: it.section == "text" and it.field == "F_SKY1",
        lambda it: it.section == "text" and it.field.startswith("map"),
        lambda it: it[:2] == ("frame", 966) and it.field != "duration",
        lambda it: it.field == "ammo type" and it.value > 7,
        lambda it: it.section == "pointer" and it.number < 90 <= it.value,
        lambda it: it[:4] == ("thing", 1, "death frame", 0),
    ],
    ids=["sky", "map", "frame-966", "ammunition", "misplaced-action", "removed-body"],
)
def test_the_generator_writes_each_odd_kind(generated, is_of_kind):
    assert any(is_of_kind(change) for patch in generated for change in patch)


def test_a_generated_patch_names_only_maps_that_exist(generated):
    """A case whose first map is missing is bad input, which would end a campaign."""
    iwad, levels = tiny_iwad(), range(1, 33)
    named = {map_name(iwad, 1, level, patch) for patch in generated for level in levels}
    assert named == {map_name(iwad, 1, level) for level in levels}
