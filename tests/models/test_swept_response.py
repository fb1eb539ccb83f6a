"""What a swept thing does when it meets something. Chocolate Doom shows what vanilla does there."""

from dataclasses import replace

import pytest

from models import rooms
from models.rooms import case_of, corridor, player_in, room, sector, square, thing, things_in
from ticdiff.engine.combat.damage import hurt
from ticdiff.engine.core import kinds
from ticdiff.formats.demo import Ticcmd
from ticdiff.generate.levels.editable_map import EditableMap, MapLine
from ticdiff.targets.registry import open_target

pytestmark = pytest.mark.differential

SWEPT = open_target("swept")
RUN, BACK, WAIT, FIRE = Ticcmd(50), Ticcmd(-50), Ticcmd(), Ticcmd(buttons=1)


def test_a_box_ends_flush_with_a_wall_and_slides_along_it(freedoom2):
    case = case_of(freedoom2, room(square(2048), thing(rooms.PLAYER, 2000, 0, 45)), [RUN] * 60)
    end = player_in(SWEPT, case).iloc[-1]
    assert (end.x, end.momx) == (2032, 0)
    free = case_of(freedoom2, room(square(2048), thing(rooms.PLAYER, 0, 0, 45)), [RUN] * 60)
    assert end.y == player_in(SWEPT, free).y.iloc[-1]


def test_a_slanted_wall_keeps_the_part_of_the_move_that_runs_along_it(freedoom2):
    corners = [(-400, -200), (-400, 2000), (4000, 2000)]
    case = case_of(freedoom2, room(corners, thing(rooms.PLAYER, -100, 0)), [RUN] * 120)
    rows = player_in(SWEPT, case)
    dx, dy = rows[["x", "y"]].diff().iloc[-1]
    assert dy / dx == pytest.approx(1 / 2, abs=1e-4)
    # Running speed is 16.67, and the wall's cosine squared is 4/5.
    assert dx == pytest.approx(16.666 * 4 / 5, abs=0.01)


@pytest.mark.parametrize("spread", [20, 300, 700])
def test_hitting_one_wall_twice_in_a_sharp_corner_is_a_stop(freedoom2, spread):
    corners = [(-1000, -spread * 2), (-1000, spread * 2), (600, 0)]
    case = case_of(freedoom2, room(corners, thing(rooms.PLAYER, -960, 3)), [RUN] * 200)
    rest = player_in(SWEPT, case).iloc[-10:]
    assert not rest[["momx", "momy"]].any(axis=None)
    assert rest.x.tolist() == pytest.approx([600 - 16 - 16 * 1600 / (spread * 2)] * 10, abs=0.01)


@pytest.mark.parametrize("order", [1, -1])
def test_a_seam_in_a_flat_wall_does_not_catch_a_box(freedoom2, order):
    # The line between two high blocks ends flush with their face. The box's corner is on that end.
    lines = [
        *(
            MapLine(-200, 0, -200, 200, 0),
            MapLine(-200, 200, 400, 200, 0),
            MapLine(400, 200, 400, 0, 0),
        ),
        *(MapLine(0, 0, -200, 0, 0).opened(1), MapLine(400, 0, 0, 0, 0).opened(2)),
        MapLine(0, 0, 0, -64, 1).opened(2),
        *(MapLine(0, -64, -200, -64, 1), MapLine(-200, -64, -200, 0, 1)),
        *(MapLine(400, 0, 400, -64, 2), MapLine(400, -64, 0, -64, 2)),
    ]
    sectors = (sector(), sector(64), sector(96))
    blocks = EditableMap(tuple(lines[::order]), sectors, (thing(rooms.PLAYER, -16, 16, 315),))
    rows = player_in(SWEPT, case_of(freedoom2, blocks, [RUN] * 10))
    assert (rows.y == 16).all()
    assert rows.x.iloc[0] > -15


def test_a_box_slides_along_the_side_of_a_thing(freedoom2):
    things = thing(rooms.PLAYER, -40, -25, 45), thing(rooms.PILLAR, 0, 0)
    rows = player_in(SWEPT, case_of(freedoom2, room(square(512), *things), [RUN] * 30))
    beside = rows[(rows.y > 0) & (rows.y < 32)]
    assert set(beside.x) == {-32}
    assert rows.x.iloc[-1] > 0


