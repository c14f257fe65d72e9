#include "fuzz/core/bytes.h"

#include "program/program.h"

#include <stdlib.h>
#include <string.h>

byte_source source_of_bytes(const uint8_t *data, size_t size)
{
    return (byte_source){.data = data, .left = size};
}

byte_source source_of_seed(uint64_t seed)
{
    return (byte_source){.seeded = true, .state = seed};
}

/* SplitMix64. The encodings are frozen, so they share no generator with the engine. */
static uint8_t seeded_byte(uint64_t *state)
{
    uint64_t word = *state += 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return (uint8_t)(word >> 56);
}

uint8_t take_byte(byte_source *self)
{
    if (self->seeded)
        return seeded_byte(&self->state);
    if (self->left == 0)
        return 0;
    self->left--;
    return *self->data++;
}

uint64_t take_number(byte_source *self, int bytes)
{
    uint64_t number = 0;
    for (int i = 0; i < bytes; i++)
        number |= (uint64_t)take_byte(self) << 8 * i;
    return number;
}

static void make_room(byte_string *self, size_t more)
{
    if (self->data && self->size + more <= self->capacity)
        return;
    self->capacity = 2 * (self->size + more) + 64;
    uint8_t *grown = realloc(self->data, self->capacity);
    if (!grown)
        fail("out of memory");
    self->data = grown;
}

void put_number(byte_string *self, uint64_t number, int bytes)
{
    make_room(self, (size_t)bytes);
    for (int i = 0; i < bytes; i++)
        self->data[self->size++] = (uint8_t)(number >> 8 * i);
}

void put_bytes(byte_string *self, const uint8_t *data, size_t size)
{
    make_room(self, size);
    if (size > 0)
        memcpy(self->data + self->size, data, size);
    self->size += size;
}

void trim_zeros(byte_string *self, size_t least)
{
    while (self->size > least && self->data[self->size - 1] == 0)
        self->size--;
}
