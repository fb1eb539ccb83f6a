"""Finding the WADs and the map of a stored case."""

from dataclasses import replace

from ticdiff.campaign.case_size import case_size
from ticdiff.formats.wad import pack_wad, parse_wad
from ticdiff.loading.wad_refs import WadCache, WadRef


def test_freedoom_comes_from_the_runner_that_was_chosen(freedoom2, monkeypatch):
    asked = []

    def iwad_folder(runner):
        asked.append(runner)
        return freedoom2.path.parent

    monkeypatch.setattr("ticdiff.loading.wads._search", lambda name: None)
    monkeypatch.setattr("ticdiff.targets.ports.runners.choice.iwad_folder", iwad_folder)
    assert WadCache(runner="local").find(WadRef.of(freedoom2)) == freedoom2
    assert asked == ["local"]


def test_a_map_that_a_patch_renames_is_the_one_measured(load):
    case = load("tricks/run")
    (wad,) = case.files
    lumps = [(it.name.replace("MAP", "LEV"), wad.read(n)) for n, it in enumerate(wad.lumps)]
    unpatched = replace(case, files=(parse_wad(pack_wad(lumps), "a.wad"),))
    patched = replace(unpatched, deh=b"Patch File for DeHackEd v3.0\nText 6 6\nmap0%ilev0%i")
    assert case_size(patched) == case_size(case) != case_size(unpatched)
