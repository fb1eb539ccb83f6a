"""`ticdiff stats`. It races Chocolate Doom, so the engine's path loads nothing heavy."""

import gc
import sys

from ticdiff.cli import options
from ticdiff.cli.output import print_json
from ticdiff.errors import InputError

_OBJECTS_PER_COLLECTION = 1_000_000


def stats(
    demo: options.Demo,
    iwad: options.Iwad = None,
    files: options.Files = None,
    deh: options.Deh = None,
    dehlump: options.Dehlump = False,
    game_version: options.GameVersionOption = None,
    target: options.TargetName = "python",
    runner: options.Runner = "auto",
    as_json: options.Json = False,
) -> None:
    """Print level statistics, as Chocolate Doom's -statdump writes them."""
    # Each map is tens of thousands of long-lived objects, which the collector would keep walking.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    case, warnings = options.open_case(demo, iwad, files, deh, game_version, dehlump, runner)
    if target.partition("+")[0] == "python":
        from ticdiff.targets.statdump import level_statistics

        text = level_statistics(case, target)
    elif target == "swept":
        from ticdiff.models.swept.motion import SweptMotion
        from ticdiff.targets.statdump import level_statistics

        text = level_statistics(case, motion=SweptMotion)
    else:
        with options.open_targets([target], runner) as (opened,):
            if not hasattr(opened, "statistics"):
                raise InputError(target, "it gives no statistics; python and chocolate do")
            text = opened.statistics(case)
    if as_json:
        print_json({"demo": case.name, "target": target, "statistics": text, "warnings": warnings})
    else:
        sys.stdout.write(text)
    gc.freeze()  # Python would walk them all once more on leaving.
