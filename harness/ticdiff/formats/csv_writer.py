"""Tables written as CSV: a header, commas, decimal integers and line feeds."""

from typing import BinaryIO

from ticdiff.formats.trace import Table


def write_csv(table: Table, file: BinaryIO, *, header: bool = True) -> None:
    """Write a whole table, a bounded number of rows at a time."""
    if header:
        file.write(",".join(table.columns).encode() + b"\n")
    row = b",".join([b"%d"] * len(table.columns)) + b"\n"
    for chunk in table.chunks():
        file.write(row * len(chunk) % tuple(chunk.ravel().tolist()))
