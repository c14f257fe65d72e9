/* What an engine holds. */
#ifndef CORE_ENGINE_H
#define CORE_ENGINE_H

#include <flipdrop.h>
#include <stdbool.h>

typedef struct backend {
    const char *name;
    bool (*can_run)(void);
    const struct othello_kernels *othello6, *othello8;
    const struct blocks_kernels *blocks;
    const struct backend *narrower; /* one of half the width, or NULL */
} backend;

struct flipdrop_engine {
    const backend *backend;
    bool is_auto; /* its backend was not asked for by name */
    int threads;
    size_t table_bytes;
};

/* A kernel takes as long for half a vector as for a whole one, and a wide one may take longer
 * than a narrow one. */
static inline const backend *backend_for(const flipdrop_engine *engine, bool fits_half_a_vector)
{
    const backend *own = engine->backend;
    return fits_half_a_vector && own->narrower ? own->narrower : own;
}

/* The backends that can run here, best first; NULL past the last. */
const backend *runnable_backend(size_t index);

#endif
