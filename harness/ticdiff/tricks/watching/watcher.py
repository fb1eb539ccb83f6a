"""The listener that runs every detector."""

from typing import final

from mypy_extensions import i64

from ticdiff.engine.fixed import Fixed
from ticdiff.engine.game import Game
from ticdiff.engine.level import Line
from ticdiff.engine.player import MAX_PLAYERS
from ticdiff.engine.thing import Thing
from ticdiff.engine.world import World
from ticdiff.tricks.watching import glides, speed
from ticdiff.tricks.watching.hits import ARCH_VILE_JUMP, BLAST_BOOST, TRICK_KINDS, Hits
from ticdiff.tricks.watching.monsters import BlindSpots, find_monster_door
from ticdiff.tricks.watching.strides import Stride, StrideRecorder, length, player_of, units
from ticdiff.tricks.watching.triggers import Bumps, find_line_skip


@final
class Push:
    """Momentum that damage has given a player."""

    def __init__(self, victim: Thing, inflictor: Thing, damage: i64, dx: Fixed, dy: Fixed) -> None:
        self.victim = victim
        self.inflictor = inflictor
        self.damage = damage
        self.dx = dx
        self.dy = dy


@final
class _Runner:
    """What the detectors remember of one player."""

    def __init__(self) -> None:
        self.flight = speed.Flight()
        self.bumps = Bumps()
        self.squeezing = False


@final
class Watcher(StrideRecorder):
    """Finds the tricks of one game. When it is over, they are labels in the game's log too."""

    def __init__(self, game: Game) -> None:
        super().__init__()
        self._game = game
        self.hits = Hits()
        self.history: list[Stride | Push] | None = None
        """Set it to a list, and the players' strides and pushes are added to it."""
        self._runners = [_Runner() for _ in range(MAX_PLAYERS)]
        self._push: Push | None = None
        self._blind_spots: BlindSpots | None = None

    def strode(self, stride: Stride) -> None:
        if self.history is not None:
            self.history.append(stride)
        if stride.body.health <= 0:
            return
        hits = self.hits
        runner = self._runners[stride.player]
        through_a_wall = False
        for jump in stride.attempts:
            if jump.made and (jump.dx or jump.dy):
                through_a_wall |= glides.find_void_glide(hits, stride, jump)
                glides.find_skip_glide(hits, stride, jump)
                runner.squeezing = glides.find_squeeze_glide(hits, stride, jump, runner.squeezing)
                find_line_skip(hits, stride, jump)
        speed.find_straferun(hits, stride)
        if not through_a_wall:
            speed.find_wallrun(hits, stride)
        speed.find_preserved_momentum(hits, stride)
        speed.find_elastic_collision(hits, stride)
        runner.flight.follow(hits, stride)
        runner.bumps.follow(hits, stride)

    def pushed(self, victim: Thing, inflictor: Thing, damage: i64, dx: Fixed, dy: Fixed) -> None:
        self._push = None
        if player_of(victim) >= 0:
            self._push = Push(victim, inflictor, damage, dx, dy)
            if self.history is not None:
                self.history.append(self._push)

    def blasted(self, victim: Thing, centre: Thing, source: Thing | None) -> None:
        push = self._push
        self._push = None
        if push is None or push.inflictor is not centre or push.victim is not victim:
            return
        if victim.health > 0:
            hit = self.hits.on_player(BLAST_BOOST, self._game.world, player_of(victim), victim)
            hit.involves(None, centre)
            hit.gain += length(push.dx, push.dy)
            hit.figure += float(push.damage)

    def tossed(self, victim: Thing, vile: Thing) -> None:
        if player_of(victim) >= 0 and victim.health > 0:
            hit = self.hits.on_player(ARCH_VILE_JUMP, self._game.world, player_of(victim), victim)
            hit.involves(None, vile)
            hit.gain = units(victim.momz)

    def triggering(self, world: World, line: Line, thing: Thing) -> None:
        if thing.player is None:
            find_monster_door(self.hits, world, line, thing)
        else:
            super().triggering(world, line, thing)

    def overlooked(self, world: World, monster: Thing, body: Thing) -> None:
        spots = self._blind_spots
        if spots is None or spots.world is not world:
            spots = self._blind_spots = BlindSpots(world)
        spots.examine(self.hits, monster, body)

    def finished(self) -> None:
        for runner in self._runners:
            runner.bumps.finish(self.hits)
        for hit in self.hits.counted:
            if hit.kind in TRICK_KINDS:
                self._game.session.log.reach("trick:" + hit.kind.name)
