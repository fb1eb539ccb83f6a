"""Scenes for what a player carries: ammunition, health and powers, at their limits."""

from hypothesis.strategies import DrawFn

from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import (
    around,
    chance,
    integers,
    odds,
    pick,
    picks,
    rows,
    shuffled,
)
from ticdiff.generate.inputs.player import ATTACK, RUN, WALK, PlayerInputs
from ticdiff.generate.levels import contents
from ticdiff.generate.levels.editable_map import IMPASSABLE
from ticdiff.generate.levels.map_draft import MapDraft
from ticdiff.generate.levels.mapping_errors import flag_patch
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.patches.common import write_patch
from ticdiff.generate.scenes.scene import Scene, move_and_wait

_SMALL_AMMO = (2007, 2008, 2010, 2047)
_WEAPON_SLOTS = (2, 2, 3, 4, 5, 6, 0, 1, 7)
_PISTOL_FIRING = 14
_EMPTYING = {editor.SHOTGUN: (2, 7), editor.LAUNCHER: (4, 2), editor.PLASMA_GUN: (5, 3)}
"""Each weapon's key, and how many long presses use up the ammunition that it comes with."""
_MOSTLY_BONUSES = editor.HEALTH[:2] * 350 + editor.PICKUPS
_ITEM_QUEUE = 128
_ITEM_RESPAWN_TICS = 30 * 35
_SUIT_TICS = 60 * 35


def _scarce_ammo_patch(draft: MapDraft) -> bytes:
    """A patch under which every weapon is empty after a few shots, and the pistol fires askew."""
    draw = draft.draw
    return write_patch(
        [
            f"Misc 0\nInitial Bullets = {draw(integers(0, 3))}",
            f"Frame {_PISTOL_FIRING}\nUnknown 1 = {draw(integers(-9, 9))}\nUnknown 2 = 40",
            *(f"Ammo {ammo}\nPer ammo = {draw(integers(1, 3))}" for ammo in range(4)),
        ]
    )


def last_rounds(draw: DrawFn, draft: MapDraft) -> Scene:
    """A few weapons fired in turn until they are empty, with a little ammunition a step ahead."""
    rooms = RoomRow(draft, 300)
    home = rooms.add(1200, span=(-300, 300))
    draft.give(*shuffled(draw, editor.WEAPONS)[: draw(integers(0, 6))], editor.INVULNERABILITY)
    for place, kind in enumerate(picks(draw, *[_SMALL_AMMO * 4 + editor.WEAPONS] * 19)):
        draft.put(kind, 60 + 40 * place, 0)
    rooms.close()
    scarce = draft.game.patches and draw(chance(0.2))

    def script(player: PlayerInputs) -> None:
        player.hold(1, 1)
        if not scarce and draw(chance(0.35)):
            # Long enough for the pistol's fifty bullets.
            player.hold(780, buttons=ATTACK)
            player.hold(draw(integers(10, 60)), WALK)
        while not player.done:
            changes, slot, presses, walks = picks(
                draw, odds(0.7), _WEAPON_SLOTS, range(1, 3 if scarce else 9), odds(0.4)
            )
            if changes:
                player.choose_weapon(slot)
            # A launcher or a BFG fires only on a fresh press.
            for _ in range(presses):
                player.hold(45, buttons=ATTACK)
                player.hold(1)
            if walks:
                player.choose_weapon(draw(integers(0, 1)))
                player.hold(20)
                player.hold(draw(integers(4, 10)), WALK)

    return Scene(
        script, home, tics=(900, 1500), patch=_scarce_ammo_patch(draft) if scarce else None
    )


