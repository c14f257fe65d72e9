#include "ops/adapters.h"

#include <string.h>

const char *implementation_name(size_t index)
{
    if (flipdrop_backend_name(index))
        return flipdrop_backend_name(index);
    return flipdrop_backend_name(index - 1) ? reference_adapter.name : NULL;
}

flipdrop_error implementation_open(implementation *self, const char *name, int threads)
{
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
