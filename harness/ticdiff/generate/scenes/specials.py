"""Scenes in which a line special meets a missile, another mover or an odd layout."""

from functools import partial

from hypothesis.strategies import DrawFn

from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import chance, integers, pick
from ticdiff.generate.inputs.player import ATTACK, USE, WALK, PlayerInputs
from ticdiff.generate.levels import contents
from ticdiff.generate.levels.editable_map import BLOCKS_MONSTERS
from ticdiff.generate.levels.map_draft import MapDraft
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.scenes.scene import Scene, travel


def shots_across_lines(draw: DrawFn, draft: MapDraft) -> Scene:
    """Shots across lines which some bullets and missiles set off, and others do not."""
    rooms = RoomRow(draft)
    home = rooms.add(128)
    for _ in range(draw(integers(1, 2))):
        rooms.add(48, entry=LineSpec(pick(draw, (88, 4, 10, 46, 39, 90)), 1, BLOCKS_MONSTERS))
    stand = rooms.add(256)
    for _ in range(draw(integers(1, 3))):
        draft.place(pick(draw, draft.game.monsters), stand)
    if draft.allows("weapons"):
        draft.give(pick(draw, (editor.LAUNCHER, editor.PLASMA_GUN, editor.BFG)))
    rooms.add(64, draft.sector(32, 40, tag=1))
    draft.give(editor.INVULNERABILITY)
    rooms.close()

    def script(player: PlayerInputs) -> None:
        player.hold(2, 10)
        player.hold(40)
        player.hold(60, buttons=ATTACK * draw(integers(0, 1)))
        player.hold(100)

    return Scene(script, home, tics=(200, 300))


def shared_door(draw: DrawFn, draft: MapDraft) -> Scene:
    """A door that another line also moves, as a door or as a lift."""
    rooms = RoomRow(draft)
    home = rooms.add(128)
    lift = draw(chance(0.5))
    special = pick(draw, (88, 10, 120, 121) if lift else (3, 75, 107, 16, 2, 90))
    if draw(chance(0.15)):
        # Nor need it be either: the door's line then writes into a ceiling's or a floor's mover.
        special = pick(draw, (44, 25, 5, 58))
    rooms.add(24, entry=LineSpec(special, 1))
    rooms.add(16, entry=LineSpec(pick(draw, (0, 89)), 2))
    sector = draft.sector(pick(draw, (32, 40)) if lift else 0, pick(draw, (72, 100)), tag=1)
    rooms.add(64, sector, LineSpec(pick(draw, (1, 117))))
    last = rooms.add(128, entry=LineSpec(1, flipped=True))
    contents.monsters(draft, last, draw(integers(0, 2)))
    rooms.close()

    def script(player: PlayerInputs) -> None:
        # Until a lift has first stopped, what vanilla reads of it as a door is uninitialised.
        player.hold(12, WALK)
        player.hold(draw(integers(22, 150)) if lift else draw(integers(4, 20)))
        player.tap(200, pick(draw, (100, 30, 9)), USE)

    return Scene(script, home)


def odd_donuts_and_stairs(draw: DrawFn, draft: MapDraft) -> Scene:
    """Donuts and stairs whose sectors are not laid out as they expect, or are already moving."""
    rooms = RoomRow(draft)
    home = rooms.add(128, draft.sector(tag=pick(draw, (0, 1))))
    rooms.add(48, entry=LineSpec(pick(draw, (58, 92, 0)), pick(draw, (1, 2))))
    special = pick(draw, (9, 9, 7, 127, 8, 100))
    rooms.add(32, draft.sector(tag=1, flat=editor.STAIR_FLAT), LineSpec(special, 1))
    # The search for the tag goes on from the last step, and so passes over this sector.
    aside = draft.sector(pick(draw, (16, -16)), tag=pick(draw, (0, 1, 1)))
    for tag in 2, pick(draw, (0, 1)), 0:
        rooms.add(32, draft.sector(tag=tag, flat=editor.STAIR_FLAT))
    rooms.add(32, aside)
    rooms.close()
    return Scene(partial(travel, rooms.stops), home)
