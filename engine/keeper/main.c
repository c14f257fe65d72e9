/* The keeper of one of the Python package's children; see children.py. It is a program of its own
 * because Python cannot safely run code between fork and exec once it has threads.
 *
 *     flipdrop-keeper PARENT REPORT COMMAND...
 *
 * It runs COMMAND, passes signals on to it, and adopts its orphans. When the command ends, or the
 * process PARENT does, or SIGRTMIN comes, it kills all of its own descendants. Then it writes the
 * command's status to the descriptor REPORT. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CANNOT_START = 127, KILL_SECONDS = 20 /* one that waits on a dead disk cannot be killed */ };

static _Noreturn void start(char **command, pid_t keeper)
{
    sigset_t none;
    sigemptyset(&none);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != keeper)
        _exit(CANNOT_START);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execvp(command[0], command);
    fprintf(stderr, "%s: %s\n", command[0], strerror(errno));
    _exit(CANNOT_START);
}

/* Waits for the child's status, until nobody wants it. */
static int keep(pid_t child, pid_t parent, const sigset_t *signals)
{
    for (int number, status; getppid() == parent && sigwait(signals, &number) == 0;) {
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
            if (ended == child)
                return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
        if (number == SIGRTMIN)
            break;
        if (number != SIGCHLD)
            kill(child, number);
    }
    return -SIGKILL;
}

static bool is_our_child(pid_t process)
{
    siginfo_t unused;
    return waitid(P_PID, (id_t)process, &unused, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/* Each round kills our children, whose own children then become ours. */
static void end_descendants(void)
{
    for (time_t end = time(NULL) + KILL_SECONDS; time(NULL) < end; usleep(1000)) {
        pid_t ended;
        while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
            continue;
        glob_t all;
        if (ended < 0 || glob("/proc/[1-9]*", GLOB_NOSORT, NULL, &all) != 0)
            return;
        for (size_t i = 0; i < all.gl_pathc; i++) {
            pid_t process = (pid_t)strtol(all.gl_pathv[i] + strlen("/proc/"), NULL, 10);
            /* A group that it leads goes at once, so that none of it forks in between. */
            if (is_our_child(process))
                kill(getpgid(process) == process ? -process : process, SIGKILL);
        }
        globfree(&all);
    }
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return CANNOT_START;
    pid_t parent = (pid_t)strtol(argv[1], NULL, 10), keeper = getpid();
    int report = (int)strtol(argv[2], NULL, 10);
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    for (const int *each = (const int[]){SIGCHLD, SIGHUP, SIGINT, SIGTERM, 0}; *each; each++)
        signal(*each, SIG_DFL);
    fcntl(report, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGCONT); /* wakes us, even from a pause */

    pid_t child = fork();
    if (child == 0)
        start(argv + 3, keeper);
    if (child < 0) {
        fprintf(stderr, "%s: %s\n", argv[3], strerror(errno));
        return CANNOT_START;
    }
    /* The other ends of the child's pipes must see when it closes them. */
    for (int descriptor = 0; descriptor < report; descriptor++)
        close(descriptor);
    int status = keep(child, parent, &signals);
    end_descendants();
    return dprintf(report, "%d", status) < 0;
}
