#include "fuzz/check/bulk.h"

#include "fuzz/core/differential.h"
#include "fuzz/core/trial.h"
#include "ops/registry.h"

#include <stdlib.h>
#include <string.h>

/* Unless the kind draws the lengths, three batches in four are this short or shorter, since
 * kernels have other paths for those. */
enum { SHORT_BATCH = 64 };
/* The reference checks the oracle on one case in this many. */
enum { SAMPLE_PERIOD = 4096 };
/* A backend gets one batch in this many in the other forms of its call too. */
enum { FORMS_PERIOD = 5 };
/* Reading a clock costs as much as a short batch, so it is read once in this many. */
enum { CLOCK_PERIOD = 8 };

typedef struct run {
    gatherer room; /* first, so that its callback can find the rest */
    const target *test;
    const bulk_plan *plan;
    scene *scene;
    bool keeps_promises;
    implementation oracle;
    uint64_t sweep_batches, unsampled;
    double last_wall, last_spent;
} run;

static bool tests_candidate(void)
{
    return subject_at(0)->offers != NULL;
}

/* The backends share their source, so one is no judge of another. */
static implementation choose_oracle(const target *test)
{
    if (tests_candidate() && test->operation->on_engine)
        return open_backend("auto", 1);
    return test->walker ? *test->walker : reference;
}

static run start_run(const target *test, const bulk_plan *plan, scene *own,
                     void (*hand_on)(gatherer *))
{
    size_t length = test->kind->bulk_length, most = own->reached.most_cases;
    batch room = batch_new(test->operation, most && most < length ? most : length);
    return (run){{room, .hand_on = hand_on},
                 test,
                 plan,
                 own,
                 tests_candidate(),
                 choose_oracle(test),
                 .last_wall = wall_seconds(),
                 .last_spent = seconds_spent()};
}

static void end_run(run *self)
{
    batch_free(&self->room.cases);
    implementation_close(&self->oracle);
}

static size_t draw_length(const run *self, randomness *random)
{
    size_t most = self->room.cases.count;
    if (self->test->kind->draw_length && !tests_candidate())
        return self->test->kind->draw_length(random, most);
    if (draw_below(random, 4) == 0)
        return most - draw_below(random, (uint32_t)(most + 1) / 2);
    return 1 + draw_below(random, most < SHORT_BATCH ? (uint32_t)most : SHORT_BATCH);
}

/* It borrows the room's columns. */
static batch random_batch(run *self, uint64_t number)
{
    randomness random = random_start(self->plan->seed, self->test->name, number);
    batch cases = self->room.cases;
    cases.count = draw_length(self, &random);
    self->test->kind->generate(&random, &cases, self->keeps_promises);
    return cases;
}

static void compare(run *self, const batch *cases)
{
    const target *test = self->test;
    self->scene->is_in_batch = true;
    blame(&self->oracle);
    answer expected = ask(&self->oracle, cases, ORACLE_JUNK);
    self->unsampled += cases_counted(cases);
    /* A sum can only be confirmed whole, which is affordable for a short batch. */
    bool can_sample = test->operation->is_summed ? cases->count <= SHORT_BATCH : expected.count > 0;
    if (self->unsampled >= SAMPLE_PERIOD && can_sample) {
        confirm_oracle(cases, &expected, self->unsampled % expected.count);
        self->unsampled = 0;
    }
    for (const implementation *rules = NULL; (rules = next_subject(test, rules));) {
        answer actual = ask(rules, cases, SUBJECT_JUNK);
        expect_answer(test, rules, cases, &expected, &actual);
        answer_free(&actual);
        if (test->extras.try_other_forms && rules->engine &&
            self->scene->reached.batch % FORMS_PERIOD == 0)
            test->extras.try_other_forms(test, rules, cases, &expected);
    }
    for (const implementation *rules = NULL; (rules = next_subject(test, rules));)
        tally_of(rules)->cases += cases_counted(cases);
    answer_free(&expected);
    self->scene->is_in_batch = false;
    note_progress();
}

/* Returns how many cases it held. */
static uint64_t compare_random_batch(run *self, uint64_t number)
{
    const case_kind *kind = self->test->kind;
    if (!kind->explore) {
        batch cases = random_batch(self, number);
        compare(self, &cases);
        return cases_counted(&cases);
    }
    randomness random = random_start(self->plan->seed, self->test->name, number);
    self->scene->is_in_batch = kind->generate != NULL;
    uint64_t compared = kind->explore(self->test, &random, draw_length(self, &random));
    self->scene->is_in_batch = false;
    note_progress();
    return compared;
}

/* Whether `share` of the time has gone. Time for which the machine was paused does not count. */
static bool is_past(run *self, double share)
{
    const double longest_gap = 0.5;
    double wall = wall_seconds(), spent = seconds_spent();
    double passed = spent - self->last_spent, gap = wall - self->last_wall;
    if (self->plan->cases == 0 && gap < passed + longest_gap)
        passed = gap;
    self->last_wall = wall;
    self->last_spent = spent;
    return (self->scene->reached.seconds += passed) >= share * self->plan->seconds;
}

