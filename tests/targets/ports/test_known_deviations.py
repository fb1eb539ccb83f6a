"""The known deviations of PrBoom+ from Chocolate Doom."""

import itertools
import random
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import pytest

from ticdiff.case import cut_case
from ticdiff.compare import Verdict, judge
from ticdiff.compare.divergence import find_divergence
from ticdiff.compare.explaining import gather_evidence
from ticdiff.formats.tic_rows import between_tics
from ticdiff.formats.trace import Table
from ticdiff.formats.wad import parse_wad
from ticdiff.loading import load_case
from ticdiff.targets.ports.deviations.evidence import Evidence
from ticdiff.targets.ports.deviations.known import known_deviations, recognise
from ticdiff.targets.step_log import steps_up_to

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "tests" / "cases" / "ports"
PORT = "prboom"
NAMES = [known.name for known in known_deviations(PORT)]
SETTLED_BY_SETTINGS = ["donut_null_sector", "missing_back_side"]
SECOND_CASES = {
    "raise_plat_aslr": "raise_plat_blocked",
    "crusher_restart_monster": "crusher_restart",
    "body_attacks_without_target": "attack_without_target",
    "door_on_changing_floor": "floor_as_door",
    "ammo_past_table_crash": "ammo_past_table",
    "body_removed_crash": "body_removed",
    "doom2_monster_pickup": "doom2_monster_in_doom",
}
VERSIONS = {"episode_4_in_1_9": "1.9"}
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
def port_case(freedoom1, freedoom2):
    def load(name):
        wad, deh = FOLDER / f"{name}.wad", FOLDER / f"{name}.deh"
        is_doom2 = any(
            lump.name.startswith("MAP") for lump in parse_wad(wad.read_bytes(), name).lumps
        )
        iwad = freedoom2 if is_doom2 else freedoom1
        patch = deh if deh.exists() else None
        return load_case(FOLDER / f"{name}.lmp", iwad, [wad], patch, VERSIONS.get(name))

    return load


@pytest.fixture(scope="session")
def explained(local_ports, engine):
    def explain(case):
        traces = {name: port.play(case) for name, port in local_ports.items()}
        seen = gather_evidence(case, traces, local_ports, PORT)
        known = seen and recognise(PORT, seen)
        return known and known.name

    return explain


def test_every_case_belongs_to_a_row_and_every_row_has_a_case():
    stored = {path.stem for path in FOLDER.glob("*.lmp")}
    assert stored == {*NAMES, *SETTLED_BY_SETTINGS, *SECOND_CASES}


@pytest.mark.parametrize("name", [*NAMES, *SECOND_CASES])
def test_each_case_is_known_as_its_own_kind(name, port_case, explained):
    case = port_case(name)
    attempts = (explained(case) for _ in range(5 if name in UNSTEADY else 1))
    assert next(filter(None, attempts), None) == SECOND_CASES.get(name, name)


@pytest.mark.parametrize("name", [*NAMES, *SECOND_CASES])
def test_the_engine_is_not_blamed_and_the_cause_is_named(name, port_case, engine, local_ports):
    finding = judge(port_case(name), engine, list(local_ports.values()))
    # In the one exception the engine does as Chocolate Doom, and it is PrBoom+ that stops.
    if finding.events and name != "texture_of_missing_side":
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
            if known := recognise(PORT, Evidence(case, tic, chocolate, wrong, steps, played)):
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
    assert recognise(PORT, seen)
    for column in "x", "health", "rng", "bullets", "items", "level_time", "total_kills":
        wrong = corrupted(prboom, "rows", tic, case.demo.players[0], column, 1)
        assert recognise(PORT, replace(seen, port=wrong)) is None, column


def test_each_entry_is_recognised_in_exactly_one_way():
    for it in known_deviations(PORT):
        assert [bool(it.abort), bool(it.event), bool(it.recogniser)].count(True) == 1, it.name


def test_equal_traces_need_no_explanation(load, explained):
    assert explained(load("tricks/run")) is None


def test_the_manual_has_every_row():
    manual = (ROOT / "docs" / "ports.md").read_text("utf-8").partition("## Known deviations")[2]
    rows = [line for line in manual.splitlines() if line.startswith("| `")]
    assert rows == [f"| `{it.name}` | {it.cause} |" for it in known_deviations(PORT)]
