"""The text screens, as dsda-doom times them."""

from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.screens.finale import LAST_MAP, TICS_AFTER_TEXT, TICS_PER_LETTER, Finale
from ticdiff.engine.screens.intermission import anyone_presses
from ticdiff.engine.session import Session
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.world import World
from ticdiff.formats.umapinfo import CLEARED

_STORY_OF_MAP: Final = {6: 1, 11: 2, 20: 3, 30: 4, 15: 5, 31: 6}
_STAND_IN_TEXT: Final = "The End"
_HURRIED_LETTERS_PER_TIC: Final = 100
_TICS_AFTER_HURRIED_TEXT: Final = 1000


def own_text(world: World) -> str | None:
    """What UMAPINFO has for the exit that was taken."""
    entry = world.boom.map_info
    return entry and (entry.secret_text if world.exit_is_secret else entry.text)


def _story_name(session: Session) -> str:
    if not session.options.commercial:
        return f"E{session.episode}TEXT"
    iwad = session.resources.iwad.name.lower()
    game = "T" if iwad.endswith("tnt.wad") else "P" if iwad.endswith("plutonia.wad") else "C"
    return f"{game}{_STORY_OF_MAP.get(session.map)}TEXT"


def _text_length(world: World) -> int:
    if (text := own_text(world)) is not None and text != CLEARED:
        return len(text)
    if (length := world.definitions.story_lengths.get(_story_name(world.session))) is not None:
        return length
    if world.boom.map_info is None:
        raise VanillaAbortError("null-pointer", f"episode {world.session.episode} has no text")
    return len(_STAND_IN_TEXT)


@final
class BoomFinale(Finale):
    """One press of attack or use shows the whole text, and a second leaves it."""

    def __init__(self) -> None:
        super().__init__()
        self._letters: i64 = 0
        self._is_hurried = False
        self._leads_on = False
        self._waits_for_press = False

    def archive(self, archive: Archive) -> None:
        self.tics = archive.number(self.tics)
        self._letters = archive.number(self._letters)
        self._is_hurried = archive.flag(self._is_hurried)
        self._leads_on = archive.flag(self._leads_on)
        self._waits_for_press = archive.flag(self._waits_for_press)

    def start(self, world: World) -> None:
        world.log.reach("rare:text-screen")
        entry, session = world.boom.map_info, world.session
        self.tics, self._letters, self._is_hurried = 0, _text_length(world), False
        self._waits_for_press = entry is None
        if entry is None:
            self._leads_on = session.options.commercial and session.map != LAST_MAP
        else:
            self._leads_on = not entry.ends_game

    def tick(self, session: Session) -> bool:
        pressed = anyone_presses(session.players)
        self.tics += 1
        is_skipped = pressed and self._is_hurried
        self._is_hurried = self._is_hurried or pressed
        return self._leads_on and (is_skipped or self._has_run_out())

    def _has_run_out(self) -> bool:
        if self._is_hurried:
            return self.tics > self._letters // _HURRIED_LETTERS_PER_TIC + _TICS_AFTER_HURRIED_TEXT
        is_read = self.tics > self._letters * TICS_PER_LETTER + TICS_AFTER_TEXT
        return is_read and not self._waits_for_press
