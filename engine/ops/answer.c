#include "ops/batch.h"
#include "ops/digest.h"
#include "program/program.h"

#include <inttypes.h>
#include <stdlib.h>

void print_unsigned(FILE *out, uint64_t number)
{
    fprintf(out, "%" PRIu64, number);
}

const value_type word_type = {sizeof(uint64_t), .fields = (const value_field[]){
                                                    {WHOLE_VALUE(uint64_t, print_unsigned)}, {0}}};

static size_t value_bytes(const answer *self, int output)
{
    return self->operation->outputs[output].type->bytes;
}

size_t values_in_answer(const batch *input)
{
    const operation *op = input->operation;
    if (!op->values_of_case)
        return op->is_summed ? 1 : cases_counted(input);
    size_t values = 0;
    for (size_t i = 0; i < input->count; i++)
        values += op->values_of_case(input, i);
    return values;
}

size_t case_of_value(const batch *input, size_t index)
{
    const operation *op = input->operation;
    if (!op->values_of_case)
        return op->draws_values ? index / input->options[EACH] : index;
    size_t found = 0;
    for (size_t end = 0; (end += op->values_of_case(input, found)) <= index;)
        found++;
    return found;
}

answer answer_new(const batch *input, uint8_t junk)
{
    answer self = {.operation = input->operation, .count = values_in_answer(input)};
    EACH_OUTPUT (output, self.operation)
        self.values[output] = allocate(self.count, value_bytes(&self, output));
    answer_fill(&self, junk);
    return self;
}

void answer_fill(answer *self, uint8_t junk)
{
    EACH_OUTPUT (output, self->operation)
        memset(self->values[output], junk, self->count * value_bytes(self, output));
}

static bool agree(const answer *left, const answer *right, int output, size_t start, size_t end)
{
    return memcmp(answer_value(left, output, start), answer_value(right, output, start),
                  (end - start) * value_bytes(left, output)) == 0;
}

size_t answer_first_difference(const answer *left, const answer *right, size_t start)
{
    size_t first = left->count;
    EACH_OUTPUT (output, left->operation)
        if (!agree(left, right, output, start, first))
            for (first = start; agree(left, right, output, first, first + 1);)
                first++;
    return first;
}

uint64_t answer_digest(const answer *self)
{
    uint64_t digest = self->count;
    EACH_OUTPUT (output, self->operation)
        if (self->values[output]) /* a caller may leave one out */
            digest =
                digest_bytes(digest, self->values[output], self->count * value_bytes(self, output));
    return digest;
}

void answer_free(answer *self)
{
    for (int output = 0; output < MAX_OUTPUTS; output++)
        free(self->values[output]);
    *self = (answer){0};
}
