#include "fuzz/check/quick.h"

#include "fuzz/check/case_text.h"
#include "fuzz/core/trial.h"
#include "fuzz/registry.h"
#include "ops/candidate/load.h"
#include "ops/candidate/settings.h"
#include "program/files.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RAW_INPUTS = 150 };
/* The seconds that a candidate gets for each part of the stage. Only slow code needs them all. */
enum { PART_SECONDS = 10, SLOW_PART_SECONDS = 1 };

typedef struct stage {
    gatherer small_cases; /* first, so that its callback can find the rest */
    const target *test;
    bookmark *reached;
    uint64_t inputs; /* offered so far */
    double deadline; /* by seconds_spent(); 0 for none */
} stage;

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static void require_encoding(const char *corpus)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/ENCODING", corpus);
    if (access(path, F_OK) != 0)
        return;
    char *stated = read_file(path, &(size_t){0});
    if (strtol(stated, NULL, 10) != ENCODING_VERSION)
        fail("%s: this release reads encoding %d only", path, ENCODING_VERSION);
    free(stated);
}

/* Replayed as well as the shipped one, unless --corpus replaces both. NULL if there is none. */
static const char *project_corpus(const options *chosen)
{
    const char *folder = candidate_setting("corpus", 0);
    return chosen->has_own_corpus ? NULL : folder;
}

static void require_inputs(const options *chosen, const char *corpus, bool may_be_empty)
{
    struct dirent **entries;
    int count = scandir(corpus, &entries, is_visible, alphasort), folders = 0;
    if (count < 0)
        fail("%s: %s", corpus, strerror(errno));
    require_encoding(corpus);
    for (int i = 0; i < count; i++)
        folders += target_named(entries[i]->d_name) != NULL;
    if (folders == 0 && (count > 0 || !may_be_empty))
        fail("%s holds no target's folder, such as %s; a campaign keeps those in its corpus folder",
             corpus, target_at(0)->name);
    for (int i = 0; i < count; i++) {
        /* A pair that was renamed would lose its stored findings. One that is declared only in a
         * variant that cannot run here has not. */
        if (entries[i]->d_type == DT_DIR && !target_named(entries[i]->d_name) &&
            chosen->pattern_count == 0 && !candidate_setting("skipped", 0))
            fail("%s/%s would not be run, as no target has that name; rename or remove it", corpus,
                 entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
}

static bool has_folder(const char *corpus, const target *test)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", corpus, test->name);
    return access(path, F_OK) == 0;
}

void require_corpus(const checkup *run)
{
    const options *chosen = &run->chosen;
    require_inputs(chosen, chosen->corpus, false);
    bool serves = !chosen->has_own_corpus;
    for (size_t i = 0; i < run->count; i++)
        serves |=
            run->outcomes[i].phase != SKIPPED && has_folder(chosen->corpus, run->outcomes[i].test);
    if (!serves)
        fail("%s holds no folder for the chosen targets, so none of it would be replayed",
             chosen->corpus);
    if (project_corpus(chosen))
        require_inputs(chosen, project_corpus(chosen), true);
}

static void start_part(stage *self, bool is_limited)
{
    int seconds = self->reached->most_cases ? SLOW_PART_SECONDS : PART_SECONDS;
    self->deadline = is_limited && candidate_label() ? seconds_spent() + seconds : 0;
}

static bool has_time(const stage *self)
{
    bool has = self->deadline == 0 || seconds_spent() < self->deadline;
    self->reached->was_cut_short |= !has;
    return has;
}

/* Slow code is spared the copies that fill a batch, and then any cases that are still too many. */
static void run_cut_down(const stage *self, const uint8_t *data, size_t size)
{
    size_t most = self->reached->most_cases;
    trial whole = trial_decode(self->test, data, size);
    const batch *cases = whole.origins ? &whole.distinct : &whole.input;
    if (cases_counted(&whole.input) <= most ||
        (self->test->kind->has_no_batch_form && cases->count <= most)) {
        run_input(self->test, data, size);
    } else {
        batch fewer = batch_slice(cases, 0, cases->count < most ? cases->count : most);
        if (cases_counted(&fewer) > most) /* by the values that they draw */
            fewer.options[EACH] = most / fewer.count;
        byte_string input = trial_encode(self->test->kind, &fewer);
        self->reached->was_cut_short = true;
        run_input(self->test, input.data, input.size);
        free(input.data);
        batch_free(&fewer);
    }
    trial_free(&whole);
}

/* Frees the input. */
static void offer_input(stage *self, byte_string input)
{
    if (self->inputs++ >= self->reached->inputs && has_time(self)) {
        if (self->reached->most_cases && self->deadline)
            run_cut_down(self, input.data, input.size);
        else
            run_input(self->test, input.data, input.size);
        self->reached->inputs = self->inputs;
    }
    free(input.data);
}

static void run_corpus(stage *self, const char *corpus)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", corpus, self->test->name);
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_visible, alphasort);
    if (count < 0 && errno != ENOENT)
        fail("%s: %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        snprintf(path, sizeof path, "%s/%s/%s", corpus, self->test->name, entries[i]->d_name);
        byte_string input = {0};
        input.data = (uint8_t *)read_file(path, &input.size);
        if (input.size > MAX_INPUT_BYTES)
            fail("%s: an input may be at most %d bytes long", path, MAX_INPUT_BYTES);
        if (is_named_as_text(path))
            decode_case_text(self->test, path, &input);
        offer_input(self, input);
        free(entries[i]);
    }
    free(entries);
}

