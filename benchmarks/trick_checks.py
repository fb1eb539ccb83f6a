"""What a port's trace must show if a hit of `explain` is true. Nothing here uses the engine."""

import math
from functools import cached_property

import pandas as pd

from ticdiff.case import Case, cut_case
from ticdiff.formats.map_records import NO_SIDE
from ticdiff.formats.resources import Resources
from ticdiff.formats.trace import Table
from ticdiff.targets.base import Target
from ticdiff.tricks.occurrences import Occurrence

UNIT = 65536
LEAST = 1 / UNIT
RADIUS, HEIGHT, STEP = 16, 56, 24
SOLID, IMPASSABLE = 2, 1
RUNNING_SPEED = 50 / 3
FRICTION = 0.90625
TICS_AFTER = 36
MOST_TICS = 200


def frame(table: Table, *index: str) -> pd.DataFrame:
    return pd.DataFrame(table.rows(), columns=table.columns).set_index(list(index))


def side(a: complex, b: complex, point: complex) -> float:
    """Positive to the left of the line from a to b, which is a linedef's back."""
    return ((b - a).conjugate() * (point - a)).imag


def apart(a: complex, b: complex) -> float:
    return max(abs(a.real - b.real), abs(a.imag - b.imag))


class Evidence:
    """A port's trace around one hit. Places and momenta are complex numbers, in map units."""

    def __init__(self, case: Case, occurrence: Occurrence, port: Target) -> None:
        self.occurrence = occurrence
        self.tic = occurrence.tic
        self.tics = range(occurrence.tic, min(occurrence.last_tic, occurrence.tic + MOST_TICS) + 1)
        self.last = min(self.tics[-1] + TICS_AFTER, case.demo.tics)
        self.case = case
        trace = port.play(cut_case(case, self.last), detail=range(self.tic - 2, self.last + 1))
        self.rows = frame(trace.rows, "player", "tic").loc[occurrence.player or 0]
        self.things = frame(trace.things, "tic", "thing")
        self.sectors = frame(trace.sectors, "tic", "sector")
        self.level = Resources(case.iwad, case.files).level(occurrence.map)

    def place(self, tic: int) -> complex:
        return complex(self.rows.x[tic], self.rows.y[tic]) / UNIT

    def move(self, tic: int) -> complex:
        return self.place(tic) - self.place(tic - 1)

    def momentum(self, tic: int) -> complex:
        return complex(self.rows.momx[tic], self.rows.momy[tic]) / UNIT

    @cached_property
    def ticcmds(self) -> list:
        players = self.case.demo.players
        return list(self.case.demo.ticcmds())[players.index(self.occurrence.player) :: len(players)]

    def momentum_with_thrust(self, tic: int) -> complex:
        ticcmd = self.ticcmds[tic - 1]
        angle = self.rows.angle[tic] / 2**32 * math.tau
        facing = complex(math.cos(angle), math.sin(angle))
        thrust = complex(ticcmd.forward, -ticcmd.side) / 32 * facing
        total = self.momentum(tic - 1) + (0 if self.airborne(tic - 1) else thrust)
        return complex(*(max(-30, min(30, part)) for part in (total.real, total.imag)))

    def airborne(self, tic: int) -> bool:
        things = self.things.loc[tic]
        body = things[(things.x == self.rows.x[tic]) & (things.y == self.rows.y[tic])]
        body = body[body.type == 0].iloc[0]
        return body.z > body.floor_z

    def thing(self, tic: int) -> pd.Series:
        return self.things.loc[tic, self.occurrence.thing]

    def thing_place(self, tic: int) -> complex:
        return complex(self.thing(tic).x, self.thing(tic).y) / UNIT

    def ends(self, number: int) -> tuple[complex, complex]:
        line = self.level.lines[number]
        return complex(*self.level.vertices[line.start]), complex(*self.level.vertices[line.end])

    def touches(self, number: int, place: complex) -> bool:
        a, b = self.ends(number)
        near = all(
            min(one, other) - RADIUS < centre < max(one, other) + RADIUS
            for one, other, centre in ((a.real, b.real, place.real), (a.imag, b.imag, place.imag))
        )
        corners = [place + RADIUS * corner for corner in (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)]
        return near and len({side(a, b, corner) > 0 for corner in corners}) == 2

    def is_wall(self, number: int) -> bool:
        line = self.level.lines[number]
        if line.back == NO_SIDE or line.flags & IMPASSABLE:
            return True
        numbers = [self.level.sides[it].sector for it in (line.front, line.back)]
        sectors = self.sectors.loc[self.tic - 1].loc[numbers]
        floor, ceiling = sectors.floor.max() / UNIT, sectors.ceiling.min() / UNIT
        z = self.rows.z[self.tic - 1] / UNIT
        return floor - z > STEP or ceiling - max(floor, z) < HEIGHT

    def has_room(self, place: complex) -> bool:
        things = self.things.loc[self.tic - 1]
        solid = things[(things["flags"] & SOLID != 0) & (things.type != 0)]
        return not any(
            apart(place, complex(it.x, it.y) / UNIT) < RADIUS + it.radius / UNIT
            for it in solid.itertuples()
        ) and not any(
            self.touches(number, place) and self.is_wall(number)
            for number in range(len(self.level.lines))
        )

    def crosses_the_line(self) -> bool:
        a, b = self.ends(self.occurrence.line)
        start, end = self.place(self.tic - 1), self.place(self.tic)
        return side(a, b, start) * side(a, b, end) <= 0 and not self.touches(
            self.occurrence.line, end
        )

    def heights(self, sector: int, tic: int) -> tuple[int, int]:
        return tuple(self.sectors.loc[tic, sector][["floor", "ceiling"]])


