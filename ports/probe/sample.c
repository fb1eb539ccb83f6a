/* Read the game's state into the rows that harness/ticdiff/formats/trace.py describes. */
#include <unistd.h>

#include "probe.h"

enum { MAX_PLAYERS = 4, GS_LEVEL = 0, STROBE_HURT = 4 };
enum { WEAPON_COUNT = 9, KEY_COUNT = 6, AMMO_COUNT = 4, POWER_COUNT = 6 };
enum { PLAYER_COLUMNS = 69, SEED_COUNT = 62, PR_MISC = 48 };
/* More than any sound game has. An overrun can wreck the count of sectors or the list of thinkers. */
enum { MAX_SECTORS = 1 << 16, MAX_THINKERS = 1 << 20 };

/* Each list is in the order of the columns. */
static const char *const THING_NAMES[] = {
    "type", "x", "y", "z", "momx", "momy", "momz", "angle", "health",
    "floorz", "ceilingz", "radius", "height", "state", "tics", "flags",
    "movedir", "movecount", "reactiontime", "threshold", "lastlook",
};
enum { MT_PLAYER = 0, MF_SHOOTABLE = 4, MF_NOBLOCKMAP = 0x10, MF_MISSILE = 0x10000 };
enum { THING_TYPE = 0, THING_X = 1, THING_HEALTH = 8, THING_STATE = 13, THING_FLAGS = 15 };
static const char *const BOOM_THING_NAMES[] = {
    "dropoffz", "flags2", "gear", "strafecount", "pursuecount",
};
enum { THING_FLAGS2 = 1 };
static const char *const BOB_NAMES[] = {"momx", "momy"};
static const char *const SECTOR_NAMES[] = {"floorheight", "ceilingheight", "lightlevel", "special"};
enum { SECTOR_SPECIAL = 3, SECTOR_FLAT = 4 };
static const char *const BODY_NAMES[] = {"playerstate", "health", "armorpoints", "armortype"};
static const char *const POSE_NAMES[] = {
    "viewheight", "deltaviewheight", "bob", "readyweapon", "pendingweapon",
};
static const char *const SCORE_NAMES[] = {"killcount", "itemcount", "secretcount"};
static const char *const ACTION_NAMES[] = {
    "attackdown", "usedown", "refire", "damagecount", "bonuscount", "extralight",
};
static const char *const SPRITE_NAMES[] = {"tics", "sx", "sy"};
static const char *const TOTAL_NAMES[] = {"totalkills", "totalitems", "totalsecret"};

static struct {
    const int32_t *random_index, *state, *episode, *map, *level_time, *sector_count;
    struct field in_game_element;
    const char *in_game, *players, *thinkers, *thing_thinker, *states;
    const char *const *sectors;
    const char *seeds;
    size_t state_size, seed_size;
    const int32_t *totals[COUNT(TOTAL_NAMES)];
} game;

static struct {
    struct field fields[COUNT(THING_NAMES)], boom_fields[COUNT(BOOM_THING_NAMES)];
    size_t next, function, padding;
    uint32_t hidden_flags;
    bool has_list, has_padding;
} thing;

static struct {
    struct field fields[COUNT(SECTOR_NAMES)];
    size_t size;
    bool has_flat;
} sector;

static struct {
    struct field body[COUNT(BODY_NAMES)], score[COUNT(SCORE_NAMES)], action[COUNT(ACTION_NAMES)];
    struct field pose[COUNT(POSE_NAMES)], sprite[COUNT(SPRITE_NAMES)], bob[COUNT(BOB_NAMES)];
    struct field view_z, weapons, keys, backpack, ammo, powers, frags;
    bool has_body;
    size_t size, mo, sprites, sprite_size, sprite_state;
} player;

/* What a build has renamed is read from some harmless place instead. The host knows the columns
 * that come from it, and drops them (targets/ports/layout_entries.py). */

static const int64_t ZERO;

static struct field member(const char *group, const char *name)
{
    return layout_has(group, name) ? layout_field(group, name) : (struct field){0, 0};
}

static size_t offset(const char *group, const char *name)
{
    return layout_has(group, name) ? layout_number(group, name) : 0;
}

static const void *global(const char *name)
{
    return layout_has("symbols", name) ? layout_symbol(name) : &ZERO;
}

#define LOOK_UP(fields, group, names)          \
    for (size_t i = 0; i < COUNT(names); i++) \
        (fields)[i] = member(group, (names)[i])

