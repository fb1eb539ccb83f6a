/* Preloaded beside the probe into a port that draws every frame for nobody to see. */
#include <stdint.h>
#include <time.h>

/* Screen wipes and limits on the frame rate go by the clock. This one moves a little whenever it is
 * read, and at once by as much as the port sleeps, so a case never waits and is the same every time. */

enum { PER_READING = 250000, PER_MILLISECOND = 1000000, PER_SECOND = 1000000000 };

static uint64_t nanoseconds = PER_SECOND;

static uint64_t now(void) { return nanoseconds += PER_READING; }

uint64_t SDL_GetTicks(void) { return now() / PER_MILLISECOND; }

uint64_t SDL_GetPerformanceCounter(void) { return now(); }

uint64_t SDL_GetPerformanceFrequency(void) { return PER_SECOND; }

void SDL_Delay(uint32_t milliseconds) { nanoseconds += (uint64_t)milliseconds * PER_MILLISECOND; }

void SDL_DelayPrecise(uint64_t duration) { nanoseconds += duration; }

int clock_gettime(clockid_t clock, struct timespec *time)
{
    uint64_t reading = now();
    *time = (struct timespec){reading / PER_SECOND, reading % PER_SECOND};
    return 0;
}

/* Converting and scaling a finished frame for the window takes longer than drawing it. Success is 0
 * in SDL 2, and true in SDL 3. No port looks at what the calls that both have return. */

int SDL_LowerBlit(void) { return 0; }

int SDL_UpdateTexture(void) { return 0; }

int SDL_RenderCopy(void) { return 0; }

int SDL_RenderTexture(void) { return 1; }

int SDL_RenderClear(void) { return 0; }

int SDL_RenderPresent(void) { return 0; }