def straferun(it: Evidence) -> bool:
    ticcmd = it.ticcmds[it.tic - 1]
    named = "sr50" if abs(ticcmd.side) > 40 else "sr40"
    return named == it.occurrence.trick and ticcmd.forward and abs(it.move(it.tic)) > RUNNING_SPEED


def skip_glide(it: Evidence) -> bool:
    """Both ends of the move are clear, and the way between them is not."""
    start, move = it.place(it.tic - 1), it.move(it.tic)
    way = (start + move * share / 32 for share in range(1, 32))
    return it.has_room(start + move) and not all(map(it.has_room, way))


def squeeze_glide(it: Evidence) -> bool:
    place = it.place(it.tic)
    return it.has_room(place) and any(
        not it.has_room(place + step) and not it.has_room(place - step)
        for step in (LEAST, LEAST * 1j)
    )


def line_skip(it: Evidence) -> bool:
    """The player is across and not teleported, and no tagged sector has begun to move."""
    tag = it.level.lines[it.occurrence.line].tag
    tagged = [number for number, sector in enumerate(it.level.sectors) if tag and sector.tag == tag]
    at_rest = [one for one in tagged if it.heights(one, it.tic - 2) == it.heights(one, it.tic - 1)]
    stay = all(it.heights(one, it.tic - 1) == it.heights(one, it.tic) for one in at_rest)
    return it.crosses_the_line() and abs(it.move(it.tic)) < 64 and stay


def item_bump(it: Evidence) -> bool:
    """The item goes on this tic, and the player does not come to touch its place."""
    item, place = it.thing(it.tic - 1), it.thing_place(it.tic - 1)
    touched = any(
        apart(it.place(tic), place) < RADIUS + item.radius / UNIT
        and -8 <= (item.z - it.rows.z[tic - 1]) / UNIT <= HEIGHT
        for tic in range(it.tic, it.last)
    )
    return (it.tic, it.occurrence.thing) not in it.things.index and not touched


def monster_door(it: Evidence) -> bool:
    door = it.occurrence.details["sector"]
    opens = it.heights(door, it.tic + 1)[1] > it.heights(door, it.tic - 1)[1]
    return opens and side(*it.ends(it.occurrence.line), it.thing_place(it.tic)) > 0


def wallrun(it: Evidence) -> bool:
    if it.occurrence.trick == "thingrun":
        reach = RADIUS + it.thing(it.tic - 1).radius / UNIT + 45
        beside = apart(it.thing_place(it.tic - 1), it.place(it.tic - 1)) < reach
    else:
        beside = it.occurrence.line is not None
    return beside and abs(it.move(it.tic)) > 1.24 * abs(it.momentum_with_thrust(it.tic))


def air_control(it: Evidence) -> bool:
    """In the air, the player starts to move on an axis on which they had stood still."""
    before, after = it.move(it.tic - 1), it.move(it.tic)
    veers = (before.real == 0 != after.real) or (before.imag == 0 != after.imag)
    return veers and it.airborne(it.tic - 1)


def momentum_preservation(it: Evidence) -> bool:
    return all(abs(it.move(tic)) < 0.5 and abs(it.momentum(tic)) > 7 for tic in it.tics)


def void_glide(it: Evidence) -> bool:
    return it.crosses_the_line() and it.is_wall(it.occurrence.line)


def elastic_collision(it: Evidence) -> bool:
    before, after = it.momentum_with_thrust(it.tic), it.momentum(it.tic)
    return (before.conjugate() * after).real < 0 and abs(after) >= 4 * FRICTION - LEAST


def sleeping_sergeant(it: Evidence) -> bool:
    """The coordinates coincide, and the monster does not stir."""
    level = it.ends(it.occurrence.line)[0].imag
    coincide = level in (it.thing_place(it.tic).real, it.place(it.tic).real)
    fields = ["x", "y", "angle", "move_count", "reaction_time"]
    return coincide and it.thing(it.tic - 1)[fields].equals(it.thing(it.tics[-1])[fields])


def blast_boost(it: Evidence) -> bool:
    """The player is hurt, or cannot be, and the momentum is not what input and friction give."""
    hurt = it.rows.health[it.tic] < it.rows.health[it.tic - 1] or it.rows.invulnerability[it.tic]
    free = it.momentum_with_thrust(it.tic) * (1 if it.airborne(it.tic - 1) else FRICTION)
    return hurt and abs(it.momentum(it.tic) - free) > 0.1


def arch_vile_jump(it: Evidence) -> bool:
    return it.rows.momz[it.tic] >= 9 * UNIT > it.rows.momz[it.tic - 1]


CHECKS = {
    "sr40": straferun,
    "sr50": straferun,
    "skip-glide": skip_glide,
    "squeeze-glide": squeeze_glide,
    "line-skip": line_skip,
    "item-bump": item_bump,
    "monster-door": monster_door,
    "wallrun": wallrun,
    "thingrun": wallrun,
    "air-control": air_control,
    "momentum-preservation": momentum_preservation,
    "void-glide": void_glide,
    "elastic-collision": elastic_collision,
    "sleeping-sergeant": sleeping_sergeant,
    "blast-boost": blast_boost,
    "arch-vile-jump": arch_vile_jump,
}
