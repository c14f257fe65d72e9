/* Digests of answers. What a pair shows has one for each name, so that two revisions can be
 * compared on the values that both of them show. */
#ifndef BENCH_DIGESTS_H
#define BENCH_DIGESTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_NAMES = 64 }; /* any more count as having none */

/* Starts out zeroed. */
typedef struct digests {
    uint64_t unnamed;
    size_t count;
    struct {
        uint64_t name, value; /* the name is a digest too */
    } named[MOST_NAMES];
} digests;

/* Where the digest for a name is kept. */
uint64_t *digest_named(digests *self, uint64_t name);
void digests_join(digests *self, const digests *next);
/* All of them as one. */
uint64_t digests_sum(const digests *self);

/* The digest of one thing and then the next. With 0 for the first, it is that of the next. */
static inline uint64_t joined(uint64_t digest, uint64_t next)
{
    return digest * 0x9e3779b97f4a7c15 + next;
}

/* Several times as fast as digest_bytes(), and only for use within one process. */
uint64_t quick_digest(uint64_t digest, const void *data, size_t size);

/* The answers of one pass over some cases. */
typedef struct pass {
    bool is_known;
    uint64_t bytes; /* their quick digest */
    digests answers;
} pass;

/* Whether answers with this quick digest are the known ones. If not, `answers` is emptied, and the
 * caller must fill it. */
bool pass_is_as_before(pass *self, uint64_t bytes);

#endif
