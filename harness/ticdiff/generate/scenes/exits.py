"""Scenes that are left again and again, with much for the intermission to count."""

from hypothesis.strategies import DrawFn

from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import chance, integers, pick
from ticdiff.generate.editor_numbers import SPECIALS_OF, Effect
from ticdiff.generate.inputs.player import HALF_TURN, RUN, USE, PlayerInputs
from ticdiff.generate.levels.map_draft import MapDraft
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.scenes.scene import Scene

TURNING_BACK_TICS = 175
_SECRET = 9
_SHORTEST_PAR = 30 * 35


def turn_back(player: PlayerInputs) -> None:
    """Make for the exit behind, again and again, since a player who is reborn faces ahead."""
    for _ in range(3):
        # For 18 tics after a teleport, no turn is taken.
        player.tap(20, 2, USE)
        player.hold(1, turn=HALF_TURN)
        player.tap(36, 2, USE, RUN)


def intermission_counts(draw: DrawFn, draft: MapDraft) -> Scene:
    """Items, secrets and monsters in and out of reach, a teleporter to kill with, and an exit."""
    rooms = RoomRow(draft, 160, span=(-64, 64))
    rooms.add(48)
    exit_line = LineSpec(pick(draw, SPECIALS_OF[Effect.EXIT]), flipped=True)
    company = len(draft.game.players) > 1
    # Death by the floor counts against a player's own frags.
    harmful = company and draw(chance(0.25))
    home = rooms.add(144, draft.sector(special=16 * harmful, tag=1), exit_line)
    for _ in range(draw(integers(0, 2))):
        rooms.add(24, draft.sector(special=_SECRET))
    rooms.add(48, entry=LineSpec(97, 1))
    rooms.add(8, draft.sector(0, 0))
    for _ in range(draw(integers(0, 2))):
        rooms.add(8, draft.sector(special=_SECRET))
    sealed = rooms.add(64)
    rooms.close()
    draft.put(editor.TELEPORT_LANDING, -56, 0)
    draft.give(
        *[editor.BONUS] * draw(integers(0, 3)), *[pick(draw, editor.PICKUPS)] * draw(integers(0, 1))
    )
    for _ in range(draw(integers(0, 7))):
        draft.put(editor.BONUS, sealed.left + 32, 0)
    if draft.allows("monsters"):
        for x in (-56, sealed.left + 32):
            for _ in range(draw(integers(0, 3))):
                draft.put(editor.ZOMBIE, x, 0, 180, 15)
    slow = draw(chance(0.08))
    laps = 200 if harmful else pick(draw, (30, 30, 40, 100, 200)) if company else 30

    def script(player: PlayerInputs) -> None:
        if draw(chance(0.6 if company else 0.9)):
            player.tap(laps, 5, USE, RUN)
        else:
            player.hold(laps)
        player.hold(slow * (_SHORTEST_PAR + draw(integers(0, 249))))
        turn_back(player)

    tics = laps + TURNING_BACK_TICS + slow * (_SHORTEST_PAR + 250)
    slot = (1, 1) if slow else None
    return Scene(
        script, home, slot=slot, tics=(tics, tics), levels=pick(draw, (1, 2, 3)), facing=True
    )


def many_levels(draw: DrawFn, draft: MapDraft) -> Scene:
    """An exit ahead and a secret one behind, with a switch still pressed in, map after map."""
    rooms = RoomRow(draft, 64)
    rooms.add(40)
    home = rooms.add(48, entry=LineSpec(pick(draw, (124, 51)), flipped=True), span=(-200, 200))
    rooms.add(8, entry=LineSpec(pick(draw, (0, 138, 42))))
    rooms.add(48, entry=LineSpec(52))
    rooms.close()
    draft.give(*(pick(draw, editor.PICKUPS) for _ in range(draw(integers(0, 3)))))
    if draft.game.commercial:
        slot = 1, pick(draw, (draw(integers(1, 32)), 14, 15, 31))
    else:
        slot = draw(integers(1, 4)), draw(integers(1, 7))

    def script(player: PlayerInputs) -> None:
        if draw(chance(0.1)):
            player.pause()
        if draw(chance(0.35)):
            player.face(HALF_TURN)
        player.tap(40, 2, USE, RUN)

    return Scene(script, home, slot=slot, tics=(60, 60), levels=draw(integers(4, 8)), facing=True)
