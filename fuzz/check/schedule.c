#include "fuzz/check/schedule.h"

#include "fuzz/check/bulk.h"
#include "fuzz/check/quick.h"
#include "fuzz/check/text.h"
#include "ops/candidate/load.h"
#include "program/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* With no --time, the bulk stage may spend this many seconds of processor time in all, and this
 * many for each unit of a target's weight. Only slow code needs them. */
enum { BULK_SECONDS = 24, SECONDS_A_WEIGHT = 2, WRITTEN_WEIGHT = 3 };
/* Once every case has passed, random ones can only find a fault that depends on their order. */
enum { CASES_AFTER_ALL = 2000000 };
enum { MOST_KILLS = 3 };
enum { PACE = -2, QUICK = -1 };

/* One child's work. A target has one for its quick stage, then one for each thread. A candidate is
 * surveyed and its pace is measured first, apart, so that any state that it keeps starts afresh. */
typedef struct job {
    const checkup *run;
    outcome *outcome;
    int piece; /* of the bulk stage, or PACE or QUICK */
    bulk_plan plan;
    bookmark start;
    child *child; /* NULL unless it is running */
    bool is_done, has_hung;
    int kills;
} job;

typedef struct schedule {
    checkup *run;
    job *jobs;
    size_t count;
    char *options; /* that make the same cases again */
} schedule;

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its first argument */
#define EACH_JOB(each, self) \
    for (job *each = (self)->jobs; (each) < (self)->jobs + (self)->count; (each)++)
/* NOLINTEND(bugprone-macro-parentheses) */

static bool is_written(const outcome *self)
{
    return subject_at(0)->offers && !self->is_derived;
}

static bool takes_bulk_stage(const checkup *run, const outcome *self)
{
    return self->phase != SKIPPED && has_bulk_stage(self->test) && !run->chosen.has_input &&
           run->chosen.bulk_seconds != 0 && !run->chosen.only_surveys;
}

static double weight_of(const outcome *self)
{
    bool is_kernel = is_written(self) && self->test->operation->on_engine;
    return is_kernel ? WRITTEN_WEIGHT : self->test->kind->bulk_weight;
}

static bulk_plan plan_piece(const checkup *run, const outcome *self, int piece)
{
    const options *chosen = &run->chosen;
    double weights = 0;
    for (const outcome *each = run->outcomes; each < run->outcomes + run->count; each++)
        weights += takes_bulk_stage(run, each) ? weight_of(each) : 0;
    /* Shards may have different numbers of threads, and still share no batch. */
    uint64_t shards = chosen->shard.count, pieces = shards * (uint64_t)chosen->threads;
    bulk_plan plan = {chosen->seed,
                      {chosen->shard.index + shards * (uint64_t)piece, pieces},
                      .seconds = chosen->bulk_seconds * weight_of(self) / weights};
    if (chosen->bulk_seconds < 0) {
        uint64_t cases = self->test->extras.bulk_cases;
        cases = cases && !is_written(self) ? cases : self->test->kind->bulk_cases;
        double each_weight =
            BULK_SECONDS / weights < SECONDS_A_WEIGHT ? BULK_SECONDS / weights : SECONDS_A_WEIGHT;
        plan.cases = (cases + pieces - 1) / pieces;
        plan.seconds = each_weight * weight_of(self) / chosen->threads;
    }
    return plan;
}

/* Quick stages come first, since they find most faults. Derived operations come after the rest. */
static void plan_jobs(schedule *self, bool derived)
{
    checkup *run = self->run;
    for (outcome *each = run->outcomes; each < run->outcomes + run->count; each++) {
        if (each->is_derived != derived || each->phase == SKIPPED)
            continue;
        if (candidate_label() && has_bulk_stage(each->test) && !run->chosen.has_input)
            APPEND(self->jobs, self->count, ((job){run, each, .piece = PACE}));
        if (!run->chosen.only_surveys)
            APPEND(self->jobs, self->count, ((job){run, each, .piece = QUICK}));
        else if (!has_bulk_stage(each->test))
            each->phase = COMPLETED;
    }
    for (outcome *each = run->outcomes; each < run->outcomes + run->count; each++)
        for (int i = 0;
             each->is_derived == derived && takes_bulk_stage(run, each) && i < run->chosen.threads;
             i++)
            APPEND(self->jobs, self->count,
                   ((job){run, each, i, .plan = plan_piece(run, each, i)}));
}

