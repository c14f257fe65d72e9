#include "fuzz/core/isolation.h"

#include "program/program.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* Set in children only. */
static scene *own_scene;
static isolation own_rules;

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers' own interface */
int __lsan_do_recoverable_leak_check(void) __attribute__((weak));
void __asan_on_error(void) __attribute__((visibility("default")));

void __asan_on_error(void)
{
    if (own_rules.is_hasty)
        _exit(EXIT_FINDING);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void leave(const verdict *found)
{
    (void)found;
    _exit(EXIT_FINDING);
}

void restart_clock(void)
{
    long micros = (long)(own_rules.time_limit * 1e6) + 1;
    struct itimerval limit = {.it_value = {micros / 1000000, micros % 1000000}};
    setitimer(ITIMER_REAL, &limit, NULL);
}

void run_input(const target *test, const uint8_t *data, size_t size)
{
    if (size > MAX_INPUT_BYTES)
        fail("an input may be at most %d bytes long", MAX_INPUT_BYTES);
    /* An exactly sized copy lets a sanitizer see a read past its end. */
    uint8_t *copy = allocate(size, 1);
    if (size > 0) {
        memcpy(own_scene->input, data, size);
        memcpy(copy, data, size);
    }
    own_scene->input_size = size;
    own_scene->has_input = true;
    restart_clock();
    test->run(test, copy, size);
    own_scene->has_input = false;
    own_scene->inputs_run++;
    free(copy);
}

static _Noreturn void be_child(const child *self, void (*work)(const void *), const void *context)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(fileno(self->log), STDOUT_FILENO);
    dup2(fileno(self->log), STDERR_FILENO);
    own_scene = self->scene;
    redirect_verdicts(&own_scene->verdict, leave);
    work(context);
    restart_clock();
    bool leaks = !own_rules.is_hasty && __lsan_do_recoverable_leak_check &&
                 __lsan_do_recoverable_leak_check();
    own_scene->verdict.kind = leaks ? LEAKED : PASSED;
    _exit(EXIT_WELL);
}

child child_start(isolation rules, void (*work)(const void *context), const void *context)
{
    child self = {.scene = mmap(NULL, sizeof(scene), PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0),
                  .log = fdopen(memfd_create("log", 0), "w+")};
    fflush(NULL);
    if (self.scene == MAP_FAILED || !self.log || (self.pid = fork()) < 0)
        fail("cannot start a process: %s", strerror(errno));
    if (self.pid == 0) {
        own_rules = rules;
        be_child(&self, work, context);
    }
    return self;
}

/* Takes "heap-buffer-overflow FILE:LINE in FUNCTION" from a sanitizer's report. */
static void quote_sanitizer(child *self)
{
    verdict *found = &self->scene->verdict;
    char line[1024];
    rewind(self->log);
    while (fgets(line, sizeof line, self->log)) {
        const char *summary = strstr(line, "Sanitizer: ");
        if (summary && strncmp(line, "SUMMARY: ", strlen("SUMMARY: ")) == 0) {
            summary += strlen("Sanitizer: ");
            snprintf(found->message, sizeof found->message, "%.*s", (int)strcspn(summary, "\n"),
                     summary);
            if (found->kind == CRASHED)
                snprintf(found->topic, sizeof found->topic, "%.*s", (int)strcspn(summary, " "),
                         summary);
        }
    }
}

void child_ended(child *self, int status)
{
    verdict *found = &self->scene->verdict;
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (found->kind == PASSED || found->kind == DIVERGED)
        return;
    if (found->kind == UNDECIDED) {
        /* The harness gives up only between subjects; an exit within one is its own doing. */
        bool gave_up = !signal && WEXITSTATUS(status) == EXIT_TROUBLE && !*found->backend;
        found->kind = signal == SIGALRM ? HUNG : gave_up ? TROUBLED : CRASHED;
    }
    if (signal)
        snprintf(found->message, sizeof found->message, "%s",
                 signal == SIGALRM ? "no answer within the time limit" : strsignal(signal));
    else
        snprintf(found->message, sizeof found->message, "exited with status %d",
                 WEXITSTATUS(status));
    quote_sanitizer(self);
}

void child_copy_log(const child *self, FILE *out)
{
    rewind(self->log);
    for (int byte; (byte = getc(self->log)) != EOF;)
        putc(byte, out);
}

void child_free(child *self)
{
    munmap(self->scene, sizeof(scene));
    fclose(self->log);
}

typedef struct errand {
    const target *test;
    const uint8_t *data;
    size_t size;
} errand;

static void run_errand(const void *context)
{
    const errand *job = context;
    run_input(job->test, job->data, job->size);
}

child run_isolated(isolation rules, const target *test, const uint8_t *data, size_t size)
{
    child self = child_start(rules, run_errand, &(errand){test, data, size});
    int status;
    if (waitpid(self.pid, &status, 0) < 0)
        fail("cannot wait for a process: %s", strerror(errno));
    child_ended(&self, status);
    return self;
}
