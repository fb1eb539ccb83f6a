/* The probe: a library preloaded into an unmodified port, which reports its state after each tic. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "../channel.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The library is built with hidden symbols; these replace the port's imports. */
#define INTERPOSED __attribute__((visibility("default")))

/* probe.c */

extern struct channel *channel;
/* Whether the case is played by Boom's rules or later ones, which a trace has more columns for. */
extern bool plays_boom;
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* layout.c: where one binary keeps things, as the host read it from ports/descriptors or from DWARF. */

/* A signed integer inside a structure, `32 - shift` bits wide. */
struct field {
    uint32_t offset, shift;
};

extern char *load_address;
void layout_load(void);
bool layout_has(const char *group, const char *name);
long layout_number(const char *group, const char *name);
struct field layout_field(const char *group, const char *name);
void *layout_symbol(const char *name);
/* The table of states, or null if the layout has none. */
char *layout_states(void);

static inline int32_t read_field(const char *base, struct field field)
{
    uint32_t word;
    memcpy(&word, base + field.offset, sizeof word);
    return (int32_t)(word << field.shift) >> field.shift;
}

static inline char *read_pointer(const char *base, size_t offset)
{
    char *pointer;
    memcpy(&pointer, base + offset, sizeof pointer);
    return pointer;
}

/* The fold that every digest is made of (docs/traces.md). */

#define EMPTY_DIGEST 2166136261u

static inline uint32_t fold(uint32_t digest, uint32_t value)
{
    digest = (digest ^ value) * 16777619u;
    return digest ^ digest >> 15;
}

/* flat_digest.c: floor flats by name, since each port numbers them in its own way. */

/* False if the layout does not say where the names are. */
bool flats_prepare(void);
uint32_t flat_digest(const char *sector);

/* sample.c: the game's state as rows. */

void sample_prepare(void);
void sample_tic(int32_t tic);

/* crash.c: the stack of a port that dies or hangs. */

enum { MAX_FRAMES = 64 };

/* The innermost frame comes first. Each address lies inside the instruction that is under way. */
struct stack {
    int depth;
    bool in_handler;
    uintptr_t frames[MAX_FRAMES];
};

/* `in_handler` leaves out the frames of the signal's handler that calls this. */
void unwind(struct stack *stack, bool in_handler);
/* Go before the handlers of fatal signals that there are by now. They are still called. */
void catch_crashes(void);
/* Make the process that plays a case end at a hang, or at a memory error. */
void watch_case(void);
void write_exit_stack(void);

/* first_level.c: the things and sectors of tic 0. */

/* Samples them now, or arranges for that to happen before tic 1 is played. */
void begin_first_level(void);
/* Once tic 1 is over, it is too late. */
void abandon_first_level(void);

/* inspection.c: who wrote a field, and which calls were made (inspection.h). */

void begin_inspection(void);
/* Called before each tic, and after the last. */
void inspect_tic(void);
/* Whether SIGTRAP is taken. */
bool is_stepping(void);

/* coverage.c */

void prepare_coverage(void);
void write_counters(void);

/* server.c: one start-up for many cases. */

void serve_cases(void);

/* chocolate.c, boom.c: what differs between the families of ports. */

#define SLOT_FILE "slot.wad"
#define DEMO_FILE "demo.lmp"

struct family {
    /* Called once, when the port has started up. May be null. */
    void (*prepare)(void);
    /* Make a port that has started up use what DEMO_FILE and any SLOT_FILE hold now. */
    void (*reload_files)(void);
    /* The lumpinfo_t of a lump, in the directory that `lumpinfo` points to. */
    const char *(*lump_entry)(const char *directory, int32_t number);
    /* The number that the family stores for sector special 4 under vanilla's rules. */
    int32_t strobe_hurt_special;
    /* From Boom on: a thing's `flags` in MBF's order of bits, and its `flags2` in MBF21's. */
    uint32_t (*mbf_flags)(const char *field);
    uint32_t (*mbf21_flags)(const char *field);
};

extern const struct family chocolate_family, dsda_family, woof_family, *family;
