"""Boom's rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, cast

from mypy_extensions import i64

from ticdiff.engine.combat import damage
from ticdiff.engine.combat.blast import Blasts
from ticdiff.engine.combat.hitscan import Hitscan
from ticdiff.engine.combat.weapon_actions import has_ammo
from ticdiff.engine.combat.weapon_states import weapon_in_hand
from ticdiff.engine.core import flags, kinds, weapons
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.angles import Angle
from ticdiff.engine.core.definitions import Definitions, WeaponInfo
from ticdiff.engine.core.fixed import Fixed, magnitude, wrap, wrap_short
from ticdiff.engine.core.rng import Rng
from ticdiff.engine.dos.unemulated_memory import Memory
from ticdiff.engine.physics.collision import Collision
from ticdiff.engine.physics.motion import Motion
from ticdiff.engine.physics.sight import Sight
from ticdiff.engine.players.controls import MAX_BOB
from ticdiff.engine.rules.boom.actions import BOOM_ACTIONS, boom_chase, boom_look
from ticdiff.engine.rules.boom.attacks import spit_soul_in_room
from ticdiff.engine.rules.boom.blast import BoomBlasts
from ticdiff.engine.rules.boom.blockmap import BoomBlockmap
from ticdiff.engine.rules.boom.bosses import find_boss_targets
from ticdiff.engine.rules.boom.chase import BoomChase
from ticdiff.engine.rules.boom.collision import BoomCollision
from ticdiff.engine.rules.boom.compatibility import MBF, Compatibility
from ticdiff.engine.rules.boom.controls import (
    face_and_find_ground,
    kick_back,
    run,
    start_legs,
    sway,
    take_weapon,
    thrust_in_air,
    use_ahead,
)
from ticdiff.engine.rules.boom.damage import (
    is_thrustless,
    is_unclaimed_in_coop,
    last_player_fought,
    react_and_remember,
)
from ticdiff.engine.rules.boom.hitscan import BoomHitscan
from ticdiff.engine.rules.boom.level import BoomLevel
from ticdiff.engine.rules.boom.map_things import (
    BoomRespawner,
    fog_ahead_of,
    has_room_to_respawn,
    spawn_map,
)
from ticdiff.engine.rules.boom.memory import BoomMemory
from ticdiff.engine.rules.boom.motion import BoomMotion
from ticdiff.engine.rules.boom.patching import boom_definitions
from ticdiff.engine.rules.boom.rng import BoomRng
from ticdiff.engine.rules.boom.sight import BoomSight
from ticdiff.engine.rules.boom.specials.generalised import generalised
from ticdiff.engine.rules.boom.specials.line_types import BOOM_SPECIALS
from ticdiff.engine.rules.boom.specials.sector_types import LIGHT_BITS, feel_floor, find_secret
from ticdiff.engine.rules.boom.specials.triggers import shoot_through, walk_over
from ticdiff.engine.rules.boom.targeting import BoomTargeting
from ticdiff.engine.rules.vanilla import VanillaRules
from ticdiff.engine.spawns.player_starts import start_deathmatch
from ticdiff.engine.spawns.respawning import Respawner
from ticdiff.engine.specials.line_types import Special, Trigger
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.blockmap import Blockmap
from ticdiff.engine.state.boom_fields import IS_SECRET, NORMAL_FRICTION, BoomThing
from ticdiff.engine.state.level import Line, Sector
from ticdiff.engine.state.player import REBORN, Player
from ticdiff.engine.state.thing import Thing
from ticdiff.formats.boom_options import BoomOptions
from ticdiff.formats.dehacked import Change
from ticdiff.formats.demo import Demo
from ticdiff.formats.level import MapThing
from ticdiff.formats.resources import Resources
from ticdiff.formats.version import GameMode, GameVersion, first_level, game_mode, map_name

if TYPE_CHECKING:
    from ticdiff.engine.session import Session
    from ticdiff.engine.world import World

_BOOM_LINE_FLAGS: Final = 0x3FF
# A call through a variable goes by way of Python's conventions, so the commonest two are direct.
_LOOK: Final[object] = boom_look
_CHASE: Final[object] = boom_chase


class BoomRules(VanillaRules):
    def __init__(self, options: BoomOptions) -> None:
        super().__init__()
        self.options: Final = options
        self.comp: Final = Compatibility(options)
        self.thing_actions = self.thing_actions | BOOM_ACTIONS
        self.vulnerable = flags.SHOOTABLE | flags.BOUNCES
        self.lasting_special_bits = ~LIGHT_BITS
        self.has_limits = False

    # A game, and the parts of a level.

    def definitions(
        self, changes: tuple[Change, ...], patches: tuple[bytes, ...], is_fast: bool
    ) -> Definitions:
        return boom_definitions(patches, self.options, is_fast)

    def first_level(self, wads: Resources, version: GameVersion, header: Demo) -> tuple[int, int]:
        """Any map that the WADs have can be started on."""
        episode = max(header.episode, 1)
        if wads.holder(map_name(wads.iwad, episode, header.map)) is not None:
            return episode, header.map
        mode = game_mode(wads.iwad, GameVersion.ULTIMATE)
        last = 4 if mode is GameMode.RETAIL else 3
        return first_level(mode, GameVersion.ULTIMATE, min(episode, last), header.map)

    def new_rng(self, session: Session, header: Demo) -> Rng:
        return BoomRng(session, self.options)

    def new_blockmap(self, world: World) -> Blockmap:
        return BoomBlockmap(world)

    def new_sight(self, world: World) -> Sight:
        return BoomSight(world)

    def new_collision(self, world: World) -> Collision:
        return BoomCollision(world, cast(BoomBlockmap, world.blockmap), self.comp)

    def new_motion(self, world: World, model: Callable[[World], Motion]) -> Motion:
        return BoomMotion(world, self.comp)

    def new_hitscan(self, world: World) -> Hitscan:
        return BoomHitscan(world)

    def new_blasts(self, world: World) -> Blasts:
        return BoomBlasts(world)

    def new_respawner(self, world: World) -> Respawner:
        return BoomRespawner(world)

    def new_memory(self, world: World) -> Memory:
        return BoomMemory(world)

    def new_chase(self, world: World) -> BoomChase:
        return BoomChase(world, self.comp, BoomTargeting(world, self.comp))

    def line_flags(self, line: Line) -> i64:
        return line.flags & _BOOM_LINE_FLAGS

    def prepare(self, world: World) -> None:
        world.boom = BoomLevel(world, self.new_chase(world))
        world.boom.load(self.line_flags)

    def fill(self, world: World) -> None:
        session = world.session
        if self.comp.level < MBF:
            session.base_tic = session.tics
        spawn_map(world)
        start_deathmatch(world)
        seen = session.slots[session.options.console_player]
        if seen is None or seen.thing is None:
            raise VanillaAbortError("null-pointer", "the demo is seen by a player with no body")
        seen.view_z = wrap(seen.body.z + seen.view_height)
        find_boss_targets(world)
        world.boom.start_specials()

    def restart(self, session: Session) -> None:
        for player in session.players:
            player.state = REBORN

    def archive_game(self, archive: Archive, session: Session) -> None:
        cast(BoomRng, session.rng).archive(archive)
        session.base_tic = archive.number(session.base_tic)
        session.spent_line_effects = dict(archive.value(tuple(session.spent_line_effects.items())))

    def archive_level(self, archive: Archive, world: World) -> None:
        world.boom.archive(archive)

    def archive_thing(self, archive: Archive, thing: Thing) -> None:
        thing.boom.archive(archive)

    # Things.

    def add_fields(self, thing: Thing) -> None:
        thing.boom = BoomThing(thing)

    def enter(self, world: World, thing: Thing) -> None:
        self.add_fields(thing)
        thing.reaction_time = wrap_short(thing.reaction_time)
        if self.comp.level < MBF:
            thing.flags &= ~(flags.TOUCHY | flags.BOUNCES | flags.FRIEND)

    def has_eyes(self, thing: Thing) -> bool:
        return thing.info.name != "ambient-sound"

    def leave(self, world: World, thing: Thing) -> None:
        world.boom.contacts.discard()
        world.boom.sides.take_out(thing)
        for player in world.players:
            if player.thing is thing:
                # A thing is freed when nothing points to it, but this pointer is not counted.
                world.numbering.undefined("overwritten-thing", "a player's body is freed", [thing])

    def take_turn(self, world: World, thing: Thing) -> None:
        """P_MobjThinker."""
        if thing.kind == kinds.MUSIC_SOURCE:
            return
        if thing.momx or thing.momy or thing.flags & flags.CHARGING:
            world.motion.move_horizontally(thing)
            thing.boom.is_carried = False
            if thing.removed:
                return
        if thing.z != thing.floor_z or thing.momz:
            world.motion.move_vertically(thing)
        elif not (thing.momx or thing.momy):
            self.stand_still(world, thing)
        if not thing.removed:
            self.feel_sector(world, thing)
        if not thing.removed:
            thing.count_down(world)
            if self.may_rest(world, thing):
                world.thinkers.let_rest(thing)

    def stand_still(self, world: World, thing: Thing) -> None:
        """A thing on the floor has no momentum."""

    def feel_sector(self, world: World, thing: Thing) -> None:
        """Only players do, until MBF21."""

    def may_rest(self, world: World, thing: Thing) -> bool:
        """Whether those two would do nothing on the tics to come."""
        return True

    def act(self, world: World, action: Callable[[World, Thing], object], thing: Thing) -> None:
        if action is _CHASE:
            boom_chase(world, thing)
        elif action is _LOOK:
            boom_look(world, thing)
        else:
            action(world, thing)

    def pass_instant_states(self, world: World, thing: Thing, left: i64, number: i64) -> None:
        """A loop of states that take no time ends where it closes, and the thing is frozen."""
        seen = {left}
        while number not in seen:
            seen.add(number)
            if (instant := world.enter_state(thing, number)) is None:
                return
            number = instant.next
        world.log.reach("rare:state-cycle")

    def is_to_be_killed(self, thing: Thing) -> bool:
        return thing.flags & (flags.COUNT_KILL | flags.FRIEND) == flags.COUNT_KILL

    def start_sound(self, number: i64) -> None:
        """Without sound, no number is looked at."""

    # Lines and sectors.

    def cross_line(self, world: World, line: Line, thing: Thing, from_behind: bool) -> None:
        walk_over(world, line, thing, from_behind, False)

    def shoot_line(self, world: World, line: Line, shooter: Thing) -> None:
        shoot_through(world, line, shooter)

    def line_special(self, number: i64) -> Special | None:
        return BOOM_SPECIALS.get(number)

    def trigger_of(self, number: i64) -> Trigger | None:
        kind = generalised(number)
        return super().trigger_of(number) if kind is None else kind.trigger

    def switch_textures(self, world: World) -> list[str]:
        return world.session.resources.switch_textures(world.options.mode)

    def stand_in_sector(self, world: World, player: Player, body: Thing) -> None:
        sector = body.sector
        if body.z == sector.floor and (sector.special or sector.boom.traits & IS_SECRET):
            world.log.step("P_PlayerInSpecialSector", sector)
            self.feel_floor(world, player, sector)
            if sector.boom.traits & IS_SECRET:
                find_secret(world, player, sector)

    def feel_floor(self, world: World, player: Player, sector: Sector) -> None:
        feel_floor(world, player, sector)

    # Players.

    def shows_on_player(self, player: Player, body: Thing) -> bool:
        return player.thing is body

    def drop_buttons(self, player: Player) -> None:
        player.buttons = 0

    def steer(self, world: World, player: Player, body: Thing) -> None:
        """Boom's players run on the spot when there is no input."""
        if face_and_find_ground(world, player, body):
            run(world, player, body, world.boom.motion.footing(body)[1])
        elif thrust := thrust_in_air(world, body):
            run(world, player, body, thrust)
        start_legs(world, body)

    def place_view(self, world: World, player: Player, body: Thing) -> None:
        is_on_ice = body.boom.friction > NORMAL_FRICTION
        sway(world, player, body, body.momx, body.momy, MAX_BOB >> 2 if is_on_ice else MAX_BOB)

    def use(self, world: World, body: Thing) -> None:
        use_ahead(world, body)

    def choose_weapon(self, world: World, player: Player) -> None:
        take_weapon(world, player)

    def check_ammo(self, world: World, player: Player) -> bool:
        """A change of weapon is left to the recording."""
        return has_ammo(world, player)

    def is_dangerous(self, world: World, player: Player) -> bool:
        return weapon_in_hand(world, player).flags & weapons.NO_AUTOFIRE != 0

    def is_heard(self, weapon: WeaponInfo) -> bool:
        return not weapon.flags & weapons.SILENT

    def recoil(self, world: World, player: Player) -> None:
        kick_back(world, player)

    def armor_class(self, usual: i64, patched: i64) -> i64:
        return patched

    def respawn_at(self, world: World, player: Player, start: MapThing) -> None:
        """A player who is sent to a start that the map lacks waits for the next tic."""
        if start.type:
            super().respawn_at(world, player, start)

    def can_respawn_at(self, world: World, corpse: Thing, x: Fixed, y: Fixed) -> bool:
        return has_room_to_respawn(world, corpse, x, y)

    def fog_direction(self, world: World, start: MapThing) -> tuple[Fixed, Fixed]:
        return fog_ahead_of(world, start)

    # Movement and sight.

    def needs_two_steps(self, dx: Fixed, dy: Fixed) -> bool:
        if self.comp.comp_moveblock:
            return super().needs_two_steps(dx, dy)
        return super().needs_two_steps(magnitude(dx), magnitude(dy))

    def may_block_sight(self, line: Line, x1: Fixed, y1: Fixed, x2: Fixed, y2: Fixed) -> bool:
        return line.is_near(x1, y1, x2, y2)

    # Damage and monsters.

    def knock_back(
        self, world: World, victim: Thing, inflictor: Thing, source: Thing | None, amount: i64
    ) -> None:
        if not is_thrustless(world, source):
            damage.knock_back(world, victim, inflictor, amount)
            self.jolt(victim)

    def jolt(self, thing: Thing) -> None:
        """A blow has pushed it."""

    def react(self, world: World, victim: Thing, source: Thing | None) -> None:
        react_and_remember(world, victim, source)

    def count_death(self, world: World, victim: Thing, source: Thing | None) -> None:
        damage.keep_score(world, victim, source)
        if is_unclaimed_in_coop(world, victim, source):
            damage.credit_kill(world, last_player_fought(victim) or self.any_player(world), victim)

    def any_player(self, world: World) -> Player:
        return world.players[0]

    def dropped_by(self, victim: Thing) -> int | None:
        return None if victim.info.dropped < 0 else victim.info.dropped

    def take_step(self, world: World, monster: Thing) -> bool:
        return world.boom.chase.take_step(monster)

    def in_melee_range(self, world: World, monster: Thing, target: Thing) -> bool:
        return world.boom.targeting.reaches(monster, target, monster.info.melee_range)

    def spit_soul(self, world: World, monster: Thing, angle: Angle) -> None:
        spit_soul_in_room(world, monster, angle)
