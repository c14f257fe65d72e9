#include "core/engine.h"

#include "core/processors.h"

#include <stdlib.h>
#include <string.h>

const char *flipdrop_version(void)
{
    return FLIPDROP_VERSION;
}

const char *flipdrop_error_text(flipdrop_error error)
{
    switch (error) {
    case FLIPDROP_OK:
        return "no error";
    case FLIPDROP_ERROR_ARGUMENT:
        return "an argument is out of range";
    case FLIPDROP_ERROR_MEMORY:
        return "out of memory";
    case FLIPDROP_ERROR_BACKEND:
        return "no such backend can run on this processor";
    case FLIPDROP_ERROR_OVERFLOW:
        return "the count does not fit in 64 bits";
    case FLIPDROP_ERROR_IO:
        return "input or output failed";
    case FLIPDROP_ERROR_INPUT:
        return "the input is not of a kind that can be read";
    }
    return "unknown error";
}

static const backend *backend_named(const char *name)
{
    const backend *found;
    for (size_t i = 0; (found = runnable_backend(i)) && strcmp(found->name, name) != 0; i++)
        continue;
    return found;
}

flipdrop_error flipdrop_engine_new(const char *backend_name, flipdrop_engine **engine)
{
    *engine = NULL;
    bool is_auto = !backend_name || strcmp(backend_name, "auto") == 0;
    const backend *chosen = is_auto ? runnable_backend(0) : backend_named(backend_name);
    if (!chosen)
        return FLIPDROP_ERROR_BACKEND;
    *engine = malloc(sizeof **engine);
    if (!*engine)
        return FLIPDROP_ERROR_MEMORY;
    **engine = (flipdrop_engine){.backend = chosen, .is_auto = is_auto, .threads = 1};
    return FLIPDROP_OK;
}

void flipdrop_engine_free(flipdrop_engine *engine)
{
    free(engine);
}

const char *flipdrop_engine_backend(const flipdrop_engine *engine)
{
    return engine->backend->name;
}

flipdrop_error flipdrop_engine_set_threads(flipdrop_engine *engine, int threads)
{
    if (threads < 0 || threads > FLIPDROP_MAX_THREADS)
        return FLIPDROP_ERROR_ARGUMENT;
    engine->threads = threads > 0 ? threads : processor_count();
    return FLIPDROP_OK;
}

flipdrop_error flipdrop_engine_set_table_bytes(flipdrop_engine *engine, size_t bytes)
{
    engine->table_bytes = bytes;
    return FLIPDROP_OK;
}
