/* dsda-doom and its forks. */
#include <fcntl.h>
#include <unistd.h>

#include "probe.h"

enum { VANILLA_STATES = 967, MF_JUSTHIT = 0x40, MF_TRANSLUCENT = 0x40000000 };
enum { LUMPS_PER_MAP = 11, GLOBAL_NAMESPACE = 0, NOT_FOUND = -1 };

static struct {
    void (*chase)(char *mobj);
    int (*find_lump)(const char *name, int name_space, int after);
    void (*load_demo)(const char *path);
    char *lumps;
    size_t lump_size, lump_file, lump_position, lump_length;
    size_t flags, info;
    struct field missile_state;
} port;

/* dsda-doom sets MF_JUSTHIT on a monster that bites and has no missile, for MBF's friends to read.
 * At vanilla's compatibility levels nothing reads that monster's bit, but it hides whether vanilla's
 * own cause, pain, has set it. So it is put back as it was. */
static void chase_without_marking(char *mobj)
{
    uint32_t *flags = (uint32_t *)(mobj + port.flags), before = *flags;
    port.chase(mobj);
    if (!read_field(read_pointer(mobj, port.info), port.missile_state))
        *flags &= before | ~MF_JUSTHIT;
}

static void prepare(void)
{
    port.chase = (void (*)(char *))layout_symbol("A_Chase");
    port.find_lump = (int (*)(const char *, int, int))layout_symbol("W_FindNumFromName2");
    port.load_demo = (void (*)(const char *))layout_symbol("dsda_LoadExDemo");
    port.lumps = *(char **)layout_symbol("lumpinfo");
    port.lump_size = layout_number("lumpinfo", "sizeof");
    port.lump_file = layout_number("lumpinfo", "wadfile");
    port.lump_position = layout_number("lumpinfo", "position");
    port.lump_length = layout_number("lumpinfo", "size");
    port.flags = layout_number("mobj", "flags");
    port.info = layout_number("mobj", "info");
    port.missile_state = layout_field("mobjinfo", "missilestate");

    char *action = *(char **)layout_symbol("states_pointer") + layout_number("state", "action");
    size_t state_size = layout_number("state", "sizeof");
    for (int state = 0; state < VANILLA_STATES; state++, action += state_size)
        if (*(void (**)(char *))action == port.chase)
            *(void (**)(char *))action = chase_without_marking;
}

static char *find_lump(const char *name)
{
    char terminated[9] = {0};
    strncpy(terminated, name, 8);
    int number = port.find_lump(terminated, GLOBAL_NAMESPACE, NOT_FOUND);
    if (number == NOT_FOUND)
        fail("the port has no lump %s to replace", terminated);
    return port.lumps + number * port.lump_size;
}

/* Adding a file would renumber the sprites and flats. Instead, the directory's entries for the maps
 * in the slot are pointed at the slot, which the port has had open and mapped since start-up. */
static void redirect_maps(int file)
{
    struct { char magic[4]; int32_t count, directory; } header;
    struct { int32_t position, length; char name[8]; } map[LUMPS_PER_MAP];
    char *slot = read_pointer(find_lump("TDSLOT"), port.lump_file);

    if (read(file, &header, sizeof header) != sizeof header)
        fail("cannot read " SLOT_FILE);
    for (int first = 0; first < header.count; first += LUMPS_PER_MAP) {
        if (pread(file, map, sizeof map, header.directory + first * sizeof *map) != sizeof map)
            fail("cannot read the directory of " SLOT_FILE);
        char *lump = find_lump(map[0].name);
        for (int i = 0; i < LUMPS_PER_MAP; i++, lump += port.lump_size) {
            *(char **)(lump + port.lump_file) = slot;
            *(int32_t *)(lump + port.lump_position) = map[i].position;
            *(int32_t *)(lump + port.lump_length) = map[i].length;
        }
    }
}

static void reload_files(void)
{
    int slot = open(SLOT_FILE, O_RDONLY);
    if (slot >= 0) {
        redirect_maps(slot);
        close(slot);
    }
    port.load_demo(DEMO_FILE);
}

static const char *lump_entry(const char *directory, int32_t number)
{
    return directory + number * port.lump_size;
}

const struct family dsda_family = {
    .prepare = prepare,
    .reload_files = reload_files,
    .lump_entry = lump_entry,
    .cosmetic_flags = MF_TRANSLUCENT,
    .strobe_hurt_special = 96,
};
