#include "ops/candidate/values.h"

#include "program/program.h"

#include <stdlib.h>
#include <string.h>

static void construct(values *self, size_t start, size_t count, uint8_t fill)
{
    memset(value_at(self, start), fill, count * self->type->size);
    for (size_t i = start; self->type->construct && i < start + count; i++)
        self->type->construct(value_at(self, i));
}

static void destroy(values *self, size_t start, size_t count)
{
    for (size_t i = start; self->type->destroy && i < start + count; i++)
        self->type->destroy(value_at(self, i));
}

values values_new(const flipdrop_type *type, size_t count, uint8_t fill)
{
    enum { CACHE_LINE = 64 };
    size_t alignment = type->alignment > CACHE_LINE ? type->alignment : CACHE_LINE;
    void *bytes;
    if (posix_memalign(&bytes, alignment, count * type->size) != 0)
        fail("%s", flipdrop_error_text(FLIPDROP_ERROR_MEMORY));
    values self = {type, count, bytes};
    construct(&self, 0, count, fill);
    return self;
}

void values_reset(values *self, size_t start, size_t count, uint8_t fill)
{
    destroy(self, start, count);
    construct(self, start, count, fill);
}

void values_assign(values *to, const values *from, size_t count)
{
    if (!to->type->assign)
        memcpy(to->bytes, from->bytes, count * to->type->size);
    for (size_t i = 0; to->type->assign && i < count; i++)
        to->type->assign(value_at(to, i), value_at(from, i));
}

void values_free(values *self)
{
    if (self->type)
        destroy(self, 0, self->count);
    free(self->bytes);
    *self = (values){0};
}
