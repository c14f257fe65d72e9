#include "ops/digest.h"
#include "ops/operation.h"
#include "program/program.h"

#include <stdlib.h>

size_t value_bytes(value_kind kind)
{
    static const size_t bytes[] = {
        [VALUE_SQUARES] = sizeof(uint64_t),   [VALUE_COUNT] = sizeof(uint64_t),
        [VALUE_NUMBER] = sizeof(int32_t),     [VALUE_STEP] = sizeof(uint8_t),
        [VALUE_GAME] = sizeof(flipdrop_game), [VALUE_RESULT] = sizeof(flipdrop_result),
        [VALUE_PLY] = sizeof(flipdrop_ply),
    };
    return bytes[kind];
}

static size_t output_bytes(const answer *self, int output)
{
    return value_bytes(self->operation->outputs[output].kind);
}

static size_t values_for(const batch *input)
{
    if (input->operation->input == INPUT_TREES)
        return 1;
    if (input->operation->input != INPUT_PLAYED_GAMES)
        return input->count;
    size_t plies = 0;
    for (size_t i = 0; i < input->count; i++)
        plies += input->results[i].plies;
    return plies;
}

answer answer_new(const batch *input, uint8_t junk)
{
    answer self = {.operation = input->operation, .count = values_for(input)};
    for (int i = 0; i < MAX_OUTPUTS && self.operation->outputs[i].name; i++)
        self.values[i] = allocate(self.count, output_bytes(&self, i));
    answer_fill(&self, junk);
    return self;
}

void answer_fill(answer *self, uint8_t junk)
{
    for (int i = 0; i < MAX_OUTPUTS && self->values[i]; i++)
        memset(self->values[i], junk, self->count * output_bytes(self, i));
}

size_t answer_first_difference(const answer *left, const answer *right)
{
    size_t first = left->count;
    for (int i = 0; i < MAX_OUTPUTS && left->values[i]; i++) {
        const char *a = left->values[i], *b = right->values[i];
        size_t bytes = output_bytes(left, i);
        if (memcmp(a, b, first * bytes) == 0)
            continue;
        for (first = 0; memcmp(a + first * bytes, b + first * bytes, bytes) == 0; first++)
            continue;
    }
    return first;
}

uint64_t answer_digest(const answer *self)
{
    uint64_t digest = self->count;
    for (int i = 0; i < MAX_OUTPUTS && self->values[i]; i++)
        digest = digest_bytes(digest, self->values[i], self->count * output_bytes(self, i));
    return digest;
}

void answer_free(answer *self)
{
    for (int i = 0; i < MAX_OUTPUTS; i++)
        free(self->values[i]);
    *self = (answer){0};
}