void sample_prepare(void)
{
    game.state = layout_symbol("gamestate");
    game.players = layout_symbol("players");
    game.in_game = layout_symbol("playeringame");
    game.in_game_element.shift = layout_field("symbols", "playeringame").shift;
    game.random_index = global("random_index");
    game.seeds = global("seeds");
    game.seed_size = layout_has("symbols", "seeds") ? offset("rng", "seed_size") : 0;
    game.episode = global("gameepisode");
    game.map = global("gamemap");
    game.level_time = global("leveltime");
    game.states = layout_states();
    game.state_size = game.states ? layout_number("state", "sizeof") : 1;
    for (size_t i = 0; i < COUNT(TOTAL_NAMES); i++)
        game.totals[i] = global(TOTAL_NAMES[i]);

    game.thinkers = global("thinkercap");
    game.thing_thinker = global("P_MobjThinker");
    LOOK_UP(thing.fields, "mobj", THING_NAMES);
    LOOK_UP(thing.boom_fields, "mobj", BOOM_THING_NAMES);
    thing.next = offset("thinker", "next");
    thing.function = offset("thinker", "function");
    thing.padding = offset("mobj", "padding");
    thing.hidden_flags = offset("hidden", "flags");
    thing.has_list = layout_has("symbols", "thinkercap") && layout_has("thinker", "next");
    thing.has_padding = layout_has("mobj", "padding");

    game.sector_count = layout_has("symbols", "sectors") ? global("numsectors") : &ZERO;
    game.sectors = global("sectors");
    LOOK_UP(sector.fields, "sector", SECTOR_NAMES);
    sector.size = offset("sector", "sizeof");
    sector.has_flat = flats_prepare();

    LOOK_UP(player.body, "player", BODY_NAMES);
    LOOK_UP(player.pose, "player", POSE_NAMES);
    LOOK_UP(player.score, "player", SCORE_NAMES);
    LOOK_UP(player.action, "player", ACTION_NAMES);
    LOOK_UP(player.sprite, "pspdef", SPRITE_NAMES);
    LOOK_UP(player.bob, "player", BOB_NAMES);
    player.view_z = member("player", "viewz");
    player.weapons = member("player", "weaponowned");
    player.keys = member("player", "cards");
    player.backpack = member("player", "backpack");
    player.ammo = member("player", "ammo");
    player.powers = member("player", "powers");
    player.frags = member("player", "frags");
    player.size = layout_number("player", "sizeof");
    player.has_body = layout_has("player", "mo");
    player.mo = offset("player", "mo");
    player.sprites = offset("player", "psprites");
    player.sprite_size = offset("pspdef", "sizeof");
    player.sprite_state = offset("pspdef", "state");
}

/* Output */

static void write_values(int table, const int32_t *values, size_t count)
{
    if (channel->used[table] + count > TABLE_CAPACITY) {
        char signal = SIGNAL_FULL;
        if (write(CONTROL_FD, &signal, 1) != 1 || read(CONTROL_FD, &signal, 1) != 1)
            _exit(1);
    }
    memcpy(channel->values[table] + channel->used[table], values, count * sizeof *values);
    channel->used[table] += count;
}

/* Digests */

static inline uint32_t fold_all(const int32_t *values, size_t count)
{
    uint32_t digest = EMPTY_DIGEST;
#pragma GCC unroll 32
    for (size_t i = 0; i < count; i++)
        digest = fold(digest, values[i]);
    return digest;
}

static bool is_effect(const int32_t *values)
{
    return (values[THING_FLAGS] & (MF_NOBLOCKMAP | MF_MISSILE)) == MF_NOBLOCKMAP;
}

static uint32_t fold_masked_thing(const int32_t *values)
{
    const struct masks *masks = &channel->masks;
    uint32_t digest = EMPTY_DIGEST;
    for (size_t i = 0; i < COUNT(THING_NAMES); i++) {
        uint32_t left_out = masks->thing[ALL_THINGS][i];
        if (values[THING_TYPE] == MT_PLAYER)
            left_out |= masks->thing[BODIES][i];
        if (!(values[THING_FLAGS] & MF_SHOOTABLE))
            left_out |= masks->thing[UNSHOOTABLE][i];
        digest = fold(digest, values[i] & ~left_out);
    }
    return digest;
}

static uint32_t fold_masked_sector(const int32_t *values)
{
    uint32_t digest = EMPTY_DIGEST;
    for (size_t i = 0; i < COUNT(SECTOR_NAMES); i++)
        digest = fold(digest, values[i] & ~channel->masks.sector[i]);
    return digest;
}

