"""Scenes in which players kill each other and come back."""

from hypothesis.strategies import DrawFn

from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import chance, integers, pick
from ticdiff.generate.editor_numbers import SPECIALS_OF, Effect
from ticdiff.generate.inputs.player import HALF_TURN, RUN, USE, PlayerInputs
from ticdiff.generate.levels import contents
from ticdiff.generate.levels.map_draft import MapDraft
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.scenes.exits import TURNING_BACK_TICS, turn_back
from ticdiff.generate.scenes.scene import Scene


def player_kills(draw: DrawFn, draft: MapDraft) -> Scene:
    """Players who keep killing each other and coming back, for long enough that items do too."""
    rooms = RoomRow(draft)
    home = rooms.add(160, draft.sector(0, 128, pick(draw, (0, 0, 16))))
    if draw(chance(0.6)):
        rooms.add(32, entry=LineSpec(97, 1))
        pit = rooms.add(64, draft.sector(-64, 192, pick(draw, (0, 16)), 1), span=(-32, 32))
        draft.put(editor.TELEPORT_LANDING, pit.left + 32, 0)
    contents.equip(draft, 2)
    contents.scenery(draft, home, draw(integers(0, 3)))
    rooms.close()

    def script(player: PlayerInputs) -> None:
        while not player.done:
            player.tap(draw(integers(30, 200)), 4, USE, RUN)
            player.fight((0, HALF_TURN))

    return Scene(script, home, tics=(1060, 1300) if draw(chance(0.25)) else (200, 500))


def many_deaths(draw: DrawFn, draft: MapDraft) -> Scene:
    """Players who telefrag each other until their bodies are cleared away, and then leave."""
    rooms = RoomRow(draft, 72, span=(-64, 64))
    rooms.add(8)
    way_out = LineSpec(pick(draw, SPECIALS_OF[Effect.EXIT]), flipped=True)
    home = rooms.add(104, draft.sector(special=pick(draw, (0, 0, 16)), tag=1), way_out)
    rooms.add(48, entry=LineSpec(97, 1))
    rooms.close()
    draft.put(editor.TELEPORT_LANDING, home.right - 20, 0)
    laps = pick(draw, (100, 300, 500, 700))

    def script(player: PlayerInputs) -> None:
        player.tap(laps, 2, USE, RUN)
        turn_back(player)

    return Scene(script, home, tics=(laps + TURNING_BACK_TICS,) * 2, levels=2, facing=True)