def full_inventory(draw: DrawFn, draft: MapDraft) -> Scene:
    """A long trail of pickups, which fills every limit and keeps the player just under some."""
    rooms = RoomRow(draft)
    special = pick(draw, (0, 7, 5)) if draft.allows("specials") else 0
    home = rooms.add(1400, draft.sector(0, 128, special), span=(-40, 40))
    families = (editor.PICKUPS, editor.HEALTH, editor.AMMO + editor.WEAPONS)
    family = pick(draw, families)
    trail = rows(draw, 65, family, editor.PICKUPS, (0, 0, 1), (1, 1, 1, 2, 4))
    for step, (*kinds, which, count) in enumerate(trail):
        for _ in range(count):
            draft.put(kinds[which], 20 * step, 0)
    rooms.close()

    def script(player: PlayerInputs) -> None:
        # A shot along the trail would cross more things than vanilla has room for.
        player.face(64)
        while not player.done:
            player.hold(draw(integers(20, 60)), 0, WALK, buttons=ATTACK * draw(integers(0, 1)))

    return Scene(script, home, tics=(200, 300))


def empty_weapons(draw: DrawFn, draft: MapDraft) -> Scene:
    """Weapons that are emptied, and ammunition for each that is found with fist or pistol up."""
    rooms = RoomRow(draft, 300)
    home = rooms.add(900, span=(-300, 300))
    weapons = [it for it in _EMPTYING if draw(chance(0.6))]
    draft.give(*weapons, editor.INVULNERABILITY)
    for place, kind in enumerate(shuffled(draw, _SMALL_AMMO * 2)):
        draft.put(kind, 70 + 50 * place, 0)
    rooms.close()

    def script(player: PlayerInputs) -> None:
        player.hold(1, 1)
        player.hold(40)
        for slot, presses in map(_EMPTYING.__getitem__, weapons):
            player.choose_weapon(slot)
            player.hold(36)
            for _ in range(presses):
                player.hold(44, buttons=ATTACK)
                player.hold(1)
        while not player.done:
            player.choose_weapon(pick(draw, (0, 0, 1)))
            player.hold(40)
            player.hold(6, WALK)

    tics = 450 + sum(37 + 45 * _EMPTYING[it][1] for it in weapons)
    return Scene(script, home, tics=(tics, tics))


def last_health(draw: DrawFn, draft: MapDraft) -> Scene:
    """The floor that ends the level when little health is left, with every amount to start from."""
    rooms = RoomRow(draft)
    home = rooms.add(128, draft.sector(special=editor.EXIT_SECTOR))
    draft.give(*[editor.BONUS] * pick(draw, (10, 11, draw(integers(0, 19)))))
    rooms.close()
    script = move_and_wait(1, 1, 400)
    return Scene(script, home, tics=(250, 400))


def deadly_steps(draw: DrawFn, draft: MapDraft) -> Scene:
    """Uneven floors that hurt, so that the player dies while climbing, falling or landing."""
    rooms = RoomRow(draft)
    home = rooms.add(128, draft.sector(0, 200, 16))
    for _ in range(6):
        rooms.add(draw(integers(40, 100)), draft.sector(pick(draw, contents.STEPS[:8]), 200, 16))
    draft.give(*[pick(draw, editor.HEALTH[:5])] * draw(integers(0, 1)))
    rooms.close()

    def script(player: PlayerInputs) -> None:
        while not player.done:
            player.hold(draw(integers(10, 40)), RUN, buttons=ATTACK * draw(integers(0, 1)))
            player.hold(draw(integers(10, 30)), -RUN)

    return Scene(script, home, tics=(220, 320))


