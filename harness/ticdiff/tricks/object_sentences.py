"""What became of one thing or sector during a tic, in sentences."""

from ticdiff.engine.game import IN_LEVEL, Game
from ticdiff.engine.state.thing import FOREVER, Thing
from ticdiff.tricks.log_sentences import Party
from ticdiff.tricks.phrases import exact, place, thing_name


def thing_numbered(game: Game, number: int) -> Thing | None:
    return next((thing for thing in game.world.things() if thing.number == number), None)


def describe_object(game: Game, party: Party) -> tuple[str, dict[str, str]]:
    """A thing's or a sector's name, and some phrases about it. Both are empty if there is none."""
    kind, number = party
    sectors = game.world.level.sectors
    if game.state == IN_LEVEL and kind == "sector" and number < len(sectors):
        sector = sectors[number]
        return f"Sector {number}", {
            "heights": f"a floor at {exact(sector.floor)} and a ceiling at {exact(sector.ceiling)}",
            "light": f"a light of {sector.light}",
            "special": f"special {sector.special}",
        }
    thing = thing_numbered(game, number) if game.state == IN_LEVEL and kind == "thing" else None
    if thing is None:
        return "", {}
    state, left = thing.state, game.world.thinkers.tics_of(thing)
    action = f" ({state.action})" if state.action else ""
    target = thing.target
    aim = "none" if target is None else thing_name(target)
    if target is not None and target.player is not None:
        aim = f"player {target.player.number}"
    return thing_name(thing).capitalize(), {
        "place": f"position {place(thing.x, thing.y)} at height {exact(thing.z)}",
        "state": f"state {state.number}{action}" + f" with {left} to go" * (left != FOREVER),
        "health": f"health {thing.health}",
        "target": f"target {aim}",
    }


def tell_object(
    before: tuple[str, dict[str, str]], after: tuple[str, dict[str, str]]
) -> tuple[list[str], list[str]]:
    """The sentences that open the tic, and those that close it."""
    (name, old), (later_name, new) = before, after
    opening = [f"{name} begins the tic with {', '.join(old.values())}."] if old else []
    changed = [phrase for part, phrase in new.items() if old.get(part) != phrase]
    if changed:
        return opening, [f"{later_name} ends the tic with {', '.join(changed)}."]
    return opening, [f"{name} is {'unchanged' if new else 'gone'} at its end."] * bool(old)
