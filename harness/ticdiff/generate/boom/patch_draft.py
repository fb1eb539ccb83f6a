"""A patch in Boom's extended format while it is being drawn."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from hypothesis.strategies import DrawFn

from ticdiff.formats.boom_options import MBF21
from ticdiff.generate.basic_strategies import chance, odds, pick, picks
from ticdiff.generate.patches.common import write_patch

UNIT = 1 << 16
SOUNDS = (0, 1, 36, 39, 59, 62, 82, 108)
"""None, and among others those of which the game draws a variant."""

THING_BITS = """
    SPECIAL SOLID SHOOTABLE NOSECTOR NOBLOCKMAP AMBUSH JUSTHIT JUSTATTACKED SPAWNCEILING NOGRAVITY
    DROPOFF PICKUP NOCLIP SLIDE FLOAT TELEPORT MISSILE DROPPED SHADOW NOBLOOD CORPSE INFLOAT
    COUNTKILL COUNTITEM SKULLFLY NOTDMATCH TRANSLATION1 TRANSLATION2 TOUCHY BOUNCES FRIEND
    TRANSLUCENT
""".split()  # noqa: SIM905
MBF21_BITS = """
    LOGRAV SHORTMRANGE DMGIGNORED NORADIUSDMG FORCERADIUSDMG HIGHERMPROB RANGEHALF NOTHRESHOLD
    LONGMELEE BOSS MAP07BOSS1 MAP07BOSS2 E1M8BOSS E2M8BOSS E3M8BOSS E4M6BOSS E4M8BOSS RIP
    FULLVOLSOUNDS
""".split()  # noqa: SIM905
WEAPON_BITS = ("NOTHRUST", "SILENT", "NOAUTOFIRE", "FLEEMELEE", "AUTOSWITCHFROM", "NOAUTOSWITCHTO")

_FIRST_FRAMES = (1089, 1089, 3950, 4000, 9000)
"""In DEHEXTRA's range, across its end, and in DSDHacked's."""
_FIRST_THING = 146
_SCATTERED_THINGS = (151, 245, 251, 2000)


class NewFrame(NamedTuple):
    """A state. Its action is named as in [CODEPTR]."""

    tics: int
    action: str = ""
    args: tuple[int | None, ...] = ()
    """Each that is None keeps its default."""
    misc: tuple[int, ...] = ()


def bits_of(names: Sequence[str], table: Sequence[str]) -> int:
    """As a signed number of 32 bits, which is how patches write the highest."""
    value = sum(1 << table.index(name) for name in set(names))
    return value - (value >> 31 << 32)


class PatchDraft:
    def __init__(self, draw: DrawFn, complevel: int, favourite: str, things: int = 0) -> None:
        self.draw = draw
        self.complevel = complevel
        self.favourite = favourite
        """An action to favour, because no case has run it yet."""
        later, first_frame, scattered, first_thing = picks(
            draw, odds(0.1), _FIRST_FRAMES, odds(0.08), _SCATTERED_THINGS
        )
        self.dialect = MBF21 if later else complevel
        """The complevel whose features it uses. A lower one must ignore most of them."""
        self.next_frame: int = first_frame
        # dsda-doom gives new things the next free types, in the order in which it meets them. Other
        # ports go by their numbers, and so show the same types only if there is no gap.
        first = first_thing if scattered else _FIRST_THING
        self.things = range(first, first + things)
        """The numbers of its new things."""
        self._things: dict[int, dict[str, object]] = {number: {} for number in self.things}
        self._sections: list[str] = []

    def section(self, title: str, fields: Mapping[str, object]) -> None:
        self._sections.append(_section(title, fields))

    def thing(self, number: int, fields: Mapping[str, object]) -> None:
        self._things.setdefault(number, {}).update(fields)

    def some(self, names: Sequence[str], share: float) -> list[str]:
        chosen = picks(self.draw, *[odds(share)] * len(names))
        return [name for name, is_chosen in zip(names, chosen, strict=True) if is_chosen]

    def bits(self, names: Sequence[str], table: Sequence[str]) -> str:
        """By their mnemonics, or as a number."""
        joint = pick(self.draw, ("+", "+", " | ", ", ", ""))
        return joint.join(names) if joint and names else str(bits_of(names, table))

    def action(self, among: Mapping[str, Callable[[], NewFrame]]) -> NewFrame:
        """A frame from one of these, by the names of their actions."""
        favoured = self.favourite in among and self.draw(chance(0.3))
        return among[self.favourite if favoured else pick(self.draw, tuple(among))]()

    def frames(self, frames: Sequence[NewFrame], then: int | None = None, sprite: int = -1) -> int:
        """Add states that lead to each other, and then to another or the first. Gives the first."""
        first, pointers = self.next_frame, []
        self.next_frame += len(frames)
        hurried = self.dialect == MBF21 and self.draw(chance(0.3))
        for number, (tics, action, args, misc) in enumerate(frames, first):
            following = number + 1 if number + 1 < self.next_frame else then
            fields: dict[str, object] = {
                "Duration": tics,
                "Next frame": first if following is None else following,
                **{f"Unknown {n}": it for n, it in enumerate(misc, 1)},
                **{f"Args{n}": it for n, it in enumerate(args, 1) if it is not None},
                **({"Sprite number": sprite} if sprite >= 0 else {}),
                **({"MBF21 Bits": "SKILL5FAST"} if hurried and tics > 0 else {}),
            }
            self.section(f"Frame {number}", fields)
            pointers += [f"FRAME {number} = {action}"] * bool(action)
        if pointers:
            self._sections.append("\n".join(["[CODEPTR]", *pointers]))
        return first

    def to_bytes(self) -> bytes:
        things = [_section(f"Thing {number}", fields) for number, fields in self._things.items()]
        return write_patch([*things, *self._sections])


def _section(title: str, fields: Mapping[str, object]) -> str:
    return "\n".join([title, *(f"{name} = {value}" for name, value in fields.items())])
