"""Rarer ways to write a demo: turns in two bytes, and header values that the game corrects."""

from dataclasses import replace

from hypothesis.strategies import DrawFn

from ticdiff.case import Case
from ticdiff.formats.demo import LONG_TICS_VERSION, Demo, pack_ticcmds
from ticdiff.formats.version import first_level, game_mode
from ticdiff.generate.basic_strategies import integers, pick

_NIGHTMARE = 4


def with_long_tics(draw: DrawFn, demo: Demo) -> Demo:
    """The same inputs, with each turn off by a fraction that short tics cannot hold."""
    fine = draw(integers(1, 255))
    ticcmds = (it._replace(turn=it.turn + fine) if it.turn else it for it in demo.ticcmds())
    return replace(demo, version=LONG_TICS_VERSION, body=pack_ticcmds(ticcmds, long_tics=True))


def with_values_out_of_range(draw: DrawFn, case: Case) -> Demo:
    """A header that leads to the same map, by other numbers where there are any (G_InitNew)."""
    demo, version = case.demo, case.game_version
    mode, level = game_mode(case.iwad, version), (demo.episode, demo.map)
    spellings = [
        (episode, number)
        for episode in (demo.episode, 0, 4, 5)
        for number in (demo.map, 0, 10, 11)
        if first_level(mode, version, episode, number) == level
    ]
    episode, number = pick(draw, spellings[1:] or [level])
    skill = pick(draw, (demo.skill, _NIGHTMARE + 1, _NIGHTMARE + 2))
    return replace(demo, episode=episode, map=number, skill=skill)
