/* What every flipdrop program does alike: exit statuses, fatal errors, and the
 * arguments that they share. */
#ifndef PROGRAM_PROGRAM_H
#define PROGRAM_PROGRAM_H

#include <flipdrop/engine.h>
#include <getopt.h>
#include <stdbool.h>
#include <stdio.h>

enum { EXIT_WELL = 0, EXIT_FINDING = 1, EXIT_TROUBLE = 2 };

/* Prints "flipdrop: MESSAGE" and exits with EXIT_TROUBLE. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Has fail() call this after its message, in place of exiting. */
void before_failing(void (*end)(void));
void fail_on_error(flipdrop_error error);

/* Zeroed memory, or fail(). */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Text as printf would give it. The caller frees it. */
char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
/* A copy, exactly sized. */
void *duplicate(const void *bytes, size_t size) __attribute__((returns_nonnull));
/* An array of `count` elements, with room for one more. It may have moved. */
void *with_room(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

/* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements may be pointers */
#define LENGTH(array) (sizeof(array) / sizeof *(array))
/* Adds to an array that starts as NULL, and counts the element. */
#define APPEND(array, count, element)                                                  \
    do {                                                                               \
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements may be pointers */ \
        (array) = with_room((void *)(array), count, sizeof *(array));                  \
        (array)[count] = element;                                                      \
        (count)++;                                                                     \
    } while (0)

/* Part `index` of `count`, from "I/N". */
typedef struct shard {
    uint64_t index, count;
} shard;

/* One of a command's options. The pointer that is set says what it takes, and where that goes. */
typedef struct option_row {
    const char *name; /* without its dashes; NULL ends a table */
    bool *flag;
    const char **text;
    uint64_t *number;
    int *small_number;
    uint64_t least, most; /* for either kind of number */
    double *seconds;
    bool takes_zero; /* seconds */
    int *choice;     /* an index into `choices` */
    const char *const *choices;
    int *board_size;
    shard *shard;
} option_row;

/* Stores the options' values, and fails on an unknown option or a bad value. For --help it prints
 * `help` and exits. It returns NULL at the end, and the operands then start at optind. At a row
 * with no pointer it returns the name instead, with the value in optarg, to be called again. */
const char *read_options(int argc, char **argv, const char *help, const option_row *table);

/* These fail with a message that names `option` and what it takes. */
uint64_t parse_number(const char *option, const char *text, uint64_t least, uint64_t most);
/* The index of `text` in `choices`, which ends with NULL. */
int parse_choice(const char *option, const char *text, const char *const *choices);
_Noreturn void fail_choice(const char *option, const char *text, const char *const *choices);

/* Where part `index` of `total` items starts; index `count` gives `total`. */
uint64_t shard_start(uint64_t total, uint64_t index, uint64_t count);

/* Whether a shell glob matches `name`, with or without its ":suffix". */
bool pattern_matches(const char *pattern, const char *name);

/* PREFIX/`relative`, for the tree that this program runs from. The caller frees it. */
char *installed_path(const char *relative);

/* Where results go in a program that runs the user's code: the true standard output. From the
 * first call on, whatever else is written to standard output goes to standard error. */
FILE *results_stream(void);
/* Flushes the results, and fails if any were lost. */
void finish_output(void);

#endif
