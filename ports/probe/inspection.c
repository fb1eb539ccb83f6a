/* Reading a request, writing records, and the addresses that a request for writes is made from. */
#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

#include "inspection.h"
#include "probe.h"

enum { MAX_PLAYERS = 4, MAX_THINKERS = 1 << 20, GS_LEVEL = 0 };
enum { HEAP_AHEAD = 1 << 28, LARGEST_ON_HEAP = 1 << 25 };

struct request request;
static int output = -1;

/* Each is written at once, because the port may be about to crash. */
void record(enum record_kind kind, int64_t subject, const int64_t values[RECORD_VALUES])
{
    int64_t words[3 + RECORD_VALUES] = {kind, channel->tic + 1, subject};
    memcpy(words + 3, values, RECORD_VALUES * sizeof *values);
    if (request.most_records-- <= 0 || write(output, words, sizeof words) != sizeof words)
        _exit(1);
}

/* A thing that is spawned later must lie in memory that exists, or it cannot be watched. */
static void grow_heap(void)
{
    mallopt(M_MMAP_THRESHOLD, LARGEST_ON_HEAP);
    mallopt(M_TOP_PAD, HEAP_AHEAD);
    void *volatile block = malloc(LARGEST_ON_HEAP / 2);
    free(block);
}

void begin_inspection(void)
{
    int file = getenv("TICDIFF_INSPECT") ? open("request.bin", O_RDONLY) : -1;
    if (file < 0)
        return;
    if (read(file, &request, sizeof request) <= 0)
        fail("cannot read request.bin");
    close(file);
    output = open("records.bin", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    grow_heap();
    if (request.watch_count)
        prepare_writes();
    inspect_tic();
}

static void record_things(void)
{
    size_t next = layout_number("thinker", "next"), function = layout_number("thinker", "function");
    size_t tag = layout_number("mobj", "padding");
    char *head = layout_symbol("thinkercap"), *thing_thinker = layout_symbol("P_MobjThinker");
    char *mobj = read_pointer(head, next);
    for (int seen = 0; mobj != head && seen < MAX_THINKERS; seen++, mobj = read_pointer(mobj, next))
        if (read_pointer(mobj, function) == thing_thinker)
            record(THING, *(int32_t *)(mobj + tag) - 1, (int64_t[RECORD_VALUES]){(int64_t)mobj});
}

static void record_addresses(void)
{
    char *sectors = layout_has("symbols", "sectors") ? *(char **)layout_symbol("sectors") : NULL;
    int64_t tables[RECORD_VALUES] = {(int64_t)load_address, (int64_t)layout_states(), (int64_t)sectors};
    record(TABLES, 0, tables);
    if (channel->tic == 0 || *(int32_t *)layout_symbol("gamestate") != GS_LEVEL)
        return;
    for (int number = 0; number < MAX_PLAYERS && layout_has("player", "mo"); number++) {
        char *player = (char *)layout_symbol("players") + number * layout_number("player", "sizeof");
        char *body = read_pointer(player, layout_number("player", "mo"));
        record(BODY, number, (int64_t[RECORD_VALUES]){(int64_t)body});
    }
    if (layout_has("mobj", "padding") && layout_has("symbols", "thinkercap") &&
        layout_has("symbols", "P_MobjThinker") && layout_has("thinker", "next") &&
        layout_has("thinker", "function"))
        record_things();
}

void inspect_tic(void)
{
    if (output < 0)
        return;
    if (request.watch_count)
        watch_writes();
    else if (channel->tic + 1 < request.first_tic)
        return;
    else if (request.function_count)
        trace_calls();
    else
        record_addresses();
}

bool is_stepping(void)
{
    return request.watch_count || request.function_count;
}
