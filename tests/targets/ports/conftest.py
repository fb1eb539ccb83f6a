import dataclasses

import numpy as np
import pytest

from ticdiff.case import Case
from ticdiff.formats.demo import Demo, Ticcmd, pack_ticcmds
from ticdiff.formats.level import MapSector, MapThing
from ticdiff.generate.levels.editable_map import EditableMap, MapLine, pack_maps
from ticdiff.targets.ports.descriptors import DEFAULT_REFERENCES, PORT_NAMES
from ticdiff.targets.ports.target import PortTarget

ALL_SKILLS = 7
EXIT_SWITCH = 11


@pytest.fixture(scope="session", params=DEFAULT_REFERENCES)
def port_name(request):
    return request.param


@pytest.fixture(scope="session")
def port(port_name, local_ports):
    """Each port, for what does not depend on the runner."""
    return local_ports[port_name]


@pytest.fixture(scope="session", params=PORT_NAMES)
def any_port(request, local_ports):
    """Each pinned port, and not only the default references."""
    with PortTarget.open(request.param, "local") as target:
        yield target


@pytest.fixture(scope="session")
def port_in_runner(port_name, runner):
    with PortTarget.open(port_name, runner) as target:
        yield target


@pytest.fixture(scope="session")
def frame():
    """A table as a pandas frame."""
    import pandas as pd

    return lambda table: pd.DataFrame(table.rows(), columns=table.columns)


@pytest.fixture(scope="session")
def assert_same():
    """Two traces are equal in every table and column that both have."""

    def check(left, right):
        assert (left.ending, left.message) == (right.ending, right.message)
        for kind in "rows", "things", "sectors":
            tables = getattr(left, kind), getattr(right, kind)
            if tables != (None, None):
                shared = [name for name in tables[0].columns if name in tables[1].columns]
                ours, theirs = (t.rows()[:, [t.columns.index(n) for n in shared]] for t in tables)
                np.testing.assert_array_equal(ours, theirs)

    return check


@pytest.fixture(scope="session")
def room(freedoom2):
    """A case in a 512-unit square whose east wall is an exit switch. Player 1 faces it, in reach.

    `things` are (x, y, type), and `inputs` are (tics, ticcmd), for every player alike.
    """

    def make(inputs, things=(), *, maps=("MAP01",), floor_flat="FLOOR4_8", special=0, **demo):
        corners = [(0, 0), (0, 512), (512, 512), (512, 0)]
        lines = [MapLine(*corners[i - 1], *corners[i], 0) for i in range(4)]
        lines[3] = lines[3]._replace(special=EXIT_SWITCH)
        starts = [(480, 64 + 96 * number, number + 1) for number in range(4)]
        game_map = EditableMap(
            tuple(lines),
            (MapSector(0, 128, floor_flat, "CEIL3_5", 160, special, 0),),
            tuple(MapThing(x, y, 0, kind, ALL_SKILLS) for x, y, kind in (*starts, *things)),
        )
        header = Demo(**demo)
        ticcmds = [cmd for tics, cmd in inputs for _ in range(tics * len(header.players))]
        body = pack_ticcmds(ticcmds, header.long_tics)
        pwad = pack_maps(dict.fromkeys(maps, game_map))
        return Case(freedoom2, dataclasses.replace(header, body=body), (pwad,))

    return make


@pytest.fixture(scope="session")
def patch():
    """A DeHackEd patch from its sections."""
    header = "Patch File for DeHackEd v3.0\nDoom version = 19\nPatch format = 6"
    return lambda *sections: "".join(f"{part}\n\n" for part in (header, *sections)).encode()


@pytest.fixture(scope="session")
def segfaulting_case(room, patch):
    """Once the pistol is up, its next state lies gigabytes before the table."""
    return dataclasses.replace(
        room([(50, Ticcmd())]), deh=patch("Frame 10\nNext frame = -2000000000")
    )


@pytest.fixture(scope="session")
def hanging_case(room, patch):
    """Once the pistol is up, its ready state follows itself for ever within one tic."""
    return dataclasses.replace(room([(50, Ticcmd())]), deh=patch("Frame 10\nDuration = 0"))
