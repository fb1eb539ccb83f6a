"""An endless supply of cases for a campaign, steered by what the engine says each one reached.

Hypothesis draws every case. Feedback only decides with which choices the backend begins: a scene
whose turn has come, or all the choices of a case that is to be varied.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count, cycle

from ticdiff.case import Case
from ticdiff.engine.observe.labels import reachable
from ticdiff.formats.dehacked import parse_dehacked
from ticdiff.formats.version import map_name
from ticdiff.formats.wad import Wad
from ticdiff.generate.backend import Choices, Example, Sampler
from ticdiff.generate.boom.options import option_labels
from ticdiff.generate.boom.patched_scenes import SHARING_PATCHES
from ticdiff.generate.features import parse_features
from ticdiff.generate.mutations import can_mutate
from ticdiff.generate.scenarios import Scenarios
from ticdiff.generate.scenes.scene import SceneKind
from ticdiff.generate.strategies import (
    draw_variation,
    favourites_at,
    scenes_at,
    steered_cases,
    steered_demos,
)

_DEMOS_PER_PATCH = 3
"""Other maps get one, but a port has to be started afresh for each patch."""
_MAPS_PER_PATCH = 8
"""For a patch that many maps can share."""
_SCENES_PER_UNDEFINED = 420
"""With the cases that are varied, one case in 500."""
_MUTATED_SHARE = 0.125
_MOST_AVOIDED = 0.75
"""A scene keeps the rest of its turns, since a new bug may come before a known deviation."""
_WARM_UP = 100
_TOURNAMENT = 12
_MOST_KEPT_FOR_CONTEXT = 1600
"""Beyond this many, a case is kept only for a label that is new in itself."""
_MOST_KEPT_FROM_BOOM = 4000

_DISAGREED = "barren"
"""The stored label of a case that did not agree, whose variations would mostly fail too."""
_OVERRUN = "rare:intercepts-overrun"
"""After this, play that goes on for long ends in a crash or a hang."""
_IN = " in "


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
        complevel: int | None = None,
    ) -> None:
        self._own = own
        self._scenarios = Scenarios(iwads, parse_features(features), patches, complevel)
        self._kinds = scenes_at(complevel)
        chosen = self._scenarios.features
        self.strategy = (
            steered_demos(own, chosen, complevel) if own else steered_cases(self._scenarios)
        )
        """It does not depend on the seed or on feedback, so any worker can shrink any case."""
        self.sampler = Sampler(self.strategy, seed, self._prefixes())
        self._hits: Counter[str] = Counter()
        self._parents: list[tuple[str, Choices]] = []
        """Each label, and the case that was the first to reach it."""
        self._learned = self._kept = 0
        self._last: Example[Case] | None = None
        self._played: Counter[SceneKind] = Counter()
        self._cut_short: Counter[SceneKind] = Counter()

    def draw(self) -> Case:
        self._last = self.sampler.draw()
        return self._last.value

    @property
    def choices(self) -> Choices:
        """What Hypothesis drew for the last case."""
        return self._last.choices if self._last else ()

    def note_ending(self, at_deviation: bool) -> None:
        """Whether a known deviation ended the last case's comparison. Such scenes become rarer."""
        if not self._own:
            kind = self._kinds[self.choices[0]]
            self._played[kind] += 1
            self._cut_short[kind] += at_deviation

    def _wasted_share(self, kind: SceneKind) -> float:
        cut_short = self._cut_short.get(kind)
        return min(cut_short / (self._played[kind] + 2), _MOST_AVOIDED) if cut_short else 0.0

    def describe(self, case: Case, reached: frozenset[str], fault: str = "") -> frozenset[str]:
        """The engine's labels for the last case, and most of them again with its circumstances.

        Learning from these keeps a far more varied set of cases than the engine's labels alone.
        `fault` is the signature of a case that did not agree.
        """
        if fault:
            rare = [label for label in reached if label.startswith("rare:")]
            return frozenset([_DISAGREED, *(it + _IN + _DISAGREED for it in (fault, *rare))])
        demo = case.demo
        mode = "solo" if len(demo.players) == 1 else f"netgame {demo.deathmatch}"
        game = f"{case.game_version} on {map_name(case.iwad, demo.episode, demo.map)[:2]}"
        kind = None if self._own else self._kinds[self.choices[0]]
        scene = getattr(kind, "__name__", "another map")
        labels = {*reached, f"skill {demo.skill}{_IN}{scene}"}
        for label in reached:
            if label.startswith(("rare:", "killed:", "action:")):
                labels.update(label + _IN + context for context in (mode, game, scene))
            elif label.startswith("line:"):
                labels.update(label + _IN + context for context in (mode, game))
            elif label.startswith(("weapon:", "sector:", "sector-bit:")):
                labels.add(label + _IN + scene)
        if "rare:exit" in reached or "rare:secret-exit" in reached:
            labels.add(f"exit{_IN}{demo.episode}.{demo.map}")
        if demo.boom:
            for label, is_changed in option_labels(demo.boom).items():
                labels.update((label, label + _IN + scene) if is_changed else (label,))
        elif case.deh and not self._own:
            changes = parse_dehacked(case.deh, "the generated patch")
            labels.update(f"{it.field}{_IN}{it.section} {it.number}" for it in changes)
        return frozenset(labels)

    def learn(self, case: Case, reached: frozenset[str], choices: Choices = ()) -> bool:
        """Take note of what a case reached. True if some of it is new, and the case worth keeping.

        Any case but the last can be varied only if it comes with its `choices`.
        """
        self._learned += 1
        if self._last and case is self._last.value:
            choices = self._last.choices
            if _DISAGREED in reached:
                self._abandon(self._last)
        new = [label for label in reached if label not in self._hits]
        self._hits.update(reached)
        plain = sorted(label for label in new if _IN not in label)
        most = _MOST_KEPT_FROM_BOOM if self._scenarios.complevel else _MOST_KEPT_FOR_CONTEXT
        if not (plain or (new and self._kept < most)):
            return False
        self._kept += 1
        own_map, prefix = bool(self._own), _varied(choices)
        if plain and choices and not reached & {_DISAGREED, _OVERRUN} and can_mutate(case, own_map):
            self._parents += [(label, prefix) for label in plain]
            features = self._scenarios.features
            self.sampler.shortcuts[prefix] = partial(draw_variation, case, features, own_map)
        return True

    def _abandon(self, example: Example[Case]) -> None:
        """Play no more cases from the same parent, or with the same patch."""
        self._parents = [it for it in self._parents if it[1] != example.prefix]
        alike = (_varied(example.choices), example.prefix if example.prefix[2:] else None)
        self.sampler.ahead = deque(it for it in self.sampler.ahead if it.prefix not in alike)

    def _prefixes(self) -> Iterator[Choices]:
        random, scenes = self.sampler.random, self._scenes()
        untriggered = _aims(self._scenarios.complevel)
        while True:
            if self._learned > _WARM_UP and self._parents and random.random() < _MUTATED_SHARE:
                # The case that first reached a label which few have reached since.
                entrants = random.choices(self._parents, k=_TOURNAMENT)
                yield min(entrants, key=lambda entrant: self._hits[entrant[0]])[1]
            elif self._own:
                yield ()
            else:
                untriggered = {it: n for it, n in untriggered.items() if it not in self._hits}
                yield self._kinds.index(next(scenes)), random.choice([*untriggered.values()])
                if (latest := self.sampler.latest) and _restarts_ports(latest.value):
                    is_shared = self._kinds[latest.choices[0]] in SHARING_PATCHES
                    repeats = _MAPS_PER_PATCH if is_shared else _DEMOS_PER_PATCH
                    yield from [_varied(latest.choices)] * (repeats - 1)

    def _scenes(self) -> Iterator[SceneKind]:
        """Each as often as its weight says and evenly spaced, so that none is long overdue."""
        random, weights = self.sampler.random, self._scenarios.weights
        rare = self._scenarios.undefined
        undefined = cycle(random.sample(rare, len(rare)))
        owed = {kind: random.random() for kind in weights}
        for number in count(1):
            if rare and number % _SCENES_PER_UNDEFINED == 0:
                yield next(undefined)
            withheld = 0.0
            for kind, weight in weights.items():
                less = weight * self._wasted_share(kind)
                owed[kind] += weight - less
                withheld += less
            chosen = max(owed, key=owed.__getitem__)
            owed[chosen] -= 1 - withheld
            yield chosen


def _aims(complevel: int | None) -> dict[str, int]:
    """The label that each favourite is after, and its place. That of the first is never reached."""
    aims = {
        f"action:A_{it}" if isinstance(it, str) else f"line:{it}": place
        for place, it in enumerate(favourites_at(complevel))
    }
    if not complevel:
        return aims
    known = reachable(complevel)
    return {label: place for label, place in aims.items() if not place or label in known}


def _restarts_ports(case: Case) -> bool:
    return bool(case.deh) or "UMAPINFO" in case.files[-1].index


def _varied(choices: Choices) -> Choices:
    return (*choices[:-1], True)
