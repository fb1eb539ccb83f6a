/* Chocolate Doom and its forks. Their values are the trace's values. */
#include <unistd.h>

#include "probe.h"

/* The port adds both files again, as at start-up; the later lump of a name wins. */
static void reload_files(void)
{
    void *(*add_file)(const char *path) = (void *(*)(const char *))layout_symbol("W_AddFile");
    void (*index_lumps)(void) = (void (*)(void))layout_symbol("W_GenerateHashTable");
    if (access(SLOT_FILE, F_OK) == 0 && !add_file(SLOT_FILE))
        fail("the port cannot open " SLOT_FILE);
    if (!add_file(DEMO_FILE))
        fail("the port cannot open " DEMO_FILE);
    index_lumps();
}

static const char *lump_entry(const char *directory, int32_t number)
{
    return read_pointer(directory, number * sizeof(char *));
}

const struct family chocolate_family = {
    .reload_files = reload_files,
    .lump_entry = lump_entry,
    .strobe_hurt_special = 4,
};
