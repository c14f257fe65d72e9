/* A case of a pair is its sequence of draws. This runs the user's draw function, and keeps them. */
#ifndef OPS_PAIRS_DRAWS_H
#define OPS_PAIRS_DRAWS_H

#include "ops/candidate/line.h"

typedef struct draw {
    uint64_t value;
    uint64_t bound;    /* 0 for any 64 bits */
    uint32_t form;     /* as in <flipdrop/pair.h> */
    uint32_t name_key; /* a digest of its name, or 0 if the drawer keeps none */
} draw;

typedef struct drawn_case {
    draw *draws;
    uint32_t count;
    uint32_t is_rejected;
} drawn_case;

/* Each way of choosing values puts this first in a struct of its own, and sets `choose`. */
typedef struct drawer drawer;
struct drawer {
    flipdrop_source source;
    /* The value of draw number `made.count`, which must be below any bound. */
    uint64_t (*choose)(drawer *self, const draw *asked, const char *name);
    bool is_random;   /* so that no loop in the draw function is starved of values */
    bool skips_names; /* which would cost time in bulk */
    const flipdrop_line *line;
    drawn_case made;
    uint64_t excess; /* of draws, over the limit */
};

/* Fills in an input that is as new. The draws are kept in `room`, which holds FLIPDROP_MAX_DRAWS;
 * given NULL, they last until the next such call. */
drawn_case run_drawer(drawer *self, const flipdrop_line *line, void *input, draw *room);

/* Gives a draw function the values of `model` in turn, and then zeros. */
typedef struct replayer {
    drawer drawer;
    drawn_case model;
} replayer;

replayer replayer_of(drawn_case model);
/* Whether `made` asked for just what `model` did, and was accepted as that was. */
bool draws_alike(drawn_case model, drawn_case made);

#endif
