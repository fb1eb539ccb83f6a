"""What a manifest may say, and how its mistakes are named."""

import json

import pytest

from ticdiff.errors import InputError
from ticdiff.loading.manifest import Listing, read_manifest


@pytest.fixture
def read(tmp_path):
    def read(entries, encoding="utf-8"):
        path = tmp_path / "manifest.json"
        path.write_bytes(json.dumps(entries, ensure_ascii=False).encode(encoding))
        return read_manifest(path, Listing("", "", iwad="given.wad"))

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_null_and_unknown_keys_are_passed_over_and_one_file_needs_no_list(read, encoding):
    entry = {"demo": "DEMO1", "iwad": None, "files": "a.wad", "deh": "", "dehlump": 1, "by": "é"}
    assert read([entry], encoding) == [
        Listing("DEMO1", "DEMO1", "given.wad", ["a.wad"], dehlump=True)
    ]


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ([], "must be a list"),
        ({"demo": "a.lmp"}, "must be a list"),
        ([{"demo": "a.lmp"}, {"files": "a.wad"}], "entry 2: .*`demo`"),
        ([{"demo": "a.lmp", "files": [7]}], r"entry 1: Expected `str`.*files\[0\]"),
        ([{"demo": "a.lmp", "dehlump": "maybe"}], "entry 1: Expected `bool.*dehlump"),
        ([{"demo": "a.lmp", "dehlump": 2}], "entry 1: .*dehlump"),
        ([{"demo": "a.lmp", "iwad": False}], "entry 1: Expected `str.*iwad"),
    ],
)
def test_a_mistake_is_named_with_its_place(read, entries, cause):
    with pytest.raises(InputError, match=rf"manifest\.json: .*{cause}"):
        read(entries)
