"""`csv:` reads a trace as people write it. The clean file here was recorded from Chocolate Doom."""

import csv
import io

import pytest

from ticdiff.compare import judge
from ticdiff.errors import InputError
from ticdiff.formats.csv_writer import write_csv
from ticdiff.targets.csv_file import CsvTarget

NAME = "tricks/line-skip-south"
FIXED = ("x", "y", "z", "momx", "momy", "momz")


@pytest.fixture
def rows(cases):
    with (cases / f"{NAME}.csv").open() as file:
        return [{key: int(value) for key, value in row.items()} for row in csv.DictReader(file)]


@pytest.fixture
def judged(load, engine, tmp_path):
    def judged(content, name=NAME, **options):
        path = tmp_path / "trace.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return judge(load(name), CsvTarget(f"csv:{path}"), [engine], **options)

    return judged


def text(rows, separator=",", cell=str, heading=str, end="\n"):
    lines = [map(heading, rows[0]), *(map(cell, row.values()) for row in rows)]
    return "".join(separator.join(line) + end for line in lines)


def mapped(rows, names, change):
    return [{**row, **{name: change(row[name]) for name in names}} for row in rows]


FORMS = {
    "clean": text,
    "semicolons": lambda rows: text(rows, ";"),
    "tabs": lambda rows: text(rows, "\t"),
    "bars": lambda rows: text(rows, " | "),
    "aligned": lambda rows: text(rows, " ", "{:12}".format, "{:>12}".format),
    "spaces after commas": lambda rows: text(rows, ", "),
    "trailing separator": lambda rows: text(rows, end=",\n"),
    "upper case": lambda rows: text(rows, heading=lambda name: name.replace("mom", "mom_").upper()),
    "other punctuation": lambda rows: "; " + text([{**row, "a, b": 0} for row in rows], "|"),
    "commented header": lambda rows: "# " + text(rows, " "),
    "column order": lambda rows: text([dict(reversed(row.items())) for row in rows]),
    "CRLF": lambda rows: text(rows, end="\r\n"),
    "CR": lambda rows: text(rows, end="\r"),
    "no last line feed": lambda rows: text(rows).rstrip(),
    "byte-order mark": lambda rows: text(rows).encode("utf-8-sig"),
    "PowerShell": lambda rows: text(rows, end="\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda rows: text(rows).encode("utf-16-be"),
    "log lines": lambda rows: "Z_Init: 8 MB, ok\nlogging each tic of the map\n\n" + text(rows),
    "last words": lambda rows: text(rows) + "timed 66 gametics in 2 realtics\n",
    "blank rows": lambda rows: text(rows, end="\n\n,,,,\n"),
    "hexadecimal": lambda rows: text(rows, cell=lambda value: f"0x{value & 0xFFFFFFFF:08X}"),
    "negative hexadecimal": lambda rows: text(rows, cell=hex),
    "64-bit hexadecimal": lambda rows: text(rows, cell=lambda value: hex(value % 2**64)),
    "signed angles": lambda rows: text(
        mapped(rows, ["angle"], lambda a: (a + 2**31) % 2**32 - 2**31)
    ),
    "whole floats": lambda rows: text(rows, cell=lambda value: str(float(value))),
    "numpy": lambda rows: text(rows, cell="{:.18e}".format),
    "spreadsheet": lambda rows: "sep=;\r\n" + text(rows, ";", '"{}"'.format, end=";;\r\n"),
    "tic 0 as loaded": lambda rows: text([{**rows[0], "tic": 0, "momx": 0, "momy": 0}, *rows]),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_clean_files_verdict(form, rows, judged):
    assert max(row["angle"] for row in rows) >= 2**31 > 0 > min(row["momy"] for row in rows)
    finding = judged(FORMS[form](rows))
    assert (finding.verdict, finding.tics, len(finding.compared)) == ("agree", len(rows), 9)
    rows[20]["momy"] += 1
    first = judged(FORMS[form](rows)).first
    assert (first.tic, first.field) == (21, "momy")


def lagging(rows):
    earlier = [{**rows[0], "momx": 0, "momy": 0}, *rows[:-1]]
    return [{**row, "tic": tic} for tic, row in enumerate(earlier, 1)]


MISTAKES = [
    (lambda rows: text(mapped(rows, ["tic"], lambda tic: tic - 1)), "counted from 0"),
    (lambda rows: text(lagging(rows)), "logged before the tic"),
    (lambda rows: text(mapped(lagging(rows), ["tic"], lambda n: n - 1)), "logged before the tic"),
    (lambda rows: text(mapped(rows, FIXED, lambda value: value >> 16)), "is in map units"),
    (lambda rows: text(mapped(rows, FIXED, lambda value: value / 65536)), "line .: .*map units"),
    (lambda rows: text(mapped(rows, ["angle"], lambda a: a * 360 >> 32)), "in degrees"),
    (lambda rows: text(rows, cell=lambda value: f"{value % 2**32:08x}"), "hexadecimal"),
    (lambda rows: text(mapped(rows, ["angle"], "{:.5E}".format)), "lost its last digits"),
    (lambda rows: text([{**row, "player": 1} for row in rows]), "players are counted from 1"),
    (lambda rows: text(rows[::-1]), "rows must be in order"),
    (lambda rows: text([rows[0], *rows]), "tic 1 is repeated"),
    (lambda rows: text(rows)[:-12], r"it has \d values, and the header 10"),
    (lambda rows: text(rows).partition("\n")[2], "no header"),
    (lambda rows: text(rows, heading=lambda name: name.replace("y", "x")), "x twice"),
    (lambda rows: "tic,speed\n1,2\n", "no column that we know"),
    (lambda rows: "", "empty"),
    (lambda rows: b"PK\x03\x04" + bytes(40), "workbook"),
]


@pytest.mark.parametrize(("mistake", "cause"), MISTAKES)
def test_a_logging_mistake_is_named_and_is_no_mismatch(mistake, cause, rows, judged):
    with pytest.raises(InputError, match=rf"trace\.csv: .*{cause}"):
        judged(mistake(rows))


def test_a_value_that_is_stuck_is_a_mismatch_and_no_logging_mistake(rows, judged):
    assert judged(text(mapped(rows, ["momx"], lambda value: 0))).verdict == "mismatch"


def test_a_value_beyond_32_bits_is_not_wrapped_into_agreement(rows, judged):
    rows[4]["x"] += 2**33
    assert judged(text(rows)).first.tic == 5


def test_a_missing_row_is_a_mismatch(rows, judged):
    assert judged(text(rows[:9] + rows[10:])).first.tic == 10
    assert judged(text(rows[:-1])).first.field == "length"
    assert judged("tic,x\n").verdict == "mismatch"


def test_a_stored_trace_is_cut_with_the_demo(rows, judged):
    rows[10]["x"] += 1
    assert judged(text(rows), tics=10).verdict == "agree"


def test_the_result_lists_the_columns_compared_and_ignored(rows, judged):
    finding = judged(text([{"tic": row["tic"], "y": row["y"], "mood": "ok"} for row in rows]))
    assert (finding.verdict, finding.compared) == ("agree", ("y",))
    assert {"mood", "x", "things_v1"} <= set(finding.ignored)


def test_an_engine_with_floats_is_told_when_it_is_a_whole_unit_off(rows, judged):
    for row in rows[2:]:
        row["x"] += (row["tic"] - 2) * 4096
    finding = judged(text(rows))
    assert (finding.verdict, finding.first.tic, finding.drift_tic) == ("mismatch", 3, 19)


@pytest.mark.differential
def test_a_table_of_things_names_the_first_monster_that_went_wrong(
    cases, load, chocolate, judged, tmp_path
):
    name, written = "tricks/monster-door", io.BytesIO()
    write_csv(chocolate.play(load(name), detail=range(1000)).things, written)
    things = list(csv.DictReader(io.StringIO(written.getvalue().decode())))
    things.sort(key=lambda row: (int(row["tic"]), -int(row["thing"])))
    trace, beside = (cases / f"{name}.csv").read_bytes(), tmp_path / "trace.things.csv"
    beside.write_text(text(things))
    assert judged(trace, name).verdict == "agree"

    wrong = next(row for row in things if row["tic"] == "17" and row["type"] != "0")
    wrong["move_count"] = "99"
    beside.write_text(text(things))
    first = judged(trace, name).first
    assert (first.tic, first.object, first.field) == (17, f"thing {wrong['thing']}", "move_count")
    assert first.thing_type == int(wrong["type"])
