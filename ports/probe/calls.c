/* The calls of some functions, with their arguments and results. Each function begins with a
 * breakpoint, and is made to return through another. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "inspection.h"
#include "probe.h"

enum { BREAKPOINT = 0xcc, MAX_DEPTH = 1 << 16 };

__asm__(".pushsection .text\nreturn_breakpoint: int3\n.popsection");
extern char return_breakpoint[] __attribute__((visibility("hidden")));

static uint8_t first_bytes[MAX_FUNCTIONS], *stepping_over;
static greg_t return_addresses[MAX_DEPTH];
static int depth;

static int compare(const void *left, const void *right)
{
    return *(const int64_t *)left - *(const int64_t *)right;
}

static void enter(greg_t *registers)
{
    int64_t offset = --registers[REG_RIP] - (greg_t)load_address;
    const int64_t *function = bsearch(&offset, request.functions, request.function_count, sizeof offset, compare);
    if (!function || depth == MAX_DEPTH)
        _exit(1);
    greg_t *top = (greg_t *)registers[REG_RSP];
    record(CALL, offset, (int64_t[RECORD_VALUES]){
        *top - 1 - (greg_t)load_address, registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
        registers[REG_RCX], registers[REG_R8], registers[REG_R9],
    });
    return_addresses[depth++] = *top;
    *top = (greg_t)return_breakpoint;

    stepping_over = (uint8_t *)registers[REG_RIP];
    *stepping_over = first_bytes[function - request.functions];
    registers[REG_EFL] |= SINGLE_STEP;
}

static void on_trap(int number, siginfo_t *cause, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (stepping_over) {
        *stepping_over = BREAKPOINT;
        stepping_over = NULL;
        registers[REG_EFL] &= ~SINGLE_STEP;
    } else if (registers[REG_RIP] - 1 == (greg_t)return_breakpoint) {
        record(RETURN, 0, (int64_t[RECORD_VALUES]){registers[REG_RAX]});
        registers[REG_RIP] = return_addresses[--depth];
    } else {
        enter(registers);
    }
}

void trace_calls(void)
{
    static bool has_begun;
    if (has_begun)
        return;
    has_begun = true;
    for (int i = 0; i < request.function_count; i++) {
        uint8_t *entry = (uint8_t *)load_address + request.functions[i];
        void *page = (void *)((uintptr_t)entry & -(uintptr_t)getpagesize());
        if (mprotect(page, 1, PROT_READ | PROT_WRITE | PROT_EXEC))
            fail("cannot set a breakpoint: %s", strerror(errno));
        first_bytes[i] = *entry;
        *entry = BREAKPOINT;
    }
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_ONSTACK}, NULL);
}
