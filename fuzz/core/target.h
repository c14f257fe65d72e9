/* Fuzz targets. Each takes any bytes, and returns only if nothing is wrong.
 *
 * Every operation is a target of itself. To add one that takes raw bytes, write its
 * `run` and list it in target.c. Its seeds go in corpus/NAME, and its dictionary, if
 * it has one, in fuzz/dictionaries/NAME.dict. */
#ifndef FUZZ_CORE_TARGET_H
#define FUZZ_CORE_TARGET_H

#include "ops/operation.h"

typedef struct target target;

struct target {
    const char *name;
    void (*run)(const target *self, const uint8_t *data, size_t size);
    /* The operation whose trials the bytes encode, which lets findings be drawn and
     * shrunk in the game's terms. NULL for raw bytes, which are shrunk as bytes. */
    const operation *operation;
    bool is_differential; /* if not, it calls the library itself, and needs an engine */
};

/* NULL past the last. */
const target *target_at(size_t index);
/* NULL if there is none. */
const target *target_named(const char *name);

/* Whether `rules` has what the target calls. */
bool target_applies_to(const target *self, const implementation *rules);

void run_differential(const target *self, const uint8_t *data, size_t size);
void run_blocks_explain(const target *self, const uint8_t *data, size_t size);
void run_blocks_generate(const target *self, const uint8_t *data, size_t size);
void run_library_misuse(const target *self, const uint8_t *data, size_t size);

#endif
