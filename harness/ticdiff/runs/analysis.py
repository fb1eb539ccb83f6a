"""A run's category, and the rest of dsda-doom's analysis.txt."""

from ticdiff.engine.core.options import NIGHTMARE
from ticdiff.formats.demo import END_MARKER, Demo
from ticdiff.formats.demo_footer import check_signature
from ticdiff.models.keyboard import RUN_FORWARD, WALK_FORWARD
from ticdiff.runs.score_keeper import ScoreKeeper

Analysis = dict[str, int | str]

_ULTRA_VIOLENCE = 3


def analyse(demo: Demo, score: ScoreKeeper) -> Analysis:
    """The entries in dsda-doom's order, of a demo that has been played to its end."""
    moves = {(abs(ticcmd.forward), abs(ticcmd.side)) for ticcmd in demo.ticcmds()}
    strolls = all(forward <= WALK_FORWARD and not side for forward, side in moves)
    unfound = [level.secrets.total - level.secrets.got for level in score.levels]
    facts = {
        "skill": min(demo.skill, NIGHTMARE) + 1,
        "nomonsters": demo.no_monsters > 0,
        "respawn": demo.respawn > 0,
        "fast": demo.fast > 0,
        "pacifist": not score.hurt_a_monster,
        "stroller": strolls and not score.hurt_a_monster,
        "reality": not score.was_hurt,
        "almost_reality": score.was_hurt and not score.was_attacked,
        "reborn": score.was_reborn,
        "100k": not score.fell_short_of_kills,
        "100s": all(count <= 0 for count in unfound),
        "missed_monsters": score.missed_monsters,
        "missed_secrets": sum(unfound),
        "weapon_collector": score.has_weapons and not score.missed_weapons,
        "tyson_weapons": not score.fired_beyond_tyson,
        "turbo": any(max(move) > RUN_FORWARD for move in moves),
        "solo_net": demo.solo_net,
        "coop_spawns": False,
    }
    return {
        **{name: int(value) for name, value in facts.items()},
        "category": _category(facts, score),
        "signature": check_signature(demo.up_to_ending() + END_MARKER, demo.trailer),
    }


def _category(facts: dict[str, int], score: ScoreKeeper) -> str:
    """The first that the run qualifies for, among those of its skill and settings."""
    has_secrets = any(level.secrets.total for level in score.levels)
    has_kills = any(level.kills.total for level in score.levels)
    all_dead = not facts["missed_monsters"]
    all_secrets = facts["100s"] and has_secrets
    is_complete = facts["100s"] and (has_secrets or has_kills)
    settings = [name for name in ("nomonsters", "respawn", "fast") if facts[name]]
    offered: dict[str, object] = {}
    if facts["turbo"] or facts["solo_net"] or facts["reborn"]:
        pass
    elif facts["skill"] == NIGHTMARE + 1 and not facts["nomonsters"]:
        offered = {"NM 100S": all_secrets, "NM Speed": True}
    elif facts["skill"] == _ULTRA_VIOLENCE + 1:
        match settings:
            case ["nomonsters"]:
                offered = {"NoMo 100S": all_secrets, "NoMo": True}
            case ["respawn"]:
                offered = {"UV Respawn": is_complete and facts["100k"] and score.has_monsters}
            case ["fast"]:
                offered = {"UV Fast": is_complete and all_dead}
            case []:
                offered = {
                    "UV Max": is_complete and all_dead,
                    "UV Tyson": all_dead and has_kills and facts["tyson_weapons"],
                    "Stroller": score.has_monsters and facts["stroller"],
                    "Pacifist": score.has_monsters and facts["pacifist"],
                    "UV Speed": True,
                }
    return next((name for name, qualifies in offered.items() if qualifies), "Other")


def analysis_text(analysis: Analysis) -> str:
    return "".join(f"{name} {value}\n" for name, value in analysis.items())


def parse_analysis(text: str) -> Analysis:
    entries = (line.partition(" ") for line in text.splitlines())
    return {name: value if name == "category" else int(value) for name, _, value in entries}
