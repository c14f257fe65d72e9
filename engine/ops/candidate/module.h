/* A candidate is built at run time into a shared object, the module, which holds the user's
 * code and the sources in module/. The harness's own programs load it, so they need no
 * rebuilding. scripts/harness/candidate builds it. */
#ifndef OPS_CANDIDATE_MODULE_H
#define OPS_CANDIDATE_MODULE_H

#include "ops/implementation.h"

/* The module's entry. Runs candidate_init, and lists what the module offers. The drivers of
 * derived operations will add to `calls` whenever the user's code has answered them. */
typedef const offer *module_entry(volatile uint64_t *calls);
#define MODULE_ENTRY "flipdrop_module_open"

#endif
