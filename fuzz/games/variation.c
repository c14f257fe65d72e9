#include "fuzz/games/variation.h"

#include <ctype.h>
#include <stdlib.h>

enum { CHECKSUM_BYTES = 4, CHOICE_BYTES = 2 };

static uint32_t checksum(const void *text, size_t size)
{
    /* Its first byte is never text, which tells a finding's input from its case.txt. */
    return (uint32_t)digest_bytes(1, text, size) | 0xff;
}

variation variation_decode(const flipdrop_line *game, const uint8_t *data, size_t size)
{
    byte_source in = source_of_bytes(data, size);
    uint32_t stated = (uint32_t)take_number(&in, CHECKSUM_BYTES);
    const char *text = (const char *)in.data, *end = in.left ? memchr(text, '\n', in.left) : NULL;
    variation self = {.moves = text, .moves_size = in.left};
    self.is_exact = end && stated == checksum(text, in.left);
    if (!end || !(self.is_exact || stated == checksum(text, (size_t)(end - text)))) {
        const start_list *own = starts_of(game);
        self.start = formatted("%s", own->starts[stated % own->count].text);
        return self;
    }
    self.start = formatted("%.*s", (int)(end - text), text);
    self.moves = end + 1;
    self.moves_size = in.left - (size_t)(self.moves - text);
    if (self.is_exact && (end = memchr(self.moves, '\n', self.moves_size))) {
        for (const char *digit = end + 1; digit < self.moves + self.moves_size; digit++)
            self.depth = 10 * self.depth + *digit - '0';
        self.moves_size = (size_t)(end - self.moves);
    }
    return self;
}

byte_string variation_head(const char *start)
{
    byte_string out = {0};
    put_number(&out, checksum(start, strlen(start)), CHECKSUM_BYTES);
    put_bytes(&out, (const uint8_t *)start, strlen(start));
    put_number(&out, '\n', 1);
    return out;
}

byte_string variation_exact(const char *start, const char *moves, int depth)
{
    const char *const spaces = " \t\r\n";
    if (strchr(start, '\n'))
        fail("a position is one line of text");
    byte_string out = variation_head(start);
    for (size_t length; (length = strcspn(moves += strspn(moves, spaces), spaces));
         moves += length) {
        for (size_t i = 0; i < length; i++)
            if (i == FLIPDROP_NAME_BYTES - 1 || (uint8_t)moves[i] < ' ')
                fail("'%.*s' is not the name of a move; put a space between names", (int)length,
                     moves);
        put_bytes(&out, (const uint8_t *)moves, length);
        put_number(&out, ' ', 1);
    }
    char last[16];
    put_bytes(&out, (const uint8_t *)last, (size_t)snprintf(last, sizeof last, "\n%d", depth));
    uint32_t whole = checksum(out.data + CHECKSUM_BYTES, out.size - CHECKSUM_BYTES);
    memcpy(out.data, &whole, CHECKSUM_BYTES);
    return out;
}

bool take_move(variation *self, move_name *name, uint64_t *choice)
{
    if (self->moves_size == 0)
        return false;
    size_t length = 0;
    while (length < self->moves_size && length < FLIPDROP_NAME_BYTES - 1 &&
           (uint8_t)self->moves[length] > ' ')
        length++;
    bool is_name = length > 0 && length < self->moves_size && self->moves[length] == ' ';
    *name = (move_name){0};
    *choice = 0;
    size_t taken = is_name ? length + 1 : self->moves_size < CHOICE_BYTES ? 1 : CHOICE_BYTES;
    memcpy(is_name ? (void *)name : (void *)choice, self->moves, taken - is_name);
    self->moves += taken;
    self->moves_size -= taken;
    return true;
}
