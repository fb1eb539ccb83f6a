"""The public `Doom` class."""

import copy
import pickle
import random
from dataclasses import replace

import pandas as pd
import pytest

from ticdiff import AbortError, Case, Doom, InputError, Ticcmd, load_case
from ticdiff.case import cut_case
from ticdiff.formats.demo import parse_demo
from ticdiff.formats.trace import COLUMNS

SNAPSHOT_DEMOS = 10


def everything(doom):
    return doom.tic, doom.screen, doom.map_name, doom.players, doom.things, doom.sectors


@pytest.mark.differential
@pytest.mark.parametrize("turn", [512, 100], ids=["short-tics", "long-tics"])
def test_steps_give_the_state_that_chocolate_doom_reaches_on_their_demo(freedoom2, chocolate, turn):
    doom = Doom(freedoom2.path, map=2, skill=4, players=2)
    for tic in range(200):
        doom.step(Ticcmd(50, 0, turn, tic // 40 % 2), Ticcmd(-25, 24))
    trace = chocolate.play(Case(freedoom2, parse_demo(doom.demo(), "it")), detail=range(200, 201))
    for player, row in zip(doom.players, trace.rows.rows()[-2:], strict=True):
        assert player._asdict().items() <= dict(zip(COLUMNS, row, strict=True)).items()
    assert doom.things[0]._fields[1:] == trace.things.columns[1:]
    assert [list(thing[1:]) for thing in doom.things] == trace.things.rows()[:, 1:].tolist()
    assert [list(sector[:-1]) for sector in doom.sectors] == trace.sectors.rows()[:, 1:-1].tolist()


@pytest.mark.parametrize("pick", range(SNAPSHOT_DEMOS))
def test_a_restored_snapshot_goes_on_as_the_original(corpus, corpus_case, pick):
    rng = random.Random(pick)
    case = cut_case(corpus_case(sorted(corpus)[pick * len(corpus) // SNAPSHOT_DEMOS]), 6000)
    original, copy = Doom.from_case(case), Doom.from_case(case)
    for tic in sorted(rng.sample(range(case.demo.tics), 3)):
        original.play(max(tic - original.tic, 0))
        copy.restore(pickle.loads(pickle.dumps(original.snapshot())))
        for tics in (0, 1, 50, 300):
            assert copy.play(tics) == original.play(tics)
            assert everything(copy) == everything(original)
    assert copy.play() == original.play()
    assert (everything(copy), copy.demo()) == (everything(original), original.demo())


def test_a_snapshot_can_be_gone_back_to_again_and_again(freedoom2):
    doom = Doom.from_case(load_case("DEMO1", freedoom2))
    doom.play(300)
    saved = doom.snapshot()
    doom.play(400)
    expected = everything(doom)
    for detour in (Ticcmd(buttons=1), Ticcmd(-50, turn=256)):
        doom.restore(saved)
        for _ in range(100):
            doom.step(detour)
        doom.restore(saved)
        doom.play(400)
        assert everything(doom) == expected


def test_a_snapshot_of_another_game_is_refused(freedoom2):
    with pytest.raises(InputError, match="other WADs or settings"):
        Doom(freedoom2.path, skill=1).restore(Doom(freedoom2.path, skill=2).snapshot())


@pytest.mark.parametrize("setting", [{"solo_net": True}, {"spechit_base": 0x1000}])
def test_a_snapshot_of_a_game_with_another_footer_is_refused(load, setting):
    case = load("engine/stale-target")
    other = replace(case, demo=replace(case.demo, **setting))
    with pytest.raises(InputError, match="other WADs or settings"):
        Doom.from_case(case).restore(Doom.from_case(other).snapshot())


def test_an_aborted_game_stays_stopped_until_it_is_restored(load):
    doom = Doom.from_case(load("deviations/door_one_sided"))
    start = doom.snapshot()
    for go_on in (doom.play, doom.step, doom.snapshot):
        with pytest.raises(AbortError, match="door with no back side"):
            go_on()
    doom.restore(start)
    doom.step()
    assert doom.tic == 1


def test_undefined_behaviour_is_listed(load):
    doom = Doom.from_case(load("deviations/raise_plat_blocked"))
    doom.play()
    assert list(doom.events) == ["lift-bottom"]


def test_a_repair_changes_the_game(load):
    case = load("tricks/wallrun-control")
    plain, repaired = Doom.from_case(case), Doom.from_case(case, repairs=["split-negative"])
    assert plain.play() == repaired.play() == case.demo.tics
    assert plain.players != repaired.players


def test_repairs_must_exist(load):
    with pytest.raises(InputError, match="no repair is called 'gravity'"):
        Doom.from_case(load("tricks/run"), repairs=["gravity"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"skill": 0}, "skill: 0"), ({"players": 5}, "players: 5"), ({"map": 40}, "no map MAP40")],
)
def test_bad_settings_are_named(freedoom2, settings, message):
    with pytest.raises(InputError, match=message):
        Doom(freedoom2.path, **settings)


@pytest.mark.parametrize("ticcmds", [[Ticcmd(forward=-128)], [Ticcmd(turn=40000)], [Ticcmd()] * 2])
def test_bad_input_is_refused_and_costs_no_tic(freedoom2, ticcmds):
    doom = Doom(freedoom2.path)
    with pytest.raises(InputError):
        doom.step(*ticcmds)
    assert doom.tic == 0


@pytest.mark.differential
@pytest.mark.parametrize("players", [1, 2])
def test_a_run_and_its_frame_are_what_chocolate_doom_has(freedoom2, chocolate, players):
    """It is long enough for the recording to have several parts."""
    doom = Doom(freedoom2.path, map=2, skill=4, players=players)
    ticcmds = [Ticcmd(50, 0, 256 * (tic % 5), tic // 40 % 2) for tic in range(300)]
    for _ in range(3):
        doom.run(iter(ticcmds) if players == 1 else zip(ticcmds, reversed(ticcmds), strict=True))
    trace = chocolate.play(Case(freedoom2, parse_demo(doom.demo(), "it")), detail=range(900, 901))
    assert doom.tic == trace.tics == 900
    pd.testing.assert_frame_equal(doom.frame(), trace.things.frame().drop(columns="tic"))
    pd.testing.assert_frame_equal(pd.DataFrame(doom.array()), trace.things.frame())


def test_an_array_keeps_its_values_as_the_game_goes_on(freedoom2):
    doom = Doom(freedoom2.path)
    before, start = doom.array(), doom.things[0]
    doom.run([Ticcmd(50)] * 20)
    assert (before["x"][0], before["y"][0]) == (start.x, start.y)
    assert before.tolist() != doom.array().tolist()


def test_a_frame_is_the_users_own(freedoom2):
    doom = Doom(freedoom2.path)
    changed = doom.frame()
    changed.loc[0, "health"] = -7
    changed.columns.name = "mine"
    assert doom.frame().columns.name is None
    assert doom.frame().loc[0, "health"] == doom.things[0].health != -7


@pytest.mark.parametrize(
    ("players", "ticcmds", "cause"),
    [
        (1, [Ticcmd(), Ticcmd(forward=-128)], "forward: -128"),
        (1, [Ticcmd(), Ticcmd(buttons=256)], "buttons: 256"),
        (1, [Ticcmd(), Ticcmd(0.5)], "four whole numbers"),
        (1, Ticcmd(50), "50 is not a Ticcmd"),
        (2, [Ticcmd(), Ticcmd()], "1 ticcmds were given for 2"),
        (2, [1, 2], "1 ticcmds were given for 2"),
        (4, [Ticcmd()], "1 ticcmds were given for 4"),
    ],
)
def test_a_run_with_one_bad_ticcmd_plays_none(freedoom2, players, ticcmds, cause):
    doom = Doom(freedoom2.path, players=players)
    with pytest.raises(InputError, match=cause):
        doom.run(ticcmds)
    assert doom.tic == 0


def test_a_run_that_aborts_is_recorded_up_to_that_tic(load):
    case = load("deviations/door_one_sided")
    doom = Doom.from_case(case)
    with pytest.raises(AbortError):
        doom.run([*case.demo.ticcmds(), *[Ticcmd()] * 50])
    assert parse_demo(doom.demo(), "it").tics == doom.tic + 1 <= case.demo.tics


def test_the_hash_is_that_of_the_state_and_not_of_the_way_there(freedoom2):
    doom = Doom(freedoom2.path, skill=4)
    doom.run([Ticcmd()] * 40)
    start = doom.snapshot()

    def hash_after(*turns):
        doom.restore(start)
        doom.run(Ticcmd(turn=turn) for turn in turns)
        return doom.state_hash()

    assert hash_after(256, 512) == hash_after(512, 256) == hash_after(768, 0)
    assert len({hash_after(256, 512), hash_after(256, 513), hash_after(768), hash_after()}) == 4


@pytest.mark.parametrize(
    "copied", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_plays_on_by_itself(load, copied):
    doom = Doom.from_case(load("tricks/wallrun"), repairs=["wallrun"])
    doom.play(10)
    other = copied(doom)
    assert other.play() > 0
    assert doom.tic == 10
    doom.play()
    assert other.snapshot() == doom.snapshot()


def test_a_snapshot_does_not_tell_steps_from_a_run(freedoom2):
    stepping, running = Doom(freedoom2.path), Doom(freedoom2.path)
    for _ in range(420):
        stepping.step()
    running.run([Ticcmd()] * 420)
    assert stepping.snapshot() == running.snapshot()
