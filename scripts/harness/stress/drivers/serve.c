/* Linked into every C and C++ solution. Serves runner.py's requests by forking
 * before any of the solution's own code has run. */
#include <stdio.h>
#include <stdio_ext.h>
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

#ifdef FLIPDROP_REWINDS
/* A fork under AddressSanitizer takes milliseconds. So a solution(board) starts afresh in this
 * process: its variables are put back, and its constructors are run again. */
enum { MOST_REWOUND_BYTES = 4 << 20 }; /* beyond this, a fork is quicker */
typedef void (*constructor)(void);
extern constructor __init_array_start[], __init_array_end[];
extern long __data_start[], _end[];
int call_solution(void) __asm__("__wrap_main");
static void serve(void);

/* Not memcpy, which would object to the guard zones between the variables. */
__attribute__((no_sanitize("address", "undefined"))) static void copy(volatile long *to,
                                                                      const long *from)
{
    for (long i = 0; i < _end - __data_start; i++)
        to[i] = from[i];
}

static void serve_by_rewinding(int requests, int replies)
{
    size_t size = (size_t)(_end - __data_start) * sizeof(long);
    long *pristine = size <= MOST_REWOUND_BYTES ? malloc(size) : NULL;
    if (!pristine)
        return;
    copy(pristine, __data_start);
    for (char request; syscall(SYS_read, requests, &request, 1) == 1;) {
        copy(__data_start, pristine);
        __fpurge(stdin);
        clearerr(stdin);
        constructor *next = __init_array_start;
        while (*next++ != serve) {
        }
        while (next < __init_array_end)
            (*next++)();
        dprintf(replies, "%d\n", call_solution());
    }
    _exit(0);
}
#endif

/* Returns only in a child, which goes on to the solution. 101 is the first priority
 * open to programs. Solutions often define a `read`, `write` or `close` of their own,
 * hence the bare system calls. */
__attribute__((constructor(101))) static void serve(void)
{
    int requests = descriptor("FLIPDROP_REQUESTS");
    int replies = descriptor("FLIPDROP_REPLIES");
    if (requests < 0)
        return;
#ifdef FLIPDROP_REWINDS
    serve_by_rewinding(requests, replies);
#endif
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