static void run_chosen_input(const target *test, const options *chosen, const scene *own)
{
    run_input(test, chosen->input.data, chosen->input.size);
    uint64_t compared = 0;
    for (size_t i = 0; i < subject_count(); i++)
        compared += own->tallies[i].cases;
    if (compared == 0 && own->reached.rejected > 0 && !chosen->seen_log)
        fail("%s rejects this input, so nothing was compared", test->name);
}

static void look_over(const target *test, const options *chosen, scene *own)
{
    if (test->kind->survey)
        test->kind->survey(test);
    if (test->kind->generate)
        measure_pace(test, chosen->seed, own);
}

static void do_job(const void *context, scene *own)
{
    const job *self = context;
    const options *chosen = &self->run->chosen;
    const target *test = self->outcome->test;
    own->reached = self->start;
    own->reached.most_cases = self->outcome->most_cases;
    if (chosen->has_input)
        run_chosen_input(test, chosen, own);
    else if (self->piece == PACE)
        look_over(test, chosen, own);
    else if (self->piece == QUICK)
        run_quick_stage(test, chosen, own);
    else
        run_bulk_stage(test, &self->plan, own);
}

static isolation isolation_of(const job *self)
{
    const options *chosen = &self->run->chosen;
    return (isolation){chosen->time_limit, self->outcome->tallies,
                       .shows_output = chosen->has_input};
}

/* The pieces of the bulk stage run side by side, once the rest is done. */
static bool is_ready(const schedule *self, const job *waiting)
{
    for (const job *earlier = self->jobs; earlier < waiting; earlier++)
        if (earlier->outcome == waiting->outcome && earlier->piece < 0 && !earlier->is_done)
            return false;
    return !waiting->child && !waiting->is_done;
}

static void start_jobs(schedule *self)
{
    int running = 0;
    EACH_JOB (each, self)
        running += each->child != NULL;
    EACH_JOB (each, self) {
        if (running == self->run->chosen.threads || !is_ready(self, each))
            continue;
        each->child = start_isolated(isolation_of(each), do_job, each);
        running++;
    }
}

/* Counts the child's work. The job's next child, if it needs one, goes on from there. */
static void credit(job *self)
{
    const scene *left = self->child->shared;
    outcome *whole = self->outcome;
    for (size_t i = 0; i < subject_count(); i++) {
        whole->tallies[i].runs += left->tallies[i].runs;
        whole->tallies[i].cases += left->tallies[i].cases;
    }
    for (int i = 0; i < MAX_SWEEPS; i++)
        whole->swept[i] += left->reached.swept[i] - self->start.swept[i];
    whole->rejected += left->reached.rejected - self->start.rejected;
    if (*left->reached.remark)
        memcpy(whole->remark, left->reached.remark, sizeof whole->remark);
    whole->was_cut_short |= left->reached.was_cut_short;
    whole->most_cases = left->reached.most_cases;
    self->start = left->reached;
}

static void end_child(job *self)
{
    self->outcome->seconds += self->child->seconds;
    child_free(self->child);
    self->child = NULL;
}

static void abandon(schedule *self, outcome *whole)
{
    whole->phase = ABANDONED;
    EACH_JOB (each, self)
        each->is_done |= each->outcome == whole;
}

