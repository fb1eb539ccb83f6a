"""Scenes for Boom's extended and generalised lines."""

from collections.abc import Sequence
from functools import partial

from hypothesis.strategies import DrawFn

from ticdiff.formats.map_records import NO_SIDE
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import SIGNS, chance, integers, odds, pick, picks, rows
from ticdiff.generate.boom import numbers
from ticdiff.generate.boom.control_lines import sector_bits, tripwire
from ticdiff.generate.boom.numbers import EXTENDED_SPECIALS, GENERALISED
from ticdiff.generate.boom.special_choice import activations, any_mover, for_monsters, generalised
from ticdiff.generate.editor_numbers import Activation, Effect
from ticdiff.generate.inputs.player import ATTACK, RUN, USE, WALK, PlayerInputs
from ticdiff.generate.levels import contents
from ticdiff.generate.levels.editable_map import SECRET
from ticdiff.generate.levels.map_draft import MapDraft, box
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.levels.special_rooms import add_special
from ticdiff.generate.levels.textures import WALL_TEXTURE
from ticdiff.generate.scenes import repeated_lines
from ticdiff.generate.scenes.scene import Scene, hall, move_and_wait, travel

_KEYS = (*editor.BLUE_KEYS, *editor.YELLOW_KEYS, *editor.RED_KEYS)
_TEXTURES = (WALL_TEXTURE, *editor.LOWER_TEXTURES)
_IN_THE_WAY = (editor.BARREL, editor.BARREL, 2028, 15, 2007)
_SHORT, _LONG = (300, 600), (1200, 1400)
_MOST_SWITCHES = 14
"""With more, the player could press in more than the 16 for which dsda-doom has room."""
_WALK, _USE, _SHOOT = Activation


def _give_keys(draft: MapDraft) -> None:
    share = pick(draft.draw, (0.5, 0.2, 0.8, 1.0, 0.0))
    held = picks(draft.draw, *[odds(share)] * len(_KEYS))
    draft.give(*(key for key, is_held in zip(_KEYS, held, strict=True) if is_held))


def _vary_textures(draft: MapDraft, first: int = 0) -> None:
    """Of the openings from a line on. Some movers go as far as the shortest is high."""
    plain = [
        number
        for number, line in enumerate(draft.lines)
        if number >= first and line.back != NO_SIDE and not line.special
    ]
    for number, (a, b, c, d) in zip(
        plain, rows(draft.draw, len(plain), *[_TEXTURES] * 4), strict=True
    ):
        line = draft.lines[number]
        draft.lines[number] = line._replace(front_textures=(a, b, "-"), back_textures=(c, d, "-"))


def remote_sectors(draft: MapDraft, tags: Sequence[int]) -> None:
    """A sealed row of sectors to move, with specials to copy and at times things in the way."""
    draw, line, sector = draft.draw, len(draft.lines), len(draft.sectors)
    obstructed, crowded, one_flat = picks(draw, odds(0.35), odds(0.3), odds(0.3))
    thing = len(draft.things)
    repeated_lines.cells(draft, tags, tags if obstructed else (), spaced=not crowded)
    kinds = _IN_THE_WAY + (editor.ZOMBIE,) * draft.allows("monsters")
    for number in range(thing, len(draft.things)):
        draft.things[number] = draft.things[number]._replace(type=pick(draw, kinds))
    _vary_textures(draft, line)
    special = sector_bits(draft)
    for number in range(sector, len(draft.sectors)):
        old = draft.sectors[number]
        draft.sectors[number] = old._replace(
            floor_flat=editor.STAIR_FLAT * one_flat, special=old.special if number % 3 else special
        )


