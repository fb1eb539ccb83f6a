"""Recognising deviations on the way from one level to the next."""

from ticdiff.targets.ports.deviations.evidence import HELD_BUTTONS, Evidence

_LEVEL, _INTERMISSION, _TEXT = 0, 1, 2
_LAST_MAP = 8
_FOURTH_EPISODE = 4


def episode_end_tally(seen: Evidence) -> bool:
    return (
        seen.states == (_TEXT, _INTERMISSION)
        and seen.game == {"game_state"}
        and seen.before[seen.case.demo.players[0]]["map"] == _LAST_MAP
        and seen.happened("G_DoCompleted")
        and all(player.fields <= HELD_BUTTONS.keys() for player in seen.players)
    )


def intermission_pause(seen: Evidence) -> bool:
    if seen.state_before == _TEXT:
        # A text screen is left on the tic after the press.
        pressed = any(seen.special_buttons(player, seen.tic - 1) for player in seen.before)
        return pressed and seen.states == (_LEVEL, _TEXT) and "level_time" in seen.game
    return seen.states == (_INTERMISSION, _INTERMISSION) and holds_special(seen)


def holds_special(seen: Evidence) -> bool:
    """Only the authority takes the bits of pause or save for buttons that are held."""
    return (
        _LEVEL not in seen.states
        and seen.only(seen.players, HELD_BUTTONS)
        and all(
            seen.special_buttons(player.number, seen.tic) & HELD_BUTTONS[field]
            and player.port[field] == 0
            for player in seen.players
            for field in player.fields
        )
    )


def tally_length(seen: Evidence) -> bool:
    """One port has left the intermission and the other has not."""
    return (
        seen.state_before == _INTERMISSION
        and seen.states.count(_INTERMISSION) == 1
        and ("level_time" in seen.game or _TEXT in seen.states)
    )


def episode_4_par(seen: Evidence) -> bool:
    return (
        tally_length(seen)
        and seen.before[seen.case.demo.players[0]]["episode"] == _FOURTH_EPISODE
        and _LEVEL in seen.states
    )
