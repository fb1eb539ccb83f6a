"""Scenes for what monsters do only after a set-up, or a long wait, that chance does not supply."""

from functools import partial

from hypothesis.strategies import DrawFn

from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import SIGNS, chance, integers, odds, pick, picks, shuffled
from ticdiff.generate.inputs.player import ATTACK, RUN, USE, WALK, PlayerInputs
from ticdiff.generate.levels import contents
from ticdiff.generate.levels.editable_map import BLOCKS_MONSTERS, BLOCKS_SOUND, IMPASSABLE
from ticdiff.generate.levels.map_draft import THING_ANGLES, MapDraft, box
from ticdiff.generate.levels.mapping_errors import flag_patch
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.patches.common import attacking_patch
from ticdiff.generate.scenes.scene import SQUARE, Scene, battle, move_and_wait


def many_corpses(draw: DrawFn, draft: MapDraft) -> Scene:
    """Monsters who are crushed together, and come back one by one."""
    rooms = RoomRow(draft)
    home = rooms.add(80)
    rooms.add(48, entry=LineSpec(77, 1))
    rooms.add(8, draft.sector(0, 0))
    press = rooms.add(256, draft.sector(0, 56, tag=1))
    kinds = (*editor.FRAIL_MONSTERS, *[editor.KEEN] * draft.game.commercial)
    for x in range(press.left + 32, press.right, 48):
        for y in (-64, 0, 64):
            kind, angle, flags = picks(draw, kinds, THING_ANGLES, (editor.ALL_SKILLS, editor.DEAF))
            draft.put(kind, x, y, angle, flags)
    rooms.close()
    script = move_and_wait(20, WALK, 1000)
    return Scene(script, home, tics=(800, 1000), respawn=True, patch=flag_patch(draft, 0.1))


def many_resurrections(draw: DrawFn, draft: MapDraft) -> Scene:
    """Corpses just in and out of the reach of arch-viles, who walk straight past them."""
    rooms = RoomRow(draft)
    home = rooms.add(80)
    rooms.add(48, entry=LineSpec(77, 1))
    rooms.add(8, draft.sector(0, 128), LineSpec(flags=IMPASSABLE))
    lane = rooms.add(draw(integers(500, 700)), draft.sector(0, 128))
    for x in range(lane.left + 40, lane.left + 240, 64):
        y = pick(draw, SIGNS) * pick(draw, (40, 40, 41, 39))
        press = draft.sector(0, 56, tag=1)
        lines = draft.inset(box(x, y, 4), lane.sector, press)
        rooms.set_lines(dict.fromkeys(lines, LineSpec(flags=BLOCKS_MONSTERS)))
        draft.put(pick(draw, editor.FRAIL_MONSTERS[:2]), x, y, 0, editor.DEAF)
    draft.put(editor.ARCH_VILE, lane.right - 32, 0, 180)
    draft.give(editor.INVULNERABILITY)
    contents.equip(draft, draw(integers(0, 1)))
    rooms.close()
    script = move_and_wait(20, WALK, 600)
    return Scene(script, home, SQUARE, tics=(400, 600))


def monsters_on_ledge(draw: DrawFn, draft: MapDraft) -> Scene:
    """Frail monsters on a high ledge, who may topple off it when shot."""
    rooms = RoomRow(draft)
    home = rooms.add(draw(integers(200, 400)), draft.sector(0, 320))
    ledge = rooms.add(48, draft.sector(pick(draw, (72, 65, 64, 80)), 128))
    for _ in range(draw(integers(2, 4))):
        draft.place(pick(draw, editor.FRAIL_MONSTERS), ledge)
    draft.give(
        pick(draw, (editor.CHAINGUN, editor.SHOTGUN)), editor.BACKPACK, editor.INVULNERABILITY
    )
    rooms.close()
    return Scene(partial(battle, draft.bearings(editor.FRAIL_MONSTERS)), home)


def monsters_above(draw: DrawFn, draft: MapDraft) -> Scene:
    """Monsters far above or below, whose missiles and sight the player keeps running out of."""
    rooms = RoomRow(draft, 200, span=(-160, 160))
    rise = pick(draw, (128, 200, 96, -128, 64))
    home = rooms.add(draw(integers(400, 700)), draft.sector(0, 400))
    ledge = rooms.add(300, draft.sector(rise, 400 - rise), LineSpec(flags=IMPASSABLE))
    for _ in range(draw(integers(1, 3))):
        draft.place(pick(draw, draft.game.monsters), ledge, always=True)
    draft.give(editor.INVULNERABILITY, *[pick(draw, editor.POWERS)] * draw(integers(0, 1)))
    rooms.close()

    def script(player: PlayerInputs) -> None:
        player.hold(2, 10)
        player.hold(18, buttons=ATTACK)
        while not player.done:
            ahead, near, back, far, fires = picks(draw, *[range(15, 41), range(40)] * 2, odds(0.2))
            player.hold(ahead, RUN)
            player.hold(near, buttons=ATTACK * fires)
            player.hold(back, -RUN)
            player.hold(far)

    return Scene(script, home, tics=(600, 1000))


