/* Arrays of a type of the user's, which may be a C++ class. */
#ifndef OPS_CANDIDATE_VALUES_H
#define OPS_CANDIDATE_VALUES_H

#include <flipdrop/pair.h>

typedef struct values {
    const flipdrop_type *type;
    size_t count;
    char *bytes; /* sized exactly, so that a sanitizer sees any access past the end */
} values;

/* In C every byte is `fill`. In C++ the values are value-initialized. */
values values_new(const flipdrop_type *type, size_t count, uint8_t fill);
/* Makes `count` values from `start` on as they were when new. */
void values_reset(values *self, size_t start, size_t count, uint8_t fill);
/* Assigns the first `count` values. */
void values_assign(values *to, const values *from, size_t count);
/* Accepts a zeroed array. */
void values_free(values *self);

static inline void *value_at(const values *self, size_t index)
{
    return self->bytes + index * self->type->size;
}

#endif
