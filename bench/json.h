/* The pieces of JSON that results files and the worker share. */
#ifndef BENCH_JSON_H
#define BENCH_JSON_H

#include "plan.h"
#include "program/json.h"

void json_digest(FILE *file, const char *key, uint64_t digest);
/* Writes `"context": {...}`. */
void json_context(FILE *file, uint64_t seed);
/* Writes the keys that say which benchmark this is. */
void json_identity(FILE *file, const benchmark *self);
/* Writes `"key": [...]`, with the name and reason of each benchmark of that standing. */
void json_reasons(FILE *file, const char *key, plan all, standing wanted);

#endif
