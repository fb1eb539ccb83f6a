"""`ticdiff wiggle`."""

from pathlib import Path
from typing import Annotated

import typer

from ticdiff.cli import options
from ticdiff.cli.output import print_json, print_text, progress_bar
from ticdiff.targets.ports.descriptors import AUTHORITY


def wiggle(
    poses: Annotated[
        int, typer.Option(metavar="N", min=10, max=10_000, help="How many frames to compare.")
    ] = 400,
    seed: Annotated[int, typer.Option(metavar="N", help="Which poses are drawn.")] = 0,
    out: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="Where index.html goes.")
    ] = Path("reports/wiggle"),
    runner: options.Runner = "auto",
    json: options.Json = False,
) -> None:
    """Compare the wall projection model with Chocolate Doom's frames, and measure the wiggle."""
    from ticdiff.formats.atomic import write_file
    from ticdiff.formats.wad import parse_wad
    from ticdiff.studies.wiggle.page import wiggle_page
    from ticdiff.studies.wiggle.study import NEAR, run_study
    from ticdiff.targets.ports.runners.choice import iwad_folder
    from ticdiff.targets.ports.target import PortTarget

    out.mkdir(parents=True, exist_ok=True)
    with PortTarget.open(AUTHORITY, runner) as chocolate:
        path = iwad_folder(chocolate.runner.name) / "freedoom2.wad"
        iwad = parse_wad(path.read_bytes(), path.name, path)
        with progress_bar() as bar:
            task = bar.add_task("frames", total=poses)
            study = run_study(chocolate, iwad, poses, seed, lambda n: bar.update(task, completed=n))
    page = out / "index.html"
    command = ["ticdiff", "wiggle", "--poses", str(poses), "--seed", str(seed)]
    write_file(page, wiggle_page(study, iwad, command).encode())

    comparison = study.comparison
    if json:
        print_json(study.as_json() | {"page": str(page)})
    else:
        model = comparison.counts["vanilla"]
        print_text(
            f"{comparison.poses:,} poses, {comparison.near_poses:,} within {NEAR} units of a line\n"
            f"{model.columns:,} columns compared with Chocolate, {model.unreadable:,} unreadable"
        )
        for name, count in comparison.counts.items():
            print_text(f"  {name:<11}{count.wrong:>7,} differ")
        print_text("Mean error of the edge in pixels (only 320x200 is checked against a port):")
        for screen in study.screens:
            print_text(
                f"  {f'{screen.width}x{screen.height}':<11}vanilla {screen.vanilla_mean:5.1f}, "
                f"workaround {screen.workaround_mean:4.1f} ({screen.removed:.0%} less)"
            )
        print_text(f"Page: {page}")
    if not comparison.passed:
        raise typer.Exit(1)
