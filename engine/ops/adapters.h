/* What implementation_open() chooses between. */
#ifndef OPS_ADAPTERS_H
#define OPS_ADAPTERS_H

#include "ops/implementation.h"

flipdrop_error engine_adapter_open(implementation *self, const char *backend, int threads);

extern const implementation reference_adapter;

/* The implementations that --candidate gave, loaded on first use; NULL past the last. */
const implementation *candidate_at(size_t index);

#endif
