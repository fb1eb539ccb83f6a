"""A port that draws may die of what vanilla cannot draw either. That is nobody's bug."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ticdiff.case import Case, case_changes, cut_case, first_map
from ticdiff.compare.crash_site import telling_frames
from ticdiff.compare.finding import Finding
from ticdiff.compare.playing import plain_engine
from ticdiff.compare.verdict import Verdict
from ticdiff.formats.resources import Resources
from ticdiff.formats.tic_rows import between_tics
from ticdiff.formats.trace import Table
from ticdiff.formats.wad_sections import pictured_sprites
from ticdiff.targets.base import Target
from ticdiff.targets.ports.game_code import is_game_code

_PICTURE_FIELDS = ("sprite number", "sprite subnumber")
_LIMIT = re.compile(r"no more visplanes|(?:drawsegs|visplane|opening|solidsegs) overflow")


def with_undrawable(finding: Finding, targets: Mapping[str, Target]) -> Finding:
    """`undefined`, if the target died drawing such a tic."""
    if finding.case.demo.boom:
        return finding  # The ports that play these rules have no limits of vanilla's to plead.
    has_died = finding.verdict in (Verdict.CRASH, Verdict.TIMEOUT)
    if not (finding.case.drawing and has_died and finding.between) or finding.has_unequal_field:
        return finding
    # A port draws a tic before the probe has read it.
    tic, target = finding.tics + 1, targets[finding.target]
    case, tics = cut_case(finding.case, tic), range(tic, tic + 1)
    if _died_in_game_code(finding) or target.play(replace(case, drawing=False)).tics < tic:
        return finding
    trace = targets[finding.between[1]].play(case, detail=tics)
    if trace.things is None:
        trace = plain_engine().play(case, detail=tics)
    states = _values(trace.rows, tic, "weapon_state", "flash_state")
    states |= _values(trace.things, tic, "state")
    if lacking := states & _states_without_picture(case):
        cause, detail = "missing-picture", f"the WADs have no picture of frame {min(lacking)}"
    elif _draws_as_vanilla(target) and (limit := _LIMIT.search(finding.message)):
        cause, detail = "renderer-limit", limit[0]
    elif may_hang_drawing(target, case):
        cause, detail = "medusa", "a two-sided line has a middle texture of several patches"
    else:
        return finding
    message = f"on tic {tic}: {detail}, so vanilla cannot draw it either"
    return replace(finding, verdict=Verdict.UNDEFINED, cause=cause, message=message)


def may_hang_drawing(target: Target, case: Case) -> bool:
    """Whether the case's first map has the Medusa effect, and the target has not repaired that."""
    if case.demo.boom or not _draws_as_vanilla(target):
        return False
    resources = Resources(case.iwad, case.files)
    return resources.has_medusa(resources.level(first_map(case)))


def _died_in_game_code(finding: Finding) -> bool:
    frames = [it for it in telling_frames(finding.crash) if it.own] if finding.crash else []
    return bool(frames) and is_game_code(frames[0].file)


def _draws_as_vanilla(target: Target) -> bool:
    return getattr(getattr(target, "port", None), "family", "") == "chocolate"


def _values(table: Table | None, tic: int, *columns: str) -> set[int]:
    if table is None:
        return set()
    rows = between_tics(table, tic, tic).rows()
    places = (table.columns.index(it) for it in columns if it in table.columns)
    return {value for place in places for value in rows[:, place].tolist()} - {0}


def _states_without_picture(case: Case) -> set[int]:
    """The engine has no frame letters, so any state that a patch gives another picture counts."""
    from ticdiff.engine.core.definitions import SPRITES
    from ticdiff.targets.engine_setup import new_game

    changes, pictured = case_changes(case), pictured_sprites([case.iwad, *case.files])
    patched = {it.number for it in changes if it.section == "frame" and it.field in _PICTURE_FIELDS}
    states = new_game(case).session.definitions.states
    return patched | {
        it.number
        for it in states
        if it.number not in patched and SPRITES[it.sprite] not in pictured
    }
