"""The suite's cases that are not screened: first steps, tricks, patches and campaigns' findings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from hypothesis import strategies as st

from ticdiff.campaign.finding_folder import load_finding
from ticdiff.campaign.finding_record import RECORD
from ticdiff.case import Case, cut_case
from ticdiff.compare import Verdict, judge_traces
from ticdiff.engine.core import flags
from ticdiff.engine.core.definitions import Definitions
from ticdiff.formats.demo import Demo, Ticcmd, pack_ticcmds
from ticdiff.formats.level import MapSector, MapThing
from ticdiff.formats.version import GameVersion, map_name
from ticdiff.generate.backend import Sampler
from ticdiff.generate.features import FEATURES
from ticdiff.generate.feedback import CaseSource
from ticdiff.generate.inputs.player import WEAPON_BITS
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import EditableMap, MapLine, read_map
from ticdiff.generate.patches.common import draw_patch
from ticdiff.loading import load_wad
from ticdiff.loading.demos import read_demo
from ticdiff.loading.wad_refs import origins
from ticdiff.shrink.map_edits import with_stock_textures
from ticdiff.targets.python import EngineTarget

_REST = [Ticcmd()] * 45
_FIRST_STEPS = {
    "stand": ("The player stands still.", [Ticcmd()] * 20),
    "turn": ("The player turns on the spot.", [Ticcmd(turn=n << 8) for n in range(-40, 30, 3)]),
    "step": ("One tic of thrust, then friction.", [Ticcmd(25), *_REST]),
    "walk": ("A walk east, and coming to rest.", [Ticcmd(25)] * 20 + _REST),
    "walk-back": ("Negative momentum rounds differently.", [Ticcmd(-25)] * 20 + _REST),
    "sidestep": ("Steps to the right and left.", [Ticcmd(0, 24)] * 9 + [Ticcmd(0, -24)] * 25),
    "circle": ("A run in a circle, through the sine table.", [Ticcmd(50, 0, 256)] * 256),
    "top-speed": ("Inputs beyond any keyboard meet the speed cap.", [Ticcmd(127, -127, 768)] * 90),
}
_SPEEDS = ("run", "strafe", "sr40", "sr50")
_LIGHTS = {0, 1, 2, 3, 8, 12, 13, 17}


class Given(NamedTuple):
    name: str
    features: frozenset[str]
    goal: str
    """As naming.py reads it."""
    case: Case


def fixed_cases(folder: Path) -> Iterator[Given]:
    corners = [(-4096, -4096), (-4096, 4096), (4096, 4096), (4096, -4096), (-4096, -4096)]
    walls = tuple(MapLine(*a, *b, 0) for a, b in pairwise(corners))
    sector = MapSector(0, 128, "FLOOR4_8", "FLOOR4_8", 160, 0, 0)
    hall = EditableMap(walls, (sector,), (MapThing(0, 0, 0, 1, 7),)).to_wad()
    for name, (about, inputs) in _FIRST_STEPS.items():
        case = Case(tiny_iwad(), Demo(body=pack_ticcmds(inputs)), (hall,))
        yield Given(f"walking/{name}", frozenset({"movement"}), f"written:{name}:{about}", case)
    for path in sorted(folder.glob("tricks/*.lmp"), key=lambda path: path.stem):
        wad = with_stock_textures(read_map(load_wad(path.with_suffix(".wad")), "MAP01")).to_wad()
        case = Case(tiny_iwad(), read_demo(path).demo, (wad,))
        lowest = "walking" if path.stem in _SPEEDS else "tricks"
        yield _graded(path.stem, f"trick:{path.stem}", case, lowest)


def patched_cases(tries: int = 1500) -> Iterator[Given]:
    """For each DeHackEd setting that is drawn, a case whose trace depends on it."""
    engine = EngineTarget()
    features = frozenset({"movement", "weapons", "monsters"})
    source, covered = CaseSource([tiny_iwad()], 0, features), set()
    for seed in range(tries):
        case = source.draw()
        things = read_map(case.files[0], "MAP01").things
        patch = Sampler(st.composite(draw_patch)(things), seed).draw().value
        header, *sections = patch.split(b"\n\n")[:-1]
        plain = engine.play(case)
        for section in sections:
            settings = re.findall(r"^(.+?) = ", section.decode(), re.MULTILINE)
            if settings[0] not in covered:
                patched = replace(case, deh=b"\n\n".join([header, section, b""]))
                finding = judge_traces(case, {"patched": engine.play(patched), "python": plain})
                if finding.verdict is Verdict.MISMATCH and finding.first:
                    covered.add(settings[0])
                    name = re.sub("[^a-z0-9]+", "-", settings[0].lower())
                    goal = f"written:{name}:A DeHackEd patch sets {' and '.join(settings)}."
                    short = cut_case(patched, finding.first.tic + 35)
                    yield Given(f"versions/patch-{name}", features | {"versions"}, goal, short)


def found_cases(campaigns: Iterable[Path]) -> Iterator[Given]:
    """Findings on generated maps: each once told a faulty engine from vanilla."""
    for record in (path for out in campaigns for path in sorted(out.rglob(RECORD))):
        case, found = load_finding(record.parent)
        if len(case.files) == 1 and not origins(case.files[0]):
            case = replace(case, iwad=tiny_iwad(commercial="MAP01" in case.iwad.index))
            name = "-".join(found.signature.split(":")[1:]).replace("_", "-")
            yield _graded(f"found-{name}", "found", case, "movement")


def _graded(name: str, goal: str, case: Case, lowest: str) -> Given:
    features = features_of(case)
    last = [feature for feature in FEATURES if feature in features][-1]
    return Given(f"{lowest if last == 'movement' else last}/{name}", features, goal, case)


def features_of(case: Case) -> frozenset[str]:
    demo = case.demo
    name = map_name(case.iwad, demo.episode, demo.map)
    level = read_map(case.files[0], name, boom=demo.boom is not None)
    shootable = {
        kind.editor_number for kind in Definitions().things if kind.flags & flags.SHOOTABLE
    }
    reached = EngineTarget().play(case).reached
    needs = {
        "movement": True,
        "specials": any(line.special for line in level.lines)
        or any(sector.special not in _LIGHTS for sector in level.sectors),
        "weapons": any(ticcmd.buttons & WEAPON_BITS for ticcmd in demo.ticcmds()),
        "monsters": not demo.no_monsters and any(it.type in shootable for it in level.things),
        "exits": reached & {"rare:exit", "rare:secret-exit", "rare:pause", "rare:boss-action"},
        "multiplayer": len(demo.players) > 1 or demo.deathmatch,
        "versions": case.deh or case.game_version is not GameVersion.DOOM_1_9 or demo.episode > 1,
    }
    return frozenset(feature for feature, needed in needs.items() if needed)
