"""Maps with many special lines, each worked again and again on a sector that is out of the way.

What a line does the second time shows only if its sector has come to rest and has somewhere to go.
So each line shares its tag with a repeatable one that undoes its work, or keeps the sector busy.
"""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import cycle, islice

from ticdiff.engine.specials.line_types import SPECIALS
from ticdiff.generate import catalog, furnish
from ticdiff.generate.blueprint import WALL_TEXTURE, Line
from ticdiff.generate.catalog import LINE_SPECIALS, Effect, Trigger
from ticdiff.generate.course import Course, Gate
from ticdiff.generate.draft import Area, Draft, ring
from ticdiff.generate.flaws import flag_patch
from ticdiff.generate.pilot import ATTACK, RUN, USE, WALK, Pilot
from ticdiff.generate.scenes import Scene
from ticdiff.generate.textures import SWITCHES

_UNDOING: dict[Effect, tuple[int, ...]] = {
    Effect.OPEN_DOOR: (107, 75, 116, 42),
    Effect.CLOSE_DOOR: (106, 86, 115, 61),
    Effect.LIFT: (92, 66),
    Effect.PERPETUAL_LIFT: (89,),
    Effect.STOP_LIFT: (87,),
    Effect.RAISE_FLOOR: (82, 60),
    Effect.RAISE_PLATFORM: (82, 60),
    Effect.LOWER_FLOOR: (92, 66),
    Effect.LOWER_AND_CHANGE: (92,),
    Effect.CRUSHER: (74, 74, 106, 115),
    Effect.STOP_CRUSHER: (73, 77),
    Effect.RAISE_CEILING: (107,),
    Effect.STAIRS: (82, 60),
    Effect.DONUT: (66,),
    Effect.LIGHT: (79, 81, 138, 139),
}
"""For each effect, repeatable lines and switches that give it something to do once more."""

_REMOTE = [number for number, (effect, _) in LINE_SPECIALS.items() if effect in _UNDOING]
_KEYS = (catalog.BLUE_KEYS, catalog.YELLOW_KEYS, catalog.RED_KEYS)
_BULLETS_AND_SHELLS = (2048, 2049)
_THIRTY_SECOND_DOORS, _RAISE_BY_512, _RAISE_BY_TEXTURE = (16, 76), 140, 96
_GAUGE_TAG = 100
_SHORT, _LONG = (400, 700), (1200, 1400)
_CELL = 32
_WIRE_GAP = 8
"""Any closer, and a player would touch more lines than vanilla has room for."""
_RING = 56
_MOST_LIFTS, _MOST_CRUSHERS, _MOST_BUTTONS, _MOST_SCROLLERS = 30, 30, 16, 64
_LIGHT_SWITCHES = _MOST_BUTTONS + 1


def _worked_by(specials: Sequence[int], *triggers: Trigger) -> list[int]:
    return [number for number in specials if LINE_SPECIALS[number][1] in triggers]


def _pairs(draft: Draft, count: int, *triggers: Trigger) -> list[Gate]:
    """Lines in twos, with the tags from 1. At times they share a few tags, and so their sectors."""
    dice = draft.dice
    specials = _worked_by(_REMOTE, *triggers)
    gates = []
    tags = dice.pick((count, count, count, 3))
    for pair in range(count):
        tag = 1 + pair % tags
        special = specials.pop(dice.below(len(specials)))
        undoing = _worked_by(_UNDOING[LINE_SPECIALS[special][0]], triggers[0])
        other = dice.pick(specials if dice.chance(0.1) else undoing)
        gates += [Gate(special, tag), Gate(other, tag)][:: dice.sign()]
    return gates


def _obstructed(draft: Draft, gates: Sequence[Gate]) -> set[int]:
    """At times, the tags whose sectors get something in the way."""
    # A platform that is blocked on its way up turns back to an uninitialised height.
    rising = {it.tag for it in gates if it.special in catalog.SPECIALS_OF[Effect.RAISE_PLATFORM]}
    return {it.tag for it in gates} - rising if draft.dice.chance(0.3) else set()


