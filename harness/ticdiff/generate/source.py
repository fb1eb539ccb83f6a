"""An endless supply of cases for a campaign, steered by what the engine says each one reached."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ticdiff.case import Case
from ticdiff.formats.dehacked import parse_dehacked
from ticdiff.formats.version import map_name
from ticdiff.formats.wad import Wad
from ticdiff.generate.catalog import LINE_SPECIALS
from ticdiff.generate.dice import Turns, seeded
from ticdiff.generate.fatal import MISTAKES
from ticdiff.generate.features import parse_features
from ticdiff.generate.mutate import LONGEST, mutate_inputs, mutate_map
from ticdiff.generate.own import own_stages
from ticdiff.generate.stage import Setting, Stage, draw_stage

_DEMOS_PER_PATCH = 3
"""Other maps get one, but a port has to be started afresh for each patch."""
_CASES_PER_MISTAKE = 500
_MUTATED_SHARE = 0.125
_WARM_UP = 100
_TOURNAMENT = 12
_MOST_KEPT_FOR_CONTEXT = 1600
"""Beyond this many, a case is kept only for a label that is new in itself."""

_BARREN = "barren"
"""Marks a case that did not agree. Its offspring would mostly fail in the same way."""
_WRECKED = "rare:intercepts-overrun"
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
    ) -> None:
        self.kept: list[Case] = []
        """The cases that were the first to reach something."""
        self._iwads = tuple(iwads)
        self._dice = seeded(seed)
        self._turns: Turns[Setting] = Turns(self._dice)
        self._features = parse_features(features)
        self._own = own_stages(own, self._features) if own else None
        self._patches = patches
        self._hits: Counter[str] = Counter()
        self._finders: list[tuple[str, Case]] = []
        self._drawn = self._learned = 0
        self._next_mistake = _CASES_PER_MISTAKE
        self._mistakes = self._dice.shuffled(MISTAKES)
        self._stages: list[Stage] = []
        self._last: Case | None = None
        self._origin: Stage | Case | None = None
        """The stage of the last case, or its parent."""

    def draw(self) -> Case:
        dice = self._dice
        self._drawn += 1
        warm = self._learned > _WARM_UP and self._finders
        if warm and not self._stages and dice.chance(_MUTATED_SHARE):
            self._origin = self._parent()
            mutate = mutate_map if not self._own and dice.chance(0.4) else mutate_inputs
            self._last = mutate(dice, Stage(self._origin, self._features))
        else:
            self._stages = self._stages or self._new_stages()
            self._origin = self._stages.pop()
            self._last = self._origin.play(dice)
        return self._last

    def describe(self, case: Case, reached: frozenset[str], fault: str = "") -> frozenset[str]:
        """The engine's labels for a case, and most of them again with the case's circumstances.

        Learning from these keeps a far more varied set of cases than the engine's labels alone.
        `fault` is the signature of a case that did not agree.
        """
        if fault:
            rare = [label for label in reached if label.startswith("rare:")]
            return frozenset([_BARREN, *(label + _IN + _BARREN for label in (fault, *rare))])
        demo = case.demo
        mode = "solo" if len(demo.players) == 1 else f"netgame {demo.deathmatch}"
        game = f"{case.game_version} on {map_name(case.iwad, demo.episode, demo.map)[:2]}"
        contexts = [mode, game]
        labels = {*reached}
        if case is self._last and isinstance(self._origin, Stage):
            contexts.append(self._origin.name)
            labels.add(f"skill {demo.skill}{_IN}{self._origin.name}")
        for label in reached:
            if label.startswith(("rare:", "killed:")):
                labels.update(label + _IN + context for context in contexts)
            elif label.startswith("line:"):
                labels.update(label + _IN + context for context in (mode, game))
            elif label.startswith(("weapon:", "sector:")):
                labels.add(label + _IN + contexts[-1])
        if "rare:exit" in reached or "rare:secret-exit" in reached:
            labels.add(f"exit{_IN}{demo.episode}.{demo.map}")
        if case.deh and not self._own:
            changes = parse_dehacked(case.deh, "the generated patch")
            labels.update(f"{it.field}{_IN}{it.section} {it.number}" for it in changes)
        return frozenset(labels)

    def learn(self, case: Case, reached: frozenset[str]) -> bool:
        """Take note of what a case reached. True if some of it is new, and the case is kept."""
        self._learned += 1
        barren = _BARREN in reached
        if barren and case is self._last:
            self._stages.clear()
            self._finders = [it for it in self._finders if it[1] is not self._origin]
        new = reached.difference(self._hits)
        self._hits.update(reached)
        plain = sorted(label for label in new if _IN not in label)
        if not (plain or (new and len(self.kept) < _MOST_KEPT_FOR_CONTEXT)):
            return False
        self.kept.append(case)
        if not barren and _WRECKED not in reached and self._can_mutate(case):
            self._finders += [(label, case) for label in plain]
        return True

    def _new_stages(self) -> list[Stage]:
        dice, features = self._dice, self._features
        if self._own:
            return [dice.pick(self._own)]
        if self._drawn >= self._next_mistake and features >= {"specials", "monsters", "weapons"}:
            self._next_mistake += _CASES_PER_MISTAKE
            self._mistakes.append(self._mistakes.pop(0))
            return [
                draw_stage(dice, self._iwads, features, patches=False, setting=self._mistakes[0])
            ]
        wanted = [special for special in LINE_SPECIALS if f"line:{special}" not in self._hits]
        stage = draw_stage(
            dice, self._iwads, features, patches=self._patches, wanted=wanted, turns=self._turns
        )
        return [stage] * (_DEMOS_PER_PATCH if stage.case.deh else 1)

    def _can_mutate(self, case: Case) -> bool:
        if case.demo.long_tics or not 0 < case.demo.tics <= LONGEST:
            return False
        if self._own:
            return True
        name = map_name(case.iwad, case.demo.episode, case.demo.map)
        return case.deh is None and len(case.files) == 1 and name in case.files[0].index

    def _parent(self) -> Case:
        """The case that first reached a label which few have reached since."""
        entrants = [self._dice.pick(self._finders) for _ in range(_TOURNAMENT)]
        return min(entrants, key=lambda entrant: self._hits[entrant[0]])[1]
