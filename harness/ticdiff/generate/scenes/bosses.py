"""Scenes with monsters whose death changes the map, and with the icon of sin."""

from hypothesis.strategies import DrawFn

from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import chance, integers, pick, shuffled
from ticdiff.generate.inputs.player import ATTACK, HALF_TURN, RUN, WALK, PlayerInputs
from ticdiff.generate.levels import contents
from ticdiff.generate.levels.editable_map import IMPASSABLE
from ticdiff.generate.levels.map_draft import MapDraft
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.patches.common import write_patch
from ticdiff.generate.scenes.scene import Scene, battle, hall, move_and_wait

_BOSS_MAPS = (
    *((1, 8, editor.BARON), (2, 8, editor.CYBERDEMON), (3, 8, editor.MASTERMIND)),
    *((4, 6, editor.CYBERDEMON), (4, 8, editor.MASTERMIND)),
)
_DOOM2_BOSSES = ((1, 7, editor.MANCUBUS), (1, 7, editor.ARACHNOTRON), (1, 32, editor.KEEN))
_ONE_HIT_POINT = "Thing {}\nHit points = 1"
_BOSS_TYPES = (9, 16, 20, 21, 22, 25)
"""As DeHackEd numbers them."""


def boss(draw: DrawFn, draft: MapDraft) -> Scene:
    """A monster whose death moves sectors or ends the level, on its own map or on the wrong one."""
    bosses = _DOOM2_BOSSES if draft.game.commercial else _BOSS_MAPS
    # After the bosses that end an episode, the ports differ; the first one only lowers a floor.
    episode, number, kind = pick(draw, (*bosses, *bosses[:1] * (0 if draft.game.commercial else 3)))
    if draw(chance(0.3 if draft.game.commercial else 0.5)):
        kind = pick(draw, (*bosses, *_BOSS_MAPS))[2]
    elif draw(chance(0.15)):
        number = draw(integers(1, 9))
    rooms = RoomRow(draft, span=(-192, 192))
    home = rooms.add(128)
    telefrag = draw(chance(0.65))
    height = 72 if kind == editor.KEEN else 160
    lair = rooms.add(
        448, draft.sector(0, height, tag=1), LineSpec(97, 1) if telefrag else LineSpec()
    )
    draft.put(kind, lair.left + 200, 0, 180)
    draft.put(editor.TELEPORT_LANDING, lair.left + 200, 0)
    draft.reserve(lair.left + 200, 0, editor.radius(kind))
    if draw(chance(0.3)):
        draft.place(kind, lair)
    rooms.add(32, draft.sector(pick(draw, (0, 64)), pick(draw, (0, 64)), tag=666))
    rooms.add(64, draft.sector(-16, 160, tag=667), LineSpec(flags=contents.line_flags(draft)))
    rooms.close()
    if draw(chance(0.85)):
        draft.give(editor.INVULNERABILITY)
    if not telefrag:
        weapon = pick(draw, (editor.BFG, editor.BFG, editor.LAUNCHER, editor.PLASMA_GUN))
        draft.give(weapon, *[editor.WEAPON_AMMO[weapon]] * 2)

    def script(player: PlayerInputs) -> None:
        player.hold(draw(integers(14, 24)), WALK)
        player.hold(draw(integers(100, 300)), buttons=0 if telefrag else ATTACK)

    return Scene(script, home, slot=(episode, number), tics=(250, 550))


def icon_of_sin(draw: DrawFn, draft: MapDraft) -> Scene:
    """The brain, the eye that spits cubes, and their landing spots."""
    rooms = RoomRow(draft)
    home = hall(rooms, 384, 640)
    draft.put(editor.BRAIN, home.right - 40, pick(draw, (0, 0, 24)), 180)
    draft.put(editor.CUBE_SHOOTER, home.right - 24, home.top - 24, 180)
    for _ in range(draw(integers(1, 3))):
        draft.place(editor.SPAWN_SPOT, home, always=True)
    if draw(chance(0.3)):
        draft.put(editor.SPAWN_SPOT, 0, 0)
    contents.equip(draft, 1)
    rooms.close()

    def script(player: PlayerInputs) -> None:
        player.hold(2, 10)
        player.hold(pick(draw, (0, 200, 400)))
        battle((0,), player)

    return Scene(script, home, slot=(1, pick(draw, (30, 30, 1))), tics=(300, 800))


def many_cubes(draw: DrawFn, draft: MapDraft) -> Scene:
    """Several eyes that spit at once, so that every kind of monster is drawn."""
    rooms = RoomRow(draft)
    home = rooms.add(128)
    pit = rooms.add(320, entry=LineSpec(flags=IMPASSABLE), span=(-200, 200))
    for _ in range(draw(integers(16, 32))):
        draft.put(editor.CUBE_SHOOTER, pit.left + draw(integers(32, 280)), 160, 180)
    for _ in range(draw(integers(1, 4))):
        draft.put(editor.SPAWN_SPOT, pit.left + draw(integers(64, 250)), -draw(integers(0, 129)))
    draft.give(editor.INVULNERABILITY)
    rooms.close()

    def script(player: PlayerInputs) -> None:
        player.hold(2, 10)
        player.hold(20, buttons=ATTACK)
        player.hold(700)

    return Scene(script, home, (0, HALF_TURN), slot=(1, 30), tics=(520, 720))


def many_bosses(draw: DrawFn, draft: MapDraft) -> Scene:
    """Bosses of every kind, telefragged in turn, on a map where one matters or on one like it."""
    if draft.game.commercial:
        kinds = [editor.MANCUBUS, editor.ARACHNOTRON, editor.KEEN, editor.BARON]
        slot = 1, pick(draw, (7, 7, 7, 8, 6))
    else:
        kinds = [editor.BARON, editor.CYBERDEMON, editor.MASTERMIND]
        slot = pick(draw, ((1, 8), (2, 8), (3, 8), (4, 8), (4, 6)))
        if draw(chance(0.3)):
            slot = draw(integers(1, 4)), pick(draw, (6, 6, 7, 9))
    victims = shuffled(draw, [*kinds, *shuffled(draw, kinds)[: draw(integers(0, 3))]])
    if draw(chance(0.15)):
        # A voodoo doll, so that the player is dead by the time that a boss has fallen.
        victims.insert(draw(integers(1, len(victims))), editor.PLAYER_STARTS[draft.game.players[0]])
    rooms = RoomRow(draft, span=(-144, 144))
    home = rooms.add(112)
    for tag, kind in enumerate(victims, 1):
        rooms.add(24, entry=LineSpec(97, tag))
        rooms.add(8, draft.sector(0, 0))
        lair = rooms.add(180, draft.sector(0, 72 if kind == editor.KEEN else 160, tag=tag))
        draft.put(kind, lair.right - 40, 0, 0, editor.DEAF)
        draft.put(editor.TELEPORT_LANDING, lair.right - 40, 0)
    rooms.add(128)
    for tag in 666, 0, 667:
        floor = 32 if tag == 666 else 0
        rooms.add(32, draft.sector(floor, 40 if tag else 160, tag=tag), LineSpec(flags=IMPASSABLE))
    rooms.close()
    script = move_and_wait(320, RUN, 200)
    frail = draft.game.patches and draw(chance(0.08))
    patch = write_patch(_ONE_HIT_POINT.format(it) for it in _BOSS_TYPES) if frail else None
    return Scene(script, home, slot=slot, tics=(340, 440), patch=patch)
