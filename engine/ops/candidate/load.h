/* The user's code, loaded on first use from the modules that were built for it. */
#ifndef OPS_CANDIDATE_LOAD_H
#define OPS_CANDIDATE_LOAD_H

#include "ops/implementation.h"

#include <flipdrop/pair.h>

/* One build of the user's code. A project may have several, with different flags. */
typedef struct variant {
    const char *name; /* NULL if the code has only one build */
    offer *offers;    /* by the functions of <flipdrop/candidate.h> */
    size_t offer_count;
    flipdrop_line **lines; /* its pairs and games, in the order written */
    size_t line_count;
} variant;

/* The user's files, or NULL if there is no candidate. This loads nothing. */
const char *candidate_label(void);

/* Loads the candidate, if there is one. A crash while it starts is reported as its fault, and so is
 * a start that takes over `hang_seconds`, or 30 s if that is 0. */
void start_candidate(double hang_seconds);

/* NULL past the last. */
const variant *variant_at(size_t index);

/* The build of another revision whose naive sides judge the variants, or NULL. */
const variant *judge_variant(void);

/* Prints `flipdrop COMMAND SUBJECT`, with the words that name any candidate again. */
void start_command(FILE *out, const char *command, const char *subject);

/* Rises as long as our own loops get answers from the user's code. */
extern volatile uint64_t candidate_calls;

#endif
