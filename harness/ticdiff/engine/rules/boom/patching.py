"""dsda-doom's definitions, with DeHackEd and BEX patches applied."""

from functools import lru_cache
from typing import Final

from ticdiff.engine.core import kinds, patching, states, weapons
from ticdiff.engine.core.definitions import SPRITES, Definitions, State, ThingInfo, add_states
from ticdiff.engine.core.fixed import UNIT, wrap
from ticdiff.engine.core.sound_checks import SOUNDS
from ticdiff.engine.rules.boom import tables
from ticdiff.errors import InputError
from ticdiff.formats import bex_fields
from ticdiff.formats.bex import parse_bex
from ticdiff.formats.bex_fields import ARGS, MBF21_THING_BITS, THING_BITS, WEAPON_BITS
from ticdiff.formats.boom_options import BoomOptions
from ticdiff.formats.dehacked import Change, Patch

_SOURCE: Final = "the DeHackEd patch"
_SPRITES: Final = SPRITES + tables.SPRITES.split()
_SOUNDS: Final = SOUNDS + tables.SOUNDS.split()
_INVISIBLE: Final = _SPRITES.index("TNT1")

_THING_FIELDS: Final = patching.THING_FIELDS | {
    "mbf21 bits": "flags2",
    "melee range": "melee_range",
}
_WEAPON_FIELDS: Final = patching.WEAPON_FIELDS | {
    "mbf21 bits": "flags",
    "ammo per shot": "ammo_per_shot",
}
_BARONS_GROUP: Final = 1
_NO_FAST_SPEED: Final = -1
_DSDA_NO_AMMO: Final = 7
"""dsda-doom's own number for none, which a patch can use as well as vanilla's."""

_TAKE_A_THING: Final = ("A_SpawnObject", "A_MonsterProjectile", "A_WeaponProjectile")
_FIRST_FLAGS_ARGUMENT: Final = {"A_AddFlags": 0, "A_RemoveFlags": 0, "A_JumpIfFlagsSet": 1}


def boom_definitions(patches: tuple[bytes, ...], options: BoomOptions, fast: bool) -> Definitions:
    """The definitions of a game from Boom on. Games share them, so they must not be changed."""
    return _definitions(patches, options.comp & {"maxhealth", "translucency"}, fast)


@lru_cache(maxsize=16)
def _definitions(patches: tuple[bytes, ...], comp: frozenset[str], fast: bool) -> Definitions:
    patcher = _Patcher()
    for data in patches:
        for change in parse_bex(Patch(_SOURCE, data)).changes:
            patcher.apply(change)
    patcher.finish()
    patcher.follow_options(comp)
    if fast:
        patcher.make_fast()
    return patcher.definitions


def _flags(names: str, bits: dict[str, int]) -> int:
    return sum(bits[name] for name in names.split())


def _unpatched() -> Definitions:
    it = Definitions()
    add_states(it.states, tables.STATES, _SPRITES)
    things = it.things
    for row in tables.THINGS.splitlines():
        things.append(info := ThingInfo(len(things), row.split(), _SOUNDS))
        if info.name in tables.POINT_SIZED:
            info.radius, info.height = info.radius // UNIT, info.height // UNIT
    for kind, names in tables.FLAGS2.items():
        things[kind].flags2 = _flags(names, MBF21_THING_BITS)
    for kind, dropped in tables.DROPPED.items():
        things[kind].dropped = dropped
    for kind in (kinds.BARON, kinds.HELL_KNIGHT):
        things[kind].projectile_group = _BARONS_GROUP
    for weapon, names in tables.WEAPON_FLAGS.items():
        it.weapons[weapon].flags = _flags(names, WEAPON_BITS)
    it.weapons[weapons.SUPER_SHOTGUN].ammo_per_shot = 2
    it.weapons[weapons.BFG].ammo_per_shot = it.bfg_cells
    it.story_lengths = {name: length for name, (length, _) in bex_fields.STORIES.items()}
    it.last_number_wins = True
    return it


