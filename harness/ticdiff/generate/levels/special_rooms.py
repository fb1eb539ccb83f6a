"""For each line special, rooms in which it does something, laid across the player's path."""

from collections.abc import Callable

from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import chance, integers, pick
from ticdiff.generate.boom.numbers import is_manual, line_kind
from ticdiff.generate.editor_numbers import LINE_SPECIALS, SPECIALS_OF, Activation, Effect
from ticdiff.generate.levels.editable_map import SECRET
from ticdiff.generate.levels.map_draft import Area, box
from ticdiff.generate.levels.room_row import PLAIN, LineSpec, RoomRow

# Given just any sector, these would often read uninitialised memory, abort, or end the level.
_NEED_OWN_SECTOR = (Effect.RAISE_PLATFORM, Effect.LOWER_AND_CHANGE, Effect.MANUAL_DOOR, Effect.EXIT)
HARMLESS = tuple(
    number for number, (effect, _) in LINE_SPECIALS.items() if effect not in _NEED_OWN_SECTOR
)


def add_special(rooms: RoomRow, special: int) -> None:
    """Extend the row by a line with this special and the sectors for it to work on."""
    draw = rooms.draw
    effect, _ = line_kind(special)
    if special in editor.LOCKS and draw(chance(0.75)):
        rooms.draft.give(pick(draw, editor.LOCKS[special]))
    entry = LineSpec(special, rooms.new_tag(), SECRET if draw(chance(0.05)) else 0)
    _BUILDERS[effect](rooms, entry)
    if effect not in _NEED_OWN_SECTOR and draw(chance(0.25)):
        # A second trigger, which may find the sector still busy.
        again = pick(draw, pick(draw, (SPECIALS_OF[effect], HARMLESS)))
        rooms.add(draw(integers(16, 96)), entry=LineSpec(again, entry.tag))


def _approach(rooms: RoomRow, entry: LineSpec, *, blocked: bool = False) -> LineSpec:
    """Perhaps put the trigger a room ahead of its sector. Gives the sector's own entry."""
    if is_manual(entry.special):
        return entry
    must_pass = blocked and line_kind(entry.special)[1] is Activation.WALK
    if must_pass or rooms.draw(chance(0.4)):
        rooms.add(rooms.draw(integers(32, 96)), entry=entry)
        return PLAIN
    return entry


def _add_things(rooms: RoomRow, area: Area) -> None:
    """Things for a moving floor or ceiling to carry, be stopped by, or crush."""
    draw, draft = rooms.draw, rooms.draft
    kinds = [(editor.BARREL,), editor.PICKUPS, editor.OBSTACLES, editor.CORPSES]
    if draft.allows("monsters"):
        kinds += [editor.FRAIL_MONSTERS, editor.FRAIL_MONSTERS, draft.game.monsters]
    for _ in range(draw(integers(0, 2))):
        draft.place(pick(draw, pick(draw, kinds)), area, always=draw(chance(0.3)))


def _door_length(rooms: RoomRow) -> int:
    return pick(rooms.draw, (16, 8, 32, 64, 14, 4))


def _manual_door(rooms: RoomRow, entry: LineSpec) -> None:
    draw, draft = rooms.draw, rooms.draft
    door = draft.sector(rooms.floor, pick(draw, (0, 0, 0, 40, 72)))
    rooms.add(_door_length(rooms), door, entry._replace(tag=0), wait=28)
    back = pick(draw, (entry.special, 1, 1, pick(draw, SPECIALS_OF[Effect.MANUAL_DOOR])))
    _add_things(
        rooms, rooms.add(draw(integers(64, 160)), entry=LineSpec(back, 0, entry.flags, True))
    )


def _open_door(rooms: RoomRow, entry: LineSpec) -> None:
    draw = rooms.draw
    own = _approach(rooms, entry, blocked=True)
    door = rooms.draft.sector(rooms.floor, pick(draw, (0, 0, 0, 40, 124)), tag=entry.tag)
    rooms.add(_door_length(rooms), door, own, wait=26)
    rooms.add(draw(integers(48, 128)))


def _moving_ceiling(rooms: RoomRow, entry: LineSpec) -> None:
    """A door that closes, a crusher, or a ceiling that rises."""
    draw = rooms.draw
    own = _approach(rooms, entry)
    sector = rooms.draft.sector(rooms.floor, pick(draw, (72, 64, 58, 96, 128)), tag=entry.tag)
    _add_things(rooms, rooms.add(draw(integers(32, 160)), sector, own))
    rooms.add(draw(integers(32, 96)))


