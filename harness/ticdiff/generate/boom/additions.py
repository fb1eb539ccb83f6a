"""What any map may get from Boom on, so that each new rule meets each of vanilla's scenes."""

from dataclasses import replace

from hypothesis.strategies import DrawFn

from ticdiff.formats.boom_options import MBF, MBF21
from ticdiff.formats.map_records import NO_SIDE
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import odds, pick, picks
from ticdiff.generate.boom import control_lines, numbers
from ticdiff.generate.levels.editable_map import EditableMap
from ticdiff.generate.levels.extended_nodes import FORMS
from ticdiff.generate.levels.map_draft import Area, MapDraft

_NEAR = 4000
_PROPERTIES = (
    *(control_lines.add_friction, control_lines.add_friction, control_lines.add_conveyor),
    *(control_lines.add_wind, control_lines.add_scenery_line, control_lines.add_scenery_line),
)
_THING_FLAGS = (
    *(0, 0, 16, numbers.NOT_IN_DEATHMATCH, numbers.NOT_IN_COOPERATION),
    numbers.RESERVED_THING_FLAG | numbers.FRIENDLY,
    numbers.RESERVED_THING_FLAG | numbers.NOT_IN_DEATHMATCH | numbers.NOT_IN_COOPERATION,
    numbers.HIGHEST_THING_FLAG,
)
LINE_FLAGS = (
    *(numbers.BLOCKS_WALKERS, numbers.BLOCKS_PLAYERS, numbers.PASSES_USE),
    numbers.BLOCKS_WALKERS | numbers.BLOCKS_PLAYERS,
    numbers.RESERVED_LINE_FLAG | numbers.BLOCKS_WALKERS,
    numbers.RESERVED_LINE_FLAG | numbers.BLOCKS_PLAYERS | numbers.PASSES_USE,
)


def add_helper_starts(draft: MapDraft, area: Area) -> None:
    """A lone player's dogs take the other players' starts, and each takes only the first."""
    if len(draft.game.players) == 1:
        for start in (*editor.PLAYER_STARTS[1:], 2)[: pick(draft.draw, (1, 2, 3, 3, 4))]:
            draft.place(start, area)


def _flag_things(draft: MapDraft, kinds: frozenset[int] | None, flags: tuple[int, ...]) -> None:
    places = [n for n, it in enumerate(draft.things) if kinds is None or it.type in kinds]
    for place, flag in zip(places, picks(draft.draw, *[flags] * len(places)), strict=True):
        draft.things[place] = draft.things[place]._replace(flags=draft.things[place].flags | flag)


def _drop_a_tag(draft: MapDraft) -> None:
    """Most lines then do nothing, but some work on every sector that has no tag."""
    lines = [
        number
        for number, line in enumerate(draft.lines)
        if line.special in numbers.FIXED_SPECIALS or numbers.is_generalised(line.special)
    ]
    if lines:
        number = pick(draft.draw, lines)
        draft.lines[number] = draft.lines[number]._replace(tag=0)


def _flag_an_opening(draft: MapDraft) -> None:
    if openings := [n for n, line in enumerate(draft.lines) if line.back != NO_SIDE]:
        number, flags = picks(draft.draw, openings, LINE_FLAGS)
        draft.lines[number] = draft.lines[number]._replace(flags=draft.lines[number].flags | flags)


def add_boom_features(draft: MapDraft, home: Area) -> None:
    """Those of a later complevel are added too, but seldom, since they must do nothing."""
    game = draft.game
    friends, helpers, flagged, untagged, blocked, floor, sector = picks(
        draft.draw,
        *[odds(0.2 if game.reaches(MBF) else 0.02)] * 2,
        odds(0.25 if len(game.players) > 1 else 0.03),
        odds(0.08),
        odds(0.1 if game.reaches(MBF21) else 0.02),
        odds(0.15),
        (home.sector,) * len(draft.sectors) + (*range(len(draft.sectors)),),
    )
    if friends:
        _flag_things(draft, frozenset(game.monsters), (0, numbers.FRIENDLY))
    if helpers and draft.allows("monsters"):
        add_helper_starts(draft, home)
    if flagged:
        _flag_things(draft, None, _THING_FLAGS)
    if untagged:
        _drop_a_tag(draft)
    if blocked:
        _flag_an_opening(draft)
    is_small = all(abs(value) < _NEAR for line in draft.lines for value in line[:2])
    if floor and is_small and draft.allows("specials"):
        pick(draft.draw, _PROPERTIES)(draft, sector)


def with_later_lumps(draw: DrawFn, game_map: EditableMap) -> EditableMap:
    """At times its nodes are in another form, or it has no blockmap."""
    is_extended, form, is_rebuilt = picks(draw, odds(0.04), FORMS, odds(0.03))
    return replace(game_map, nodes_form=form * is_extended, has_blockmap=not is_rebuilt)
