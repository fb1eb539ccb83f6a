"""What a case has of the rules from Boom on, and the same case without each of those things."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ticdiff.case import Case, first_map
from ticdiff.engine.rules.boom.specials.generalised import GENERALISED_TYPES, generalised
from ticdiff.engine.rules.boom.specials.line_types import BOOM_SPECIALS
from ticdiff.engine.rules.mbf.actions import MBF_THING_ACTIONS, MBF_WEAPON_ACTIONS
from ticdiff.engine.specials.line_types import SPECIALS, Trigger
from ticdiff.formats.boom_options import COMP_OPTIONS, MBF, MBF21, default_options, free_options
from ticdiff.formats.wad import pack_wad, parse_wad
from ticdiff.generate.boom import numbers
from ticdiff.generate.boom.actions import NEW_ACTIONS
from ticdiff.generate.boom.patch_draft import MBF21_BITS, THING_BITS, WEAPON_BITS
from ticdiff.generate.levels.editable_map import read_map
from ticdiff.tricks.line_meanings import EXITS, effect_of

Edit = Callable[[Case], Case]


class Subject(NamedTuple):
    """Something that one case of the suite is to be about."""

    rung: str
    name: str
    about: str
    without: Edit | None
    """None if the game is the same without it, once it has been loaded."""
    varied: Edit | None = None
    """For one value of a field, the case with another."""
    label: str = ""
    """What the engine reaches if the subject comes into play."""
    read: tuple[str, ...] = ()
    is_optional: bool = True
    """Whether the case is an ordinary one without it."""


_WORDS = {"THINGS": 5, "LINEDEFS": 7, "SECTORS": 13}
_THING_FLAGS, _LINE_FLAGS = ("THINGS", 4), ("LINEDEFS", 2)
_LINE_SPECIAL, _SECTOR_SPECIAL = ("LINEDEFS", 3), ("SECTORS", 11)
_Field = tuple[str, int]

_STANDING = {
    numbers.WIND: ("pusher", "makes a wind blow"),
    numbers.CURRENT: ("pusher", "makes a current flow"),
    numbers.POINT_FORCE: ("pusher", "makes a thing push or pull"),
    numbers.DEEP_WATER: ("water", "gives a sector a false floor"),
    **dict.fromkeys(numbers.CONVEYORS, ("conveyor", "makes a floor carry things")),
    **dict.fromkeys(
        numbers.DISPLACED_CONVEYORS, ("conveyor", "carries things as far as another sector moves")
    ),
    **dict.fromkeys(
        numbers.ACCELERATED_CONVEYORS, ("conveyor", "carries things faster as another sector moves")
    ),
}
_BITS = (
    (9, _THING_FLAGS, 0x20, "thing-flag", "not-in-deathmatch", "A thing is left out of deathmatch"),
    (9, _THING_FLAGS, 0x40, "thing-flag", "not-in-coop", "A thing is left out of co-op"),
    (9, _LINE_FLAGS, 0x200, "pass-use", "through-a-line", "A press goes on to the line behind"),
    (9, _SECTOR_SPECIAL, 0x20, "sector-bit", "damage-5", "The lower bit of damage is set"),
    (9, _SECTOR_SPECIAL, 0x40, "sector-bit", "damage-10", "The higher bit of damage is set"),
    (9, _SECTOR_SPECIAL, 0x80, "sector-bit", "secret", "A sector is a secret by its bit"),
    (MBF, _THING_FLAGS, 0x80, "friend", "on-the-map", "A monster of the map is a friend"),
    (MBF, _THING_FLAGS, 0x100, "friend", "reserved-flag", "The reserved flag cancels the others"),
    (MBF21, _LINE_FLAGS, 0x800, "line-flag", "reserved", "The reserved flag cancels the others"),
    (MBF21, _LINE_FLAGS, 0x1000, "line-flag", "land-monsters", "A line blocks land monsters"),
    (MBF21, _LINE_FLAGS, 0x2000, "line-flag", "players", "A line blocks players"),
    (MBF21, _SECTOR_SPECIAL, 0x1000, "deadly-sector", "players", "A sector kills players"),
    (MBF21, _SECTOR_SPECIAL, 0x2000, "deadly-sector", "monsters", "A sector kills monsters"),
)
"""The first level, the field and its bit, the rung, a name and a sentence."""
_FIELD_OF_MAP = {"any-flat": "ignore texture", "skull-is-card": "skulls and cards alike"}
_MBF21_FIELDS = (
    *("Infighting group", "Projectile group", "Splash group", "Fast speed", "Melee range"),
    *("Dropped item", "Ammo per shot"),
)
_HAPPENINGS = {
    "friction/ice": {
        "wall-on-ice": "A player on ice meets a wall",
        "monster-on-ice": "A monster walks on ice",
        "rebound": "A thing on ice rebounds from a wall",
    },
    "water/line-242-gives-sector-false-floor": {"hidden-by-water": "Deep water hides a thing"},
    "friend/on-the-map": {
        "sides-fight": "A monster finds one of the other side to fight",
        "friend-hears": "A friend is woken by a noise",
    },
    "mbf-flag/thing-bounces": {
        "bounce": "A thing bounces off the floor",
        "rebound": "A thing rebounds from a wall",
        "bounce-at-sky": "A thing that bounces meets the sky",
    },
    "mbf-flag/thing-touchy": {
        "touched-off": "A mine is touched",
        "mine-falls": "A mine falls",
        "mine-crushed": "A ceiling comes down on a mine",
    },
    "mbf21-pointer/addflags": {"relinked": "New flags take a thing out of the blockmap or sectors"},
}
"""For some subjects, the engine's rare labels that get a case of their own."""
_NODES = {b"xNd4": "DeePBSP", b"XNOD": "XNOD", b"ZNOD": "ZNOD"}


