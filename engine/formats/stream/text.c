#include "formats/stream/text.h"

#include <stdio.h>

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

bool starts_with(const char *at, const char *prefix)
{
    while (*prefix && lower(*at) == *prefix)
        at++, prefix++;
    return !*prefix;
}

bool is_word(const char *at, const char *end, const char *word)
{
    return (size_t)(end - at) == strlen(word) && starts_with(at, word);
}

bool contains(const char *at, const char *end, const char *word)
{
    for (ptrdiff_t length = (ptrdiff_t)strlen(word); end - at >= length; at++)
        if (starts_with(at, word))
            return true;
    return false;
}

bool is_plain_filler(const char *at)
{
    at = skip_any(at, PADDING);
    if (is_one_of(*at, "#%") || starts_with(at, "//"))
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
