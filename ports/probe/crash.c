/* Where the port was when it died or hung. It goes to the standard error, in the form in which the
 * sanitisers write their stacks, and harness/ticdiff/targets/ports/crash_log.py reads it. */
#include <dlfcn.h>
#include <link.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include "probe.h"

enum { HANDLER_STACK_SIZE = 1 << 18, NEAR_STACK_POINTER = 1 << 16 };
enum { HANG_SAMPLES = 200, MICROSECONDS_PER_SAMPLE = 250 };

static const int FATAL_SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

static struct sigaction earlier_actions[NSIG];
static sigjmp_buf end_of_unwinding;
static volatile bool unwinding;

/* Not through stdio, whose locks and heap may be what has broken. */
__attribute__((format(printf, 1, 2))) static void say(const char *format, ...)
{
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    size_t size = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (size < sizeof line && write(STDERR_FILENO, line, size) < 0)
        return;
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    struct stack *stack = data;
    int interrupted;
    uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    stack->in_handler &= !interrupted;
    if (address && !stack->in_handler)
        stack->frames[stack->depth++] = address - !interrupted;
    return stack->depth < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* A wrecked stack makes the unwinder fault. The frames up to there are kept. */
void unwind(struct stack *stack, bool in_handler)
{
    *stack = (struct stack){.in_handler = in_handler};
    unwinding = true;
    if (!sigsetjmp(end_of_unwinding, true))
        _Unwind_Backtrace(add_frame, stack);
    unwinding = false;
}

/* The program's own frames have no module's name. */
static void write_stack(const char *event, const uintptr_t *frames, int depth)
{
    say("\nticdiff stack: %s\n", event);
    for (int i = 0; i < depth; i++) {
        Dl_info symbol;
        struct link_map *module;
        if (dladdr1((void *)frames[i], &symbol, (void **)&module, RTLD_DL_LINKMAP))
            say("    #%d 0x%lx in %s (%s+0x%lx)\n", i, frames[i],
                symbol.dli_sname ? symbol.dli_sname : "", module->l_name, frames[i] - module->l_addr);
    }
}

static void on_fatal_signal(int number, siginfo_t *fault, void *context)
{
    if (unwinding)
        siglongjmp(end_of_unwinding, 1);
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    greg_t instruction = registers[REG_RIP], top = registers[REG_RSP];
    /* A call through a bad pointer has left no frame, so the unwinder starts at the caller. */
    if (number == SIGSEGV && fault->si_addr == (void *)instruction) {
        registers[REG_RIP] = *(greg_t *)top - 1;
        registers[REG_RSP] += sizeof top;
    }
    struct stack stack;
    unwind(&stack, true);
    registers[REG_RIP] = instruction;
    registers[REG_RSP] = top;
    sigaction(number, &earlier_actions[number], NULL);

    char event[16];
    snprintf(event, sizeof event, "SIG%s", sigabbrev_np(number));
    bool overflowed = number == SIGSEGV && fault->si_code == SEGV_MAPERR &&
                      labs((greg_t)fault->si_addr - top) < NEAR_STACK_POINTER;
    write_stack(overflowed ? "stack-overflow" : event, stack.frames, stack.depth);

    /* The port or its sanitiser then has its say. A fault comes again by itself on return. */
    if (fault->si_code <= 0 || number == SIGTRAP)
        raise(number);
}

/* The loop is in the innermost function that many samples of the stack have in common. */
static void sample_hang(int number)
{
    static struct stack first;
    static int samples, top;
    struct stack now;
    unwind(&now, true);
    if (!samples++)
        first = now;
    int ours = first.depth - 1, theirs = now.depth - 1;
    while (ours > top && theirs > 0 && first.frames[ours] == now.frames[theirs])
        ours--, theirs--;
    top = ours > 0 ? ours : 0;
    if (samples == HANG_SAMPLES) {
        write_stack("hang", first.frames + top, first.depth - top);
        _exit(1);
    }
    signal(SIGALRM, sample_hang);
    ualarm(MICROSECONDS_PER_SAMPLE, 0);
}

void catch_crashes(void)
{
    /* The port's own stack may have overflowed. */
    static char handler_stack[HANDLER_STACK_SIZE];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);

    struct sigaction ours = {
        .sa_sigaction = on_fatal_signal,
        .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER,
    };
    for (size_t i = 0; i < COUNT(FATAL_SIGNALS); i++) {
        struct sigaction earlier;
        if (!sigaction(FATAL_SIGNALS[i], &ours, &earlier) && earlier.sa_sigaction != on_fatal_signal)
            earlier_actions[FATAL_SIGNALS[i]] = earlier;
    }
}

/* Null without AddressSanitizer. */
__attribute__((weak)) void __asan_set_error_report_callback(void (*)(const char *));

/* As AddressSanitizer would by itself, had it not been told to get through the port's start-up. */
static void end_after_report(const char *report)
{
    say("==%d==ABORTING\n", getpid());
    _exit(1);
}

void watch_case(void)
{
    signal(HANG_SIGNAL, sample_hang);
    if (__asan_set_error_report_callback)
        __asan_set_error_report_callback(end_after_report);
}

void write_exit_stack(void)
{
    struct stack stack;
    unwind(&stack, false);
    /* The probe's frames say nothing. */
    Dl_info probe, frame;
    int top = 0;
    dladdr(&channel, &probe);
    while (top < stack.depth && dladdr((void *)stack.frames[top], &frame) &&
           frame.dli_fbase == probe.dli_fbase)
        top++;
    write_stack("exit", stack.frames + top, stack.depth - top);
}

/* UBSan calls this before each report, after most of which the port plays on. */
INTERPOSED void __ubsan_on_report(void)
{
    if (channel)
        say("\nticdiff tics: %d\n", channel->tic);
}
