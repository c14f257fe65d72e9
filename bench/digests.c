#include "digests.h"

#include "ops/digest.h"

uint64_t *digest_named(digests *self, uint64_t name)
{
    size_t at = 0;
    while (at < self->count && self->named[at].name != name)
        at++;
    if (at == MOST_NAMES)
        return &self->unnamed;
    if (at == self->count)
        self->named[self->count++].name = name;
    return &self->named[at].value;
}

void digests_join(digests *self, const digests *next)
{
    self->unnamed = joined(self->unnamed, next->unnamed);
    for (size_t i = 0; i < next->count; i++) {
        uint64_t *digest = digest_named(self, next->named[i].name);
        *digest = joined(*digest, next->named[i].value);
    }
}

uint64_t digests_sum(const digests *self)
{
    return digest_bytes(self->unnamed, self->named, self->count * sizeof *self->named);
}

uint64_t quick_digest(uint64_t digest, const void *data, size_t size)
{
    enum { LANES = 8 };
    uint64_t lanes[LANES] = {0}, word;
    const char *bytes = data;
    bool is_long = size >= sizeof lanes;
    for (; size >= sizeof lanes; size -= sizeof lanes, bytes += sizeof lanes)
#pragma GCC unroll 8
        for (int lane = 0; lane < LANES; lane++) {
            memcpy(&word, bytes + lane * sizeof word, sizeof word);
            lanes[lane] = digest_word(lanes[lane], word);
        }
    return digest_bytes(digest_bytes(digest, lanes, is_long ? sizeof lanes : 0), bytes, size);
}

bool pass_is_as_before(pass *self, uint64_t bytes)
{
    if (self->is_known && self->bytes == bytes)
        return true;
    *self = (pass){true, bytes, {0}};
    return false;
}
