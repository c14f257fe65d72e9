/* Operations: each call of the rules, described once, so that benchmarks and
 * checks can run it on any implementation and compare the answers. */
#ifndef OPS_OPERATION_H
#define OPS_OPERATION_H

#include "ops/implementation.h"

/* Which fields of a batch an operation reads. Generators, printers and shrinkers
 * go by this, so a new operation on a known kind of input needs none of its own. */
typedef enum input_kind {
    INPUT_POSITIONS,    /* mover, opponent */
    INPUT_MOVES,        /* mover, opponent, squares */
    INPUT_GAMES,        /* games */
    INPUT_PLAYED_GAMES, /* games, their results, first */
    INPUT_SEED,         /* seed, first */
    INPUT_TREES,        /* mover, opponent, depth, convention, table_bytes */
    INPUT_VALID_BOARDS, /* boards */
    INPUT_ANY_BOARDS    /* boards, valid or not */
} input_kind;

typedef struct operation operation;

/* The input of one call. It owns its arrays and each board's cells. All are sized
 * exactly, so that a sanitizer sees any read past the end. */
typedef struct batch {
    const operation *operation;
    size_t count;
    uint64_t *mover, *opponent;
    uint8_t *squares;
    flipdrop_game *games;
    flipdrop_result *results;
    flipdrop_board *boards;
    uint64_t seed, first;
    int depth;
    flipdrop_convention convention;
    size_t table_bytes;
} batch;

typedef enum value_kind {
    VALUE_SQUARES, /* uint64_t */
    VALUE_COUNT,   /* uint64_t */
    VALUE_NUMBER,  /* int32_t */
    VALUE_STEP,    /* uint8_t */
    VALUE_GAME,    /* flipdrop_game */
    VALUE_RESULT,  /* flipdrop_result */
    VALUE_PLY      /* flipdrop_ply */
} value_kind;

enum { MAX_OUTPUTS = 4 };

/* The output of one call: an exactly sized array for each of the operation's outputs. */
typedef struct answer {
    const operation *operation;
    size_t count; /* values in each array: one a case, but one a ply or one in all for some */
    void *values[MAX_OUTPUTS];
} answer;

struct operation {
    const char *name; /* such as "othello8.flips" */
    int size;         /* of the Othello board; 0 for blocks */
    input_kind input;
    struct {
        const char *name; /* NULL past the last output */
        value_kind kind;
    } outputs[MAX_OUTPUTS];
    bool (*offered_by)(const operation *self, const implementation *rules);
    flipdrop_error (*run)(const implementation *rules, const batch *input, answer *output);
};

/* NULL past the last. */
const operation *operation_at(size_t index);
/* NULL if there is none. */
const operation *operation_named(const char *name);

/* A batch of `count` zeroed cases. Like all of `ops`, exits if memory runs out. */
batch batch_new(const operation *op, size_t count);
/* Gives board `index` zeroed cells of its own, and returns them to be filled. */
uint8_t *batch_resize_board(batch *self, size_t index, int rows, int columns);
/* A copy of `count` cases from `start` on. */
batch batch_slice(const batch *self, size_t start, size_t count);
uint64_t batch_digest(const batch *self);
void batch_free(batch *self);

size_t value_bytes(value_kind kind);
/* Room for the answer to `input`, filled with `junk` so that unwritten bytes show. */
answer answer_new(const batch *input, uint8_t junk);
void answer_fill(answer *self, uint8_t junk);
/* The index of the first value that differs in any output, or `count` if none does. */
size_t answer_first_difference(const answer *left, const answer *right);
uint64_t answer_digest(const answer *self);
void answer_free(answer *self);

#endif
