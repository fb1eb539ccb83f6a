"""Maps on which vanilla aborts or reads uninitialised memory, or the ports are known to differ.

Little can be compared after that point, so campaigns draw these one at a time, far apart.
"""

from collections.abc import Callable
from functools import partial

from hypothesis.strategies import DrawFn

from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import pick
from ticdiff.generate.inputs.player import RUN, USE, PlayerInputs
from ticdiff.generate.levels.editable_map import TWO_SIDED
from ticdiff.generate.levels.map_draft import MapDraft, box, ring
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.scenes.overruns import crowded_floor, line_of_items
from ticdiff.generate.scenes.scene import Scene, SceneKind


def _press_on(player: PlayerInputs) -> None:
    player.tap(200, 4, USE, RUN)


def _row_with(error: Callable[[RoomRow], object], draw: DrawFn, draft: MapDraft) -> Scene:
    rooms = RoomRow(draft)
    home = rooms.add(128)
    error(rooms)
    rooms.close()
    return Scene(_press_on, home, tics=(200, 260))


def _many_movers(special: int, rooms: RoomRow) -> None:
    area = rooms.add(400, entry=LineSpec(special, 1))
    for number in range(31):
        sector = rooms.draft.sector(16, 64, tag=1)
        rooms.draft.inset(box(area.left + 16 + 12 * number, 64, 4), area.sector, sector)


def _many_scrollers(rooms: RoomRow) -> None:
    area = rooms.add(400, span=(-200, 200))
    corners = ring(area.left + 200, 0, 180, [360 * side / 65 for side in range(65)])
    lines = rooms.draft.inset(corners, area.sector)
    rooms.set_lines(dict.fromkeys(lines, LineSpec(48)))


def _unknown_thing(rooms: RoomRow) -> None:
    rooms.draft.put(9999, 32, 0)


def _unknown_sector(rooms: RoomRow) -> None:
    rooms.add(128, rooms.draft.sector(special=pick(rooms.draw, (6, 15, 18))))


def _eye_without_targets(rooms: RoomRow) -> None:
    """In the first Doom the eye does not exist, and nor does any thing that is listed after it."""
    rooms.draft.put(editor.CUBE_SHOOTER, 48, 0, 180)


def _one_sided_door(rooms: RoomRow) -> None:
    area = rooms.add(128)
    lines = rooms.draft.inset(box(area.left + 64, 0, 32), area.sector)
    rooms.set_lines(dict.fromkeys(lines, LineSpec(1)))


def _mover_as_door(special: int, rooms: RoomRow) -> None:
    rooms.add(32, entry=LineSpec(special, 1))
    rooms.add(64, rooms.draft.sector(100, 128, tag=1), LineSpec(1))


def _no_model(rooms: RoomRow) -> None:
    rooms.add(64, rooms.draft.sector(-16, 144, tag=1), LineSpec(37, 1))


def _missing_side(special: int, rooms: RoomRow) -> None:
    draft = rooms.draft
    area = rooms.add(
        128, draft.sector(-8, 200, tag=1, flat=editor.STAIR_FLAT), LineSpec(special, 1)
    )
    lines = draft.inset(box(area.left + 64, 60, 16), area.sector)
    rooms.set_lines(dict.fromkeys(lines, LineSpec(flags=TWO_SIDED)))


def _halted_lift_as_door(rooms: RoomRow) -> None:
    rooms.add(16, entry=LineSpec(88, 1))
    _mover_as_door(89, rooms)


def _many_targets(rooms: RoomRow) -> None:
    if rooms.draft.game.commercial:
        for y in range(33):
            rooms.draft.put(editor.SPAWN_SPOT, -32, 32 + y)
        _eye_without_targets(rooms)


def _save_while_dead(draw: DrawFn, draft: MapDraft) -> Scene:
    rooms = RoomRow(draft)
    home = rooms.add(128, draft.sector(special=16))
    rooms.close()

    def script(player: PlayerInputs) -> None:
        player.hold(300)
        player.save()

    return Scene(script, home, tics=(310, 330))


_IN_A_ROW: tuple[Callable[[RoomRow], object], ...] = (
    *(partial(_mover_as_door, special) for special in (44, 37, 38, 87)),
    *(partial(_many_movers, special) for special in (88, 73)),
    *(partial(_missing_side, special) for special in (30, 37)),
    *(_no_model, _many_scrollers, _unknown_thing, _unknown_sector),
    *(_eye_without_targets, _many_targets, _one_sided_door, _halted_lift_as_door),
)
UNDEFINED_SCENES: tuple[SceneKind, ...] = (
    *(partial(_row_with, error) for error in _IN_A_ROW),
    _save_while_dead,
    partial(crowded_floor, 23),
    partial(line_of_items, 200),
)
