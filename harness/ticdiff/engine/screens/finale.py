"""The text screens, and the cast of Doom II's ending (f_finale.c)."""

import zlib
from typing import Final

from mypy_extensions import i64

from ticdiff.engine.core import kinds, states
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.requirements import require_music
from ticdiff.engine.session import Session
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.thing import FOREVER
from ticdiff.engine.world import World

LAST_MAP: Final = 30

_UNSKIPPABLE_TICS: Final = 50
TICS_PER_LETTER: Final = 3
TICS_AFTER_TEXT: Final = 250
# The third episode's text is id's, so a patch that replaces it is known by these.
_THIRD_TEXT_LENGTH: Final = 492
_THIRD_TEXT_CRC: Final = 0x822FABFC
_CAST: Final = [
    *(kinds.ZOMBIEMAN, kinds.SHOTGUN_GUY, kinds.CHAINGUNNER, kinds.IMP, kinds.DEMON),
    *(kinds.LOST_SOUL, kinds.CACODEMON, kinds.HELL_KNIGHT, kinds.BARON, kinds.ARACHNOTRON),
    *(kinds.PAIN_ELEMENTAL, kinds.REVENANT, kinds.MANCUBUS, kinds.ARCH_VILE, kinds.MASTERMIND),
    *(kinds.CYBERDEMON, kinds.PLAYER),
]
_NO_CAST: Final = -1
_FRAMES_BEFORE_ATTACK: Final = 12
_POSE_TICS: Final = 15


def _third_text_length(session: Session) -> int:
    for old, new in session.definitions.texts.replaced.items():
        if len(old) == _THIRD_TEXT_LENGTH and zlib.crc32(old.encode("latin-1")) == _THIRD_TEXT_CRC:
            return len(new)
    return _THIRD_TEXT_LENGTH


class Finale:
    """Nothing of it is drawn. What is left is when it ends, and the ways in which it aborts."""

    def __init__(self) -> None:
        self.tics: i64 = 0
        self.actor: i64 = _NO_CAST
        self.actor_state: i64 = 0
        self.actor_tics: i64 = 0
        self.actor_frames: i64 = 0
        self.attacking = False
        self.in_melee = False

    def archive(self, archive: Archive) -> None:
        self.tics = archive.number(self.tics)
        self.actor = archive.number(self.actor)
        self.actor_state = archive.number(self.actor_state)
        self.actor_tics = archive.number(self.actor_tics)
        self.actor_frames = archive.number(self.actor_frames)
        self.attacking = archive.flag(self.attacking)
        self.in_melee = archive.flag(self.in_melee)

    def start(self, world: World) -> None:
        """F_StartFinale."""
        session = world.session
        session.log.reach("rare:text-screen")
        require_music(session, "read_m" if session.options.commercial else "victor")
        if session.episode > 4 and not session.options.commercial:
            raise VanillaAbortError("null-pointer", f"episode {session.episode} has no text")
        self.tics = 0

    def tick(self, session: Session) -> bool:
        """F_Ticker. True when it is over: any button skips it, unless it ends the game."""
        pressed = any(player.buttons for player in session.players)
        skipped = session.options.commercial and pressed and self.tics > _UNSKIPPABLE_TICS
        self.tics += 1
        if skipped and session.map == LAST_MAP:
            require_music(session, "evil")
            self.attacking = self.in_melee = False
            self._introduce(session, 0)
            self.actor_tics = session.definitions.state(self.actor_state).tics
        if self.actor != _NO_CAST:
            self._run_cast(session)
        elif session.episode == 3 and not session.options.commercial:  # noqa: SIM102
            if self.tics > _third_text_length(session) * TICS_PER_LETTER + TICS_AFTER_TEXT:
                require_music(session, "bunny")
        return skipped and session.map != LAST_MAP

    def _introduce(self, session: Session, actor: i64) -> None:
        self.actor = actor
        self.actor_state = session.definitions.things[_CAST[actor]].see_state
        self.actor_frames = 0

    def _run_cast(self, session: Session) -> None:
        """F_CastTicker. With no keys pressed, only a patch makes one actor give way to the next."""
        self.actor_tics -= 1
        if self.actor_tics > 0:
            return
        definitions = session.definitions
        state = definitions.state(self.actor_state)
        stops = False
        if state.tics == FOREVER or state.next == states.NONE:
            self._introduce(session, (self.actor + 1) % len(_CAST))
            session.rules.start_sound_if_any(definitions.things[_CAST[self.actor]].see_sound)
        elif state.number == states.PLAYER_AIM:
            stops = True
        else:
            self.actor_state = state.next
            self.actor_frames += 1
        info = definitions.things[_CAST[self.actor]]
        if self.actor_frames == _FRAMES_BEFORE_ATTACK and not stops:
            melee, missile = info.melee_state, info.missile_state
            self.actor_state = (melee or missile) if self.in_melee else (missile or melee)
            self.in_melee = not self.in_melee
            self.attacking = True
        tired = self.actor_frames == 2 * _FRAMES_BEFORE_ATTACK or self.actor_state == info.see_state
        if stops or (self.attacking and tired):
            self.attacking = False
            self._introduce(session, self.actor)
        tics = definitions.state(self.actor_state).tics
        self.actor_tics = _POSE_TICS if tics == FOREVER else tics