def _lift(rooms: RoomRow, entry: LineSpec) -> None:
    draw = rooms.draw
    own = _approach(rooms, entry, blocked=True)
    rise = pick(draw, (32, 64, 24, 25, 0, 100))
    lift = rooms.draft.sector(rooms.floor + rise, pick(draw, (128, 128, 72, 40)), tag=entry.tag)
    _add_things(rooms, rooms.add(draw(integers(48, 128)), lift, own, wait=rise // 4))
    rooms.floor += pick(draw, (rise, 0, 0, -32, rise + 16))
    rooms.add(draw(integers(48, 96)))


def _stoppable(start: Effect, stop: Effect) -> Callable[[RoomRow, LineSpec], None]:
    """For movers that run until a line stops them, and that another line starts again."""

    def build(rooms: RoomRow, entry: LineSpec) -> None:
        draw = rooms.draw
        starts = line_kind(entry.special)[0] is start
        first = entry if starts else LineSpec(pick(draw, SPECIALS_OF[start]), entry.tag)
        (_moving_ceiling if start is Effect.CRUSHER else _lift)(rooms, first)
        if not starts or draw(chance(0.3)):
            special = pick(draw, SPECIALS_OF[stop]) if starts else entry.special
            rooms.add(draw(integers(32, 160)), entry=LineSpec(special, entry.tag))
            if draw(chance(0.7)):
                rooms.add(64, entry=LineSpec(pick(draw, SPECIALS_OF[start]), entry.tag))

    return build


def _raise_floor(rooms: RoomRow, entry: LineSpec) -> None:
    draw = rooms.draw
    own = _approach(rooms, entry)
    # A platform that is blocked on its way up turns back to an uninitialised height.
    roomy = line_kind(entry.special)[0] is Effect.RAISE_PLATFORM and not draw(chance(0.01))
    depth = pick(draw, (0, 8, 24, 16))
    height = 256 if roomy else pick(draw, (128, 72, 64, 96, 200))
    special = pick(draw, (0, 0, 7, 9))
    sector = rooms.draft.sector(rooms.floor - depth, height, special, entry.tag)
    area = rooms.add(draw(integers(48, 160)), sector, own)
    if not roomy:
        _add_things(rooms, area)
    rooms.floor += pick(draw, (0, 8, 16, 24)) - depth
    after = rooms.draft.sector(rooms.floor, 160, pick(draw, (0, 0, 5, 9)))
    rooms.add(draw(integers(48, 96)), after, LineSpec(flipped=draw(chance(0.3))))


def _lower_floor(rooms: RoomRow, entry: LineSpec) -> None:
    draw = rooms.draw
    own = _approach(rooms, entry, blocked=True)
    changes = line_kind(entry.special)[0] is Effect.LOWER_AND_CHANGE
    rise = pick(draw, (24, 8, 40, 64) if changes else (24, 8, 40, 64, 0, -16))
    sector = rooms.draft.sector(rooms.floor + rise, pick(draw, (128, 72, 40)), tag=entry.tag)
    _add_things(rooms, rooms.add(draw(integers(48, 128)), sector, own, wait=max(0, rise - 24)))
    # The search for a sector to copy loses its way unless the first one it tries will do.
    rooms.floor -= 0 if changes and not draw(chance(0.05)) else pick(draw, (0, 16, 40))
    rooms.add(draw(integers(48, 96)), rooms.draft.sector(rooms.floor, 160, pick(draw, (0, 7, 9))))


def _stairs(rooms: RoomRow, entry: LineSpec) -> None:
    draw, draft = rooms.draw, rooms.draft
    own = _approach(rooms, entry)
    height = pick(draw, (128, 64, 72, 60, 96))
    for step in range(draw(integers(1, 5))):
        tag = entry.tag if step == 0 or draw(chance(0.15)) else 0
        sector = draft.sector(rooms.floor, height, tag=tag, flat=editor.STAIR_FLAT)
        line = LineSpec(flipped=draw(chance(0.1))) if step else own
        area = rooms.add(pick(draw, (32, 24, 64)), sector, line)
        if draw(chance(0.4)):
            _add_things(rooms, area)
    rooms.add(64)


def _donut(rooms: RoomRow, entry: LineSpec) -> None:
    draw, draft = rooms.draw, rooms.draft
    area = rooms.add(192, draft.sector(rooms.floor, 160), entry, span=(-96, 96))
    x, around = area.left + 96, area.sector
    draft.reserve(x, 0, 72)
    # With no pool, the room is the ring, and vanilla looks behind one of its walls.
    if draw(chance(0.75)):
        around = draft.sector(rooms.floor - pick(draw, (16, 8, 24)), 160, 7)
        inwards = draw(chance(0.8))
        lines = draft.inset(box(x, 0, 64), area.sector, around)
        rooms.set_lines(dict.fromkeys(lines, LineSpec(flipped=inwards)))
    headroom = pick(draw, (96, 24))
    pillar = draft.sector(rooms.floor + pick(draw, (32, 16, 64)), headroom, tag=entry.tag)
    if draw(chance(0.5)):
        draft.put(editor.BARREL, x, 0)
    draft.inset(box(x, 0, 24), around, pillar)


def _light(rooms: RoomRow, entry: LineSpec) -> None:
    draw = rooms.draw
    special = pick(draw, editor.LIGHT_SECTORS) if draw(chance(0.3)) else 0
    for line in (entry, PLAIN)[: draw(integers(1, 2))]:
        sector = rooms.draft.sector(rooms.floor, 128, special, entry.tag)
        rooms.add(draw(integers(16, 96)), sector, line)


def _teleport(rooms: RoomRow, entry: LineSpec) -> None:
    draw, draft = rooms.draw, rooms.draft
    for_monsters = line_kind(entry.special)[0] is Effect.MONSTER_TELEPORT or draw(chance(0.2))
    if for_monsters and draft.allows("monsters"):
        # They come from the far side, and only a line's front teleports.
        area = rooms.add(128, entry=entry._replace(flipped=True))
        draft.place(pick(draw, (editor.DEMON, *draft.game.monsters)), area, always=True)
    else:
        rooms.add(draw(integers(32, 64)), entry=entry)
    rooms.floor += pick(draw, (0, 24, -32, 64, -8))
    landing = rooms.add(128, draft.sector(rooms.floor, pick(draw, (128, 128, 48)), tag=entry.tag))
    x = landing.left + 64
    if not draw(chance(0.08)):
        draft.put(editor.TELEPORT_LANDING, x, 0, pick(draw, (0, 0, 180, 45 * draw(integers(0, 7)))))
    if draw(chance(0.5)):
        kinds = draft.game.monsters if draft.allows("monsters") else editor.OBSTACLES
        kind = pick(draw, (editor.BARREL, 2028, *kinds))
        touching = min(editor.radius(kind) + 16, 60)
        east, north = (pick(draw, (0, draw(integers(-40, 40)), touching, -touching)) for _ in "xy")
        draft.put(kind, x + east, north, 0, 15)
    if draw(chance(0.1)):
        draft.place(editor.TELEPORT_LANDING, pick(draw, rooms.areas))


def _exit(rooms: RoomRow, entry: LineSpec) -> None:
    rooms.add(64, entry=entry)


_LIFTS = _stoppable(Effect.PERPETUAL_LIFT, Effect.STOP_LIFT)
_CRUSHERS = _stoppable(Effect.CRUSHER, Effect.STOP_CRUSHER)
_BUILDERS: dict[Effect, Callable[[RoomRow, LineSpec], None]] = {
    Effect.MANUAL_DOOR: _manual_door,
    Effect.OPEN_DOOR: _open_door,
    Effect.CLOSE_DOOR: _moving_ceiling,
    Effect.LIFT: _lift,
    Effect.PERPETUAL_LIFT: _LIFTS,
    Effect.STOP_LIFT: _LIFTS,
    Effect.RAISE_FLOOR: _raise_floor,
    Effect.RAISE_PLATFORM: _raise_floor,
    Effect.LOWER_FLOOR: _lower_floor,
    Effect.LOWER_AND_CHANGE: _lower_floor,
    Effect.CRUSHER: _CRUSHERS,
    Effect.STOP_CRUSHER: _CRUSHERS,
    Effect.RAISE_CEILING: _moving_ceiling,
    Effect.STAIRS: _stairs,
    Effect.DONUT: _donut,
    Effect.LIGHT: _light,
    Effect.TELEPORT: _teleport,
    Effect.MONSTER_TELEPORT: _teleport,
    Effect.EXIT: _exit,
}
