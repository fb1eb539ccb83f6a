/* Preloaded into Debian 12's dsda-doom: writes the state and thing tables that it has started up
 * with to tables.txt, one record a line, and exits. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

enum { VANILLA_STATES = 967, VANILLA_THINGS = 137 };

struct state {
    int sprite;
    long frame, tics;
    void *action;
    int next;
    long misc1, misc2;
    char extensions[72];
};

struct thing {
    int fields[21]; /* doomednum to activesound */
    uint64_t flags;
    int raise_state;
    char extensions[52];
};

int SDL_PollEvent(void *event)
{
    const struct state *state = *(void **)dlsym(RTLD_DEFAULT, "states");
    const struct thing *thing = *(void **)dlsym(RTLD_DEFAULT, "mobjinfo");
    FILE *out = fopen("tables.txt", "w");
    for (int number = 0; number < VANILLA_STATES; number++, state++) {
        Dl_info action;
        fprintf(out, "state %d %ld %ld %s %d %ld %ld\n", state->sprite, state->frame, state->tics,
                dladdr(state->action, &action) ? action.dli_sname : "-", state->next, state->misc1,
                state->misc2);
    }
    for (int number = 0; number < VANILLA_THINGS; number++, thing++) {
        fputs("thing", out);
        for (int i = 0; i < 21; i++)
            fprintf(out, " %d", thing->fields[i]);
        fprintf(out, " %d %d\n", (int)(thing->flags & 0x0fffffff), thing->raise_state);
    }
    _exit(fclose(out) != 0);
}
