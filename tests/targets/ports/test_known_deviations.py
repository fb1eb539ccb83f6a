"""The known deviations of each port from Chocolate Doom."""

import contextlib
import itertools
import random
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import pytest

from engine.halls import FIRE, HEADER, IDLE, ROOM, hall, pointer, ring
from ticdiff.campaign.listed_cases import Standing, check_listed, listed_case
from ticdiff.case import cut_case
from ticdiff.compare import Acceptance, Verdict, judge
from ticdiff.compare.divergence import find_divergence
from ticdiff.compare.recognising import match
from ticdiff.formats.boom_options import default_options
from ticdiff.formats.demo import with_options
from ticdiff.formats.tic_rows import between_tics
from ticdiff.formats.trace import Table
from ticdiff.formats.version import GameVersion
from ticdiff.loading import load_case
from ticdiff.targets.ports.descriptors import PORT_NAMES, pinned_port
from ticdiff.targets.ports.deviations.evidence import Evidence
from ticdiff.targets.ports.deviations.known import deviations_in, known_deviations
from ticdiff.targets.references import model_of
from ticdiff.targets.registry import open_target
from ticdiff.targets.step_log import steps_up_to

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "tests" / "cases" / "ports"
KNOWN = {it.name: it for it in known_deviations()}
LISTS = {name: deviations_in(pinned_port(name)) for name in PORT_NAMES}
NAMES = [known.name for known in LISTS["prboom"]]
SETTLED_BY_SETTINGS = ["donut_null_sector", "missing_back_side"]
SECOND_CASES = {
    "raise_plat_aslr": "raise_plat_blocked",
    "crusher_restart_monster": "crusher_restart",
    "body_attacks_without_target": "attack_without_target",
    "door_on_changing_floor": "floor_as_door",
    "ammo_past_table_crash": "ammo_past_table",
    "body_removed_crash": "body_removed",
    "misplaced_action_crash": "misplaced_action",
    "doom2_monster_pickup": "doom2_monster_in_doom",
    "reused_rocket_target": "reused_target",
    "freed_doll_blocks": "respawn_from_living_body",
    "freed_doll_takes_clip": "respawn_from_living_body",
}
DESYNCING = {path.stem: path.stem.removesuffix("_desync") for path in FOLDER.glob("*_desync.lmp")}
"""For the deviations that can desync, though their smallest case does not."""
# What an uninitialised read gives depends on where the system puts the heap, and can by chance be
# what PrBoom+ uses.
UNSTEADY = {"raise_plat_blocked", "raise_plat_aslr", "lower_and_change"}
# These have no tic on which the ports still agree.
ABORT_AT_ONCE = {"scrollers_65", "unknown_thing", "unknown_sector_special", "missing_player_start"}
LOAD_DIFFERENTLY = {
    *("episode_0", "episode_4_in_1_9", "map_renamed"),
    *("doom2_monster_in_doom", "doom2_monster_pickup", "boom_secret_bit", "unmarked_flat"),
}


@pytest.fixture(scope="session")
def port_case(local_ports):
    def load(name):
        if name in KNOWN:
            return listed_case(KNOWN[name], "local")
        deh = [*FOLDER.glob(f"{name}.deh")]
        return load_case(
            FOLDER / f"{name}.lmp", None, [FOLDER / f"{name}.wad"], deh, runner="local"
        )

    return load


@pytest.fixture(scope="module")
def opened(local_ports):
    with contextlib.ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(open_target(name, "local")))


def recognise(seen, port="prboom"):
    return match(LISTS[port], seen, Acceptance())


def test_every_case_belongs_to_a_deviation_and_every_deviation_has_a_case():
    others = {*SETTLED_BY_SETTINGS, *SECOND_CASES, *DESYNCING, "crash_after_another"}
    shipped = Path(KNOWN["plats_31"].case).parent
    assert {path.stem for path in shipped.glob("*.lmp")} == KNOWN.keys()
    assert {path.stem for path in FOLDER.glob("*.lmp")} == others


@pytest.mark.parametrize(
    ("port", "name"),
    [
        *((port, it.name) for port, listed in LISTS.items() for it in listed),
        *(("prboom", name) for name in (*SECOND_CASES, *DESYNCING)),
    ],
)
def test_each_case_is_known_as_its_own_kind(port, name, port_case, opened):
    wanted = KNOWN[(SECOND_CASES | DESYNCING).get(name, name)]
    others = Acceptance.of(it.name for it in LISTS[port] if it is not wanted)
    attempt = partial(
        judge,
        port_case(name),
        opened(port),
        [opened(model_of(port_case(name)))],
        explain=False,
        acceptance=others,
    )
    findings = (attempt() for _ in range(5 if name in UNSTEADY else 1))
    finding = next((it for it in findings if it.verdict is not Verdict.AGREE), None)
    assert finding.deviation is wanted
    assert (finding.deviating, finding.accepted) == (port, False)
    if finding.impact and name not in (*SECOND_CASES, *DESYNCING.values()):
        assert finding.impact == wanted.impact


