/* A failing input, told to people and to programs. */
#ifndef FUZZ_CORE_FINDING_H
#define FUZZ_CORE_FINDING_H

#include "fuzz/core/target.h"
#include "fuzz/core/verdict.h"

#include <stdio.h>

struct finding {
    const target *test;
    verdict verdict;
    const uint8_t *data; /* NULL if no input was running */
    size_t size;
    bool is_alone;     /* the input fails with none before it */
    double time_limit; /* that a hang went past */
};

/* A number with commas between the thousands. */
typedef struct grouped {
    char text[32];
} grouped;
grouped group_digits(uint64_t number);

const char *ending_name(ending kind);

/* The operation, the backend and what went wrong. */
void print_headline(FILE *out, const target *test, const verdict *found);
/* The input as a board, and the details of what went wrong. */
void print_input(FILE *out, const finding *self);
/* A command that fails in the same way: on the file at `path`, or given NULL on the
 * bytes themselves. */
void print_command(FILE *out, const finding *self, const char *path);
void print_shell_word(FILE *out, const char *word);
/* The same, in quotes even if it needs none. */
void print_quoted(FILE *out, const char *word);
/* In double quotes, with anything but plain ASCII escaped. */
void print_escaped(FILE *out, const void *text, size_t size);
/* The words that any such command starts with, which name any candidate too. */
void start_command_for(FILE *out, const char *name, const finding *self);

/* The cases as the game commands read them. Not all inputs have this form. */
bool has_cases(const finding *self);
void print_cases(FILE *out, const finding *self);

/* A finding's row in campaign.json, less what only the campaign knows. `report` may be NULL. */
void print_json(FILE *out, const finding *self, const char *id, const char *report);

#endif
