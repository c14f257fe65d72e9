/* The encoding of single cases. Any bytes decode to a case that its operation takes,
 * and every such case can be encoded. The meaning of bytes is frozen: corpora and
 * findings depend on it. docs/encodings.md is the specification. */
#ifndef FUZZ_OTHELLO_CASES_H
#define FUZZ_OTHELLO_CASES_H

#include "fuzz/core/bytes.h"
#include "fuzz/othello/squares.h"
#include "ops/operation.h"

/* `previous` is the position of the case before, which a position may vary. */
sides take_position(byte_source *in, int size, sides previous);
void put_position(byte_string *out, sides position);

uint8_t take_move(byte_source *in, int size, sides position);
void put_move(byte_string *out, uint8_t move);

void take_game(byte_source *in, int size, flipdrop_game *game);
void put_game(byte_string *out, const flipdrop_game *game);

/* The board is valid unless `cases` takes any boards. */
void take_board(byte_source *in, batch *cases, size_t index);
void put_board(byte_string *out, const batch *cases, size_t index);

/* How a side picks its moves. Random games seldom come near the rules' extremes. */
typedef enum policy {
    PLAY_ANY,
    PLAY_FIRST,
    PLAY_LAST,
    PLAY_MOST_FLIPS,
    PLAY_FEWEST_FLIPS,
    PLAY_FEWEST_REPLIES,
    PLAY_MOST_REPLIES
} policy;

/* One of `legal`, which is not empty. `chance` breaks ties. */
int choose_move(int size, sides position, uint64_t legal, policy rule, uint8_t chance);

#endif
