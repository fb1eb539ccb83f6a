"""One level in play: its thinkers, and the subsystems that act on them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Final, cast, final

from mypy_extensions import i64

from ticdiff.engine.combat import damage, missiles
from ticdiff.engine.core import flags, recorder, states
from ticdiff.engine.core.definitions import State
from ticdiff.engine.core.fixed import INT_MAX, INT_MIN, Fixed, wrap
from ticdiff.engine.core.nested_actions import ACTIONS_PER_STACK, run_on_new_stack
from ticdiff.engine.core.options import NIGHTMARE
from ticdiff.engine.map.geometry import Geometry
from ticdiff.engine.monsters import chase, targeting
from ticdiff.engine.monsters.bosses import IconOfSin
from ticdiff.engine.physics.motion import Motion
from ticdiff.engine.players.controls import run_player
from ticdiff.engine.session import Session
from ticdiff.engine.specials.active_movers import ActiveSpecials
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Level, Line, SectorThinker
from ticdiff.engine.state.player import MAX_PLAYERS
from ticdiff.engine.state.spawn_order import Numbering
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.state.thinker import Thinker
from ticdiff.engine.state.thinker_list import ThinkerList
from ticdiff.formats.level import MapThing

if TYPE_CHECKING:
    from ticdiff.engine.rules.boom.level import BoomLevel

# A call through a variable goes by way of Python's conventions, so the commonest two are direct.
_LOOK: Final[object] = targeting.look
_CHASE: Final[object] = chase.chase


@final
class World:
    """A level's state. It starts empty; spawns/ fills it."""

    boom: BoomLevel
    """Only from Boom on."""

    def __init__(
        self, session: Session, geometry: Geometry, motion: Callable[[World], Motion]
    ) -> None:
        self.time: i64 = 0
        """Tics played on this level, pauses left out (leveltime)."""
        self.exited = False
        self.exit_is_secret = False
        self.total_kills: i64 = 0
        self.total_items: i64 = 0
        self.total_secrets: i64 = 0
        self.things_numbered: i64 = 0
        self.deathmatch_starts: list[MapThing] = []
        self.bodies: list[Thing] = []
        """The corpses of reborn players, oldest first (bodyque)."""
        self.thinkers = ThinkerList(session.options.respawn)
        self.nested_actions: i64 = 0

        self.session = session
        self.map: Final = session.map
        self.options = session.options
        self.monsters_respawn = session.options.respawn
        self.rules = session.rules
        self.definitions = session.definitions
        self.players = session.players
        self.opening = session.opening
        self.rng = session.rng
        self.log = session.log
        self.listener = session.listener

        self.level = Level(geometry, session.sky_flat)
        self.blockmap = self.rules.new_blockmap(self)
        self.memory = self.rules.new_memory(self)
        self.sight = self.rules.new_sight(self)
        self.icon = IconOfSin()
        self.active = ActiveSpecials()
        self.numbering = Numbering(self)
        self.collision = self.rules.new_collision(self)
        self.hitscan = self.rules.new_hitscan(self)
        self.blasts = self.rules.new_blasts(self)
        self.respawner = self.rules.new_respawner(self)
        self.motion = self.rules.new_motion(self, motion)
        self.rules.prepare(self)

    def archive(self, archive: Archive) -> None:
        if archive.restoring:
            # An abort may have cut a tic short.
            self.nested_actions = 0
            self.numbering.forget_tic()
        self.thinkers.archive(archive)
        self.time = archive.number(self.time)
        self.total_kills = archive.number(self.total_kills)
        self.total_items = archive.number(self.total_items)
        self.total_secrets = archive.number(self.total_secrets)
        self.things_numbered = archive.number(self.things_numbered)
        self.exited = archive.flag(self.exited)
        self.exit_is_secret = archive.flag(self.exit_is_secret)
        self.deathmatch_starts = list(archive.value(tuple(self.deathmatch_starts)))
        self.bodies = archive.links(self.bodies)
        self.level.archive(archive)
        self.blockmap.archive(archive)
        self.memory.archive(archive)
        self.icon.archive(archive)
        self.active.archive(archive)
        self.respawner.archive(archive)
        self.rules.archive_level(archive, self)

    def tick(self) -> None:
        """P_Ticker."""
        for player in self.players:
            self.log.turn_of(player.thing)
            self.thinkers.wake(player.body)
            run_player(self, player)
        self._run_thinkers()
        self.log.turn_of(None)
        self.respawner.return_item()
        for player in self.players:
            body = player.body
            if body.garbage:
                self.numbering.undefined("overwritten-thing", "a player's body is freed", [body])
        self.time += 1

    def _run_thinkers(self) -> None:
        """P_RunThinkers."""
        thinkers, follows_turns = self.thinkers, self.log.follows_turns()
        while (thinker := thinkers.next_due()) is not None:
            if thinker.removed:
                thinkers.drop(thinker)
                self.memory.free(thinker)
                continue
            if follows_turns:
                self.log.turn_of(thinker.sector if isinstance(thinker, SectorThinker) else thinker)
            if isinstance(thinker, Thing):
                self.rules.take_turn(self, thinker)
            else:
                thinker.think(self)

    def add(self, thinker: Thinker) -> Thinker:
        """P_AddThinker. What is added may be an old object that has become the new thing."""
        thinker = self.memory.allocate(thinker)
        self.thinkers.add(thinker)
        return thinker

    def things(self) -> list[Thing]:
        """Every thing that has not been removed, oldest first."""
        return [it for it in self.thinkers.all if isinstance(it, Thing) and not it.removed]

    def spawn(self, kind: i64, x: Fixed, y: Fixed, z: Fixed) -> Thing:
        """P_SpawnMobj. The first state's action is not run."""
        x = wrap(x)
        y = wrap(y)
        info = self.definitions.things[kind]
        thing = Thing(self.level.sector_at(x, y), info, self.definitions.state(info.spawn_state))
        thing.x = x
        thing.y = y
        thing.z = z = wrap(z)
        # These two heights are vanilla's way to ask for the floor and the ceiling.
        if z == INT_MIN:
            thing.z = thing.floor_z
        elif z == INT_MAX:
            thing.z = wrap(thing.ceiling_z - info.height)
        if self.options.skill != NIGHTMARE:
            thing.reaction_time = info.reaction_time
        thing = cast(Thing, self.add(thing))
        self.rules.enter(self, thing)
        self.log.record(recorder.SPAWN, None, thing)
        if self.rules.has_eyes(thing):
            thing.last_look = self.rng.draw_for(thing, "P_SpawnMobj") % MAX_PLAYERS
        self.blockmap.link(thing)
        self.numbering.has_new_things = True
        self.log.step("P_SpawnMobj", thing)
        return thing

    def spawn_on_floor(self, kind: i64, x: Fixed, y: Fixed) -> Thing:
        return self.spawn(kind, x, y, INT_MIN)

    def remove(self, thing: Thing) -> None:
        """P_RemoveMobj. The thing stays in the list until its next turn."""
        self.log.step("P_RemoveMobj", thing)
        self.log.record(recorder.REMOVE, None, thing)
        if thing.player is not None:
            self.log.step(f"removing the body of player {thing.player.number}", thing)
        if thing.flags & flags.ITEM:
            self.respawner.remember_item(thing)
        if thing.removed:
            self.memory.unlink_again(thing)
        self.blockmap.unlink(thing)
        self.thinkers.wake(thing)
        thing.removed = True
        self.rules.leave(self, thing)

    def follow(self, thing: Thing, parts: i64, reader: Thing) -> Thing:
        """Go along a pointer that may be stale, for `reader` to act on some parts of the thing."""
        if thing.garbage & parts:
            detail = f"a {reader.info.name} reads a freed {thing.info.name}"
            self.numbering.undefined("overwritten-thing", detail, [reader])
        return thing

    def write_to(self, thing: Thing) -> Thing:
        """Go along a pointer that may be stale, to write to whatever lies there now."""
        if thing.garbage:
            self.log.undefined("overwritten-thing", f"a freed {thing.info.name} is written to")
        return thing

    def set_state(self, thing: Thing, number: i64) -> None:
        """Enter a state and run its action, and so on while states last 0 tics (P_SetMobjState)."""
        self.log.step("P_SetMobjState", thing)
        self.thinkers.wake(thing)
        if (instant := self.enter_state(thing, number)) is not None:
            self.rules.pass_instant_states(self, thing, number, instant.next)

    def enter_state(self, thing: Thing, number: i64) -> State | None:
        """One state alone. It is given back if no time is to be spent in it."""
        if number == states.NONE:
            thing.state = self.definitions.states[states.NONE]
            self.remove(thing)
            return None
        state = self.definitions.state(number)
        thing.state = state
        thing.tics = state.tics
        if (action := self.session.actions[number]) is not None:
            self.log.step(state.action, thing)
            if (keeper := self.log.recorder) is None:
                self._act(action, thing)
            else:
                outer, keeper.acting = keeper.acting, thing
                self._act(action, thing)
                keeper.acting = outer
        return None if thing.tics else state

    def _act(self, action: Callable[[World, Thing], object], thing: Thing) -> None:
        self.nested_actions += 1
        if self.nested_actions % ACTIONS_PER_STACK == 0:
            run_on_new_stack(self.nested_actions, partial(action, self, thing))
        elif action is _CHASE:
            chase.chase(self, thing)
        elif action is _LOOK:
            targeting.look(self, thing)
        else:
            self.rules.act(self, action, thing)
        self.nested_actions -= 1

    def exit(self, secret: bool = False) -> None:
        """End the level after this tic (G_ExitLevel, G_SecretExitLevel)."""
        self.log.step("G_ExitLevel")
        has_secret_level = self.session.resources.holder("MAP31") is not None
        self.exited = True
        self.exit_is_secret = secret and (has_secret_level or not self.options.commercial)
        self.log.record(recorder.EXIT, None, None, 0, "secret" if self.exit_is_secret else "")

    # Doom's calls go round in a circle. By these, a folder reaches one that it may not import.

    def hurt(self, victim: Thing, inflictor: Thing, source: Thing | None, amount: i64) -> None:
        damage.hurt(self, victim, inflictor, source, amount)

    def explode(self, missile: Thing) -> None:
        missiles.explode(self, missile)

    def cross_line(self, line: Line, thing: Thing, from_behind: bool) -> None:
        self.rules.cross_line(self, line, thing, from_behind)

    def shoot_line(self, line: Line, shooter: Thing) -> None:
        self.rules.shoot_line(self, line, shooter)

    def make_noise(self, maker: Thing) -> None:
        targeting.make_noise(self, maker)
