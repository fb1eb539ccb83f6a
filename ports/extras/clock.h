/* A clock that moves only while the game sleeps.
 *
 * Chocolate Doom paces recording and its screen wipe by real time. Under this clock it never
 * waits and never falls behind, so it reads input exactly once for each tic, on any machine.
 */
#ifndef TICDIFF_CLOCK_H
#define TICDIFF_CLOCK_H

#include <stdint.h>

/* The game takes a time of 0 to mean "not read yet". */
static uint32_t milliseconds = 1;

uint32_t SDL_GetTicks(void) { return milliseconds; }

void SDL_Delay(uint32_t duration) { milliseconds += duration; }

#endif
