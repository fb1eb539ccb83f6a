/* The supervisor: the host's agent beside the ports, in a container or not.
 * harness/ticdiff/targets/ports/protocol.py is the other end, and describes the protocol. */
#pragma once

#include <stddef.h>

#include "../channel.h"

enum { FRAME_PLAYERS = 'P', FRAME_FILE = 'F', FRAME_END = 'E', FRAME_ERROR = '!' };

/* wire.c */

/* Each word is followed by a NUL that its size leaves out, and the last by a null pointer. */
struct request {
    size_t count;
    char **words;
    size_t *sizes;
};

struct request read_request(void);
void free_request(struct request request);

/* Queue a frame. `data` must stay as it is until the next send_frames. */
void queue_frame(char kind, const void *data, size_t size);
void send_frames(void);

/* Tell the host what failed, with errno's text, and exit. */
_Noreturn void die(const char *action, const char *subject);

/* process.c */

enum { SLOT_COUNT = 16 };

void start_process(int slot, const char *folder, char **environment, char **command);
/* For the plays that follow. A process must have been started. No bytes ask for no masks. */
void set_masks(const char *masks, size_t size);
void play(int slot, int32_t tics, int32_t detail_start, int32_t detail_stop, int patience_ms);
void stop_process(int slot);
