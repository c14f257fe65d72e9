#include "program/child.h"

#include "program/program.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define TICK_SECONDS 0.05
enum { GRACE_SECONDS = 5 }; /* for a child to save its work, after a stop signal */
enum { MOST_LOG_BYTES = 1 << 22, PROBE_STACK_BYTES = 1 << 18, PROBES_IN_LIMIT = 8 };

/* What a child and its parent tell each other. */
struct vitals {
    _Atomic uint64_t progress;
    _Atomic double hang_limit, seconds_asleep;
    child_state ending; /* set by a child that ends by its own choice */
    bool is_sanitized;
};

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t stopped_by;
static child *children;
static struct vitals *own; /* NULL unless this process is a child */

static double seconds_on(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

double wall_seconds(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

static void note_stop(int number)
{
    stopped_by = number;
}

int stop_signal(void)
{
    return stopped_by;
}

void die_by(int number)
{
    signal(number, SIG_DFL);
    raise(number);
    _exit(128 + number);
}

/* SIGCHLD is blocked so that it can be waited for. Were it ignored, children would leave no
 * status. A stop signal that is ignored, as under nohup, stays so. */
static sigset_t set_signals(bool as_parent)
{
    for (size_t i = 0; i < LENGTH(stop_signals); i++) {
        struct sigaction before, after = {.sa_handler = as_parent ? note_stop : SIG_DFL};
        if (sigaction(stop_signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(stop_signals[i], &after, NULL);
    }
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(as_parent ? SIG_BLOCK : SIG_UNBLOCK, &endings, NULL);
    return endings;
}

void catch_stop_signals(void)
{
    set_signals(true);
}

static _Noreturn void end_as(child_state ending)
{
    fflush(NULL);
    if (own)
        own->ending = ending;
    _exit(ending == CHILD_FINISHED ? EXIT_WELL : EXIT_TROUBLE);
}

void child_finish(void)
{
    end_as(CHILD_FINISHED);
}

static void give_up(void)
{
    end_as(CHILD_GAVE_UP);
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizers' own interface */
void __sanitizer_set_death_callback(void (*callback)(void)) __attribute__((weak));

static void note_sanitizer(void)
{
    own->is_sanitized = true;
}

static struct {
    pthread_mutex_t lock;
    bool has_thread;
    uint64_t (*probe)(const void *context);
    const void *context;
} probing = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void become_child(const child *self, pid_t parent, child_output output)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    set_signals(false);
    if (getppid() != parent || stopped_by)
        raise(SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    children = NULL;
    own = self->vitals;
    probing.has_thread = false;
    before_failing(give_up);
    if (__sanitizer_set_death_callback)
        __sanitizer_set_death_callback(note_sanitizer);
    if (output != OUTPUT_SHARED) {
        dup2(output == OUTPUT_SHOWN ? STDERR_FILENO : open("/dev/null", O_WRONLY), STDOUT_FILENO);
        dup2(fileno(self->log), STDERR_FILENO);
    }
}

static void *shared_memory(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        fail("cannot start a process: %s", strerror(errno));
    return memory;
}

child *child_start(void (*work)(const void *context, void *shared), const void *context,
                   size_t shared_bytes, child_output output)
{
    child *self = allocate(1, sizeof *self);
    *self = (child){.shared = shared_memory(shared_bytes),
                    .shared_bytes = shared_bytes,
                    .vitals = shared_memory(sizeof *self->vitals),
                    .log = fdopen(memfd_create("log", 0), "a+"),
                    .next = children};
    pid_t parent = getpid();
    set_signals(true);
    fflush(NULL);
    if (!self->log || (self->pid = fork()) < 0)
        fail("cannot start a process: %s", strerror(errno));
    if (self->pid == 0) {
        become_child(self, parent, output);
        work(context, self->shared);
        child_finish();
    }
    return children = self;
}

/* 'S' if all its threads sleep, or else the state of one that does not, as in proc(5). */
static char state_of(pid_t pid)
{
    char pattern[64], state = 'S';
    snprintf(pattern, sizeof pattern, "/proc/%ld/task/*/stat", (long)pid);
    glob_t threads;
    if (glob(pattern, GLOB_NOSORT, NULL, &threads) != 0)
        return state;
    for (size_t i = 0; i < threads.gl_pathc && state == 'S'; i++) {
        char line[128] = "";
        FILE *file = fopen(threads.gl_pathv[i], "r");
        const char *name_end = file && fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
        state = name_end ? name_end[2] : 'R';
        if (file)
            fclose(file);
    }
    globfree(&threads);
    return state;
}

static bool is_from_outside(int number)
{
    return number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP ||
           number == SIGQUIT || number == SIGXCPU || number == SIGXFSZ;
}

static void reap(child *self, int options)
{
    int status;
    struct rusage usage;
    pid_t ended;
    while ((ended = wait4(self->pid, &status, options, &usage)) < 0)
        if (errno != EINTR)
            fail("cannot wait for a process: %s", strerror(errno));
    if (ended == 0)
        return;
    self->seconds = self->vitals->seconds_asleep +
                    (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                    (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    self->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    self->is_sanitized = self->vitals->is_sanitized;
    self->state = self->vitals->ending            ? self->vitals->ending
                  : is_from_outside(self->signal) ? CHILD_KILLED
                                                  : CHILD_CRASHED;
    if (self->signal)
        snprintf(self->cause, sizeof self->cause, "%s", strsignal(self->signal));
    else
        snprintf(self->cause, sizeof self->cause, "exited with status %d", WEXITSTATUS(status));
}

static void end_child(child *self)
{
    kill(self->pid, SIGKILL);
    reap(self, 0);
}

/* `passed` is the wall time for which we have watched it since the last look. */
static void look_at(child *self, double passed)
{
    char state = state_of(self->pid);
    if (state == 'S')
        self->vitals->seconds_asleep = self->vitals->seconds_asleep + passed;
    /* Ctrl-Z stops us as well, so one that stays stopped alone would be waited for in vain. */
    self->paused_for = state == 'T' ? self->paused_for + passed : 0;
    if (self->paused_for > 1)
        kill(self->pid, SIGCONT);
    self->stopping_for += stopped_by ? passed : 0;
    if (stopped_by)
        kill(self->pid, self->stopping_for < GRACE_SECONDS ? stopped_by : SIGKILL);
    if (lseek(fileno(self->log), 0, SEEK_END) > MOST_LOG_BYTES && ftruncate(fileno(self->log), 0))
        fail("cannot shorten a log: %s", strerror(errno));

    clockid_t clock;
    if (clock_getcpuclockid(self->pid, &clock) == 0)
        self->seconds = seconds_on(clock) + self->vitals->seconds_asleep;
    double limit = self->vitals->hang_limit;
    if (self->progress != self->vitals->progress || limit == 0) {
        self->progress = self->vitals->progress;
        self->progress_at = self->seconds;
    } else if (self->seconds - self->progress_at > limit) {
        end_child(self);
        if (self->state == CHILD_KILLED) {
            self->state = CHILD_HUNG;
            snprintf(self->cause, sizeof self->cause, "no progress in %g s", limit);
        }
    }
}

void watch_children(void)
{
    static double last_look;
    sigset_t endings = set_signals(true);
    sigtimedwait(&endings, NULL, &(struct timespec){.tv_nsec = (long)(TICK_SECONDS * 1e9)});
    double passed = wall_seconds() - last_look;
    bool is_due = passed >= TICK_SECONDS;
    last_look += is_due ? passed : 0;
    for (child *each = children; each; each = each->next) {
        if (each->state == CHILD_RUNNING)
            reap(each, WNOHANG);
        /* After a long gap we were paused ourselves, and cannot tell what it did meanwhile. */
        if (each->state == CHILD_RUNNING && is_due)
            look_at(each, passed < 2 * TICK_SECONDS ? passed : TICK_SECONDS);
    }
}

void child_wait(child *self)
{
    while (self->state == CHILD_RUNNING)
        watch_children();
}

void child_free(child *self)
{
    if (self->state == CHILD_RUNNING)
        end_child(self);
    child **link = &children;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    munmap(self->shared, self->shared_bytes);
    munmap(self->vitals, sizeof *self->vitals);
    fclose(self->log);
    free(self);
}

void set_hang_limit(double seconds)
{
    note_progress();
    if (own)
        own->hang_limit = seconds;
}

void note_progress(void)
{
    if (own)
        own->progress++;
}

static void *keep_probing(void *unused)
{
    for (uint64_t before = 0, progress = 0;; progress = own->progress) {
        double pause = own->hang_limit / PROBES_IN_LIMIT;
        usleep((useconds_t)(1e6 * (pause > 0 && pause < 1 ? pause : 1)));
        pthread_mutex_lock(&probing.lock);
        uint64_t now =
            probing.probe && own->progress == progress ? probing.probe(probing.context) : before;
        pthread_mutex_unlock(&probing.lock);
        if (now != before)
            note_progress();
        before = now;
    }
    return unused;
}

void probe_progress(uint64_t (*probe)(const void *context), const void *context)
{
    if (!own)
        return;
    pthread_mutex_lock(&probing.lock);
    probing.probe = probe;
    probing.context = context;
    pthread_mutex_unlock(&probing.lock);
    if (probing.has_thread)
        return;
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PROBE_STACK_BYTES);
    int error = pthread_create(&thread, &attributes, keep_probing, NULL);
    pthread_attr_destroy(&attributes);
    if (error)
        fail("cannot start a thread: %s", strerror(error));
    probing.has_thread = true;
}

double seconds_spent(void)
{
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID) + (own ? own->seconds_asleep : 0);
}
