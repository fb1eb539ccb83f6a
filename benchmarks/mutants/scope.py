"""Which of Chocolate Doom's code is game code: what a demo's playback runs, less its output."""

import re

_ALL = ".*"

FUNCTIONS = {
    "doom/f_finale.c": "F_StartFinale|F_Ticker",
    "doom/g_game.c": (
        "G_(DoLoadLevel|Ticker|PlayerFinishLevel|PlayerReborn|CheckSpot|DeathMatchSpawnPlayer"
        "|DoReborn|ExitLevel|SecretExitLevel|DoCompleted|WorldDone|DoWorldDone|InitNew"
        "|ReadDemoTiccmd|DoPlayDemo)"
    ),
    "doom/m_random.c": "P_Random|P_SubRandom|M_ClearRandom",
    "doom/p_ceilng.c": _ALL,
    "doom/p_doors.c": _ALL,
    "doom/p_enemy.c": _ALL,
    "doom/p_floor.c": _ALL,
    "doom/p_inter.c": _ALL,
    "doom/p_lights.c": _ALL,
    "doom/p_map.c": _ALL,
    "doom/p_maputl.c": _ALL,
    "doom/p_mobj.c": _ALL,
    "doom/p_plats.c": _ALL,
    "doom/p_pspr.c": _ALL,
    "doom/p_setup.c": _ALL,
    "doom/p_sight.c": _ALL,
    "doom/p_spec.c": "(?!P_InitPicAnims).*",
    "doom/p_switch.c": _ALL,
    "doom/p_telept.c": _ALL,
    "doom/p_tick.c": _ALL,
    "doom/p_user.c": _ALL,
    "doom/r_main.c": "R_PointOnSide|R_PointToAngle2?|R_PointInSubsector",
    "doom/wi_stuff.c": (
        "WI_((init|update)(NoState|ShowNextLoc|DeathmatchStats|NetgameStats|Stats)"
        "|fragSum|checkForAccelerate|Ticker|initVariables|Start)"
    ),
    "m_fixed.c": _ALL,
}
"""For each file under src/, a pattern for the names of the functions that are mutated."""

START_UP = ("P_Init", "P_InitSwitchList")
"""Those that have already run when a port is ready for its first case."""

OUTPUT = re.compile(
    r"(S_|I_|V_|AM_|HU_|ST_|M_snprintf|M_StringCopy|f?printf|DEH_f?printf)\w*\s*\("
    r"|[\w\[\]>.-]+(\.|->)message\s*="
)
"""How a statement begins that only makes a sound, a picture or a message. It is left alone."""