@pytest.mark.parametrize(
    ("allowed", "fails"),
    [
        (["doom2_monster_in_doom", "misplaced_action"], False),
        (["doom2_monster_in_doom"], True),
        (["misplaced_action"], True),
    ],
)
def test_a_known_crash_after_another_deviation_needs_both(allowed, fails, port_case, opened):
    case, acceptance = port_case("crash_after_another"), Acceptance.of(allowed)
    finding = judge(case, opened("dsda"), [opened("chocolate")], acceptance=acceptance)
    assert (finding.verdict, finding.fails) == (Verdict.CRASH, fails)


def test_a_misplaced_attack_is_known_whomever_it_hurts(opened, freedoom2):
    tough = "Thing 1\nHit points = 1000\n\nMisc 0\nInitial Health = 1000\n\n"
    monsters = [(400, 70, 3001, 180), (120, 70, 3005, 180)]
    case = hall([(160, IDLE), (20, FIRE)], things=monsters, patch=pointer(15, 740) + tough)
    pair = opened("crispy"), [opened("chocolate")]
    finding = judge(replace(case, iwad=freedoom2), *pair, acceptance=Acceptance.of("crispy"))
    assert (finding.cause, finding.fails) == ("misplaced_action", False)


def test_a_missing_sprite_is_known_on_a_map_that_vanilla_does_not_play(opened, freedoom1):
    as_mancubus = "Thing 12\nFirst moving frame = 377\n\n"
    imp = [(400, 70, 3001, 180)]
    case = hall([(20, IDLE)], things=imp, patch=as_mancubus, lump="E4M1", episode=4)
    case = replace(case, iwad=freedoom1, game_version=GameVersion.DOOM_1_9)
    finding = judge(case, opened("woof"), [opened("chocolate")], acceptance=Acceptance.of("woof"))
    assert (finding.verdict, finding.cause) == (Verdict.CRASH, "missing_sprite")


@pytest.mark.parametrize("port", ["crispy", "woof"])
def test_each_shows_against_the_engine_too(port, opened):
    standings = check_listed(opened(port), Acceptance(), runner="local")
    checked = {it.name for it in LISTS[port] if not it.event}
    assert {name for name, it in standings.items() if it is Standing.SHOWS} == checked


@pytest.mark.parametrize("name", [*NAMES, *SECOND_CASES])
def test_the_engine_is_not_blamed_and_the_cause_is_named(name, port_case, engine, local_ports):
    case = port_case(name)
    # The side before the first holds part of an address. In about one start in five it gives
    # Chocolate Doom another floor than the engine's, and the verdict is then rightly `undefined`.
    for _ in range(10 if name == "texture_of_missing_side" else 1):
        finding = judge(case, engine, list(local_ports.values()))
        if finding.cause != "missing-side":
            break
        local_ports["chocolate"].stop_server(case)
    # In the exceptions the engine does as Chocolate Doom, and it is PrBoom+ that stops.
    if finding.events and not name.endswith("_of_missing_side"):
        assert (finding.verdict, bool(finding.cause)) == (Verdict.UNDEFINED, True)
    else:
        assert (finding.verdict, finding.cause) == (
            Verdict.REFERENCES_DISAGREE,
            SECOND_CASES.get(name, name),
        )


@pytest.mark.parametrize("name", SETTLED_BY_SETTINGS)
def test_settings_settle_the_emulated_overruns(name, port_case, engine, local_ports):
    assert judge(port_case(name), engine, list(local_ports.values())).verdict is Verdict.AGREE


def first_differing_tic(chocolate, prboom):
    traces = {"ours": replace(chocolate, things=None), "theirs": prboom}
    return find_divergence(traces, *traces, ()).tic


def corrupted(trace, table, tic, number, column, by):
    """A trace up to a tic, with one value of that tic changed."""
    old = getattr(trace, table)
    rows = old.rows()
    rows = rows[rows[:, 0] <= tic]
    rows[(rows[:, 0] == tic) & (rows[:, 1] == number), old.columns.index(column)] += by
    new = Table(old.columns)
    new.extend(rows)
    return replace(trace, **{table: new})


def window(trace, tic):
    """What a replay lists for a tic and the one before."""
    lists = {
        name: between_tics(getattr(trace, name), tic - 1, tic) for name in ("things", "sectors")
    }
    return replace(trace, **lists)


def wrong_ports(prboom, tic):
    """PrBoom+ with each field of the players, of one thing and of each sector wrong in turn."""
    for table, digest in ("rows", None), ("things", "things_v1"), ("sectors", "sectors_v1"):
        rows = between_tics(getattr(prboom, table), tic, tic)
        numbers = rows.rows()[:, 1].tolist()
        if table != "rows":
            numbers = random.Random(tic).sample(numbers, min(len(numbers), 2))
        for number, column in itertools.product(numbers, rows.columns[2:]):
            wrong = corrupted(prboom, table, tic, number, column, -1 if tic % 2 else 1)
            if digest:
                wrong = corrupted(wrong, "rows", tic, int(wrong.rows.rows()[0, 1]), digest, 1)
            yield f"{table} {number} {column} on tic {tic}", wrong


