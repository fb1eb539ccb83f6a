"""What a player is and carries, apart from the body."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.definitions import Definitions, State
from ticdiff.engine.core.fixed import UNIT, Fixed
from ticdiff.engine.core.weapons import AMMO_TYPES, BULLETS, FIST, PISTOL
from ticdiff.engine.state.archive import Archive

if TYPE_CHECKING:
    from ticdiff.engine.state.thing import Thing

MAX_PLAYERS: Final = 4
VIEW_HEIGHT: Final = 41 * UNIT

ALIVE: Final = 0
DEAD: Final = 1
REBORN: Final = 2
"""To be spawned afresh at the start of the next tic."""

ATTACK_BUTTON: Final = 0x1
USE_BUTTON: Final = 0x2
CHANGE_BUTTON: Final = 0x4
SPECIAL_BUTTON: Final = 0x80
"""With this bit, the others mean pause or save."""

# A card's bit. The skull key of the same colour is three bits up, and opens the same doors.
BLUE_KEY: Final = 0x1
YELLOW_KEY: Final = 0x2
RED_KEY: Final = 0x4
SKULL_SHIFT: Final = 3
ALL_KEYS: Final = 0x3F


@final
class Psprite:
    """The weapon or its flash, drawn over the view (pspdef_t). Its states do the firing."""

    def __init__(self) -> None:
        self.state: State | None = None
        self.tics: i64 = 0
        self.x: Fixed = 0
        self.y: Fixed = 0

    def archive(self, archive: Archive, definitions: Definitions) -> None:
        state = archive.number(-1 if self.state is None else self.state.number)
        self.state = None if state < 0 else definitions.states[state]
        self.tics, self.x, self.y = archive.three(self.tics, self.x, self.y)


@final
class Player:
    """player_t."""

    def __init__(self, number: i64) -> None:
        self.number = number
        self.thing: Thing | None = None
        self.state: i64 = REBORN
        self.forward: i64 = 0
        self.side: i64 = 0
        self.turn: i64 = 0
        self.buttons: i64 = 0
        self.view_z: Fixed = 0
        self.view_height: Fixed = 0
        self.view_height_delta: Fixed = 0
        self.bob: Fixed = 0
        self.bob_x: Fixed = 0
        self.bob_y: Fixed = 0
        """From MBF on, the share of the momentum that is the player's own doing."""
        self.health: i64 = 0
        """Never below 0. A voodoo doll's wounds come off this, but not off the body's health."""
        self.armor: i64 = 0
        self.armor_type: i64 = 0
        self.invulnerability: i64 = 0
        self.strength: i64 = 0
        self.invisibility: i64 = 0
        self.radiation_suit: i64 = 0
        self.area_map: i64 = 0
        self.light_amp: i64 = 0
        self.keys: i64 = 0
        self.backpack = False
        self.ready_weapon: i64 = 0
        self.pending_weapon: i64 = 0
        self.weapons: i64 = 0
        self.ammo: list[i64] = [0] * 8
        """The four counts, then their four limits. Patched weapons spend out of the limits."""
        self.attack_down: i64 = 0
        self.use_down: i64 = 0
        self.refire: i64 = 0
        self.kills: i64 = 0
        self.items: i64 = 0
        self.secrets: i64 = 0
        self.frags: list[i64] = [0] * MAX_PLAYERS
        self.damage_count: i64 = 0
        self.bonus_count: i64 = 0
        self.extra_light: i64 = 0
        self.attacker: Thing | None = None
        self.weapon = Psprite()
        self.flash = Psprite()

    def archive(self, archive: Archive, definitions: Definitions) -> None:
        """All but the ticcmd, which each tic begins by replacing."""
        self.thing, self.attacker = archive.thing(self.thing), archive.thing(self.attacker)
        self.state, self.health, self.bob = archive.three(self.state, self.health, self.bob)
        self.bob_x, self.bob_y = archive.number(self.bob_x), archive.number(self.bob_y)
        self.view_z = archive.number(self.view_z)
        self.view_height = archive.number(self.view_height)
        self.view_height_delta = archive.number(self.view_height_delta)
        self.armor = archive.number(self.armor)
        self.armor_type = archive.number(self.armor_type)
        self.invulnerability = archive.number(self.invulnerability)
        self.strength = archive.number(self.strength)
        self.invisibility = archive.number(self.invisibility)
        self.radiation_suit = archive.number(self.radiation_suit)
        self.area_map = archive.number(self.area_map)
        self.light_amp = archive.number(self.light_amp)
        self.ready_weapon = archive.number(self.ready_weapon)
        self.pending_weapon = archive.number(self.pending_weapon)
        self.attack_down = archive.number(self.attack_down)
        self.use_down = archive.number(self.use_down)
        self.damage_count = archive.number(self.damage_count)
        self.bonus_count = archive.number(self.bonus_count)
        self.extra_light = archive.number(self.extra_light)
        self.keys, self.weapons, self.refire = archive.three(self.keys, self.weapons, self.refire)
        self.kills, self.items, self.secrets = archive.three(self.kills, self.items, self.secrets)
        self.backpack = archive.flag(self.backpack)
        self.ammo = list(archive.value(tuple(self.ammo)))
        self.frags = list(archive.value(tuple(self.frags)))
        self.weapon.archive(archive, definitions)
        self.flash.archive(archive, definitions)

    @property
    def body(self) -> Thing:
        if self.thing is None:
            raise VanillaAbortError("no-player-start", f"player {self.number + 1} has no body")
        return self.thing

    def owns(self, weapon: i64) -> bool:
        return self.weapons >> weapon & 1 != 0

    def has_key(self, colour: i64) -> bool:
        return self.keys & (colour | colour << SKULL_SHIFT) != 0

    def finish_level(self) -> None:
        """Give up what does not carry over (G_PlayerFinishLevel)."""
        self.invulnerability = self.strength = self.invisibility = 0
        self.radiation_suit = self.area_map = self.light_amp = 0
        self.keys = self.extra_light = self.damage_count = self.bonus_count = 0

    def start_afresh(self, definitions: Definitions) -> None:
        """Back to a pistol and full health. Only the score is kept (G_PlayerReborn)."""
        self.finish_level()
        self.view_z = self.view_height_delta = self.bob = 0
        self.health = definitions.initial_health
        self.armor = self.armor_type = 0
        self.backpack = False
        self.ready_weapon = PISTOL
        self.weapons = 1 << FIST | 1 << PISTOL
        self.ammo = [0] * AMMO_TYPES
        self.ammo.extend(definitions.max_ammo)
        self.ammo[BULLETS] = definitions.initial_bullets
        # Held buttons do nothing until they have been let go.
        self.attack_down = self.use_down = 1
        self.attacker = None
        self.weapon = Psprite()
        self.flash = Psprite()
