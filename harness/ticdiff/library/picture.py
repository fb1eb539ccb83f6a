"""A game from above."""

import math
from dataclasses import dataclass, field
from pathlib import Path

from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import UNIT
from ticdiff.engine.game import IN_LEVEL, Game
from ticdiff.formats.atomic import write_file

_PLAYERS, _MONSTERS, _ITEMS = range(3)
_ARROW = 40


@dataclass(frozen=True)
class Picture:
    """An SVG document. A notebook shows it."""

    svg: str = field(repr=False)

    def save(self, path: str | Path) -> None:
        write_file(Path(path), self.svg.encode())

    def _repr_svg_(self) -> str:
        return self.svg


def picture_of(game: Game, radius: float | None, width: int, height: int) -> Picture:
    from ticdiff.report.map_svg import Drawing, view_around

    world, level = game.world, game.world.level
    drawing = Drawing(level.data, f"{level.data.name} on tic {game.session.tics}")
    bodies = [player.thing for player in world.players if player.thing]
    for thing in world.things() if game.state == IN_LEVEL else ():
        centre = thing.x / UNIT, thing.y / UNIT
        if thing.player or thing.flags & flags.SHOOTABLE:
            series = _PLAYERS if thing.player else _MONSTERS
            drawing.box(centre, thing.radius / UNIT, series)
        elif thing.flags & (flags.ITEM | flags.MISSILE | flags.SOLID):
            is_item = bool(thing.flags & flags.ITEM)
            drawing.box(centre, thing.radius / UNIT, _ITEMS if is_item else None, ghost=is_item)
        if thing in bodies:
            angle = int(thing.angle) * math.tau / 2**32
            ahead = centre[0] + _ARROW * math.cos(angle), centre[1] + _ARROW * math.sin(angle)
            drawing.arrow(centre, ahead, _PLAYERS)
    places = [(body.x / UNIT, body.y / UNIT) for body in bodies]
    view = None if radius is None else view_around(places, radius)
    return Picture(drawing.document(width, height, view))
