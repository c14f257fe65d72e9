/* The line of the user's behind a pair or a game. It is the context of each side's call. */
#ifndef OPS_CANDIDATE_LINE_H
#define OPS_CANDIDATE_LINE_H

#include "ops/implementation.h"
#include "program/program.h"

#include <flipdrop/game.h>

static inline const flipdrop_line *line_of(const implementation *side, const operation *op)
{
    return call_of(side, op).context;
}

/* The line whose naive side is the reference. */
static inline const flipdrop_line *first_line(const operation *op)
{
    return op->reference.context;
}

static inline const char *macro_of(const flipdrop_line *line)
{
    return line->game           ? "FLIPDROP_GAME"
           : *line->pair->kinds ? "FLIPDROP_PAIR"
                                : "FLIPDROP_TYPED_PAIR";
}

/* Fails for a wrong use of a line, and names its place. */
#define REFUSE(at, format, ...) \
    fail("%s:%d: %s(%s): " format, (at)->file, (at)->line, macro_of(at), (at)->name, __VA_ARGS__)

#endif
