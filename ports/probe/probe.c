/* The hook. Every port asks SDL for events before each tic, and some also as they draw. */
#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "probe.h"

struct channel *channel;
const struct family *family;
bool plays_boom;

static const int32_t *gametic;
static long polls_to_skip;
static bool peeps, playing;
static uint64_t (*real_milliseconds)(void), added_milliseconds;

_Noreturn void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("ticdiff probe: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    _exit(1);
}

/* Runs before the port does, so that a wrong build stops here. */
__attribute__((constructor)) static void attach(void)
{
    unsetenv("LD_PRELOAD");
    layout_load();
    channel = mmap(NULL, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED, CHANNEL_FD, 0);
    if (channel == MAP_FAILED)
        fail("not started by the supervisor");
    catch_crashes();
    family = layout_has("family", "dsda")   ? &dsda_family
             : layout_has("family", "woof") ? &woof_family
                                            : &chocolate_family;
    plays_boom = layout_has("rules", "boom");
    peeps = layout_has("hook", "SDL_PeepEvents");
    polls_to_skip = layout_number("startup", "polls");
    gametic = layout_symbol("gametic");
    real_milliseconds = dlsym(RTLD_NEXT, "SDL_GetTicks");
}

static void begin_case(void)
{
    if (*gametic != 0)
        fail("the port began to play without asking for events");
    catch_crashes(); /* Again, as the port may have set handlers of its own. */
    sample_prepare();
    prepare_coverage();
    if (family->prepare)
        family->prepare();
    if (getenv("TICDIFF_SERVE")) {
        serve_cases();
        family->reload_files();
    } else {
        char signal;
        if (read(CONTROL_FD, &signal, 1) != 1)
            _exit(1);
    }
    watch_case();
    playing = true;
    begin_inspection();
    if (channel->detail_stop > 0)
        begin_first_level();
}

/* With its frame rate uncapped, Crispy Doom holds a tic back while its clock shows none as due, and
 * later plays two between polls. So for its family each poll takes a tic's time. */
enum { MILLISECONDS_PER_TIC = 29 };

INTERPOSED uint64_t SDL_GetTicks(void)
{
    return real_milliseconds() + added_milliseconds;
}

static void between_tics(void)
{
    if (family == &chocolate_family)
        added_milliseconds += MILLISECONDS_PER_TIC;
    if (!playing) {
        if (polls_to_skip-- > 0)
            return;
        begin_case();
    }
    if (*gametic != channel->tic) {
        if (*gametic != channel->tic + 1)
            fail("the port went from tic %d to tic %d between polls", channel->tic, *gametic);
        abandon_first_level();
        sample_tic(*gametic);
        channel->tic = *gametic;
        inspect_tic();
    }
    if (channel->tic == channel->tics) {
        write_counters();
        channel->finished = true;
        _exit(0);
    }
}

/* SDL 2 and SDL 3 both have these, and in both 0 means that there is no event. */

INTERPOSED int SDL_PollEvent(void *event)
{
    if (!peeps)
        between_tics();
    return 0;
}

INTERPOSED int SDL_PeepEvents(void *events, int count, int action, uint32_t first, uint32_t last)
{
    if (peeps)
        between_tics();
    return 0;
}

INTERPOSED void SDL_PumpEvents(void)
{
}
