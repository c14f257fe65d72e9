/* All fuzz targets: one for each operation, and then those of the suites. */
#ifndef FUZZ_REGISTRY_H
#define FUZZ_REGISTRY_H

#include "fuzz/core/target.h"

/* NULL past the last. */
const target *target_at(size_t index);
/* NULL if there is none. */
const target *target_named(const char *name);

#endif
