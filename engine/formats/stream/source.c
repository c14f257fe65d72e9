#include "formats/stream/source.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    /* Reads grow with the input, up to a size that still fits in cache. */
    FIRST_READ = 1 << 10,
    LARGEST_READ = 128 << 10,
    /* The last bytes decoded may yet change, so a cut keeps clear of them. */
    UNSETTLED = 4
};

static bool descriptor_is_ready(int descriptor, int milliseconds)
{
    struct pollfd request = {.fd = descriptor, .events = POLLIN};
    return poll(&request, 1, milliseconds) > 0;
}

static ptrdiff_t read_input(source *self, char *into, size_t size)
{
    if (self->read)
        return self->read(self->context, into, size);
    while (self->descriptor >= 0) {
        ptrdiff_t got = read(self->descriptor, into, size);
        if (got >= 0 || (errno != EINTR && errno != EAGAIN))
            return got;
        descriptor_is_ready(self->descriptor, -1);
    }
    size = size < self->memory_left ? size : self->memory_left;
    if (size > 0) {
        memcpy(into, self->memory, size);
        self->memory += size;
        self->memory_left -= size;
    }
    return (ptrdiff_t)size;
}

void source_free(source *self)
{
    if (self->window)
        free(self->window - TEXT_MARGIN);
    if (self->decoder.from_utf16)
        iconv_close(self->decoder.from_utf16);
}

/* Makes room for a read of `size` bytes, and for their decoding. */
static bool make_room(source *self, size_t size)
{
    if (self->start > 0) {
        memmove(self->window, source_bytes(self), source_size(self));
        self->end -= self->start;
        self->start = 0;
    }
    size_t needed = self->end + DECODE_GROWTH * size;
    if (needed <= self->capacity)
        return true;
    size_t capacity = needed + self->end + size;
    char *block = realloc(self->window ? self->window - TEXT_MARGIN : NULL,
                          capacity + 2 * (size_t)TEXT_MARGIN);
    if (!block)
        return false;
    self->window = (char *)memset(block, 0, TEXT_MARGIN) + TEXT_MARGIN;
    self->capacity = capacity;
    return true;
}

/* Takes in the `size` bytes that were put after the end. */
static void take_in(source *self, size_t size)
{
    char *fresh = self->window + self->end, *end = memset(fresh + size, 0, TEXT_MARGIN);
    if (self->is_text)
        end = decode(&self->decoder, source_bytes(self), fresh, size);
    self->end = (size_t)(end - self->window);
    memset(end, 0, TEXT_MARGIN);
}

static supply read_more(source *self)
{
    if (self->ended)
        return SUPPLY_ENDED;
    if (!self->may_wait &&
        (self->read ? self->ran_short
                    : self->descriptor >= 0 && !descriptor_is_ready(self->descriptor, 0)))
        return SUPPLY_LATER;
    size_t size = (size_t)FIRST_READ << self->doublings;
    if (!make_room(self, size))
        return SUPPLY_FAILED;
    ptrdiff_t got = read_input(self, self->window + self->end, size);
    if (got < 0)
        return SUPPLY_FAILED;
    self->ran_short = (size_t)got < size;
    self->doublings += !self->ran_short && size < LARGEST_READ;
    self->ended = got == 0;
    take_in(self, (size_t)got);
    return SUPPLY_READY;
}

supply source_need(source *self, size_t size)
{
    supply state = SUPPLY_READY;
    while (state == SUPPLY_READY && source_size(self) < size)
        state = read_more(self);
    return state;
}

bool source_begin_text(source *self)
{
    size_t size = source_size(self);
    if (!make_room(self, size) || !decoder_open(&self->decoder, source_bytes(self), size))
        return false;
    self->is_text = true;
    self->end = self->start;
    take_in(self, size);
    if (self->ended)
        take_in(self, 0);
    return true;
}

void source_restart(source *self, const char *text, size_t size)
{
    *self = (source){.descriptor = -1,
                     .memory = text,
                     .memory_left = size,
                     .window = self->window,
                     .capacity = self->capacity,
                     .decoder = self->decoder};
}

static supply give_line(source *self, size_t length, bool cut)
{
    text_line *line = &self->line;
    line->skipped = line->cut ? line->skipped + self->given - line->offset : 0;
    line->number += !line->cut;
    line->resumes = line->cut;
    line->offset = self->given;
    line->at = line->start = self->window + self->start;
    line->end = line->start + length;
    line->cut = cut;
    self->displaced = cut ? (uint8_t)*line->end : -1;
    *line->end = '\n';

    length += !cut && length < source_size(self);
    self->start += length;
    self->given += length;
    self->searched = 0;
    return SUPPLY_READY;
}

supply source_next_line(source *self)
{
    const size_t limit = FLIPDROP_MAX_RECORD_BYTES;
    if (self->line.cut && self->displaced >= 0)
        self->window[self->start] = (char)self->displaced;
    self->displaced = -1;
    supply state = SUPPLY_READY;
    for (; state == SUPPLY_READY; state = read_more(self)) {
        const char *text = source_bytes(self);
        size_t size = source_size(self), reach = size > limit ? limit + 1 : size;
        const char *end = memchr(text + self->searched, '\n', reach - self->searched);
        if (end)
            return give_line(self, (size_t)(end - text), false);
        if (size > limit + (self->ended ? 0 : UNSETTLED)) {
            /* A cut after one of these splits no word of JSON, GGF or a board. */
            for (end = text + limit; end > text && !is_one_of(end[-1], "]}),");)
                end--;
            return give_line(self, end > text ? (size_t)(end - text) : limit, true);
        }
        if (self->ended && size > 0)
            return give_line(self, size, false);
        self->searched = reach > UNSETTLED ? reach - UNSETTLED : 0;
    }
    return state;
}
