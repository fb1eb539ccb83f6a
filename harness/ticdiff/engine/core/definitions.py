"""The numbers that DeHackEd can change: states, thing types, weapons and limits."""

import sys
from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.core import kinds, states, tables, weapons
from ticdiff.engine.core.aborts import WildMemoryError
from ticdiff.engine.core.fixed import UNIT, Fixed
from ticdiff.engine.core.sound_checks import SOUNDS
from ticdiff.formats.dehacked_strings import Texts

_NO_ARGS: Final = [0] * 8


@final
class State:
    """One step of an animation, and what happens on entering it (state_t)."""

    def __init__(self, number: i64, sprite: i64, tics: i64, action: str, next_state: i64) -> None:
        self.number = number
        self.sprite = sprite
        self.tics = tics
        self.action = action
        """Its C name, by which a rule set finds the function, or an empty string."""
        self.next = next_state
        self.psprite_x: i64 = 0
        self.psprite_y: i64 = 0
        """With `psprite_x`, misc1 and misc2, which MBF's actions take as their arguments."""
        self.args: list[int] = _NO_ARGS
        """The eight arguments of MBF21's actions. States share the list, so replace it whole."""


@final
class ThingInfo:
    """What all things of a type share (mobjinfo_t)."""

    def __init__(self, kind: i64, row: list[str], sounds: list[str] = SOUNDS) -> None:
        self.kind = kind
        self.patch_number: i64 = kind + 1
        """What a patch calls it, or 0. For a type that a patch adds, `kind` may be any lower."""
        self.name = row[0]
        self.editor_number: i64 = int(row[1])
        self.health: i64 = int(row[2])
        self.speed: i64 = int(row[3][:-1]) * UNIT if row[3].endswith("u") else int(row[3])
        """Whole units a step for a monster, fixed point a tic for a missile."""
        self.radius: Fixed = int(row[4]) * UNIT
        self.height: Fixed = int(row[5]) * UNIT
        self.mass: i64 = int(row[6])
        self.damage: i64 = int(row[7])
        self.reaction_time: i64 = int(row[8])
        self.pain_chance: i64 = int(row[9])
        self.flags: i64 = int(row[10], 16)
        self.spawn_state: i64 = int(row[11])
        self.see_state: i64 = int(row[12])
        self.pain_state: i64 = int(row[13])
        self.melee_state: i64 = int(row[14])
        self.missile_state: i64 = int(row[15])
        self.death_state: i64 = int(row[16])
        self.gib_state: i64 = int(row[17])
        self.raise_state: i64 = int(row[18])
        # Choosing among sounds draws random numbers, and a bad one aborts.
        self.see_sound: i64 = sounds.index(row[19])
        self.death_sound: i64 = sounds.index(row[20])
        self.idle_sound: i64 = sounds.index(row[21])
        self.attack_sound: i64 = sounds.index(row[22])
        self.pain_sound: i64 = sounds.index(row[23])
        # What MBF21 lets a patch change. Vanilla's rules read none of it.
        self.flags2: i64 = 0
        """In the order of DeHackEd's "MBF21 Bits"."""
        self.melee_range: Fixed = 64 * UNIT
        self.dropped: i64 = -1
        """The kind that it leaves when it dies, or -1."""
        self.infighting_group: i64 = 0
        self.projectile_group: i64 = 0
        self.splash_group: i64 = 0
        """A group is 0 by default and otherwise positive. A projectile group of -1 is none."""


@final
class WeaponInfo:
    """A weapon's ammunition and states (weaponinfo_t)."""

    def __init__(self, name: str, ammo: i64, raise_state: i64, flash: i64) -> None:
        self.name = name
        self.ammo = ammo
        # A weapon's states come in a fixed order. Only the chainsaw has two for being ready.
        is_saw = raise_state == states.CHAINSAW_RAISE
        self.ready_state: i64 = states.CHAINSAW_READY if is_saw else raise_state - 2
        self.lower_state = raise_state - 1
        self.raise_state = raise_state
        self.attack_state = raise_state + 1
        self.flash_state = flash
        # What MBF21 lets a patch change. Vanilla's rules read none of it.
        self.flags: i64 = 0
        """In the order of DeHackEd's "MBF21 Bits"."""
        self.ammo_per_shot: i64 = 1
        self.spends_per_shot = False
        """Whether vanilla's firing actions spend `ammo_per_shot` too (WIF_ENABLEAPS)."""


SPRITES: Final = tables.SPRITES.split()


