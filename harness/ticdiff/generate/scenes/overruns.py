"""Maps that go past vanilla's limits.

Chocolate Doom emulates these overruns, so they are defined behaviour. `undefined` has the rest.
"""

from functools import partial

from hypothesis.strategies import DrawFn

from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import chance, integers, pick
from ticdiff.generate.inputs.player import ATTACK, RUN, WALK, PlayerInputs
from ticdiff.generate.levels import contents
from ticdiff.generate.levels.editable_map import TWO_SIDED, MapLine
from ticdiff.generate.levels.map_draft import MapDraft, ring
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.scenes.scene import SQUARE, Scene, battle, hall, travel


def many_lines(draw: DrawFn, draft: MapDraft) -> Scene:
    """More special lines under one thing than the eight that vanilla has room for."""
    rooms = RoomRow(draft)
    home = rooms.add(160)
    for _ in range(draw(integers(8, 16))):
        special = pick(draw, (81, 79, 80, 35, 48, 92))
        rooms.add(2, draft.sector(tag=pick(draw, (0, 0, 1))), LineSpec(special, 1))
    last = rooms.add(160, draft.sector(tag=1))
    contents.monsters(draft, last, draw(integers(0, 1)))
    rooms.close()
    script = partial(travel, rooms.stops[:1])
    if draw(chance(0.35)):
        return Scene(script, home, SQUARE)
    # The overrun writes addresses, which read as coordinates are near 448. Only lines that pass
    # there go on being touched.
    return Scene(
        script, home, (0,), place=(draw(integers(340, 420)), 448 + draw(integers(-12, 12)))
    )


def many_intercepts(draw: DrawFn, draft: MapDraft) -> Scene:
    """More things in the line of fire than the 128 that a trace has room for."""
    return line_of_items(draw(integers(128, 170)), draw, draft)


def line_of_items(count: int, draw: DrawFn, draft: MapDraft) -> Scene:
    rooms = RoomRow(draft)
    home = rooms.add(2400)._replace(right=400)
    # No wall is in range: one as the 148th intercept leaves vanilla in an endless loop.
    for number in range(count):
        draft.put(editor.BONUS, 128 + number * 2, 0)
    contents.monsters(draft, home, draw(integers(0, 1)))
    rooms.close()

    def script(player: PlayerInputs) -> None:
        player.hold(draw(integers(20, 60)), buttons=ATTACK)
        player.hold(100, RUN, draw(integers(-40, 40)))

    return Scene(script, home, tics=(60, 120))


def missing_side(draw: DrawFn, draft: MapDraft) -> Scene:
    """Walls marked two-sided that have no back, to be shot at."""
    rooms = RoomRow(draft)
    rooms.floor = pick(draw, (0, -40, -100))
    home = hall(rooms, 192, 400)
    contents.monsters(draft, home, draw(integers(0, 2)))
    contents.equip(draft, draw(integers(0, 1)))
    rooms.close()
    for number, line in enumerate(draft.lines):
        if draw(chance(0.5)):
            draft.lines[number] = line._replace(flags=line.flags | TWO_SIDED)
    return Scene(partial(battle, (0, 64, 128, 192)), home)


def short_reject(draw: DrawFn, draft: MapDraft) -> Scene:
    """A monster in every sector, who sees the player or not by what lies after the REJECT lump."""
    rooms = RoomRow(draft, 16, span=(-64, 200))
    home = rooms.add(32)
    for _ in range(draw(integers(9, 13))):
        area = rooms.add(48)
        draft.put(pick(draw, editor.FRAIL_MONSTERS), area.left + 24, draw(integers(64, 170)), 225)
    draft.give(editor.INVULNERABILITY)
    rooms.close()

    def script(player: PlayerInputs) -> None:
        player.hold(draw(integers(0, 23)))
        player.hold(200, pick(draw, (RUN, WALK, 12)))

    return Scene(script, home, tics=(100, 200), short_reject=True)


def crowded_floor(neighbours: int, draw: DrawFn, draft: MapDraft) -> Scene:
    rooms = RoomRow(draft)
    home = rooms.add(128)
    area = rooms.add(320, entry=LineSpec(pick(draw, (119, 128, 130)), 1), span=(-160, 160))
    angles = [360 * side / neighbours for side in range(neighbours)]
    pit = draft.sector(-16, 144, tag=1)
    sides = draft.inset(ring(area.left + 160, 0, 128, angles), area.sector, pit)
    # The last neighbours are steps of their own, so that it shows which of them were looked at.
    tips = ring(area.left + 160, 0, 150, [it + 180 / neighbours for it in angles])
    for number, tip in zip(sides[-3:], tips[-3:], strict=True):
        start, end = draft.lines[number][:2], draft.lines[number][2:4]
        step = draft.sector(pick(draw, (0, -4, -8, -12)), 128)
        draft.lines[number] = MapLine(*start, *end, step).opened(pit)
        draft.lines += (
            MapLine(*a, *b, area.sector).opened(step) for a, b in ((start, tip), (tip, end))
        )
    rooms.close()
    return Scene(partial(travel, rooms.stops), home)


def many_neighbours(draw: DrawFn, draft: MapDraft) -> Scene:
    """A floor that looks for the next height among more sectors than the 20 there is room for."""
    return crowded_floor(draw(integers(20, 22)), draw, draft)
