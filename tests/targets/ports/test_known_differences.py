"""The table of differences between the two ports."""

from dataclasses import replace
from pathlib import Path

import pytest

from ticdiff.compare import Verdict, judge
from ticdiff.formats.trace import Table
from ticdiff.formats.wad import parse_wad
from ticdiff.loading import load_case
from ticdiff.targets.ports import explain_difference
from ticdiff.targets.ports.differences import KNOWN_DIFFERENCES

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "tests" / "cases" / "ports"
NAMES = [known.name for known in KNOWN_DIFFERENCES]
SETTLED_BY_SETTINGS = ["donut_null_sector", "missing_back_side"]
SECOND_CASES = {
    "raise_plat_aslr": "raise_plat_blocked",
    "crusher_restart_monster": "crusher_restart",
}
# What an uninitialised read gives depends on where the system puts the heap, and can by chance be
# what PrBoom+ uses.
UNSTEADY = {"raise_plat_blocked", "raise_plat_aslr", "lower_and_change"}


@pytest.fixture(scope="session")
def port_case(freedoom1, freedoom2):
    def load(name):
        wad, deh = FOLDER / f"{name}.wad", FOLDER / f"{name}.deh"
        is_doom2 = parse_wad(wad.read_bytes(), name).lumps[0].name.startswith("MAP")
        iwad = freedoom2 if is_doom2 else freedoom1
        return load_case(FOLDER / f"{name}.lmp", iwad, [wad], deh if deh.exists() else None)

    return load


@pytest.fixture(scope="session")
def explained(local_ports, engine):
    def explain(case, **changed):
        traces = {name: port.play(case) for name, port in local_ports.items()} | changed
        known = explain_difference(
            case,
            traces,
            engine.play(case),
            replay=lambda name, tics: local_ports[name].play(case, detail=tics),
        )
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
    if finding.events:
        assert (finding.verdict, bool(finding.cause)) == (Verdict.UNDEFINED, True)
    else:
        assert (finding.verdict, finding.cause) == (
            Verdict.REFERENCES_DISAGREE,
            SECOND_CASES.get(name, name),
        )


@pytest.mark.parametrize("name", SETTLED_BY_SETTINGS)
def test_settings_settle_the_emulated_overruns(name, port_case, engine, local_ports):
    assert judge(port_case(name), engine, list(local_ports.values())).verdict is Verdict.AGREE


@pytest.mark.parametrize("column", ["x", "health", "bullets", "items", "things_v1", "sectors_v1"])
def test_a_new_kind_of_difference_matches_no_row(column, port_case, local_ports, explained):
    """On every case of the table, PrBoom+ is made to go wrong in some other way a tic earlier."""
    tried = 0
    for name in NAMES:
        case = port_case(name)
        chocolate, prboom = (port.play(case) for port in local_ports.values())
        if name in UNSTEADY or chocolate.tics < 3:
            continue
        rows = prboom.rows.rows()
        rows[rows[:, 0] == 2, prboom.rows.columns.index(column)] += 1
        changed = Table(prboom.rows.columns)
        changed.extend(rows)
        assert explained(case, prboom=replace(prboom, rows=changed)) is None, name
        tried += 1
    assert tried > 10


def test_equal_traces_need_no_explanation(load, explained):
    assert explained(load("tricks/run")) is None


def test_the_manual_has_every_row():
    manual = (ROOT / "docs" / "port-differences.md").read_text()
    rows = [line for line in manual.splitlines() if line.startswith("| `")]
    assert rows[: len(NAMES)] == [f"| `{it.name}` | {it.cause} |" for it in KNOWN_DIFFERENCES]