def _slug(text: str) -> str:
    return re.sub("[^a-z0-9]+", "-", re.sub(r"\b(an?|the|its) |'s", "", text.lower())).strip("-")


def _lumps(case: Case) -> list[tuple[str, bytes]]:
    wad = case.files[0]
    return [(lump.name, wad.read(place)) for place, lump in enumerate(wad.lumps)]


def _with_lumps(case: Case, lumps: list[tuple[str, bytes]]) -> Case:
    return replace(case, files=(parse_wad(pack_wad(lumps), case.files[0].name),))


def _records(name: str, data: bytes) -> np.ndarray:
    return np.frombuffer(data, "<u2").reshape(-1, _WORDS[name]).copy()


def _values(case: Case, field: _Field) -> set[int]:
    tables = (_records(name, data) for name, data in _lumps(case) if name == field[0])
    return {int(value) for table in tables for value in table[:, field[1]]}


def _edited(field: _Field, change: Callable[[int], int], case: Case) -> Case:
    def edit(name: str, data: bytes) -> bytes:
        table = _records(name, data)
        table[:, field[1]] = [change(int(value)) for value in table[:, field[1]]]
        return table.tobytes()

    return _with_lumps(case, [(n, edit(n, it) if n == field[0] else it) for n, it in _lumps(case)])


def _special_as(old: int, new: int) -> Edit:
    return partial(_edited, _LINE_SPECIAL, lambda it: new if it == old else it)


def _numbered_line(number: int) -> Subject:
    special, effect = BOOM_SPECIALS[number], effect_of(number)
    is_once = not special.repeats or (number in EXITS and special.trigger is Trigger.WALK)
    code = special.trigger.value.upper() + ("1" if is_once else "R")
    rung = "elevator" if "elevator" in effect else "extended-line"
    rung = "silent-teleport" if re.search("silently|to a line", effect) else rung
    name, about = _slug(f"line {number} {code} {effect}"), f"Special {number} ({code}) {effect}"
    return Subject(rung, name, about, _special_as(number, 0), label=f"line:{number}")


