#include "fuzz/core/trial.h"

#include "fuzz/core/batches.h"
#include "fuzz/othello/cases.h"
#include "fuzz/othello/settings.h"
#include "program/program.h"

#include <stdlib.h>

enum { SHORT_BATCH = 144, SEAM_BATCH = 216, ANY_BATCH = 248, EXACT_BATCH = 255 };
enum { BLANKS, REPEATS, FILLER_CODES = 8 };
enum { HEADER_BYTES = 13, LEAST_CASE_BYTES = 9 };

/* Batches are long enough to be split among threads. Filler is varied as far as the
 * reference's speed allows. */
static const struct {
    size_t longest, fillers;
} limits[] = {
    [INPUT_POSITIONS] = {70000, 16},  [INPUT_MOVES] = {70000, 16},    [INPUT_GAMES] = {4200, 4},
    [INPUT_PLAYED_GAMES] = {4200, 4}, [INPUT_SEED] = {4200, 0},       [INPUT_TREES] = {2100, 4},
    [INPUT_VALID_BOARDS] = {4200, 4}, [INPUT_ANY_BOARDS] = {4200, 4},
};

typedef struct layout {
    size_t length, lane;
    bool at_end;
    int filler;
    uint64_t seed;
} layout;

static size_t length_of(int code, size_t number, size_t longest)
{
    static const size_t seams[8] = {64, 64, 64, 64, 128, 256, 256, 512};
    if (code < SHORT_BATCH)
        return 0;
    if (code < SEAM_BATCH)
        return number % 36;
    if (code < ANY_BATCH)
        return seams[code % 8] - 1 + number % 3;
    return number % (code < EXACT_BATCH ? 1100 : longest + 1);
}

static layout take_layout(byte_source *in, size_t longest)
{
    layout plan;
    int code = take_byte(in);
    plan.length = length_of(code, take_number(in, 3), longest);
    plan.at_end = take_byte(in) % 2;
    plan.lane = take_number(in, 3);
    plan.filler = take_byte(in);
    plan.seed = take_number(in, 4);
    return plan;
}

static void take_case(byte_source *in, batch *cases, size_t index, bool first)
{
    int size = cases->operation->size;
    if (cases->mover) {
        sides previous = first ? opening_position(size) : position_at(cases, index - 1);
        set_position(cases, index, take_position(in, size, previous));
    }
    if (cases->mover && cases->squares)
        cases->squares[index] = take_move(in, size, position_at(cases, index));
    if (cases->games)
        take_game(in, size, &cases->games[index]);
    if (cases->results)
        oracle_replay(size, &cases->games[index], &cases->results[index], 1);
    if (cases->boards)
        take_board(in, cases, index);
}

static void put_case(byte_string *out, const batch *cases, size_t index)
{
    if (cases->mover)
        put_position(out, position_at(cases, index));
    if (cases->squares)
        put_move(out, cases->squares[index]);
    if (cases->games)
        put_game(out, &cases->games[index]);
    if (cases->boards)
        put_board(out, cases, index);
}

void make_blank(batch *cases, size_t index)
{
    byte_source zeros = source_of_bytes(NULL, 0);
    take_case(&zeros, cases, index, true);
}

/* Adds the filler to `cases`, and returns how many cases that is. */
static size_t add_filler(batch *cases, size_t count, const layout *plan, byte_source *random)
{
    int kind = plan->filler % FILLER_CODES;
    if (kind == REPEATS && count > 0)
        return 0;
    if (kind == BLANKS) {
        make_blank(cases, count);
        return 1;
    }
    size_t added =
        1 + (size_t)plan->filler / FILLER_CODES % limits[cases->operation->input].fillers;
    for (size_t i = count; i < count + added; i++)
        take_case(random, cases, i, i == 0);
    return added;
}

static void take_cases(trial *self, const operation *op, byte_source *in, const layout *plan)
{
    size_t longest = limits[op->input].longest, count = 0;
    size_t most = in->left / LEAST_CASE_BYTES + 1;
    batch room = batch_new(op, (most < longest ? most : longest) + limits[op->input].fillers);
    for (; in->left > 0 && count < longest; count++)
        take_case(in, &room, count, count == 0);

    size_t length = plan->length > count ? plan->length : count;
    byte_source random = source_of_seed(plan->seed);
    size_t fillers = length > count ? add_filler(&room, count, plan, &random) : 0;
    self->distinct = batch_slice(&room, 0, count + fillers);
    batch_free(&room);

    self->explicit_count = count;
    self->lane = plan->at_end ? length - count : plan->lane % (length - count + 1);
    self->input = batch_new(op, length);
    self->origins = allocate(length + 1, sizeof *self->origins);
    for (size_t i = 0; i < length; i++) {
        if (i >= self->lane && i < self->lane + count)
            self->origins[i] = i - self->lane;
        else if (fillers > 0)
            self->origins[i] = count + take_byte(&random) % fillers;
        else if (count > 0)
            self->origins[i] = i % count;
        copy_case(&self->input, i, &self->distinct, self->origins[i]);
    }
}

trial trial_decode(const operation *op, const uint8_t *data, size_t size)
{
    byte_source in = source_of_bytes(data, size);
    layout plan = take_layout(&in, limits[op->input].longest);
    settings chosen = take_settings(&in, op);
    trial self = {0};
    if (op->input == INPUT_SEED) {
        self.input = batch_new(op, size > 0 && data[0] >= SHORT_BATCH ? plan.length : 1);
        self.distinct = batch_new(op, 0);
    } else {
        take_cases(&self, op, &in, &plan);
    }
    apply_settings(&chosen, &self.input, &self.distinct);
    return self;
}

void trial_free(trial *self)
{
    batch_free(&self->input);
    batch_free(&self->distinct);
    free(self->origins);
}

/* Narrows [*start, *end) to the cases that filler cannot stand for, and names that filler. */
static int leave_out_filler(const batch *input, size_t *start, size_t *end)
{
    size_t alike = 0;
    while (alike < input->count && same_case(input, alike, input, 0))
        alike++;
    if (alike == input->count) {
        *end = alike > 0;
        return REPEATS;
    }
    batch blank = batch_new(input->operation, 1);
    make_blank(&blank, 0);
    while (same_case(input, *start, &blank, 0))
        ++*start;
    while (same_case(input, *end - 1, &blank, 0))
        --*end;
    batch_free(&blank);
    return BLANKS;
}

byte_string trial_encode(const batch *input)
{
    bool has_cases = input->operation->input != INPUT_SEED;
    size_t start = 0, end = has_cases ? input->count : 0;
    int filler = has_cases ? leave_out_filler(input, &start, &end) : BLANKS;
    byte_string out = {0};
    put_number(&out, EXACT_BATCH, 1);
    put_number(&out, input->count, 3);
    put_number(&out, false, 1);
    put_number(&out, start, 3);
    put_number(&out, (uint64_t)filler, 1);
    put_number(&out, 0, 4);
    put_settings(&out, input);
    size_t needed = 1;
    for (size_t i = start; i < end; i++) {
        needed = out.size + 1;
        put_case(&out, input, i);
    }
    trim_zeros(&out, needed);
    return out;
}

byte_string trial_draw(const operation *op, byte_source *random, bool longest)
{
    byte_string out = {0};
    if (longest) {
        put_number(&out, EXACT_BATCH, 1);
        put_number(&out, limits[op->input].longest - take_byte(random), 3);
    }
    for (size_t size = 2 * HEADER_BYTES + take_byte(random); out.size < size;)
        put_number(&out, take_byte(random), 1);
    return out;
}
