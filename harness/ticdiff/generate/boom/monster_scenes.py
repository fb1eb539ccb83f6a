"""Scenes for friends, helper dogs, and the ways in which MBF's monsters are cleverer."""

from dataclasses import replace
from functools import partial

from hypothesis.strategies import DrawFn

from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import chance, integers, odds, pick, picks
from ticdiff.generate.boom import control_lines, numbers
from ticdiff.generate.boom.additions import LINE_FLAGS, add_helper_starts
from ticdiff.generate.boom.control_lines import tripwire
from ticdiff.generate.boom.special_choice import generalised
from ticdiff.generate.editor_numbers import Activation
from ticdiff.generate.inputs.player import ATTACK, HALF_TURN, RUN, USE, WALK, PlayerInputs
from ticdiff.generate.levels import contents
from ticdiff.generate.levels.editable_map import BLOCKS_MONSTERS, IMPASSABLE
from ticdiff.generate.levels.map_draft import Area, MapDraft
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.scenes import bosses
from ticdiff.generate.scenes.scene import Scene, battle, hall, move_and_wait

_SEARCHED_AROUND = 640
"""A monster looks for foes in the blockmap this far, and beyond it in a list."""


def place_on_side(draft: MapDraft, kind: int, area: Area, friendly: bool) -> None:
    before = len(draft.things)
    draft.place(kind, area)
    if friendly and len(draft.things) > before:
        last = draft.things[-1]
        draft.things[-1] = last._replace(flags=last.flags | numbers.FRIENDLY)


def _troop(draft: MapDraft, area: Area, count: int, friends: float) -> None:
    kinds = (*draft.game.monsters, *editor.FRAIL_MONSTERS, numbers.DOG, numbers.DOG)
    for _ in range(count):
        kind, friendly = picks(draft.draw, kinds, odds(friends))
        place_on_side(draft, kind, area, friendly)


def _look_on(bearings: list[int], player: PlayerInputs) -> None:
    """Leave the monsters to it, and then perhaps join in on either side."""
    player.hold(2, 10)
    player.hold(pick(player.draw, (0, 18)), buttons=ATTACK)
    player.hold(player.draw(integers(0, 400)))
    battle(bearings, player)


def two_sides(draw: DrawFn, draft: MapDraft) -> Scene:
    """Friends and dogs against monsters, with a player who may shoot either."""
    rooms = RoomRow(draft, 128)
    home = hall(rooms, 256, 512)
    if draw(chance(0.25)):
        rooms.add(_SEARCHED_AROUND)
    rooms.floor += pick(draw, (0, 0, 0, 16, -32, 64))
    far = hall(rooms, 256, 512)
    if draw(chance(0.4)):
        contents.islands(rooms, pick(draw, (home, far)), draw(integers(1, 2)))
    _troop(draft, home, draw(integers(1, 4)), 0.85)
    _troop(draft, far, draw(integers(1, 4)), 0.1)
    if draft.game.commercial and draw(chance(0.3)):
        # Those whom it raises or spits out are on its side.
        kind = pick(draw, (editor.ARCH_VILE, editor.PAIN_ELEMENTAL))
        place_on_side(draft, kind, pick(draw, (home, far)), draw(chance(0.6)))
    if draw(chance(0.5)):
        add_helper_starts(draft, home)
    contents.equip(draft, draw(integers(0, 2)))
    rooms.close()
    script = partial(_look_on, draft.bearings((*draft.game.monsters, numbers.DOG)))
    return Scene(script, home, tics=(300, 700), respawn=draw(chance(0.05)))


