"""Trying every sequence that the ranges allow, but going on only once from equal states."""

import math
from collections.abc import Callable, Iterator
from itertools import count

from ticdiff.engine.observe.snapshot import state_hash
from ticdiff.formats.demo import Ticcmd
from ticdiff.runs.solve.goal import SOONEST
from ticdiff.runs.solve.stretch import Problem, SearchNode, Solution, Stretch

_LEAST_PER_SHARE = 8
_MOST_REMEMBERED = 3_000_000


def volume(problem: Problem) -> float:
    """How many sequences there are, at most."""
    if not problem.ranges:
        return math.inf
    return math.prod(len(values) for limits in problem.ranges.values() for values in limits)


class BruteForce:
    """One of `shares` parts, which are dealt out on the first tic with enough nodes."""

    def __init__(self, stretch: Stretch, share: int, shares: int, best: Solution | None) -> None:
        self.best = best
        self._stretch, self._problem = stretch, stretch.problem
        self._share, self._shares = share, shares
        self._seen: set[int] = set()
        self._dealt = count()
        self._dealing_tic, nodes = self._problem.last, 1
        for tic, limits in self._problem.ranges.items():
            nodes *= math.prod(map(len, limits))
            if nodes >= _LEAST_PER_SHARE * shares:
                self._dealing_tic = tic
                break

    def run(self, is_over: Callable[[], bool]) -> bool:
        """False if it was cut short."""
        stretch, goal = self._stretch, self._problem.goal
        path = [self._branches(stretch.root())]
        while path:
            node, ticcmds = path[-1]
            if is_over() or (self.best and not goal.best):
                return False
            if (ticcmd := next(ticcmds, None)) is None:
                path.pop()
            elif (
                node.tic + 1 != self._dealing_tic or next(self._dealt) % self._shares == self._share
            ):
                stretch.go_to(node)
                child = stretch.play(node, ticcmd)
                if child.score and (self.best is None or child.score < self.best.score):
                    self.best = Solution(child.score, child.ticcmds())
                if self._goes_on(child):
                    path.append(self._branches(child))
        return True

    def _branches(self, node: SearchNode) -> tuple[SearchNode, Iterator[Ticcmd]]:
        return node, self._stretch.choices(node).every(self._stretch.own(node.tic + 1))

    def _goes_on(self, node: SearchNode) -> bool:
        stretch, best = self._stretch, self.best
        if node.is_last:
            return False
        if node.tic == self._problem.last:
            self.best = stretch.play_on(node, best) if best and stretch.end else best
            return False
        is_too_late = best and self._problem.goal.best == SOONEST and node.tic + 1 >= best.score.tic
        # Before the deal, every share must walk the same nodes.
        if is_too_late and node.tic >= self._dealing_tic:
            return False
        node.state = stretch.snapshots.save()
        key = hash((state_hash(node.state), node.keys, node.triggered, node.has_passed))
        if key in self._seen:
            return False
        if len(self._seen) < _MOST_REMEMBERED or node.tic < self._dealing_tic:
            self._seen.add(key)
        return True
