/* Ways to die, for test_crashes.py. A player who strafes at -113 picks one by the forward speed. */
#include <limits.h>
#include <stdlib.h>

#include "w_wad.h"

static int *volatile nowhere = (int *)4096;
static volatile int zero, largest = INT_MAX;

static void Planted_Write(int second)
{
    if (second)
        *nowhere = 2;
    else
        *nowhere = 1;
}

static void Planted_Detour(void)
{
    Planted_Write(0);
}

static int Planted_Ping(int depth);

static int Planted_Pong(int depth)
{
    return Planted_Ping(depth + 1) + 1;
}

static int Planted_Ping(int depth)
{
    return Planted_Pong(depth + 1) + 1;
}

static void Planted_Jump(void)
{
    ((void (*)(void))nowhere)();
}

static void Planted_Index(void)
{
    /* It stays within the structure, so only UBSan sees it, and the game goes on. */
    static struct { int few[2], more[2]; } both;
    both.few[zero + 2] = 1;
}

static void Planted_Overflow(void)
{
    largest = largest + 1;
}

/* The thing is freed in the ordinary way at the end of the tic, and two functions read it later. */
static mobj_t *stale;

static void Planted_Keep(void)
{
    stale = P_SpawnMobj(0, 0, 0, MT_CLIP);
    P_RemoveMobj(stale);
}

static void Planted_Read(void)
{
    zero = stale->momx;
}

static void Planted_Crash(int way)
{
    switch (way)
    {
        case 1: Planted_Write(0); break;
        case 2: Planted_Detour(); break;
        case 3: Planted_Write(1); break;
        case 4: Planted_Ping(0); break;
        case 5: Planted_Jump(); break;
        case 6: Planted_Index(); break;
        case 7: Planted_Overflow(); break;
        case 8: abort();
        case 9: W_GetNumForName("NOSUCH"); break;
        case 10: Planted_Keep(); break;
        case 11: Planted_Read(); break;
        case 12: zero = stale->momy; break;
    }
}
