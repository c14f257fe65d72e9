/* Where encodings read and write. Numbers are little-endian. */
#ifndef FUZZ_CORE_BYTES_H
#define FUZZ_CORE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An input followed by endless zeros, or an endless seeded stream. One decoder
 * thus serves for explicit cases and for random ones. */
typedef struct byte_source {
    const uint8_t *data;
    size_t left;
    bool seeded;
    uint64_t state;
} byte_source;

byte_source source_of_bytes(const uint8_t *data, size_t size);
byte_source source_of_seed(uint64_t seed);
uint8_t take_byte(byte_source *self);
uint64_t take_number(byte_source *self, int bytes);

/* Starts out zeroed. Its owner frees `data`. */
typedef struct byte_string {
    uint8_t *data;
    size_t size, capacity;
} byte_string;

void put_number(byte_string *self, uint64_t number, int bytes);
void put_bytes(byte_string *self, const uint8_t *data, size_t size);
/* Drops zeros from the end, since a decoder reads zeros there anyway. Keeps `least` bytes, so that
 * a last case of all zeros is not lost. */
void trim_zeros(byte_string *self, size_t least);

#endif
