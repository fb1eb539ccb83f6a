"""Changes that use DeHackEd against the grain: any action on any frame, and things that vanish.

Most of them play on in some determined way. Some abort, or make vanilla read garbage.
"""

from collections.abc import Callable, Sequence
from functools import cache

from hypothesis.strategies import DrawFn

from ticdiff.engine.core import flags, kinds
from ticdiff.engine.core.definitions import Definitions, State, ThingInfo
from ticdiff.engine.core.sound_checks import SOUNDS
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import chance, integers, pick, weighted

_BARREL = 30
_COMMON_KINDS = (
    *(kinds.PLAYER, kinds.PLAYER, _BARREL, kinds.PUFF, kinds.BLOOD, kinds.TELEPORT_FOG),
    *(kinds.IMP_SHOT, kinds.ROCKET, kinds.PLASMA, kinds.LOST_SOUL, kinds.VILE_FIRE, kinds.CLIP),
)
_STATE_FIELDS = {
    "Death frame": "death_state",
    "Exploding frame": "gib_state",
    "Injury frame": "pain_state",
    "Close attack frame": "melee_state",
    "Far attack frame": "missile_state",
    "First moving frame": "see_state",
    "Respawn frame": "raise_state",
    "Initial frame": "spawn_state",
}
_SOUND_FIELDS = ("Alert sound", "Death sound", "Attack sound", "Pain sound", "Action sound")
_NAMED_SOUNDS = ("pistol", "posit1", "posit3", "bgsit1", "podth1", "podth3", "bgdth2")
_SOUNDS = (0, *map(SOUNDS.index, _NAMED_SOUNDS), *range(len(SOUNDS) - 1, len(SOUNDS) + 2), -1)
"""None, the plainest, those that draw a random variant, and both sides of the table's end."""
_BITS = (
    *(flags.SOLID, flags.SHOOTABLE, flags.NO_BLOCKMAP, flags.NO_GRAVITY, flags.DROP_OFF),
    *(flags.NO_CLIP, flags.FLOAT, flags.TELEPORT, flags.MISSILE, flags.DROPPED, flags.SHADOW),
    *(flags.NO_BLOOD, flags.CORPSE, flags.COUNT_KILL, flags.CHARGING, flags.JUST_HIT),
)
_AMMO_TYPES = (*(5, 4, 6, 7) * 4, *range(8, 40))
"""None, the limits that follow the table, and the rest of the player's record."""
_WEAPON_FIELDS = ("Shooting frame", "Firing frame", "Bobbing frame")
_FIRST_THING_STATE = 90
LAST_STATE = 966
_FIST_FIELDS = {
    "Duration": (0, 1, *_AMMO_TYPES),
    "Codep frame": (12, 20),
    "Next frame": (11, 19),
    "Unknown 1": (10, 67),
    "Unknown 2": (13, 21, 71),
}
"""The last frame lies on the fist's entry: its ammunition, then four of its frames."""
_TEXTS = (
    *(("F_SKY1", flat) for flat in (editor.CEILING_FLAT, editor.CEILING_FLAT, "FLAT0")),
    *(("map0%i", pattern) for pattern in ("map%.2i", "map%s")),
    *(("map%i", pattern) for pattern in ("map01", "map%d")),
    *(("SW1BRCOM", "STEP1"), ("SW2BRCOM", "-"), ("SKY1", "SKY2"), ("STTMINUS", "NONE")),
    *(("stalks", "runnin"), ("dm2int", "none"), ("inter", "none"), ("WIF", "WIG")),
)


@cache
def _vanilla() -> Definitions:
    return Definitions()


@cache
def _frames_by_action(of_weapons: bool) -> list[int]:
    """One frame for each action, so that rare actions are drawn as often as common ones."""
    table = _vanilla().states
    among = table[:_FIRST_THING_STATE] if of_weapons else table[_FIRST_THING_STATE:]
    return list({state.action: state.number for state in among}.values())


def _animation(first: int) -> list[State]:
    """The frames from one on, until they end or repeat."""
    frames = [_vanilla().states[first]]
    while frames[-1].next and _vanilla().states[frames[-1].next] not in frames:
        frames.append(_vanilla().states[frames[-1].next])
    return frames


