"""Deaths that change the map, and the icon of sin."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.combat.missiles import launch_at
from ticdiff.engine.core import flags, kinds, recorder, states
from ticdiff.engine.core.aborts import VanillaAbortError, WildMemoryError
from ticdiff.engine.core.fixed import UNIT, Fixed, quotient, wrap
from ticdiff.engine.core.options import EASY
from ticdiff.engine.monsters.targeting import look_for_players
from ticdiff.engine.specials import doors, floors
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.thing import POSITION, Thing, or_blank

if TYPE_CHECKING:
    from ticdiff.engine.world import World

BOSS_TAG: Final = 666
_MAX_TARGETS: Final = 32
_CUBE_CONTENTS: Final = (
    (50, kinds.IMP),
    (90, kinds.DEMON),
    (120, kinds.SPECTRE),
    (130, kinds.PAIN_ELEMENTAL),
    (160, kinds.CACODEMON),
    (162, kinds.ARCH_VILE),
    (172, kinds.REVENANT),
    (192, kinds.ARACHNOTRON),
    (222, kinds.MANCUBUS),
    (246, kinds.HELL_KNIGHT),
    (256, kinds.BARON),
)
"""The first entry above a random number is what a cube holds."""


def was_the_last(world: World, dead: Thing) -> bool:
    return not any(
        other.kind == dead.kind and other.health > 0 and other is not dead
        for other in world.things()
    )


def _is_boss(world: World, kind: i64) -> bool:
    if world.options.commercial:
        return world.session.map == 7 and kind in (kinds.MANCUBUS, kinds.ARACHNOTRON)
    return world.rules.is_episode_boss(world.session.episode, world.session.map, kind)


def boss_death(world: World, boss: Thing) -> None:
    """When the last boss of its kind dies, open the way on or end the level."""
    someone_lives = any(player.health > 0 for player in world.players)
    if not (_is_boss(world, boss.kind) and someone_lives and was_the_last(world, boss)):
        return
    world.log.reach("rare:boss-action")
    episode = world.session.episode
    if world.options.commercial and boss.kind == kinds.ARACHNOTRON:
        floors.start(world, BOSS_TAG + 1, floors.FloorKind.UP_BY_TEXTURE, None)
    elif world.options.commercial or episode == 1 or (episode == 4 and world.session.map == 8):
        floors.start(world, BOSS_TAG, floors.FloorKind.DOWN_TO_LOWEST, None)
    elif episode == 4:
        doors.start(world, BOSS_TAG, doors.DoorKind.OPEN, doors.FAST)
    else:
        world.exit()


def keen_death(world: World, keen: Thing) -> None:
    keen.flags &= ~flags.SOLID
    if was_the_last(world, keen):
        doors.start(world, BOSS_TAG, doors.DoorKind.OPEN, doors.SLOW)


@final
class IconOfSin:
    """The spots that cubes are spat at, in turn (braintargets)."""

    def __init__(self) -> None:
        self.targets: list[Thing] = []
        self.turn: i64 = 0

    def archive(self, archive: Archive) -> None:
        self.targets = archive.links(self.targets)
        self.turn = archive.number(self.turn)


def wake_icon(world: World, eye: Thing) -> None:
    world.icon.targets = [thing for thing in world.things() if thing.kind == kinds.BOSS_TARGET]
    world.icon.turn = 0
    world.session.had_boss_targets = bool(world.icon.targets)
    if len(world.icon.targets) > _MAX_TARGETS and world.rules.has_limits:
        world.log.undefined("boss-targets-overflow", "the icon of sin has over 32 targets")


def spit_cube(world: World, eye: Thing) -> None:
    session = world.session
    session.spits_this_time = not session.spits_this_time
    if world.options.skill <= EASY and not session.spits_this_time:
        return
    icon = world.icon
    if not icon.targets and session.had_boss_targets:
        raise WildMemoryError("overwritten-thing", "a cube is spat at a target on an earlier level")
    if not icon.targets:
        raise VanillaAbortError("no-boss-targets", "the icon of sin has nowhere to spit")
    target = icon.targets[icon.turn]
    icon.turn = (icon.turn + 1) % len(icon.targets)
    cube = launch_at(world, kinds.SPAWN_CUBE, eye, target)
    cube.target = target
    # The flight is timed by y alone.
    cube.reaction_time = quotient(quotient(wrap(target.y - eye.y), cube.momy), cube.state.tics)


def fly_cube(world: World, cube: Thing) -> None:
    """Count down the flight, then turn into a monster at the target."""
    cube.reaction_time -= 1
    if cube.reaction_time:
        return
    monster = hatch(world, cube)
    if look_for_players(world, monster, True):
        world.log.record(recorder.WAKE, monster, monster.target, 0, "seen")
        world.set_state(monster, monster.info.see_state)
    world.collision.teleport(monster, monster.x, monster.y)
    world.remove(cube)


def hatch(world: World, cube: Thing) -> Thing:
    world.log.reach("rare:cube-hatches")
    spot = or_blank(world, cube.target)
    world.follow(spot, POSITION, world.spawn(kinds.SPAWN_FIRE, spot.x, spot.y, spot.z))
    number = world.rng.draw("A_SpawnFly")
    contents = [kind for limit, kind in _CUBE_CONTENTS if number < limit]
    monster = world.spawn(contents[0], spot.x, spot.y, spot.z)
    world.log.record(recorder.HATCH, cube, monster)
    return monster


def _spawn_explosion(world: World, x: Fixed, y: Fixed, caller: str) -> None:
    explosion = world.spawn(kinds.ROCKET, x, y, 128 + world.rng.draw(caller) * 2 * UNIT)
    explosion.momz = world.rng.draw(caller) * 512
    world.set_state(explosion, states.BRAIN_EXPLOSION)
    explosion.hasten(world.rng.draw(caller) & 7)


def brain_scream(world: World, brain: Thing) -> None:
    """A row of explosions, where the face is on Doom II's last map."""
    for x in range(wrap(brain.x - 196 * UNIT), wrap(brain.x + 320 * UNIT), 8 * UNIT):
        _spawn_explosion(world, x, brain.y - 320 * UNIT, "A_BrainScream")


def brain_explode(world: World, explosion: Thing) -> None:
    x = explosion.x + world.rng.spread("A_BrainExplode") * 2048
    _spawn_explosion(world, x, explosion.y, "A_BrainExplode")


def brain_die(world: World, brain: Thing) -> None:
    world.exit()
