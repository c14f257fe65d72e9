/* Runs the sides of a pair on the same cases, and compares what they show. */
#include "fuzz/core/differential.h"
#include "fuzz/core/features.h"
#include "fuzz/core/isolation.h"
#include "fuzz/core/shown.h"
#include "fuzz/pairs/hooks.h"
#include "ops/candidate/values.h"
#include "ops/pairs/random_draws.h"

#include <stdlib.h>
#include <string.h>

/* Each side runs a round of cases at a time, which is short enough for the cache. A batch ends
 * early at so many draws, so that a finding can hold it. */
enum { ROUND_CASES = 128, ROUND_BYTES = 1 << 15, BATCH_DRAWS = 1 << 16 };

typedef struct side {
    const implementation *rules;
    const flipdrop_line *line;
    values inputs, outputs;
    view seen;
} side;

struct rig {
    const flipdrop_line *line; /* the reference's */
    side *sides;               /* the reference, and then the subjects */
    size_t side_count;
    /* The round in hand. */
    values inputs;
    drawn_case cases[ROUND_CASES];
    size_t count, first; /* `first` is the number of its first case in the batch */
    size_t draws;        /* that those cases have */
    bool leaves_input;   /* each round is put on the scene, as a batch of its own */
};

static void add_side(rig *self, const implementation *rules, const operation *op)
{
    const flipdrop_line *line = line_of(rules, op);
    size_t room = self->inputs.count;
    APPEND(self->sides, self->side_count,
           ((side){rules, line, values_new(&line->pair->input, room, 0),
                   .outputs = values_new(&line->pair->output, room, 0)}));
}

static rig *rig_new(const target *test, size_t room)
{
    rig *self = allocate(1, sizeof *self);
    self->line = first_line(test->operation);
    self->inputs = values_new(&self->line->pair->input, room, 0);
    add_side(self, &reference, test->operation);
    for (const implementation *rules = NULL; (rules = next_subject(test, rules));)
        add_side(self, rules, test->operation);
    return self;
}

void rig_free(rig *self)
{
    for (side *each = self->sides; each < self->sides + self->side_count; each++) {
        values_free(&each->inputs);
        values_free(&each->outputs);
        view_free(&each->seen);
    }
    values_free(&self->inputs);
    free(self->sides);
    free(self);
}

static bool draw_again(const flipdrop_line *line, drawn_case drawn, void *input)
{
    replayer again = replayer_of(drawn);
    blame(&input_maker);
    return draws_alike(drawn, run_drawer(&again.drawer, line, input, NULL));
}

static bool answer_over(uint8_t junk, const flipdrop_line *line, drawn_case drawn, view *seen)
{
    values input = values_new(&line->pair->input, 1, 0);
    values output = values_new(&line->pair->output, 1, junk);
    bool is_alike = draw_again(line, drawn, input.bytes);
    blame(&reference);
    if (is_alike) {
        line->pair->naive(input.bytes, output.bytes, 1);
        view_take(seen, line->pair->show, output.bytes);
    }
    values_free(&input);
    values_free(&output);
    return is_alike;
}

bool show_naive_answer(const flipdrop_line *line, drawn_case drawn, view *seen)
{
    return answer_over(ORACLE_JUNK, line, drawn, seen);
}

static _Noreturn void refuse_unrepeatable_draws(const flipdrop_line *line)
{
    REFUSE(line, "its draw function is not repeatable: %s",
           "given the same values, it asked for other draws");
}

void require_repeatable(const flipdrop_line *line, drawn_case drawn, const view *seen)
{
    view again = {0};
    if (!show_naive_answer(line, drawn, &again))
        refuse_unrepeatable_draws(line);
    if (shows_otherwise(seen, &again))
        REFUSE(line, "%s gave two answers to one case, so %s is not repeatable", line->naive_name,
               is_plain(line) ? "it" : "it or the draw function");
    view_free(&again);
}

static _Noreturn void report_other_draws(const rig *self, const side *other, size_t index)
{
    if (!show_naive_answer(self->line, self->cases[index], &self->sides->seen))
        refuse_unrepeatable_draws(self->line);
    if (!judge_variant())
        REFUSE(other->line, "its draws differ from those at %s:%d; lines with one name must agree",
               self->line->file, self->line->line);
    blame(other->rules);
    blame_case(self->first + index);
    diverge("not comparable", "its draws are not those of the base revision");
}

