#include "ops/implementation.h"

#include <string.h>

const implementation reference = {.name = REFERENCE};

const char *any_backend_name(size_t index)
{
    static const char *const names[] = {ALL_BACKENDS}; /* from engine/build.mk */
    return index < sizeof names / sizeof *names ? names[index] : NULL;
}

const offer *offer_of(const implementation *self, const operation *op)
{
    for (const offer *each = self->offers; each && each->operation; each++)
        if (strcmp(each->operation, op->name) == 0 && strcmp(each->implementation, self->name) == 0)
            return each;
    return NULL;
}

bound_call call_of(const implementation *self, const operation *op)
{
    if (self->engine)
        return (bound_call){op->on_engine, self->engine};
    if (!self->offers)
        return op->reference;
    const offer *found = offer_of(self, op);
    return found ? found->call : (bound_call){0};
}

void implementation_close(implementation *self)
{
    flipdrop_engine_free(self->engine);
    self->engine = NULL;
}
