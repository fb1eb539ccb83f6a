"""`ticdiff example`."""

from pathlib import Path
from typing import Annotated

import typer

from ticdiff.cli.output import print_text
from ticdiff.errors import InputError
from ticdiff.formats.atomic import replacing

_PACKAGE = Path(__file__).resolve().parents[1]
_PLACES = (_PACKAGE / "_examples", _PACKAGE.parents[1] / "examples")
"""In a wheel, and in a checkout."""


def example(
    destination: Annotated[Path, typer.Argument(metavar="FILE")] = Path("toy.py"),
) -> None:
    """Write the tutorial's toy engine, which has one bug to find."""
    if destination.exists():
        raise InputError(str(destination), "it exists already; give another name")
    source = next(place for place in _PLACES if place.is_dir()) / "toy.py"
    with replacing(destination) as file:
        file.write(source.read_bytes())
    print_text(f"Wrote {destination}")