def pickup_trail(draw: DrawFn, draft: MapDraft) -> Scene:
    """A trail of pickups, with repeats so that limits are met, over floors that hurt."""
    rooms = RoomRow(draft)
    special = pick(draw, (0, 5, 16, 7, 4)) if draft.allows("specials") else 0
    home = rooms.add(draw(integers(256, 640)), draft.sector(0, 128, special))
    if special and draw(chance(0.5)):
        draft.give(editor.RADIATION_SUIT)
    family = pick(draw, (editor.PICKUPS, editor.HEALTH, editor.AMMO + editor.WEAPONS))
    for _ in range(draw(integers(2, 8))):
        kind = pick(draw, pick(draw, (family, editor.PICKUPS)))
        for _ in range(pick(draw, (1, 1, 2, 3, 6))):
            draft.put(kind, *picks(draw, range(home.right - 16), around(30)))
    rooms.close()

    def script(player: PlayerInputs) -> None:
        if draw(chance(0.4)):
            player.hold(pick(draw, (40, 100, 760)), buttons=ATTACK)
        player.hold(draw(integers(30, 120)), pick(draw, (WALK, RUN, 12)))
        while not player.done:
            player.fight(())

    return Scene(script, home, tics=(150, 1100) if draw(chance(0.2)) else (100, 400))


def many_items(draw: DrawFn, draft: MapDraft) -> Scene:
    """About as many pickups as a deathmatch remembers, and the wait until they come back."""
    rooms = RoomRow(draft)
    home = rooms.add(320)
    count = pick(draw, (12, _ITEM_QUEUE + draw(integers(-3, 3)), 2 * _ITEM_QUEUE - 90))
    for item in rows(draw, count, _MOSTLY_BONUSES, range(40, 201), around(12), range(-90, 401)):
        draft.put(*item)
    rooms.close()
    script = move_and_wait(80, WALK, 2 * _ITEM_RESPAWN_TICS)
    return Scene(
        script,
        home,
        tics=(_ITEM_RESPAWN_TICS + 120, _ITEM_RESPAWN_TICS + 220),
        patch=flag_patch(draft, 0.2),
    )


def suit_leaks(draw: DrawFn, draft: MapDraft) -> Scene:
    """The whole life of a radiation suit, on a floor that gets through it now and then."""
    rooms = RoomRow(draft)
    home = rooms.add(128, draft.sector(special=pick(draw, (16, 4))))
    rooms.add(32, draft.sector(special=17), LineSpec(flags=IMPASSABLE))
    draft.give(editor.RADIATION_SUIT, pick(draw, editor.HEALTH))
    rooms.close()
    script = move_and_wait(2, 10, 2 * _SUIT_TICS)
    return Scene(script, home, tics=(_SUIT_TICS + 40, _SUIT_TICS + 80))


def out_of_ammo(draw: DrawFn, draft: MapDraft) -> Scene:
    """A player who fires until nothing is left, and then finds ammunition."""
    rooms = RoomRow(draft)
    home = rooms.add(400, span=(-200, 200))
    draft.give(editor.CHAINGUN, *[pick(draw, editor.WEAPONS) for _ in range(draw(integers(0, 2)))])
    for x in range(100, 300, 50):
        draft.put(pick(draw, editor.AMMO), x, 0)
    rooms.close()

    def script(player: PlayerInputs) -> None:
        player.hold(draw(integers(20, 50)), buttons=ATTACK)
        player.hold(1, 10)
        player.choose_weapon(3)
        player.hold(draw(integers(300, 420)), buttons=ATTACK)
        player.choose_weapon(pick(draw, (0, 0, 1)))
        player.hold(40)
        player.hold(60, WALK)

    return Scene(script, home, tics=(480, 620))


def long_wait(draw: DrawFn, draft: MapDraft) -> Scene:
    """A wait long enough for powers to wear off and, at times, for the five-minute door."""
    rooms = RoomRow(draft)
    home = rooms.add(128, draft.sector(special=pick(draw, (0, 7))))
    rooms.add(32, draft.sector(0, 72, 10), LineSpec(flags=IMPASSABLE))
    rooms.add(32, draft.sector(0, pick(draw, (0, 24)), 14))
    for special in editor.LIGHT_SECTORS:
        rooms.add(8, draft.sector(0, pick(draw, (64, 100)), special))
    rooms.add(64)
    draft.give(*editor.POWERS)
    rooms.close()
    wait = pick(draw, (4250, 10_900, 10_900))
    script = move_and_wait(2, 10, wait)
    return Scene(script, home, tics=(wait, wait + 100))