def _cells(
    draft: Draft, tags: Sequence[int], obstructed: Collection[int] = (), *, spaced: bool = True
) -> None:
    """A sealed row of low sectors, whose movers soon arrive. Untagged ones stand between them."""
    dice = draft.dice
    row = [0, *(it for tag in tags for it in (tag, 0)[: 1 + spaced])]
    first = len(draft.lines)
    for place, tag in enumerate(row):
        # No floor begins below its neighbours', where lowering it would find no sector to copy.
        floor = dice.pick((8, 16, 8, 24) if tag else (0, 8, 0, -8, 32))
        if not tag and place % 4 == 0:
            floor = min(floor, 0)
        ceiling = dice.pick((40, 32, 48, floor) if tag else (48, 40, 56, 32))
        special = dice.pick((0, 0, 7, 9, dice.pick(catalog.LIGHT_SECTORS)))
        left, right = place * _CELL, (place + 1) * _CELL
        corners = [(left, 256), (left, 256 + _CELL), (right, 256 + _CELL), (right, 256)]
        draft.outline(corners, draft.sector(floor, ceiling - floor, special, tag))
        if tag in obstructed:
            draft.put(catalog.BARREL, left + _CELL // 2, 256 + _CELL // 2)
    for number, line in enumerate(draft.lines[first:], first):
        if line.back >= 0:
            ahead, behind = ((WALL_TEXTURE, dice.pick(catalog.LOWER_TEXTURES), "-") for _ in "ab")
            line = line._replace(front_textures=ahead, back_textures=behind)
            draft.lines[number] = line.flipped() if dice.chance(0.3) else line


def _tags(draft: Draft, count: int) -> list[int]:
    """Mostly one sector for each tag, but also two or none."""
    return [
        tag for tag in range(1, count + 1) for _ in range(draft.dice.pick((1, 1, 1, 1, 2, 2, 1, 0)))
    ]


def _corridor(draft: Draft, gates: Sequence[Gate]) -> Area:
    """Lines close together across a room, to be run over from end to end."""
    course = Course(draft, 24)
    home = course.room(112 + _WIRE_GAP * len(gates), draft.sector(), span=(-72, 72))
    course.close()
    for place, gate in enumerate(gates):
        x = 32 + _WIRE_GAP * place
        draft.lines.append(Line(x, 64, x, -64, home.sector).opened(home.sector))
        course.wire(len(draft.lines) - 1, gate)
    return home


def _to_and_fro(waits: Sequence[int], pilot: Pilot) -> None:
    dice = pilot.dice
    way = 1
    while not pilot.done:
        pilot.hold(36, way * dice.pick((RUN, RUN, 40)))
        pilot.hold(dice.pick(waits), buttons=ATTACK * dice.chance(0.2))
        way = -way


def _booth(draft: Draft, gates: Sequence[Gate]) -> Area:
    """A round room whose every wall is in reach from the start. Wall n is n sides to the left."""
    sector, sides = draft.sector(), len(gates)
    corners = ring(0, 0, _RING, [360 * (side - 0.5) / sides for side in range(sides)])
    draft.outline(corners[::-1], sector)
    course = Course(draft)
    for side, gate in enumerate(gates):
        course.wire(draft.line_from(corners[(side + 1) % sides], corners[side]), gate)
    return Area(-36, -36, 36, 36, sector)


def _work(pilot: Pilot, side: int, gates: Sequence[Gate]) -> None:
    pilot.hold(1, turn=round(256 * side / len(gates)) - pilot.facing)
    if LINE_SPECIALS[gates[side].special][1] is Trigger.SHOOT:
        pilot.hold(8, buttons=ATTACK)
    else:
        pilot.hold(1, buttons=USE)


def walk_lines(draft: Draft) -> Scene:
    """Lines that are walked over, by the player and at times by a monster or a missile."""
    dice = draft.dice
    count = dice.between(6, 12)
    gates, slow = _pairs(draft, count, Trigger.WALK), dice.chance(0.2)
    if slow:
        gates[0] = gates[0]._replace(special=dice.pick(_THIRTY_SECOND_DOORS))
    home = _corridor(draft, gates)
    _cells(draft, _tags(draft, count), _obstructed(draft, gates), spaced=not dice.chance(0.25))
    patch = None
    if dice.chance(0.35):
        furnish.monsters(draft, home._replace(left=home.right - 96), dice.between(1, 3))
        patch = flag_patch(draft, 0.15) if draft.things else None
        furnish.arm(draft, 1)
    return Scene(
        partial(_to_and_fro, (0, 30, 30, 60, 140)),
        home,
        tics=_LONG if slow else _SHORT,
        patch=patch,
    )


def switches(draft: Draft) -> Scene:
    """Switches, and lines that are shot, in any order."""
    dice = draft.dice
    count = dice.between(6, 10)
    gates = _pairs(draft, count, Trigger.USE, *[Trigger.SHOOT] * draft.has("weapons"))
    if slow := dice.chance(0.2):
        gates[0] = gates[0]._replace(special=_RAISE_BY_512)
    home = _booth(draft, gates)
    _cells(draft, _tags(draft, count), _obstructed(draft, gates), spaced=not dice.chance(0.25))
    draft.give(*(dice.pick(colour) for colour in _KEYS if dice.chance(0.7)))

    def script(pilot: Pilot) -> None:
        # The keys are picked up at the first step, so a lock may be tried before and after.
        pilot.hold(pilot.dice.below(2), 1)
        while not pilot.done:
            first, way = pilot.dice.below(len(gates)), pilot.dice.sign()
            for step in range(len(gates)):
                _work(pilot, (first + way * step) % len(gates), gates)
            pilot.hold(1, 1)
            pilot.hold(pilot.dice.pick((10, 30, 30, 60, 140)))

    return Scene(script, home, tics=_LONG if slow else _SHORT)


def _switch_textures(draft: Draft) -> tuple[str, str, str]:
    """A side with a switch below, and at times others above it, of which only one is flipped."""
    dice = draft.dice
    name = dice.pick(SWITCHES)

    def texture(probability: float) -> str:
        if not dice.chance(probability):
            return dice.pick((WALL_TEXTURE, "-"))
        return f"SW{dice.between(1, 2)}{dice.pick((name, dice.pick(SWITCHES)))}"

    return texture(0.1), texture(0.95), texture(0.1)


def measured_switches(draft: Draft) -> Scene:
    """Switches that each have a floor behind them, which keeps rising by the switch's height.

    That is the only way in which a switch's texture, and when it springs back, shows in play.
    """
    dice = draft.dice
    count = dice.between(12, 16)
    gates = _pairs(draft, count, Trigger.USE, *[Trigger.SHOOT] * draft.has("weapons"))
    home = _booth(draft, gates)
    for number, wall in enumerate(draft.lines[:]):
        x1, y1, x2, y2 = wall[:4]
        tip = (x1 + x2) * 3 // 4, (y1 + y2) * 3 // 4
        draft.outline([(x2, y2), (x1, y1), tip], draft.sector(32, tag=_GAUGE_TAG))
        draft.lines[number] = draft.lines[number]._replace(front_textures=_switch_textures(draft))
    # So short that it is in the way of no press. A player who touches it crosses it all the same.
    trip = Line(1, 12, 1, 14, home.sector, special=_RAISE_BY_TEXTURE, tag=_GAUGE_TAG)
    draft.lines.append(trip.opened(home.sector))
    _cells(draft, _tags(draft, count))
    draft.give(*(dice.pick(colour) for colour in _KEYS if dice.chance(0.9)))

    def script(pilot: Pilot) -> None:
        pilot.hold(1, 1)
        sides = cycle(range(len(gates))[:: pilot.dice.sign()])
        while not pilot.done:
            for side in islice(sides, pilot.dice.between(8, _MOST_BUTTONS - 4)):
                _work(pilot, side, gates)
            pilot.face(0)
            # Sway over the line. The thrusts cancel out, so the player stays in the middle.
            for _ in range(pilot.dice.between(2, 6)):
                for tics, pace in (2, RUN), (4, -RUN), (2, RUN):
                    pilot.hold(tics, pace)

    return Scene(script, home, turns=(0, 64, 128, 192), tics=_SHORT, uneven_switches=True)


def stopped_movers(draft: Draft) -> Scene:
    """A crusher or a lift in stasis, and many other lines with its tag, which must leave it so."""
    dice = draft.dice
    start, stop = dice.pick(((25, 57), (53, 54)))
    walked = _worked_by(_REMOTE, Trigger.WALK)
    others = [it for it in walked if LINE_SPECIALS[it][0] is not LINE_SPECIALS[start][0]]
    home = _corridor(draft, [Gate(it, 1) for it in (start, stop, *dice.shuffled(others)[:30])])
    _cells(draft, [1])
    return Scene(partial(_to_and_fro, (0,)), home, tics=(60, 100))


def full_movers(draft: Draft) -> Scene:
    """As many lifts or crushers as vanilla's tables hold, stopped and started again."""
    dice = draft.dice
    if dice.chance(0.5):
        # One lift more would abort the game. One crusher more is only lost track of.
        count, starts, stop = _MOST_LIFTS, (87, 120, 88), 89
    else:
        count, starts, stop = _MOST_CRUSHERS + dice.below(3), (73, 77, 72), 74
    early = dice.pick((1, count // 2, count - 1))
    gates = [Gate(special, tag) for tag in (1, 2) for special in (dice.pick(starts), stop)]
    home = _corridor(draft, dice.shuffled(gates))
    _cells(draft, [1] * early + [2] * (count - early), spaced=False)
    return Scene(partial(_to_and_fro, (0, 10, 100)), home, tics=(250, 450))


def full_buttons(draft: Draft) -> Scene:
    """As many switches pressed in at once, and as many scrolling walls, as there is room for.

    One more is pressed whenever the table is full, and must not take a place in it: it has no
    sector to work on, or no switch's texture, or it is pressed in already.
    """
    dice = draft.dice
    buttons = [it for it in _worked_by(_REMOTE, Trigger.USE) if SPECIALS[it].repeats]
    others = [Gate(it, 2) for it in dice.shuffled(buttons)]
    gates = [Gate(dice.pick((138, 139)), 1) for _ in range(_LIGHT_SWITCHES)] + others
    home = _booth(draft, gates)
    for number, line in enumerate(draft.lines):
        textures = [dice.pick((WALL_TEXTURE, "-")) for _ in range(3)]
        # A light switch works even with no sector.
        if line.tag == 1 or line.special not in catalog.SPECIALS_OF[Effect.LIGHT]:
            textures[dice.below(3)] = catalog.SWITCH_TEXTURE
        draft.lines[number] = line._replace(front_textures=(textures[0], textures[1], textures[2]))
    first = len(draft.lines)
    _cells(draft, [1] * 21, spaced=False)
    for number in range(first, first + _MOST_SCROLLERS):
        draft.lines[number] = draft.lines[number]._replace(special=48)
    draft.give(*(dice.pick(colour) for colour in _KEYS if dice.chance(0.7)))

    def script(pilot: Pilot) -> None:
        pilot.hold(1, 1)
        # A switch stays in for 35 tics, so the first is out just in time for the seventeenth.
        lights = cycle(range(_LIGHT_SWITCHES))
        while not pilot.done:
            for other in range(_LIGHT_SWITCHES, len(gates)):
                sides = list(islice(lights, _MOST_BUTTONS))
                for side in *sides, pilot.dice.pick(sides) if pilot.dice.chance(0.1) else other:
                    _work(pilot, side, gates)
                pilot.hold(1)

    return Scene(script, home, tics=(500, 900))


def teleport_loop(draft: Draft) -> Scene:
    """Teleporters that lead to before themselves, so that each is crossed again."""
    dice = draft.dice
    gates = [Gate(dice.pick((39, 97, 125, 126, 39)), 1, flipped=dice.chance(0.3)) for _ in "abc"]
    course = Course(draft)
    home = course.room(160, draft.sector(tag=1))
    for gate in gates:
        course.room(dice.pick((24, 48)), draft.sector(dice.pick((0, 8, -8))), gate)
    last = course.room(128, draft.sector(tag=dice.pick((0, 1, 2))))
    course.close()
    for area in dice.shuffled((home, last))[: dice.between(1, 2)]:
        x, y = area.left + 64, dice.pick((0, 40))
        draft.put(catalog.TELEPORT_LANDING, x, y)
        if draft.has("monsters") and y and dice.chance(0.9):
            # It drops something where the player lands, who may have no room for it.
            armed = (*catalog.FRAIL_MONSTERS[:2], *[catalog.CHAINGUNNER] * draft.game.commercial)
            draft.put(dice.pick(armed), x, y + 30, 90, 15)
            draft.give(*[catalog.BACKPACK, *_BULLETS_AND_SHELLS] * dice.pick((0, 7, 7)))
    furnish.monsters(draft, dice.pick((home, last)), dice.below(3))
    furnish.arm(draft, dice.below(2))

    def script(pilot: Pilot) -> None:
        while not pilot.done:
            pace = pilot.dice.pick((RUN, WALK, RUN, -RUN, 0))
            pilot.hold(pilot.dice.between(40, 120), pace, buttons=ATTACK * pilot.dice.chance(0.3))

    return Scene(script, home, tics=(250, 500))
