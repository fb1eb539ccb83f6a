"""The passes for cases from Boom on, on a dsda-doom that is given another map."""

from dataclasses import replace

import pytest

from campaign.fakes import HALL
from ticdiff.case import Case
from ticdiff.compare import judge
from ticdiff.formats.boom_options import default_options
from ticdiff.formats.demo import Demo, Ticcmd, pack_ticcmds, with_options
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import MapLine, read_map
from ticdiff.generate.patches.common import write_patch
from ticdiff.shrink import Shrinker, boom_passes

FLOOR, UP, BY_24, TURBO, CRUSH, REPEATS = 0x6000, 0x40, 0x300, 0x18, 0x1000, 1


class IgnoringLines:
    """A port that ignores every line special, but only under recoil and a certain patch."""

    name = "ignoring"

    def __init__(self, port):
        self._port = port

    def play(self, case, *, detail=None, progress=None):
        if case.demo.boom.weapon_recoil and b"Max Armor" in (case.deh or b""):
            level = read_map(case.files[-1], "MAP01", boom=True)
            lines = tuple(it._replace(special=0) for it in level.lines)
            case = replace(case, files=(replace(level, lines=lines).to_wad(),))
        return self._port.play(case, detail=detail)


@pytest.mark.differential
def test_only_the_options_fields_and_lines_that_matter_are_left(dsda):
    hall, special = read_map(HALL, "MAP01"), FLOOR | UP | BY_24 | TURBO | CRUSH | REPEATS
    level = replace(
        hall,
        lines=(*hall.lines, MapLine(8, 64, 8, -64, 0, special=special, tag=1).opened(0)),
        sectors=(hall.sectors[0]._replace(tag=1), hall.sectors[0]._replace(special=128 + 256)),
        map_info=b"map MAP01\n{\npartime = 5\n}\n",
    )
    needed = default_options(21)._replace(weapon_recoil=True)
    options = needed.with_values({"seed": 7, "monkeys": 1, "vile": 1, "pursuit": 0})
    demo = with_options(Demo(body=pack_ticcmds([Ticcmd(50)] * 12)), options)
    patch = write_patch(["Misc 0\nMax Armor = 50\nMax Soulsphere = 150"])
    target = IgnoringLines(dsda)
    finding = judge(Case(tiny_iwad(), demo, (level.to_wad(),), deh=patch), target, [dsda])

    shrinker = Shrinker(finding, target, [dsda], ())
    shrinker.open_map()
    shrinker.thorough = True
    assert shrinker.best.map.map_info == level.map_info
    boom_passes.drop_map_info(shrinker)
    boom_passes.plain_options(shrinker)
    boom_passes.plain_generalised(shrinker)
    boom_passes.drop_patch_lines(shrinker)

    case = shrinker.result().case
    shrunk = read_map(case.files[-1], "MAP01", boom=True)
    assert case.demo.boom == needed
    assert case.deh == write_patch(["Misc 0\nMax Armor = 50"])
    assert (shrunk.map_info, shrunk.sectors[1].special) == (b"", 0)
    assert shrunk.lines[-1].special & (TURBO | CRUSH | REPEATS) == 0
