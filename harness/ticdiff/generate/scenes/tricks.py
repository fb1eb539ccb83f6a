"""Maps that invite the speedrunners' tricks, which random rooms and inputs almost never allow.

Each offers the geometry that a trick needs, with its measures drawn around the values at which the
trick starts and stops working, and a script that tries it from a drawn distance and angle.
"""

from hypothesis.strategies import DrawFn

from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import SIGNS, chance, integers, pick
from ticdiff.generate.inputs.player import RUN, STRAFE, WALK, PlayerInputs
from ticdiff.generate.levels import contents
from ticdiff.generate.levels.editable_map import IMPASSABLE, SECRET
from ticdiff.generate.levels.map_draft import Area, MapDraft
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.scenes.scene import SQUARE, Scene

_DOORS = (26, 27, 28, 26, 27, 28, 32, 33, 34, 32, 33, 34, 31, 117, 118)
"""Monsters try 32, 33 and 34, but have no key. They leave the others alone."""
_EASTWARD = (0, 0, 64, *SQUARE)


def wallrun(draw: DrawFn, draft: MapDraft) -> Scene:
    """A long straight beside a wall or a row of things, with lines to skip and an end to hit."""
    rooms = RoomRow(draft)
    side = pick(draw, SIGNS)
    near, wide = pick(draw, (17, 16, 20, 24, 60)), draw(integers(64, 200))
    rooms.span = (-wide, near) if side > 0 else (-near, wide)
    row = draw(chance(0.25))
    home = rooms.add(draw(integers(400, 900)), span=(-wide - 64, wide + 64) if row else None)
    if row:
        kind = pick(draw, (editor.BARREL, 2028))
        for x in range(0, home.right - 32, pick(draw, (32, 40))):
            draft.put(kind, x, side * (editor.radius(kind) + 17))
    for _ in range(draw(integers(0, 2))):
        tag = rooms.new_tag()
        trigger = pick(draw, (0, 81, 58, 35, 88)) if draft.allows("specials") else 0
        rooms.floor += pick(draw, (0, 0, -64, -200, 8))
        if draw(chance(0.4)):
            rooms.span = (rooms.span[0] - 64, rooms.span[1] + 64)
        sector = draft.sector(rooms.floor, 128 - min(0, rooms.floor), tag=tag)
        rooms.add(draw(integers(40, 300)), sector, LineSpec(trigger, tag))
    if draw(chance(0.6)):
        # Too far behind the barrier to touch, except by a move that fails.
        draft.put(
            pick(draw, editor.PICKUPS), rooms.end + draw(integers(20, 40)), draw(integers(-16, 16))
        )
        fence = draw(chance(0.5))
        platform = draft.sector(rooms.floor + (0 if fence else 32), 96)
        rooms.add(64, platform, LineSpec(flags=IMPASSABLE if fence else 0))
    rooms.close()

    def script(player: PlayerInputs) -> None:
        sideways, angle = pick(draw, ((RUN, 32), (STRAFE, 27), (RUN, 28), (0, 0), (STRAFE, 28)))
        way = pick(draw, SIGNS)
        player.hold(pick(draw, (0, 4, draw(integers(0, 7)))), RUN, -side * 24)
        player.face(way * angle + side * pick(draw, (0, 4, 0, 1, 2, 8)))
        player.hold(draw(integers(5, 30)), RUN, way * sideways)
        player.face(way * angle + side * pick(draw, (0, 0, 1, 4)))
        player.hold(draw(integers(40, 120)), RUN, way * sideways)

    return Scene(script, home, _EASTWARD, tics=(120, 400))


def acute_corner(draw: DrawFn, draft: MapDraft) -> Scene:
    """An acute corner to run into, where slides go wrong and momentum builds up."""
    side = pick(draw, SIGNS)
    tip, beside = draw(integers(200, 400)), draw(integers(20, 140))
    back = -draw(integers(64, 160))
    spread = max(
        (tip - back) * pick(draw, (8, 8, 6, 4, 12)) // 8, (beside + 40) * (tip - back) // tip
    )
    corners = [(back, side * beside), (tip, side * beside), (back, side * (beside - spread))]
    sector = draft.sector()
    draft.outline(corners[::side], sector)

    def script(player: PlayerInputs) -> None:
        player.face(side * draw(integers(0, 28)))
        player.hold(draw(integers(50, 110)), RUN)
        for _ in range(draw(integers(0, 3))):
            player.face(side * draw(integers(-16, 48)))
            player.hold(draw(integers(15, 50)), *pick(draw, ((RUN, 0), (RUN, STRAFE))))

    return Scene(script, Area(back + 16, -16, 16, 16, sector), _EASTWARD, tics=(120, 400))


