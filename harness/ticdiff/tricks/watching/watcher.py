"""The listener that runs every trick detector on a game."""

from typing import NamedTuple, final

from mypy_extensions import i64

from ticdiff.engine.combat.damage import is_shielded
from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.game import Game
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.player import MAX_PLAYERS
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.world import World
from ticdiff.tricks.watching import glides, speed
from ticdiff.tricks.watching.detections import (
    ARCH_VILE_JUMP,
    BLAST_BOOST,
    TRICK_KINDS,
    Detection,
    Detections,
)
from ticdiff.tricks.watching.monsters import SleepingSergeants, find_monster_door
from ticdiff.tricks.watching.moves import MoveRecorder, PlayerMove, length, player_of, units
from ticdiff.tricks.watching.triggers import ItemBumps, find_line_skip


class Push(NamedTuple):
    """Momentum that damage has given a player."""

    victim: Thing
    inflictor: Thing
    damage: int
    dx: int
    dy: int


@final
class _PlayerWatch:
    """What the detectors remember of one player."""

    def __init__(self) -> None:
        self.air_control = speed.AirControl()
        self.bumps = ItemBumps()
        self.squeezing = False
        self.jump: Detection | None = None
        """An arch-vile's, until the player lands."""


@final
class Watcher(MoveRecorder):
    """Finds the tricks of one game. When it is over, they are labels in the game's log too."""

    def __init__(self, game: Game) -> None:
        super().__init__()
        self._game = game
        self.detections = Detections()
        self.history: list[PlayerMove | Push] | None = None
        """Set it to a list, and the players' moves and pushes are added to it."""
        self._players = [_PlayerWatch() for _ in range(MAX_PLAYERS)]
        self._push: Push | None = None
        self._sergeants: SleepingSergeants | None = None

    def moved(self, move: PlayerMove) -> None:
        if self.history is not None:
            self.history.append(move)
        if move.body.health <= 0:
            return
        detections = self.detections
        watch = self._players[move.player]
        if watch.jump is not None and not move.airborne and move.body.momz <= 0:
            watch.jump.figure = units(move.z) - watch.jump.z
            watch.jump = None
        through_a_wall = False
        for jump in move.attempts:
            if jump.made and (jump.dx or jump.dy):
                through_a_wall |= glides.find_void_glide(detections, move, jump)
                glides.find_skip_glide(detections, move, jump)
                watch.squeezing = glides.find_squeeze_glide(detections, move, jump, watch.squeezing)
                find_line_skip(detections, move, jump)
        speed.find_straferun(detections, move)
        if not through_a_wall:
            speed.find_wallrun(detections, move)
        speed.find_preserved_momentum(detections, move)
        speed.find_elastic_collision(detections, move)
        watch.air_control.follow(detections, move)
        watch.bumps.follow(detections, move)

    def pushed(self, victim: Thing, inflictor: Thing, damage: i64, dx: Fixed, dy: Fixed) -> None:
        self._push = None
        if player_of(victim) >= 0:
            self._push = Push(
                victim, inflictor, 0 if is_shielded(victim, damage) else damage, dx, dy
            )
            if self.history is not None:
                self.history.append(self._push)

    def blasted(self, victim: Thing, centre: Thing, source: Thing | None) -> None:
        push = self._push
        self._push = None
        if push is None or push.inflictor is not centre or push.victim is not victim:
            return
        if victim.health > 0:
            detection = self.detections.on_player(BLAST_BOOST, self._game.world, victim, centre)
            detection.gain += length(push.dx, push.dy)
            detection.figure += float(push.damage)
            detection.ahead += speed.added_by(victim, push.dx, push.dy)

    def tossed(self, victim: Thing, vile: Thing) -> None:
        if player_of(victim) >= 0 and victim.health > 0:
            detection = self.detections.on_player(ARCH_VILE_JUMP, self._game.world, victim, vile)
            detection.gain = units(victim.momz)
            self._players[player_of(victim)].jump = detection

    def triggering(self, world: World, line: Line, thing: Thing) -> None:
        if thing.player is None:
            find_monster_door(self.detections, world, line, thing)
        else:
            super().triggering(world, line, thing)

    def overlooked(self, world: World, monster: Thing, body: Thing) -> None:
        sergeants = self._sergeants
        if sergeants is None or sergeants.world is not world:
            sergeants = self._sergeants = SleepingSergeants(world)
        sergeants.examine(self.detections, monster, body)

    def finished(self) -> None:
        for watch in self._players:
            watch.bumps.finish(self.detections)
        for detection in self.detections.counted:
            if detection.kind in TRICK_KINDS:
                self._game.session.log.reach("trick:" + detection.kind.name)
