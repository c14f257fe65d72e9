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
} backend;

struct flipdrop_engine {
    const backend *backend;
    int threads;
    size_t table_bytes;
};

/* The backends that can run here, best first; NULL past the last. */
const backend *runnable_backend(size_t index);

#endif
