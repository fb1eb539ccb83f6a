"""Maps at the ends of what the game's numbers hold: no distance at all, and the greatest."""

from functools import partial

from hypothesis.strategies import DrawFn

from ticdiff.engine.core.definitions import Definitions
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import SIGNS, chance, integers, pick, shuffled
from ticdiff.generate.inputs.player import ATTACK, RUN, USE, PlayerInputs
from ticdiff.generate.levels import contents
from ticdiff.generate.levels.map_draft import MapDraft
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.patches.common import write_patch
from ticdiff.generate.scenes.scene import SQUARE, Scene, battle

_HALF_RANGE = 1 << 15
"""As a fixed-point difference, this many units are the lowest integer, which has no negative."""
_GUN_HEIGHT, _EYE_HEIGHT, _BODY_HEIGHT = 36, 42, 56
_LEVELS = (32, _GUN_HEIGHT, 40, _EYE_HEIGHT, _BODY_HEIGHT)
"""Above the floor: the bottom of a missile, a bullet, the top of a missile, an eye and a head."""
_MELEE_RANGE = 64
_BRAIN_EXPLOSION = 799
_FRAIL_BRAIN = "Thing 26\nHit points = 20"


def long_lines(draw: DrawFn, draft: MapDraft) -> Scene:
    """Lines thousands of units long, on which fixed-point products overflow."""
    rooms = RoomRow(draft, pick(draw, (64, 9000)))
    length = draw(integers(9100, 28000))
    near, far = (-draw(integers(24, 200)), draw(integers(24, 200))), (-draw(integers(24, 200)), 64)
    home = rooms.add(length, span=near, far=far)._replace(left=-64, right=600)
    rooms.add(128, draft.sector(pick(draw, contents.STEPS)))
    contents.monsters(draft, home, draw(integers(0, 2)))
    contents.monsters(draft, rooms.areas[-1], draw(integers(0, 1)))
    contents.equip(draft, 1)
    rooms.close()
    return Scene(partial(battle, (0, 1, -1, 20, -20)), home, SQUARE)


def longest_walls(draw: DrawFn, draft: MapDraft) -> Scene:
    """A corridor whose slanting walls are about 32,768 units long."""
    half = _HALF_RANGE // 2
    rooms = RoomRow(draft, half)
    near, far = ((-draw(integers(40, 160)), draw(integers(40, 160))) for _ in "ab")
    length = _HALF_RANGE + pick(draw, (0, 0, 0, 1, -1, 200))
    home = rooms.add(length, span=near, far=far)._replace(left=-300, right=300)
    contents.monsters(draft, home, draw(integers(0, 2)))
    contents.equip(draft, draw(integers(0, 1)))
    rooms.close()

    def script(player: PlayerInputs) -> None:
        for angle in shuffled(draw, (50, -50, 90, -90)):
            player.face(angle)
            player.hold(40, RUN, buttons=ATTACK * draw(integers(0, 1)))

    return Scene(script, home, SQUARE, tics=(170, 300))


def highest_rooms(draw: DrawFn, draft: MapDraft) -> Scene:
    """Openings whose edge is about 32,768 units from a gun or an eye, to aim and look through."""
    way = pick(draw, SIGNS)
    floor = -way * draw(integers(17_000, 30_000))
    rooms = RoomRow(draft)
    home = rooms.add(128, draft.sector(floor))
    level = floor + pick(draw, (_EYE_HEIGHT, _EYE_HEIGHT, _EYE_HEIGHT, _GUN_HEIGHT, _BODY_HEIGHT))
    # A line is looked at only if the heights on its two sides differ.
    for beyond in 0, 8:
        edge = level + way * (_HALF_RANGE + beyond)
        low, high = (floor, edge) if way > 0 else (edge, floor + 128)
        rooms.add(draw(integers(24, 64)), draft.sector(low, high - low))
    last = rooms.add(160, draft.sector(floor))
    draft.place(pick(draw, editor.FRAIL_MONSTERS), last)
    contents.monsters(draft, last, draw(integers(0, 1)))
    draft.place(editor.BARREL, last)
    contents.equip(draft, draw(integers(0, 1)))
    rooms.close()
    bearings = draft.bearings((*draft.game.monsters, editor.BARREL))
    return Scene(partial(battle, bearings), home, tics=(120, 250))


