"""A port that draws may abort for want of a sprite, as vanilla would. That is nobody's bug."""

from collections.abc import Mapping
from dataclasses import replace

from ticdiff.case import Case, case_changes, cut_case
from ticdiff.compare.finding import Finding
from ticdiff.compare.playing import plain_engine
from ticdiff.compare.verdict import Verdict
from ticdiff.formats.tic_rows import between_tics
from ticdiff.formats.trace import Table
from ticdiff.formats.wad_sections import pictured_sprites
from ticdiff.targets.base import Target

MISSING_PICTURE = "missing-picture"

_PICTURE_FIELDS = ("sprite number", "sprite subnumber")


def with_missing_picture(finding: Finding, targets: Mapping[str, Target]) -> Finding:
    """`undefined`, if the target died drawing a tic on which something has no picture."""
    if not finding.case.drawing or finding.verdict is not Verdict.CRASH:
        return finding
    if finding.has_unequal_field or not finding.between:
        return finding
    # A port draws a tic before the probe has read it.
    tic, reference = finding.tics + 1, targets[finding.between[1]]
    case, tics = cut_case(finding.case, tic), range(tic, tic + 1)
    trace = reference.play(case, detail=tics)
    if trace.things is None:
        trace = plain_engine().play(case, detail=tics)
    states = _values(trace.rows, tic, "weapon_state", "flash_state")
    states |= _values(trace.things, tic, "state")
    if not (lacking := sorted(states & _states_without_picture(case))):
        return finding
    detail = f"on tic {tic}: frame {lacking[0]} has no picture, so vanilla cannot draw it either"
    return replace(finding, verdict=Verdict.UNDEFINED, cause=MISSING_PICTURE, message=detail)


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