/* Another line may have other types, so it draws its own inputs. Arguments are passed by value. */
static const values *inputs_for(const rig *self, side *next)
{
    const flipdrop_pair *own = next->line->pair, *first = self->line->pair;
    if (is_plain(next->line) && is_plain(self->line)) {
        if (memcmp(own->kinds, first->kinds, sizeof own->kinds) != 0)
            report_other_draws(self, next, 0);
        return &self->inputs;
    }
    if (own == first) {
        values_assign(&next->inputs, &self->inputs, self->count);
        return &next->inputs;
    }
    values_reset(&next->inputs, 0, self->count, 0);
    for (size_t i = 0; i < self->count; i++)
        if (!draw_again(next->line, self->cases[i], value_at(&next->inputs, i)))
            report_other_draws(self, next, i);
    return &next->inputs;
}

static void run_side(const rig *self, side *next)
{
    const values *inputs = inputs_for(self, next);
    bool is_naive = next == self->sides;
    blame(next->rules);
    blame_case(self->first);
    if (!is_plain(next->line))
        values_reset(&next->outputs, 0, self->count, is_naive ? ORACLE_JUNK : SUBJECT_JUNK);
    const flipdrop_pair *pair = next->line->pair;
    (is_naive ? pair->naive : pair->fast)(inputs->bytes, next->outputs.bytes, self->count);
}

static void show_output(const rig *self, side *next, size_t index)
{
    blame_function(next->rules, "the show function", "");
    view_take(&next->seen, next->line->pair->show, value_at(&next->outputs, index));
    expect_sound(&next->seen, next == self->sides ? self->line : NULL, "");
}

/* The first argument that is a square, or -1. */
static int square_of(drawn_case drawn)
{
    for (uint32_t i = 0; i < drawn.count; i++)
        if (drawn.draws[i].form == FLIPDROP_SQUARE_)
            return (int)drawn.draws[i].value;
    return -1;
}

static void compare_case(const rig *self, size_t index)
{
    side *naive = self->sides;
    blame_case(self->first + index);
    show_output(self, naive, index);
    for (side *fast = naive + 1; fast < self->sides + self->side_count; fast++) {
        show_output(self, fast, index);
        if (!shows_otherwise(&naive->seen, &fast->seen))
            continue;
        int place = square_of(self->cases[index]);
        if (place >= 0 && tally_of(fast->rules)->known_places >> place & 1)
            continue;
        require_repeatable(self->line, self->cases[index], &naive->seen);
        view over_other_junk = {0};
        answer_over(SUBJECT_JUNK, self->line, self->cases[index], &over_other_junk);
        if (shows_otherwise(&naive->seen, &over_other_junk))
            report_difference(&naive->seen, &over_other_junk, false,
                              ", since the naive function leaves it unwritten");
        blame(fast->rules);
        blame_place(place);
        if (is_plain(self->line) && is_plain(fast->line))
            report_result(self->line, *(uint64_t *)value_at(&naive->outputs, index),
                          *(uint64_t *)value_at(&fast->outputs, index));
        report_difference(&naive->seen, &fast->seen, false, "");
    }
}

/* FLIPDROP_PAIR shows all of its output, so equal bytes need no showing. */
static bool has_equal_results(const rig *self)
{
    bool are_equal = is_plain(self->line);
    for (size_t i = 1; are_equal && i < self->side_count; i++)
        are_equal = is_plain(self->sides[i].line) &&
                    memcmp(self->sides[0].outputs.bytes, self->sides[i].outputs.bytes,
                           self->count * sizeof(uint64_t)) == 0;
    return are_equal;
}

static void compare_round(rig *self)
{
    for (size_t i = 0; self->count > 0 && i < self->side_count; i++)
        run_side(self, &self->sides[i]);
    if (!has_equal_results(self))
        for (size_t i = 0; i < self->count; i++)
            compare_case(self, i);
    note_progress();
}

