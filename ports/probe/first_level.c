/* Tic 0: the level as loaded. A port loads its level and plays tic 1 without a poll between. */
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/ucontext.h>
#include <unistd.h>

#include "probe.h"

enum { BREAKPOINT = 0xcc };

static uint8_t *ticker, first_byte;
static struct sigaction earlier_action;

static void remove_breakpoint(void)
{
    *ticker = first_byte;
    ticker = NULL;
    sigaction(SIGTRAP, &earlier_action, NULL);
}

static void on_breakpoint(int number, siginfo_t *cause, void *context)
{
    greg_t *next = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    bool is_ours = *next - 1 == (greg_t)ticker;
    remove_breakpoint();
    if (is_ours) {
        --*next;
        sample_tic(0);
    } else {
        raise(SIGTRAP);
    }
}

/* For a build whose optimiser has merged the loading of the demo into its caller. */
static void set_breakpoint(void)
{
    ticker = layout_symbol("P_Ticker");
    void *page = (void *)((uintptr_t)ticker & -(uintptr_t)getpagesize());
    if (mprotect(page, 1, PROT_READ | PROT_WRITE | PROT_EXEC))
        fail("cannot set a breakpoint in P_Ticker: %s", strerror(errno));
    first_byte = *ticker;
    *ticker = BREAKPOINT;
    struct sigaction action = {.sa_sigaction = on_breakpoint, .sa_flags = SA_SIGINFO};
    sigaction(SIGTRAP, &action, &earlier_action);
}

void begin_first_level(void)
{
    if (layout_has("symbols", "G_DoPlayDemo")) {
        ((void (*)(void))layout_symbol("G_DoPlayDemo"))();
        sample_tic(0);
    } else if (layout_has("symbols", "P_Ticker") && !is_stepping()) {
        set_breakpoint();
    }
}

void abandon_first_level(void)
{
    if (ticker)
        remove_breakpoint();
}
