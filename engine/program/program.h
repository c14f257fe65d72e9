/* What every flipdrop program does alike: exit statuses, fatal errors, and the
 * arguments that they share. */
#ifndef PROGRAM_PROGRAM_H
#define PROGRAM_PROGRAM_H

#include "ops/implementation.h"

#include <getopt.h>

enum { EXIT_WELL = 0, EXIT_FINDING = 1, EXIT_TROUBLE = 2 };

/* Prints "flipdrop: MESSAGE" and exits with EXIT_TROUBLE. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void fail_on_error(flipdrop_error error);

/* Zeroed memory, or fail(). */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* getopt_long for long options and -h, with our own messages: fails on an unknown
 * option or a missing value. -1 ends the options; operands start at optind. */
int next_option(int argc, char **argv, const struct option *options);

/* These fail with a message that names `option` and what it takes. */
uint64_t parse_number(const char *option, const char *text, uint64_t least, uint64_t most);
double parse_seconds(const char *option, const char *text);
/* The index of `text` in `choices`, which ends with NULL. */
int parse_choice(const char *option, const char *text, const char *const *choices);
/* An Othello board's size. */
int parse_size(const char *text);

/* Part `index` of `count`, from "I/N". */
typedef struct shard {
    uint64_t index, count;
} shard;

shard parse_shard(const char *text);
/* Where part `index` of `total` items starts; index `count` gives `total`. */
uint64_t shard_start(uint64_t total, uint64_t index, uint64_t count);

/* Opens the implementation that --backend named, or fails listing those that run here. */
implementation open_backend(const char *name, int threads);

/* Whether a shell glob matches `name`, with or without its ":suffix". */
bool pattern_matches(const char *pattern, const char *name);

/* PREFIX/`relative`, for the tree that this program runs from. The caller frees it. */
char *installed_path(const char *relative);

/* Flushes standard output, and fails if anything written to it was lost. */
void finish_output(void);

#endif