def add_states(table: list[State], rows: str, sprites: list[str]) -> None:
    """Add the states that a text describes, in the form of `tables.STATES`."""
    numbers = {name: number for number, name in enumerate(sprites)}
    for row in rows.splitlines():
        _number, sprite, *words, _arrow, following = row.split()
        for word in words:
            step, _star, repeats = word.partition("*")
            tics, _colon, action = step.partition(":")
            name = sys.intern(action and "A_" + action)
            for _ in range(int(repeats or 1)):
                table.append(State(len(table), numbers[sprite], int(tics), name, len(table) + 1))
        table[-1].next = int(following)


def _unknown_state(number: i64) -> WildMemoryError:
    return WildMemoryError("unknown-state", f"state {number} is beyond the table")


@final
class Definitions:
    """Vanilla's numbers. They are patched before a game starts, and only read from then on."""

    def __init__(self) -> None:
        self.states: list[State] = []
        add_states(self.states, tables.STATES, SPRITES)
        self.things = [
            ThingInfo(kind, row.split()) for kind, row in enumerate(tables.THINGS.splitlines())
        ]
        self.weapons = [
            WeaponInfo("fist", weapons.NO_AMMO, states.FIST_RAISE, states.NONE),
            WeaponInfo("pistol", weapons.BULLETS, states.PISTOL_RAISE, states.PISTOL_FLASH),
            WeaponInfo("shotgun", weapons.SHELLS, states.SHOTGUN_RAISE, states.SHOTGUN_FLASH),
            WeaponInfo("chaingun", weapons.BULLETS, states.CHAINGUN_RAISE, states.CHAINGUN_FLASH),
            WeaponInfo("launcher", weapons.ROCKETS, states.LAUNCHER_RAISE, states.LAUNCHER_FLASH),
            WeaponInfo("plasma-rifle", weapons.CELLS, states.PLASMA_RAISE, states.PLASMA_FLASH),
            WeaponInfo("bfg", weapons.CELLS, states.BFG_RAISE, states.BFG_FLASH),
            WeaponInfo("chainsaw", weapons.NO_AMMO, states.CHAINSAW_RAISE, states.NONE),
            WeaponInfo(
                "super-shotgun",
                weapons.SHELLS,
                states.SUPER_SHOTGUN_RAISE,
                states.SUPER_SHOTGUN_FLASH,
            ),
        ]
        self.max_ammo: list[i64] = [200, 50, 300, 50]
        self.clip_size: list[i64] = [10, 4, 20, 1]
        self.initial_health: i64 = 100
        self.initial_bullets: i64 = 50
        self.max_health: i64 = 200
        self.max_armor: i64 = 200
        self.green_armor_class: i64 = 1
        self.blue_armor_class: i64 = 2
        self.max_soulsphere: i64 = 200
        self.soulsphere_health: i64 = 100
        self.megasphere_health: i64 = 200
        self.bfg_cells: i64 = 40
        self.species_infight = False
        self.texts = Texts()
        self.patched = False
        # What only the rules from Boom on read.
        self.full_health: i64 = 100
        """The limit of stimpacks and medikits (maxhealth). `max_health` is that of bonuses."""
        self.helper: i64 = -1
        """The kind that stands in for the players' dogs, or -1."""
        self.pars: dict[tuple[int, int], int] = {}
        """The par times that a patch sets, in seconds, by episode (0 in Doom II) and map."""
        self.story_lengths: dict[str, int] = {}
        """The length of each text between levels, by its name in BEX, such as "C1TEXT"."""
        self.last_number_wins = False

    def state(self, number: i64) -> State:
        if not 0 <= number < len(self.states):
            raise _unknown_state(number)
        return self.states[number]

    def by_editor_number(self) -> dict[int, ThingInfo]:
        """The type that each number in a map's THINGS spawns. Of two, vanilla takes the first."""
        if self.last_number_wins:
            return {info.editor_number: info for info in self.things if info.editor_number != -1}
        return {info.editor_number: info for info in reversed(self.things)}

    def make_fast(self) -> None:
        """Speed up demons and three fireballs, for -fast and Nightmare (G_InitNew)."""
        for state in self.states[states.DEMON_RUN : states.DEMON_PAIN_END + 1]:
            state.tics >>= 1
        for kind in (kinds.BARON_SHOT, kinds.CACODEMON_SHOT, kinds.IMP_SHOT):
            self.things[kind].speed = 20 * UNIT
