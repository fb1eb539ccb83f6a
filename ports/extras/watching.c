/* Preloaded beside the probe while it watches writes (probe/writes.c), by making pages read-only.
 * The kernel would refuse to read a file into such a page, and Woof sets its pages' rights itself. */
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

void ticdiff_watch_writes(bool on);

#define RETURN_UNWATCHED(function, ...)                                       \
    ticdiff_watch_writes(false);                                              \
    __auto_type real = (__typeof__(function) *)dlsym(RTLD_NEXT, #function);   \
    __auto_type result = real(__VA_ARGS__);                                   \
    ticdiff_watch_writes(true);                                               \
    return result

ssize_t read(int file, void *buffer, size_t size) { RETURN_UNWATCHED(read, file, buffer, size); }

size_t fread(void *buffer, size_t size, size_t count, FILE *file)
{
    RETURN_UNWATCHED(fread, buffer, size, count, file);
}

int mprotect(void *pages, size_t size, int rights) { RETURN_UNWATCHED(mprotect, pages, size, rights); }
