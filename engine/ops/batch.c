#include "ops/batch.h"

#include "ops/digest.h"
#include "program/program.h"

#include <stdlib.h>

static const value_type *type_of(const batch *self, int column)
{
    return self->operation->input->columns[column];
}

static char *value_at(const batch *self, int column, size_t index)
{
    return (char *)self->columns[column] + index * type_of(self, column)->bytes;
}

static void *owned_by(const char *value)
{
    void *memory;
    memcpy(&memory, value, sizeof memory);
    return memory;
}

batch batch_new(const operation *op, size_t count)
{
    return batch_like(&(batch){.operation = op}, count);
}

batch batch_like(const batch *model, size_t count)
{
    batch self = *model;
    self.count = count;
    self.originals = NULL;
    EACH_COLUMN (column, model)
        self.columns[column] = allocate(count, type_of(model, column)->bytes);
    return self;
}

static void copy_cases(batch *to, size_t to_start, const batch *from, size_t start, size_t count)
{
    EACH_COLUMN (column, from) {
        const value_type *type = type_of(from, column);
        for (size_t i = 0; type->owned_bytes && i < count; i++)
            free(owned_by(value_at(to, column, to_start + i)));
        memcpy(value_at(to, column, to_start), value_at(from, column, start), count * type->bytes);
        for (size_t i = 0; type->owned_bytes && i < count; i++) {
            char *value = value_at(to, column, to_start + i);
            void *own = duplicate(owned_by(value), type->owned_bytes(value));
            memcpy(value, &own, sizeof own);
        }
    }
}

batch batch_slice(const batch *self, size_t start, size_t count)
{
    batch slice = batch_like(self, count);
    slice.first = number_at(self, start);
    copy_cases(&slice, 0, self, start, count);
    return slice;
}

batch batch_of_value(const batch *self, size_t index)
{
    batch one = batch_slice(self, case_of_value(self, index), 1);
    if (self->operation->draws_values) {
        one.first = self->first + index;
        one.options[EACH] = 1;
    }
    return one;
}

static inline void gather(char *to, const char *from, size_t bytes, const size_t *origins,
                          size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * bytes, from + origins[i] * bytes, bytes);
}

/* A constant size makes each copy one instruction. A call would go through a sanitizer's checks. */
void gather_values(void *to, const void *from, size_t bytes, const size_t *origins, size_t count)
{
    if (bytes == sizeof(uint8_t))
        gather(to, from, sizeof(uint8_t), origins, count);
    else if (bytes == sizeof(uint32_t))
        gather(to, from, sizeof(uint32_t), origins, count);
    else if (bytes == sizeof(uint64_t))
        gather(to, from, sizeof(uint64_t), origins, count);
    else
        gather(to, from, bytes, origins, count);
}

batch batch_gather(const batch *self, const size_t *origins, size_t count)
{
    batch gathered = batch_like(self, count);
    EACH_COLUMN (column, self)
        if (type_of(self, column)->owned_bytes && !gathered.originals) {
            batch originals = batch_slice(self, 0, self->count);
            self = gathered.originals = duplicate(&originals, sizeof originals);
        }
    EACH_COLUMN (column, self)
        gather_values(gathered.columns[column], self->columns[column], type_of(self, column)->bytes,
                      origins, count);
    return gathered;
}

void batch_resize(batch *self, size_t count)
{
    batch resized = batch_like(self, count);
    size_t kept = count < self->count ? count : self->count;
    EACH_COLUMN (column, self) {
        /* The memory that the values own goes with them. */
        memcpy(resized.columns[column], self->columns[column], kept * type_of(self, column)->bytes);
        memset(self->columns[column], 0, kept * type_of(self, column)->bytes);
    }
    batch_free(self);
    *self = resized;
}

void copy_case(batch *to, size_t to_index, const batch *from, size_t from_index)
{
    copy_cases(to, to_index, from, from_index, 1);
}

bool same_case(const batch *left, size_t left_index, const batch *right, size_t right_index)
{
    EACH_COLUMN (column, left) {
        const value_type *type = type_of(left, column);
        const char *one = value_at(left, column, left_index);
        const char *other = value_at(right, column, right_index);
        size_t pointer = type->owned_bytes ? sizeof(void *) : 0;
        if (memcmp(one + pointer, other + pointer, type->bytes - pointer) != 0 ||
            (pointer && memcmp(owned_by(one), owned_by(other), type->owned_bytes(one)) != 0))
            return false;
    }
    return true;
}

size_t batch_owned_bytes(const batch *self)
{
    size_t bytes = 0;
    EACH_COLUMN (column, self)
        for (size_t i = 0; type_of(self, column)->owned_bytes && i < self->count; i++)
            bytes += type_of(self, column)->owned_bytes(value_at(self, column, i));
    return bytes;
}

uint64_t batch_digest(const batch *self)
{
    const uint64_t head[] = {self->count, self->seed, self->first};
    uint64_t digest = digest_bytes(0, head, sizeof head);
    digest = digest_bytes(digest, self->options, sizeof self->options);
    EACH_COLUMN (column, self) {
        const value_type *type = type_of(self, column);
        if (!type->digest)
            digest = digest_bytes(digest, self->columns[column], self->count * type->bytes);
        for (size_t i = 0; type->digest && i < self->count; i++)
            digest = type->digest(digest, value_at(self, column, i));
    }
    return digest;
}

void batch_free(batch *self)
{
    for (int column = 0; column < MAX_COLUMNS && self->columns[column]; column++) {
        bool owns = type_of(self, column)->owned_bytes && !self->originals;
        for (size_t i = 0; owns && i < self->count; i++)
            free(owned_by(value_at(self, column, i)));
        free(self->columns[column]);
    }
    if (self->originals)
        batch_free(self->originals);
    free(self->originals);
    *self = (batch){0};
}
