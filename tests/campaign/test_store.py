import json
from dataclasses import replace
from pathlib import Path

import pytest

from campaign.fakes import Faulty
from ticdiff.campaign.finding_folder import load_finding, save_finding
from ticdiff.campaign.finding_record import read_record
from ticdiff.compare import judge
from ticdiff.errors import InputError
from ticdiff.formats import atomic
from ticdiff.formats.demo import Ticcmd, pack_ticcmds
from ticdiff.formats.version import GameVersion
from ticdiff.formats.wad import pack_wad, parse_wad
from ticdiff.generate.feedback import CaseSource
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.loading import load_wad

PATCH = b"Patch File for DeHackEd v3.0\nDoom version = 19\nPatch format = 6\n\n"


@pytest.fixture
def case():
    drawn = CaseSource([tiny_iwad()], 1, ["movement"]).draw()
    return replace(drawn, demo=replace(drawn.demo, body=pack_ticcmds([Ticcmd(side=-50)] * 5)))


def save(case, out):
    return save_finding(judge(case, Faulty("slow_left"), [Faulty("twin")]), out)


def test_a_finding_gives_back_its_case(case, tmp_path):
    case = replace(case, deh=PATCH, game_version=GameVersion.FINAL)
    folder = save(case, tmp_path)
    loaded, record = load_finding(folder)
    assert loaded == replace(case, name=loaded.name)
    assert (record.target, record.references, record.size.tics) == ("slow_left", ("twin",), 5)
    names = {path.name for path in folder.iterdir()}
    to_post = {"report.md", "picture.svg", "case.zip"}
    assert names == {"case.wad", "case.lmp", "case.deh", "finding.json", "index.html", *to_post}


def test_an_iwad_is_never_copied_in_even_when_given_as_a_pwad(case, tmp_path):
    lumps = [(it.name, case.files[0].read(n)) for n, it in enumerate(case.files[0].lumps)]
    game = parse_wad(pack_wad(lumps, b"IWAD"), "game.wad")
    folder = save(replace(case, files=(game,)), tmp_path)
    assert "MAP01" not in load_wad(folder / "case.wad").index
    assert [ref.sha256 for ref in read_record(folder).packed.files] == [game.sha256]


def test_a_named_wad_must_be_the_one_that_the_finding_was_made_with(case, tmp_path):
    extra = tmp_path / "extra.wad"
    extra.write_bytes(pack_wad([("ONE", b"")]))
    original = load_wad(extra)
    folder = save(replace(case, files=(original, *case.files)), tmp_path)
    assert load_finding(folder)[0].files[0] == original
    extra.write_bytes(pack_wad([("TWO", b"")]))
    with pytest.raises(InputError, match=r"extra\.wad.*SHA-256"):
        load_finding(folder)
    assert load_finding(folder, files=[original])[0].files[0] == original


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 99}, "version 99"),
        ({"verdict": "maybe"}, "damaged"),
        ({"iwad": 7}, "damaged"),
        ({"deh": True}, r"case\.deh"),
    ],
)
def test_a_bad_record_gets_one_message(case, tmp_path, change, message):
    record = save(case, tmp_path) / "finding.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | change))
    with pytest.raises(InputError, match=message):
        read_record(record.parent)


def test_a_finding_is_saved_though_its_page_cannot_be_drawn(case, tmp_path, monkeypatch):
    monkeypatch.setattr("ticdiff.report.finding_page", lambda *_, **__: 1 / 0)
    with pytest.warns(UserWarning, match="ZeroDivisionError"):
        folder = save(case, tmp_path)
    assert read_record(folder).summary in (folder / "index.html").read_text()


class Killed(BaseException):
    pass


@pytest.mark.parametrize("steps", range(5))
def test_a_folder_is_old_or_new_wherever_its_writer_is_killed(tmp_path, monkeypatch, steps):
    folder, old, new = tmp_path / "a.b", {"x": b"1", "y": b"1"}, {"x": b"2", "z": b"2"}
    atomic.write_folder(folder, old)
    left = steps

    def mortal(function):
        def step(*arguments):
            nonlocal left
            left -= 1
            if left < 0:
                raise Killed
            return function(*arguments)

        return step

    with monkeypatch.context() as patch:
        patch.setattr(atomic, "_synced", mortal(atomic._synced))
        patch.setattr(Path, "rename", mortal(Path.rename))
        patch.setattr(atomic.shutil, "rmtree", mortal(atomic.shutil.rmtree))
        with pytest.raises(Killed):
            atomic.write_folder(folder, new)
    atomic.recover(tmp_path)
    assert list(tmp_path.iterdir()) == [folder]
    assert {path.name: path.read_bytes() for path in folder.iterdir()} in (old, new)
