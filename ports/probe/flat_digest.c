/* A sector's `flat`: the digest of the name of its floor's lump. */
#include "probe.h"

enum { NAME_LENGTH = 8, NO_FLAT = -1 };

static struct {
    const int32_t *first_flat, *lump_count;
    const char *const *directory;
    size_t name;
    struct field floor;
} port;

bool flats_prepare(void)
{
    if (!(layout_has("symbols", "firstflat") && layout_has("symbols", "numlumps") &&
          layout_has("symbols", "lumpinfo") && layout_has("lumpinfo", "name") &&
          layout_has("sector", "floorpic")))
        return false;
    port.first_flat = layout_symbol("firstflat");
    port.lump_count = layout_symbol("numlumps");
    port.directory = layout_symbol("lumpinfo");
    port.name = layout_number("lumpinfo", "name");
    port.floor = layout_field("sector", "floorpic");
    return true;
}

/* Vanilla takes any lump for a flat, so a number can be negative, or lie past the last flat. */
static uint32_t digest_name(int32_t flat)
{
    uint32_t digest = EMPTY_DIGEST;
    int64_t lump = (int64_t)*port.first_flat + flat;
    if (flat == NO_FLAT || lump < 0 || lump >= *port.lump_count)
        return digest;
    const char *name = family->lump_entry(*port.directory, lump) + port.name;
    for (int i = 0; i < NAME_LENGTH && name[i]; i++) {
        uint8_t letter = name[i]; /* toupper would follow the port's locale. */
        digest = fold(digest, letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
    }
    return digest;
}

uint32_t flat_digest(const char *sector)
{
    /* Small, because a forked case pays for each page that it writes to. */
    static struct {
        int32_t flat;
        uint32_t digest;
    } known[512];
    int32_t flat = read_field(sector, port.floor);
    size_t slot = (uint32_t)flat % COUNT(known);
    if (known[slot].flat != flat || !known[slot].digest) {
        known[slot].flat = flat;
        known[slot].digest = digest_name(flat);
    }
    return known[slot].digest;
}
