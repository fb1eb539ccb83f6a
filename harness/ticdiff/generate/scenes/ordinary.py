"""The commonest scenes: rooms to run about in, line specials, a fight and a short level."""

from functools import partial

from hypothesis.strategies import DrawFn

from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import chance, grouped, integers, odds, pick, picks
from ticdiff.generate.editor_numbers import LINE_SPECIALS, SPECIALS_OF, Activation, Effect
from ticdiff.generate.inputs.player import ATTACK, RUN, USE, WALK, PlayerInputs
from ticdiff.generate.levels import contents
from ticdiff.generate.levels.map_draft import Area, MapDraft
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.levels.special_rooms import add_special
from ticdiff.generate.scenes.scene import Scene, battle, hall, travel

_SPECIALS = {n for n, (effect, _) in LINE_SPECIALS.items() if effect != Effect.EXIT}
_UNARMED_SPECIALS = {n for n in _SPECIALS if LINE_SPECIALS[n][1] != Activation.SHOOT}
_EFFECTS = tuple(effect for effect in Effect if effect != Effect.EXIT)


def _passage(rooms: RoomRow) -> None:
    """A step, a low ceiling, a gap about as wide as the player, or a funnel."""
    draw, draft = rooms.draw, rooms.draft
    rooms.floor += pick(draw, contents.STEPS)
    sector = draft.sector(
        rooms.floor, pick(draw, contents.HEADROOM), contents.sector_special(draft)
    )
    entry = LineSpec(flags=contents.line_flags(draft), flipped=draw(chance(0.3)))
    width = pick(draw, (128, 64, 33, 32, 34, 31, 40))
    low = -width // 2 + pick(draw, (0, 0, draw(integers(-12, 12))))
    narrow = (low, low + width)
    if draw(chance(0.4)):
        mouth = (low - draw(integers(0, 99)), low + width + draw(integers(1, 100)))
        rooms.add(draw(integers(64, 400)), sector, entry, span=mouth, far=narrow)
    else:
        rooms.add(pick(draw, (32, 8, 64, 128)), sector, entry, span=narrow)


def open_rooms(draw: DrawFn, draft: MapDraft) -> Scene:
    """Rooms to run about in."""
    rooms = RoomRow(draft, pick(draw, (64, 64, 16, 17, 100, 10)))
    halls: list[Area] = []
    for remaining in reversed(range(draw(integers(1, 3)))):
        with grouped():
            halls.append(hall(rooms, 128, 400 if halls else 640))
            contents.islands(rooms, halls[-1], draw(integers(0, 2)))
            contents.scenery(draft, halls[-1], draw(integers(0, 3)))
            if remaining:
                _passage(rooms)
    if draw(chance(0.25)):
        contents.monsters(draft, pick(draw, halls), draw(integers(1, 2)))
    rooms.close()

    def script(player: PlayerInputs) -> None:
        if draw(chance(0.6)):
            player.hold(draw(integers(20, 120)), pick(draw, (RUN, WALK, 127)))

    return Scene(script, halls[0])


def _any_special(rooms: RoomRow) -> None:
    """A special that the game's features let a player trigger."""
    draft = rooms.draft
    # By effect half of the time, or teleports and stairs would be lost among the doors.
    by_effect, effect, favoured = picks(draft.draw, odds(0.5), _EFFECTS, odds(0.3))
    specials = SPECIALS_OF[effect] if by_effect else tuple(LINE_SPECIALS)
    playable = _SPECIALS if draft.allows("weapons") else _UNARMED_SPECIALS
    if favoured and draft.game.favourite in playable:
        specials = (draft.game.favourite,)
    add_special(rooms, pick(draft.draw, [it for it in specials if it in playable]))


def line_specials(draw: DrawFn, draft: MapDraft) -> Scene:
    """Doors, lifts, crushers, stairs and teleporters, one after another."""
    rooms = RoomRow(draft, span=(-pick(draw, (64, 96, 48)), pick(draw, (64, 96, 128))))
    home = rooms.add(draw(integers(128, 200)), draft.sector(0, 128, contents.sector_special(draft)))
    for _ in range(draw(integers(1, 3))):
        _any_special(rooms)
    last = hall(rooms, 128, 256)
    if draw(chance(0.4)):
        contents.monsters(draft, pick(draw, (last, last, home)), draw(integers(1, 3)))
        contents.equip(draft, draw(integers(0, 1)))
    rooms.close()
    return Scene(partial(travel, rooms.stops), home, tics=(200, 600))


def arena(draw: DrawFn, draft: MapDraft) -> Scene:
    """A fight, on one level or across a ledge."""
    rooms = RoomRow(draft, pick(draw, (64, 128, 24)))
    halls = [hall(rooms, 192, 640)]
    if draw(chance(0.5)):
        if draw(chance(0.3)):
            _passage(rooms)
        rooms.floor += pick(draw, contents.STEPS)
        halls.append(hall(rooms, 192, 512))
    if draw(chance(0.4)):
        contents.islands(rooms, pick(draw, halls), draw(integers(1, 2)))
    if draft.allows("monsters") and draft.game.commercial and draw(chance(0.12)):
        # The dead, and somebody to raise them.
        for _ in range(draw(integers(1, 3))):
            draft.place(pick(draw, editor.FRAIL_MONSTERS), halls[0])
        draft.place(editor.ARCH_VILE, halls[-1])
    for _ in range(pick(draw, (1, 1, 2, 3, 4, 6))):
        contents.monsters(draft, pick(draw, halls), 1)
    contents.scenery(draft, halls[0], draw(integers(0, 3)))
    contents.equip(draft, pick(draw, (1, 1, 0, 2, 3)))
    rooms.close()
    bearings = draft.bearings((*draft.game.monsters, editor.BARREL))
    return Scene(partial(battle, bearings), halls[0], tics=(150, 600))


def short_level(draw: DrawFn, draft: MapDraft) -> Scene:
    """A short level with something to count, and an exit."""
    rooms = RoomRow(draft)
    home = rooms.add(160, draft.sector(0, 128, pick(draw, (0, 9))))
    contents.equip(draft, draw(integers(0, 1)))
    for _ in range(draw(integers(0, 2))):
        draft.give(pick(draw, pick(draw, (editor.PICKUPS, editor.POWERS))))
    if draft.allows("specials") and draw(chance(0.25)):
        _any_special(rooms)
    if draw(chance(0.12)):
        rooms.add(400, draft.sector(rooms.floor - 32, 160, editor.EXIT_SECTOR))
    else:
        add_special(rooms, pick(draw, SPECIALS_OF[Effect.EXIT]))
    if draft.allows("monsters") and draw(chance(0.4)):
        draft.place(pick(draw, editor.FRAIL_MONSTERS), pick(draw, rooms.areas))
    rooms.close()
    stops = rooms.stops

    def script(player: PlayerInputs) -> None:
        if draw(chance(0.3)):
            player.hold(draw(integers(20, 80)), 2, buttons=ATTACK)
        player.follow(stops)
        # The tally's length shows only if the first press comes about when it ends.
        player.hold(draw(integers(170, 290)) if draw(chance(0.6)) else 20)
        buttons = pick(draw, (USE, ATTACK))
        player.tap(draw(integers(20, 300)), pick(draw, (2, 3, 12, 60)), buttons, WALK)

    return Scene(script, home, tics=(330, 600))
