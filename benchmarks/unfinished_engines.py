"""Whether `ticdiff conform` names the part of the game that an unfinished engine lacks.

    python benchmarks/unfinished_engines.py [PART ...] [--case NAME] [--jobs 1] [--out DIR]
    ticdiff conform --target "cmd:python benchmarks/unfinished_engines.py --play doors {stdin}
        {demo} {trace} {deh} {gameversion} {iwad} {files}"

Each of ten engines is the uncompiled Python engine with one part patched out, and writes only the
columns that its author might. The first form prints a table of what `conform` says of each, and
`--out` keeps the reports. The second plays one of them. The engines, and the rungs that count as
each one's part, were chosen from the rungs' names alone, without a look at the cases or results.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

SCRIPT = Path(__file__).resolve()
WORDS = "{stdin} {demo} {trace} {deh} {gameversion} {iwad} {files}"
USUAL = "x y z momx momy momz angle health rng"
ENGINES = {
    # The part: the rungs that count as it, and the columns besides `tic`.
    "walls": ("wall", "x y angle"),
    "sliding": ("slide", "x y momx momy angle"),
    "steps": ("step", "x y z momx momy angle"),
    "gravity": ("fall", USUAL),
    "pickups": ("item pickup", USUAL),
    "doors": ("door", USUAL),
    "lifts": ("lift", f"player {USUAL} view_z armor keys sectors_v1"),
    "teleporters": ("teleport", "x y z angle health"),
    "shooting": ("weapon hitscan missile", f"{USUAL} armor bullets shells ready_weapon"),
    "chasing": ("chase", f"player {USUAL} armor bullets shells ready_weapon kills things_v1"),
}


def take_out(part: str) -> None:
    """Patch the engine, before any game is made."""
    from ticdiff.engine.core import flags
    from ticdiff.engine.physics import motion
    from ticdiff.engine.physics.collision import Collision
    from ticdiff.engine.players import controls
    from ticdiff.engine.rules import actions, vanilla
    from ticdiff.engine.spawns import map_things
    from ticdiff.engine.specials import doors, lifts, line_types, sector_types

    def nothing(*_):
        return False

    def forget_lines(*functions):
        """Line types that would call one of these are unknown."""
        for number, special in list(line_types.SPECIALS.items()):
            called = [
                special.effect,
                *(it.cell_contents for it in special.effect.__closure__ or ()),
            ]
            if any(function in called for function in functions):
                del line_types.SPECIALS[number]

    if part == "walls":  # No line is ever looked at.
        Collision._clear_of_lines = lambda self, thing: True
    elif part == "sliding":  # A blocked player stops, as any other thing does.

        def stop(world, thing):
            thing.momx = thing.momy = 0

        motion.slide = vanilla.slide = stop
    elif part == "steps":  # A move takes no notice of the floor's height.
        fits = Collision._fits

        def fits_on_the_level(self, thing):
            self.floor = self.drop_off = thing.floor_z
            return fits(self, thing)

        Collision._fits = fits_on_the_level
    elif part == "gravity":  # What should fall is put on the floor at once.
        move = motion.Motion.move_vertically

        def snap(self, thing):
            if not thing.flags & flags.NO_GRAVITY:
                thing.z, thing.momz = min(thing.z, thing.floor_z), 0
            move(self, thing)

        motion.Motion.move_vertically = snap
    elif part == "pickups":  # The map's items are not spawned, and dropped ones just lie there.
        spawn = map_things._spawn_map_thing

        def spawn_unless_item(world, number, spot, types):
            if spot.type not in types or not types[spot.type].flags & flags.ITEM:
                spawn(world, number, spot, types)

        map_things._spawn_map_thing = spawn_unless_item
        vanilla.VanillaRules.touch_item = nothing
    elif part == "doors":  # p_doors.c is not written.
        forget_lines(doors.start)
        doors.start = doors.open_by_hand = nothing
        sector_types.STARTERS[10] = sector_types.STARTERS[14] = nothing
    elif part == "lifts":  # p_plats.c is not written.
        forget_lines(lifts.lower_and_return, lifts.start_perpetual, lifts.set_halted)
        lifts.raise_and_change = nothing
    elif part == "teleporters":
        forget_lines(line_types.teleport)
    elif part == "shooting":  # p_pspr.c is not written: no weapon is raised, changed or fired.
        controls.run_psprites = map_things.raise_weapon = nothing
    elif part == "chasing":  # Monsters wake, and run on the spot.
        for name in ("A_Chase", "A_Hoof", "A_Metal", "A_BabyMetal", "A_VileChase"):
            del actions.THING_ACTIONS[name]


def play(part: str) -> None:
    """Be the engine that lacks a part, for each case on stdin."""
    sys.path.insert(0, str(SCRIPT.parents[1] / "harness"))
    from ticdiff.case import Case
    from ticdiff.engine import world
    from ticdiff.engine.observe import playback
    from ticdiff.formats.demo import parse_demo
    from ticdiff.formats.trace import COLUMNS
    from ticdiff.formats.version import GameVersion
    from ticdiff.formats.wad import parse_wad
    from ticdiff.targets.engine_setup import new_game

    if not world.__file__.endswith(".py"):
        sys.exit(f"{world.__file__} is compiled, and cannot be patched")
    take_out(part)
    columns = ["tic", *ENGINES[part][1].split()]
    places = [COLUMNS.index(name) for name in columns]
    for digest in ("things", "sectors"):
        if f"{digest}_v1" not in columns:
            setattr(playback, f"{digest}_digest", lambda world: 0)
    print("ticdiff: ready", flush=True)
    for line in sys.stdin:
        demo, trace, deh, version, *paths = line.rstrip("\n").split("\t")
        iwad, *files = (parse_wad(Path(it).read_bytes(), Path(it).name) for it in paths)
        recording = parse_demo(Path(demo).read_bytes(), demo)
        case = Case(iwad, recording, tuple(files), GameVersion(version), Path(deh).read_bytes())
        run = playback.Playback(new_game(case), recording)
        with Path(trace).open("w") as out:
            print(*columns, sep=",", file=out)
            run.game.start()
            for tic in range(1, recording.tics + 1):
                run.record_to(tic, None)
                values = run.take_rows()[0]
                end = len(values) if "player" in columns else len(COLUMNS)
                for row in range(0, end, len(COLUMNS)):
                    print(*(values[row + at] for at in places), sep=",", file=out)
        print("ticdiff: ready", flush=True)


def conform(part: str, options: list[str], out: Path) -> dict:
    target = f'cmd:"{sys.executable}" "{SCRIPT}" --play {part} {WORDS}'
    command = [sys.executable, "-m", "ticdiff", "conform", "--json", "--target", target]
    command += ["--out", str(out / part), *options]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 1, 3):
        sys.exit(f"{part}: {done.stderr}")
    (out / f"{part}.json").write_text(done.stdout)
    return json.loads(done.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(ENGINES))
    parser.add_argument("--play", choices=ENGINES)
    parser.add_argument("--case", action="append", default=[])
    parser.add_argument("--jobs", default="1")
    parser.add_argument("--out", type=Path)
    args = parser.parse_args()
    if args.play:
        play(args.play)
        return
    if unknown := set(args.parts) - set(ENGINES):
        parser.error(f"no engine lacks {', '.join(sorted(unknown))}")
    options = [f"--jobs={args.jobs}", *(f"--case={name}" for name in args.case)]
    parts, named, clean = args.parts or list(ENGINES), 0, 0
    print(
        "| Lacks | Columns | Named first | Fix first | Its rungs: passed / failed / not checked |"
    )
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for part in parts:
            rungs, columns = ENGINES[part][0].split(), ENGINES[part][1]
            result = conform(part, options, args.out or Path(folder))
            first = result["causes"][0]["rung"] if result["causes"] else "nothing"
            case = result["fix_first"]["name"] if result["fix_first"] else "nothing"
            own = [it for it in result["rungs"] if it["rung"] in rungs]
            counts = "; ".join(
                "{rung} {passed} / {failed} / {not_checked}".format(**r) for r in own
            )
            named += first in rungs
            clean += not any(it["passed"] for it in own)
            print(f"| {part} | {columns} | {first} | {case} | {counts} |", flush=True)
    print(f"\nOf {len(parts)} parts, {named} are named first, and {clean} have no case passed.")


if __name__ == "__main__":
    main()
