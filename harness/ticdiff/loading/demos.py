"""Demos from files, zips, lumps and the text form."""

from pathlib import Path
from typing import NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats import limits
from ticdiff.formats.demo import Demo, parse_demo
from ticdiff.formats.demo_text import is_demo_text, parse_demo_text
from ticdiff.formats.wad import Wad
from ticdiff.loading.files import DEMO, exists, read_input

_DEMO_TEXT = DEMO._replace(limit=limits.DEMO_TEXT_BYTES)


class LoadedDemo(NamedTuple):
    demo: Demo
    name: str
    was_text: bool = False


def read_demo(name: str | Path) -> LoadedDemo:
    """A demo of any version, in either form."""
    contents = read_input(name, _DEMO_TEXT if Path(name).suffix.lower() == ".txt" else DEMO)
    is_text = is_demo_text(contents.data)
    parse = parse_demo_text if is_text else parse_demo
    return LoadedDemo(parse(contents.data, contents.name), contents.name, is_text)


def is_lump_name(demo: str | Path) -> bool:
    """Whether a name can only mean a lump: it looks like one, and no file has it."""
    name = str(demo)
    looks_like_lump = len(name) <= 8 and name.replace("_", "").isalnum()
    return looks_like_lump and not exists(name) and not exists(name + DEMO.suffix)


def read_demo_lump(lump: str, wads: tuple[Wad, ...]) -> LoadedDemo:
    """A demo inside the last WAD that has it."""
    for wad in reversed(wads):
        if (position := wad.index.get(lump.upper())) is not None:
            name = f"{wad.name}/{lump.upper()}"
            return LoadedDemo(parse_demo(wad.read(position), name), name)
    raise InputError(lump, f"no such file, and no such lump in {', '.join(w.name for w in wads)}")
