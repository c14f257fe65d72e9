/* All operations and implementations, by name. Each list gives NULL past its last. */
#ifndef OPS_REGISTRY_H
#define OPS_REGISTRY_H

#include "ops/implementation.h"

const operation *operation_at(size_t index);
/* NULL if there is none. */
const operation *operation_named(const char *name);

/* The implementations in the user's code, which is loaded on first use. */
const implementation *candidate_at(size_t index);

/* Those that can run here: any candidate's, then the engine's, best first, then the reference. */
const char *implementation_name(size_t index);
/* Opens one of them, or "auto", or fails listing them. Only the engine uses several threads. */
implementation open_backend(const char *name, int threads);

#endif