static void credit_subjects(const rig *self, uint64_t runs, uint64_t cases)
{
    for (size_t i = 1; i < self->side_count; i++) {
        tally_of(self->sides[i].rules)->runs += runs;
        tally_of(self->sides[i].rules)->cases += cases;
    }
}

/* One case a round, so that a crash names its case and a sanitizer sees any overrun. */
void compare_trial(const target *test, const uint8_t *data, size_t size)
{
    enum { REWARDED_CASES = 8 };
    trial given = trial_decode(test, data, size);
    note_trial(test->kind, &given, NULL);
    rig *self = rig_new(test, 1);
    self->count = 1;
    for (; self->first < given.input.count; self->first++) {
        *self->cases = DRAWN(&given.input)[self->first];
        if (self->cases->is_rejected)
            continue;
        values_reset(&self->inputs, 0, 1, 0);
        if (!draw_again(self->line, *self->cases, self->inputs.bytes))
            refuse_unrepeatable_draws(self->line);
        compare_round(self);
        if (is_fuzzing() && self->first - given.lane < REWARDED_CASES) {
            show_output(self, self->sides, 0);
            reward_output(&self->sides->seen);
        }
    }
    size_t rejected = 0;
    for (size_t i = 0; i < given.distinct.count; i++)
        rejected += DRAWN(&given.distinct)[i].is_rejected;
    scene_in_hand()->reached.rejected += rejected;
    credit_subjects(self, 1, given.distinct.count - rejected);
    rig_free(self);
    trial_free(&given);
}

rig *rig_for_rounds(const target *test, bool leaves_input)
{
    const flipdrop_pair *pair = first_line(test->operation)->pair;
    size_t length = ROUND_BYTES / (pair->input.size + pair->output.size + 1);
    size_t slow_length = scene_in_hand()->reached.most_cases;
    length = slow_length > 0 && slow_length < length ? slow_length : length;
    rig *self = rig_new(test, length < 1 ? 1 : length < ROUND_CASES ? length : ROUND_CASES);
    self->leaves_input = leaves_input;
    return self;
}

void finish_round(rig *self)
{
    if (self->leaves_input) {
        byte_string input = encode_cases(self->cases, self->count);
        leave_input(input.data, input.size);
        free(input.data);
    }
    compare_round(self);
    credit_subjects(self, 0, self->count);
    scene_in_hand()->has_input = false;
    blame(&input_maker);
    values_reset(&self->inputs, 0, self->count, 0);
    self->first += self->leaves_input ? 0 : self->count;
    self->count = self->draws = 0;
}

drawn_case add_case(rig *self, drawer *chooser)
{
    static draw room[BATCH_DRAWS + FLIPDROP_MAX_DRAWS];
    drawn_case drawn =
        run_drawer(chooser, self->line, value_at(&self->inputs, self->count), room + self->draws);
    if (drawn.is_rejected) {
        scene_in_hand()->reached.rejected++;
        values_reset(&self->inputs, self->count, 1, 0);
        return drawn;
    }
    self->cases[self->count++] = drawn;
    self->draws += drawn.count;
    if (self->count == self->inputs.count || self->draws >= BATCH_DRAWS)
        finish_round(self);
    return drawn;
}

uint64_t compare_random_cases(const target *test, randomness *random, size_t length)
{
    static rig *self; /* a process runs the bulk stage of one target only */
    self = self ? self : rig_for_rounds(test, false);
    self->first = 0;
    random_drawer chooser;
    start_random_drawer(&chooser, *random);
    blame(&input_maker);
    for (size_t tried = 0, draws = 0; tried < length && draws < BATCH_DRAWS; tried++)
        draws += add_case(self, next_random_case(&chooser)).count;
    finish_round(self);
    return self->first;
}

void generate_cases(randomness *random, batch *cases, UNUSED bool keeps_promises)
{
    random_drawer chooser;
    start_random_drawer(&chooser, *random);
    blame(&input_maker);
    size_t kept = 0;
    for (size_t tried = 0, draws = 0; tried < cases->count && draws < BATCH_DRAWS; tried++) {
        draw_case(next_random_case(&chooser), cases, kept);
        draws += DRAWN(cases)[kept].count;
        kept += !DRAWN(cases)[kept].is_rejected;
    }
    cases->count = kept;
}
