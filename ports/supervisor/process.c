/* Start ports, pass on what they report, and end those that hang. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "supervisor.h"

/* The log has room for all of UBSan's reports on a case. */
enum { LOG_SIZE = 1 << 20 };
enum { WATCH_INTERVAL_MS = 100, HANG_REPORT_MS = 1000, FIRST_SPARE_FD = 10 };

struct process {
    pid_t pid; /* also its process group; 0 for an empty slot */
    int control, log;
};

/* The END frame. */
struct ending {
    int32_t finished, timed_out, still_serving, status;
    char log[LOG_SIZE];
};

static struct process processes[SLOT_COUNT];
static struct channel *channel; /* One will do, as one case is played at a time. */
static int channel_file;
static struct ending ending;
static size_t log_size;

/* Move a descriptor clear of the numbers that a port's are given. */
static int set_aside(int descriptor)
{
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, FIRST_SPARE_FD);
    if (moved < 0)
        die("open", "a descriptor");
    close(descriptor);
    return moved;
}

static void create_channel(void)
{
    channel_file = set_aside(memfd_create("ticdiff", 0));
    if (ftruncate(channel_file, sizeof *channel))
        die("size", "shared memory");
    channel = mmap(NULL, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED, channel_file, 0);
    if (channel == MAP_FAILED)
        die("map", "shared memory");
}

static _Noreturn void become(const char *folder, char **environment, char **command)
{
    char home[4096];
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPIPE, SIG_DFL);
    if (chdir(folder) == 0 && getcwd(home, sizeof home)) {
        clearenv();
        setenv("HOME", home, true);
        setenv("TMPDIR", home, true);
        while (*environment)
            putenv(*environment++);
        execv(command[0], command);
    }
    fprintf(stderr, "ticdiff probe: cannot run %s: %s\n", command[0], strerror(errno));
    _exit(127);
}

void start_process(int slot, const char *folder, char **environment, char **command)
{
    int control[2], log[2];
    if (!channel)
        create_channel();
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, control) || pipe(log))
        die("connect to", command[0]);
    for (int end = 0; end < 2; end++) {
        control[end] = set_aside(control[end]);
        log[end] = set_aside(log[end]);
    }
    pid_t pid = fork();
    if (pid < 0)
        die("start", command[0]);
    if (pid == 0) {
        int nothing = set_aside(open("/dev/null", O_RDWR));
        dup2(nothing, STDIN_FILENO);
        dup2(nothing, STDOUT_FILENO);
        dup2(log[1], STDERR_FILENO);
        dup2(channel_file, CHANNEL_FD);
        dup2(control[1], CONTROL_FD);
        become(folder, environment, command);
    }
    setpgid(pid, pid);
    close(control[1]);
    close(log[1]);
    fcntl(log[0], F_SETFL, O_NONBLOCK);
    processes[slot] = (struct process){pid, control[0], log[0]};
}

/* End a process and all that it started. Returns its wait status. */
static int reap(struct process *process)
{
    int status = 0;
    kill(-process->pid, SIGKILL);
    waitpid(process->pid, &status, 0);
    while (waitpid(-process->pid, NULL, 0) > 0)
        continue;
    return status;
}

static void release(struct process *process)
{
    close(process->control);
    close(process->log);
    process->pid = 0;
}

void stop_process(int slot)
{
    if (processes[slot].pid) {
        reap(&processes[slot]);
        release(&processes[slot]);
    }
}

/* Keep the end of what the port has written to its standard error. */
static ssize_t read_log(int log)
{
    if (log_size == LOG_SIZE) {
        log_size = LOG_SIZE / 2;
        memmove(ending.log, ending.log + log_size, log_size);
    }
    ssize_t size = read(log, ending.log + log_size, LOG_SIZE - log_size);
    if (size > 0)
        log_size += size;
    return size;
}

static void queue_tables(void)
{
    for (int table = 0; table < TABLE_COUNT; table++) {
        /* A port that has lost its way may have written over the counts. */
        uint32_t used = channel->used[table];
        if (used && used <= TABLE_CAPACITY)
            queue_frame(FRAME_PLAYERS + table, channel->values[table], used * sizeof(int32_t));
        channel->used[table] = 0;
    }
}

static long now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Pass rows on until the case ends, or until no tic has been played for `patience_ms`. */
static void watch(struct process *process, int patience_ms)
{
    struct pollfd watched[] = {
        {.fd = STDIN_FILENO, .events = POLLIN},
        {.fd = process->log, .events = POLLIN},
        {.fd = process->control, .events = POLLIN},
    };
    int32_t tic = 0;
    long deadline = now_ms() + patience_ms;
    for (;;) {
        if (poll(watched, 3, WATCH_INTERVAL_MS) < 0)
            continue;
        if (watched[0].revents)
            exit(0); /* The host sends nothing during a case, so this is its end. */
        if (watched[1].revents && read_log(process->log) == 0)
            watched[1].fd = -1;
        if (watched[2].revents) {
            char signal;
            if (read(process->control, &signal, 1) != 1)
                return;
            if (signal == SIGNAL_ENDED) {
                ending.still_serving = true;
                return;
            }
            queue_tables();
            send_frames();
            send(process->control, &signal, 1, 0);
        }
        if (watched[2].revents || channel->tic != tic) {
            tic = channel->tic;
            deadline = now_ms() + patience_ms;
        } else if (now_ms() > deadline) {
            if (ending.timed_out)
                return;
            ending.timed_out = true;
            kill(-process->pid, HANG_SIGNAL);
            deadline = now_ms() + HANG_REPORT_MS;
        }
    }
}

void set_masks(const char *masks, size_t size)
{
    channel->has_masks = size == sizeof channel->masks;
    if (channel->has_masks)
        memcpy(&channel->masks, masks, size);
}

void play(int slot, int32_t tics, int32_t detail_start, int32_t detail_stop, int patience_ms)
{
    struct process *process = &processes[slot];
    channel->tics = tics;
    channel->detail_start = detail_start;
    channel->detail_stop = detail_stop;
    channel->tic = channel->finished = 0;
    ending.timed_out = ending.still_serving = false;
    log_size = 0;

    send(process->control, &(char){SIGNAL_PLAY}, 1, 0);
    watch(process, patience_ms);

    ending.status = ending.still_serving ? channel->status : reap(process);
    ending.finished = channel->finished;
    while (read_log(process->log) > 0)
        continue;
    if (!ending.still_serving)
        release(process);
    queue_tables();
    queue_frame(FRAME_END, &ending, offsetof(struct ending, log) + log_size);
    send_frames();
}
