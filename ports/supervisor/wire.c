/* Requests on standard input, frames on standard output. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "supervisor.h"

/* The host escapes the byte that container engines take for the start of a detach sequence. */
enum { ESCAPE = 0x1b, ESCAPE_BIT = 0x20 };
enum { MAX_QUEUED = 8 };

static struct __attribute__((packed)) { char kind; uint32_t size; } headers[MAX_QUEUED];
static struct iovec parts[2 * MAX_QUEUED];
static int queued;

static void read_bytes(void *buffer, size_t size)
{
    for (unsigned char *out = buffer; size--; out++) {
        int byte = getchar_unlocked();
        if (byte == ESCAPE && (byte = getchar_unlocked()) != EOF)
            byte ^= ESCAPE_BIT;
        if (byte == EOF)
            exit(0); /* The host is done, or dead. */
        *out = byte;
    }
}

static size_t read_size(void)
{
    uint32_t size;
    read_bytes(&size, sizeof size);
    return size;
}

static void *allocate(size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        die("allocate", "a request");
    return memory;
}

struct request read_request(void)
{
    struct request request = {.count = read_size()};
    request.words = allocate((request.count + 1) * sizeof *request.words);
    request.sizes = allocate((request.count + 1) * sizeof *request.sizes);
    for (size_t i = 0; i < request.count; i++) {
        size_t size = request.sizes[i] = read_size();
        request.words[i] = allocate(size + 1);
        read_bytes(request.words[i], size);
        request.words[i][size] = '\0';
    }
    request.words[request.count] = NULL;
    return request;
}

void free_request(struct request request)
{
    for (size_t i = 0; i < request.count; i++)
        free(request.words[i]);
    free(request.words);
    free(request.sizes);
}

void queue_frame(char kind, const void *data, size_t size)
{
    headers[queued].kind = kind;
    headers[queued].size = size;
    parts[2 * queued] = (struct iovec){&headers[queued], sizeof *headers};
    parts[2 * queued + 1] = (struct iovec){(void *)data, size};
    queued++;
}

void send_frames(void)
{
    struct iovec *part = parts, *end = parts + 2 * queued;
    queued = 0;
    while (part < end) {
        ssize_t sent = writev(STDOUT_FILENO, part, end - part);
        if (sent < 0)
            exit(0); /* Nobody is listening. */
        for (; part < end && (size_t)sent >= part->iov_len; part++)
            sent -= part->iov_len;
        if (part < end)
            *part = (struct iovec){(char *)part->iov_base + sent, part->iov_len - sent};
    }
}

_Noreturn void die(const char *action, const char *subject)
{
    char message[512];
    snprintf(message, sizeof message, "cannot %s %s: %s", action, subject, strerror(errno));
    queue_frame(FRAME_ERROR, message, strlen(message));
    send_frames();
    exit(1);
}
