"""The game log. Counts and tics are checked against Chocolate Doom's trace."""

import re
from pathlib import Path

import pytest
from game_log import log_problems

from engine.halls import FIRE, IDLE, ROOM, RUN, SHOOT, USE, cross_line, hall, ring
from ticdiff import Doom, Ticcmd, load_case
from ticdiff.engine.core.recorder import NAMES
from ticdiff.engine.observe.game_log import Entry
from ticdiff.studies.conform.suite import load_suite
from ticdiff.tricks.line_meanings import EFFECTS
from ticdiff.tricks.log_sentences import tell_log


def log_of(case):
    doom = Doom.from_case(case)
    doom.play()
    return doom.log()


def rows(log, event, *columns):
    return list(log[log.event == event][list(columns)].itertuples(index=False, name=None))


@pytest.fixture(scope="module")
def suite_logs():
    """Every fifth case of the suite, and all of the rungs that few cases are on."""
    rare = ("coop", "deathmatch", "resurrection", "boss", "next-level", "restart")
    chosen = [
        it
        for number, it in enumerate(load_suite())
        if number % 5 == 0 or it.rung in rare or "line-46" in it.name
    ]
    return [(it, log_of(it.case)) for it in chosen]


def test_the_log_adds_up_to_what_the_port_recorded(suite_logs):
    problems = {it.name: log_problems(log, it.trace().frame()) for it, log in suite_logs}
    assert {name: found for name, found in problems.items() if found} == {}


@pytest.mark.parametrize("event", ["kill", "item", "secret", "draw", "exit"])
def test_a_log_without_some_event_does_not_add_up(suite_logs, event):
    it, log = next((it, log) for it, log in suite_logs if (log.event == event).any())
    assert log_problems(log[log.event != event], it.trace().frame())


def test_every_kind_of_entry_occurs_is_told_and_is_in_the_manual(suite_logs):
    firsts = {row.event: row for _, log in suite_logs for row in log.itertuples(index=False)}
    assert set(firsts) == set(NAMES.values())
    for row in firsts.values():
        (sentence,) = tell_log([Entry(*row)])
        assert not re.search(r"None|\{|-1\b", sentence), sentence
    manual = (Path(__file__).parents[2] / "docs/game-log.md").read_text("utf-8")
    assert [event for event in firsts if f"`{event}`" not in manual] == []


def test_every_line_special_has_words():
    from ticdiff.engine.specials.line_types import SPECIALS

    assert EFFECTS.keys() == SPECIALS.keys()


@pytest.mark.differential
def test_damage_is_the_health_that_the_player_loses_in_the_port(freedoom2, chocolate):
    case = load_case("DEMO1", freedoom2)
    log, trace = log_of(case), chocolate.play(case).frame().set_index("tic")
    hurt = log[(log.event == "damage") & (log.subject == "player")].groupby("tic").amount.sum()
    lost = -trace.health.diff()
    assert len(hurt) > 3
    assert hurt.to_dict() == lost[lost > 0].to_dict()


@pytest.mark.differential
def test_a_thing_that_dies_has_its_number_in_the_ports_table(chocolate):
    case = hall([*SHOOT, (60, FIRE)], things=[(300, 70, 3004, 180)])
    log = log_of(case)
    ((tic, number),) = rows(log[log.subject == "zombieman"], "death", "tic", "subject_number")
    things = chocolate.play(case, detail=range(tic - 1, tic + 1)).things.frame()
    assert (things[things.thing == number].health > 0).tolist() == [True, False]
    assert rows(log, "death", "actor", "actor_number") == [("player", 0)]
    assert (tic, "player", "zombieman") in rows(
        log[log.detail == "P_KillMobj"], "draw", "tic", "actor", "subject"
    )
    (clip,) = rows(log[log.subject == "clip"], "spawn", "subject_number")
    assert things[(things.tic == tic) & (things.thing == clip[0])].type.tolist() == [63]


def test_a_monster_that_is_woken_by_a_shot_draws_for_itself():
    log = log_of(hall(SHOOT, things=[(300, 70, 3002)]))
    assert set(rows(log[log.detail == "P_NewChaseDir"], "draw", "actor")) == {("demon",)}
    assert set(rows(log[log.detail == "P_GunShot"], "draw", "actor")) == {("player",)}


