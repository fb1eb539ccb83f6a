"""Play the engine with its step log on, to learn what the game was doing on a tic."""

from contextlib import suppress

from ticdiff.case import Case
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.definitions import SPRITES
from ticdiff.engine.core.step_log import StepLog
from ticdiff.engine.game import Game
from ticdiff.engine.observe.playback import Playback
from ticdiff.engine.state.level import Sector
from ticdiff.engine.state.thing import Thing
from ticdiff.formats.step_log import GAME, Steps
from ticdiff.targets.engine_setup import new_game


def steps_up_to(case: Case, tic: int) -> Steps:
    """The unrepaired engine's, to the end of a tic or to where vanilla aborts."""
    game = new_game(case)
    log = game.session.log.steps = StepLog()
    with suppress(VanillaAbortError):
        game.start()
        Playback(game, case.demo).run_to(tic)
    names = {owner: _names(game, owner) for owner in log.records}
    named = [(name, record) for owner, record in log.records.items() for name in names[owner]]
    things = {*game.world.things(), *(it for it in log.records if isinstance(it, Thing))}
    sprites = {thing.state.sprite for thing in things}
    return Steps(
        game.session.log.tic,
        {name: record.last_tic for name, record in named},
        {name: {names[by][0]: at for by, at in it.reached_by.items()} for name, it in named},
        {both[0]: both[-1] for both in names.values() if len(both) > 1},
        frozenset(SPRITES[it] for it in sprites if 0 <= it < len(SPRITES)),
    )


def _names(game: Game, owner: object) -> list[str]:
    """An object of an earlier level, or a thing that never got a number, has a stand-in name."""
    if owner is None:
        return [GAME]
    names = [f"player {it.number}" for it in game.session.players if it.thing is owner]
    if isinstance(owner, Thing) and owner.number >= 0 and _is_current(game, owner.sector):
        names.append(f"thing {owner.number}")
    if isinstance(owner, Sector) and _is_current(game, owner):
        names.append(f"sector {owner.number}")
    return names or [f"object {id(owner)}"]


def _is_current(game: Game, sector: Sector) -> bool:
    sectors = game.world.level.sectors
    return sector.number < len(sectors) and sectors[sector.number] is sector
