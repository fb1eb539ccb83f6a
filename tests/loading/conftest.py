import zipfile

import pytest

from ticdiff.formats.demo import Demo
from ticdiff.loading import load_wad


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for member, data in content.items():
                    archive.writestr(member, data)
        else:
            path.write_bytes(content.to_bytes() if isinstance(content, Demo) else content)
        return name

    return write


@pytest.fixture
def lumps(cases):
    wad = load_wad(cases / "tricks/run.wad")
    return [(lump.name, wad.read(n)) for n, lump in enumerate(wad.lumps)]
