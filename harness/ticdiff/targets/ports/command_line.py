"""The files, command line and environment with which a port plays a case."""

from collections.abc import Sequence
from dataclasses import dataclass

from ticdiff.case import Case, case_patches
from ticdiff.formats.wad import Wad
from ticdiff.formats.wad_sections import with_repaired_sections
from ticdiff.targets.ports.descriptors import Port
from ticdiff.targets.ports.families import FAMILIES
from ticdiff.targets.ports.settings import as_config
from ticdiff.targets.ports.under_test import AS_IT_COMES, TargetSetup

# Files get fixed names, because ports read meaning into names: "chex.wad", "map01.lmp".
DEMO_FILE = "demo.lmp"
_FINAL_DOOM = ("tnt.wad", "plutonia.wad")

HEADLESS = {
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
    # SDL would otherwise look for the desktop's buses, or start one.
    "DBUS_SESSION_BUS_ADDRESS": "disabled:",
    "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
}


@dataclass(frozen=True)
class Launch:
    """What a port is started with. It runs in a folder that holds `files`."""

    arguments: Sequence[str]
    files: dict[str, bytes | Wad]


def iwad_file(case: Case) -> str:
    """From Boom on, only its name tells a port which of Doom II's stories to show."""
    own = (name for name in _FINAL_DOOM if case.demo.boom and case.iwad.name.lower().endswith(name))
    return next(own, "iwad.wad")


def pwad_file(number: int) -> str:
    return f"file{number}.wad"


def plan_launch(
    port: Port, case: Case, last_file: str | None = None, setup: TargetSetup = AS_IT_COMES
) -> Launch:
    """How to time a case's demo. `last_file` names one more PWAD to load."""
    family = FAMILIES[port.family]
    first = family.first_pwads(case)
    pwads = {pwad_file(n): with_repaired_sections(wad) for n, wad in enumerate(case.files)}
    files: dict[str, bytes | Wad] = {iwad_file(case): case.iwad, **first, **pwads}
    files |= configuration(port, case, setup)
    files[DEMO_FILE] = case.demo.playable_bytes()
    arguments = [*setup.arguments, "-iwad", iwad_file(case), "-config", "main.cfg"]
    arguments += ["-timedemo", DEMO_FILE, *([] if case.drawing else ["-nodraw"])]
    arguments += ["-nosound", "-nodeh", "-noautoload", *case.demo.port_options]
    arguments += family.options(case)
    names = [*first, *pwads, *filter(None, [last_file])]
    if merged := family.pwads_to_merge(case):
        merged += len(first)

    # DEHACKED lumps go in as files too. After -merge, Chocolate Doom's -dehlump can skip one, and
    # dsda-doom would add the IWAD's and load them all before the patch.
    patch_files = {f"patch{n}.deh": patch.data for n, patch in enumerate(case_patches(case))}
    lists = {"-merge": names[:merged], "-file": names[merged:], "-deh": list(patch_files)}
    for option, values in lists.items():
        arguments += [option, *values] if values else []
    return Launch(arguments, {**files, **patch_files})


def configuration(port: Port, case: Case, setup: TargetSetup) -> dict[str, bytes]:
    """A later line outranks an earlier one, and a port skips what belongs in its other file."""
    family = FAMILIES[port.family]
    more = family.drawing_settings * case.drawing + family.boom_settings * bool(case.demo.boom)
    more += setup.config + as_config(case.settings)
    return {name: ours + more.encode() for name, ours in family.files.items()}


def probe_environment(port: Port, drawing: bool, boom: bool = False) -> dict[str, str]:
    """The variables that tell the probe about a binary (ports/probe/layout.c)."""
    family = FAMILIES[port.family]
    is_lean = bool(port.package) and not drawing
    layout = {
        **port.layout,
        "family": {family.probe: 1},
        "rules": {"boom" if boom else "vanilla": 1},
        "hook": {family.hook: 1},
        "startup": {"polls": family.startup_polls, "lean": int(is_lean)},
    }
    words = (
        f" {group}.{name}={value if isinstance(value, int) else ':'.join(map(str, value))}"
        for group, values in layout.items()
        for name, value in values.items()
    )
    return {"TICDIFF_LAYOUT": "".join(words), "TICDIFF_BUILD_ID": port.build_id}


def server_environment(port: Port, drawing: bool, boom: bool) -> dict[str, str]:
    """The same for a fork server."""
    return {
        **probe_environment(port, drawing, boom),
        **FAMILIES[port.family].server_environment,
        "TICDIFF_SERVE": "1",
        # A forked case may lack libraries that the loader would search, were symbols bound lazily.
        "LD_BIND_NOW": "1",
    }
