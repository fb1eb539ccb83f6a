/* The counters of a build with GCC's --coverage. harness/ticdiff/targets/ports/coverage/counters.py
 * is the other end. Each case hands in its own, and the host keeps their sums. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "probe.h"

static const struct { int64_t offset, count; } *arrays;
static size_t array_count;

void prepare_coverage(void)
{
    struct stat status;
    int file = open("counter-arrays.bin", O_RDONLY);
    if (file < 0)
        return;
    if (fstat(file, &status) ||
        (arrays = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0)) == MAP_FAILED)
        fail("cannot read counter-arrays.bin");
    array_count = status.st_size / sizeof *arrays;
    close(file);

    /* Given the sums, the port writes them as the files that gcov reads, and plays nothing. */
    FILE *sums = fopen("counter-sums.bin", "rb");
    if (!sums)
        return;
    for (size_t i = 0; i < array_count; i++)
        if (fread(load_address + arrays[i].offset, arrays[i].count * sizeof(int64_t), 1, sums) != 1)
            fail("cannot read counter-sums.bin");
    ((void (*)(void))layout_symbol("__gcov_exit"))();
    channel->finished = true;
    _exit(0);
}

/* The number and the value of each counter that is not 0. */
void write_counters(void)
{
    FILE *file = arrays ? fopen("counters.bin", "wb") : NULL;
    if (!file)
        return;
    int64_t number = 0;
    for (size_t i = 0; i < array_count; i++) {
        const int64_t *counter = (const int64_t *)(load_address + arrays[i].offset);
        for (int64_t left = arrays[i].count; left--; counter++, number++)
            if (*counter)
                fwrite((int64_t[]){number, *counter}, sizeof(int64_t), 2, file);
    }
    fclose(file);
}
