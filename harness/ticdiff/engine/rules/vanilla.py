"""Doom 1.9's rules: each decision that another version, a repair or a later game makes otherwise.

The engine asks `world.rules` at each of these points, and never which version or repair is played.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from mypy_extensions import i64, mypyc_attr

from ticdiff.engine.combat import damage, weapon_actions
from ticdiff.engine.combat.blast import Blasts
from ticdiff.engine.combat.hitscan import MELEE_RANGE, Hitscan
from ticdiff.engine.combat.weapon_states import WEAPON_BOTTOM
from ticdiff.engine.core import flags, kinds, sound_checks, states, weapons
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.angles import ANGLE_90, Angle
from ticdiff.engine.core.definitions import Definitions, WeaponInfo
from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.core.patching import definitions_for
from ticdiff.engine.core.rng import Rng
from ticdiff.engine.dos.emulation import DosMemory
from ticdiff.engine.dos.unemulated_memory import Memory
from ticdiff.engine.monsters import attacks, chase, targeting
from ticdiff.engine.physics.collision import Collision
from ticdiff.engine.physics.motion import HALF_MAX_MOVE, Motion, absorb_fall, bounce_soul
from ticdiff.engine.physics.rays import intercept_fraction
from ticdiff.engine.physics.sight import Sight
from ticdiff.engine.physics.sliding import slide
from ticdiff.engine.players import controls, pickups
from ticdiff.engine.rules.actions import THING_ACTIONS, WEAPON_ACTIONS
from ticdiff.engine.spawns import map_things, player_starts
from ticdiff.engine.spawns.respawning import Respawner
from ticdiff.engine.specials import sector_types, triggers
from ticdiff.engine.specials.line_types import SPECIALS, Special, Trigger
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.blockmap import Blockmap
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.player import Player
from ticdiff.engine.state.thing import Thing
from ticdiff.formats import required_lumps
from ticdiff.formats.dehacked import Change
from ticdiff.formats.demo import Demo
from ticdiff.formats.level import MapThing
from ticdiff.formats.resources import Resources
from ticdiff.formats.version import GameVersion, first_level, game_mode

if TYPE_CHECKING:
    from ticdiff.engine.session import Session
    from ticdiff.engine.world import World


@mypyc_attr(allow_interpreted_subclasses=True)
class VanillaRules:
    """A rule set. It keeps nothing of a game, so snapshots leave it out."""

    def __init__(self) -> None:
        self.thing_actions = THING_ACTIONS
        self.weapon_actions = WEAPON_ACTIONS
        self.vulnerable: i64 = flags.SHOOTABLE
        """A thing with one of these flags can be hurt."""
        self.weapon_start: Fixed = WEAPON_BOTTOM
        self.lasting_special_bits: i64 = 0
        """Those of a sector's special that are left when a light starts there."""
        self.has_limits = True
        """Whether the game stops at a full list, an unknown number or a missing lump."""

    # A game, and the parts of a level.

    def definitions(
        self, changes: tuple[Change, ...], patches: tuple[bytes, ...], is_fast: bool
    ) -> Definitions:
        return definitions_for(changes, is_fast)

    def first_level(self, wads: Resources, version: GameVersion, header: Demo) -> tuple[int, int]:
        return first_level(game_mode(wads.iwad, version), version, header.episode, header.map)

    def new_rng(self, session: Session, header: Demo) -> Rng:
        return Rng(session.log)

    def new_blockmap(self, world: World) -> Blockmap:
        return Blockmap(world.level, world.log)

    def new_sight(self, world: World) -> Sight:
        return Sight(world)

    def new_collision(self, world: World) -> Collision:
        return Collision(world)

    def new_motion(self, world: World, model: Callable[[World], Motion]) -> Motion:
        return model(world)

    def new_hitscan(self, world: World) -> Hitscan:
        return Hitscan(world)

    def new_blasts(self, world: World) -> Blasts:
        return Blasts(world)

    def new_respawner(self, world: World) -> Respawner:
        return Respawner(world)

    def new_memory(self, world: World) -> Memory:
        """A level's memory. A plain `Memory` leaves out the heap and the overruns."""
        return DosMemory(world)

    def prepare(self, world: World) -> None:
        """Add what else an empty level needs."""

    def fill(self, world: World) -> None:
        map_things.spawn_things(world)
        player_starts.start_deathmatch(world)
        map_things.start_specials(world)

    def restart(self, session: Session) -> None:
        """The level is about to be loaded again for a dead player."""

    def archive_game(self, archive: Archive, session: Session) -> None:
        """Save or restore what these rules add to a game, and below to a level and a thing."""

    def archive_level(self, archive: Archive, world: World) -> None:
        pass

    def archive_thing(self, archive: Archive, thing: Thing) -> None:
        pass

    # Things.

    def add_fields(self, thing: Thing) -> None:
        """Give a thing the fields that these rules add."""

    def enter(self, world: World, thing: Thing) -> None:
        """A thing has been spawned, and is about to be linked into the map."""

    def has_eyes(self, thing: Thing) -> bool:
        """Whether a number is drawn for the player that a new thing looks for first."""
        return True

    def leave(self, world: World, thing: Thing) -> None:
        """A thing has been removed."""

    def take_turn(self, world: World, thing: Thing) -> None:
        thing.think(world)
        world.thinkers.let_rest(thing)

    def act(self, world: World, action: Callable[[World, Thing], object], thing: Thing) -> None:
        action(world, thing)

    def pass_instant_states(self, world: World, thing: Thing, left: i64, number: i64) -> None:
        """The state `left` took no time. Go on from `number` until one does."""
        # mypyc would box a counter that is named `_`.
        for _count in range(i64(states.MAX_INSTANT)):
            if (instant := world.enter_state(thing, number)) is None:
                return
            number = instant.next
        raise VanillaAbortError("endless-states", f"state {number} is in a loop of 0 tics")

    def is_to_be_killed(self, thing: Thing) -> bool:
        """Whether it counts in a level's total of monsters."""
        return thing.flags & flags.COUNT_KILL != 0

    def start_sound(self, number: i64) -> None:
        sound_checks.start_sound(number)

    def start_sound_if_any(self, number: i64) -> None:
        if number:
            self.start_sound(number)

    # Lines and sectors.

    def cross_line(self, world: World, line: Line, thing: Thing, from_behind: bool) -> None:
        triggers.cross_line(world, line, thing, from_behind)

    def shoot_line(self, world: World, line: Line, shooter: Thing) -> None:
        triggers.shoot_line(world, line, shooter)

    def switch_textures(self, world: World) -> list[str]:
        return list(required_lumps.switch_textures(world.definitions.texts, world.options.mode))

    def stand_in_sector(self, world: World, player: Player, body: Thing) -> None:
        if body.sector.special:
            sector_types.stand_in_sector(world, player, body)

    def line_special(self, number: i64) -> Special | None:
        return SPECIALS.get(number)

    def trigger_of(self, number: i64) -> Trigger | None:
        """How a line special is set off, if it is."""
        special = self.line_special(number)
        return None if special is None else special.trigger

    # Players.

    def shows_on_player(self, player: Player, body: Thing) -> bool:
        """Whether a body that stops or teleports changes the player's legs or view. A doll does."""
        return True

    def drop_buttons(self, player: Player) -> None:
        """A ticcmd pauses or saves. Vanilla leaves its other bits for all but a living player."""

    def steer(self, world: World, player: Player, body: Thing) -> None:
        controls.steer(world, player, body)

    def place_view(self, world: World, player: Player, body: Thing) -> None:
        controls.place_view(world, player, body)

    def use(self, world: World, body: Thing) -> None:
        controls.use(world, body)

    def choose_weapon(self, world: World, player: Player) -> None:
        controls.choose_weapon(world, player, player.buttons >> 3 & 7)

    def check_ammo(self, world: World, player: Player) -> bool:
        return weapon_actions.check_ammo(world, player)

    def is_dangerous(self, world: World, player: Player) -> bool:
        """Whether the weapon in hand waits for the trigger to be pulled afresh."""
        return player.ready_weapon == weapons.LAUNCHER or player.ready_weapon == weapons.BFG

    def is_heard(self, weapon: WeaponInfo) -> bool:
        return True

    def spend(self, world: World, player: Player, ammo: i64, rounds: i64) -> None:
        world.memory.spend(player, ammo, rounds)

    def recoil(self, world: World, player: Player) -> None:
        """A weapon has flashed."""

    def melee_reach(self, body: Thing) -> Fixed:
        return MELEE_RANGE

    def rearm(self, world: World, player: Player, ammo: i64, had: i64) -> None:
        """A player has gained ammunition."""
        if had == 0:
            pickups.reach_for_weapon(player, ammo)

    def armor_class(self, usual: i64, patched: i64) -> i64:
        """That of a bonus or a megasphere, which vanilla's patches do not reach."""
        return usual

    def respawn_at(self, world: World, player: Player, start: MapThing) -> None:
        map_things.spawn_player(world, player, start)

    def can_respawn_at(self, world: World, corpse: Thing, x: Fixed, y: Fixed) -> bool:
        return world.collision.check_position(corpse, x, y)

    def fog_direction(self, world: World, start: MapThing) -> tuple[Fixed, Fixed]:
        return player_starts.fog_direction(world, start)

    def side_move(self, side: i64) -> i64:
        """How much of a ticcmd's sideways input counts."""
        return side

    def accelerate(self, body: Thing, forward: i64, side: i64) -> None:
        """Two whole thrusts at right angles add up to more than either: straferunning."""
        controls.thrust(body, body.angle, forward)
        controls.thrust(body, body.angle - ANGLE_90, side)

    # Movement and sight.

    def intercept(
        self, x: Fixed, y: Fixed, path_dx: Fixed, path_dy: Fixed, dx: Fixed, dy: Fixed
    ) -> Fixed:
        return intercept_fraction(x, y, path_dx, path_dy, dx, dy)

    def sight_intercept(
        self, x: Fixed, y: Fixed, path_dx: Fixed, path_dy: Fixed, dx: Fixed, dy: Fixed
    ) -> Fixed:
        return intercept_fraction(x, y, path_dx, path_dy, dx, dy)

    def needs_two_steps(self, dx: Fixed, dy: Fixed) -> bool:
        """Whether a move is made in halves. Vanilla forgets the negative directions."""
        return dx > HALF_MAX_MOVE or dy > HALF_MAX_MOVE

    def slide_half(self, world: World, body: Thing) -> None:
        """Half a move was blocked, and the slide uses the whole momentum: the wallrun."""
        slide(world, body)

    def touch_item(self, world: World, item: Thing, toucher: Thing) -> None:
        """The move may yet fail, and the item is taken all the same: the item bump."""
        pickups.touch_item(world, item, toucher)

    def arrive(self, world: World, thing: Thing, old_x: Fixed, old_y: Fixed) -> None:
        """A move was made. Only lines that the new box touches count, so one can be skipped."""
        world.collision.cross_lines(thing, old_x, old_y)

    def end_fall(self, thing: Thing) -> None:
        """A lost soul bounces off the floor only after it has lost its downward speed."""
        absorb_fall(thing)
        bounce_soul(thing)

    def teleport_height(self, thing: Thing) -> Fixed:
        return thing.floor_z

    def is_on_horizontal(self, x: Fixed, y: Fixed, line_y: Fixed) -> bool:
        """Sight compares x with y: the sleeping sergeant. It asks only if one of them is equal."""
        return x == line_y

    def may_block_sight(self, line: Line, x1: Fixed, y1: Fixed, x2: Fixed, y2: Fixed) -> bool:
        """Whether a line counts that, by the side tests, lies between two points."""
        return True

    # Damage and monsters.

    def knock_back(
        self, world: World, victim: Thing, inflictor: Thing, source: Thing | None, amount: i64
    ) -> None:
        if not damage.saws(source):
            damage.knock_back(world, victim, inflictor, amount)

    def react(self, world: World, victim: Thing, source: Thing | None) -> None:
        damage.react(world, victim, source)

    def count_death(self, world: World, victim: Thing, source: Thing | None) -> None:
        damage.keep_score(world, victim, source)

    def dropped_by(self, victim: Thing) -> int | None:
        return damage.DROPS.get(victim.kind)

    def take_step(self, world: World, monster: Thing) -> bool:
        return chase.take_step(world, monster)

    def in_melee_range(self, world: World, monster: Thing, target: Thing) -> bool:
        return targeting.in_melee_range(world, monster, target)

    def spit_soul(self, world: World, monster: Thing, angle: Angle) -> None:
        attacks.spit_soul(world, monster, angle)

    def fire_y(self, victim: Thing) -> Fixed:
        """An arch-vile's fire is given x for y. It shows only if the victim is out of sight."""
        return victim.x

    def is_episode_boss(self, episode: i64, level: i64, kind: i64) -> bool:
        """Whether the death of the last monster of a kind opens or ends a level."""
        return level == 8 and (kind != kinds.BARON or episode == 1)

    def picks_sky_for_each_level(self) -> bool:
        """Doom II keeps the sky of the level that the game began on."""
        return False