def test_a_player_walks_under_a_hanging_body(freedoom2, chocolate):
    things = thing(rooms.PLAYER, -100, 0), thing(rooms.HANGING_LEG, 0, 0)
    high = case_of(freedoom2, room(square(512), *things), [RUN] * 40)
    low = case_of(freedoom2, room(square(512), *things, ceiling=100), [RUN] * 40)
    assert player_in(chocolate, high).x.max() <= -32
    assert player_in(SWEPT, high).x.max() > 200
    assert player_in(SWEPT, low).x.max() == -32


def test_a_player_walks_under_a_cacodemon_and_it_flies_on(freedoom2, chocolate):
    things = thing(rooms.PLAYER, 0, 0), thing(rooms.CACODEMON, 440, 0, 180)
    hall = corridor([-200, 400, 480], [sector(0, 400), sector(200, 400)], *things, half_width=40)
    case = case_of(freedoom2, hall, [FIRE] * 20 + [RUN] * 60)

    def overlapping(target):
        rows = things_in(target, case)
        player, monster = (rows[rows.thing == number].set_index("tic") for number in (0, 1))
        return monster[(player.x - monster.x).abs() < 16 + 31]

    assert overlapping(chocolate).empty
    assert overlapping(SWEPT).x.nunique() > 2


@pytest.mark.parametrize("dies", [False, True])
def test_a_player_rests_on_a_barrel_while_both_are_solid(freedoom2, dies):
    things = thing(rooms.PLAYER, -20, 0), thing(rooms.BARREL, 30, 0), thing(rooms.BARREL, 70, 0)
    pit = corridor([-100, 0, 200], [sector(64), sector(0)], *things)
    case = case_of(freedoom2, pit, [Ticcmd(25)] * 5 + [WAIT] * 80)
    playback = SWEPT.playback(case)
    playback.game.start()
    playback.run_to(70)
    world = playback.game.world
    player, *barrels = world.things()
    assert (player.z >> 16, player.momx) == (42, 0)
    if dies:
        hurt(world, player, None, None, 100)
    else:
        for barrel in barrels:
            world.remove(barrel)
    playback.run_to(72)
    assert 0 < player.z >> 16 < 42
    playback.run_to(85)
    assert player.z == 0


def test_a_start_stuck_in_a_wall_can_leave_but_not_go_deeper(freedoom2, chocolate):
    stuck = room(square(256), thing(rooms.PLAYER, -254, 0))
    leaving, pushing = (case_of(freedoom2, stuck, [Ticcmd(speed)] * 40) for speed in (25, -25))
    assert set(player_in(chocolate, leaving).x) == {-254}
    assert player_in(SWEPT, leaving).x.iloc[-1] > -100
    assert set(player_in(SWEPT, pushing).x) == {-254}


def test_two_things_stuck_together_can_part(freedoom2, chocolate):
    stuck = room(square(256), thing(rooms.PLAYER, 10, 0), thing(rooms.PILLAR, 0, 0))
    leaving, pushing = (case_of(freedoom2, stuck, [move] * 20) for move in (RUN, BACK))
    assert set(player_in(chocolate, leaving).x) == {10}
    assert player_in(SWEPT, leaving).x.iloc[-1] > 100
    assert set(player_in(SWEPT, pushing).x) == {10}


def test_a_wall_lets_a_player_in_from_the_void(freedoom2, chocolate):
    case = case_of(freedoom2, room(square(256), thing(rooms.PLAYER, -300, 0)), [Ticcmd(25)] * 60)
    assert player_in(chocolate, case).x.max() < -256
    assert player_in(SWEPT, case).x.max() > 0


def test_a_crushed_corpse_with_no_radius_is_stopped_by_a_wall(freedoom2):
    case = case_of(freedoom2, room(square(256), thing(rooms.PLAYER, 200, 0)), [WAIT] * 20)
    playback = SWEPT.playback(case)
    playback.game.start()
    (body,) = playback.game.world.things()
    body.radius, body.momx = 0, 20 << 16
    playback.run_to(20)
    assert body.x == (256 << 16) - 1


def stairs(depth, rise, *things):
    xs = [-300, *range(0, 4 * depth, depth), 4 * depth + 400]
    return corridor(xs, [sector(rise * step, 400) for step in range(5)], *things)