/* Woof's seeds have 64 bits, of which only the low 32 reach a random number. */
static uint32_t fold_seeds(void)
{
    uint32_t digest = EMPTY_DIGEST;
    for (int i = 0; i < SEED_COUNT; i++)
        if (i != PR_MISC)
            digest = fold(digest, read_field(game.seeds, (struct field){i * game.seed_size, 0}));
    return digest;
}

/* Things and sectors */

static inline int32_t state_number(const char *state)
{
    return state ? (uint32_t)(state - game.states) / (uint32_t)game.state_size : 0;
}

/* An address does not identify a thing, as a new one can take a removed one's within a tic. So each
 * is tagged with its number + 1, in structure padding, which the port zeroes at spawn and never reads. */
static int32_t thing_number(char *mobj, bool is_first)
{
    static int32_t tagged;
    int32_t *tag = (int32_t *)(mobj + thing.padding);
    if (!*tag) {
        /* New things join the end of the list: if the first is new, so is the level. */
        tagged = is_first ? 1 : tagged + 1;
        *tag = tagged;
    }
    return *tag - 1;
}

/* `values` are the thing's from `type` on. It gives the digest of those that it adds. */
static uint32_t put_boom_values(int32_t *values, const char *mobj)
{
    int32_t *added = values + COUNT(THING_NAMES);
    for (size_t i = 0; i < COUNT(BOOM_THING_NAMES); i++)
        added[i] = read_field(mobj, thing.boom_fields[i]);
    added[THING_FLAGS2] = family->mbf21_flags(mobj + thing.boom_fields[THING_FLAGS2].offset);
    values[THING_FLAGS] = family->mbf_flags(mobj + thing.fields[THING_FLAGS].offset);
    return fold_all(added, COUNT(BOOM_THING_NAMES));
}

struct thing_digests {
    uint32_t things, masked, boom;
};

static struct thing_digests sample_things(int32_t tic, bool numbered, bool listed)
{
    struct thing_digests digests = {EMPTY_DIGEST, EMPTY_DIGEST, EMPTY_DIGEST};
    bool is_first = true;
    char *mobj = (char *)game.thinkers;
    for (int seen = 0; thing.has_list && seen < MAX_THINKERS; seen++) {
        mobj = read_pointer(mobj, thing.next);
        if (mobj == game.thinkers)
            break;
        if (read_pointer(mobj, thing.function) != game.thing_thinker)
            continue;
        int32_t row[2 + COUNT(THING_NAMES) + COUNT(BOOM_THING_NAMES)], *values = row + 2;
#pragma GCC unroll 32
        for (size_t i = 0; i < COUNT(THING_NAMES); i++)
            values[i] = read_field(mobj, thing.fields[i]);
        values[THING_STATE] = state_number(read_pointer(mobj, thing.fields[THING_STATE].offset));
        values[THING_FLAGS] &= ~thing.hidden_flags;
        if (plays_boom)
            digests.boom = fold(digests.boom, put_boom_values(values, mobj));
        digests.things = fold(digests.things, fold_all(values, COUNT(THING_NAMES)));
        if (channel->has_masks && !(channel->masks.without_effects && is_effect(values)))
            digests.masked = fold(digests.masked, fold_masked_thing(values));
        if (numbered) {
            row[0] = tic;
            row[1] = thing_number(mobj, is_first);
            is_first = false;
            if (listed)
                write_values(THINGS, row, COUNT(row) - (plays_boom ? 0 : COUNT(BOOM_THING_NAMES)));
        }
    }
    return digests;
}

struct sector_digests {
    uint32_t sectors, flats, masked;
};

static struct sector_digests sample_sectors(int32_t tic, bool listed)
{
    struct sector_digests digests = {EMPTY_DIGEST, EMPTY_DIGEST, EMPTY_DIGEST};
    for (int32_t number = 0; number < *game.sector_count && number < MAX_SECTORS; number++) {
        const char *base = *game.sectors + number * sector.size;
        int32_t row[2 + COUNT(SECTOR_NAMES) + 1] = {tic, number}, *values = row + 2;
#pragma GCC unroll 4
        for (size_t i = 0; i < COUNT(SECTOR_NAMES); i++)
            values[i] = read_field(base, sector.fields[i]);
        if (values[SECTOR_SPECIAL] == family->strobe_hurt_special && !plays_boom)
            values[SECTOR_SPECIAL] = STROBE_HURT;
        digests.sectors = fold(digests.sectors, fold_all(values, COUNT(SECTOR_NAMES)));
        if (channel->has_masks)
            digests.masked = fold(digests.masked, fold_masked_sector(values));
        if (sector.has_flat) {
            values[SECTOR_FLAT] = flat_digest(base);
            digests.flats = fold(digests.flats, values[SECTOR_FLAT]);
        }
        if (listed)
            write_values(SECTORS, row, COUNT(row));
    }
    return digests;
}

