#include "fuzz/core/trial.h"

#include "program/program.h"

#include <stdlib.h>

/* The first length code of each way to choose a batch's length. */
enum { SHORT_BATCH = 144, SEAM_BATCH = 216, ANY_BATCH = 248, EXACT_BATCH = 255 };
enum { BLANKS, REPEATS, FILLER_CODES = 8 };

typedef struct layout {
    int code;
    size_t length, lane;
    bool at_end;
    int filler;
    uint64_t seed;
} layout;

static size_t length_of(int code, size_t number, size_t longest)
{
    /* The lane counts of the sliced kernels. Short batches and any batches end a little past
     * the widest vector of words, and past two of the widest slices. */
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
    layout plan = {.code = take_byte(in)};
    plan.length = length_of(plan.code, take_number(in, 3), longest);
    plan.at_end = take_byte(in) % 2;
    plan.lane = take_number(in, 3);
    plan.filler = take_byte(in);
    plan.seed = take_number(in, 4);
    return plan;
}

void make_blank(const case_kind *kind, batch *cases, size_t index)
{
    byte_source zeros = source_of_bytes(NULL, 0);
    kind->take_case(&zeros, cases, index);
}

/* Adds the filler after the first `count` cases, and returns how many cases that is. */
static size_t add_filler(const case_kind *kind, batch *cases, size_t count, int code,
                         byte_source *random)
{
    if (code % FILLER_CODES == REPEATS && count > 0)
        return 0;
    if (code % FILLER_CODES == BLANKS) {
        make_blank(kind, cases, count);
        return 1;
    }
    size_t added = 1 + (size_t)code / FILLER_CODES % kind->fillers;
    for (size_t i = count; i < count + added; i++)
        kind->take_case(random, cases, i);
    return added;
}

/* Fills in all but `input`, and returns the length that it is to have. */
static size_t take_cases(trial *self, const target *test, byte_source *in, const layout *plan)
{
    const case_kind *kind = test->kind;
    size_t count = 0;
    batch room = batch_new(test->operation, 2 * kind->fillers);
    for (; in->left > 0 && count < kind->longest; count++) {
        if (count + kind->fillers == room.count)
            batch_resize(&room, 2 * room.count);
        kind->take_case(in, &room, count);
    }

    size_t length = plan->length > count ? plan->length : count;
    byte_source random = source_of_seed(plan->seed);
    size_t fillers = length > count ? add_filler(kind, &room, count, plan->filler, &random) : 0;
    batch_resize(&room, count + fillers);
    self->distinct = room;
    self->explicit_count = count;
    self->lane = plan->at_end ? length - count : plan->lane % (length - count + 1);
    self->origins = allocate(length, sizeof *self->origins);
    for (size_t i = 0; i < length; i++) {
        if (i >= self->lane && i < self->lane + count)
            self->origins[i] = i - self->lane;
        else if (fillers > 0)
            self->origins[i] = count + take_byte(&random) % fillers;
        else if (count > 0)
            self->origins[i] = i % count;
    }
    return length;
}

trial trial_decode(const target *test, const uint8_t *data, size_t size)
{
    const case_kind *kind = test->kind;
    byte_source in = source_of_bytes(data, size);
    layout plan = take_layout(&in, kind->longest);
    /* The settings come first, but may depend on the cases. */
    byte_source settings = in;
    for (size_t i = 0; i < kind->settings_bytes; i++)
        take_byte(&in);

    trial self = {0};
    size_t length = plan.code >= SHORT_BATCH ? plan.length : 1;
    if (kind->take_case)
        length = take_cases(&self, test, &in, &plan);
    else
        self.distinct = batch_new(test->operation, 0);
    if (kind->take_settings)
        kind->take_settings(&settings, &self.distinct, length);
    self.input = batch_gather(&self.distinct, self.origins, length);
    return self;
}

bool make_promised(const case_kind *kind, batch *cases, size_t index)
{
    if (kind->keep_promises)
        kind->keep_promises(cases, index);
    return kind->input->is_promised(cases, index);
}

