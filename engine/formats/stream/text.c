#include "formats/stream/text.h"

#include <stdio.h>
#include <stdlib.h>

const char *scan_number(const char *at, int *value)
{
    int number = 0;
    for (; is_digit(*at); at++)
        number = number < NUMBER_CEILING / 10 ? 10 * number + (*at - '0') : NUMBER_CEILING;
    *value = number;
    return at;
}

const char *scan_integer(const char *at, int *value)
{
    bool negative = *at == '-';
    at += negative || *at == '+';
    if (!is_digit(*at))
        return NULL;
    at = scan_number(at, value);
    *value = negative ? -*value : *value;
    return *at == '.' ? skip_any(at + 1, "0") : at;
}

bool is_whole_number(const char *at, const char *end, int *value)
{
    int exponent;
    if (scan_integer(at, value) == end)
        return true;
    /* numpy and spreadsheets write 12 as 1.20e+01. */
    const char *first = at + (*at == '-');
    const char *digit =
        is_digit(*first) && !is_digit(first[1]) ? first + 1 + (first[1] == '.') : end;
    const char *mark = skip_any(digit, DIGITS);
    if (mark >= end || !starts_with(mark, "e+") || scan_integer(mark + 1, &exponent) != end)
        return false;
    /* Three more digits are too many for an id or a square, whatever follows. */
    int number = *first - '0';
    for (int i = 0; i < exponent && i < 3; i++)
        number = 10 * number + (digit < mark ? *digit++ - '0' : 0);
    *value = first > at ? -number : number;
    return skip_any(digit, "0") == mark;
}

int find_word(const char *at, const char *end, const char *list)
{
    for (int index = 0; *list && at < end; index++, list += *list == ' ') {
        const char *next = at;
        for (; next<end && * list> ' ' && lower(*next) == *list; next++)
            list++;
        if (next == end && *list <= ' ')
            return index;
        while (*list > ' ')
            list++;
    }
    return -1;
}

bool contains(const char *at, const char *end, const char *list)
{
    for (const char *stop; *list; list = stop + (*stop == ' ')) {
        stop = strchrnul(list, ' ');
        for (const char *from = at; end - from >= stop - list; from++)
            if (lower(*from) == *list && find_word(from, from + (stop - list), list) == 0)
                return true;
    }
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

bool text_store_grow(text_store *self, uint64_t more)
{
    const size_t limit = 12 << 20;
    if (more > limit - self->size)
        return false;
    size_t capacity = 2 * (self->size + more) < limit ? 2 * (self->size + more) : limit;
    char *larger = realloc(self->bytes, capacity + TEXT_MARGIN);
    if (larger)
        *self = (text_store){larger, self->size, capacity};
    return larger;
}
