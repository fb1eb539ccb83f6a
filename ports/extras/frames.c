/* Preloaded into Chocolate Doom: saves what it draws while it plays a demo with -timedemo.
 *
 * frames.bin gets 320 x 200 palette indices for each tic from the third on. The first tic is not
 * drawn, and the second is covered by the screen wipe.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clock.h"

/* The start of SDL 2's SDL_Surface. */
typedef struct {
    uint32_t flags;
    void *format;
    int width, height, pitch;
    uint8_t *pixels;
} Surface;

enum { FIRST_WHOLE_FRAME = 3, UNDRAWN = 255 };

static FILE *frames;
static int tic;

static void fail(void)
{
    perror("frames.bin");
    _Exit(2);
}

/* The game calls this once before each tic. */
void SDL_PumpEvents(void) { tic++; }

/* The game hands over each finished frame here, to have it converted for the window. */
int SDL_LowerBlit(Surface *screen, void *from, Surface *window, void *to)
{
    size_t size = (size_t)screen->pitch * (size_t)screen->height;

    (void)from, (void)window, (void)to;
    if (tic >= FIRST_WHOLE_FRAME) {
        if (!frames && !(frames = fopen("frames.bin", "wb")))
            fail();
        if (fwrite(screen->pixels, size, 1, frames) != 1 || fflush(frames))
            fail();
    }
    /* Doom never clears the screen: a pixel that it misses would show the frame before. */
    memset(screen->pixels, UNDRAWN, size);
    return 0;
}

/* Nobody looks at the window, and scaling a frame for it takes longer than drawing one. */
int SDL_RenderCopy(void *renderer, void *texture, const void *from, const void *to)
{
    (void)renderer, (void)texture, (void)from, (void)to;
    return 0;
}
