/* Whole files. Each of these fails with a message that names the path. "-" is standard input,
 * or the results stream. */
#ifndef PROGRAM_FILES_H
#define PROGRAM_FILES_H

#include <stdbool.h>
#include <stdio.h>

/* The bytes, followed by a 0. The caller frees them. */
char *read_file(const char *path, size_t *size);

/* Has `write` fill the file. Whatever happens, it is the old file or the whole new one. */
void save_file(const char *path, void (*write)(FILE *out, const void *context),
               const void *context);
void require_writable(const char *option, const char *path);

bool is_standard_output(const char *path);
/* Whether it names a file that is open already, which is added to and never replaced. */
bool is_stream(const char *path);
/* Fills and returns `real`, of PATH_MAX bytes. Unlike realpath, it does not need the file itself
 * to exist, even at the end of a symbolic link. */
char *real_path(const char *path, char *real);

/* A stream that gathers text in memory. Closing it sets `text`, which the caller frees. */
FILE *text_stream(char **text);
void close_text(FILE *stream);

#endif