void trial_keep_promises(const case_kind *kind, trial *whole)
{
    const size_t left_out = SIZE_MAX;
    trial self = {.distinct = batch_like(&whole->distinct, whole->distinct.count),
                  .origins = allocate(whole->input.count, sizeof *self.origins)};
    size_t *places = allocate(whole->distinct.count, sizeof *places), kept = 0, length = 0;
    for (size_t i = 0; i < whole->distinct.count; i++) {
        copy_case(&self.distinct, kept, &whole->distinct, i);
        places[i] = make_promised(kind, &self.distinct, kept) ? kept++ : left_out;
    }
    batch_resize(&self.distinct, kept);
    for (size_t i = 0; i < whole->input.count; i++) {
        size_t *place = &places[whole->origins[i]];
        if (*place != left_out)
            self.origins[length++] = *place;
        if (kind->has_no_batch_form)
            *place = left_out;
    }
    free(places);
    self.input = batch_gather(&self.distinct, self.origins, length);
    trial_free(whole);
    *whole = self;
}

void trial_free(trial *self)
{
    batch_free(&self->input);
    batch_free(&self->distinct);
    free(self->origins);
}

/* Narrows [*start, *end) to the cases that filler cannot stand for, and names that filler. */
static int leave_out_filler(const case_kind *kind, const batch *input, size_t *start, size_t *end)
{
    size_t alike = 0;
    while (alike < input->count && same_case(input, alike, input, 0))
        alike++;
    if (alike == input->count) {
        *end = alike > 0;
        return REPEATS;
    }
    batch blank = batch_new(input->operation, 1);
    make_blank(kind, &blank, 0);
    while (same_case(input, *start, &blank, 0))
        ++*start;
    while (same_case(input, *end - 1, &blank, 0))
        --*end;
    batch_free(&blank);
    return BLANKS;
}

byte_string trial_encode(const case_kind *kind, const batch *input)
{
    size_t start = 0, end = kind->take_case ? input->count : 0;
    int filler = kind->take_case ? leave_out_filler(kind, input, &start, &end) : BLANKS;
    byte_string out = {0};
    put_number(&out, EXACT_BATCH, 1);
    put_number(&out, input->count, 3);
    put_number(&out, false, 1); /* not at the end, but at this lane */
    put_number(&out, start, 3);
    put_number(&out, (uint64_t)filler, 1);
    put_number(&out, 0, 4); /* neither filler needs a seed */
    if (kind->put_settings)
        kind->put_settings(&out, input);
    size_t needed = 1;
    for (size_t i = start; i < end; i++) {
        needed = out.size + 1;
        kind->put_case(&out, input, i);
    }
    trim_zeros(&out, needed);
    return out;
}

void trial_steer_length(const case_kind *kind, uint8_t *data, size_t size, uint32_t chance)
{
    /* Costly kinds have a shorter longest batch. A batch of that length keeps its filler one time
     * in this many, and a batch that is this many times shorter always does. */
    enum { ODDS_OF_LONGEST = 128 };
    /* Mutation alone seldom hits on a long batch, and a kernel may have a form just for those. */
    enum { ODDS_OF_NEW_LENGTH = 128, LENGTH_BYTES = 4 };
    byte_source random = source_of_seed(chance);
    if (size >= LENGTH_BYTES && take_byte(&random) % ODDS_OF_NEW_LENGTH == 0) {
        for (int i = 0; i < LENGTH_BYTES; i++)
            data[i] = take_byte(&random);
        return;
    }
    byte_source in = source_of_bytes(data, size);
    size_t length = take_layout(&in, kind->longest).length;
    if (length > 0 && chance % length > kind->longest / ODDS_OF_LONGEST)
        data[0] %= SHORT_BATCH;
}

byte_string trial_draw(const case_kind *kind, byte_source *random, bool longest)
{
    byte_string out = {0};
    if (longest) {
        put_number(&out, EXACT_BATCH, 1);
        put_number(&out, kind->longest - take_byte(random), 3);
    }
    for (size_t size = 2 * HEADER_BYTES + take_byte(random); out.size < size;)
        put_number(&out, take_byte(random), 1);
    return out;
}