@pytest.mark.parametrize("depth", [8, 16, 32, 64])
@pytest.mark.parametrize("rise", [16, 24, 25])
def test_a_walking_player_climbs_the_same_stairs_as_in_vanilla(freedoom2, chocolate, depth, rise):
    case = case_of(freedoom2, stairs(depth, rise, thing(rooms.PLAYER, -40, 0)), [Ticcmd(25)] * 90)
    top = player_in(chocolate, case).z.iloc[-1]
    assert top == (4 * rise if rise <= 24 else 0)
    assert player_in(SWEPT, case).z.iloc[-1] == top


@pytest.mark.parametrize(("depth", "climbs"), [(64, True), (56, False)])
def test_a_demon_climbs_only_steps_as_deep_as_it_is_wide(freedoom2, chocolate, depth, climbs):
    # On 56-unit steps its box spans two risers for 4 units. Vanilla's stride of 10 jumps that.
    things = thing(rooms.PLAYER, 500, 0), thing(rooms.DEMON, -100, 0)
    case = case_of(freedoom2, stairs(depth, 16, *things), [WAIT] * 400)
    heights = [things_in(it, case).query("thing == 1").z.max() for it in (chocolate, SWEPT)]
    assert heights == [64, 64 if climbs else 16]


def test_a_step_and_a_low_ceiling_block_together(freedoom2, chocolate):
    sectors = [sector(), sector(20, 256), sector(0, 256), sector(0, 60), sector()]
    hall = corridor([-200, 0, 40, 60, 100, 300], sectors, thing(rooms.PLAYER, -40, 0))
    case = case_of(freedoom2, hall, [Ticcmd(25)] * 60)
    assert 43 < player_in(chocolate, case).x.max() <= 44
    assert player_in(SWEPT, case).x.max() == 44


def test_an_item_that_the_box_only_sweeps_over_is_picked_up(freedoom2, chocolate):
    # The items lie along the path of one corner, which cuts each by less than a tic's move.
    items = [thing(rooms.HEALTH_BONUS, -n - 35, -n + 35) for n in range(0, 800, 100)]
    field = room(square(2048), thing(rooms.PLAYER, 400, 400, 225), *items)
    case = case_of(freedoom2, field, [RUN] * 130)
    assert player_in(chocolate, case)["items"].iloc[-1] < 8
    assert player_in(SWEPT, case)["items"].iloc[-1] == 8


@pytest.mark.parametrize("sky", [False, True])
def test_a_rocket_bursts_at_a_wall_but_not_at_the_sky(freedoom2, sky):
    things = thing(rooms.PLAYER, 0, 0), thing(rooms.ROCKET_LAUNCHER, 0, 0)
    yard = corridor([-100, 500, 600], [sector(sky=sky), sector(0, 8, sky=sky)], *things)
    case = case_of(freedoom2, yard, [RUN] + [WAIT] * 50 + [FIRE] + [WAIT] * 45)
    rocket = things_in(SWEPT, case).query(f"type == {kinds.ROCKET}")
    assert len(rocket) > 20
    assert set(rocket[rocket.momx == 0].x) == (set() if sky else {500 - 11})


def test_a_monster_opens_a_door_and_a_lift_carries_a_player(freedoom2):
    things = thing(rooms.PLAYER, 300, 0), thing(rooms.IMP, -100, 0)
    sectors = [sector(), sector(0, 0), sector(64, 256, tag=1), sector(64)]
    hall = corridor([-200, 0, 16, 200, 400], sectors, *things)
    specials = {0: (1, 0), 200: (88, 1)}
    lines = [
        line._replace(special=specials[line.x1][0], tag=specials[line.x1][1])
        if line.x1 == line.x2 and line.x1 in specials
        else line
        for line in hall.lines
    ]
    case = case_of(freedoom2, replace(hall, lines=tuple(lines)), [BACK] * 9 + [WAIT] * 300)
    playback = SWEPT.playback(case)
    playback.game.start()
    player, imp = playback.game.world.things()
    imp.target = player
    playback.game.world.set_state(imp, imp.info.see_state)
    heights = set()
    for _ in range(case.demo.tics):
        playback.step()
        heights.add(player.z >> 16)
    assert heights >= set(range(0, 65, 4))
    assert player.z >> 16 == 64
    assert imp.x > 0
