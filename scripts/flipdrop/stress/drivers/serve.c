/* Linked into every C and C++ solution. Serves runner.py's requests by forking
 * before any of the solution's own code has run. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DRIVER_FAILED = 125 };

static int descriptor(const char *variable)
{
    const char *number = getenv(variable);
    return number ? (int)strtol(number, NULL, 10) : -1;
}

/* Returns only in a child, which goes on to the solution. 101 is the first priority
 * open to programs. Solutions often define a `read`, `write` or `close` of their own,
 * hence the bare system calls. */
__attribute__((constructor(101))) static void serve(void)
{
    int requests = descriptor("FLIPDROP_REQUESTS");
    int replies = descriptor("FLIPDROP_REPLIES");
    if (requests < 0)
        return;
    char request;
    while (syscall(SYS_read, requests, &request, 1) == 1) {
        pid_t child = fork();
        if (child == 0) {
            syscall(SYS_close, requests);
            syscall(SYS_close, replies);
            return;
        }
        int status;
        if (child < 0 || waitpid(child, &status, 0) < 0)
            _exit(DRIVER_FAILED);
        dprintf(replies, "%d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
    }
    _exit(0);
}
