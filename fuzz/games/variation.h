/* The input of a game is a variation: a start and the moves from it.
 *
 *     CHECKSUM (4 bytes)   START   \n   each NAME and a space
 *
 * Any other bytes mean something too, for the fuzzers' sake. If the checksum is not that of a
 * start, it chooses one of the game's own, since engines are not written to parse junk. A name that
 * is not legal is passed over, and two bytes that begin no name choose a move.
 *
 * What a user typed is exact: it ends with \n and a depth to count to, its checksum is of all that
 * follows, and each of its moves must be legal. */
#ifndef FUZZ_GAMES_VARIATION_H
#define FUZZ_GAMES_VARIATION_H

#include "fuzz/core/bytes.h"
#include "fuzz/games/player.h"
#include "ops/games/starts.h"

typedef struct variation {
    char *start; /* its owner frees it */
    const char *moves;
    size_t moves_size;
    bool is_exact;
    int depth;
} variation;

variation variation_decode(const flipdrop_line *game, const uint8_t *data, size_t size);

/* The bytes that the moves are added to. */
byte_string variation_head(const char *start);
/* `moves` are separated by any white space. */
byte_string variation_exact(const char *start, const char *moves, int depth);

/* Takes the next move of a variation, and returns false past the last. If the name is left empty,
 * the bytes are a choice instead. */
bool take_move(variation *self, move_name *name, uint64_t *choice);

#endif
