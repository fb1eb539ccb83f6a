"""An endless supply of cases for a campaign, steered by what the engine says each one reached."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ticdiff.case import Case
from ticdiff.formats.wad import Wad
from ticdiff.generate.blueprint import map_name
from ticdiff.generate.dice import seeded
from ticdiff.generate.features import parse_features
from ticdiff.generate.mutate import mutate_inputs, mutate_map
from ticdiff.generate.stage import Stage, draw_stage, own_stages

MOST_KEPT = 2000
_DEMOS_PER_MAP = 2
_DEMOS_PER_PATCH = 4
"""More, because a port has to be started afresh for each patch."""
_MUTATED_SHARE = 0.25
_WARM_UP = 100
_TOURNAMENT = 12


class CaseSource:
    """Draws cases; the same ones for the same seed and the same feedback.

    The first of `iwads` is the main one. With `own`, the cases are new inputs on that case's maps.
    """

    def __init__(
        self,
        iwads: Sequence[Wad],
        seed: int,
        features: Iterable[str] | None = None,
        *,
        own: Case | None = None,
        patches: bool = True,
    ) -> None:
        self.kept: list[Case] = []
        """The cases that were the first to reach something."""
        self._iwads = tuple(iwads)
        self._dice = seeded(seed)
        self._features = parse_features(features)
        self._own = own_stages(own, self._features) if own else None
        self._patches = patches
        self._stages: list[Stage] = []
        self._learned = 0
        self._hits: Counter[str] = Counter()
        self._finders: list[tuple[str, Case]] = []

    def draw(self) -> Case:
        dice = self._dice
        if not self._stages:
            if self._learned > _WARM_UP and self._finders and dice.chance(_MUTATED_SHARE):
                return self._mutant()
            if self._own:
                return dice.pick(self._own).play(dice)
            stage = draw_stage(dice, self._iwads, self._features, patches=self._patches)
            self._stages = [stage] * (_DEMOS_PER_PATCH if stage.case.deh else _DEMOS_PER_MAP)
        return self._stages.pop().play(dice)

    def learn(self, case: Case, reached: frozenset[str]) -> bool:
        """Take note of what a case reached. True if some of it is new, and the case is kept.

        Give no labels for a case that is not worth building on, such as one that is undefined.
        """
        self._learned += 1
        new = sorted(reached.difference(self._hits))
        self._hits.update(reached)
        if not new or len(self.kept) >= MOST_KEPT:
            return False
        self.kept.append(case)
        if self._can_mutate(case):
            self._finders += [(label, case) for label in new]
        return True

    def _can_mutate(self, case: Case) -> bool:
        if case.demo.long_tics or not case.demo.tics:
            return False
        if self._own:
            return True
        name = map_name(case.iwad, case.demo.episode, case.demo.map)
        return case.deh is None and len(case.files) == 1 and name in case.files[0].index

    def _mutant(self) -> Case:
        """A variation on the case that first reached a label which few have reached since."""
        dice = self._dice
        entrants = [dice.pick(self._finders) for _ in range(_TOURNAMENT)]
        _, parent = min(entrants, key=lambda entrant: self._hits[entrant[0]])
        stage = Stage(parent, self._features)
        if not self._own and dice.chance(0.4):
            return mutate_map(dice, stage)
        return mutate_inputs(dice, stage)
