#include "watch.h"

#include "program/program.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SECONDS_A_RUN = 60, MOST_RUNS = 1000, HANDLER_STACK_BYTES = 1 << 16 };

static const int endings[] = {SIGALRM, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
static const char *volatile watched;

static _Noreturn void give_up(const char *event)
{
    const char *parts[] = {"flipdrop: ", watched, event, " while it was being timed\n"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
            break;
    _exit(EXIT_FINDING);
}

static void on_signal(int number)
{
    if (watched)
        give_up(number == SIGALRM ? " hung" : " crashed");
    raise(number); /* not the candidate's doing, and the default action is back */
}

static void on_any_exit(void)
{
    if (watched)
        give_up(" called exit");
}

static void install_handlers(void)
{
    /* A stack of its own, since the crash may be an overflow of the usual one. */
    static char stack[HANDLER_STACK_BYTES];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        sigaction(endings[i], &action, NULL);
    atexit(on_any_exit);
}

void watch_begin(const char *benchmark, uint64_t runs)
{
    static bool is_installed;
    if (!is_installed)
        install_handlers();
    is_installed = true;
    watched = benchmark;
    alarm(SECONDS_A_RUN * (unsigned)(runs < MOST_RUNS ? runs : MOST_RUNS));
}

void watch_end(void)
{
    alarm(0);
    watched = NULL;
}
