/* The layout arrives in TICDIFF_LAYOUT as words like " mobj.x=24" and " sector.special=20:2". */
#include <elf.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

#include "probe.h"

static const char *words;
char *load_address;
static char build_id[129];

static void read_build_id(const char *note, const char *end)
{
    while (note + sizeof(Elf64_Nhdr) <= end) {
        const Elf64_Nhdr *header = (const Elf64_Nhdr *)note;
        const char *content = note + sizeof *header + ((header->n_namesz + 3) & ~3u);
        if (header->n_type == NT_GNU_BUILD_ID && header->n_descsz <= sizeof build_id / 2)
            for (unsigned i = 0; i < header->n_descsz; i++)
                sprintf(build_id + 2 * i, "%02x", (unsigned char)content[i]);
        note = content + ((header->n_descsz + 3) & ~3u);
    }
}

static int inspect_program(struct dl_phdr_info *program, size_t size, void *unused)
{
    load_address = (char *)program->dlpi_addr;
    for (int i = 0; i < program->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &program->dlpi_phdr[i];
        const char *start = load_address + segment->p_vaddr;
        if (segment->p_type == PT_NOTE)
            read_build_id(start, start + segment->p_memsz);
    }
    return 1; /* The program comes first; skip the libraries. */
}

void layout_load(void)
{
    const char *expected = getenv("TICDIFF_BUILD_ID");
    words = getenv("TICDIFF_LAYOUT");
    if (!words || !expected)
        fail("no layout was given");
    dl_iterate_phdr(inspect_program, NULL);
    if (strcmp(build_id, expected))
        fail("the layout is for build %s, but this is build %s", expected, build_id);
}

static const char *find(const char *group, const char *name)
{
    char key[80];
    int length = snprintf(key, sizeof key, " %s.%s=", group, name);
    const char *word = strstr(words, key);
    return word ? word + length : NULL;
}

static const char *require(const char *group, const char *name)
{
    const char *value = find(group, name);
    if (!value)
        fail("the layout lacks %s.%s", group, name);
    return value;
}

bool layout_has(const char *group, const char *name)
{
    return find(group, name) != NULL;
}

long layout_number(const char *group, const char *name)
{
    return strtol(require(group, name), NULL, 10);
}

struct field layout_field(const char *group, const char *name)
{
    char *rest;
    long offset = strtol(require(group, name), &rest, 10);
    long bytes = *rest == ':' ? strtol(rest + 1, NULL, 10) : 4;
    return (struct field){offset, bytes < 4 ? 32 - 8 * bytes : 0};
}

void *layout_symbol(const char *name)
{
    return load_address + layout_number("symbols", name);
}

char *layout_states(void)
{
    if (!layout_has("state", "sizeof"))
        return NULL;
    if (layout_has("symbols", "states_pointer"))
        return *(char **)layout_symbol("states_pointer");
    return layout_has("symbols", "states") ? layout_symbol("states") : NULL;
}
