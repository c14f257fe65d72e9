#include "ops/adapters.h"

#include <string.h>

const char *implementation_name(size_t index)
{
    for (size_t i = 0; candidate_at(i); i++)
        if (index-- == 0)
            return candidate_at(i)->name;
    if (flipdrop_backend_name(index))
        return flipdrop_backend_name(index);
    return flipdrop_backend_name(index - 1) ? reference_adapter.name : NULL;
}

flipdrop_error implementation_open(implementation *self, const char *name, int threads)
{
    for (size_t i = 0; candidate_at(i); i++) {
        if (strcmp(name, candidate_at(i)->name) == 0) {
            *self = *candidate_at(i);
            return FLIPDROP_OK;
        }
    }
    if (strcmp(name, reference_adapter.name) != 0)
        return engine_adapter_open(self, name, threads);
    *self = reference_adapter;
    return FLIPDROP_OK;
}

void implementation_close(implementation *self)
{
    flipdrop_engine_free(self->engine);
    self->engine = NULL;
}
