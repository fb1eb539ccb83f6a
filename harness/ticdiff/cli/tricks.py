"""`ticdiff tricks`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ticdiff.cli import options
from ticdiff.cli.output import note, print_json, print_text

if TYPE_CHECKING:
    from ticdiff.formats.wad import Wad
    from ticdiff.targets.base import Target
    from ticdiff.tricks.play_catalogue import Trial


def tricks(
    target: options.TargetName = "python",
    target_args: options.TargetArgs = None,
    target_config: options.TargetConfig = None,
    iwad: options.Iwad = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", file_okay=False, help="Write a gallery, with the cases."),
    ] = None,
    runner: options.Runner = "auto",
    timeout: options.Timeout = None,
    json: options.Json = False,
) -> None:
    """Play the 14 tricks and their controls. Exit 1 unless all come out as in vanilla."""
    from ticdiff.formats.atomic import write_file
    from ticdiff.tricks.play_catalogue import run_trials, trial_scope

    if out is not None:
        out.mkdir(parents=True, exist_ok=True)
    setup = options.setup(target_args, target_config)
    with options.open_targets([target], runner, timeout, setup) as (opened,):
        trials = run_trials(opened, _iwad_for(opened, iwad, runner))
    if out is not None:
        from ticdiff.report.trick_gallery import gallery_files

        command = ["ticdiff", "tricks", "--target", target, "--out", str(out)]
        command += [] if iwad is None else ["--iwad", iwad]
        for name, data in gallery_files(trials, target, command):
            write_file(out / name, data)
    if json:
        print_json([{**it.as_json(), "scope": trial_scope(it).to_json()} for it in trials])
    else:
        _print_trials(trials, target)
    if out is not None:
        note(f"Gallery: {out / 'index.html'}")
    if not all(trial.is_vanilla for trial in trials):
        raise typer.Exit(1)


def _iwad_for(target: "Target", name: str | None, runner: str) -> "Wad":
    """The engine reads no pictures, so it needs no game data."""
    from ticdiff.generate.iwad import tiny_iwad
    from ticdiff.loading import find_iwad
    from ticdiff.targets.python import EngineTarget

    if name is None and isinstance(target, EngineTarget):
        return tiny_iwad()
    return find_iwad(name, runner)


def _print_trials(trials: list["Trial"], target: str) -> None:
    from ticdiff.compare.scope import Scope
    from ticdiff.compare.scope_description import describe_scope
    from ticdiff.tricks.play_catalogue import top_speeds, trial_scope

    print_text(f"{'trick':<23}{'works':<7}{'control':<9}the player")
    for trial in trials:
        works = "?" if trial.attempt.problem else "yes" if trial.attempt.succeeds else "NO"
        control = "?" if trial.control.problem else "WORKS" if trial.control.succeeds else "fails"
        remark = f"({trial.problem})" if trial.problem else trial.trick.goal
        print_text(f"{trial.trick.name:<23}{works:<7}{control:<9}{remark}")
    speeds = ", ".join(
        f"{name} {'unknown' if speed is None else format(speed, '.6f')}"
        for name, speed in top_speeds(trials).items()
    )
    working = sum(trial.attempt.succeeds for trial in trials)
    controls = sum(trial.control.succeeds for trial in trials)
    print_text(f"\nTop speeds in units a tic: {speeds}")
    print_text(
        f"{working} of {len(trials)} tricks work in {target}, and {controls} of the controls."
    )
    print_text(describe_scope(Scope.total(map(trial_scope, trials))))
