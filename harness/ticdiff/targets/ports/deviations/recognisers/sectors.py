"""Recognising deviations in the floors and ceilings that lines move."""

from ticdiff.formats.resources import Resources
from ticdiff.targets.ports.deviations.evidence import DifferingObject, Evidence

_TRIGGERS = ("P_CrossSpecialLine", "P_ShootSpecialLine", "P_UseSpecialLine")
_PERPETUAL_LIFTS = ("line:53", "line:87")
_CRUSHER_STOPS = ("line:57", "line:74")
_RAISING_BY_TEXTURE = ("line:30", "line:96")
_RIVAL = "starting beside a forgotten mover"
_DONUT_OVERRUN_FLAT = 22


def _moved(seen: Evidence, sector: DifferingObject, plane: str) -> tuple[int, int]:
    """How far a plane has moved on this tic, in Chocolate Doom and in the port."""
    before = seen.sectors_before[sector.number][plane]
    return abs(sector.authority[plane] - before), abs(sector.port[plane] - before)


def _blocked_at_switch(seen: Evidence, special: int) -> bool:
    """A monster that has tried a special line may turn right round (P_Move)."""
    monsters = [
        thing
        for thing in seen.things
        if "move_dir" in thing.fields and seen.happened(f"line:{special}", thing)
    ]
    return seen.follows_from(monsters)


def _rises_by_another_texture(seen: Evidence) -> bool:
    """A floor rises by its shortest lower texture, which may be a switch's, pressed or not."""
    return seen.only_planes({"floor"}) and all(
        any(seen.has_happened(line, sector) for line in _RAISING_BY_TEXTURE)
        and (seen.happened("T_MoveFloor", sector) or not _moved(seen, sector, "floor")[0])
        for sector in seen.sectors
    )


def every_switch_texture(seen: Evidence) -> bool:
    return seen.has_happened("P_ChangeSwitchTexture") and _rises_by_another_texture(seen)


def crusher_restart(seen: Evidence) -> bool:
    """The switch is used up in one port only. That shows when it is pressed or touched again."""
    if not seen.has_happened("restarting a crusher"):
        return False
    if _blocked_at_switch(seen, 49) or _rises_by_another_texture(seen):
        return True
    return seen.only_planes({"ceiling"}) and all(
        seen.happened("line:49", sector) and not _moved(seen, sector, "ceiling")[1]
        for sector in seen.sectors
    )


def donut_without_ring(seen: Evidence) -> bool:
    if not seen.has_happened("rare:donut-without-ring"):
        return False
    # The port's next donut ends at once if its goal lies the wrong way, and changes the flat.
    has_moved = seen.only_planes({"floor"}) or seen.only(seen.sectors, {"floor", "flat", "special"})
    is_pressed_again = seen.happened("line:9") and has_moved
    return is_pressed_again or _blocked_at_switch(seen, 9) or _rises_by_another_texture(seen)


def ceiling_as_door(seen: Evidence) -> bool:
    """A door's direction is the least speed there is."""
    return seen.only_planes({"ceiling"}) and all(
        seen.has_happened("rare:ceiling-as-door", sector)
        and seen.happened("T_MoveCeiling", sector)
        and _moved(seen, sector, "ceiling")[0] <= 1
        for sector in seen.sectors
    )


def lift_as_door(seen: Evidence) -> bool:
    return seen.only_planes({"floor"}) and all(
        seen.has_happened("rare:lift-as-door", sector)
        and seen.happened("T_PlatRaise", sector)
        and not _moved(seen, sector, "floor")[1]
        for sector in seen.sectors
    )


def second_mover(seen: Evidence) -> bool:
    """A line starts a mover in one port only. A perpetual lift may show just by its random draw."""
    steps = seen.steps
    started = {name for trigger in _TRIGGERS for name in steps.taking(trigger)}
    # Beside a mover that is waiting, or going the same way, the new one may show only later.
    moved = {name for name in steps.taking("T_MovePlane") if steps.last_tic(_RIVAL, name)}
    sectors = {
        name
        for name in started | moved
        if name.startswith("sector")
        and (steps.last_tic("rare:second-mover", name) or steps.last_tic(_RIVAL, name))
    }
    if "rng" in seen.game and any(sectors & steps.taking(label) for label in _PERPETUAL_LIFTS):
        return seen.follows_from(sectors)
    changed = ("flat", "special") if seen.happened("EV_DoPlat") else ()
    is_one = any(sector.name in sectors for sector in seen.sectors)
    return is_one and seen.only_planes({"floor", "ceiling", *changed})


def crushers_31(seen: Evidence) -> bool:
    """A line that is crossed after the ceiling's turn stops it from the next tic on."""
    return seen.only_planes({"ceiling"}) and all(
        seen.has_happened("rare:unlisted-ceiling", sector)
        and any(
            seen.steps.last_tic(stop, sector.name) in (seen.tic - 1, seen.tic)
            for stop in _CRUSHER_STOPS
        )
        and not _moved(seen, sector, "ceiling")[1]
        for sector in seen.sectors
    )


def _arrives_with_another_flat(seen: Evidence, cause: str) -> bool:
    return seen.only(seen.sectors, {"flat"}) and all(
        seen.has_happened(cause, sector) and seen.happened("arriving with a new flat", sector)
        for sector in seen.sectors
    )


def floor_as_door(seen: Evidence) -> bool:
    return _arrives_with_another_flat(seen, "rare:floor-as-door")


def donut_merged_flats(seen: Evidence) -> bool:
    if not _arrives_with_another_flat(seen, "rare:donut-overrun"):
        return False
    plain, merged = Resources(seen.case.iwad), Resources(seen.case.iwad, seen.case.files)
    return plain.flat_name(_DONUT_OVERRUN_FLAT) != merged.flat_name(_DONUT_OVERRUN_FLAT)


def _crashes_at_missing_side(seen: Evidence, sought: str) -> bool:
    return seen.port_segfaults and any(
        (event.tic, event.name) == (seen.tic, "missing-side") and sought in event.detail
        for event in seen.events
    )


def texture_of_missing_side(seen: Evidence) -> bool:
    return _crashes_at_missing_side(seen, "texture")


def sector_of_missing_side(seen: Evidence) -> bool:
    return _crashes_at_missing_side(seen, "the sector behind")
