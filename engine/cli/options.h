/* The options that the game commands share. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "program/program.h"

typedef struct shared_options {
    const char *backend; /* NULL for the best */
    int threads;         /* 0 for one on each processor */
} shared_options;

/* Ends a command's table of options. */
// clang-format off
#define SHARED_OPTIONS(shared) \
    {"backend", .text = &(shared).backend}, \
    {"threads", .small_number = &(shared).threads, .least = 1, .most = FLIPDROP_MAX_THREADS}, {0}
// clang-format on

#define SHARED_HELP                                                               \
    "  --backend NAME   auto (the default), or a name from `flipdrop backends`\n" \
    "  --threads N      the default is one for each processor\n"

#define SIDE_HELP "the side to move in a position that states none\n"

/* The value of --side, or FLIPDROP_SIDE_UNKNOWN for NULL. */
int parse_side(const char *text);

/* A generator's --count. Fails if `text` is NULL, or if any operand is left over. */
uint64_t parse_count(int argc, char **argv, const char *text);

/* Fails if binary output would go to a terminal. */
void refuse_terminal(void);

#endif
