/* Who writes to a field. Its page is made read-only, and each write to that page is let through by
 * itself. This needs no debugger, and none of the rights that hardware watchpoints do. */
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "inspection.h"
#include "probe.h"

enum { PAGE = 4096, LARGEST_FIELD = 64 };

static struct sigaction earlier_action;
static struct {
    char *address;
    struct stack stack;
    char before[MAX_WATCHES][LARGEST_FIELD];
} under_way;
static bool is_protected[MAX_WATCHES];

static char *page_of(const char *address)
{
    return (char *)((uintptr_t)address & -(uintptr_t)PAGE);
}

/* Not through mprotect, which extras/watching.c replaces. It fails for memory that is yet to come. */
static bool set_rights(const struct watch *watch, int rights)
{
    char *page = page_of(watch->address);
    return !syscall(SYS_mprotect, page, watch->address + watch->size - page, rights);
}

void watch_writes(void)
{
    for (int i = 0; i < request.watch_count; i++)
        if (request.watches[i].first_tic <= channel->tic + 1)
            is_protected[i] = set_rights(&request.watches[i], PROT_READ);
}

static void allow_writes(void)
{
    for (int i = 0; i < request.watch_count; i++)
        if (is_protected[i])
            set_rights(&request.watches[i], PROT_READ | PROT_WRITE);
}

/* For extras/watching.c. */
INTERPOSED void ticdiff_watch_writes(bool on)
{
    on ? watch_writes() : allow_writes();
}

static void on_fault(int number, siginfo_t *fault, void *context)
{
    bool is_ours = false;
    for (int i = 0; i < request.watch_count && !under_way.address; i++) {
        const struct watch *watch = &request.watches[i];
        char *page = page_of(fault->si_addr);
        is_ours |= is_protected[i] && page >= page_of(watch->address) && page < watch->address + watch->size;
    }
    allow_writes();
    if (!is_ours) { /* The fault comes again, and is then the port's crash. */
        sigaction(SIGSEGV, &earlier_action, NULL);
        return;
    }
    under_way.address = fault->si_addr;
    bool is_near = false;
    for (int i = 0; i < request.watch_count; i++) {
        const struct watch *watch = &request.watches[i];
        if (is_protected[i])
            memcpy(under_way.before[i], watch->address, watch->size);
        is_near |= under_way.address + LARGEST_FIELD > watch->address &&
                   under_way.address < watch->address + watch->size;
    }
    if (is_near)
        unwind(&under_way.stack, true);
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] |= SINGLE_STEP;
}

/* A wide store that begins before the field counts if it has changed the field. */
static void on_step(int number, siginfo_t *cause, void *context)
{
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~SINGLE_STEP;
    for (int i = 0; i < request.watch_count; i++) {
        const struct watch *watch = &request.watches[i];
        bool is_inside = (size_t)(under_way.address - watch->address) < (size_t)watch->size;
        if (!is_protected[i] || !(is_inside || memcmp(under_way.before[i], watch->address, watch->size)))
            continue;
        int64_t values[RECORD_VALUES] = {0};
        memcpy(values, watch->address, watch->size < 8 ? watch->size : 8);
        for (int frame = 0; frame < under_way.stack.depth && frame + 1 < RECORD_VALUES; frame++)
            values[1 + frame] = under_way.stack.frames[frame] - (uintptr_t)load_address;
        record(WRITE, i, values);
    }
    under_way.address = NULL;
    watch_writes();
}

void prepare_writes(void)
{
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, &earlier_action);
    action.sa_sigaction = on_step;
    sigaction(SIGTRAP, &action, NULL);
}
