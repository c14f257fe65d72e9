#include "formats/stream/text.h"

#include <stdio.h>
#include <stdlib.h>

const char *scan_number(const char *at, int *value)
{
    int64_t number = 0;
    for (; is_digit(*at); at++) {
        number = 10 * number + (*at - '0');
        if (number > NUMBER_CEILING)
            number = NUMBER_CEILING;
    }
    *value = (int)number;
    return at;
}

const char *scan_integer(const char *at, int *value)
{
    bool negative = *at == '-';
    at += negative || *at == '+';
    if (!is_digit(*at))
        return NULL;
    at = scan_number(at, value);
    if (negative)
        *value = -*value;
    return *at == '.' ? skip_any(at + 1, "0") : at;
}

/* The length of the list's first word if the text begins with it, or else 0. */
static ptrdiff_t match(const char *at, const char *end, const char *list)
{
    ptrdiff_t length = 0;
    for (; list[length] && list[length] != ' '; length++)
        if (at + length == end || lower(at[length]) != list[length])
            return 0;
    return length;
}

int find_word(const char *at, const char *end, const char *list)
{
    for (int index = 0; *list && at < end; index++, list = skip_any(strchrnul(list, ' '), " "))
        if (match(at, end, list) == end - at)
            return index;
    return -1;
}

bool contains(const char *at, const char *end, const char *list)
{
    for (; *list; list = skip_any(strchrnul(list, ' '), " "))
        for (const char *from = at; from < end; from++)
            if (lower(*from) == *list && match(from, end, list))
                return true;
    return false;
}

bool is_plain_filler(const char *at)
{
    at = skip_any(at, PADDING);
    if (is_comment(at))
        return true;
    const char rule[] = {*at, 0};
    if (is_one_of(*at, "-=*_~."))
        at = skip_any(skip_any(at, rule), PADDING);
    return *at == '\n';
}

bool holds_control_bytes(const char *at, const char *end)
{
    for (; at < end; at++)
        if ((uint8_t)*at < ' ' && *at != '\t' && *at != '\033')
            return true;
    return false;
}

bool has_odd_quotes(const char *at, const char *end)
{
    bool is_odd = false;
    for (; (at = find_byte(at, end, '"')) < end; at++)
        is_odd = !is_odd;
    return is_odd;
}

excerpt quote(const char *at, const char *end)
{
    excerpt out;
    size_t length = 0;
    for (; at < end && length + sizeof "\\xff..." <= sizeof out.text; at++) {
        uint8_t byte = (uint8_t)*at;
        if (byte < ' ' || byte > '~' || byte == '\\')
            length += (size_t)snprintf(out.text + length, sizeof "\\xff", "\\x%02x", byte);
        else
            out.text[length++] = *at;
    }
    snprintf(out.text + length, sizeof "...", "%s", at < end ? "..." : "");
    return out;
}

bool text_store_grow(text_store *self, uint64_t size)
{
    bool fits = size <= FLIPDROP_MAX_RECORD_BYTES - self->size;
    size_t capacity = 2 * (self->size + size + TEXT_MARGIN);
    capacity = capacity < FLIPDROP_MAX_RECORD_BYTES ? capacity : FLIPDROP_MAX_RECORD_BYTES;
    char *larger = fits ? realloc(self->bytes, capacity + TEXT_MARGIN) : NULL;
    if (larger) {
        memset(larger + self->size, 0, capacity + TEXT_MARGIN - self->size);
        *self = (text_store){larger, self->size, capacity, false};
    }
    self->overflowed = !larger;
    return larger;
}
