"""The stretch of a demo that is being changed, and playing one tic of it with another ticcmd."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from ticdiff.case import Case
from ticdiff.engine.core import recorder
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.fixed import UNIT
from ticdiff.engine.observe.digests import FlatsDigest, sectors_digest, things_digest
from ticdiff.engine.observe.game_log import PLAYER, GameLog
from ticdiff.engine.observe.rows import player_row
from ticdiff.engine.observe.snapshot import GameState, Snapshots
from ticdiff.engine.state.player import ALIVE, REBORN
from ticdiff.formats.demo import Ticcmd, pack_ticcmds
from ticdiff.formats.trace import COLUMNS, DIGESTS
from ticdiff.models.keyboard import SLOW_TURN_TICS
from ticdiff.runs.solve.choices import Choices, Device, KeyState, choices_for
from ticdiff.runs.solve.goal import DAMAGE, POSSESSIONS, SOONEST, SPEED, Goal, unit_of
from ticdiff.runs.solve.ranges import InputRange
from ticdiff.targets.engine_setup import new_game
from ticdiff.tricks.glide_gaps import PLAYER_WIDTH, GlideGap
from ticdiff.tricks.watching.obstacles import ledge_at

LONGEST_SQUEEZE = 256

_TRIGGERS = recorder.USE | recorder.CROSS | recorder.SHOOT
_EFFECTS = recorder.START | recorder.TELEPORT | recorder.EXIT | recorder.PICKUP
_PLACES = {name: place for place, name in enumerate(COLUMNS)}


class Deed(NamedTuple):
    """Something that the player did which the rest of a route may depend on."""

    effect: tuple[str, int]
    """A game log's event and the number of its subject."""
    trigger: str = ""
    line: int = -1


class Passage(NamedTuple):
    """A gap, and the direction in which it is to be passed."""

    gap: GlideGap
    way: complex

    @property
    def middle(self) -> complex:
        return complex(*self.gap.middle)

    def seen_from(self, place: complex) -> complex:
        """How far a place is past the middle, and as the imaginary part how far to its left."""
        return (place - self.middle) / self.way


class Rating(NamedTuple):
    """Of meeting the goal. Lower is better."""

    value: int
    """Of the goal's best value, unless that is the soonest tic."""
    time: int
    """On the level's clock."""
    tic: int


class Solution(NamedTuple):
    """Inputs from the stretch's first tic on. Those after the stretch may lead on to the goal."""

    score: Rating
    ticcmds: tuple[Ticcmd, ...]


@dataclass(frozen=True)
class Problem:
    """All that a worker needs."""

    case: Case
    player: int
    first: int
    last: int
    goal: Goal
    device: Device
    ranges: dict[int, InputRange]
    start: GameState
    """After the tic before the first."""
    passage: Passage | None = None
    secret_exit: bool | None = None
    """Which exit is wanted, if the demo takes one."""
    known_events: frozenset[str] = frozenset()
    """The undefined behaviour that the demo has anyway. A port may differ after any other."""


@dataclass(slots=True)
class SearchNode:
    """The player after some inputs. Places and speeds are in map units, with y imaginary."""

    tic: int
    before: "SearchNode | None"
    ticcmd: Ticcmd
    keys: KeyState
    place: complex = 0
    momentum: complex = 0
    z: int = 0
    angle: int = 0
    is_alive: bool = True
    is_last: bool = False
    """The level is over, or the goal is out of reach."""
    triggered: frozenset[int] = frozenset()
    deeds: tuple[Deed, ...] = ()
    has_passed: bool = False
    score: Rating | None = None
    """None unless it meets the goal."""
    shortfall: float = 0
    """From the conditions and the best value that do not concern its place."""
    state: GameState | None = field(default=None, repr=False)

    def ticcmds(self) -> tuple[Ticcmd, ...]:
        ticcmds, node = [], self
        while node.before:
            ticcmds.append(node.ticcmd)
            node = node.before
        return tuple(reversed(ticcmds))