def _info(draw: DrawFn, monsters: Sequence[ThingInfo]) -> ThingInfo:
    if draw(chance(0.6)) and monsters:
        return pick(draw, monsters)
    return _vanilla().things[pick(draw, _COMMON_KINDS)]


def _thing_frame(draw: DrawFn, info: ThingInfo) -> State:
    firsts = [getattr(info, name) for name in _STATE_FIELDS.values()]
    return pick(draw, _animation(pick(draw, [first for first in firsts if first])))


def _weapon(draw: DrawFn) -> int:
    """Most often the pistol, which every player has."""
    return draw(integers(0, len(_vanilla().weapons) - 1)) if draw(chance(0.5)) else 1


def _weapon_frame(draw: DrawFn) -> State:
    return pick(draw, _animation(_vanilla().weapons[_weapon(draw)].attack_state))


def _action(draw: DrawFn, monsters: Sequence[ThingInfo]) -> str:
    on_weapon = draw(chance(0.3))
    frame = _weapon_frame(draw) if on_weapon else _thing_frame(draw, _info(draw, monsters))
    misplaced = draw(chance(0.4 if on_weapon else 0.05))
    source = pick(draw, _frames_by_action(on_weapon != misplaced))
    return f"Pointer 0 (Frame {frame.number})\nCodep Frame = {source}"


def _vanishing(draw: DrawFn, monsters: Sequence[ThingInfo]) -> str:
    """A thing that is removed while others still point to it."""
    fields = pick(draw, (("Death frame", "Exploding frame"), ("Injury frame",)))
    return "\n".join([f"Thing {_info(draw, monsters).kind + 1}", *(f"{it} = 0" for it in fields)])


def _borrowed_frame(draw: DrawFn, monsters: Sequence[ThingInfo]) -> str:
    field, frame = pick(draw, tuple(_STATE_FIELDS)), pick(draw, _frames_by_action(False))
    return f"Thing {_info(draw, monsters).kind + 1}\n{field} = {frame}"


def _timing(draw: DrawFn, monsters: Sequence[ThingInfo]) -> str:
    frame = _thing_frame(draw, _info(draw, monsters))
    # A frame that leads to itself would never end if it took no time.
    least = int(frame.next == frame.number)
    change = pick(draw, (f"Duration = {least}", "Duration = -1", "Next frame = 0"))
    return f"Frame {frame.number}\n{change}"


def _bit(draw: DrawFn, monsters: Sequence[ThingInfo]) -> str:
    info = _info(draw, monsters)
    return f"Thing {info.kind + 1}\nBits = {info.flags ^ pick(draw, _BITS)}"


def _sound(draw: DrawFn, monsters: Sequence[ThingInfo]) -> str:
    change = f"{pick(draw, _SOUND_FIELDS)} = {pick(draw, _SOUNDS)}"
    return f"Thing {_info(draw, monsters).kind + 1}\n{change}"


def _weapon_entry(draw: DrawFn, monsters: Sequence[ThingInfo]) -> str:
    if draw(chance(0.3)):
        field = pick(draw, tuple(_FIST_FIELDS))
        return f"Frame {LAST_STATE}\n{field} = {pick(draw, _FIST_FIELDS[field])}"
    if draw(chance(0.5)):
        return f"Weapon {_weapon(draw)}\nAmmo type = {pick(draw, _AMMO_TYPES)}"
    return f"Weapon {_weapon(draw)}\n{pick(draw, _WEAPON_FIELDS)} = {_weapon_frame(draw).number}"


def _text(draw: DrawFn, monsters: Sequence[ThingInfo]) -> str:
    old, new = pick(draw, _TEXTS)
    return f"Text {len(old)} {len(new)}\n{old}{new}"


_WEIGHTS: dict[Callable[[DrawFn, Sequence[ThingInfo]], str], int] = {
    _action: 6,
    _vanishing: 3,
    _borrowed_frame: 3,
    _timing: 2,
    _bit: 2,
    _weapon_entry: 2,
    _sound: 1,
    _text: 1,
}


def odd_section(draw: DrawFn, monsters: Sequence[ThingInfo]) -> str:
    """One section of a patch, for a map with these monsters."""
    return weighted(draw, _WEIGHTS)(draw, monsters)
