/* Decoded lines, and scanning them without regard to locale. */
#ifndef FORMATS_STREAM_TEXT_H
#define FORMATS_STREAM_TEXT_H

#include <flipdrop.h>
#include <stdbool.h>
#include <string.h>

/* Wide loads may reach this far beyond either end of a line. */
enum { TEXT_MARGIN = 80 };

/* `*end` is always '\n' and no byte before it is, so scans need no other bound. A
 * line above the record limit comes in pieces, cut after a bracket where there is one. */
typedef struct text_line {
    char *start, *end;
    const char *at; /* how far it has been read */
    uint64_t number;
    uint64_t skipped; /* bytes in its earlier pieces */
    uint64_t offset;  /* of `start` in the whole text */
    bool cut;         /* another piece follows */
} text_line;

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

static inline bool is_one_of(char c, const char *set)
{
    while (*set && *set != c)
        set++;
    return *set != 0;
}

static inline const char *skip_spaces(const char *at)
{
    while (is_space(*at))
        at++;
    return at;
}

static inline const char *skip_any(const char *at, const char *set)
{
    while (is_one_of(*at, set))
        at++;
    return at;
}

/* Stops at the end of the line too. */
static inline const char *skip_until(const char *at, const char *set)
{
    while (*at != '\n' && !is_one_of(*at, set))
        at++;
    return at;
}

/* Spaces, and what a spreadsheet puts around a cell. */
#define PADDING " \t,;|\"'"

enum { NUMBER_CEILING = 1000000000 };

/* Reads any digits, and returns their end. `value` stops growing at NUMBER_CEILING. */
const char *scan_number(const char *at, int *value);
/* The same with an optional sign, and a fraction of zeros as in "3.0". NULL if there
 * is no digit. */
const char *scan_integer(const char *at, int *value);

/* `prefix` is in lower case, and matches any case. */
bool starts_with(const char *at, const char *prefix);
bool is_word(const char *at, const char *end, const char *word);
bool contains(const char *at, const char *end, const char *word);

/* Whether a line is empty, a comment, or a rule such as "-----". */
bool is_plain_filler(const char *at);
bool holds_control_bytes(const char *at, const char *end);

/* The start of some input, escaped for a message. */
typedef struct excerpt {
    char text[48];
} excerpt;

excerpt quote(const char *at, const char *end);

#endif
