/* The pairs and games that a candidate declares. Every command learns of them here, after one
 * validation. Each of these loads the candidate, and fails if its lines are at odds. */
#ifndef OPS_CANDIDATE_MANIFEST_H
#define OPS_CANDIDATE_MANIFEST_H

#include "ops/implementation.h"

/* NULL past the last. */
const operation *declared_operation_at(size_t index);
/* Their fast sides; NULL with no candidate. */
const offer *declared_offers(void);

/* The same as JSON, for scripts: an object for each fast side of each variant. */
void write_manifest(FILE *out);

#endif
