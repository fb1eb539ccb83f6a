/* What the supervisor and the probe share: a block of memory and a socket.
 *
 * Rows go through shared memory, so that those written before a crash or a hang survive it, and so
 * that only the supervisor ever writes to the host. */
#pragma once

#include <signal.h>
#include <stdint.h>

enum { CHANNEL_FD = 3, CONTROL_FD = 4 };

/* The bytes sent over the socket. */
enum {
    SIGNAL_PLAY = 'p',  /* to the probe: the channel holds a request */
    SIGNAL_FULL = 'f',  /* from the probe, and echoed once the tables are empty again */
    SIGNAL_ENDED = 'e', /* from a fork server: its child ended with `status` */
};

/* Asks a port that hangs to say where, and to end. A process that does not catch it ignores it. */
enum { HANG_SIGNAL = SIGURG };

enum { PLAYERS, THINGS, SECTORS, TABLE_COUNT };
enum { TABLE_CAPACITY = 1 << 16 };

/* The bits that the masked digests take for 0, as harness/ticdiff/formats/masks.py orders them. */
enum { ALL_THINGS, BODIES, UNSHOOTABLE, THING_GROUPS };
struct masks {
    uint32_t thing[THING_GROUPS][21], sector[4], without_effects;
};

struct channel {
    /* The request. */
    int32_t tics;
    int32_t detail_start, detail_stop;
    int32_t has_masks;
    struct masks masks;

    /* The answer so far. */
    volatile int32_t tic;
    volatile int32_t finished;
    volatile int32_t status;
    volatile uint32_t used[TABLE_COUNT];
    int32_t values[TABLE_COUNT][TABLE_CAPACITY];
};