/* Players */

static inline int32_t element(const char *base, struct field array, int index)
{
    return read_field(base + index * (32 - array.shift) / 8, array);
}

static inline int32_t bits(const char *base, struct field array, int count)
{
    int32_t mask = 0;
    for (int i = 0; i < count; i++)
        mask |= (element(base, array, i) != 0) << i;
    return mask;
}

static inline int32_t *put_fields(int32_t *out, const char *base, const struct field *fields, int count)
{
    for (int i = 0; i < count; i++)
        *out++ = read_field(base, fields[i]);
    return out;
}

static inline int32_t *put_array(int32_t *out, const char *base, struct field array, int count)
{
    for (int i = 0; i < count; i++)
        *out++ = element(base, array, i);
    return out;
}

/* The columns from `x` to `flash_tics`. */
static int32_t *put_player(int32_t *out, const char *base)
{
    /* Outside a level the pointer is stale in Chocolate Doom and null in dsda-doom. */
    bool has_body = player.has_body && *game.state == GS_LEVEL;
    const char *mobj = has_body ? read_pointer(base, player.mo) : NULL;
    for (int i = THING_X; i <= THING_HEALTH; i++)
        *out++ = mobj ? read_field(mobj, thing.fields[i]) : 0;
    *out++ = *game.random_index;
    out = put_fields(out, base, player.body, COUNT(player.body));
    *out++ = read_field(base, player.view_z);
    out = put_fields(out, base, player.pose, COUNT(player.pose));
    *out++ = bits(base, player.weapons, WEAPON_COUNT);
    *out++ = bits(base, player.keys, KEY_COUNT);
    *out++ = read_field(base, player.backpack);
    out = put_array(out, base, player.ammo, AMMO_COUNT);
    out = put_array(out, base, player.powers, POWER_COUNT);
    out = put_fields(out, base, player.score, COUNT(player.score));
    out = put_array(out, base, player.frags, MAX_PLAYERS);
    out = put_fields(out, base, player.action, COUNT(player.action));

    const char *weapon = base + player.sprites, *flash = weapon + player.sprite_size;
    *out++ = state_number(read_pointer(weapon, player.sprite_state));
    out = put_fields(out, weapon, player.sprite, COUNT(player.sprite));
    *out++ = state_number(read_pointer(flash, player.sprite_state));
    return put_fields(out, flash, player.sprite, 1);
}

void sample_tic(int32_t tic)
{
    struct thing_digests things = {0};
    struct sector_digests digests = {0};
    if (*game.state == GS_LEVEL) {
        bool wanted = tic < channel->detail_stop, numbered = wanted && thing.has_padding;
        bool listed = wanted && tic >= channel->detail_start;
        things = sample_things(tic, numbered, listed);
        digests = sample_sectors(tic, listed);
    }
    if (tic == 0)
        return;

    int32_t rows[MAX_PLAYERS * PLAYER_COLUMNS], *out = rows;
    for (int number = 0; number < MAX_PLAYERS; number++) {
        if (!element(game.in_game, game.in_game_element, number))
            continue;
        *out++ = tic;
        *out++ = number;
        const char *base = game.players + number * player.size;
        out = put_player(out, base);
        *out++ = *game.state;
        *out++ = *game.episode;
        *out++ = *game.map;
        *out++ = *game.level_time;
        *out++ = things.things;
        *out++ = digests.sectors;
        for (size_t i = 0; i < COUNT(TOTAL_NAMES); i++)
            *out++ = *game.totals[i];
        *out++ = digests.flats;
        if (plays_boom) {
            out = put_fields(out, base, player.bob, COUNT(player.bob));
            *out++ = fold_seeds();
            *out++ = things.boom;
        }
        if (channel->has_masks) {
            *out++ = things.masked;
            *out++ = digests.masked;
        }
    }
    write_values(PLAYERS, rows, out - rows);
}
