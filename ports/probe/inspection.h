/* Inspection: a case is played again to learn who wrote a field, or which calls were made.
 *
 * The host leaves a request in the port's folder, and reads the records that are written beside it.
 * harness/ticdiff/targets/ports/inspection/records.py is the other end. */
#pragma once

#include <signal.h>
#include <stdint.h>
#include <ucontext.h>

enum { MAX_WATCHES = 8, MAX_FUNCTIONS = 4096, RECORD_VALUES = 8 };

/* The processor's flag that raises SIGTRAP after the next instruction. */
enum { SINGLE_STEP = 0x100 };

struct watch {
    int64_t first_tic;
    char *address;
    int64_t size;
};

struct request {
    /* Addresses are recorded, or calls, from this tic on. */
    int64_t first_tic;
    int64_t most_records;
    int64_t watch_count, function_count;
    struct watch watches[MAX_WATCHES];
    int64_t functions[MAX_FUNCTIONS];
};

enum record_kind { THING, BODY, TABLES, WRITE, CALL, RETURN };

/* inspection.c */

extern struct request request;
void record(enum record_kind kind, int64_t subject, const int64_t values[RECORD_VALUES]);

/* writes.c, calls.c */

void prepare_writes(void);
void watch_writes(void);
void trace_calls(void);
