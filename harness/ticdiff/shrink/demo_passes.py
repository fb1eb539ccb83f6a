"""Passes over the demo: its length, its players, its settings, its patch and its inputs."""

from collections.abc import Sequence
from functools import partial

from ticdiff.formats.demo import Demo, Ticcmd
from ticdiff.formats.version import GameVersion, is_commercial
from ticdiff.generate.editor_numbers import PLAYER_STARTS
from ticdiff.shrink.candidate import PLAIN_SKILL, Candidate, Tic, patch_sections
from ticdiff.shrink.shrinker import Shrinker

_SETTINGS = ("deathmatch", "solo_net", "spechit_base", "respawn", "fast", "no_monsters")


def turned(ticcmd: Ticcmd, turn: int) -> Ticcmd:
    return ticcmd._replace(turn=(ticcmd.turn + turn + 0x8000) % 0x10000 - 0x8000)


def cut_end(shrinker: Shrinker) -> None:
    """End the demo just after the target's last row. Other cuts follow from the difference."""
    shrinker.attempt(shrinker.best.with_inputs(shrinker.best.inputs[: shrinker.finding.tics + 1]))


def start_on_last_level(shrinker: Shrinker) -> None:
    """Leave out the levels before the one on which the difference begins.

    That is the map that is being edited. A desync may follow on another, whose size is not counted.
    """
    tic, candidate = shrinker.first_tic, shrinker.best
    state = shrinker.state(tic)
    if {"episode", "map", "level_time"} <= state.keys() and state["level_time"] < tic:
        moved = candidate.with_demo(episode=state["episode"], map=state["map"])
        shrinker.attempt(moved.with_inputs(candidate.inputs[tic - state["level_time"] :]))


def drop_players(shrinker: Shrinker) -> None:
    """Remove each player, or give their start and inputs to the first and remove the others."""
    for player in reversed(shrinker.best.demo.players):
        if len(shrinker.best.demo.players) > 1 and player in shrinker.best.demo.players:
            shrinker.attempt(_alone(shrinker.best, player))
    for player in reversed(shrinker.best.demo.players):
        if len(shrinker.best.demo.players) > 1:
            shrinker.attempt(_without_player(shrinker.best, player))


def _without_player(candidate: Candidate, player: int) -> Candidate:
    slot = candidate.demo.players.index(player)
    others = [it for it in candidate.demo.players if it != player]
    in_game = tuple(0 if it == player else on for it, on in enumerate(candidate.demo.in_game))
    fewer = candidate.with_demo(in_game=in_game, console_player=others[0])
    return fewer.with_inputs(tic[:slot] + tic[slot + 1 :] for tic in candidate.inputs)


def _alone(candidate: Candidate, player: int) -> Candidate:
    slot, start = candidate.demo.players.index(player), PLAYER_STARTS[player]
    things = tuple(
        thing._replace(type=PLAYER_STARTS[0]) if thing.type == start else thing
        for thing in candidate.map.things
        if thing.type == start or thing.type not in PLAYER_STARTS
    )
    alone = candidate.with_demo(in_game=(1, 0, 0, 0), console_player=0, deathmatch=0)
    return alone.with_inputs((tic[slot],) for tic in candidate.inputs).with_map(things=things)


def drop_tics(shrinker: Shrinker) -> None:
    """Remove runs of tics. Their turns are added to the next tic, so that the aim is kept."""

    def without(tics: Sequence[int]) -> Candidate:
        inputs, first, end = shrinker.best.inputs, tics[0], tics[-1] + 1
        before, gone, after = inputs[:first], inputs[first:end], inputs[end:]
        if after:
            turns = [sum(ticcmd.turn for ticcmd in player) for player in zip(*gone, strict=True)]
            after = (tuple(map(turned, after[0], turns)), *after[1:])
        return shrinker.best.with_inputs(before + after)

    shrinker.remove(lambda: range(shrinker.tics), without)


def plain_settings(shrinker: Shrinker) -> None:
    """Put each setting back to its default."""
    for setting in _SETTINGS:
        shrinker.attempt(shrinker.best.with_demo(**{setting: getattr(Demo(), setting)}))
    shrinker.attempt(shrinker.best.with_demo(skill=PLAIN_SKILL))
    shrinker.attempt(shrinker.best.with_demo(console_player=shrinker.best.demo.players[0]))
    if is_commercial(shrinker.best.base.iwad):
        shrinker.attempt(shrinker.best.with_base(game_version=GameVersion.DOOM_1_9))


def drop_patch_sections(shrinker: Shrinker) -> None:
    """Try to do without each part of the patch."""

    def sections() -> range:
        return range(len(patch_sections(shrinker.best.base.deh)))

    def without(dropped: Sequence[int]) -> Candidate:
        patch = shrinker.best.base.deh or b""
        kept = [it for place, it in enumerate(patch_sections(patch)) if place not in dropped]
        header = patch.partition(b"\n\n")[0]
        return shrinker.best.with_base(deh=b"\n\n".join([header, *kept, b""]) if kept else None)

    shrinker.remove(sections, without)


def plain_inputs(shrinker: Shrinker) -> None:
    """Release each control, for the whole demo or for parts of it."""

    def in_use(control: int) -> list[int]:
        played = enumerate(shrinker.best.inputs[: shrinker.tics])
        return [index for index, tic in played if any(ticcmd[control] for ticcmd in tic)]

    def released(control: int, tics: Sequence[int]) -> Candidate:
        inputs = list(shrinker.best.inputs)
        for index in tics:
            inputs[index] = _without_control(inputs[index], control)
        return shrinker.best.with_inputs(inputs)

    for control in reversed(range(len(Ticcmd._fields))):
        shrinker.remove(partial(in_use, control), partial(released, control))


def _without_control(tic: Tic, control: int) -> Tic:
    return tuple(ticcmd._replace(**{Ticcmd._fields[control]: 0}) for ticcmd in tic)