def hidden_crowd(draw: DrawFn, draft: MapDraft) -> Scene:
    """More foes than a monster considers at a time, far away and mostly out of its sight."""
    rooms = RoomRow(draft)
    home = rooms.add(200)
    rooms.add(_SEARCHED_AROUND, span=(-24, 24))
    yard = rooms.add(300, entry=LineSpec(flags=IMPASSABLE), span=(-200, 200))
    rooms.close()
    friends = draw(chance(0.3))
    for _ in range(draw(integers(1, 3))):
        place_on_side(draft, pick(draw, editor.FRAIL_MONSTERS), home, not friends)
    kind, flags = pick(draw, editor.FRAIL_MONSTERS), editor.DEAF | numbers.FRIENDLY * friends
    for number in range(draw(integers(16, 48))):
        draft.put(kind, yard.left + 30 + number % 6 * 48, 170 - number // 6 * 48, 0, flags)
    draft.give(editor.INVULNERABILITY)
    return Scene(partial(_look_on, [0]), home, tics=(120, 250))


def followers(draw: DrawFn, draft: MapDraft) -> Scene:
    """Friends and dogs who follow the player over drops and fences, and keep their distance."""
    rooms = RoomRow(draft, 200)
    home = rooms.add(280)
    for _ in range(draw(integers(1, 3))):
        step, flags, special = picks(
            draw, (-32, -64, -128, -129, -24, 0, 16), (0, 0, BLOCKS_MONSTERS), (0, 0, 88, 73)
        )
        rooms.floor += step
        tag = rooms.new_tag()
        sector = draft.sector(rooms.floor, 128 - min(0, rooms.floor), tag=tag)
        last = rooms.add(draw(integers(64, 160)), sector, LineSpec(special, tag, flags))
    rooms.close()
    add_helper_starts(draft, home)
    for _ in range(draw(integers(1, 2))):
        place_on_side(draft, pick(draw, (numbers.DOG, numbers.DOG, editor.IMP)), home, True)
    contents.monsters(draft, last, int(draw(chance(0.3))))

    def script(player: PlayerInputs) -> None:
        while not player.done:
            player.hold(draw(integers(6, 22)), pick(draw, (WALK, WALK, WALK, -WALK)))
            player.hold(draw(integers(20, 100)))

    return Scene(script, home, tics=(300, 600))


def monsters_among_movers(draw: DrawFn, draft: MapDraft) -> Scene:
    """Monsters who stay on the lift that their target is on, and keep out from under crushers."""
    rooms = RoomRow(draft)
    rides = draw(chance(0.5))
    floor = pick(draw, (0, 16, 64)) if rides else 0
    home = rooms.add(200, draft.sector(floor, 128, tag=int(rides)))
    rooms.add(48, draft.sector(pick(draw, (0, floor))))
    moving = rooms.add(draw(integers(64, 160)), draft.sector(floor, pick(draw, (96, 128)), tag=1))
    last = rooms.add(160, draft.sector(pick(draw, (0, floor))))
    rooms.close()
    general = generalised(draw, [Activation.WALK], "lift" if rides else "crusher")
    specials = (88, 87, 120, 228, 148, 62, 181) if rides else (73, 77, 150, 72, 202)
    tripwire(draft, home, 8, LineSpec(pick(draw, (*specials, general)), 1))
    for area in home._replace(left=40), moving, last:
        _troop(draft, area, draw(integers(0, 2)), 0.3)
    draft.give(editor.INVULNERABILITY)

    def script(player: PlayerInputs) -> None:
        player.hold(6, WALK)
        _look_on([0], player)

    return Scene(script, home, tics=(300, 600))


def monsters_on_floors(draw: DrawFn, draft: MapDraft) -> Scene:
    """Monsters on ice, in mud, on belts and on steep stairs, and a player who comes to blows."""
    rooms = RoomRow(draft, 128, span=(-128, 128))
    areas = [rooms.add(280)]
    step, tread = picks(draw, (0, 16, 24, -24, -16, 25), (8, 16, 32))
    for _ in range(draw(integers(1, 5)) if step else 0):
        rooms.floor += step
        rooms.add(tread, draft.sector(rooms.floor, 256))
    areas.append(rooms.add(200, draft.sector(rooms.floor, 256)))
    rooms.close()
    for area in areas:
        _troop(draft, area, draw(integers(1, 2)), 0.2)
        if draft.allows("specials") and draw(chance(0.7)):
            floors = (control_lines.add_friction,) * 3 + (control_lines.add_conveyor,)
            pick(draw, floors)(draft, area.sector)
    draft.give(editor.INVULNERABILITY, pick(draw, (editor.CHAINSAW, editor.BERSERK, editor.BONUS)))

    def script(player: PlayerInputs) -> None:
        player.hold(1, 10)
        player.choose_weapon(pick(draw, (0, 7)))
        while not player.done:
            player.hold(draw(integers(10, 40)), pick(draw, (RUN, WALK, -WALK)))
            player.hold(draw(integers(20, 90)), buttons=ATTACK * draw(integers(0, 1)))

    return Scene(script, areas[0], tics=(250, 550))


def blocking_lines(draw: DrawFn, draft: MapDraft) -> Scene:
    """Lines that stop only players, or only monsters who cannot fly."""
    rooms = RoomRow(draft)
    home = rooms.add(200)
    for _ in range(draw(integers(1, 3))):
        area = rooms.add(128, entry=LineSpec(flags=pick(draw, (*LINE_FLAGS, BLOCKS_MONSTERS))))
        _troop(draft, area, draw(integers(1, 2)), 0.2)
    rooms.close()
    contents.equip(draft, 1)
    draft.give(editor.INVULNERABILITY)

    def script(player: PlayerInputs) -> None:
        player.hold(draw(integers(0, 150)), 2)
        player.face(pick(draw, (0, 12, -24)))
        player.tap(90, 30, USE | ATTACK, RUN)

    return Scene(script, home, tics=(200, 400))


def souls_at_walls(draw: DrawFn, draft: MapDraft) -> Scene:
    """A pain elemental with no room for its lost souls, who also bounce off floor and ceiling."""
    rooms = RoomRow(draft)
    home = rooms.add(300, draft.sector(pick(draw, (0, -96, 64)), pick(draw, (128, 256))))
    floor, height, flags = picks(
        draw,
        (0, 0, 24, 40),
        (128, 40, 24),
        (0, IMPASSABLE, BLOCKS_MONSTERS, numbers.BLOCKS_WALKERS),
    )
    rooms.add(pick(draw, (8, 64)), draft.sector(floor, height), LineSpec(flags=flags))
    cage = rooms.add(72, draft.sector(0, pick(draw, (128, 64))), span=(-36, 36))
    rooms.close()
    draft.put(editor.PAIN_ELEMENTAL, cage.left + 36, 0, 180)
    draft.place(editor.LOST_SOUL, home)
    contents.equip(draft, 1)
    draft.give(editor.INVULNERABILITY)
    return Scene(partial(_look_on, [0]), home, tics=(250, 500))


def returning_spawn(draw: DrawFn, draft: MapDraft) -> Scene:
    """Monsters out of cubes, who have no place on the map to come back to when they respawn."""
    scene = bosses.many_cubes(draw, draft)
    shooters = [n for n, it in enumerate(draft.things) if it.type == editor.CUBE_SHOOTER]
    for number in reversed(shooters[4:]):
        del draft.things[number]
    for number in shooters[:4] * draw(chance(0.3)):
        draft.things[number] = draft.things[number]._replace(flags=7 | numbers.FRIENDLY)
    # The middle of the map, where they may be put, is then in the pit or in the player's room.
    place = pick(draw, ((-200, 0), (40, 40)))
    slot = 1, pick(draw, (30, 1))
    return replace(scene, turns=(0,), slot=slot, tics=(1000, 1200), place=place, respawn=True)


def lost_targets(draw: DrawFn, draft: MapDraft) -> Scene:
    """Monsters who fight each other while the player hides, and then remember their old enemy."""
    rooms = RoomRow(draft, 300)
    rooms.add(200, span=(-96, 300))
    home = rooms.add(200)
    yard = rooms.add(400, span=(-48, 48))
    rooms.close()
    for x in range(40, 40 + 70 * draw(integers(2, 5)), 70):
        kinds = (*editor.FRAIL_MONSTERS, editor.DEMON, editor.CACODEMON)
        draft.put(pick(draw, kinds), yard.left + x, 0, 180)
    draft.give(*[editor.INVULNERABILITY] * draw(chance(0.7)))

    def script(player: PlayerInputs) -> None:
        move_and_wait(2, 10, draw(integers(30, 150)))(player)
        player.face(HALF_TURN)
        player.hold(30, RUN)
        player.hold(40, 0, RUN)
        player.hold(400)

    return Scene(script, home, tics=(350, 700))
