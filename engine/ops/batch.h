/* The input and the output of one call. Like all of `ops`, these exit if memory runs out. */
#ifndef OPS_BATCH_H
#define OPS_BATCH_H

#include "ops/operation.h"

/* An array for each column of the operation's kind of input. They are sized exactly, so that a
 * sanitizer sees any read past the end. */
struct batch {
    const operation *operation;
    size_t count;
    void *columns[MAX_COLUMNS];
    /* The settings, which hold for all cases. `first` is the number of the first case, and the
     * kind of input says what the options are. */
    uint64_t seed, first, options[MAX_OPTIONS];
    batch *originals; /* if gathered: the owner of any memory that its values point to */
};

/* An exactly sized array for each of the operation's outputs. */
struct answer {
    const operation *operation;
    size_t count; /* of the values in each array */
    void *values[MAX_OUTPUTS];
};

/* `count` zeroed cases. */
batch batch_new(const operation *op, size_t count);
/* The same, with the settings of `model`. */
batch batch_like(const batch *model, size_t count);
/* A copy of `count` cases from `start` on. */
batch batch_slice(const batch *self, size_t start, size_t count);
/* A copy of the case that value `index` belongs to. If it draws values, it draws just that one. */
batch batch_of_value(const batch *self, size_t index);
/* `count` cases, of which case i is a copy of case `origins[i]`. Copies of one case share any
 * memory that it points to, so the cases must not be changed; those of a slice may be. */
batch batch_gather(const batch *self, const size_t *origins, size_t count);
/* The same for a plain array of values, each of `bytes` bytes. */
void gather_values(void *to, const void *from, size_t bytes, const size_t *origins, size_t count);
/* Drops cases from the end, or adds zeroed ones. */
void batch_resize(batch *self, size_t count);
void copy_case(batch *to, size_t to_index, const batch *from, size_t from_index);
bool same_case(const batch *left, size_t left_index, const batch *right, size_t right_index);
/* The memory that its values own, in all. */
size_t batch_owned_bytes(const batch *self);
uint64_t batch_digest(const batch *self);
void batch_free(batch *self);

/* Steps `index` through the columns that a batch has, or the outputs of an operation.
 * NOLINTBEGIN(bugprone-macro-parentheses): they declare it */
#define EACH_COLUMN(index, cases)                                                           \
    for (int index = 0; (index) < MAX_COLUMNS && (cases)->operation->input->columns[index]; \
         (index)++)
#define EACH_OUTPUT(index, op) \
    for (int index = 0; (index) < MAX_OUTPUTS && (op)->outputs[index].name; (index)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Room for the answer to `input`, filled with `junk` so that unwritten bytes show. */
answer answer_new(const batch *input, uint8_t junk);
void answer_fill(answer *self, uint8_t junk);
/* The index of the first value from `start` on that differs in any output, or else `count`. */
size_t answer_first_difference(const answer *left, const answer *right, size_t start);
uint64_t answer_digest(const answer *self);
void answer_free(answer *self);

/* How many values the answer to `input` has in each output. */
size_t values_in_answer(const batch *input);
/* The case that value `index` of that answer belongs to. */
size_t case_of_value(const batch *input, size_t index);

/* The number of case `index`, or of the first value that it draws. */
static inline uint64_t number_at(const batch *self, size_t index)
{
    return self->first + index * (self->operation->draws_values ? self->options[EACH] : 1);
}

/* How many cases it counts as: each value that is drawn is one. */
static inline size_t cases_counted(const batch *self)
{
    return (size_t)(number_at(self, self->count) - self->first);
}

static inline void *answer_value(const answer *self, int output, size_t index)
{
    return (char *)self->values[output] + index * self->operation->outputs[output].type->bytes;
}

#endif