static void run_gathered(gatherer *gathered)
{
    stage *self = (stage *)gathered;
    batch cases = batch_slice(&gathered->cases, 0, gathered->held);
    offer_input(self, trial_encode(self->test->kind, &cases));
    batch_free(&cases);
}

static void run_small_cases(stage *self)
{
    enum { BATCH_CASES = 1031 }; /* odd, so that every batch has a tail */
    if (self->test->kind && self->test->kind->try_small_cases)
        self->test->kind->try_small_cases(self->test, self->deadline - seconds_spent());
    if (!self->test->kind || !self->test->kind->exhaust)
        return;
    self->small_cases =
        (gatherer){batch_new(self->test->operation, BATCH_CASES), .hand_on = run_gathered};
    self->test->kind->exhaust(&self->small_cases);
    run_gathered(&self->small_cases);
    batch_free(&self->small_cases.cases);
}

/* Every form of a kernel gets whole batches, and the tails of longer ones. */
static void run_ladder(stage *self, uint64_t seed)
{
    static const size_t lengths[] = {1,   2,   3,   4,   5,   7,   8,   9,   15,  16,  17,
                                     31,  32,  33,  63,  64,  65,  100, 127, 128, 129, 200,
                                     255, 256, 257, 400, 511, 512, 513, 515, 520, 560};
    const case_kind *kind = self->test->kind;
    for (size_t i = 0; kind && kind->draw_length && !candidate_label() && i < LENGTH(lengths);
         i++) {
        randomness random = random_start(seed, "ladder", i);
        batch cases = batch_new(self->test->operation, lengths[i]);
        kind->generate(&random, &cases, false);
        offer_input(self, trial_encode(kind, &cases));
        batch_free(&cases);
    }
}

static byte_string draw_bytes(byte_source *random)
{
    byte_string input = {0};
    for (int size = take_byte(random); size > 0; size--)
        put_number(&input, take_byte(random), 1);
    return input;
}

static void run_random(stage *self, uint64_t seed)
{
    const case_kind *kind = self->test->kind;
    byte_source random = source_of_seed(seed);
    int count = kind ? kind->random_inputs : RAW_INPUTS;
    /* The last batch is long enough to be shared among threads. */
    for (int i = 1; i <= count; i++)
        offer_input(self, kind ? trial_draw(kind, &random, i == count) : draw_bytes(&random));
}

static void run_known_answers(stage *self)
{
    const target *test = self->test;
    if (!test->extras.try_known_answer)
        return;
    blame(&reference);
    const implementation *subject = NULL;
    do {
        start_part(self, subject != NULL);
        for (size_t i = 0;
             has_time(self) &&
             test->extras.try_known_answer(subject ? subject : &reference, test->operation, i);
             i++)
            note_progress();
    } while ((subject = next_subject(test, subject)));
}

void run_quick_stage(const target *test, const options *chosen, scene *own)
{
    stage self = {.test = test, .reached = &own->reached};
    start_part(&self, false); /* the user's own findings are all replayed whole */
    if (project_corpus(chosen))
        run_corpus(&self, project_corpus(chosen));
    start_part(&self, !chosen->has_own_corpus);
    run_corpus(&self, chosen->corpus);
    start_part(&self, true);
    run_small_cases(&self);
    start_part(&self, true);
    run_ladder(&self, chosen->seed);
    run_random(&self, chosen->seed);
    run_known_answers(&self);
    if (test->kind && test->kind->search)
        test->kind->search(test, chosen->bulk_seconds < 0 ? SEARCH_SECONDS : 1);
}
