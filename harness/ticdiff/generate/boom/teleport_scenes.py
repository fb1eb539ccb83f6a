"""Scenes for the teleporters that keep a thing's speed, angle and height."""

from hypothesis.strategies import DrawFn

from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import around, chance, integers, odds, pick, picks
from ticdiff.generate.boom import numbers
from ticdiff.generate.boom.control_lines import add_conveyor, tripwire, vector
from ticdiff.generate.inputs.player import ATTACK, RUN, USE, WALK, PlayerInputs
from ticdiff.generate.levels import contents
from ticdiff.generate.levels.editable_map import MapLine
from ticdiff.generate.levels.map_draft import THING_ANGLES, Area, MapDraft
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.scenes.scene import Scene

_FOR_PLAYERS, _FOR_MONSTERS = (208, 207, 210, 209, 195, 174, 97), (269, 268, 208, 126)
_DROPS = (0, 0, -8, 8, -24, 24, -64, -128)


def _run_about(player: PlayerInputs) -> None:
    while not player.done:
        tics, pace, side, buttons = picks(
            player.draw, range(20, 90), (RUN, WALK, RUN, -RUN, 0), (0, 0, 12, -24), (USE, ATTACK)
        )
        player.tap(tics, 6, buttons, pace, side)


def _travellers(draft: MapDraft, area: Area) -> None:
    """At times a belt, which brings a doll, an item or a barrel to the line."""
    draw = draft.draw
    if draw(chance(0.3)):
        add_conveyor(draft, area.sector, (0, 0, 10))
        doll = editor.PLAYER_STARTS[draft.game.players[0]]
        draft.place(pick(draw, (doll, editor.BARREL, editor.BONUS)), area)
    contents.equip(draft, draw(integers(0, 1)))


def silent_teleports(draw: DrawFn, draft: MapDraft) -> Scene:
    """Teleporters to a landing spot, taken on the ground or in a fall, at times onto somebody."""
    rooms = RoomRow(draft)
    home = rooms.add(176, draft.sector(0, 160, tag=1))
    drop = pick(draw, _DROPS)
    middle = rooms.add(96, draft.sector(drop, 160 - drop))
    last = rooms.add(160, draft.sector(pick(draw, (drop, 0)), pick(draw, (160, 160, 60)), tag=2))
    rooms.close()
    favourite = [draft.game.favourite] * 5 * (draft.game.favourite in _FOR_PLAYERS)
    special, tag, x = picks(draw, (*_FOR_PLAYERS, *favourite), (1, 2, 2, 3), range(4, 40))
    tripwire(draft, middle, middle.left + x, LineSpec(special, tag))
    special, tag, flipped = picks(draw, _FOR_MONSTERS, (1, 2), odds(0.85))
    tripwire(draft, last, last.left + 24, LineSpec(special, tag, flipped=flipped))
    for area in home, last:
        x, y, angle = picks(draw, (64, 64, 100), (0, 0, 40), THING_ANGLES)
        draft.put(editor.TELEPORT_LANDING, area.left + x, y, angle)
    contents.monsters(draft, last._replace(left=last.left + 32), draw(integers(0, 3)))
    _travellers(draft, home)
    # On this map alone, vanilla lets monsters telefrag.
    slot = (1, 30) if draft.game.commercial and draw(chance(0.3)) else None
    return Scene(_run_about, home, slot=slot, tics=(200, 450))


def line_teleports(draw: DrawFn, draft: MapDraft) -> Scene:
    """Teleporters from line to line, of other lengths, at other angles and beside steps."""
    rooms = RoomRow(draft, 200, span=(-112, 112))
    back = rooms.add(160, draft.sector(pick(draw, _DROPS[:6]), 200))
    is_step, flipped, drop = picks(draw, odds(0.5), odds(0.5), _DROPS)
    home = rooms.add(160, draft.sector(0, 200), LineSpec(0, int(is_step), flipped=flipped))
    specials = numbers.LINE_TELEPORTS * 3 + numbers.MONSTER_LINE_TELEPORTS[:1]
    special, in_the_air = picks(draw, specials, odds(0.4))
    spec = LineSpec(special, 1)
    middle = rooms.add(80, draft.sector(drop, 200 - drop), LineSpec() if in_the_air else spec)
    spec = LineSpec(pick(draw, numbers.MONSTER_LINE_TELEPORTS + specials[:2]), 1, flipped=True)
    last = rooms.add(160, draft.sector(drop, 200), spec)
    rooms.close()
    if in_the_air:
        tripwire(draft, middle, middle.left + 32, LineSpec(special, 1))
    if not is_step and draw(chance(0.9)):
        (dx, dy), x = vector(draft, (48, 16, 64)), back.left + 80 + pick(draw, around(8))
        way_out = MapLine(x - dx, -dy, x + dx, dy, back.sector, tag=1).opened(back.sector)
        # Of the lines with the tag, the first that has two sides is taken.
        draft.lines.insert(pick(draw, (0, 0, len(draft.lines))), way_out)
    if draw(chance(0.15)):
        wall = next(n for n, line in enumerate(draft.lines) if line.back < 0)
        draft.lines[wall] = draft.lines[wall]._replace(tag=1)
    contents.monsters(draft, last, draw(integers(0, 2)))
    contents.scenery(draft, back, draw(integers(0, 2)))
    _travellers(draft, home)
    return Scene(_run_about, home, tics=(200, 450))
