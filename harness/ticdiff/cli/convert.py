"""`ticdiff convert`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ticdiff.cli import options
from ticdiff.cli.output import print_json
from ticdiff.errors import InputError


def convert(
    source: Annotated[
        str,
        typer.Argument(
            metavar="IN", help="A demo, a zip, a lump or the text form.", show_default=False
        ),
    ],
    destination: Annotated[
        Path,
        typer.Argument(
            metavar="OUT",
            help="A .lmp file gets a demo, and a .txt file or - the text form. "
            "Any other name gets the form that IN is not.",
            show_default=False,
        ),
    ],
    iwad: options.Iwad = None,
    files: options.Files = None,
    as_json: options.Json = False,
) -> None:
    """Turn a demo into text that a person can edit, or back, losing no byte."""
    from ticdiff.formats.atomic import replacing
    from ticdiff.formats.demo_text import format_demo_text
    from ticdiff.loading import find_iwad, load_wad
    from ticdiff.loading.demos import is_lump_name, read_demo, read_demo_lump

    if is_lump_name(source):
        loaded = read_demo_lump(source, (find_iwad(iwad), *map(load_wad, files or ())))
    else:
        loaded = read_demo(source)
    if destination.exists() and Path(loaded.name).exists() and destination.samefile(loaded.name):
        raise InputError(str(destination), "it is the input too; give the output another name")

    to_stdout = str(destination) == "-"
    if to_stdout and as_json:
        raise InputError("--json", "stdout cannot hold both the JSON and the demo")
    suffix = destination.suffix.lower()
    as_text = to_stdout or suffix == ".txt" or (suffix != ".lmp" and not loaded.was_text)
    lines = (f"{line}\n" for line in format_demo_text(loaded.demo))
    if to_stdout:
        sys.stdout.writelines(lines)
        return
    with replacing(destination) as file:
        file.writelines(map(str.encode, lines) if as_text else [loaded.demo.to_bytes()])
    if as_json:
        demo = loaded.demo
        print_json(
            {
                "path": str(destination),
                "form": "text" if as_text else "demo",
                "version": demo.version,
                "complevel": demo.complevel,
                "players": len(demo.players),
                "tics": demo.tics,
            }
        )
