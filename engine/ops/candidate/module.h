/* A candidate is built at run time into a shared object, the module, which holds the user's
 * code and the sources in module/. The harness's own programs load it, so they need no
 * rebuilding. scripts/flipdrop/candidate builds it and sets these variables. */
#ifndef OPS_CANDIDATE_MODULE_H
#define OPS_CANDIDATE_MODULE_H

#include "ops/implementation.h"

/* A folder with module.so, and links library-0, library-1, ... to the user's libraries. */
#define CANDIDATE_FOLDER "FLIPDROP_CANDIDATE"
/* The names of its variants, if any, separated by spaces. Each is then such a folder, within. */
#define CANDIDATE_VARIANTS "FLIPDROP_CANDIDATE_VARIANTS"
/* A project's own corpus; empty if there is none. */
#define CANDIDATE_CORPUS "FLIPDROP_CANDIDATE_CORPUS"
/* How it was built, for results to quote. */
#define CANDIDATE_COMMIT "FLIPDROP_CANDIDATE_COMMIT"
#define CANDIDATE_COMPILER "FLIPDROP_CANDIDATE_COMPILER"
#define CANDIDATE_FLAGS "FLIPDROP_CANDIDATE_FLAGS"
/* Its files, as messages name them. */
#define CANDIDATE_LABEL "FLIPDROP_CANDIDATE_LABEL"
/* Shell words that name the candidate again, to go before and after a command. */
#define CANDIDATE_VARIABLES "FLIPDROP_CANDIDATE_VARIABLES"
#define CANDIDATE_OPTIONS "FLIPDROP_CANDIDATE_OPTIONS"

/* The module's entry. Runs candidate_init, and lists what the module offers. The drivers of
 * derived operations will add to `calls` whenever the user's code has answered them. */
typedef const offer *module_entry(volatile uint64_t *calls);
#define MODULE_ENTRY "flipdrop_module_open"

#endif
