"""Passes over the demo: its length, its players, its settings and its inputs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ticdiff.campaign.shrink.draft import PLAIN_SKILL, Draft, Tic
from ticdiff.campaign.shrink.search import PLAYER_STARTS, Search
from ticdiff.formats.demo import Demo, Ticcmd
from ticdiff.formats.version import GameVersion

_PLAIN_SETTINGS: tuple[Callable[[Demo], Demo], ...] = (
    lambda demo: replace(demo, deathmatch=0),
    lambda demo: replace(demo, solo_net=False),
    lambda demo: replace(demo, spechit_base=Demo().spechit_base),
    lambda demo: replace(demo, respawn=0),
    lambda demo: replace(demo, fast=0),
    lambda demo: replace(demo, no_monsters=0),
    lambda demo: replace(demo, skill=PLAIN_SKILL),
    lambda demo: replace(demo, console_player=demo.players[0]),
)


def turned(ticcmd: Ticcmd, turn: int) -> Ticcmd:
    return ticcmd._replace(turn=(ticcmd.turn + turn + 0x8000) % 0x10000 - 0x8000)


def cut_end(search: Search) -> None:
    """End the demo just after the target's last row. Other cuts follow from the difference."""
    search.attempt(search.draft.with_inputs(search.draft.inputs[: search.finding.tics + 1]))


def start_on_last_level(search: Search) -> None:
    """Leave out the levels before the one on which the difference shows."""
    state, draft = search.state(search.tics), search.draft
    if {"episode", "map", "level_time"} <= state.keys() and state["level_time"] < search.tics:
        demo = replace(draft.demo, episode=state["episode"], map=state["map"])
        start = search.tics - state["level_time"]
        search.attempt(draft.with_demo(demo).with_inputs(draft.inputs[start:]))


def drop_players(search: Search) -> None:
    """Remove each player, or give their start and inputs to the first and remove the others."""
    for player in reversed(search.draft.demo.players):
        if len(search.draft.demo.players) > 1 and player in search.draft.demo.players:
            search.attempt(_alone(search.draft, player))
    for player in reversed(search.draft.demo.players):
        draft = search.draft
        if len(draft.demo.players) > 1:
            slot = draft.demo.players.index(player)
            in_game = tuple(0 if it == player else on for it, on in enumerate(draft.demo.in_game))
            demo = replace(draft.demo, in_game=in_game)
            demo = replace(demo, console_player=demo.players[0])
            inputs = (tic[:slot] + tic[slot + 1 :] for tic in draft.inputs)
            search.attempt(draft.with_demo(demo).with_inputs(inputs))


def _alone(draft: Draft, player: int) -> Draft:
    slot, start = draft.demo.players.index(player), PLAYER_STARTS[player]
    things = tuple(
        thing._replace(type=PLAYER_STARTS[0]) if thing.type == start else thing
        for thing in draft.map.things
        if thing.type == start or thing.type not in PLAYER_STARTS
    )
    demo = replace(draft.demo, in_game=(1, 0, 0, 0), console_player=0, deathmatch=0)
    alone = draft.with_demo(demo).with_inputs((tic[slot],) for tic in draft.inputs)
    return alone.with_map(replace(draft.map, things=things))


def drop_tics(search: Search) -> None:
    """Remove runs of tics. Their turns are added to the next tic, so that the aim is kept."""

    def without(tics: Sequence[int]) -> Draft:
        inputs = search.draft.inputs
        before, gone, after = (
            inputs[: tics[0]],
            inputs[tics[0] : tics[-1] + 1],
            inputs[tics[-1] + 1 :],
        )
        if after:
            turns = [sum(ticcmd.turn for ticcmd in player) for player in zip(*gone, strict=True)]
            after = (tuple(map(turned, after[0], turns)), *after[1:])
        return search.draft.with_inputs(before + after)

    search.remove(lambda: range(search.tics), without)


def plain_settings(search: Search) -> None:
    """Put each setting back to its default."""
    for change in _PLAIN_SETTINGS:
        search.attempt(search.draft.with_demo(change(search.draft.demo)))
    if "MAP01" in search.draft.base.iwad.index:
        base = replace(search.draft.base, game_version=GameVersion.DOOM_1_9)
        search.attempt(replace(search.draft, base=base))


def plain_inputs(search: Search) -> None:
    """Release each control, for the whole demo or for parts of it."""

    def in_use(control: int) -> list[int]:
        played = enumerate(search.draft.inputs[: search.tics])
        return [index for index, tic in played if any(ticcmd[control] for ticcmd in tic)]

    def released(control: int, tics: Sequence[int]) -> Draft:
        inputs = list(search.draft.inputs)
        for index in tics:
            inputs[index] = _without_control(inputs[index], control)
        return search.draft.with_inputs(inputs)

    for control in reversed(range(len(Ticcmd._fields))):
        search.remove(partial(in_use, control), partial(released, control))


def _without_control(tic: Tic, control: int) -> Tic:
    return tuple(ticcmd._replace(**{Ticcmd._fields[control]: 0}) for ticcmd in tic)
