/* The descendants of Boom and MBF: dsda-doom, Woof and their forks. */
#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "probe.h"

enum { VANILLA_STATES = 967, MF_JUSTHIT = 0x40, STROBE_HURT_AS_BITS = 96, MBF21_FLAG_COUNT = 19 };
enum { LUMPS_PER_MAP = 11, NAME_LENGTH = 8, GLOBAL_NAMESPACE = 0 };

static struct {
    void (*chase)(char *mobj);
    size_t flags, info;
    struct field missile_state;
} monsters;

static struct {
    size_t size, name, file, position, length;
    struct field name_space;
} lump;

/* These ports set MF_JUSTHIT on a monster that bites and has no missile, for MBF's friends to read.
 * At vanilla's compatibility levels nothing reads that monster's bit, but it hides whether vanilla's
 * own cause, pain, has set it. So it is put back as it was. */
static void chase_without_marking(char *mobj)
{
    uint32_t *flags = (uint32_t *)(mobj + monsters.flags), before = *flags;
    monsters.chase(mobj);
    if (!read_field(read_pointer(mobj, monsters.info), monsters.missile_state))
        *flags &= before | ~MF_JUSTHIT;
}

static void replace_chase(void)
{
    monsters.chase = (void (*)(char *))layout_symbol("A_Chase");
    monsters.flags = layout_number("mobj", "flags");
    monsters.info = layout_number("mobj", "info");
    monsters.missile_state = layout_field("mobjinfo", "missilestate");

    char *action = layout_states() + layout_number("state", "action");
    size_t state_size = layout_number("state", "sizeof");
    for (int state = 0; state < VANILLA_STATES; state++, action += state_size)
        if (*(void (**)(char *))action == monsters.chase)
            *(void (**)(char *))action = chase_without_marking;
}

static void prepare(void)
{
    if (!plays_boom && layout_has("symbols", "A_Chase") && layout_has("state", "action") &&
        layout_states() && layout_has("mobj", "flags") && layout_has("mobj", "info") &&
        layout_has("mobjinfo", "missilestate"))
        replace_chase();
    if (layout_has("lumpinfo", "sizeof"))
        lump.size = layout_number("lumpinfo", "sizeof");
}

/* The last of that name, as the port's own search would find. */
static char *find_lump(const char *name)
{
    char *first = *(char **)layout_symbol("lumpinfo");
    for (int32_t number = *(int32_t *)layout_symbol("numlumps"); number-- > 0;) {
        char *entry = first + number * lump.size;
        if (read_field(entry, lump.name_space) == GLOBAL_NAMESPACE &&
            !strncasecmp(entry + lump.name, name, NAME_LENGTH))
            return entry;
    }
    fail("the port has no lump %.8s to replace", name);
}

/* Adding a file would renumber the sprites and flats. Instead, the directory's entries for the maps
 * in the slot are pointed at the slot, which the port has had open since start-up. */
static void redirect_maps(void)
{
    struct { char magic[4]; int32_t count, directory; } header;
    struct { int32_t position, length; char name[NAME_LENGTH]; } map[LUMPS_PER_MAP];
    int file = open(SLOT_FILE, O_RDONLY);
    if (file < 0)
        return;
    lump.name = layout_number("lumpinfo", "name");
    lump.name_space = layout_field("lumpinfo", "namespace");
    lump.file = layout_number("lumpinfo", "wadfile");
    lump.position = layout_number("lumpinfo", "position");
    lump.length = layout_number("lumpinfo", "size");
    /* Woof tells the IWAD's maps from others by a second field, the file's name. */
    size_t file_name = layout_number("lumpinfo", layout_has("lumpinfo", "wad_file") ? "wad_file" : "wadfile");
    const char *slot = find_lump("TDSLOT");

    if (read(file, &header, sizeof header) != sizeof header)
        fail("cannot read " SLOT_FILE);
    for (int first = 0; first < header.count; first += LUMPS_PER_MAP) {
        if (pread(file, map, sizeof map, header.directory + first * sizeof *map) != sizeof map)
            fail("cannot read the directory of " SLOT_FILE);
        char *entry = find_lump(map[0].name);
        for (int i = 0; i < LUMPS_PER_MAP; i++, entry += lump.size) {
            *(char **)(entry + lump.file) = read_pointer(slot, lump.file);
            *(char **)(entry + file_name) = read_pointer(slot, file_name);
            *(int32_t *)(entry + lump.position) = map[i].position;
            *(int32_t *)(entry + lump.length) = map[i].length;
        }
    }
    close(file);
}

/* dsda-doom has read its demo at start-up, by a function that an optimised build may not keep. */
static void replace_demo(void)
{
    struct stat status;
    int file = open(DEMO_FILE, O_RDONLY);
    char *demo = file < 0 || fstat(file, &status) ? NULL : malloc(status.st_size);
    if (!demo || read(file, demo, status.st_size) != status.st_size)
        fail("cannot read " DEMO_FILE);
    close(file);
    *(char **)layout_symbol("demo") = demo;
    *(size_t *)layout_symbol("demo_size") = status.st_size;
}

static void reload_dsdas_files(void)
{
    redirect_maps();
    replace_demo();
}

static const char *lump_entry(const char *directory, int32_t number)
{
    return directory + number * lump.size;
}

/* dsda-doom's two fields have 64 bits, and share them with Heretic and Hexen. */

static inline uint64_t read_long(const char *field)
{
    uint64_t value;
    memcpy(&value, field, sizeof value);
    return value;
}

static inline uint32_t moved(uint64_t flags, int from, int count, int to)
{
    return (flags >> from & ((1ull << count) - 1)) << to;
}

static uint32_t dsdas_flags(const char *field)
{
    uint64_t flags = read_long(field);
    return moved(flags, 0, 28, 0)     /* vanilla's */
           | moved(flags, 32, 3, 28)  /* TOUCHY, BOUNCES, FRIEND */
           | moved(flags, 30, 1, 31); /* TRANSLUCENT */
}

static uint32_t dsdas_flags2(const char *field)
{
    uint64_t flags = read_long(field);
    return moved(flags, 0, 1, 0)      /* LOGRAV */
           | moved(flags, 21, 7, 1)   /* SHORTMRANGE to NOTHRESHOLD */
           | moved(flags, 35, 1, 8)   /* LONGMELEE */
           | moved(flags, 15, 1, 9)   /* BOSS */
           | moved(flags, 28, 7, 10)  /* MAP07BOSS1 to E4M8BOSS */
           | moved(flags, 8, 1, 17)   /* RIP */
           | moved(flags, 36, 1, 18); /* FULLVOLSOUNDS */
}

static uint32_t woofs_flags(const char *field)
{
    return read_field(field, (struct field){0, 0});
}

/* Woof's own bits, which are for drawing, follow MBF21's. */
static uint32_t woofs_flags2(const char *field)
{
    return moved(woofs_flags(field), 0, MBF21_FLAG_COUNT, 0);
}

const struct family dsda_family = {
    .prepare = prepare,
    .reload_files = reload_dsdas_files,
    .lump_entry = lump_entry,
    .strobe_hurt_special = STROBE_HURT_AS_BITS,
    .mbf_flags = dsdas_flags,
    .mbf21_flags = dsdas_flags2,
};

/* Woof reads its demo only when it begins to play. */
const struct family woof_family = {
    .prepare = prepare,
    .reload_files = redirect_maps,
    .lump_entry = lump_entry,
    .strobe_hurt_special = STROBE_HURT_AS_BITS,
    .mbf_flags = woofs_flags,
    .mbf21_flags = woofs_flags2,
};