def sharp_pillar(draw: DrawFn, draft: MapDraft) -> Scene:
    """A pillar with a sharp edge just beside the player's path."""
    rooms = RoomRow(draft)
    home = rooms.add(640, span=(-200, 200))
    x, y = draw(integers(160, 400)), draw(integers(-60, 24))
    depth, breadth = draw(integers(30, 120)), draw(integers(20, 80))
    draft.inset([(x, y), (x + depth, y + breadth // 2), (x, y + breadth)], home.sector)
    draft.reserve(x + depth // 2, y + breadth // 2, 64)
    rooms.close()

    def script(player: PlayerInputs) -> None:
        for _ in range(3):
            player.face(draw(integers(-4, 4)))
            player.hold(45, RUN)
            player.hold(45, -RUN)

    return Scene(script, home, tics=(120, 400))


def corner_gap(draw: DrawFn, draft: MapDraft) -> Scene:
    """Two rooms that meet corner to corner, through a gap that only a fast move can jump."""
    gap, run_up = draw(integers(20, 32)), draw(integers(150, 300))
    x, y = run_up, run_up + gap + draw(integers(-3, 3))
    sector = draft.sector()
    draft.outline(
        [
            *((-64, -64), (-64, y), (x, y), (x, y + 256)),
            *((x + 256, y + 256), (x + 256, y - gap), (x + gap, y - gap), (x + gap, -64)),
        ],
        sector,
    )

    def script(player: PlayerInputs) -> None:
        sideways, angle = pick(draw, ((0, 32), (RUN, 64), (-RUN, 0), (STRAFE, 59)))
        player.face(angle)
        for _ in range(3):
            player.hold(draw(integers(40, 60)), RUN, sideways)
            player.hold(draw(integers(10, 25)), -RUN, -sideways)

    return Scene(script, Area(-64, -64, x, 64, sector), (128, 128, *SQUARE), tics=(120, 400))


def narrow_gap(draw: DrawFn, draft: MapDraft) -> Scene:
    """A gap of the player's width, which admits only one position in 65,536 per unit."""
    rooms = RoomRow(draft)
    home = rooms.add(64 + pick(draw, (17, 24, draw(integers(17, 80)))))
    middle = pick(draw, (0, 0, 1, -1))
    rooms.add(32, span=(middle - 16, middle + pick(draw, (16, 16, 16, 15, 17))))
    rooms.add(128)
    rooms.close()

    def script(player: PlayerInputs) -> None:
        # No angle is exactly along an axis, so every push drifts; the weakest rounds to no drift.
        pace = pick(draw, (1, 1, WALK, 2))
        player.hold(draw(integers(1, 80)), pace)
        player.hold(draw(integers(0, 2)))
        player.hold(draw(integers(100, 300)), pick(draw, (pace, pace, RUN)))

    return Scene(script, home, _EASTWARD, tics=(150, 450))


def air_control(draw: DrawFn, draft: MapDraft) -> Scene:
    """A run off a ledge along a wall, which ends beside a floor that only a drift can reach."""
    wall, edge = pick(draw, (20, 16, 17)), draw(integers(600, 900))
    corner = edge + draw(integers(60, 140))
    end = corner + 400
    run, pit, platform = (
        draft.sector(),
        draft.sector(-400, 528),
        draft.sector(-pick(draw, (48, 96)), 224),
    )
    draft.outline([(-64, -160), (-64, wall), (edge, wall), (edge, -160)], run)
    draft.outline([(edge, -160), (edge, wall), (corner, wall), (end, wall), (end, -160)], pit)
    draft.outline([(corner, wall), (corner, wall + 128), (end, wall + 128), (end, wall)], platform)

    def script(player: PlayerInputs) -> None:
        player.hold(draw(integers(6, 14)), RUN, -pick(draw, (10, 24, 5)))
        player.hold(draw(integers(40, 80)), RUN)
        player.hold(40)

    return Scene(script, Area(-64, -160, edge, wall, run), _EASTWARD, tics=(130, 300))


def thin_door(draw: DrawFn, draft: MapDraft) -> Scene:
    """A locked door so thin that a monster's step reaches the unlocked line on its far side."""
    rooms = RoomRow(draft, span=(-48, 48))
    home = rooms.add(draw(integers(150, 220)))
    fast = (editor.ARCH_VILE, editor.REVENANT) if draft.game.commercial else ()
    kind = pick(draw, (*fast, *fast, editor.DEMON, editor.IMP))
    # Penned in, it tries every direction, and so the door.
    pen = rooms.add(
        2 * editor.radius(kind) + draw(integers(2, 24)), entry=LineSpec(flags=IMPASSABLE)
    )
    draft.put(kind, pen.right - editor.radius(kind) - 1, 0, 180)
    rooms.add(pick(draw, (8, 4, 8, 14, 15, 16)), draft.sector(0, 0), LineSpec(pick(draw, _DOORS)))
    rooms.add(128, entry=LineSpec(1, flags=pick(draw, (0, 0, 0, SECRET)), flipped=True))
    rooms.close()
    draft.give(editor.INVULNERABILITY)

    def script(player: PlayerInputs) -> None:
        player.hold(draw(integers(2, 30)), WALK, draw(integers(-24, 24)))
        player.hold(draw(integers(30, 200)))

    return Scene(script, home, SQUARE, tics=(200, 500))


def sleeping_sergeant(draw: DrawFn, draft: MapDraft) -> Scene:
    """A monster with a step behind it, whose x, or the player's, is that step's y."""
    line = -draw(integers(200, 400))
    x = pick(draw, (line, line, line + draw(integers(-1, 1))))
    room, ledge = draft.sector(), draft.sector(pick(draw, (16, 16, 8, -16, 0)), 112)
    left = line - 128
    draft.outline([(left, line), (left, 96), (128, 96), (128, line)], room)
    draft.outline([(left, line - 64), (left, line), (128, line), (128, line - 64)], ledge)
    draft.put(pick(draw, (editor.SERGEANT, *editor.FRAIL_MONSTERS)), x, line + 32, 45)
    home = Area(left, line + 64, 128, 96, room)
    contents.scenery(draft, home, draw(integers(0, 1)))

    shift = draw(integers(-2000, 2000))

    def script(player: PlayerInputs) -> None:
        player.hold(draw(integers(20, 100)))

    return Scene(script, home, (0,), tics=(120, 400), place=(shift, shift))