def test_floors_and_crushers_are_blamed_by_their_sectors():
    log = log_of(hall([(40, IDLE)], room=ROOM._replace(special=7)))
    assert set(rows(log, "damage", "actor", "actor_number", "amount")) == {("sector", 0, 5)}
    crusher = ROOM._replace(ceiling=64, tag=1)
    log = log_of(hall([(12, RUN), (60, IDLE)], [cross_line(80, 6, 1)], room=crusher))
    assert set(rows(log, "damage", "actor", "amount")) == {("sector", 10)}
    assert rows(log, "start", "actor", "subject", "detail") == [("player", "sector", "ceiling")]


def test_a_locked_door_is_told_apart_from_one_that_opens():
    def door(special):
        lines = [it.flipped() for it in ring(80, 20, 120, 120, 1, 0, special=special)]
        return log_of(hall([(1, IDLE), (3, USE)], lines, [ROOM._replace(ceiling=0)]))

    assert rows(door(26), "locked", "tic", "amount") == [(2, 26)]
    assert rows(door(26), "use", "tic") == []
    assert rows(door(1), "ceiling", "tic", "amount") == [(n, (n - 1) * 2 << 16) for n in (2, 3, 4)]


def test_a_voodoo_doll_is_not_the_player():
    log = log_of(hall([(1, IDLE)], things=[(400, 300, 1)]))
    assert rows(log, "spawn", "tic", "subject", "subject_number") == [
        (0, "voodoo-doll", 0),
        (0, "player", 0),
    ]


def test_the_log_follows_a_game_through_restores_and_changes_nothing():
    case = hall([(1, IDLE)], things=[(300, 70, 3001, 180), (100, 70, 2014)])
    doom, unasked = Doom.from_case(case), Doom.from_case(case)
    for game in doom, unasked:
        game.run([IDLE] * 20)
    fork = doom.snapshot()
    doom.run([FIRE] * 30)
    shooting, shot = doom.log(), doom.snapshot()
    doom.restore(fork)
    for game in doom, unasked:
        game.run([Ticcmd(50)] * 30)
    later = doom.log(since=25)
    assert doom.state_hash() == unasked.state_hash()
    whole = unasked.log()
    assert later.astype(str).equals(whole[whole.tic >= 25].reset_index(drop=True).astype(str))
    assert ("fire" in set(later.event), "pickup" in set(doom.log().event)) == (False, True)
    doom.restore(shot)
    assert doom.log().astype(str).equals(shooting.astype(str))
    assert doom.log(since=doom.tic + 1).empty


def test_actors_and_subjects_can_be_compared():
    log = log_of(hall([*SHOOT, (60, FIRE)], things=[(300, 70, 3004, 180)]))
    assert set(log[(log.event == "damage") & (log.actor == log.detail)].actor) == {"player"}
    assert set(log[(log.event == "remove") & (log.actor == log.subject)].actor) == {"puff", "blood"}


def test_a_missile_is_told_of_its_own_hit():
    log = log_of(hall([(300, IDLE)], things=[(600, 200, 3001, 180)]))
    hit = next(log[log.event == "damage"].itertuples())
    entries = [Entry(*row) for row in log[log.tic == hit.tic].itertuples(index=False)]
    assert hit.acting in set(log[log.event == "spawn"].query("tic > 0").subject_number)
    told = tell_log(entries, [("thing", hit.acting)])
    assert [it for it in told if it.startswith("Imp") and "hurts player 0" in it]


def test_a_crusher_that_is_halted_stops():
    lines = [cross_line(80, 6, 1), cross_line(160, 57, 1)]
    log = log_of(hall([(30, RUN)], lines, room=ROOM._replace(ceiling=256, tag=1)))
    assert rows(log, "stop", "actor", "detail") == [("player", "ceiling")]


def test_the_draws_of_loading_are_summed_up():
    log = log_of(hall([(1, IDLE)], things=[(300, 70, 3001), (100, 70, 2014)]))
    told = tell_log([Entry(*row) for row in log.itertuples(index=False)])
    assert f"The random draws of loading come to {log[log.tic == 0].rng.max()}." in told
