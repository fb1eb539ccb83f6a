"""The engine's steps in words."""

from collections.abc import Collection

from ticdiff.compare.symptom import weight

_MOST_TOLD = 10
_INCIDENTAL = {"P_CheckPosition", "P_PathTraverse", "P_Random", "P_SetMobjState", "P_TryMove"}
"""Parts of other steps, which are told only if there is nothing else to tell."""

_PHRASES = {
    "A_Chase": "chasing",
    "A_Look": "looking for a player",
    "A_Lower": "lowering a weapon",
    "A_Raise": "raising a weapon",
    "A_WeaponReady": "holding a weapon ready",
    "EV_BuildStairs": "building stairs",
    "EV_DoCeiling": "starting a ceiling",
    "EV_DoDonut": "starting a donut",
    "EV_DoDoor": "starting a door",
    "EV_DoFloor": "starting a floor",
    "EV_DoPlat": "starting a lift",
    "EV_LightTurnOn": "turning a light on",
    "EV_Teleport": "teleporting",
    "EV_TurnTagLightsOff": "turning lights off",
    "EV_VerticalDoor": "opening a door by hand",
    "F_Ticker": "showing a text screen",
    "G_CheckSpot": "checking a start for room",
    "G_DeathMatchSpawnPlayer": "choosing a deathmatch start",
    "G_DoCompleted": "finishing a level",
    "G_DoReborn": "respawning a player",
    "G_ExitLevel": "exiting",
    "G_WorldDone": "leaving the intermission",
    "PIT_CheckLine": "touching a line",
    "PIT_CheckThing": "touching a thing",
    "PIT_RadiusAttack": "being within a blast",
    "P_AimLineAttack": "aiming",
    "P_BringUpWeapon": "bringing a weapon up",
    "P_ChangeSwitchTexture": "flipping a switch",
    "P_CheckAmmo": "checking ammunition",
    "P_CheckMeleeRange": "checking melee range",
    "P_CheckMissileRange": "deciding whether to shoot",
    "P_CheckPosition": "checking a position",
    "P_CheckSight": "checking sight",
    "P_CrossSpecialLine": "crossing a special line",
    "P_DamageMobj": "dealing or taking damage",
    "P_DeathThink": "lying dead",
    "P_GiveAmmo": "gaining ammunition",
    "P_GiveWeapon": "gaining a weapon",
    "P_GunShot": "firing a bullet",
    "P_HitSlideLine": "turning a move along a wall",
    "P_KillMobj": "killing or dying",
    "P_LineAttack": "tracing a shot",
    "P_LookForPlayers": "searching for players",
    "P_Move": "taking a monster's step",
    "P_NewChaseDir": "choosing a direction",
    "P_NightmareRespawn": "respawning a monster",
    "P_NoiseAlert": "making a noise",
    "P_PathTraverse": "following a line of travel",
    "P_PlayerInSpecialSector": "standing in a special sector",
    "P_RadiusAttack": "exploding",
    "P_Random": "drawing a random number",
    "P_RemoveMobj": "removing a thing",
    "P_SetMobjState": "changing state",
    "P_SetPsprite": "changing a weapon's state",
    "P_SetupLevel": "loading a level",
    "P_ShootSpecialLine": "shooting a special line",
    "P_SlideMove": "sliding",
    "P_SpawnMapThing": "spawning a map's thing",
    "P_SpawnMissile": "launching a monster's missile",
    "P_SpawnMobj": "spawning a thing",
    "P_SpawnPlayer": "spawning a player",
    "P_SpawnPlayerMissile": "launching a player's missile",
    "P_TeleportMove": "arriving by teleport",
    "P_ThingHeightClip": "being refitted to a moving sector",
    "P_Thrust": "accelerating",
    "P_TouchSpecialThing": "touching an item",
    "P_TryMove": "trying a move",
    "P_UseLines": "pressing use",
    "P_UseSpecialLine": "using a special line",
    "P_XYMovement": "moving",
    "P_ZMovement": "rising or falling",
    "T_FireFlicker": "flickering",
    "T_Glow": "glowing",
    "T_LightFlash": "blinking",
    "T_MoveCeiling": "moving a ceiling",
    "T_MoveFloor": "moving a floor",
    "T_MovePlane": "changing a sector's height",
    "T_PlatRaise": "moving a lift",
    "T_StrobeFlash": "strobing",
    "T_VerticalDoor": "moving a door",
    "WI_Ticker": "showing the intermission",
}
_LABELS = {
    "item": "picking up: {}",
    "killed": "a death: {}",
    "line": "line special {}",
    "monster": "waking up: {}",
    "rare": "{}",
    "sector": "sector special {}",
    "weapon": "firing: {}",
}


def _in_words(step: str) -> str:
    kind, _, name = step.partition(":")
    if kind in _LABELS:
        return _LABELS[kind].format(name.replace("-", " "))
    return f"{_PHRASES[step]} ({step})" if step in _PHRASES else step


def step_phrases(steps: Collection[str]) -> tuple[str, ...]:
    """The rarest of some steps, in words."""
    ranked = sorted(set(steps) - _INCIDENTAL or steps, key=lambda step: (-weight(step), step))
    return tuple(map(_in_words, ranked[:_MOST_TOLD]))
