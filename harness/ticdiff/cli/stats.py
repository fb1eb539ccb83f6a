"""`ticdiff stats`. It races Chocolate Doom, so the engine's path loads nothing heavy."""

import gc
import sys
from typing import Annotated

import typer

from ticdiff.cli import options
from ticdiff.cli.output import note, print_json

OBJECTS_PER_COLLECTION = 1_000_000


def stats(
    demo: options.Demo,
    iwad: options.Iwad = None,
    files: options.Files = None,
    deh: options.Deh = None,
    dehlump: options.Dehlump = False,
    game_version: options.GameVersionOption = None,
    complevel: options.Complevel = None,
    target: options.TargetName = "python",
    levelstat: Annotated[
        bool, typer.Option("--levelstat", help="Times to the tic, as dsda-doom's -levelstat.")
    ] = False,
    analysis: Annotated[
        bool, typer.Option("--analysis", help="The run's category, as dsda-doom's -analysis.")
    ] = False,
    runner: options.Runner = "auto",
    as_json: options.Json = False,
) -> None:
    """Print level statistics, as Chocolate Doom's -statdump writes them, or as dsda-doom does."""
    from ticdiff.runs.statistics import Wanted, engine_statistics, port_statistics
    from ticdiff.targets.registry import require_rules

    # Each map is tens of thousands of long-lived objects, which the collector would keep walking.
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    case, warnings = options.open_case(
        demo, iwad, files, deh, game_version, dehlump, runner, complevel=complevel
    )
    require_rules(target, case.demo.boom)
    wanted = Wanted(levelstat, analysis, levels=as_json)
    if target.partition("+")[0] == "python":
        result = engine_statistics(case, wanted, target)
    elif target == "swept":
        from ticdiff.models.swept.motion import SweptMotion

        result = engine_statistics(case, wanted, motion=SweptMotion)
    else:
        with options.open_targets([target], runner) as (opened,):
            result = port_statistics(case, wanted, opened)
    if as_json:
        played = {"demo": case.name, "target": target, "statistics": result.text}
        levels = [level.as_json() for level in result.levels]
        print_json({**played, "levels": levels, "analysis": result.analysis, "warnings": warnings})
    else:
        sys.stdout.write(result.text)
        if levelstat and not result.levels:
            note(f"{case.name}: the demo finishes no level")
    gc.freeze()  # Python would walk them all once more on leaving.
