"""Switch textures. The game feels their heights, and running out of buttons."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.specials.active_movers import Button
from ticdiff.engine.state.level import Line

if TYPE_CHECKING:
    from ticdiff.engine.world import World

# A side's textures, by their places in its record.
UPPER: Final = 0
LOWER: Final = 1
_MIDDLE: Final = 2

_BUTTON_TICS: Final = 35
_MAX_BUTTONS: Final = 16
"""dsda-doom keeps this limit at every level."""


def _release_buttons(world: World) -> None:
    """P_UpdateSpecials does this on time. Here it waits until a texture is looked at."""
    active = world.active
    while active.buttons and active.buttons[0].release_time <= world.time:
        button = active.buttons.pop(0)
        active.textures[button.side, button.place] = button.texture


def texture_on(world: World, side: int, place: int) -> str | None:
    """The texture that a side has now."""
    _release_buttons(world)
    name = world.active.textures.get((side, place)) or str(world.level.data.side(side)[place])
    return world.session.resources.texture(name)


def flip_switch(world: World, line: Line, springs_back: bool) -> None:
    """P_ChangeSwitchTexture."""
    side = world.level.geometry.records.line_sides(line.number)[0]
    places = [UPPER, _MIDDLE, LOWER]
    shown = [texture_on(world, side, place) for place in places]
    switches = world.rules.switch_textures(world)
    for index, name in enumerate(switches):
        texture = world.session.resources.texture(name)
        if texture in shown:
            place = places[shown.index(texture)]
            world.active.textures[side, place] = switches[index ^ 1]
            if springs_back:
                _press(world, Button(line.number, side, place, name, world.time + _BUTTON_TICS))
            return


def _press(world: World, button: Button) -> None:
    """P_StartButton."""
    pressed = world.active.buttons
    if button.line not in [other.line for other in pressed]:
        if len(pressed) == _MAX_BUTTONS:
            raise VanillaAbortError("too-many-buttons", "over 16 buttons are pressed at once")
        pressed.append(button)