def crushed_corpses(draw: DrawFn, draft: MapDraft) -> Scene:
    """A crusher that makes corpses and flattens them, and an arch-vile to raise what is left."""
    rooms = RoomRow(draft)
    home = rooms.add(96)
    rooms.add(64, entry=LineSpec(pick(draw, (6, 77, 25)), 1))
    press = rooms.add(48, draft.sector(0, 60, tag=1), LineSpec(flags=BLOCKS_MONSTERS))
    for y in (-60, 0, 60)[: draw(integers(1, 3))]:
        draft.put(pick(draw, editor.FRAIL_MONSTERS), press.left + 24, y, 0, 15)
    lair = rooms.add(draw(integers(96, 300)))
    draft.put(editor.ARCH_VILE, lair.right - 32, 0, 180)
    draft.give(editor.INVULNERABILITY)
    rooms.close()

    def script(player: PlayerInputs) -> None:
        player.hold(10, WALK)
        player.hold(draw(integers(200, 400)))
        battle((0,), player)

    return Scene(script, home, tics=(350, 600))


def respawning_monsters(draw: DrawFn, draft: MapDraft) -> Scene:
    """Monsters who die early, in a game where they come back."""
    rooms = RoomRow(draft)
    home = rooms.add(160)
    yard = rooms.add(192, entry=LineSpec(flags=IMPASSABLE))
    for x, y in ((48, 0), (96, -48), (96, 48), (144, 0), (144, 64), (144, -64)):
        draft.put(pick(draw, editor.FRAIL_MONSTERS), yard.left + x, y, 180, pick(draw, (7, 15)))
    draft.put(editor.BARREL, yard.left + 96, 0)
    draft.give(editor.INVULNERABILITY, pick(draw, (editor.LAUNCHER, editor.BFG)))
    rooms.close()

    def script(player: PlayerInputs) -> None:
        player.hold(2, 10)
        player.hold(40)
        player.hold(100, buttons=ATTACK)
        player.hold(draw(integers(400, 800)))

    return Scene(script, home, tics=(800, 1000), respawn=True)


def lost_soul_limit(draw: DrawFn, draft: MapDraft) -> Scene:
    """About as many lost souls, shut away, as will stop a pain elemental from making more."""
    rooms = RoomRow(draft)
    home = rooms.add(400)
    draft.put(editor.PAIN_ELEMENTAL, 250, 0, 180)
    rooms.add(16, draft.sector(0, 0))
    cage = rooms.add(200)
    for number in range(draw(integers(18, 22))):
        draft.put(editor.LOST_SOUL, cage.left + 20 + number % 5 * 36, number // 5 * 36 - 72)
    contents.equip(draft, 1)
    rooms.close()
    return Scene(partial(battle, (0,)), home, tics=(150, 350))


def lost_souls(draw: DrawFn, draft: MapDraft) -> Scene:
    """Lost souls among other monsters. The dead vanish, and leave others pointing at nothing."""
    rooms = RoomRow(draft, span=(-128, 128))
    home = rooms.add(draw(integers(256, 448)), draft.sector(0, pick(draw, (128, 256))))
    foes = (editor.REVENANT, editor.BARON) if draft.game.commercial else (editor.BARON,)
    for _ in range(draw(integers(1, 3))):
        draft.place(pick(draw, (*foes, editor.SERGEANT, editor.CACODEMON, editor.BARREL)), home)
    for _ in range(draw(integers(1, 3))):
        breeds = draft.game.commercial and draw(chance(0.5))
        draft.place(editor.PAIN_ELEMENTAL if breeds else editor.LOST_SOUL, home)
    contents.equip(draft, 1)
    rooms.close()
    return Scene(partial(battle, draft.bearings(draft.game.monsters)), home, tics=(300, 700))


def sound_blocking(draw: DrawFn, draft: MapDraft) -> Scene:
    """Sleeping monsters in a row of rooms, behind lines that muffle a shot."""
    rooms = RoomRow(draft)
    home = rooms.add(128)
    for _ in range(draw(integers(2, 4))):
        area = rooms.add(
            draw(integers(96, 500)), entry=LineSpec(flags=pick(draw, (BLOCKS_SOUND, 0)))
        )
        kind = pick(draw, (*editor.FRAIL_MONSTERS, *draft.game.monsters))
        draft.put(kind, area.right - 48, draw(integers(-32, 32)), 0, pick(draw, (7, 7, 15)))
    rooms.close()
    return Scene(partial(battle, (0, 64)), home, tics=(100, 300))


def attacks_without_target(draw: DrawFn, draft: MapDraft) -> Scene:
    """Monsters patched to attack before they have a target."""
    rooms = RoomRow(draft, span=(-320, 320))
    home = rooms.add(128)
    rooms.add(16, draft.sector(0, 0), LineSpec(1))
    pen = rooms.add(900, draft.sector(0, 200))
    for kind in shuffled(draw, sorted({*draft.game.monsters}))[:10]:
        draft.place(kind, pen)
    draft.give(editor.INVULNERABILITY)
    rooms.close()

    def script(player: PlayerInputs) -> None:
        player.hold(100)
        player.tap(60, 30, USE, RUN)

    return Scene(script, home, tics=(200, 350), patch=attacking_patch(draw, draft.things))
