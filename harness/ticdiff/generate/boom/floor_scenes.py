"""Scenes for what a sector does to those in it: harm, friction, wind and conveyors."""

from functools import partial

from hypothesis.strategies import DrawFn

from ticdiff.formats.boom_options import MBF21
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import SIGNS, chance, integers, odds, pick, picks
from ticdiff.generate.boom import control_lines, numbers
from ticdiff.generate.boom.control_lines import tripwire
from ticdiff.generate.boom.line_scenes import remote_sectors
from ticdiff.generate.boom.special_choice import any_mover
from ticdiff.generate.editor_numbers import Activation
from ticdiff.generate.inputs.player import ATTACK, RUN, STRAFE, USE, WALK, PlayerInputs
from ticdiff.generate.levels import contents
from ticdiff.generate.levels.map_draft import Area, MapDraft
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.scenes.scene import Scene, battle, hall, move_and_wait

_PROTECTION = (editor.RADIATION_SUIT, editor.INVULNERABILITY)
_DRIVERS = (
    *(0x6000 + 0x340 + 1, 0x6000 + 0x380 + 9, 0x4000 + 0x3C0 + 1, 0x4000 + 0x300 + 17),
    *(92, 73, 77, 212),
)
"""Repeatable lines that move a sector which has no neighbour."""


def _push_and_coast(player: PlayerInputs) -> None:
    """Friction and forces show best when no key is held."""
    draw = player.draw
    player.hold(draw(integers(0, 40)), pick(draw, (RUN, WALK)))
    while not player.done:
        player.hold(draw(integers(0, 60)), buttons=ATTACK * draw(chance(0.2)))
        player.roam()


def _halls(draft: MapDraft) -> list[Area]:
    """One to three rooms, with steps, drops and things in them."""
    draw = draft.draw
    rooms, halls = RoomRow(draft), []
    for _ in range(draw(integers(1, 3))):
        halls.append(hall(rooms, 128, 320))
        contents.scenery(draft, halls[-1], draw(integers(0, 2)))
        rooms.floor += pick(draw, (0, 0, 0, 8, -8, 24, -24, -64, -128))
    if draw(chance(0.3)):
        contents.islands(rooms, halls[0], 1)
    if draw(chance(0.5)):
        contents.monsters(draft, pick(draw, halls), draw(integers(1, 3)))
        contents.equip(draft, 1)
    rooms.close()
    return halls


def generalised_sectors(draw: DrawFn, draft: MapDraft) -> Scene:
    """Floors that hurt, are secret and blink all at once, walked with and without protection."""
    rooms = RoomRow(draft)
    home = rooms.add(96)
    for _ in range(draw(integers(2, 6))):
        sector = draft.sector(pick(draw, (0, 0, 8, -16)), 128, control_lines.sector_bits(draft))
        rooms.add(pick(draw, (48, 24, 96)), sector)
    rooms.close()
    draft.give(*[pick(draw, _PROTECTION)] * draw(chance(0.4)), *[2013] * draw(chance(0.5)))
    if draw(chance(0.1)):
        # A thing that no port knows, and the ones that only change the music.
        draft.place(pick(draw, (9999, 14101, 14164, 14100, 4001)), home)

    def script(player: PlayerInputs) -> None:
        while not player.done:
            player.hold(draw(integers(4, 16)), pick(draw, (WALK, WALK, RUN, -WALK)))
            player.hold(draw(integers(10, 70)))

    return Scene(script, home, tics=(200, 500))


def ice_and_mud(draw: DrawFn, draft: MapDraft) -> Scene:
    """Floors of unlike friction side by side, with walls to bounce off at every angle."""
    halls = _halls(draft)
    for area in halls:
        if area is halls[0] or draw(chance(0.7)):
            control_lines.add_friction(draft, area.sector)
        if draw(chance(0.15)):
            pick(draw, (control_lines.add_water, control_lines.add_friction))(draft, area.sector)

    def script(player: PlayerInputs) -> None:
        player.face(pick(draw, (0, 0, 64, 32, 20, 45, -10)))
        player.hold(draw(integers(10, 70)), pick(draw, (RUN, WALK, 8)), pick(draw, (0, STRAFE)))
        _push_and_coast(player)

    return Scene(script, halls[0])


def winds_and_currents(draw: DrawFn, draft: MapDraft) -> Scene:
    """They push by whether the player is in the air, on the ground, wading or under water."""
    halls = _halls(draft)
    for area in halls:
        for _ in range(pick(draw, (1, 1, 1, 2))):
            control_lines.add_wind(draft, area.sector)
        if draw(chance(0.5)):
            control_lines.add_water(draft, area.sector)
    return Scene(_push_and_coast, halls[0])


