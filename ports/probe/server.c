/* The fork server: the port starts up once, and each case is played by a copy of it. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "probe.h"

static void await_request(void)
{
    char signal;
    if (read(CONTROL_FD, &signal, 1) != 1)
        _exit(0);
}

static void report_end(int status)
{
    channel->status = status;
    if (write(CONTROL_FD, &(char){SIGNAL_ENDED}, 1) != 1)
        _exit(0);
}

/* Returns once for each case, in a new process. */
void serve_cases(void)
{
    fflush(NULL);
    /* The first request only asks whether start-up is over, and the files may be changed. */
    await_request();
    report_end(0);
    for (;;) {
        await_request();
        pid_t child = fork();
        if (child < 0)
            fail("cannot fork: %s", strerror(errno));
        if (child == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            return;
        }
        int status;
        while (waitpid(child, &status, 0) < 0)
            if (errno != EINTR)
                fail("cannot wait for a case: %s", strerror(errno));
        report_end(status);
    }
}
