/* Othello as the rules state it: a grid of cells, and loops. */
#ifndef REFERENCE_OTHELLO_H
#define REFERENCE_OTHELLO_H

#include <stdbool.h>
#include <stdint.h>

enum { REF_EMPTY = 0, REF_BLACK = 1, REF_WHITE = -1 };

typedef struct ref_position {
    int size;
    int to_move;
    signed char cells[8][8];
} ref_position;

typedef struct ref_move {
    bool pass;
    int row, column;
    int by; /* the side that the record names, or REF_EMPTY */
} ref_move;

typedef enum ref_fault {
    REF_GOOD,
    REF_OFF_BOARD,
    REF_AFTER_END,
    REF_WRONG_SIDE,
    REF_NEEDLESS_PASS,
    REF_OCCUPIED,
    REF_NO_FLIPS
} ref_fault;

/* A game so far. Every ply is listed, passes too. */
typedef struct ref_game {
    ref_position position;
    int plies, passes;
    ref_position before[128];
    ref_move moves[128];
} ref_game;

/* The random words that 64 neighbouring games share, 16 for each ply. */
typedef struct ref_stream {
    uint64_t state[4];
    int plies;
    uint64_t words[128][16];
} ref_stream;

typedef enum ref_convention { REF_BIK, REF_EDAX, REF_FREE_PASS } ref_convention;

ref_position ref_start(int size);

/* Lists the legal moves by rows, and returns their number. */
int ref_legal_moves(const ref_position *position, ref_move moves[64]);
bool ref_is_legal(const ref_position *position, int row, int column);
bool ref_must_pass(const ref_position *position);
bool ref_is_finished(const ref_position *position);

/* Plays a move that is known to be legal. */
void ref_play(ref_position *position, ref_move move);

void ref_begin(ref_game *game, ref_position start);
/* Adds a move that is known to be legal. */
void ref_add_ply(ref_game *game, ref_move move);
/* Adds a recorded move, after the pass that the record left out, if any. A bad
 * move changes nothing. */
ref_fault ref_follow(ref_game *game, ref_move move);

void ref_open_stream(ref_stream *stream, uint64_t seed, int size, uint64_t game_number);
void ref_random_game(ref_game *game, ref_stream *stream, ref_position start, uint64_t game_number);

uint64_t ref_perft(const ref_position *position, int depth, ref_convention convention);

#endif