def pushers_and_pullers(draw: DrawFn, draft: MapDraft) -> Scene:
    """Points that push or pull whatever is near and in their sight."""
    halls = _halls(draft)
    for area in halls[:2]:
        control_lines.add_point_force(draft, area)
    return Scene(_push_and_coast, halls[0])


def conveyors(draw: DrawFn, draft: MapDraft) -> Scene:
    """Belts that carry players, monsters and items over edges. Some are driven by a mover."""
    halls = _halls(draft)
    for area in halls:
        if draw(chance(0.45)):
            control_lines.add_driven_conveyor(draft, area.sector, 1)
        elif area is halls[0] or draw(chance(0.6)):
            control_lines.add_conveyor(draft, area.sector)
        if draw(chance(0.5)):
            others = control_lines.add_water, control_lines.add_friction, control_lines.add_conveyor
            pick(draw, (*others, control_lines.add_scenery_line))(draft, area.sector)
    for x in (8, 40)[: draw(integers(1, 2))]:
        # Short, so that it is clear of any island.
        wire = halls[0]._replace(bottom=-12, top=12)
        tripwire(draft, wire, x // 4, LineSpec(pick(draw, _DRIVERS), 1))
    return Scene(_push_and_coast, halls[0])


def scrolling_scenery(draw: DrawFn, draft: MapDraft) -> Scene:
    """Scrollers and transfers, none of which may move anything."""
    halls = _halls(draft)
    for _ in range(draw(integers(2, 5))):
        control_lines.add_scenery_line(draft, pick(draw, halls).sector)
    return Scene(_push_and_coast, halls[0], tics=(60, 150))


def doll_conveyors(draw: DrawFn, draft: MapDraft) -> Scene:
    """A mapper's script: a voodoo doll on a belt, behind a door that the player opens."""
    rooms = RoomRow(draft, span=(-48, 48))
    home = rooms.add(160)
    rooms.add(16, draft.sector(0, 0))
    closet = rooms.add(48, draft.sector(tag=20))
    rooms.add(8, draft.sector(0, pick(draw, (0, 0, 128)), tag=pick(draw, (20, 20, 21))))
    track = rooms.add(draw(integers(160, 300)), draft.sector(pick(draw, (0, 0, -32)), 160, tag=20))
    rooms.close()
    tripwire(draft, home, 16, LineSpec(pick(draw, (109, 2, 90)), draft.sectors[3].tag))
    draft.put(editor.PLAYER_STARTS[draft.game.players[0]], closet.left + 24, 0)
    for tag in range(1, 5):
        tripwire(
            draft, track, track.left + 16 * tag, LineSpec(any_mover(draw, Activation.WALK), tag)
        )
    if draw(chance(0.6)):
        # Back to the start of the track, for ever.
        tripwire(draft, track, track.left + 8, LineSpec(0, 22))
        special, tag = pick(draw, ((244, 22), (263, 22), (208, 20), (97, 20)))
        tripwire(draft, track, track.right - 40, LineSpec(special, tag))
        draft.put(editor.TELEPORT_LANDING, closet.left + 24, 0)
    for kind in picks(draw, editor.PICKUPS, (editor.BONUS, editor.BARREL, *editor.BLUE_KEYS)):
        draft.place(kind, track)
    remote_sectors(draft, range(1, 5))
    # The slowest belts move a doll only as long as it is not brought to rest on each tic.
    along = control_lines.vector(draft, (128, 64, 32, 16, 20, 8, 256), (0,))
    control_lines.control_line(draft, pick(draw, numbers.CONVEYORS), 20, along)

    def script(player: PlayerInputs) -> None:
        player.hold(8, WALK)
        while not player.done:
            player.hold(draw(integers(20, 150)))
            player.roam()

    return Scene(script, home, tics=(250, 600))


def dead_exits(draw: DrawFn, draft: MapDraft) -> Scene:
    """An exit of any kind, for a player who is well, or dead, or whose voodoo doll is."""
    rooms = RoomRow(draft, span=(-48, 48))
    cell = rooms.add(32, draft.sector(0, 56, tag=1))
    home = rooms.add(96)
    specials = (52, 124, 11, 51, *(197, 198) * 2 * draft.allows("weapons"))
    way_out = rooms.add(64, entry=LineSpec(pick(draw, specials)))
    rooms.close()
    if draw(chance(0.7)):
        draft.put(editor.PLAYER_STARTS[draft.game.players[0]], cell.left + 16, 0)
        draft.put(editor.BARREL, cell.left + 16, 30)
        tripwire(draft, home, 2, LineSpec(pick(draw, (25, 6, 97)), 1))
        draft.put(editor.TELEPORT_LANDING, cell.left + 16, 0)
    if draw(chance(0.4)):
        control_lines.tag_of(draft, home.sector, 96)
        along = control_lines.vector(draft, (8, 12, 24), (0,))
        control_lines.control_line(draft, 252, control_lines.tag_of(draft, home.sector), along)
    contents.monsters(draft, way_out, int(draw(chance(0.2))))

    def script(player: PlayerInputs) -> None:
        player.hold(2, WALK)
        player.hold(pick(draw, (0, 100, 200)), buttons=ATTACK * draw(chance(0.3)))
        player.hold(30, WALK, buttons=ATTACK)
        player.tap(150, 4, USE, WALK)

    return Scene(script, home, tics=(250, 420))


def deadly_sectors(draw: DrawFn, draft: MapDraft) -> Scene:
    """MBF21's floors that kill players at once, and those that kill the monsters who walk there."""
    rooms = RoomRow(draft)
    home = rooms.add(160)
    damage = numbers.DAMAGE_BITS[: 4 if draft.allows("exits") else 2]
    for_players = [numbers.DEATH_BIT | it for it in (0, *damage)]
    extras = (0, 0, numbers.SECRET_BIT, numbers.KILLS_MONSTERS_BIT, 1)
    rooms.add(64, draft.sector(pick(draw, (0, -16)), 160, sum(picks(draw, for_players, extras))))
    floor, bits = picks(draw, (0, -16, 8, -64), (0, 0, 32, 9))
    pit = rooms.add(96, draft.sector(floor, 200, numbers.KILLS_MONSTERS_BIT | bits))
    last = rooms.add(200)
    rooms.close()
    contents.monsters(draft, last, draw(integers(1, 4)))
    contents.monsters(draft, pit, draw(integers(0, 1)))
    contents.scenery(draft, pit, draw(integers(0, 2)))
    protected, power = picks(draw, odds(0.6), _PROTECTION)
    draft.give(*[power] * protected)

    def script(player: PlayerInputs) -> None:
        player.hold(1, 1)
        player.hold(draw(integers(0, 200)), buttons=ATTACK * draw(integers(0, 1)))
        player.tap(150, 12, USE, WALK)

    return Scene(script, home, tics=(200, 400) if draft.game.reaches(MBF21) else (100, 200))


def stuck_player(draw: DrawFn, draft: MapDraft) -> Scene:
    """A player who starts in a wall, a fence, a low opening or another thing, and struggles."""
    behind, side = picks(draw, (8, 15, 1, 64), (96, 96, 10))
    rooms = RoomRow(draft, behind, span=(-side, 96))
    home = rooms.add(behind + pick(draw, (128, 8, 12)))
    floor, height, flags = picks(
        draw, (0, 0, 32, -32), (128, 40, 0), (0, 1, numbers.BLOCKS_PLAYERS)
    )
    last = rooms.add(128, draft.sector(floor, height), LineSpec(flags=flags))
    rooms.close()
    if draw(chance(0.3)):
        kinds = draft.game.monsters if draft.allows("monsters") else editor.OBSTACLES
        draft.put(pick(draw, kinds), 12 * pick(draw, SIGNS), 8)
    if draw(chance(0.2)):
        draft.put(editor.PLAYER_STARTS[draft.game.players[0]], last.right - 8, 0)
        control_lines.add_conveyor(draft, last.sector)
    return Scene(move_and_wait(0, 0, 0), home, tics=(100, 250))


def things_on_edges(draw: DrawFn, draft: MapDraft) -> Scene:
    """Corpses, items and monsters that hang over a ledge or steep stairs, and are knocked about."""
    rooms = RoomRow(draft, span=(-128, 128))
    home = rooms.add(draw(integers(160, 300)), draft.sector(0, 320))
    tag = pick(draw, (0, 0, 1))
    for _ in range(draw(integers(1, 4))):
        rooms.floor += pick(draw, (24, 16, 25, 64, 8))
        ledge = rooms.add(pick(draw, (48, 12, 24, 96)), draft.sector(rooms.floor, 200, tag=tag))
    rooms.floor += pick(draw, (0, -32, -128))
    last = rooms.add(128, draft.sector(rooms.floor, 320))
    rooms.close()
    kinds = [editor.CORPSES, editor.PICKUPS, (editor.BARREL,), editor.OBSTACLES]
    kinds += [editor.FRAIL_MONSTERS, draft.game.monsters] * 2 * draft.allows("monsters")
    edges = (home.right, ledge.left, ledge.right)
    for y in range(-96, 97, 48):
        family, edge, off = picks(draw, kinds, edges, range(-18, 19))
        draft.put(pick(draw, family), edge + off, y, 180)
    contents.monsters(draft, last, draw(integers(0, 1)))
    if draft.allows("specials"):
        tripwire(draft, home, 8, LineSpec(any_mover(draw, Activation.WALK), 1))
        if draw(chance(0.3)):
            control_lines.add_conveyor(draft, ledge.sector, (180, 0, 160))
    contents.equip(draft, 1)
    draft.give(editor.INVULNERABILITY)
    return Scene(partial(battle, draft.bearings((*draft.game.monsters, editor.BARREL))), home)
