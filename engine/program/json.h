/* Text that may hold anything, written so that it stays text. */
#ifndef PROGRAM_JSON_H
#define PROGRAM_JSON_H

#include <stdio.h>
#include <string.h>

/* The length of the printable UTF-8 character that `text` starts with, or 0. */
int printable_length(const char *text);

/* A quoted string, as RFC 8259 has it. Bytes that are not UTF-8 become U+FFFD. */
void write_json_string(FILE *out, const char *text);
/* The same in memory, with json_string_room() bytes to write to. Returns the end. */
char *put_json_string(char *out, const char *text);
/* `"key": "text"` */
void write_json_member(FILE *out, const char *key, const char *text);

static inline size_t json_string_room(const char *text)
{
    return strlen("\\u0000") * strlen(text) + strlen("\"\"");
}

#endif
