/* A quick 64-bit digest, to tell whether two runs saw the same bytes. Builds of
 * different ages compare digests, so it must never change. */
#ifndef OPS_DIGEST_H
#define OPS_DIGEST_H

#include <stdint.h>
#include <string.h>

static inline uint64_t digest_word(uint64_t digest, uint64_t word)
{
    digest = (digest ^ word) * 0x9fb21c651e98df25 + 1;
    return digest ^ digest >> 29;
}

static inline uint64_t digest_bytes(uint64_t digest, const void *data, size_t size)
{
    const unsigned char *bytes = data;
    uint64_t word;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        digest = digest_word(digest, word);
    }
    for (; size > 0; size--)
        digest = digest_word(digest, *bytes++);
    return digest;
}

#endif
