/* The user's code, loaded on first use from the module that was built for it. */
#ifndef OPS_CANDIDATE_LOAD_H
#define OPS_CANDIDATE_LOAD_H

#include "ops/implementation.h"

/* The files that --candidate gave, or NULL if it gave none. This loads nothing. */
const char *candidate_label(void);

/* Loads any candidate as the suspect of a supervisor, which allows it `hang_seconds`; 0 for the
 * usual. */
void start_candidate(double hang_seconds);

/* What the functions of <flipdrop/candidate.h> offer; NULL with no candidate. */
const offer *candidate_offers(void);

/* The module and the user's libraries, as handles for dlsym. NULL past the last. */
void *candidate_library_at(size_t index);

/* Rises as long as a derived operation gets answers from the user's code. */
extern volatile uint64_t candidate_calls;

#endif