static void complete(schedule *self, job *done)
{
    outcome *whole = done->outcome;
    done->is_done = true;
    whole->ran_out_of_time |= done->start.cases < done->plan.cases;
    whole->phase = COMPLETED;
    EACH_JOB (each, self) {
        if (each->outcome != whole || each->is_done)
            continue;
        whole->phase = UNFINISHED;
        if (done->start.is_exhausted && each->plan.cases > 0)
            each->plan.cases = 1 + CASES_AFTER_ALL / each->plan.part.count;
    }
}

/* Whether another child of the target has reported this already. */
static bool is_known(const outcome *whole, const verdict *found)
{
    size_t subject = subject_index(found->backend);
    if (subject == subject_count())
        return false;
    const tally *kept = &whole->tallies[subject];
    return kept->is_dropped || (found->has_place && kept->known_places >> found->place & 1);
}

/* Has later children pass over this fault, and says whether that leaves them any work. */
static bool go_past(outcome *whole, const verdict *found)
{
    size_t subject = subject_index(found->backend);
    if (subject == subject_count() || !whole->test->is_differential)
        return false;
    if (found->has_place)
        whole->tallies[subject].known_places |= UINT64_C(1) << found->place;
    else
        whole->tallies[subject].is_dropped = true;
    for (size_t i = 0; i < subject_count(); i++)
        if (!whole->tallies[i].is_dropped && target_applies_to(whole->test, subject_at(i)))
            return true;
    return false;
}

static triage_rules rules_for(const schedule *self, const job *failed)
{
    const options *chosen = &self->run->chosen;
    return (triage_rules){isolation_of(failed), chosen->keeps_going, false,
                          failed->has_hung,     chosen->save,        self->options};
}

static void add_fault(schedule *self, outcome *whole, fault found)
{
    APPEND(whole->faults, whole->fault_count, found);
    tell_fault(self->run, whole);
}

static void take_failure(schedule *self, job *failed, scene *left)
{
    outcome *whole = failed->outcome;
    if (!is_known(whole, &left->verdict)) {
        if (left->is_in_batch)
            recover_input(whole->test, self->run->chosen.seed, left);
        triage_rules rules = rules_for(self, failed);
        fault found = triage(&rules, whole->test, failed->child);
        failed->has_hung = !found.report;
        if (!found.report) {
            clear_progress();
            fprintf(stderr, "%s seemed to hang, but no single input does. Running it again.\n",
                    whole->test->name);
            return;
        }
        add_fault(self, whole, found);
        if (!self->run->chosen.keeps_going || !go_past(whole, &left->verdict))
            abandon(self, whole);
    }
    credit(failed);
}

/* A fuzzer saw the input fail, after others. */
static void take_fuzzers_word(schedule *self, job *passed)
{
    const options *chosen = &self->run->chosen;
    finding found = {
        passed->outcome->test,
        {.kind = chosen->seen,
         .message = "the fuzzer saw a failure that its last input does not repeat alone"},
        chosen->input.data,
        chosen->input.size,
        .is_alone = true};
    found.verdict.backend = chosen->backend ? subject_at(0)->name : "";
    FILE *log = fopen(chosen->seen_log, "r");
    if (!log)
        fail("%s: %s", chosen->seen_log, strerror(errno));
    triage_rules rules = rules_for(self, passed);
    add_fault(self, passed->outcome, describe_finding(&rules, &found, log, NULL));
    fclose(log);
}

static void take_trouble(schedule *self, job *failed)
{
    clear_progress();
    tell_trouble(failed->outcome->test, failed->child);
    abandon(self, failed->outcome);
}

static void take_kill(schedule *self, job *killed)
{
    clear_progress();
    bool retries = ++killed->kills <= MOST_KILLS;
    fprintf(stderr, "flipdrop: the process that checked %s was killed (%s)%s\n",
            killed->outcome->test->name, killed->child->cause,
            retries ? "; starting it again" : " too often; is memory or processor time limited?");
    if (!retries)
        abandon(self, killed->outcome);
}

