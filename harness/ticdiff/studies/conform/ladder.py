"""The parts of the game, in the order in which people write an engine."""

from typing import NamedTuple


class Rung(NamedTuple):
    """Its cases need its part of the game, and no later one."""

    name: str
    about: str
    read: tuple[str, ...]
    """The functions of vanilla's that do it."""


def _rung(name: str, about: str, read: str) -> tuple[str, Rung]:
    return name, Rung(name, about, tuple(read.split()))


RUNGS = dict(
    [
        _rung("walk", "Turning, thrust and friction move the player", "P_MovePlayer P_XYMovement"),
        _rung("wall", "Walls stop the player", "P_TryMove PIT_CheckLine"),
        _rung("slide", "A blocked player slides along the wall", "P_SlideMove P_HitSlideLine"),
        _rung("step", "The player climbs steps of up to 24 units", "P_TryMove P_ZMovement"),
        _rung("fall", "Gravity pulls the player down to the floor", "P_ZMovement"),
        _rung("ledge", "A step of over 24 units is a wall", "P_TryMove PTR_SlideTraverse"),
        _rung("headroom", "Low ceilings stop the player", "P_TryMove P_LineOpening"),
        _rung("corner", "Where sliding fails, each axis is tried alone", "P_SlideMove"),
        _rung("scenery", "Decorations stand on the map, and animate", "P_SpawnMapThing"),
        _rung("barrel", "Barrels stand on the map", "P_SpawnMapThing"),
        _rung("obstacle", "Solid things stop the player", "PIT_CheckThing"),
        _rung("item", "Items lie on the map, before any pickup", "P_SpawnMapThing P_SpawnMobj"),
        _rung("light", "Lights blink, flicker and glow", "T_LightFlash T_StrobeFlash T_Glow"),
        _rung("pickup", "The player picks items up", "P_TouchSpecialThing"),
        _rung("trick", "Speedrunners' tricks follow from exact movement", "P_XYMovement"),
        _rung("secret", "Secret sectors are counted and found", "P_PlayerInSpecialSector"),
        _rung("door", "Doors open and close", "EV_VerticalDoor EV_DoDoor T_VerticalDoor"),
        _rung("lift", "Lifts go down and up", "EV_DoPlat T_PlatRaise"),
        _rung("floor", "Floors rise and sink", "EV_DoFloor T_MoveFloor"),
        _rung("stairs", "Stairs and donuts are built", "EV_BuildStairs EV_DoDonut"),
        _rung("ceiling", "Ceilings and crushers move", "EV_DoCeiling T_MoveCeiling"),
        _rung("light-switch", "Lines change lights", "EV_LightTurnOn EV_TurnTagLightsOff"),
        _rung("teleport", "Teleporters move whoever crosses them", "EV_Teleport P_TeleportMove"),
        _rung("slime", "Damaging floors hurt the player", "P_PlayerInSpecialSector P_DamageMobj"),
        _rung("crush", "Crushers hurt what is in their way", "PIT_ChangeSector"),
        _rung("death", "The player dies", "P_KillMobj P_DeathThink"),
        _rung("restart", "A dead player starts again", "G_DoReborn"),
        _rung("weapon", "The player changes weapons", "A_Lower P_BringUpWeapon"),
        _rung("hitscan", "The player punches, saws and fires bullets", "P_FireWeapon P_LineAttack"),
        _rung("missile", "The player fires projectiles", "P_SpawnPlayerMissile P_ExplodeMissile"),
        _rung("blast", "Explosions hurt what is near", "P_RadiusAttack"),
        _rung("monster", "Monsters stand on the map, asleep", "P_SpawnMapThing"),
        _rung("chase", "Monsters wake and chase the player", "A_Look A_Chase P_NewChaseDir"),
        _rung("attack", "Monsters attack", "P_CheckMeleeRange P_CheckMissileRange P_SpawnMissile"),
        _rung("kill", "Monsters and barrels are hurt, and die", "P_DamageMobj P_KillMobj"),
        _rung("infight", "Monsters turn on each other", "P_DamageMobj"),
        _rung("resurrection", "Arch-viles and Nightmare bring monsters back", "A_VileChase"),
        _rung("boss", "Bosses open the way, and spit cubes", "A_BossDeath A_KeenDie A_BrainSpit"),
        _rung("voodoo-doll", "A second start gives the player a second body", "P_SpawnPlayer"),
        _rung("exit", "Exits end the level", "G_ExitLevel G_DoCompleted"),
        _rung("next-level", "Intermissions and text screens lead on", "WI_Ticker F_Ticker"),
        _rung("pause", "The pause key stops the game", "G_Ticker"),
        _rung("overrun", "DOS Doom overruns its memory", "PIT_CheckLine P_PathTraverse Z_Malloc"),
        _rung("coop", "Several players share a map", "G_Ticker G_DoReborn G_CheckSpot"),
        _rung("deathmatch", "Deathmatch has its own starts and items", "G_DeathMatchSpawnPlayer"),
        _rung("version", "Episodes and Final Doom have their own rules", "G_InitNew A_BossDeath"),
        _rung("dehacked", "DeHackEd patches change the game's tables", "P_SetMobjState"),
    ]
)