class _Patcher:
    """Definitions in the making, and what must be remembered until all patches are read."""

    def __init__(self) -> None:
        self.definitions = _unpatched()
        self._original_actions = [state.action for state in self.definitions.states]
        self._original_kinds = len(self.definitions.things)
        self._added_kinds: dict[int, int] = {}
        self._args: dict[int, dict[int, int]] = {}
        """For each state with a new action or with arguments, those that were given, by place."""
        self._with_own_bits: set[int] = set()
        self._misc_fields: set[str] = set()
        self._fast_states = set(range(states.DEMON_RUN, states.DEMON_PAIN_END + 1))
        shots = (kinds.BARON_SHOT, kinds.CACODEMON_SHOT, kinds.IMP_SHOT)
        self._fast_speeds: dict[int, int] = dict.fromkeys(shots, 20 * UNIT)

    def _kind(self, number: int) -> int:
        """The kind of a patch's thing. New ones are numbered in the order of their mention."""
        if number <= self._original_kinds:
            return number - 1
        if number not in self._added_kinds:
            things = self.definitions.things
            self._added_kinds[number] = len(things)
            things.append(ThingInfo(len(things), [f"thing-{number}", *tables.BLANK_THING.split()]))
            things[-1].patch_number = number
        return self._added_kinds[number]

    def _state(self, number: int) -> State:
        """The table doubles until it has the state (dsda_GetDehState)."""
        table = self.definitions.states
        while number >= len(table):
            table += [State(n, _INVISIBLE, -1, "", n) for n in range(len(table), 2 * len(table))]
        return table[number]

    def apply(self, change: Change) -> None:
        it = self.definitions
        it.patched = True
        section, number, field, value, text = change
        if section == "thing" and number > 0:
            self._change_thing(it.things[self._kind(number)], change)
        elif section == "frame":
            self._change_state(self._state(number), change)
        elif section == "pointer":
            state = self._state(number)
            if field:
                self._set_action(state, self._original_action(value))
        elif section == "codeptr":
            self._set_action(self._state(number), text)
        elif section == "weapon" and number < len(it.weapons):
            weapon = it.weapons[number]
            patching.assign(weapon, _WEAPON_FIELDS, change)
            weapon.spends_per_shot |= field == "ammo per shot"
            if weapon.ammo == _DSDA_NO_AMMO:
                weapon.ammo = weapons.NO_AMMO
        elif section in ("ammo", "misc"):
            patching.change_setting(it, change)
            self._misc_fields.add(field)
            if field == "bfg cells/shot":
                it.weapons[weapons.BFG].ammo_per_shot = value
        elif section == "par":
            it.pars[int(field), number] = value
        elif section == "helper":
            it.helper = max(self._kind(value), -1)
        elif section == "story":
            it.story_lengths[field] = value

    def _change_thing(self, info: ThingInfo, change: Change) -> None:
        patching.assign(info, _THING_FIELDS, change)
        field, value = change.field, change.value
        if field == "bits":
            self._with_own_bits.add(info.kind)
        elif field == "dropped item":
            info.dropped = self._kind(value)
        elif field == "fast speed":
            self._fast_speeds[info.kind] = value
        elif field == "infighting group":
            info.infighting_group = value + 1
        elif field == "splash group":
            info.splash_group = value + 1
        elif field == "projectile group":
            info.projectile_group = -1 if value < 0 else _BARONS_GROUP + 1 + value

    def _change_state(self, state: State, change: Change) -> None:
        patching.assign(state, patching.STATE_FIELDS, change)
        if change.field in ARGS:
            self._args.setdefault(state.number, {})[ARGS.index(change.field)] = change.value
        elif change.field == "mbf21 bits":
            (self._fast_states.add if change.value else self._fast_states.discard)(state.number)

    def _original_action(self, number: int) -> str:
        if number >= len(self.definitions.states):
            # dsda-doom would move its table to make room, and then write to the old place.
            raise InputError(_SOURCE, f"a Pointer names the frame {number}, which does not exist")
        return self._original_actions[number] if number < len(self._original_actions) else ""

    def _set_action(self, state: State, action: str) -> None:
        state.action = action
        self._args.setdefault(state.number, {})

    def finish(self) -> None:
        """Check and complete what the patches have left (PostProcessDeh)."""
        it = self.definitions
        if "bfg cells/shot" in self._misc_fields:
            per_shot = it.weapons[weapons.BFG].ammo_per_shot
            if per_shot != it.bfg_cells:
                raise InputError(
                    _SOURCE,
                    f"dsda-doom stops, because 'BFG Cells/Shot' is {it.bfg_cells} "
                    f"but the BFG's 'Ammo per shot' is {per_shot}",
                )
        for number, given in sorted(self._args.items()):
            self._settle_arguments(it.states[number], given)
        for row in tables.LAST_THINGS.splitlines():
            it.things.append(ThingInfo(len(it.things), row.split()))
            it.things[-1].patch_number = 0

    def _settle_arguments(self, state: State, given: dict[int, int]) -> None:
        action = state.action
        defaults = bex_fields.MBF21_ACTIONS.get(action.removeprefix("A_"), ())
        if extra := [place for place, value in given.items() if value and place >= len(defaults)]:
            raise InputError(
                _SOURCE,
                f"dsda-doom stops, because frame {state.number} has Args{max(extra) + 1}, "
                f"and {action or 'a frame without an action'} takes {len(defaults)} arguments",
            )
        args = [given.get(place, it) for place, it in enumerate((*defaults, *[0] * 8)[:8])]
        if action == "A_Spawn":
            state.psprite_x = self._kind(state.psprite_x) + 1
        elif action in _TAKE_A_THING:
            args[0] = self._kind(args[0]) + 1
        elif (first := _FIRST_FLAGS_ARGUMENT.get(action)) is not None:
            args[first] &= sum(THING_BITS.values())
            args[first + 1] &= sum(MBF21_THING_BITS.values())
        state.args = args

    def follow_options(self, comp: frozenset[str]) -> None:
        """deh_applyCompatibility."""
        it = self.definitions
        # Boom took "Max Health" for the limit of medikits, where vanilla's is that of bonuses.
        if "maxhealth" not in comp and "max health" in self._misc_fields:
            it.full_health = it.max_health
            it.max_health = wrap(2 * it.full_health)
        if "translucency" not in comp:
            for kind in set(tables.TRANSLUCENT) - self._with_own_bits:
                it.things[kind].flags |= THING_BITS["TRANSLUCENT"]

    def make_fast(self) -> None:
        """For -fast and Nightmare (G_RefreshFastMonsters)."""
        for kind, speed in self._fast_speeds.items():
            if speed != _NO_FAST_SPEED:
                self.definitions.things[kind].speed = speed
        for number in self._fast_states:
            state = self.definitions.states[number]
            if state.tics != 1:
                state.tics >>= 1
