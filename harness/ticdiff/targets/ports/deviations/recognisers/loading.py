"""Recognising deviations in how a demo and a level are loaded."""

from ticdiff.case import wad_with
from ticdiff.formats.level import parse_level
from ticdiff.formats.version import GameVersion, map_name
from ticdiff.targets.ports.deviations.evidence import Evidence

_BOOM_SECRET = 0x80
_SKILLS = 0x7
_HIGHEST_SKILL_IN_WOOF = 5
_LONGEST_LINE = 32_767
_FALLBACK_FLATS = (0x419FDBE7, 0x811C9DC5, 0xA8EECAD1)
"""The `flat` of a floor for which none was found: in dsda-doom, in Woof, and Crispy Doom's sky."""


def _starts_in_episodes(seen: Evidence, authority: int, port: int) -> bool:
    return seen.tic == 1 and seen.values("episode") == (authority, port)


def episode_0(seen: Evidence) -> bool:
    return seen.case.demo.episode == 0 and _starts_in_episodes(seen, 4, 1)


def episode_4_in_1_9(seen: Evidence) -> bool:
    asked = seen.case.demo.episode
    is_old = seen.case.game_version is GameVersion.DOOM_1_9
    return is_old and asked > 3 and any(_starts_in_episodes(seen, 3, it) for it in (4, asked))


def skill_out_of_range(seen: Evidence) -> bool:
    is_refused = seen.tic == 1 and "Invalid demo" in (seen.failure(seen.port) or "")
    return is_refused and seen.case.demo.skill > _HIGHEST_SKILL_IN_WOOF


def line_across_overflow(seen: Evidence) -> bool:
    name = map_name(seen.case.iwad, seen.values("episode")[0], seen.values("map")[0], seen.patch)
    if not (wad := wad_with(seen.case, name)):
        return False
    level = parse_level(wad, name)
    ends = ((level.vertices[line.start], level.vertices[line.end]) for line in level.lines)
    spans = (sorted((abs(a.x - b.x), abs(a.y - b.y))) for a, b in ends)
    has_one = any(short and long > _LONGEST_LINE for short, long in spans)
    return has_one and seen.follows_from(seen.steps.taking("PIT_CheckLine"))


def map_renamed(seen: Evidence) -> bool:
    """The two ports are on the same level by number, and have just loaded different lumps."""
    level = seen.case.iwad, seen.values("episode")[0], seen.values("map")[0]
    return (
        map_name(*level, seen.patch) != map_name(*level)
        and seen.happened("P_SetupLevel")
        and seen.game.isdisjoint(("game_state", "episode", "map", "level_time"))
    )


def doom2_monster_in_doom(seen: Evidence) -> bool:
    """The port has more things, or more deathmatch starts. Their draws can retime a light."""
    is_elsewhere = any("x" in it.fields for it in seen.players)
    return (
        seen.happened("skipping the remaining things")
        and seen.game <= {"rng", "total_kills", "total_items"}
        and (
            any(not thing.authority for thing in (*seen.things, *seen.things_removed))
            or bool(seen.case.demo.deathmatch and any("x" in it.fields for it in seen.things))
        )
        and (is_elsewhere or all(sector.fields == {"light"} for sector in seen.sectors))
    )


def boom_secret_bit(seen: Evidence) -> bool:
    if seen.game != {"total_secrets"} or seen.changes or not seen.happened("P_SetupLevel"):
        return False
    authority, port = seen.values("total_secrets")
    marked = [row for row in seen.sectors_now.values() if row["special"] & _BOOM_SECRET]
    return port - authority == len(marked) > 0


def unmarked_flat(seen: Evidence) -> bool:
    return (
        seen.only(seen.sectors, {"flat"})
        and all(sector.port["flat"] in _FALLBACK_FLATS for sector in seen.sectors)
        and seen.happened("P_SetupLevel")
    )


def highest_thing_flag(seen: Evidence) -> bool:
    """The port has more things than the authority, from the start of a level."""
    if not seen.happened("P_SetupLevel") or seen.game & {"game_state", "episode", "map"}:
        return False
    has_one = any(it.flags < 0 and it.flags & _SKILLS != _SKILLS for it in seen.level.things)
    return has_one and any(not it.authority for it in (*seen.things, *seen.things_removed))
