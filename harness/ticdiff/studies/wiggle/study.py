"""The whole wall-wiggle study: the comparison with real frames, and the errors by screen."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from ticdiff.formats.wad import Wad
from ticdiff.models.projection.edges import Exact, Projection, Vanilla, Workaround
from ticdiff.models.projection.screen import Screen
from ticdiff.studies.strategy_examples import examples
from ticdiff.studies.wiggle.edge_error import DISTANCES, SCREENS, ScreenErrors, screen_errors
from ticdiff.studies.wiggle.frame_comparison import (
    ColumnCounts,
    Screenshot,
    compare,
    take_screenshots,
)
from ticdiff.studies.wiggle.rooms import rooms, turning_in_place
from ticdiff.targets.ports.target import PortTarget

VARIANTS: dict[str, Callable[[Screen], Projection]] = {
    "vanilla": Vanilla,
    "workaround": Workaround,
    "exact": Exact,
}
NEAR = 4
"""Within this many units of the line, a pose counts as near."""
MOST_UNREADABLE = 0.1

_TURN_DISTANCES = (1, 2, 4)
_TURN_STEPS = 64


@dataclass(frozen=True)
class FrameComparison:
    """Each variant against the same frames."""

    seed: int
    poses: int
    near_poses: int
    counts: dict[str, ColumnCounts]

    @property
    def passed(self) -> bool:
        """Whether the model equals the port, in a comparison that was able to say otherwise."""
        model = self.counts["vanilla"]
        readable = model.unreadable < MOST_UNREADABLE * (model.columns + model.unreadable)
        return readable and not model.wrong and self.counts["exact"].wrong > 0


@dataclass(frozen=True)
class Study:
    comparison: FrameComparison
    screens: tuple[ScreenErrors, ...]
    turns: dict[int, list[Screenshot]]
    """A turn in place, by distance from the line."""

    def as_json(self) -> dict[str, object]:
        comparison = self.comparison
        return {
            "version": 1,
            "passed": comparison.passed,
            "seed": comparison.seed,
            "poses": comparison.poses,
            "near_poses": comparison.near_poses,
            **asdict(comparison.counts["vanilla"]),
            "variants": {name: asdict(count) for name, count in comparison.counts.items()},
            "distances": DISTANCES,
            "errors": [asdict(it) | {"removed": it.removed} for it in self.screens],
        }


def compare_with_port(
    chocolate: PortTarget,
    iwad: Wad,
    poses: int,
    seed: int,
    progress: Callable[[int], None] | None = None,
) -> FrameComparison:
    """Compare all three variants with the port's frames, on this many different poses."""
    shots: dict[object, Screenshot] = {}
    drawn = examples(rooms(), seed)
    while len(shots) < poses:
        shots |= {
            (shot.room, shot.view): shot for shot in take_screenshots(chocolate, iwad, next(drawn))
        }
        if progress:
            progress(min(len(shots), poses))
    kept = list(shots.values())[:poses]
    near = sum(shot.room.distance(shot.view) <= NEAR for shot in kept)
    counts = {name: compare(kept, variant(Screen())) for name, variant in VARIANTS.items()}
    return FrameComparison(seed, len(kept), near, counts)


def run_study(
    chocolate: PortTarget,
    iwad: Wad,
    poses: int,
    seed: int,
    progress: Callable[[int], None] | None = None,
) -> Study:
    return Study(
        compare_with_port(chocolate, iwad, poses, seed, progress),
        tuple(screen_errors(width, height) for width, height in SCREENS),
        {
            distance: take_screenshots(chocolate, iwad, turning_in_place(distance, _TURN_STEPS))
            for distance in _TURN_DISTANCES
        },
    )