def _movers(draft: MapDraft, count: int, *ways: Activation, manual: bool = False) -> list[LineSpec]:
    """Lines with the tags from 1, of which two or more share each."""
    tags = pick(draft.draw, (count // 2, count // 2, 3))
    favourite = draft.game.favourite
    return [
        LineSpec(any_mover(draft.draw, *ways, favourite=favourite, manual=manual), 1 + n % tags)
        for n in range(count)
    ]


def _any_special(rooms: RoomRow) -> None:
    draft, ways = rooms.draft, activations(rooms.draft)
    playable = [
        special
        for special, (effect, way) in EXTENDED_SPECIALS.items()
        if way in ways and effect is not Effect.EXIT
    ]
    is_general, favoured, special = picks(draft.draw, odds(0.6), odds(0.3), playable)
    if favoured and draft.game.favourite in playable:
        special = draft.game.favourite
    elif is_general:
        special = generalised(draft.draw, ways)
    if special in GENERALISED["locked-door"].numbers:
        _give_keys(draft)
    add_special(rooms, special)


def extended_specials(draw: DrawFn, draft: MapDraft) -> Scene:
    """Boom's doors, lifts, floors, ceilings and teleporters, one after another in the way."""
    rooms = RoomRow(draft, span=(-pick(draw, (64, 96, 48)), pick(draw, (64, 96, 128))))
    special = sector_bits(draft) if draw(chance(0.2)) else 0
    home = rooms.add(draw(integers(128, 200)), draft.sector(0, 128, special))
    for _ in range(draw(integers(1, 3))):
        _any_special(rooms)
    last = hall(rooms, 128, 256)
    if draw(chance(0.4)):
        contents.monsters(draft, pick(draw, (last, last, home)), draw(integers(1, 3)))
        contents.equip(draft, draw(integers(0, 1)))
    rooms.close()
    _vary_textures(draft)
    return Scene(partial(travel, rooms.stops), home, tics=(200, 600))


def extended_walk_lines(draw: DrawFn, draft: MapDraft) -> Scene:
    """Many lines to run over again and again, whose sectors are out of the way."""
    specs = _movers(draft, draw(integers(10, 20)), _WALK)
    home = repeated_lines.corridor(draft, specs)
    remote_sectors(draft, repeated_lines.cell_tags(draft, max(it.tag for it in specs)))
    _give_keys(draft)
    if draw(chance(0.3)):
        contents.monsters(draft, home._replace(left=home.right - 96), draw(integers(1, 2)))
        contents.equip(draft, 1)
    script = partial(repeated_lines.to_and_fro, (0, 30, 30, 60, 140))
    return Scene(script, home, tics=_LONG if draw(chance(0.12)) else _SHORT)


def extended_switches(draw: DrawFn, draft: MapDraft) -> Scene:
    """Many lines to press or shoot in any order. Most manual ones have a sector behind them."""
    ways = [it for it in activations(draft) if it is not _WALK]
    specs = _movers(draft, draw(integers(10, _MOST_SWITCHES)), *ways, manual=True)
    home = repeated_lines.round_room(draft, specs)
    for wall in draft.lines[:]:
        if numbers.is_manual(wall.special) and not draw(chance(0.1)):
            x1, y1, x2, y2 = wall[:4]
            floor, height, tag = picks(draw, (32, 64, -32), (0, 24, 72, 160), (0, wall.tag))
            tip = (x1 + x2) * 3 // 4, (y1 + y2) * 3 // 4
            draft.outline([(x2, y2), (x1, y1), tip], draft.sector(floor, height, tag=tag))
    remote_sectors(draft, repeated_lines.cell_tags(draft, max(it.tag for it in specs)))
    _give_keys(draft)

    def script(player: PlayerInputs) -> None:
        player.hold(draw(integers(0, 1)), 1)
        while not player.done:
            first, way, wait = picks(draw, range(len(specs)), SIGNS, (10, 30, 30, 60, 140))
            for step in range(len(specs)):
                repeated_lines.work(player, (first + way * step) % len(specs), specs)
            player.hold(1, 1)
            player.hold(wait)

    return Scene(script, home, tics=_LONG if draw(chance(0.12)) else _SHORT)


def locked_doors(draw: DrawFn, draft: MapDraft) -> Scene:
    """Many locks, which are tried again as the player comes by one key after another."""
    specs = [LineSpec(generalised(draw, [_WALK], "locked-door"), 1 + n) for n in range(12)]
    home = repeated_lines.corridor(draft, specs)
    remote_sectors(draft, range(1, 13))
    for key, x in rows(draw, draw(integers(1, 9)), _KEYS, range(home.right - 16)):
        draft.put(key, x, 0)
    return Scene(partial(repeated_lines.to_and_fro, (0, 30)), home, tics=(100, 300))


def _monsters_special(draft: MapDraft, way: Activation) -> int:
    """Mostly one that lets a monster set it off."""
    if draft.draw(chance(0.25)):
        return any_mover(draft.draw, way, manual=True)
    return for_monsters(generalised(draft.draw, [way]))


def lines_for_monsters(draw: DrawFn, draft: MapDraft) -> Scene:
    """Penned monsters who walk over lines, shoot across them and bump into switches."""
    rooms = RoomRow(draft, span=(-64, 64))
    home = rooms.add(128)
    rooms.add(16, entry=LineSpec(_monsters_special(draft, _SHOOT), 1))
    sill = draft.sector(pick(draw, (28, 28, 32)), 96, tag=pick(draw, (0, 2, 3)))
    rooms.add(pick(draw, (16, 4)), sill, LineSpec(_monsters_special(draft, _SHOOT), 2))
    switch = _monsters_special(draft, _USE)
    if teleports := draw(chance(0.2)):
        switch = pick(draw, (195, 174, 210, 209))
    flags = SECRET * draw(chance(0.15))
    pen = rooms.add(200, draft.sector(tag=9), LineSpec(switch, 9 if teleports else 3, flags, True))
    rooms.close()
    for tag in range(4, 8):
        spec = LineSpec(_monsters_special(draft, _WALK), tag, SECRET * draw(chance(0.1)))
        tripwire(draft, pen, pen.left + 12 * tag, spec)
    draft.put(editor.TELEPORT_LANDING, pen.right - 40, 0, 180)
    for y in (-32, 32)[: draw(integers(1, 2))]:
        kind = pick(draw, (editor.SERGEANT, editor.ZOMBIE, pick(draw, draft.game.monsters)))
        draft.put(kind, pen.right - 64, y, 180)
    remote_sectors(draft, range(1, 8))
    draft.give(editor.INVULNERABILITY)
    return Scene(move_and_wait(2, 10, 400), home, tics=(250, 500))


def passed_use(draw: DrawFn, draft: MapDraft) -> Scene:
    """Switches behind each other that one press may reach, and that move the player's own room."""
    rooms = RoomRow(draft, span=(-64, 64))
    rooms.add(32, draft.sector(pick(draw, (-24, 0, 32)), pick(draw, (128, 96, 200))))
    home = rooms.add(104, draft.sector(0, pick(draw, (128, 72)), tag=1))
    rooms.add(48, draft.sector(pick(draw, (16, -40, 48)), 96, sector_bits(draft), 2))
    rooms.close()
    passing = (numbers.PASSES_USE,) * 6 + (0, numbers.PASSES_USE | numbers.RESERVED_LINE_FLAG)
    for x in range(24, 24 + 8 * draw(integers(2, 5)), 8):
        tag, flags, flipped = picks(draw, (1, 1, 2), passing, odds(0.1))
        tripwire(draft, home, x, LineSpec(any_mover(draw, _USE, manual=True), tag, flags, flipped))
    _vary_textures(draft)
    contents.scenery(draft, home, draw(integers(0, 2)))

    def script(player: PlayerInputs) -> None:
        player.tap(draw(integers(100, 400)), pick(draw, (50, 9, 90)), USE)

    return Scene(script, home, tics=(200, 450))


def staircases(draw: DrawFn, draft: MapDraft) -> Scene:
    """Stairs that are built again and again, some of whose steps are busy, blocked or unlike."""
    rooms = RoomRow(draft, span=(-64, 64))
    home = rooms.add(120)
    for step in range(draw(integers(2, 7))):
        tag, flat, height, flipped, blocked = picks(
            draw,
            (0, 0, 0, 1, 2) if step else (1,),
            (editor.STAIR_FLAT,) * 7 + editor.FLATS[:1],
            (160, 160, 64, 48),
            odds(0.08),
            odds(0.2),
        )
        area = rooms.add(32, draft.sector(0, height, tag=tag, flat=flat), LineSpec(flipped=flipped))
        if blocked:
            draft.put(pick(draw, _IN_THE_WAY), area.left + 16, 32)
    rooms.add(64)
    rooms.close()
    stairs = generalised(draw, [_USE], "stairs", manual=False) | numbers.REPEATS
    busy = pick(draw, (0, 123, 180, 230, generalised(draw, [_USE], "stairs", manual=False)))
    specs = [LineSpec(busy, 2), LineSpec(pick(draw, (stairs, stairs, 258, 259)), 1)]
    for x, spec in zip((32, 40), specs[:: pick(draw, (1, 1, -1))], strict=True):
        tripwire(draft, home, x, spec._replace(flags=numbers.PASSES_USE))

    def script(player: PlayerInputs) -> None:
        player.tap(draw(integers(100, 500)), pick(draw, (20, 3, 70)), USE)
        player.hold(80, WALK)

    return Scene(script, home, tics=(250, 600))


def lit_doors(draw: DrawFn, draft: MapDraft) -> Scene:
    """A manual door whose tag makes it dim a room, with monsters who get stuck in its track."""
    rooms = RoomRow(draft, span=(-80, 80))
    home = rooms.add(112, draft.sector(tag=pick(draw, (0, 1))))
    general = generalised(draw, [_USE], pick(draw, ("door", "door", "locked-door")))
    general |= numbers.MANUAL
    special = pick(draw, (1, 1, 117, 31, 26, general, general, for_monsters(general)))
    tag, width = picks(draw, (1, 1, 0), (24, 32, 64))
    door = draft.sector(0, pick(draw, (0, 0, 64, 124)), tag=pick(draw, (0, 0, 2)))
    rooms.add(pick(draw, (16, 8, 64)), door, LineSpec(special, tag), span=(-width, width))
    last = rooms.add(160, draft.sector(tag=1), LineSpec(special, tag, flipped=True))
    rooms.add(32, draft.sector(0, pick(draw, (128, 72)), pick(draw, (0, *editor.LIGHT_SECTORS))))
    rooms.close()
    if draw(chance(0.3)):
        # Another kind of mover, which the door's line then takes for a door.
        tripwire(draft, home, 8, LineSpec(any_mover(draw, _WALK), 2))
    if draw(chance(0.1)):
        walls = draft.inset(box(-40, 0, 8), home.sector)
        rooms.set_lines(dict.fromkeys(walls, LineSpec(special)))
    contents.monsters(draft, last, draw(integers(0, 3)))
    _give_keys(draft)
    draft.give(editor.INVULNERABILITY)

    def script(player: PlayerInputs) -> None:
        player.hold(4, WALK)
        player.hold(20, buttons=ATTACK)
        while not player.done:
            tics, period, pace = picks(draw, range(30, 200), (70, 20, 7), (0, 0, 0, RUN, -WALK))
            player.tap(tics, period, USE, pace)

    return Scene(script, home, tics=(250, 600))
