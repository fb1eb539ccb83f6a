/* Serve requests in a scratch folder until the input ends, then leave nothing behind. */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "supervisor.h"

enum { PIPE_SIZE = 1 << 20 };

static char scratch[4096];

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    remove(path);
    return 0;
}

static void remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void clean_up(void)
{
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        stop_process(slot);
    remove_tree(scratch);
}

/* Turn a signal into the end of the input, so that there is one way out. */
static void hang_up(int number)
{
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
}

/* The file is overwritten in place, because a fork server may have it open and mapped. */
static void put_file(const char *path, const char *data, size_t size, off_t length)
{
    int file = open(path, O_WRONLY | O_CREAT, 0600);
    while (file >= 0 && size) {
        ssize_t written = write(file, data, size);
        if (written < 0)
            die("write", path);
        data += written;
        size -= written;
    }
    if (file < 0 || ftruncate(file, length) || close(file))
        die("write", path);
}

/* The frame starts with whether the file exists. */
static void send_file(const char *path)
{
    struct stat status = {0};
    FILE *file = fopen(path, "rb");
    char *frame = malloc(1 + (file && !fstat(fileno(file), &status) ? status.st_size : 0));
    if (!frame)
        die("read", path);
    frame[0] = file != NULL;
    queue_frame(FRAME_FILE, frame, 1 + (file ? fread(frame + 1, 1, status.st_size, file) : 0));
    send_frames();
    free(frame);
    if (file)
        fclose(file);
}

/* start SLOT FOLDER NAME=VALUE... "" PROGRAM ARGUMENT... */
static void start(char **words)
{
    char **separator = words + 3;
    while (**separator)
        separator++;
    char *empty = *separator;
    *separator = NULL;
    start_process(atoi(words[1]), words[2], words + 3, separator + 1);
    *separator = empty;
}

static void serve(struct request request)
{
    char **words = request.words;
    if (!strcmp(words[0], "put")) {
        put_file(words[1], words[2], request.sizes[2], atol(words[3]));
    } else if (!strcmp(words[0], "play")) {
        set_masks(words[6], request.sizes[6]);
        play(atoi(words[1]), atoi(words[2]), atoi(words[3]), atoi(words[4]), atoi(words[5]));
    } else if (!strcmp(words[0], "start")) {
        start(words);
    } else if (!strcmp(words[0], "stop")) {
        stop_process(atoi(words[1]));
    } else if (!strcmp(words[0], "get")) {
        send_file(words[1]);
    } else if (!strcmp(words[0], "remove")) {
        remove_tree(words[1]);
    } else if (!strcmp(words[0], "mkdir")) {
        if (mkdir(words[1], 0700))
            die("create", words[1]);
    } else if (!strcmp(words[0], "link")) {
        if (symlink(words[2], words[1]))
            die("create", words[1]);
    } else {
        errno = EINVAL;
        die("serve", words[0]);
    }
}

/* The one argument is the folder to make the scratch folder in. */
int main(int count, char **arguments)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGTERM, hang_up);
    signal(SIGHUP, hang_up);
    signal(SIGINT, hang_up);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_SIZE);

    snprintf(scratch, sizeof scratch, "%s/ticdiff-XXXXXX", count > 1 ? arguments[1] : "/tmp");
    if (!mkdtemp(scratch) || chdir(scratch))
        die("create", scratch);
    atexit(clean_up);
    for (;;) {
        struct request request = read_request();
        serve(request);
        free_request(request);
    }
}
