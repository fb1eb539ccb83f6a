"""Finding and reading the files that a user names, and checking that they belong together."""

from ticdiff.loading.cases import load_case, parse_game_version
from ticdiff.loading.checks import case_warnings
from ticdiff.loading.complevels import parse_complevel
from ticdiff.loading.patches import read_patches
from ticdiff.loading.wads import find_iwad, load_wad

__all__ = [
    "case_warnings",
    "find_iwad",
    "load_case",
    "load_wad",
    "parse_complevel",
    "parse_game_version",
    "read_patches",
]
