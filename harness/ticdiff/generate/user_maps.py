"""Scenarios on the user's own maps, for which only inputs are generated."""

import re
from dataclasses import replace

from ticdiff.case import Case, case_resources
from ticdiff.errors import InputError
from ticdiff.formats.demo import Demo
from ticdiff.formats.version import GameVersion, is_commercial
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.boom.options import check_complevel
from ticdiff.generate.scenarios import Scenario, at_complevel

_MAP_MARKER = re.compile(r"MAP(?P<map>0[1-9]|[12]\d|3[0-2])|E(?P<episode>[1-4])M(?P<mission>[1-9])")


def user_scenarios(
    case: Case, features: frozenset[str], complevel: int | None = None
) -> list[Scenario]:
    """A scenario for each map in a case's PWADs, or in its IWAD if they have none."""
    check_complevel(complevel)
    commercial = is_commercial(case.iwad)
    for wads in case.files, (case.iwad,):
        found = {
            name: marker
            for wad in wads
            for name in wad.index
            if (marker := _MAP_MARKER.fullmatch(name))
        }
        if found:
            break
    scenarios = []
    for name, marker in found.items():
        if bool(marker["map"]) != commercial:
            continue
        demo = Demo(
            episode=int(marker["episode"] or 1), map=int(marker["map"] or marker["mission"])
        )
        demo = at_complevel(demo, complevel)
        if demo.episode == 4 and case.game_version is GameVersion.DOOM_1_9:
            continue
        kinds = [
            thing.type for thing in case_resources(replace(case, demo=demo)).level(name).things
        ]
        games = [demo] * 6 if 1 in kinds else []
        if "multiplayer" in features:
            pair = replace(demo, in_game=(1, 1, 0, 0))
            games += [pair] * (1 in kinds and 2 in kinds)
            games += [replace(pair, deathmatch=1)] * (kinds.count(editor.DEATHMATCH_START) >= 4)
        scenarios += [
            Scenario(replace(case, demo=game, name="case.lmp"), features) for game in games
        ]
    if not scenarios:
        source = case.files[-1] if case.files else case.iwad
        raise InputError(source.name, f"it has no map with a player start for {case.iwad.name}")
    return scenarios
