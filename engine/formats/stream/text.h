/* Decoded lines, and scanning them without regard to locale. */
#ifndef FORMATS_STREAM_TEXT_H
#define FORMATS_STREAM_TEXT_H

#include <flipdrop.h>
#include <stdbool.h>
#include <string.h>

/* Wide loads may reach this far beyond either end of a line. */
enum { TEXT_MARGIN = 80 };

/* `*end` is always '\n' and no byte before it is, so scans need no other bound. A
 * line above the record limit comes in pieces, cut after a bracket or comma where there is one. */
typedef struct text_line {
    char *start, *end;
    const char *at; /* how far it has been read */
    uint64_t number;
    uint64_t skipped;  /* columns before `start` */
    uint64_t offset;   /* of `start` in the whole text */
    bool resumes, cut; /* another piece went before, or follows */
    bool is_joined;    /* from several lines, so only its start has a place */
} text_line;

static inline flipdrop_place place_at(const text_line *line, const char *at)
{
    uint64_t columns = line->is_joined ? 0 : (uint64_t)(at - line->start);
    return (flipdrop_place){line->number, line->skipped + columns + 1};
}

static inline bool is_space(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char lower(char c)
{
    return c >= 'A' && c <= 'Z' ? (char)(c + 'a' - 'A') : c;
}

static inline bool is_letter(char c)
{
    return lower(c) >= 'a' && lower(c) <= 'z';
}

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* A set that is known to the compiler, as most are, becomes a test of one bit. */
ALWAYS_INLINE bool is_one_of(char c, const char *set)
{
    if (!__builtin_constant_p(strlen(set)))
        return c && strchr(set, c);
    uint64_t low = 0, high = 0;
#pragma GCC unroll 32
    for (size_t i = 0; i < strlen(set); i++)
        *(set[i] < 64 ? &low : &high) |= UINT64_C(1) << set[i] % 64;
    return (uint8_t)c < 64 ? low >> c & 1 : high && (uint8_t)c < 128 && high >> c % 64 & 1;
}

ALWAYS_INLINE const char *skip_any(const char *at, const char *set)
{
    while (is_one_of(*at, set))
        at++;
    return at;
}

static inline const char *skip_spaces(const char *at)
{
    return skip_any(at, " \t");
}

static inline const char *skip_name(const char *at)
{
    while (is_letter(*at) || is_digit(*at) || *at == '_')
        at++;
    return at;
}

/* Stops at the end of the line too. */
ALWAYS_INLINE const char *skip_until(const char *at, const char *set)
{
    while (*at != '\n' && !is_one_of(*at, set))
        at++;
    return at;
}

static inline const char *trim_end(const char *at, const char *end)
{
    while (end > at && is_space(end[-1]))
        end--;
    return end;
}

/* `end` if it is not there. */
static inline const char *find_byte(const char *at, const char *end, char byte)
{
    const char *found = memchr(at, byte, (size_t)(end - at));
    return found ? found : end;
}

static inline bool contains_bytes(const text_line *line, const char *bytes)
{
    return memmem(line->start, (size_t)(line->end - line->start), bytes, strlen(bytes));
}

/* Spaces, and what a spreadsheet puts around a cell. */
#define PADDING " \t,;|\"'"

#define DIGITS "0123456789"

enum { NUMBER_CEILING = 1000000000 };

/* Reads any digits, and returns their end. `value` stops growing at NUMBER_CEILING. */
const char *scan_number(const char *at, int *value);
/* The same with an optional sign, and a fraction of zeros as in "3.0". NULL if there
 * is no digit. */
const char *scan_integer(const char *at, int *value);
/* Whether all of the text is one, or is a whole number written as 1.20e+01. */
bool is_whole_number(const char *at, const char *end, int *value);

/* `prefix` is in lower case, and matches any case. */
static inline bool starts_with(const char *at, const char *prefix)
{
    while (*prefix && lower(*at) == *prefix)
        at++, prefix++;
    return !*prefix;
}

static inline bool is_word(const char *at, const char *end, const char *word)
{
    return (size_t)(end - at) == strlen(word) && starts_with(at, word);
}

/* These take a list of words, separated by spaces. find_word gives the index, or -1. */
int find_word(const char *at, const char *end, const char *list);
bool contains(const char *at, const char *end, const char *list);

static inline bool is_comment(const char *at)
{
    return *at == '#' || *at == '%' || (*at == '/' && at[1] == '/');
}

/* Whether a line is empty, a comment, or a rule such as "-----". */
bool is_plain_filler(const char *at);
bool holds_control_bytes(const char *at, const char *end);
bool has_odd_quotes(const char *at, const char *end);

/* The start of some input, escaped for a message. */
typedef struct excerpt {
    char text[48];
} excerpt;

excerpt quote(const char *at, const char *end);

static inline excerpt quote_string(const char *text)
{
    return quote(text, strchr(text, 0));
}

/* Bytes that are kept, with a TEXT_MARGIN after them. */
typedef struct text_store {
    char *bytes;
    size_t size, capacity;
} text_store;

bool text_store_grow(text_store *self, uint64_t more);

/* Makes room for `more` bytes. False if memory runs out, or the store would pass 12 MiB. */
static inline bool text_store_reserve(text_store *self, uint64_t more)
{
    return more <= self->capacity - self->size || text_store_grow(self, more);
}

#endif
