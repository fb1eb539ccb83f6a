"""A table's temporary file."""

import os
import subprocess
import sys

import pytest

FILL = """
import resource, sys
from ticdiff.errors import SetupError
from ticdiff.formats.trace import Table

limit, piece = map(int, sys.argv[1:])
resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
table = Table(["tic"])
try:
    for _ in range(2 * max(limit, 4 << 20) // piece):
        table.write(bytes(piece))
        table.packed(0, 1)
except SetupError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
@pytest.mark.parametrize(
    ("limit", "piece"),
    [(1 << 20, 1 << 16), (5 << 20, 1 << 16), (5 << 20, 252)],
    ids=["on leaving memory", "later", "in the buffer"],
)
def test_a_failed_write_names_the_folder_and_nothing_else_is_said(tmp_path, limit, piece):
    result = subprocess.run(
        [sys.executable, "-c", FILL, str(limit), str(piece)],
        env={**os.environ, "TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == (
        f"cannot write a trace to the temporary folder {tmp_path} (TMPDIR moves it): "
        "File too large\n"
    )
