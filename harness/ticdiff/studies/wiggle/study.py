"""Runs the whole study."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from ticdiff.formats.wad import Wad
from ticdiff.models.projection.edges import Exact, Vanilla, Workaround
from ticdiff.models.projection.screen import Screen
from ticdiff.studies.sampling import examples
from ticdiff.studies.wiggle.error import DISTANCES, SCREENS, Sweep, sweep
from ticdiff.studies.wiggle.frames import Shot, Tally, compare, shoot
from ticdiff.studies.wiggle.scenes import scenes, turning_in_place
from ticdiff.targets.ports.target import PortTarget

VARIANTS = {"vanilla": Vanilla, "workaround": Workaround, "exact": Exact}
NEAR = 4
"""Within this many units of the line, a pose counts as near."""
MOST_UNREADABLE = 0.1

_FILM_DISTANCES = (1, 2, 4)
_FILM_STEPS = 64


@dataclass(frozen=True)
class Comparison:
    """Each variant against the same frames."""

    seed: int
    poses: int
    near_poses: int
    tallies: dict[str, Tally]

    @property
    def passed(self) -> bool:
        """Whether the model equals the port, in a comparison that was able to say otherwise."""
        model = self.tallies["vanilla"]
        readable = model.unreadable < MOST_UNREADABLE * (model.columns + model.unreadable)
        return readable and not model.wrong and self.tallies["exact"].wrong > 0


@dataclass(frozen=True)
class Study:
    comparison: Comparison
    sweeps: tuple[Sweep, ...]
    films: dict[int, list[Shot]]
    """A turn in place, by distance from the line."""

    def as_json(self) -> dict[str, object]:
        comparison = self.comparison
        return {
            "version": 1,
            "passed": comparison.passed,
            "seed": comparison.seed,
            "poses": comparison.poses,
            "near_poses": comparison.near_poses,
            **asdict(comparison.tallies["vanilla"]),
            "variants": {name: asdict(tally) for name, tally in comparison.tallies.items()},
            "distances": DISTANCES,
            "errors": [asdict(it) | {"removed": it.removed} for it in self.sweeps],
        }


def compare_with_port(
    chocolate: PortTarget,
    iwad: Wad,
    poses: int,
    seed: int,
    progress: Callable[[int], None] | None = None,
) -> Comparison:
    """Compare all three variants with the port's frames, on this many different poses."""
    shots: dict[object, Shot] = {}
    drawn = examples(scenes(), seed)
    while len(shots) < poses:
        shots |= {(shot.scene, shot.view): shot for shot in shoot(chocolate, iwad, next(drawn))}
        if progress:
            progress(min(len(shots), poses))
    kept = list(shots.values())[:poses]
    near = sum(shot.scene.distance(shot.view) <= NEAR for shot in kept)
    tallies = {name: compare(kept, variant(Screen())) for name, variant in VARIANTS.items()}
    return Comparison(seed, len(kept), near, tallies)


def run_study(
    chocolate: PortTarget,
    iwad: Wad,
    poses: int,
    seed: int,
    progress: Callable[[int], None] | None = None,
) -> Study:
    return Study(
        compare_with_port(chocolate, iwad, poses, seed, progress),
        tuple(sweep(width, height) for width, height in SCREENS),
        {
            distance: shoot(chocolate, iwad, turning_in_place(distance, _FILM_STEPS))
            for distance in _FILM_DISTANCES
        },
    )
