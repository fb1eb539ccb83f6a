"""Boom's random numbers: a linear congruential generator for each purpose (m_random.c)."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ticdiff.engine.core.fixed import wrap
from ticdiff.engine.core.rng import Rng
from ticdiff.engine.state.archive import Archive
from ticdiff.formats.boom_options import BoomOptions

if TYPE_CHECKING:
    from ticdiff.engine.session import Session


_PURPOSE_COUNT: Final = 64
_MENUS: Final = 48
_ALL_IN_ONE: Final[i64] = 49
_MBF21: Final = 63
_TRACED: Final = 62
"""Woof and dsda-doom number the purposes from here on differently."""

_CALLERS: Final = """
PIT_CheckThing 0 1 63; A_BetaSkullAttack 0; PIT_ChangeSector 2; EV_DoGenLift 3; P_KillMobj 4 52;
P_DamageMobj 5 6; T_FireFlicker 7; T_LightFlash 7; P_SpawnLightFlash 7; P_SpawnStrobeFlash 7;
P_ExplodeMissile 8; P_MobjThinker 9; P_SpawnMobj 10; P_SpawnMapThing 11; P_SpawnPuff 12;
P_SpawnBlood 13; P_CheckMissileSpawn 14; P_SpawnMissile 15; EV_DoPlat 16; A_Punch 17 18;
A_Saw 19 19; A_FirePlasma 20; P_GunShot 21 22; A_FireShotgun2 23; A_BFGSpray 24; A_FireOldBFG 24;
P_PlayerInSpecialSector 25; G_DeathMatchSpawnPlayer 26; P_CheckMissileRange 27 61; P_TryWalk 28;
P_Move 28 50; P_NewChaseDir 29 30 55; A_Look 31; A_Chase 31; A_FaceTarget 32; A_PosAttack 33;
A_SPosAttack 34; A_CPosAttack 35; A_SpidRefire 36; A_TroopAttack 37; A_SargAttack 38;
A_HeadAttack 39; A_BruisAttack 40; A_Tracer 41; A_SkelFist 42; A_Scream 43; A_BrainScream 44;
A_CPosRefire 45; A_BrainExplode 46; A_SpawnFly 47; P_LookForMonsters 52; PIT_FindTarget 54;
P_SmartMove 59 57 56; P_HelpFriend 58; A_RandomJump 60
"""
_PURPOSES: Final = {
    words[0]: [int(it) for it in words[1:]] for words in map(str.split, _CALLERS.split(";"))
}
"""For each C function, the pr_class_t of each of its uses. The others are MBF21's."""
_OTHERS: Final = [_MBF21] * 3


@final
class BoomRng(Rng):
    """Without "demo insurance", one generator serves every purpose. The index only counts draws."""

    def __init__(self, session: Session, options: BoomOptions) -> None:
        super().__init__(session.log)
        self._session: Final = session
        self._is_insured: Final = options.demo_insurance
        self._seeds = vec[i64]([0] * _PURPOSE_COUNT)
        seed: i64 = options.seed * 2 + 1
        for purpose in range(i64(_PURPOSE_COUNT)):
            seed = wrap(seed * 69069)
            self._seeds[purpose] = seed

    def archive(self, archive: Archive) -> None:
        self._seeds = archive.numbers(self._seeds)

    def next_number(self, caller: str, use: i64) -> i64:
        purpose = _ALL_IN_ONE
        tics: i64 = 0
        if self._is_insured:
            purpose = _PURPOSES.get(caller, _OTHERS)[use]
            tics = self._session.tics - self._session.base_tic
        seed = self._seeds[purpose]
        self._seeds[purpose] = wrap(seed * 1664525 + 221297 + 2 * purpose)
        return (seed >> 20) + 7 * tics & 0xFF

    def traced_seeds(self) -> vec[i64]:
        return vec[i64]([self._seeds[it] for it in range(i64(_TRACED)) if it != _MENUS])