def _generalised_line(number: int) -> Iterator[Subject]:
    kind, shift = generalised(number), 0
    layout = next(layout for name, layout in GENERALISED_TYPES.values() if name == kind.name)
    for field, width in (it.split(":") for it in ("trigger:3", *layout.split())):
        value, rung = kind.fields[field], f"generalised-{kind.name.removeprefix('locked-')}"
        about = f"Special {number:#x} is a generalised {kind.name.replace('-', ' ')}"
        about += f" whose field for {_FIELD_OF_MAP.get(field, field)} is {value}"
        # A trigger that repeats seldom shows it, so a trigger is not varied.
        varied = _special_as(number, number ^ 1 << shift) if shift else None
        name, label = f"{'locked-' * ('locked' in kind.name)}{field}-{value}", kind.labels[0]
        yield Subject(rung, name, about, _special_as(number, 0), varied, label)
        shift += int(width)


def _friction(case: Case) -> Subject:
    lines = read_map(case.files[0], first_map(case), boom=True).lines
    line = next((it for it in lines if it.special == numbers.FRICTION), lines[0])
    length = math.dist(line[:2], line[2:4])
    floor = "ice" if length > 100 else "mud"
    floor = f"extreme {floor}" if length < 50 or length >= 200 else floor
    about = f"Special {numbers.FRICTION} makes a floor of {floor}"
    return Subject("friction", _slug(floor), about, _special_as(numbers.FRICTION, 0))


def _of_maps(case: Case) -> Iterator[Subject]:
    for number in sorted(_values(case, _LINE_SPECIAL)):
        if number in _STANDING:
            rung, effect = _STANDING[number]
            name, about = _slug(f"line {number} {effect}"), f"Special {number} {effect}"
            yield Subject(rung, name, about, _special_as(number, 0))
        elif number == numbers.FRICTION:
            yield _friction(case)
        elif generalised(number):
            yield from _generalised_line(number)
        elif number in BOOM_SPECIALS.keys() - SPECIALS.keys():
            yield _numbered_line(number)
    for first, field, bit, rung, name, about in _BITS:
        if case.complevel >= first and any(it & bit for it in _values(case, field)):
            yield Subject(rung, name, about, partial(_edited, field, lambda it, bit=bit: it & ~bit))
    lumps = dict(_lumps(case))
    if form := _NODES.get(lumps["NODES"][:4]):
        yield Subject("map-format", f"{form.lower()}-nodes", f"The nodes are {form}'s", None)
    if not lumps["BLOCKMAP"]:
        yield Subject("map-format", "no-blockmap", "The map has no blockmap", None)
    for key in sorted({*re.findall(rb"^\s*(\w+) *=", lumps.get("UMAPINFO", b"").lower(), re.M)}):
        name = key.decode()
        yield Subject("umapinfo", name, f"UMAPINFO has the key {name}", partial(_without_key, key))


def _without_key(key: bytes, case: Case) -> Case:
    line = re.compile(rb"^\s*%s *=.*(,\s*\n.*)*\n" % key, re.M | re.I)
    return _with_lumps(
        case, [(n, line.sub(b"", it) if n == "UMAPINFO" else it) for n, it in _lumps(case)]
    )


def _with_option(name: str, value: int, case: Case) -> Case:
    return replace(case, demo=replace(case.demo, boom=case.demo.boom.with_values({name: value})))


def _of_options(case: Case) -> Iterator[Subject]:
    options, usual = case.demo.boom, default_options(case.complevel)
    other_seed = partial(_with_option, "seed", options.seed ^ 0x5555_5555)
    about = "The header's seed starts the random numbers"
    yield Subject("random", "seed", about, other_seed, is_optional=False)
    for name in free_options(case.complevel):
        if name != "seed" and (value := options.value(name)) != usual.value(name):
            rung = "option" if name in free_options(9) else "tactics"
            rung = {"demo_insurance": "random", "dogs": "friend"}.get(name, rung)
            rung, shown = ("comp", f"comp_{name}") if name in COMP_OPTIONS else (rung, name)
            about = f"The option {shown} is {value}, where it is usually {usual.value(name)}"
            yield Subject(rung, _slug(shown), about, partial(_with_option, name, usual.value(name)))
    if "falloff" not in options.comp:
        stays = partial(_with_option, "falloff", 1)
        about = "A thing that hangs over a ledge tips off it"
        yield Subject("torque", "ledge", about, stays, label="rare:tipping", is_optional=False)