_RANDOM = _rung("random", "Boom's random numbers start from the header's seed", "M_ClearRandom")
_LATER_RUNGS = [
    _rung("option", "The header's options change play", "G_ReadOptions"),
    _rung("thing-flag", "Flags keep things out of co-op or deathmatch", "P_ShouldSpawnMapThing"),
    _rung("extended-line", "Old effects have more triggers, and there are new ones", "P_CheckTag"),
    _rung("elevator", "A floor and its ceiling move together", "EV_DoElevator T_MoveElevator"),
    _rung("silent-teleport", "Teleports keep speed", "EV_SilentTeleport EV_SilentLineTeleport"),
    _rung("generalised-floor", "A special's bits describe a floor's move", "EV_DoGenFloor"),
    _rung("generalised-ceiling", "A special's bits describe a ceiling's move", "EV_DoGenCeiling"),
    _rung(
        "generalised-door", "A special's bits describe a door", "EV_DoGenDoor P_CanUnlockGenDoor"
    ),
    _rung("generalised-lift", "A special's bits describe a lift", "EV_DoGenLift"),
    _rung("generalised-stairs", "A special's bits describe stairs", "EV_DoGenStairs"),
    _rung("generalised-crusher", "A special's bits describe a crusher", "EV_DoGenCrusher"),
    _rung("pass-use", "One press works several lines", "PTR_UseTraverse"),
    _rung("sector-bit", "A sector's bits give damage and secrets", "P_PlayerInSpecialSector"),
    _rung("friction", "Floors are of ice or mud", "P_SpawnFriction T_Friction P_GetMoveFactor"),
    _rung("pusher", "Wind, currents and points push things", "T_Pusher PIT_PushThing"),
    _rung("conveyor", "Floors carry things", "P_SpawnScrollers T_Scroll"),
    _rung("water", "A false floor hides things, and shelters or floats them", "P_CheckSight"),
    _rung("map-format", "Nodes are extended, or the blockmap is missing", "P_LoadBlockMap"),
    _rung("umapinfo", "UMAPINFO changes the way through the levels, and bosses", "G_WorldDone"),
    _rung("bex", "Patches are read in Boom's way, with more frames", "ProcessDehFile"),
    _rung("torque", "Things tip off ledges", "P_ApplyTorque"),
    _rung("friend", "Friends and dogs fight for the player", "P_LookForMonsters PIT_FindTarget"),
    _rung("tactics", "Options change how monsters move and help", "P_SmartMove P_HelpFriend"),
    _rung("comp", "The comp options bring old behaviour back", "G_Compatibility"),
    _rung("mbf-flag", "Things bounce, or go off at a touch", "P_ZMovement PIT_CheckThing"),
    _rung("code-pointer", "Frames run MBF's code pointers", "deh_procBexCodePointers"),
    _rung("line-flag", "Lines block players or land monsters", "PIT_CheckLine"),
    _rung("deadly-sector", "Sectors kill at once", "P_MobjInCompatibleSector"),
    _rung("mbf21-field", "Things and weapons have MBF21's flags and groups", "deh_procThing"),
    _rung("mbf21-pointer", "Frames run MBF21's code pointers, with arguments", "PostProcessDeh"),
]
ALL_RUNGS = dict([_RANDOM, *RUNGS.items(), *_LATER_RUNGS])
"""With those of the suites from Boom on. Each level has the rungs that its rules have."""

GRADES = (
    *("walking", "movement", "tricks", "specials", "weapons"),
    *("monsters", "exits", "multiplayer", "versions"),
)
"""A coarser grouping, by the features that a case was generated with. Aliases begin with these."""
