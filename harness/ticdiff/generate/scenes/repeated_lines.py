"""Maps with many special lines, each worked again and again on a sector that is out of the way.

What a line does the second time shows only if its sector has come to rest and has somewhere to go.
So each line shares its tag with a repeatable one that undoes its work, or keeps the sector busy.
"""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import cycle, islice

from hypothesis.strategies import DrawFn

from ticdiff.engine.specials.line_types import SPECIALS
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import (
    SIGNS,
    chance,
    integers,
    odds,
    pick,
    picks,
    rows,
    shuffled,
)
from ticdiff.generate.boom.numbers import line_kind
from ticdiff.generate.editor_numbers import LINE_SPECIALS, Activation, Effect
from ticdiff.generate.inputs.player import ATTACK, RUN, USE, WALK, PlayerInputs
from ticdiff.generate.levels import contents
from ticdiff.generate.levels.editable_map import MapLine
from ticdiff.generate.levels.map_draft import Area, MapDraft, ring
from ticdiff.generate.levels.mapping_errors import flag_patch
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.levels.textures import SWITCHES, WALL_TEXTURE
from ticdiff.generate.scenes.scene import Scene

_UNDOING: dict[Effect, tuple[int, ...]] = {
    Effect.OPEN_DOOR: (107, 75, 116, 42),
    Effect.CLOSE_DOOR: (106, 86, 115, 61),
    Effect.LIFT: (92, 66),
    Effect.PERPETUAL_LIFT: (89,),
    Effect.STOP_LIFT: (87,),
    Effect.RAISE_FLOOR: (82, 60),
    Effect.RAISE_PLATFORM: (82, 60),
    Effect.LOWER_FLOOR: (92, 66),
    Effect.LOWER_AND_CHANGE: (92,),
    Effect.CRUSHER: (74, 74, 106, 115),
    Effect.STOP_CRUSHER: (73, 77),
    Effect.RAISE_CEILING: (107,),
    Effect.STAIRS: (82, 60),
    Effect.DONUT: (66,),
    Effect.LIGHT: (79, 81, 138, 139),
}
"""For each effect, repeatable lines and switches that give it something to do once more."""

_REMOTE = [number for number, (effect, _) in LINE_SPECIALS.items() if effect in _UNDOING]
_KEYS = (editor.BLUE_KEYS, editor.YELLOW_KEYS, editor.RED_KEYS)
_BULLETS_AND_SHELLS = (2048, 2049)
_THIRTY_SECOND_DOORS, _RAISE_BY_512, _RAISE_BY_TEXTURE = (16, 76), 140, 96
_RISING_TAG = 100
_SHORT, _LONG = (400, 700), (1200, 1400)
_CELL = 32
_TAGGED_CELL, _PLAIN_CELL = ((8, 16, 8, 24), (40, 32, 48, 0)), ((0, 8, 0, -8, 32), (48, 40, 56, 32))
"""Floors and ceilings. A ceiling of 0 is shut."""
_CELL_SPECIALS = (0,) * 14 + (7,) * 7 + (9,) * 7 + editor.LIGHT_SECTORS
_LINE_GAP = 8
"""Any closer, and a player would touch more lines than vanilla has room for."""
_RING = 56
_MOST_LIFTS, _MOST_CRUSHERS, _MOST_BUTTONS, _MOST_SCROLLERS = 30, 30, 16, 64
_LIGHT_SWITCHES = _MOST_BUTTONS + 1


def _worked_by(specials: Sequence[int], *triggers: Activation) -> list[int]:
    return [number for number in specials if LINE_SPECIALS[number][1] in triggers]


def _pairs(draft: MapDraft, count: int, *triggers: Activation) -> list[LineSpec]:
    """Lines in twos, with the tags from 1. At times they share a few tags, and so their sectors."""
    draw = draft.draw
    specials = _worked_by(_REMOTE, *triggers)
    specs = []
    tags = pick(draw, (count, count, count, 3))
    for pair in range(count):
        tag = 1 + pair % tags
        place, unrelated, way = picks(draw, range(len(specials)), odds(0.1), SIGNS)
        special = specials.pop(place)
        undoing = _worked_by(_UNDOING[LINE_SPECIALS[special][0]], triggers[0])
        other = pick(draw, specials if unrelated else undoing)
        specs += [LineSpec(special, tag), LineSpec(other, tag)][::way]
    return specs


def _obstructed(draft: MapDraft, specs: Sequence[LineSpec]) -> set[int]:
    """At times, the tags whose sectors get something in the way."""
    # A platform that is blocked on its way up turns back to an uninitialised height.
    rising = {it.tag for it in specs if it.special in editor.SPECIALS_OF[Effect.RAISE_PLATFORM]}
    return {it.tag for it in specs} - rising if draft.draw(chance(0.3)) else set()


