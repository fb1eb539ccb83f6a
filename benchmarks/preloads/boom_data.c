/* Preloaded into Debian 12's dsda-doom: once it has loaded a level, writes its patched tables and
 * what it has made of the map to data.txt, one record a line, and exits. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define GLOBAL(type, name) (*(type *)dlsym(RTLD_DEFAULT, name))

struct state {
    int sprite;
    long frame, tics;
    void *action;
    int next;
    long misc1, misc2, args[8];
    int flags;
};

struct thing {
    int fields[21]; /* doomednum to activesound */
    uint64_t flags;
    int raise_state, dropped, crash_state;
    uint64_t flags2;
    int groups[3], rip_sound, fast_speed, melee_range, blood_colour;
};

struct vertex {
    int x, y, drawn_x, drawn_y;
};

static FILE *out;

static void row(const char *name, const int *numbers, int count)
{
    fputs(name, out);
    for (int i = 0; i < count; i++)
        fprintf(out, " %d", numbers[i]);
    fputc('\n', out);
}

static void write_tables(void)
{
    const struct state *state = GLOBAL(void *, "states");
    for (int left = GLOBAL(int, "num_states"); left; left--, state++) {
        Dl_info action;
        fprintf(out, "state %s %d %ld %d %ld %ld",
                dladdr(state->action, &action) ? action.dli_sname : "-", state->sprite, state->tics,
                state->next, state->misc1, state->misc2);
        for (int i = 0; i < 8; i++)
            fprintf(out, " %ld", state->args[i]);
        fputc('\n', out);
    }
    const struct thing *thing = GLOBAL(void *, "mobjinfo");
    for (int left = GLOBAL(int, "num_mobj_types"); left; left--, thing++) {
        fputs("thing", out);
        for (int i = 0; i < 21; i++)
            fprintf(out, " %d", thing->fields[i]);
        fprintf(out, " %lu %d %d %lu %d", thing->flags, thing->raise_state, thing->dropped,
                thing->flags2, thing->melee_range);
        row("", thing->groups, 3);
    }
    for (int weapon = 0; weapon < 9; weapon++)
        row("weapon", GLOBAL(int *, "weaponinfo") + 10 * weapon, 10);
}

static void write_settings(void)
{
    static const struct {
        const char *name;
        int count;
    } arrays[] = {
        {"maxammo", 4}, {"clipammo", 4}, {"initial_health", 1}, {"initial_bullets", 1},
        {"maxhealth", 1}, {"maxhealthbonus", 1}, {"max_armor", 1}, {"green_armor_class", 1},
        {"blue_armor_class", 1}, {"max_soul", 1}, {"soul_health", 1}, {"mega_health", 1},
        {"bfgcells", 1}, {"monsters_infight", 1}, {"HelperThing", 1}, {"cpars", 32}, {"pars", 40},
    };
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        row(arrays[i].name, &GLOBAL(int, arrays[i].name), arrays[i].count);
    for (const char *game = "ECPT"; *game; game++)
        for (int number = 1; number <= (*game == 'E' ? 4 : 6); number++) {
            char name[16];
            sprintf(name, "s_%c%dTEXT", *game, number);
            fprintf(out, "story %s %zu\n", name + 2, strlen(GLOBAL(char *, name)));
        }
}

static void write_map(void)
{
    int header[] = {GLOBAL(int, "bmaporgx"), GLOBAL(int, "bmaporgy"), GLOBAL(int, "bmapwidth"),
                    GLOBAL(int, "bmapheight"), GLOBAL(int, "skipblstart")};
    row("blockmap", header, 5);
    /* A subsector starts with its sector, and a sector with its number. */
    int **(*subsector_at)(int, int) = dlsym(RTLD_DEFAULT, "R_PointInSubsector");
    const int *words = GLOBAL(int *, "blockmaplump");
    for (int cell = 0; cell < header[2] * header[3]; cell++) {
        const int *list = words + words[4 + cell];
        int count = 0;
        while (list[count] != -1)
            count++;
        row("cell", list, count);
        int x = header[0] + (cell % header[2] * 128 + cell % 127) * 65536;
        int y = header[1] + (cell / header[2] * 128 + cell % 113) * 65536;
        row("point", (int[]){x, y, **subsector_at(x, y)}, 3);
    }
    const struct vertex *vertex = GLOBAL(void *, "vertexes");
    for (int left = GLOBAL(int, "numvertexes"); left; left--, vertex++)
        row("vertex", (int[]){vertex->x, vertex->y}, 2);
}

int SDL_PollEvent(void *event)
{
    if (!GLOBAL(int, "leveltime"))
        return 0;
    out = fopen("data.txt", "w");
    write_tables();
    write_settings();
    write_map();
    _exit(fclose(out) != 0);
}
