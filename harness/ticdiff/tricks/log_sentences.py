"""The game log of a tic, in sentences."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from ticdiff.engine.observe.game_log import NO_NUMBER, Entry
from ticdiff.tricks.line_meanings import effect_of
from ticdiff.tricks.phrases import exact, game_time

Party = tuple[str, int]
"""`player`, `thing`, `sector` or `line`, and its number."""

_MOST_SENTENCES = 40
_LIGHTS = ("T_LightFlash", "T_FireFlicker")
_MOST_LIGHTS = 2
_MOST_SECTORS = 3
_OF_MANY_SECTORS = {
    "start": "start to move",
    "stop": "stop",
    "floor": "move their floors",
    "ceiling": "move their ceilings",
}
_SENTENCES = {
    "load": "{map} is loaded",
    "finish": "{map} is over, after {time}",
    "exit": "{actor} ends the level",
    "use": "{actor} uses {subject}, whose special {amount} {effect}",
    "cross": "{actor} crosses {subject}, whose special {amount} {effect}",
    "shoot": "{actor} shoots {subject}, whose special {amount} {effect}",
    "locked": "{actor} tries {subject}, and lacks its key",
    "start": "{subject} starts to move as a {detail}",
    "floor": "the floor of {subject} is now at {height}",
    "ceiling": "the ceiling of {subject} is now at {height}",
    "stop": "the {detail} of {subject} stops",
    "teleport": "{actor} is teleported to {subject}",
    "pickup": "{actor} picks up {subject}",
    "fire": "{actor} fires the {detail}",
    "damage": "{actor} hurts {subject} by {amount}",
    "death": "{subject} dies",
    "wake": "{actor} wakes, having {detail} {subject}",
    "target": "{actor} turns on {subject}",
    "resurrect": "{actor} raises {subject} from the dead",
    "respawn": "{subject} respawns",
    "spawn": "{subject} appears",
    "hatch": "{actor} turns into {subject}",
    "remove": "{subject} is removed",
    "kill": "that is kill {amount} for {actor}",
    "item": "that is item {amount} for {actor}",
    "secret": "{actor} finds secret {amount}, in {subject}",
}
_VARIANTS = {("wake", "hurt"): "{actor} wakes, having been hurt by {subject}"}
_ENDINGS = {
    ("exit", "secret"): " by the secret exit",
    ("pickup", "stays"): ", which stays for the others",
    **{(plane, "blocked"): ", and something is in its way" for plane in ("floor", "ceiling")},
    **{(plane, "arrived"): ", and has arrived" for plane in ("floor", "ceiling")},
}


def party_name(kind: str, number: int) -> str:
    words = kind.replace("-", " ")
    return f"{words} {number}" if number != NO_NUMBER else f"the {words or 'game'}"


def parties(entry: Entry) -> set[Party]:
    named = _actor(entry), _subject(entry), ("", entry.acting)
    return {(kind if kind in ("player", "sector", "line") else "thing", n) for kind, n in named}


def _actor(entry: Entry) -> tuple[str, int]:
    return entry.actor, entry.actor_number


def _subject(entry: Entry) -> tuple[str, int]:
    return entry.subject, entry.subject_number


def tell_log(entries: Sequence[Entry], focus: Collection[Party] = ()) -> list[str]:
    """Everything in order or, with a focus, what concerns it and then what else matters."""
    own, others, loading_draws, is_loading = [], [], 0, False
    for entry in entries:
        # Loading spawns every thing. It is over when a thing or a sector takes its turn.
        is_loading = entry.event == "load" or (is_loading and not entry.actor)
        if not parties(entry).isdisjoint(focus):
            own.append(entry)
        elif not is_loading or entry.event == "load":
            others.append(entry)
        else:
            loading_draws += entry.event == "draw"
    lights = [it for it in others if it.event == "draw" and it.detail in _LIGHTS]
    told = [f"The random draws of loading come to {loading_draws}."] * (loading_draws > 0)
    if len(lights) > _MOST_LIGHTS:
        others = [it for it in others if it.detail not in _LIGHTS]
        told += [f"Blinking and flickering lights draw {len(lights)} numbers."]
    is_centred = own or any(kind in ("thing", "sector") for kind, _ in focus)
    return [*_limited(own), *_limited(others, "Elsewhere, " if is_centred else ""), *told]


def _limited(entries: Sequence[Entry], opening: str = "") -> list[str]:
    """If there is too much to tell, the random draws are the first to be summed up."""
    told = list(_sentences(entries))
    if len(told) > _MOST_SENTENCES:
        draws = sum(entry.event == "draw" for entry in entries)
        told = list(_sentences([entry for entry in entries if entry.event != "draw"]))
        if (untold := len(told) - _MOST_SENTENCES) > 1:
            told[_MOST_SENTENCES:] = [f"{untold} more things happen"]
        told += [f"the random draws come to {draws}"] * (draws > 0)
    return [f"{(it := opening + text)[0].upper()}{it[1:]}." for text in told]


def _sentences(entries: Sequence[Entry]) -> Iterator[str]:
    """Many sectors that do the same get one sentence, where the first of them does it."""
    alike = {event: [it for it in entries if it.event == event] for event in _OF_MANY_SECTORS}
    many = {event: own for event, own in alike.items() if len(own) > _MOST_SECTORS}
    taken = {_subject(it) for it in entries if it.event == "pickup"}
    entries = [it for it in entries if it.event != "remove" or _subject(it) not in taken]
    for drawer, run in groupby(
        entries, key=lambda it: it.event == "draw" and (_actor(it), _subject(it))
    ):
        if drawer:
            yield _draws(list(run))
            continue
        for entry in run:
            if entry.event not in many:
                yield _sentence(entry)
            elif entry is (own := many[entry.event])[0]:
                some = ", ".join(str(it.subject_number) for it in own[:_MOST_SECTORS])
                yield f"{len(own)} sectors {_OF_MANY_SECTORS[entry.event]}: {some} and more"


def _draws(draws: Sequence[Entry]) -> str:
    first = draws[0]
    by_caller = groupby(draws, key=lambda it: it.detail)
    numbers = ", then ".join(
        f"{', '.join(str(it.amount) for it in own)} in {caller}" for caller, own in by_caller
    )
    about = f" for {party_name(first.subject, first.subject_number)}" if first.subject else ""
    actor = party_name(first.actor, first.actor_number)
    return f"{actor} draws{about}: {numbers} (the random index is then {draws[-1].rng})"


def _sentence(entry: Entry) -> str:
    sentence = _VARIANTS.get((entry.event, entry.detail), _SENTENCES[entry.event]).format(
        map=entry.map,
        actor=party_name(entry.actor, entry.actor_number),
        subject=party_name(entry.subject, entry.subject_number),
        amount=entry.amount,
        detail=entry.detail.replace("-", " "),
        effect=effect_of(entry.amount),
        height=exact(entry.amount),
        time=game_time(entry.amount),
    )
    if entry.event == "damage" and entry.detail not in ("", entry.actor):
        return f"{sentence}, with the {entry.detail.replace('-', ' ')}"
    return sentence + _ENDINGS.get((entry.event, entry.detail), "")
