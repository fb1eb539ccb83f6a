"""Recognising deviations in what monsters see, follow and spawn."""

from ticdiff.targets.ports.deviations.evidence import PLAYER_TYPE, Evidence

_CUBE_TYPE = 28
_EASY = 1
_SOLID, _NO_CLIP = 0x2, 0x1000
_HALF_THE_RANGE = 1 << 31


def boss_eye_rhythm(seen: Evidence) -> bool:
    cubes = [
        thing
        for thing in seen.things
        if thing.fields & {"present", "type"}
        and _CUBE_TYPE in (thing.authority.get("type"), thing.port.get("type"))
    ]
    is_easy = seen.case.demo.skill <= _EASY
    return is_easy and seen.happened("A_BrainSpit") and seen.follows_from(cubes)


def reused_target(seen: Evidence) -> bool:
    """Following another target shows first in a monster's aim, its patience or its height."""
    monsters = [
        thing
        for thing in seen.things
        if thing.fields & {"angle", "move_dir", "threshold", "z"}
        and thing.authority["type"] != PLAYER_TYPE
        and seen.has_happened("rare:reused-thing", thing)
        and (seen.happened("P_SetMobjState", thing) or seen.happened("P_ZMovement", thing))
    ]
    # A missile that takes the memory of its own target is aimed at itself.
    missiles = [it.name for it in seen.new_things if it.fields >= {"angle", "momx"}]
    shooters = seen.steps.reaching(missiles) & seen.steps.taking("rare:reused-thing")
    return seen.follows_from(monsters) or seen.follows_from(shooters)


def sight_past_missing_side(seen: Evidence) -> bool:
    """A monster that sees wakes or attacks in the port, or draws a number to decide on it."""
    lookers = seen.steps.taking("looking at a missing back side")
    has_seen = "rng" in seen.game or any(
        thing.name in lookers and "state" in thing.fields and len(thing.fields) > 1
        for thing in seen.things
    )
    return has_seen and seen.follows_from(lookers)


def sight_across_overflow(seen: Evidence) -> bool:
    """The level is tall enough for an opening to lie exactly 32,768 units from an eye."""
    heights = [row[plane] for row in seen.sectors_now.values() for plane in ("floor", "ceiling")]
    is_tall = max(heights, default=0) - min(heights, default=0) >= _HALF_THE_RANGE
    return is_tall and seen.follows_from(seen.steps.taking("P_CheckSight"))


def solid_no_clip(seen: Evidence) -> bool:
    obstacles = [
        f"thing {number}"
        for number, row in seen.things_before.items()
        if row["flags"] & _SOLID and row["flags"] & _NO_CLIP
    ]
    blocked = seen.steps.reaching(obstacles) & seen.steps.taking("PIT_CheckThing")
    # One who walks on in the port may cross any line there.
    has_moved = any(it.name in blocked and it.fields & {"x", "y"} for it in seen.changes)
    return has_moved or seen.follows_from(blocked)
