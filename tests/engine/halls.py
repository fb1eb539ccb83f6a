"""Small cases for the engine's tests, on the tiny IWAD."""

from ticdiff import Case, Ticcmd
from ticdiff.formats.demo import Demo, pack_ticcmds
from ticdiff.formats.level import MapSector, MapThing
from ticdiff.formats.version import GameVersion
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import EditableMap, MapLine, pack_maps

TWO_SIDED = 4
ROOM = MapSector(0, 256, "FLOOR4_8", "CEIL3_5", 160, 0, 0)
IDLE, RUN, FIRE, USE = Ticcmd(), Ticcmd(forward=50), Ticcmd(buttons=1), Ticcmd(buttons=2)
SHOOT = [(20, IDLE), (40, FIRE)]
HEADER = "Patch File for DeHackEd v3.0\n\n"


def ring(left, bottom, right, top, front, back=-1, **more):
    corners = [(left, bottom), (left, top), (right, top), (right, bottom)]
    flags = 1 if back < 0 else TWO_SIDED
    return [MapLine(*corners[i - 1], *corners[i], front, back, flags, **more) for i in range(4)]


def cross_line(x, special, tag=0):
    return MapLine(x, 10, x, 130, 0, 0, TWO_SIDED, special, tag)


def text(old, new):
    return f"Text {len(old)} {len(new)}\n{old}{new}\n\n"


def pointer(frame, source):
    """Gives a frame the action of another."""
    return f"Pointer 0 (Frame {frame})\nCodep Frame = {source}\n\n"


def spot(x, y, kind, angle=0):
    return MapThing(x, y, angle, kind, 7)


def hall(inputs, lines=(), sectors=(), things=(), room=ROOM, patch="", lump="MAP01", **demo):
    """A long room with a player at its west end, facing east. All players get the same inputs."""
    spots = [spot(*thing) for thing in [(40, 70, 1), *things]]
    game_map = EditableMap((*ring(0, 0, 2000, 500, 0), *lines), (room, *sectors), tuple(spots))
    players = sum(demo.get("in_game", [1]))
    body = pack_ticcmds(ticcmd for tics, ticcmd in inputs for _ in range(tics * players))
    commercial = lump.startswith("MAP")
    return Case(
        tiny_iwad(commercial),
        Demo(body=body, **demo),
        (pack_maps({lump: game_map}),),
        GameVersion.DOOM_1_9 if commercial else GameVersion.ULTIMATE,
        (HEADER + patch).encode() if patch else None,
    )