class Stretch:
    """A game that is put back again and again."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.tried = 0
        self.game = new_game(problem.case)
        self.game.start()
        self.snapshots = Snapshots(self.game)
        demo, columns = problem.case.demo, problem.goal.columns
        self._seat = demo.players.index(problem.player)
        self._player = self.game.session.players[self._seat]
        self._played = list(demo.ticcmds())
        self._seats = len(demo.players)
        self._has_digests = not columns.isdisjoint(DIGESTS)
        self._columns = columns
        self.snapshots.restore(problem.start)
        self._log = GameLog(self.game, _TRIGGERS | _EFFECTS | recorder.DAMAGE * (DAMAGE in columns))
        self.course: list[SearchNode] = []
        """The demo's own nodes, from the tic before the first, once `play_demo` has been called."""

    def played(self, tic: int) -> list[Ticcmd]:
        """Every player's ticcmd in the demo. After its end they stand still."""
        ticcmds = self._played[(tic - 1) * self._seats : tic * self._seats]
        return ticcmds or [Ticcmd()] * self._seats

    def own(self, tic: int) -> Ticcmd:
        return self.played(tic)[self._seat]

    def choices(self, node: SearchNode) -> Choices:
        """For the tic after a node."""
        problem = self.problem
        limits = problem.ranges.get(node.tic + 1)
        return choices_for(limits, problem.device, node.keys, problem.case.demo.long_tics)

    def root(self) -> SearchNode:
        """Go back to the start."""
        self.snapshots.restore(self.problem.start)
        before = range(self.problem.first - 1, 0, -1)[:SLOW_TURN_TICS]
        turning = len(list(takewhile(lambda tic: self.own(tic).turn, before)))
        keys = turning if self.problem.device is Device.KEYBOARD else 0, 0
        node = SearchNode(self.problem.first - 1, None, Ticcmd(), keys, state=self.problem.start)
        self._read_body(node)
        return node

    def play_demo(self, last_tic: int) -> None:
        self.course = [node := self.root()]
        while node.tic < last_tic and not node.is_last:
            self.course.append(node := self.play(node, self.own(node.tic + 1)))

    def go_to(self, node: SearchNode) -> None:
        assert node.state is not None
        self.snapshots.restore(node.state)

    def play(self, node: SearchNode, ticcmd: Ticcmd, others_of: int | None = None) -> SearchNode:
        """The game must be at the node. The other players do as on the tic `others_of`, or this."""
        self.tried += 1
        game, problem = self.game, self.problem
        child = SearchNode(
            node.tic + 1, node, ticcmd, self.choices(node).keys_after(ticcmd, node.keys)
        )
        ticcmds = self.played(others_of or child.tic)
        ticcmds[self._seat] = ticcmd
        try:
            game.run(pack_ticcmds(ticcmds, long_tics=True))
        except VanillaAbortError:
            self._log.take_rows()
            child.is_last = True
            return child
        self._read_body(child)
        damage = self._read_log(node, child)
        child.has_passed = node.has_passed or self._passes(child)
        is_sound = problem.known_events.issuperset(game.session.log.events)
        is_possible = is_sound and problem.goal.skipped.isdisjoint(child.triggered)
        restarts = self._player.state == REBORN and not game.session.options.netgame
        child.is_last = game.world.exited or restarts or not is_possible
        if is_possible and not restarts:
            self._judge(child, damage)
        return child

    @cached_property
    def end(self) -> SearchNode | None:
        """The demo's own node on the stretch's last tic, if its goal comes later."""
        at = self.problem.last + 1 - self.problem.first
        goes_on = self.problem.goal.best == SOONEST and any(
            it.score for it in self.course[at + 1 :]
        )
        return self.course[at] if goes_on else None

    def play_on(self, node: SearchNode, best: Solution, astray: float = math.inf) -> Solution:
        """The better of `best` and a node that the inputs after the stretch follow.

        It is given up once it is `astray` from all that is left of the demo's way.
        """
        ticcmds = node.ticcmds()
        later = self.course[self.problem.last + 2 - self.problem.first :]
        for at, played in enumerate(later):
            if node.is_last or node.tic + 1 >= best.score.tic:
                break
            node = self.play(node, played.ticcmd, played.tic)
            if node.score:
                return min(best, Solution(node.score, ticcmds), key=lambda it: it.score)
            if all(abs(node.place - it.place) > astray for it in later[at:]):
                break
        return best

    def _read_body(self, node: SearchNode) -> None:
        body = self._player.body
        node.place, node.z, node.angle = complex(body.x / UNIT, body.y / UNIT), body.z, body.angle
        node.momentum = complex(body.momx / UNIT, body.momy / UNIT)
        node.is_alive = self._player.state == ALIVE

    def _read_log(self, node: SearchNode, child: SearchNode) -> int:
        """Note what the player has set off, and give the damage that they have done to others."""
        child.triggered, trigger, damage = node.triggered, ("", -1), 0
        for entry in self._log.take():
            if (entry.actor, entry.actor_number) != (PLAYER, self.problem.player):
                continue
            if entry.subject == "line":
                trigger = entry.event, entry.subject_number
                child.triggered |= {entry.subject_number}
            elif entry.event == "damage":
                damage += entry.amount if entry.subject != PLAYER else 0
            elif entry.event != "pickup":
                child.deeds += (Deed((entry.event, entry.subject_number), *trigger),)
            elif POSSESSIONS.get(entry.subject, ("",))[0] == "keys":
                child.deeds += (Deed((entry.event, entry.subject_number)),)
        return damage

    def _passes(self, node: SearchNode) -> bool:
        """Whether the player has just come out on the far side of the goal's gap."""
        passage = self.problem.passage
        if passage is None:
            return False
        seen, body = passage.seen_from(node.place), self._player.body
        if not (0 if passage.gap.is_diagonal else PLAYER_WIDTH / 2) < seen.real < LONGEST_SQUEEZE:
            return False
        sides = (node.place + passage.way * side for side in (1j, -1j))
        places = ((round(it.real * UNIT), round(it.imag * UNIT)) for it in sides)
        if all(ledge_at(self.game.world, body, x, y, body.z) for x, y in places):
            return False
        earlier: SearchNode | None = node
        while earlier and seen.real > 0 and abs(seen.imag) <= PLAYER_WIDTH / 2:
            earlier = earlier.before
            seen = passage.seen_from(earlier.place) if earlier else seen
        return seen.real <= 0 and abs(seen.imag) <= PLAYER_WIDTH / 2

    def _judge(self, node: SearchNode, damage: int) -> None:
        problem, world = self.problem, self.game.world
        goal, values = problem.goal, self._values(node, damage)
        is_met = goal.triggered <= node.triggered and (node.has_passed or not problem.passage)
        if goal.exit:
            is_met = is_met and world.exited and problem.secret_exit in (None, world.exit_is_secret)
        for condition in goal.conditions:
            shortfall = condition.shortfall(values[condition.column])
            is_met = is_met and not shortfall
            node.shortfall += 0 if condition.column in ("x", "y", "tic") else shortfall
        value = goal.best.score(values[goal.best.column]) if goal.best else 0
        if goal.best and goal.best.column not in ("x", "y", "tic"):
            node.shortfall += value / unit_of(goal.best.column)
        if is_met:
            node.score = Rating(0 if goal.best == SOONEST else value, world.time, node.tic)

    def _values(self, node: SearchNode, damage: int) -> dict[str, int]:
        world, digests = self.game.world, (0, 0, 0)
        if self._has_digests:
            flats = FlatsDigest().of(world.level.sectors)
            digests = things_digest(world), sectors_digest(world), flats
        row = player_row(self.game, self._player, *digests)
        derived = {SPEED: math.floor(abs(node.momentum) * UNIT), DAMAGE: damage}
        return {it: derived[it] if it in derived else row[_PLACES[it]] for it in self._columns}