@pytest.mark.parametrize(
    "name", sorted({*NAMES, *SECOND_CASES} - UNSTEADY - ABORT_AT_ONCE - LOAD_DIFFERENTLY)
)
def test_a_new_kind_of_difference_matches_no_row(name, port_case, local_ports, engine):
    """While the ports still agree, PrBoom+ is made to go wrong in every field, on many tics."""
    case = port_case(name)
    plain = [port.play(case) for port in local_ports.values()]
    last = first_differing_tic(*plain) - 1
    assert last > 0
    ports = [
        port.play(cut_case(case, last), detail=range(last + 1)) for port in local_ports.values()
    ]
    played, steps = engine.play(case), cache(partial(steps_up_to, case))
    tics = {*range(1, last, 1 + last // 5), *range(max(last - 3, 1), last + 1)}
    accepted = []
    for tic in sorted(tics):
        chocolate, prboom = (window(trace, tic) for trace in ports)
        for what, wrong in wrong_ports(prboom, tic):
            assert first_differing_tic(chocolate, wrong) == tic
            if known := recognise(Evidence(case, tic, chocolate, wrong, steps, played)):
                accepted.append(f"{known.name}: {what}")
    assert accepted == []


@pytest.mark.parametrize(
    "name",
    [
        *("freed_attacker", "second_mover", "intermission_pause", "coop_kill_credit"),
        *("boom_secret_bit", "unmarked_flat", "crushers_31", "floor_as_door", "donut_merged_flats"),
    ],
)
def test_a_known_deviation_covers_no_other_on_its_tic(name, port_case, local_ports, engine):
    case = port_case(name)
    tic = first_differing_tic(*(port.play(case) for port in local_ports.values()))
    chocolate, prboom = (
        it.play(case, detail=range(tic - 1, tic + 1)) for it in local_ports.values()
    )
    seen = Evidence(case, tic, chocolate, prboom, cache(partial(steps_up_to, case)))
    assert recognise(seen)
    for column in "x", "health", "rng", "bullets", "items", "level_time", "total_kills":
        wrong = corrupted(prboom, "rows", tic, case.demo.players[0], column, 1)
        assert recognise(replace(seen, port=wrong)) is None, column


def test_each_entry_names_its_function_and_is_recognised_in_one_way():
    for it in KNOWN.values():
        assert it.function, it.name
        assert [it.is_plain, bool(it.event), bool(it.recogniser)].count(True) == 1, it.name


def test_the_manual_has_every_row():
    manual = (ROOT / "docs" / "deviations.md").read_text("utf-8").partition("## The list")[2]
    rows = [line for line in manual.splitlines() if line.startswith("| `")]
    of_vanilla = [it for it in KNOWN.values() if it.holds_at(None)]
    later = [it for it in KNOWN.values() if it.complevels != ("vanilla",)]
    assert rows == [*map(manual_row, of_vanilla), *map(later_row, later)]


def later_row(it):
    levels = ", ".join(str(level) for level in it.complevels if level != "vanilla")
    return manual_row(it).replace("`crispy-doom`, ", "").replace(" | ", f" | {levels} | ", 1)


def manual_row(it):
    link = f" [Upstream knows it]({it.link})." if it.link else ""
    ports = ", ".join(f"`{port}`" for port in it.ports)
    return f"| `{it.name}` | {ports} | `{it.function}` | {it.impact} | {it.cause}{link} |"


@pytest.mark.parametrize("name", [it.name for it in LISTS["woof"] if not it.holds_at(None)])
def test_a_deviation_from_boom_on_covers_no_bug_elsewhere_on_its_map(name, port_case, opened):
    """The port is made to go wrong on the first tic, in fields that the deviation leaves alone."""
    case, known = port_case(name), KNOWN[name]
    dsda = opened("dsda").play(cut_case(case, 1), detail=range(2))
    steps = cache(partial(steps_up_to, case))
    for column in "health", "bullets", "rng", "level_time":
        wrong = corrupted(dsda, "rows", 1, case.demo.players[0], column, 1)
        assert not known.matches(Evidence(case, 1, dsda, wrong, steps)), column


def test_a_timed_door_far_away_excuses_no_difference_in_a_monsters_step(opened, freedoom2):
    door = ROOM._replace(special=10 | 0x100)
    case = hall([(60, IDLE)], ring(1800, 400, 1850, 450, 0, 1), [door], [(400, 70, 3002, 180)])
    case = replace(case, iwad=freedoom2, demo=with_options(case.demo, default_options(9)))
    faster = replace(case, deh=f"{HEADER}Thing 13\nSpeed = 11\n".encode())
    right, wrong = (opened("dsda").play(it, detail=range(61)) for it in (case, faster))
    tic = first_differing_tic(right, wrong)
    seen = Evidence(case, tic, right, wrong, partial(steps_up_to, case))
    assert (bool(seen.things), KNOWN["timed_door_loses_bits"].matches(seen)) == (True, False)
