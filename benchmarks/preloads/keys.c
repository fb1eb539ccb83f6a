/* Preloaded into Chocolate Doom: plays a script of key and mouse events while it records a demo.
 *
 * The script is the file keys.txt, one step on each line:
 *
 *     key SCANCODE DOWN      button NUMBER DOWN      move RIGHT TOWARDS      tic 0 0
 *
 * where "tic" ends one tic's events. The script ends the recording by pressing the quit key.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clock.h"

/* The parts of SDL 2's SDL_Event that the game reads. */
typedef union {
    uint32_t type;
    struct { uint32_t type, time, window; uint8_t event; } window;
    struct { uint32_t type, time, window, state; int32_t scancode; } key;
    struct { uint32_t type, time, window, mouse; uint8_t button; } button;
    uint8_t whole[56];
} Event;

enum { WINDOW_EVENT = 0x200, KEY_DOWN = 0x300, KEY_UP, BUTTON_DOWN = 0x401, BUTTON_UP };
enum { FIRST_WINDOW = 1, MINIMIZED = 7 };

static FILE *script;
static int in_tic, minimized, mouse_x, mouse_y;

static void fail(const char *cause)
{
    fprintf(stderr, "keys.txt: %s\n", cause);
    _Exit(2);
}

/* The game calls this once for each ticcmd, before it polls. */
void SDL_PumpEvents(void)
{
    if (!script && !(script = fopen("keys.txt", "r")))
        fail("cannot be opened");
    in_tic = 1;
    mouse_x = mouse_y = 0;
}

int SDL_PollEvent(Event *event)
{
    char step[8];
    int first, second;

    memset(event, 0, sizeof *event);
    if (in_tic && !minimized) {
        /* A minimised game draws nothing, so no screen wipe lets time pass without input. */
        minimized = 1;
        event->type = WINDOW_EVENT;
        event->window.window = FIRST_WINDOW;
        event->window.event = MINIMIZED;
        return 1;
    }
    while (in_tic) {
        if (fscanf(script, "%7s %d %d", step, &first, &second) != 3)
            fail("ended before the recording did");
        if (!strcmp(step, "key")) {
            event->type = second ? KEY_DOWN : KEY_UP;
            event->key.scancode = first;
            return 1;
        }
        if (!strcmp(step, "button")) {
            event->type = second ? BUTTON_DOWN : BUTTON_UP;
            event->button.button = (uint8_t)first;
            return 1;
        }
        if (!strcmp(step, "move")) {
            mouse_x = first;
            mouse_y = second;
        } else if (!strcmp(step, "tic")) {
            in_tic = 0;
        } else {
            fail("has an unknown step");
        }
    }
    return 0;
}

uint32_t SDL_GetRelativeMouseState(int *x, int *y)
{
    if (x && y) {
        *x = mouse_x;
        *y = mouse_y;
    }
    return 0;
}
