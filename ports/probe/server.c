/* The fork server: the port starts up once, and each case is played by a copy of it. */
#include <errno.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "probe.h"

/* A port is linked to some 80 libraries for sound and windows. Copying and then unmapping them would
 * be a third of a short case's cost, and a packaged port that has started up and draws nothing calls
 * none but these. */
static const char *const LIBRARIES_IN_USE[] = {
    "/ld-linux", "linux-vdso", "/libc.so", "/libm.so", "/libmvec.so", "/libz.so", "/libSDL2-2.0.so",
    "/probe.so", "/libgcc_s.so",
};

static int leave_out_if_idle(struct dl_phdr_info *library, size_t size, void *unused)
{
    if (!*library->dlpi_name) /* the program */
        return 0;
    for (size_t i = 0; i < COUNT(LIBRARIES_IN_USE); i++)
        if (strstr(library->dlpi_name, LIBRARIES_IN_USE[i]))
            return 0;
    size_t end = 0;
    for (int i = 0; i < library->dlpi_phnum; i++)
        if (library->dlpi_phdr[i].p_type == PT_LOAD)
            end = library->dlpi_phdr[i].p_vaddr + library->dlpi_phdr[i].p_memsz;
    madvise((void *)library->dlpi_addr, end, MADV_DONTFORK);
    return 0;
}

/* A port that aborts must not go on to the clean-up of libraries that were left out. */
INTERPOSED void exit(int status)
{
    fflush(NULL);
    write_exit_stack();
    write_counters();
    _exit(status);
}

INTERPOSED void SDL_Quit(void)
{
}

INTERPOSED void SDL_QuitSubSystem(uint32_t flags)
{
}

/* Also flushes output. What a stream has read ahead may be from the slot's placeholder, and the
 * position that it remembers is one that every case shares and moves. fflush(NULL) skips input. */
static void forget_buffered_input(void)
{
    extern FILE *_IO_list_all;
    for (FILE *stream = _IO_list_all; stream; stream = stream->_chain)
        fflush(stream);
}

static void await_request(void)
{
    char signal;
    if (read(CONTROL_FD, &signal, 1) != 1)
        _exit(0);
}

static void report_end(int status)
{
    channel->status = status;
    if (write(CONTROL_FD, &(char){SIGNAL_ENDED}, 1) != 1)
        _exit(0);
}

/* Returns once for each case, in a new process. */
void serve_cases(void)
{
    if (layout_number("startup", "lean"))
        dl_iterate_phdr(leave_out_if_idle, NULL);
    forget_buffered_input();
    /* The first request only asks whether start-up is over, and the files may be changed. */
    await_request();
    report_end(0);
    for (;;) {
        await_request();
        pid_t child = _Fork(); /* Unlike fork, it calls no library's handlers. */
        if (child < 0)
            fail("cannot fork: %s", strerror(errno));
        if (child == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            return;
        }
        int status;
        while (waitpid(child, &status, 0) < 0)
            if (errno != EINTR)
                fail("cannot wait for a case: %s", strerror(errno));
        report_end(status);
    }
}
