"""What every target is given."""

import contextlib
from collections.abc import Sized
from dataclasses import dataclass, field, replace
from itertools import islice

from ticdiff.errors import InputError
from ticdiff.formats.boom_level import parse_boom_level
from ticdiff.formats.dehacked import Change, Patch, parse_dehacked, plain_patch
from ticdiff.formats.demo import END_MARKER, Demo, Ticcmd
from ticdiff.formats.level import extended_nodes, parse_level
from ticdiff.formats.resources import Resources
from ticdiff.formats.version import (
    VANILLA_COMPLEVELS,
    GameMode,
    GameVersion,
    first_level,
    game_mode,
    map_name,
)
from ticdiff.formats.wad import Wad

Settings = tuple[tuple[str, int], ...]
"""Options of a port's configuration, and their values."""

_MOST_IN_VANILLA = 0x7FFF


@dataclass(frozen=True)
class Case:
    """An IWAD, PWADs, an optional DeHackEd patch, a game version and a demo."""

    iwad: Wad
    demo: Demo
    files: tuple[Wad, ...] = ()
    game_version: GameVersion = GameVersion.DOOM_1_9
    deh: bytes | None = None
    """The patch. Several are joined into one, in order."""
    dehlump: bool = False
    """Whether the PWADs' DEHACKED lumps are applied, after `deh`. From Boom on, all always are."""
    name: str = "case.lmp"
    """What messages and results call the demo."""
    load_warnings: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """What `load_case` noticed in files that the case does not keep as they were."""
    settings: Settings = field(default=(), kw_only=True)
    """For a port under test only. Neither these nor `drawing` may change how the demo plays."""
    drawing: bool = field(default=False, kw_only=True)

    @property
    def complevel(self) -> int | None:
        """The demo's: 7, 9, 11, 13 to 17 or 21. A vanilla case has a game version instead."""
        return self.demo.complevel

    def place_of(self, player: int | None) -> int:
        """Among the demo's players, of whom it must be one. None stands for the first."""
        players = self.demo.players
        if player is not None and player not in players:
            present = ", ".join(map(str, players))
            raise InputError(self.name, f"the demo has no player {player}, only {present}")
        return 0 if player is None else players.index(player)

    def ticcmds(self, player: int | None = None) -> list[Ticcmd]:
        """One player's input on each tic of the demo: by default, that of its first player."""
        step = len(self.demo.players)
        return list(islice(self.demo.ticcmds(), self.place_of(player), None, step))


def port_complevel(case: Case) -> int:
    """The number that -complevel has for the case's rules, vanilla's included."""
    # final2 differs from final only in teleporting as ultimate does, and has no level of its own.
    version = GameVersion.ULTIMATE if case.game_version is GameVersion.FINAL2 else case.game_version
    return case.complevel or next(n for n, it in VANILLA_COMPLEVELS.items() if it is version)


def rules_name(case: Case) -> str:
    """Such as `ultimate` or `complevel 9`."""
    return f"complevel {case.complevel}" if case.complevel else case.game_version.value


def rules_options(case: Case) -> list[str]:
    """The words of a command line that ask for the case's rules."""
    if case.complevel:
        return ["--complevel", str(case.complevel)]
    return ["--gameversion", case.game_version.value, *["--dehlump"] * case.dehlump]


def case_patches(case: Case) -> list[Patch]:
    """The patches that every target applies, in order."""
    patches = [] if case.deh is None else [Patch("the DeHackEd patch", case.deh)]
    if case.demo.boom:
        lumps = [patch for wad in (case.iwad, *case.files) for patch in boom_dehacked_lumps(wad)]
        return lumps + patches
    for wad in case.files if case.dehlump else ():
        patches += dehacked_lumps(wad)
    return patches


def case_changes(case: Case) -> tuple[Change, ...]:
    """What those patches change, in order, as vanilla's reader takes them. From Boom on, none."""
    patches = [] if case.demo.boom else case_patches(case)
    return tuple(change for name, data in patches for change in parse_dehacked(data, name))


def dehacked_lumps(wad: Wad) -> list[Patch]:
    """Those that Chocolate Doom's -dehlump loads: all whose name is in capitals."""
    return [
        Patch(f"{wad.name} (DEHACKED)", plain_patch(wad.read(position)))
        for position, lump in enumerate(wad.lumps)
        if lump.name == "DEHACKED" and wad.stored_name(position) == b"DEHACKED"
    ]


def boom_dehacked_lumps(wad: Wad) -> list[Patch]:
    """Those that dsda-doom loads by itself. It stops reading a lump at a NUL."""
    return [
        Patch(f"{wad.name} (DEHACKED)", text)
        for position in wad.positions.get("DEHACKED", ())
        if (text := wad.read(position).partition(b"\0")[0])
    ]


def starting_level(case: Case) -> tuple[int, int]:
    """The numbers of the episode and the map on which the demo starts."""
    if case.demo.boom:
        return _boom_starting_level(case)
    mode = game_mode(case.iwad, case.game_version)
    return first_level(mode, case.game_version, case.demo.episode, case.demo.map)


def _boom_starting_level(case: Case) -> tuple[int, int]:
    """dsda-doom takes the numbers as they are if there is such a map (G_InitNew)."""
    episode, level = max(case.demo.episode, 1), case.demo.map
    if wad_with(case, map_name(case.iwad, episode, level)):
        return episode, level
    mode = game_mode(case.iwad, GameVersion.ULTIMATE)
    episode = min(episode, {GameMode.RETAIL: 4, GameMode.SHAREWARE: 1}.get(mode, 3))
    return episode, max(1, level if mode is GameMode.COMMERCIAL else min(level, 9))


def first_map(case: Case) -> str:
    """The name of that map's lump, which a patch can change."""
    return map_name(case.iwad, *starting_level(case), case_changes(case))


def is_limit_removing(case: Case) -> bool:
    """Whether a vanilla demo starts on a map that vanilla cannot load for its size or its nodes."""
    with contextlib.suppress(InputError):
        if not case.demo.boom and (wad := wad_with(case, name := first_map(case))):
            return exceeds_vanilla(wad, name)
    return False


def exceeds_vanilla(wad: Wad, name: str) -> bool:
    with contextlib.suppress(InputError):
        parse_level(wad, name)
        return False
    level = parse_boom_level(wad, name)
    tables: list[Sized] = [level.vertices, level.lines, level.sides, level.segs, level.nodes]
    is_large = level.blockmap_is_rebuilt or max(map(len, tables)) > _MOST_IN_VANILLA
    return is_large or bool(extended_nodes(wad, wad.index[name]))


def case_resources(case: Case) -> Resources:
    """The case's WADs, read as its authority reads them."""
    boom = case.demo.boom is not None or is_limit_removing(case)
    return Resources(case.iwad, case.files, boom=boom)


def wad_with(case: Case, name: str) -> Wad | None:
    """The WAD from which the game takes a lump."""
    return next((wad for wad in (*reversed(case.files), case.iwad) if name in wad.index), None)


def cut_case(case: Case, tics: int) -> Case:
    """The same case with no more than its first tics."""
    if tics >= case.demo.tics:
        return case
    body = case.demo.body[: tics * case.demo.tic_size]
    return replace(case, demo=replace(case.demo, body=body, trailer=END_MARKER))


def with_idle_tic(case: Case) -> Case:
    """One tic longer. A trace shows an exit only on the tic after it."""
    return replace(case, demo=replace(case.demo, body=case.demo.body + bytes(case.demo.tic_size)))
