"""A suite case's name and sentence, from its game log and from the goal it was chosen for."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache
from typing import NamedTuple

from sites import RARE_EVENTS, site_meaning

from ticdiff.case import Case
from ticdiff.engine.core import flags
from ticdiff.engine.core.definitions import Definitions
from ticdiff.engine.observe.game_log import PLAYER, Entry
from ticdiff.studies.conform.ladder import RUNGS
from ticdiff.studies.conform.suite import SuiteCase
from ticdiff.targets.engine_setup import log_entries
from ticdiff.targets.python import EngineTarget
from ticdiff.tricks.catalogue import TRICKS
from ticdiff.tricks.line_meanings import EFFECTS, editor_code

_DEFINITIONS = Definitions()
_TYPES = {info.name: info for info in _DEFINITIONS.things}
_MONSTERS = {it.name for it in _DEFINITIONS.things if it.see_state} - {PLAYER}
_NOUNS = {
    "invulnerable": "an invulnerability",
    "berserk": "a berserk pack",
    "shells": "four shells",
    "arch-vile": "an arch-vile",
    "keen": "a Commander Keen",
    "ss-guard": "an SS guard",
    "bfg": "a BFG",
    "launcher": "a rocket launcher",
    "rocket-ammo": "a rocket",
    "light-amp": "a light amplifier",
    "mastermind": "a spider mastermind",
}
_SECTORS = {
    1: "light that blinks at random",
    2: "fast strobe",
    3: "slow strobe",
    8: "glowing light",
    12: "slow strobe in step",
    13: "fast strobe in step",
    17: "flickering fire",
    4: "strobing floor that takes 20 health",
    5: "floor that takes 10 health",
    9: "secret",
    7: "floor that takes 5 health",
    16: "floor that takes 20 health",
    10: "door that closes after 30 seconds",
    14: "door that opens after 5 minutes",
    11: "floor that hurts, and ends the level",
}
_SECTOR_RUNGS = {"secret": "secret", "door": "door", "floor": "slime", "": "light"}
_LINE_RUNGS = {
    "door": "door",
    "lift": "lift",
    "stairs": "stairs",
    "donut": "stairs",
    "light": "light-switch",
    "crusher": "ceiling",
    "a ceiling": "ceiling",
    "teleports": "teleport",
    "ends": "exit",
    "a floor by 24 and": "floor lift",
    "a floor by 32": "lift",
    "raises a floor and": "lift",
    "floor": "floor",
}
_TRIGGERS = {
    "use": ("uses", "P_UseSpecialLine"),
    "cross": ("crosses", "P_CrossSpecialLine"),
    "shoot": ("shoots", "P_ShootSpecialLine"),
}
_SEQUENCES = {
    "spawn": "idle",
    "see": "running",
    "pain": "pain",
    "melee": "melee",
    "missile": "attack",
    "death": "death",
    "gib": "gib",
    "raise": "raising",
    "ready": "ready",
    "lower": "lowering",
    "attack": "firing",
    "flash": "flash",
}
_TRICK_FUNCTIONS = {
    "skip-glide": "P_XYMovement P_TryMove",
    "squeeze-glide": "P_TryMove P_SlideMove",
    "line-skip": "P_XYMovement P_TryMove",
    "item-bump": "P_CheckPosition PIT_CheckThing",
    "monster-door": "P_Move P_UseSpecialLine",
    "wallrun": "P_XYMovement P_SlideMove",
    "thingrun": "P_XYMovement P_SlideMove",
    "air-control": "P_SlideMove",
    "momentum-preservation": "P_SlideMove",
    "void-glide": "P_HitSlideLine P_AproxDistance",
    "elastic-collision": "P_HitSlideLine PIT_AddLineIntercepts",
    "sleeping-sergeant": "P_CheckSight P_DivlineSide",
}


class Topic(NamedTuple):
    name: str
    clause: str
    read: tuple[str, ...] = ()
    goal: str = ""
    """The goal that it fulfils, if any does."""


def _words(kind: str) -> str:
    return kind.replace("-", " ")


def _a(kind: str) -> str:
    if kind == PLAYER:
        return "the player"
    return _NOUNS.get(kind) or f"{'an' if kind[0] in 'aeiou' else 'a'} {_words(kind)}"


def _slug(text: str) -> str:
    return re.sub("[^a-z0-9]+", "-", re.sub(r"\b(an?|the|its) |'s", "", text.lower())).strip("-")


def _line(special: int, who: str, verb: str = "sets off", read: tuple[str, ...] = ()) -> Topic:
    if special not in EFFECTS:
        return Topic("scrolling-wall", "a wall scrolls", ("P_UpdateSpecials",), f"line:{special}")
    code, effect = editor_code(special), EFFECTS[special]
    clause = f"{who} {verb} a line of special {special} ({code}), which {effect}"
    return Topic(_slug(f"line {special} {code} {effect}"), clause, read, f"line:{special}")


def _sector(special: int) -> Topic:
    clause = f"a sector of special {special} is a {_SECTORS[special]}"
    name = _slug(f"sector {special} {_SECTORS[special].partition(' that')[0]}")
    return Topic(name, clause, ("P_SpawnSpecials",), f"sector:{special}")


def _topics(entries: list[Entry], case: Case) -> Iterator[tuple[str, Topic]]:
    """What happens in a case, each with the rungs that it could be the subject of."""
    for label in sorted(EngineTarget().play(case).reached):
        if label.startswith("sector:"):
            meaning = _SECTORS[special := int(label[7:])]
            rung = next(rung for word, rung in _SECTOR_RUNGS.items() if word in meaning)
            yield rung + " exit" * (special == 11) + " light" * (special == 4), _sector(special)
    for it in entries:
        who, whom = _a(it.actor or "game"), _a(it.subject or "game")
        info = _TYPES.get(it.subject)
        if it.event in _TRIGGERS:
            rungs = next(rung for word, rung in _LINE_RUNGS.items() if word in EFFECTS[it.amount])
            verb, function = _TRIGGERS[it.event]
            yield rungs, _line(it.amount, who, verb, (function,))
        elif it.event == "spawn" and it.tic == 0 and info and it.subject != PLAYER:
            if info.flags & (flags.ITEM | flags.SHOOTABLE):
                rung = "item" if info.flags & flags.ITEM else "monster"
                rung = "barrel" if it.subject == "barrel" else rung
                yield rung, Topic(it.subject, f"{whom} is on the map")
        elif it.event == "pickup":
            topic = Topic(it.subject, f"{who} picks up {whom}", (), f"item:{it.subject}")
            yield (
                "pickup weapon"
                if it.subject in {w.name for w in _DEFINITIONS.weapons}
                else "pickup",
                topic,
            )
        elif it.event == "fire":
            rungs = (
                "missile blast" if it.detail in ("launcher", "plasma-rifle", "bfg") else "hitscan"
            )
            attack = _DEFINITIONS.weapons[it.amount].attack_state
            actions = [state.action for state in _DEFINITIONS.states[attack : attack + 4]]
            read = tuple(it for it in actions if re.match("A_(Fire|Punch|Saw)", it))[:1]
            clause = f"the player attacks with the {_words(it.detail)}"
            yield rungs, Topic(it.detail, clause, read, f"weapon:{it.detail}")
        elif it.event == "wake":
            clause = f"{who} wakes, and goes for {whom}"
            yield "chase", Topic(it.actor, clause, (), f"monster:{it.actor}")
        elif it.event == "draw" and re.search("Attack|Missile$|Fist|FaceTarget", it.detail):
            if it.actor in _MONSTERS:
                yield "attack", Topic(it.actor, f"{who} attacks", (), f"monster:{it.actor}")
        elif it.event == "damage" and it.actor in _MONSTERS and it.subject == PLAYER:
            yield "attack", Topic(it.actor, f"{who} hurts the player", (), f"monster:{it.actor}")
        elif it.event == "target" and it.subject != PLAYER:
            yield "infight", Topic(f"{it.actor}-against-{it.subject}", f"{who} turns on {whom}")
        elif it.event == "death":
            rungs = "death" if it.subject == PLAYER else "kill"
            is_boss = it.subject in ("keen", "boss-brain", "mancubus", "arachnotron")
            topic = Topic(f"{it.subject}-dies", f"{whom} dies", (), f"killed:{it.subject}")
            yield rungs + " boss" * is_boss, topic
        elif it.event in ("resurrect", "respawn") and it.subject != PLAYER:
            clause = f"{who} raises {whom}" if it.event == "resurrect" else f"{whom} respawns"
            read = ("P_NightmareRespawn",) * (it.event == "respawn")
            yield "resurrection", Topic(it.subject, clause, read)
        elif it.event == "hatch":
            yield "boss", Topic("cube", f"a cube turns into {whom}", ("A_SpawnFly",))
    for it in entries:
        if it.event == "damage" and it.subject != PLAYER:
            yield "kill", Topic(f"{it.subject}-is-hurt", f"{_a(it.subject)} is hurt")
        elif it.event == "wake":
            yield "attack", Topic(it.actor, f"{_a(it.actor)} begins an attack")


def _state_topic(number: int, present: Collection[str]) -> Topic:
    """Types share states, so only those that are `present` in the case are looked at."""
    action = _DEFINITIONS.states[number].action
    best = 2**31, "", ""
    things = (it for it in _DEFINITIONS.things if it.name in present)
    for owner in (*_DEFINITIONS.weapons, *things):
        for field, sequence in _SEQUENCES.items():
            state, steps = getattr(owner, f"{field}_state", 0), 0
            while state not in (0, number) and steps < 40:
                state, steps = _DEFINITIONS.states[state].next, steps + 1
            if state == number:
                best = min(best, (steps, owner.name, sequence), key=lambda it: it[0])
    _, owner, sequence = best
    read = (action,) if action else ()
    if not owner:
        return Topic("rare-frame", f"code sends something to DeHackEd's frame {number}", read)
    owner = "decoration" if owner == "scenery" else owner
    clause = f"{_a(owner)} goes through its {sequence} frames, up to DeHackEd's frame {number}"
    return Topic(f"{owner}-{sequence}-frames", clause, read)


def _goal_topic(goal: str, present: Collection[str]) -> Topic | None:
    kind, _, rest = goal.partition(":")
    subject, _, how = rest.partition(":")
    if kind == "site":
        name, read = site_meaning(subject)
        return Topic(_slug(name), f"on the way, it tests an edge case of {name}", read)
    topic = {
        "state": lambda: _state_topic(int(subject), present),
        "line": lambda: _line(int(subject), "something"),
        "sector": lambda: _sector(int(subject)),
        "item": lambda: Topic(subject, f"the player picks up {_a(subject)}"),
        "killed": lambda: Topic(f"{subject}-dies", f"{_a(subject)} dies"),
        "monster": lambda: Topic(subject, f"{_a(subject)} wakes"),
        "weapon": lambda: Topic(subject, f"the player attacks with the {_words(subject)}"),
        "rare": lambda: Topic(subject, *RARE_EVENTS[subject]),
    }.get(kind, lambda: None)()
    return _with_manner(topic, how) if topic else None


def _with_manner(topic: Topic, how: str) -> Topic:
    endings = {"again": ", and again later", "waits": ", and its timer runs out"}
    if how not in endings:
        return topic
    name = f"{topic.name}-{'twice' if how == 'again' else 'to-the-end'}"
    return topic._replace(name=name, clause=topic.clause + endings[how])


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _trick(stem: str) -> str:
    trick = max(
        (it for it in TRICKS if stem.startswith(it.name)), key=lambda it: len(it.name), default=None
    )
    if trick is None:
        return {"run": "The player runs.", "strafe": "The player strafes."}[stem]
    if stem.removeprefix(trick.name).endswith(("-control", "-fails")):
        return f"{trick.title}: a try that just fails."
    return f"{trick.title}: the player {trick.goal}."


def functions_of_trick(suite_case: SuiteCase) -> list[str]:
    """There are none unless the case shows a trick that is more than plain running."""
    own = (it for name, it in _TRICK_FUNCTIONS.items() if f"trick:{name}" in suite_case.goal)
    return next(own, "").split()


@cache
def _log(case: Case) -> list[Entry]:
    return log_entries(EngineTarget().playback(case), range(case.demo.tics + 1))


@cache
def _all_topics(case: Case) -> list[tuple[list[str], Topic]]:
    return [(rungs.split(), topic) for rungs, topic in _topics(_log(case), case)]


def _with_outcome(topic: Topic, has_effect: Callable[[int], bool]) -> Topic:
    kind, _, special = topic.goal.partition(":")
    if kind != "line" or int(special) not in EFFECTS or has_effect(int(special)):
        return topic
    clause = f"{topic.clause}. Here that has no effect"
    return topic._replace(name=f"line-{special}-to-no-effect", clause=clause)


def rungs_of_goal(suite_case: SuiteCase) -> list[str]:
    """Those of the line, item, weapon or monster that a case was chosen for."""
    goal = ":".join(suite_case.goal.split(":")[:2])
    return next((rungs for rungs, it in _all_topics(suite_case.case) if it.goal == goal), [])


def name_case(
    suite_case: SuiteCase, rung: str, has_effect: Callable[[int], bool]
) -> tuple[str, str, tuple[str, ...]]:
    """A name within the rung, a sentence or two, and the functions to read."""
    kind, _, rest = suite_case.goal.partition(":")
    subject, _, how = rest.partition(":")
    if kind in ("written", "trick"):
        return (
            subject,
            how or _trick(subject),
            (*functions_of_trick(suite_case),) or RUNGS[rung].read,
        )
    happenings = _all_topics(suite_case.case)
    present = {it.subject for it in _log(suite_case.case)}
    own = [topic for rungs, topic in happenings if rung in rungs]
    wanted = [
        topic
        for topic in (*own, *(it for _, it in happenings))
        if topic.goal == f"{kind}:{subject}"
    ]
    chosen = _with_manner(wanted[0], how) if wanted else _goal_topic(suite_case.goal, present)
    effective = (it for it in own if _with_outcome(it, has_effect) is it)
    lead = next(effective, Topic("", RUNGS[rung].about))
    topics = [chosen] if wanted and wanted[0] in own else [lead, chosen] if chosen else [lead]
    topics = [_with_outcome(it, has_effect) for it in topics]
    names = [it.name for it in topics if it.name]
    if len(names) > 1 and not names[1].startswith(names[0]):
        names = ["-with-".join(re.sub(r"^(line-\d+|sector-\d+)-.*", r"\1", it) for it in names)]
    read = (*RUNGS[rung].read, *(function for it in topics for function in it.read))
    about = " ".join(_sentence(it.clause) for it in topics)
    return names[-1] if names else "in-mixed-play", about, tuple(dict.fromkeys(read))