def _patched(change: Callable[[str], str], case: Case) -> Case:
    """`change` is given each section of the patch."""
    sections = (case.deh or b"").decode().split("\n\n")
    return replace(case, deh=case.deh and "\n\n".join(map(change, sections)).encode())


def _without_pointer(name: str, case: Case) -> Case:
    line = re.compile(rf"\nFRAME (\d+) = {name}\b")
    titles = tuple(f"Frame {number}\n" for number in line.findall((case.deh or b"").decode()))

    def change(section: str) -> str:
        is_its_frame = section.startswith(titles)
        return re.sub(r"\nArgs\d.*", "", section) if is_its_frame else line.sub("", section)

    return _patched(change, case)


def _bits_in(value: str, table: list[str]) -> list[str]:
    if re.fullmatch(r"-?\d+", value):
        return [name for place, name in enumerate(table) if int(value) >> place & 1]
    return re.findall(r"\w+", value)


def _without_bit(title: str, field: str, table: list[str], name: str) -> Edit:
    def line(found: re.Match[str]) -> str:
        rest = [it for it in _bits_in(found[1], table) if it != name]
        return f"\n{field} = {'+'.join(rest)}" * bool(rest)

    return partial(
        _patched, lambda it: re.sub(rf"\n{field} = (.*)", line, it) if it.startswith(title) else it
    )


def _of_patch(case: Case) -> Iterator[Subject]:
    text, level = case.deh.decode(), case.complevel
    kind, about = "limits", "A patch in DeHackEd's own format is read as Boom reads it"
    if "[PARS]" in text:
        kind, about = "pars", "A patch has a [PARS] section"
    elif frames := [int(it) for it in re.findall(r"^FRAME (\d+)", text, re.M)]:
        kind = "dsdhacked" if max(frames) >= 4000 else "dehextra"
        about = f"A patch has a [CODEPTR] section, and frames in {kind.upper()}'s range"
    yield Subject("bex", kind, about, lambda it: replace(it, deh=None))
    for name in NEW_ACTIONS:
        is_mbf = (action := f"A_{name}") in (*MBF_THING_ACTIONS, *MBF_WEAPON_ACTIONS)
        if level >= (MBF if is_mbf else MBF21) and re.search(rf"= {name}\b", text):
            rung, about = "code-pointer" if is_mbf else "mbf21-pointer", f"A frame runs {action}"
            without = partial(_without_pointer, name)
            yield Subject(rung, _slug(name), about, without, None, f"action:{action}", (action,))
    for first, title, field, table, wanted, rung in (
        (MBF, "Thing", "Bits", THING_BITS, ("BOUNCES", "TOUCHY", "FRIEND"), "mbf-flag"),
        (MBF21, "Thing", "MBF21 Bits", MBF21_BITS, MBF21_BITS, "mbf21-field"),
        (MBF21, "Weapon", "MBF21 Bits", WEAPON_BITS, WEAPON_BITS, "mbf21-field"),
    ):
        for name in wanted if level >= first else ():
            without = _without_bit(title, field, table, name)
            if any(name in _bits_in(it, table) for it in re.findall(f"\n{field} = (.*)", text)):
                about = f"A {title.lower()} has the flag {name}"
                yield Subject(rung, _slug(f"{title} {name}"), about, without)
    for field in _MBF21_FIELDS:
        if level == MBF21 and f"\n{field} = " in text:
            without = partial(_patched, partial(re.sub, rf"\n{field} = .*", ""))
            yield Subject("mbf21-field", _slug(field), f"A patch sets {field}", without)


def subjects_in(case: Case) -> list[Subject]:
    plain = [*_of_options(case), *_of_maps(case), *(_of_patch(case) if case.deh else ())]
    return plain + [
        it._replace(name=name, about=about, label=f"rare:{name}")
        for it in plain
        for name, about in _HAPPENINGS.get(f"{it.rung}/{it.name}", {}).items()
    ]