static void take_ending(schedule *self, job *ended)
{
    scene *left = scene_of(ended->child);
    if (left->verdict.kind == PASSED) {
        credit(ended);
        complete(self, ended);
        if (self->run->chosen.seen)
            take_fuzzers_word(self, ended);
    } else if (left->verdict.kind == KILLED) {
        take_kill(self, ended);
    } else if (left->verdict.kind == TROUBLED || left->verdict.backend == input_maker.name) {
        take_trouble(self, ended);
    } else {
        take_failure(self, ended, left);
    }
}

static void tend_jobs(schedule *self)
{
    EACH_JOB (each, self) {
        if (!each->child)
            continue;
        bool has_ended = each->child->state != CHILD_RUNNING;
        bool was_stopped = stop_signal() && (!has_ended || each->child->state == CHILD_KILLED);
        if (each->is_done || was_stopped)
            credit(each);
        else if (has_ended)
            take_ending(self, each);
        if (each->is_done || has_ended || was_stopped)
            end_child(each);
    }
}

static void show_jobs(const schedule *self, double seconds)
{
    uint64_t cases = 0;
    const char *name = "";
    for (size_t subject = 0; subject < subject_count(); subject++) {
        for (size_t i = 0; i < self->run->count; i++)
            cases += self->run->outcomes[i].tallies[subject].cases;
        EACH_JOB (each, self)
            if (each->child) {
                cases += ((const scene *)each->child->shared)->tallies[subject].cases;
                name = each->outcome->test->name;
            }
    }
    show_progress(seconds, cases, name);
}

static bool has_work(const schedule *self)
{
    EACH_JOB (each, self)
        if (each->child || (!each->is_done && !stop_signal()))
            return true;
    return false;
}

static void run_jobs(schedule *self, bool derived, double started)
{
    checkup *run = self->run;
    self->count = 0;
    plan_jobs(self, derived);
    for (outcome *untold = run->outcomes, *end = untold + run->count; has_work(self);) {
        if (!stop_signal())
            start_jobs(self);
        watch_children();
        tend_jobs(self);
        /* Passes are told in order. */
        for (; untold < end && (untold->is_derived != derived || untold->phase != UNFINISHED);
             untold++)
            if (untold->is_derived == derived)
                tell_outcome(run, untold);
        show_jobs(self, wall_seconds() - started);
    }
}

static char *spell_options(const options *chosen)
{
    char *text;
    FILE *out = text_stream(&text);
    fprintf(out, " --seed %" PRIu64 " --threads %d", chosen->seed, chosen->threads);
    if (chosen->bulk_seconds >= 0)
        fprintf(out, " --time %g", chosen->bulk_seconds);
    if (chosen->shard.count > 1)
        fprintf(out, " --shard %" PRIu64 "/%" PRIu64, chosen->shard.index, chosen->shard.count);
    if (chosen->has_own_corpus) {
        fputs(" --corpus ", out);
        print_shell_word(out, chosen->corpus);
    }
    close_text(out);
    return text;
}

/* Operations are derived from others of the same game, whose names are the same up to the dot. */
static bool has_failed_source(const checkup *self, const outcome *derived)
{
    const char *name = derived->test->name;
    for (const outcome *each = self->outcomes; each < self->outcomes + self->count; each++)
        if (each->fault_count > 0 && strncmp(each->test->name, name, strcspn(name, ".") + 1) == 0)
            return true;
    return false;
}

void run_checkup(checkup *self)
{
    schedule plan = {self, .options = spell_options(&self->chosen)};
    double started = wall_seconds();
    run_jobs(&plan, false, started);
    /* Unless they were asked for, derived operations would only show one fault several times. */
    for (outcome *each = self->outcomes; each < self->outcomes + self->count; each++)
        if (each->is_derived && self->chosen.pattern_count == 0 && has_failed_source(self, each)) {
            each->phase = SKIPPED;
            each->reason = "it is derived from functions that failed";
        }
    run_jobs(&plan, true, started);
    self->seconds = wall_seconds() - started;
    free(plan.jobs);
    free(plan.options);
}