def point_blank(draw: DrawFn, draft: MapDraft) -> Scene:
    """Monsters inside the player or just touching, and above or below, where missiles go past."""
    rooms = RoomRow(draft, 160, span=(-160, 160))
    home = rooms.add(160 + pick(draw, (17, 8, 40, 0)), draft.sector(0, 400))
    rise = pick(draw, (0, 0, 24, -24, 32, -32, 56, -56, 64, -72, 128, -128))
    other = rooms.add(240, draft.sector(rise, 400 - rise))
    for _ in range(draw(integers(1, 3))):
        kind = pick(draw, draft.game.monsters)
        touching = editor.radius(kind) + 16
        x, y = (pick(draw, (0, touching, -touching, 8, 0, 60, _MELEE_RANGE)) for _ in "xy")
        draft.put(
            kind,
            pick(draw, (x, x, other.left, other.left + touching - 16)),
            y,
            pick(draw, (180, 0)),
        )
    draft.give(editor.INVULNERABILITY)
    contents.equip(draft, draw(integers(0, 2)))
    rooms.close()

    def script(player: PlayerInputs) -> None:
        # Until the first push, which picks things up, the player is on whole coordinates.
        player.hold(pick(draw, (0, 12, 40)))
        player.hold(1, 1)
        player.hold(draw(integers(20, 250)))
        battle((0, 0, 64), player)

    return Scene(script, home, SQUARE, tics=(250, 500))


def narrow_openings(draw: DrawFn, draft: MapDraft) -> Scene:
    """A switch, an obstacle or a monster behind an opening whose edges a level shot just meets."""
    rooms = RoomRow(draft)
    home = rooms.add(64 + pick(draw, (17, 24, 40)))
    low, high = (pick(draw, _LEVELS) + pick(draw, (0, 0, 0, 1, -1)) for _ in "ab")
    low, high = pick(draw, (sorted((low, high)), (0, high), (low, 128), (0, 128), (low, low)))
    rooms.add(8, draft.sector(low, high - low))
    special = pick(draw, (138, 139, 66, *[46, 24, 47] * draft.allows("weapons")))
    rooms.add(8)
    rooms.add(32, draft.sector(-8, 100, tag=1), LineSpec(special, 1, flipped=draw(chance(0.15))))
    # Obstacles are 16 units high. This one stands over the edge of its floor.
    plinth = rooms.add(32, draft.sector(pick(draw, (16, 16, 15, 40, 41, 0)), 100))
    draft.put(pick(draw, editor.OBSTACLES), plinth.left + 1, 0)
    last = rooms.add(128, draft.sector(pick(draw, (0, -24, -14, -20))))
    contents.monsters(draft, last, draw(integers(0, 1)))
    if draft.allows("weapons") and draw(chance(0.6)):
        draft.give(pick(draw, (editor.PLASMA_GUN, editor.LAUNCHER)), editor.INVULNERABILITY)
    rooms.close()

    def script(player: PlayerInputs) -> None:
        player.tap(120, 4, USE | ATTACK, pick(draw, (1, 10, RUN)))

    return Scene(script, home, tics=(100, 160))


def shortest_frames(draw: DrawFn, draft: MapDraft) -> Scene:
    """A fight in which every first frame of a missile, a puff or a death lasts hardly a tic."""
    rules = Definitions()
    rooms = RoomRow(draft, span=(-200, 200))
    home = rooms.add(400)
    pen = home._replace(left=120)
    contents.monsters(draft, pen, 5)
    for kind in (*editor.FRAIL_MONSTERS, *[editor.REVENANT] * draft.game.commercial):
        draft.place(kind, pen)
    if draft.game.commercial and draft.allows("exits") and draw(chance(0.6)):
        draft.put(editor.BRAIN, 60, 0)
    draft.give(editor.INVULNERABILITY)
    contents.equip(draft, 2)
    rooms.close()
    firsts = {it for info in rules.things for it in (info.death_state, info.gib_state)}
    firsts |= {info.spawn_state for info in rules.things if info.editor_number < 0}
    frames = [it for it in sorted({*firsts, _BRAIN_EXPLOSION}) if rules.states[it].tics > 0]
    sections = (f"Frame {it}\nDuration = {draw(integers(1, 2))}" for it in frames)
    patch = write_patch([*sections, _FRAIL_BRAIN])
    bearings = draft.bearings((*draft.game.monsters, editor.BRAIN))
    return Scene(partial(battle, bearings), home, tics=(300, 500), patch=patch)