static void compare_swept(gatherer *room)
{
    run *self = (run *)room;
    bookmark *reached = &self->scene->reached;
    uint64_t number = self->sweep_batches++;
    if (room->is_done || number < reached->batch ||
        number % self->plan->part.count != self->plan->part.index)
        return;
    batch cases = room->cases;
    cases.count = room->held;
    reached->batch = number;
    compare(self, &cases);
    reached->swept[reached->sweep] += cases.count;
    room->is_done = is_past(self, 0.8); /* the rest is for random cases */
}

/* The sweep that the bookmark is in, or NULL. */
static const sweep *sweep_in_hand(const run *self)
{
    int index = self->scene->reached.sweep;
    const sweep *sweeps = self->test->kind->sweeps;
    return index < MAX_SWEEPS && sweeps[index].name ? &sweeps[index] : NULL;
}

static void gather_sweep(run *self)
{
    self->sweep_batches = self->room.held = 0;
    self->room.is_done = false;
    sweep_in_hand(self)->enumerate(&self->room, self->keeps_promises);
    self->room.hand_on(&self->room);
}

void run_bulk_stage(const target *test, const bulk_plan *plan, scene *own)
{
    run self = start_run(test, plan, own, compare_swept);
    bookmark *reached = &own->reached;
    for (; sweep_in_hand(&self); reached->sweep++, reached->batch = 0)
        if (plan->cases == 0 || sweep_in_hand(&self)->is_default)
            gather_sweep(&self);

    /* One child ends with a deeper search than the quick stage had time for. */
    double search_seconds = plan->cases == 0 && plan->part.index == 0 ? plan->seconds / 2 : 0;
    bool searches = test->kind->search && search_seconds > 2;
    reached->batch = reached->batch ? reached->batch : plan->part.index;
    for (uint64_t round = 1; plan->cases == 0 || reached->cases < plan->cases; round++) {
        reached->cases += compare_random_batch(&self, reached->batch);
        reached->batch += plan->part.count;
        if ((reached->most_cases || round % CLOCK_PERIOD == 0) &&
            is_past(&self, searches ? 0.5 : 1))
            break;
    }
    own->has_input = false;
    if (searches)
        test->kind->search(test, search_seconds);
    end_run(&self);
}

static double seconds_for(const run *self, const batch *cases)
{
    double before = seconds_spent();
    const implementation *rules = NULL;
    if (!self->test->operation->on_engine) /* then the reference is the user's code too */
        blame(rules = &reference);
    for (rules = rules ? rules : next_subject(self->test, NULL); rules;
         rules = next_subject(self->test, rules == &reference ? NULL : rules)) {
        answer ignored = ask(rules, cases, SUBJECT_JUNK);
        answer_free(&ignored);
    }
    return seconds_spent() - before;
}

void measure_pace(const target *test, uint64_t seed, scene *own)
{
    /* A batch may take a second. A fifth of that is enough to judge by, as are four short batches.
     */
    const double most_seconds = 1, enough_seconds = 0.2;
    bookmark *reached = &own->reached;
    double seconds = 0, timed = 0;
    /* The first call is not timed, since it may fill tables. */
    for (size_t length = 1; length <= SHORT_BATCH && seconds < enough_seconds; length *= 2) {
        *reached = (bookmark){.most_cases = length, .sweep = MAX_SWEEPS, .batch = length};
        run self = start_run(test, &(bulk_plan){.seed = seed}, own, NULL);
        batch cases = random_batch(&self, reached->batch);
        own->is_in_batch = true;
        double taken = seconds_for(&self, &cases);
        own->is_in_batch = false;
        seconds += length > 1 ? taken : 0;
        timed += length > 1 ? (double)cases_counted(&cases) : 0;
        end_run(&self);
    }
    double affordable = most_seconds * timed / seconds;
    *reached = (bookmark){.most_cases = timed > 0 && affordable < (double)test->kind->longest
                                            ? 1 + (size_t)affordable
                                            : 0};
}

static void put_on_scene(const run *self, const batch *cases)
{
    byte_string input = trial_encode(self->test->kind, cases);
    memcpy(self->scene->input, input.data, input.size);
    self->scene->input_size = input.size;
    self->scene->has_input = true;
    free(input.data);
}

static void keep_if_marked(gatherer *room)
{
    run *self = (run *)room;
    if (self->sweep_batches++ != self->scene->reached.batch)
        return;
    batch cases = room->cases;
    cases.count = room->held;
    put_on_scene(self, &cases);
    room->is_done = true;
}

void recover_input(const target *test, uint64_t seed, scene *left)
{
    run self = start_run(test, &(bulk_plan){.seed = seed}, left, keep_if_marked);
    if (sweep_in_hand(&self)) {
        gather_sweep(&self);
    } else {
        batch cases = random_batch(&self, left->reached.batch);
        put_on_scene(&self, &cases);
    }
    end_run(&self);
}
