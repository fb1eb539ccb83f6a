"""The points at which vanilla aborts for want of a lump, a texture, music or a player."""

from collections.abc import Iterable

from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.session import Session
from ticdiff.formats import required_lumps


def _require_lumps(session: Session, names: Iterable[str]) -> None:
    if missing := session.resources.missing(names):
        raise VanillaAbortError("missing-lump", f"the WADs lack the lump {missing[0]!r}")


def _require_textures(session: Session, names: Iterable[str]) -> None:
    for name in names:
        if session.resources.texture(name) is None:
            raise VanillaAbortError("missing-texture", f"the WADs lack the texture {name!r}")


def _require_flat(session: Session, name: str) -> None:
    if session.resources.holder(name) is None:
        raise VanillaAbortError("missing-texture", f"the WADs lack the flat {name!r}")


def require_music(session: Session, music: str) -> None:
    """S_ChangeMusic, which looks for the lump even when there is no sound."""
    if not session.rules.has_limits:
        return
    _require_lumps(session, [required_lumps.music_lump(session.definitions.texts, music)])


def _require_order(first: str, last: str, in_order: bool) -> None:
    if not in_order:
        raise VanillaAbortError("bad-animation", f"{last} does not come after {first}")


def _check_animations(session: Session) -> None:
    """P_InitPicAnims. An animation whose first picture is missing is passed over."""
    resources = session.resources
    for first, last in required_lumps.animations(session.definitions.texts, True):
        if resources.holder(first) is not None:
            _require_flat(session, last)
            _require_order(first, last, resources.flat_follows(last, first))
    for first, last in required_lumps.animations(session.definitions.texts, False):
        if resources.texture(first) is not None:
            _require_textures(session, [last])
            in_order = resources.texture_number(last) > resources.texture_number(first)
            _require_order(first, last, in_order)


def _doom_ii_sky(session: Session) -> str:
    return "SKY1" if session.map < 12 else "SKY2" if session.map < 21 else "SKY3"


def check_start_up(session: Session) -> None:
    """D_DoomMain and G_InitNew."""
    if not session.rules.has_limits:
        return
    texts = session.definitions.texts
    _require_lumps(session, required_lumps.start_up_lumps(texts))
    status_bar = ["STBAR"] if session.resources.holder("STBAR") else ["STMBARL", "STMBARR"]
    _require_lumps(session, [texts.name(name) for name in status_bar])
    _require_textures(session, required_lumps.switch_textures(texts, session.options.mode))
    _check_animations(session)
    if session.options.commercial:
        skies = ["SKY3", _doom_ii_sky(session)]
    else:
        skies = [f"SKY{session.episode}" if session.episode <= 4 else "SKY1"]
    _require_textures(session, [texts.name(name) for name in skies])


def check_console_player(session: Session) -> None:
    """ST_Ticker reads the player whose view is shown, which only their spawning sets."""
    if not session.rules.has_limits:
        return
    number = session.options.console_player
    if all(player.number != number for player in session.players):
        detail = f"the demo is seen by player {number + 1}, who is not in the game"
        raise VanillaAbortError("null-pointer", detail)


def check_level(session: Session) -> None:
    """What G_DoLoadLevel needs before it reads the map."""
    if not session.rules.has_limits:
        return
    options = session.options
    _require_flat(session, session.sky_flat)
    if options.commercial and session.rules.picks_sky_for_each_level():
        _require_textures(session, [session.definitions.texts.name(_doom_ii_sky(session))])
    music = required_lumps.level_music(options.mode, session.episode, session.map)
    if music is None:
        raise VanillaAbortError("unknown-music", f"map {session.map} is beyond the table of music")
    require_music(session, music)


def check_intermission(session: Session) -> None:
    """WI_loadData, and the music of its first tic."""
    if not session.rules.has_limits:
        return
    options = session.options
    texts = session.definitions.texts
    _require_lumps(session, required_lumps.intermission_lumps(texts, options.mode, session.episode))
    cooperative = options.netgame and not options.deathmatch
    if not (cooperative and session.resources.holder(texts.name("WIOBJ"))):
        _require_lumps(session, [texts.name("WIOSTI")])
    require_music(session, "dm2int" if options.commercial else "inter")