def cells(
    draft: MapDraft, tags: Sequence[int], obstructed: Collection[int] = (), *, spaced: bool = True
) -> None:
    """A sealed row of low sectors, whose movers soon arrive. Untagged ones stand between them."""
    draw = draft.draw
    row = [0, *(it for tag in tags for it in (tag, 0)[: 1 + spaced])]
    first = len(draft.lines)
    drawn = rows(draw, len(row), *_TAGGED_CELL, *_PLAIN_CELL, _CELL_SPECIALS)
    for place, (tag, (*heights, special)) in enumerate(zip(row, drawn, strict=True)):
        floor, ceiling = heights[:2] if tag else heights[2:]
        # No floor begins below its neighbours', where lowering it would find no sector to copy.
        if not tag and place % 4 == 0:
            floor = min(floor, 0)
        ceiling = ceiling or floor
        left, right = place * _CELL, (place + 1) * _CELL
        corners = [(left, 256), (left, 256 + _CELL), (right, 256 + _CELL), (right, 256)]
        draft.outline(corners, draft.sector(floor, ceiling - floor, special, tag))
        if tag in obstructed:
            draft.put(editor.BARREL, left + _CELL // 2, 256 + _CELL // 2)
    openings = [n for n in range(first, len(draft.lines)) if draft.lines[n].back >= 0]
    drawn = rows(draw, len(openings), odds(0.3), editor.LOWER_TEXTURES, editor.LOWER_TEXTURES)
    for number, (flipped, *lowers) in zip(openings, drawn, strict=True):
        ahead, behind = ((WALL_TEXTURE, lower, "-") for lower in lowers)
        line = draft.lines[number]._replace(front_textures=ahead, back_textures=behind)
        draft.lines[number] = line.flipped() if flipped else line


def cell_tags(draft: MapDraft, count: int) -> list[int]:
    """Mostly one sector for each tag, but also two or none."""
    sectors = picks(draft.draw, *[(0, 1, 1, 1, 1, 1, 2, 2)] * count)
    return [tag for tag, number in enumerate(sectors, 1) for _ in range(number)]


def corridor(draft: MapDraft, specs: Sequence[LineSpec]) -> Area:
    """Lines close together across a room, to be run over from end to end."""
    rooms = RoomRow(draft, 24)
    home = rooms.add(112 + _LINE_GAP * len(specs), draft.sector(), span=(-72, 72))
    rooms.close()
    first = len(draft.lines)
    for x in range(32, 32 + _LINE_GAP * len(specs), _LINE_GAP):
        draft.lines.append(MapLine(x, 64, x, -64, home.sector).opened(home.sector))
    rooms.set_lines(dict(enumerate(specs, first)))
    return home


def to_and_fro(waits: Sequence[int], player: PlayerInputs) -> None:
    way = 1
    while not player.done:
        pace, wait, fires = picks(player.draw, (RUN, RUN, 40), waits, odds(0.2))
        player.hold(36, way * pace)
        player.hold(wait, buttons=ATTACK * fires)
        way = -way


def round_room(draft: MapDraft, specs: Sequence[LineSpec]) -> Area:
    """A round room whose every wall is in reach from the start. Wall n is n sides to the left."""
    sector, sides = draft.sector(), len(specs)
    corners = ring(0, 0, _RING, [360 * (side - 0.5) / sides for side in range(sides)])
    draft.outline(corners[::-1], sector)
    walls = map(draft.line_from, (*corners[1:], corners[0]), corners)
    RoomRow(draft).set_lines(dict(zip(walls, specs, strict=True)))
    return Area(-36, -36, 36, 36, sector)


def _give_keys(draft: MapDraft, probability: float) -> None:
    for colour in _KEYS:
        given, key = picks(draft.draw, odds(probability), colour)
        draft.give(*[key] * given)


def work(player: PlayerInputs, side: int, specs: Sequence[LineSpec]) -> None:
    player.hold(1, turn=round(256 * side / len(specs)) - player.facing)
    if line_kind(specs[side].special)[1] is Activation.SHOOT:
        player.hold(8, buttons=ATTACK)
    else:
        player.hold(1, buttons=USE)


def walk_lines(draw: DrawFn, draft: MapDraft) -> Scene:
    """Lines that are walked over, by the player and at times by a monster or a missile."""
    count = draw(integers(6, 12))
    specs, slow = _pairs(draft, count, Activation.WALK), draw(chance(0.2))
    if slow:
        specs[0] = specs[0]._replace(special=pick(draw, _THIRTY_SECOND_DOORS))
    home = corridor(draft, specs)
    cells(draft, cell_tags(draft, count), _obstructed(draft, specs), spaced=not draw(chance(0.25)))
    patch = None
    if draw(chance(0.35)):
        contents.monsters(draft, home._replace(left=home.right - 96), draw(integers(1, 3)))
        patch = flag_patch(draft, 0.15) if draft.things else None
        contents.equip(draft, 1)
    return Scene(
        partial(to_and_fro, (0, 30, 30, 60, 140)),
        home,
        tics=_LONG if slow else _SHORT,
        patch=patch,
    )


def switches(draw: DrawFn, draft: MapDraft) -> Scene:
    """Switches, and lines that are shot, in any order."""
    count = draw(integers(6, 10))
    specs = _pairs(draft, count, Activation.USE, *[Activation.SHOOT] * draft.allows("weapons"))
    if slow := draw(chance(0.2)):
        specs[0] = specs[0]._replace(special=_RAISE_BY_512)
    home = round_room(draft, specs)
    cells(draft, cell_tags(draft, count), _obstructed(draft, specs), spaced=not draw(chance(0.25)))
    _give_keys(draft, 0.7)

    def script(player: PlayerInputs) -> None:
        # The keys are picked up at the first step, so a lock may be tried before and after.
        player.hold(draw(integers(0, 1)), 1)
        while not player.done:
            first, way, wait = picks(draw, range(len(specs)), SIGNS, (10, 30, 30, 60, 140))
            for step in range(len(specs)):
                work(player, (first + way * step) % len(specs), specs)
            player.hold(1, 1)
            player.hold(wait)

    return Scene(script, home, tics=_LONG if slow else _SHORT)


def _switch_textures(draft: MapDraft) -> tuple[str, str, str]:
    """A side with a switch below, and at times others above it, of which only one is flipped."""
    name, *switched = picks(draft.draw, SWITCHES, odds(0.1), odds(0.95), odds(0.1))
    looks = rows(draft.draw, 3, (WALL_TEXTURE, "-"), (1, 2), odds(0.5), SWITCHES)
    upper, lower, middle = (
        f"SW{state}{name if same else other}" if switch else str(plain)
        for switch, (plain, state, same, other) in zip(switched, looks, strict=True)
    )
    return upper, lower, middle


def switch_heights(draw: DrawFn, draft: MapDraft) -> Scene:
    """Switches that each have a floor behind them, which keeps rising by the switch's height.

    That is the only way in which a switch's texture, and when it springs back, shows in play.
    """
    count = draw(integers(12, 16))
    specs = _pairs(draft, count, Activation.USE, *[Activation.SHOOT] * draft.allows("weapons"))
    home = round_room(draft, specs)
    for number, wall in enumerate(draft.lines[:]):
        x1, y1, x2, y2 = wall[:4]
        tip = (x1 + x2) * 3 // 4, (y1 + y2) * 3 // 4
        draft.outline([(x2, y2), (x1, y1), tip], draft.sector(32, tag=_RISING_TAG))
        draft.lines[number] = draft.lines[number]._replace(front_textures=_switch_textures(draft))
    # So short that it is in the way of no press. A player who touches it crosses it all the same.
    trip = MapLine(1, 12, 1, 14, home.sector, special=_RAISE_BY_TEXTURE, tag=_RISING_TAG)
    draft.lines.append(trip.opened(home.sector))
    cells(draft, cell_tags(draft, count))
    _give_keys(draft, 0.9)

    def script(player: PlayerInputs) -> None:
        player.hold(1, 1)
        sides = cycle(range(len(specs))[:: pick(draw, SIGNS)])
        while not player.done:
            for side in islice(sides, draw(integers(8, _MOST_BUTTONS - 4))):
                work(player, side, specs)
            player.face(0)
            # Sway over the line. The thrusts cancel out, so the player stays in the middle.
            for _ in range(draw(integers(2, 6))):
                for tics, pace in (2, RUN), (4, -RUN), (2, RUN):
                    player.hold(tics, pace)

    return Scene(script, home, turns=(0, 64, 128, 192), tics=_SHORT, uneven_switches=True)


def stopped_movers(draw: DrawFn, draft: MapDraft) -> Scene:
    """A crusher or a lift in stasis, and many other lines with its tag, which must leave it so."""
    start, stop = pick(draw, ((25, 57), (53, 54)))
    walked = _worked_by(_REMOTE, Activation.WALK)
    others = [it for it in walked if LINE_SPECIALS[it][0] is not LINE_SPECIALS[start][0]]
    home = corridor(draft, [LineSpec(it, 1) for it in (start, stop, *shuffled(draw, others)[:30])])
    cells(draft, [1])
    return Scene(partial(to_and_fro, (0,)), home, tics=(60, 100))


def full_movers(draw: DrawFn, draft: MapDraft) -> Scene:
    """As many lifts or crushers as vanilla's tables hold, stopped and started again."""
    if draw(chance(0.5)):
        # One lift more would abort the game. One crusher more is only lost track of.
        count, starts, stop = _MOST_LIFTS, (87, 120, 88), 89
    else:
        count, starts, stop = _MOST_CRUSHERS + draw(integers(0, 2)), (73, 77, 72), 74
    early = pick(draw, (1, count // 2, count - 1))
    specs = [LineSpec(special, tag) for tag in (1, 2) for special in (pick(draw, starts), stop)]
    home = corridor(draft, shuffled(draw, specs))
    cells(draft, [1] * early + [2] * (count - early), spaced=False)
    return Scene(partial(to_and_fro, (0, 10, 100)), home, tics=(250, 450))


def full_buttons(draw: DrawFn, draft: MapDraft) -> Scene:
    """As many switches pressed in at once, and as many scrolling walls, as there is room for.

    One more is pressed whenever the table is full, and must not take a place in it: it has no
    sector to work on, or no switch's texture, or it is pressed in already.
    """
    buttons = [it for it in _worked_by(_REMOTE, Activation.USE) if SPECIALS[it].repeats]
    others = [LineSpec(it, 2) for it in shuffled(draw, buttons)]
    specs = [LineSpec(it, 1) for it in picks(draw, *[(138, 139)] * _LIGHT_SWITCHES)] + others
    home = round_room(draft, specs)
    for number, line in enumerate(draft.lines):
        place, *textures = picks(draw, range(3), *[(WALL_TEXTURE, "-")] * 3)
        # A light switch works even with no sector.
        if line.tag == 1 or line.special not in editor.SPECIALS_OF[Effect.LIGHT]:
            textures[place] = editor.SWITCH_TEXTURE
        draft.lines[number] = line._replace(front_textures=(textures[0], textures[1], textures[2]))
    first = len(draft.lines)
    cells(draft, [1] * 21, spaced=False)
    for number in range(first, first + _MOST_SCROLLERS):
        draft.lines[number] = draft.lines[number]._replace(special=48)
    _give_keys(draft, 0.7)

    def script(player: PlayerInputs) -> None:
        player.hold(1, 1)
        # A switch stays in for 35 tics, so the first is out just in time for the seventeenth.
        lights = cycle(range(_LIGHT_SWITCHES))
        while not player.done:
            for other in range(_LIGHT_SWITCHES, len(specs)):
                sides = list(islice(lights, _MOST_BUTTONS))
                for side in *sides, pick(draw, sides) if draw(chance(0.1)) else other:
                    work(player, side, specs)
                player.hold(1)

    return Scene(script, home, tics=(500, 900))


def teleport_loop(draw: DrawFn, draft: MapDraft) -> Scene:
    """Teleporters that lead to before themselves, so that each is crossed again."""
    specs = [
        LineSpec(pick(draw, (39, 97, 125, 126, 39)), 1, flipped=draw(chance(0.3))) for _ in "abc"
    ]
    rooms = RoomRow(draft)
    home = rooms.add(160, draft.sector(tag=1))
    for spec in specs:
        rooms.add(pick(draw, (24, 48)), draft.sector(pick(draw, (0, 8, -8))), spec)
    last = rooms.add(128, draft.sector(tag=pick(draw, (0, 1, 2))))
    rooms.close()
    for area in shuffled(draw, (home, last))[: draw(integers(1, 2))]:
        x, y = area.left + 64, pick(draw, (0, 40))
        draft.put(editor.TELEPORT_LANDING, x, y)
        if draft.allows("monsters") and y and draw(chance(0.9)):
            # It drops something where the player lands, who may have no room for it.
            armed = (*editor.FRAIL_MONSTERS[:2], *[editor.CHAINGUNNER] * draft.game.commercial)
            draft.put(pick(draw, armed), x, y + 30, 90, 15)
            draft.give(*[editor.BACKPACK, *_BULLETS_AND_SHELLS] * pick(draw, (0, 7, 7)))
    contents.monsters(draft, pick(draw, (home, last)), draw(integers(0, 2)))
    contents.equip(draft, draw(integers(0, 1)))

    def script(player: PlayerInputs) -> None:
        while not player.done:
            pace = pick(draw, (RUN, WALK, RUN, -RUN, 0))
            player.hold(draw(integers(40, 120)), pace, buttons=ATTACK * draw(chance(0.3)))

    return Scene(script, home, tics=(250, 500))
