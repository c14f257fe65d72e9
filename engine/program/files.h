/* Whole files. Each of these fails with a message that names the path. "-" is standard input,
 * or the results stream. */
#ifndef PROGRAM_FILES_H
#define PROGRAM_FILES_H

#include <stdio.h>

/* The bytes, followed by a 0. The caller frees them. */
char *read_file(const char *path, size_t *size);

/* Has `write` fill the file. Whatever happens, it is the old file or the whole new one. */
void save_file(const char *path, void (*write)(FILE *out, const void *context),
               const void *context);
/* To be called before long work whose results go to the file that `option` names. */
void require_writable(const char *option, const char *path);

/* A stream that gathers text in memory. Closing it sets `text`, which the caller frees. */
FILE *text_stream(char **text);
void close_text(FILE *stream);

#endif
