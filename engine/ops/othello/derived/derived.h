/* The operations that are derived from two kernels, such as a candidate's moves and flips.
 *
 * Each works on many positions side by side, which suits both forms of function and
 * lets the processor overlap their work. Answers are trimmed to what is possible before
 * they are used, so that even a wrong candidate is only ever asked what it was promised. */
#ifndef OPS_OTHELLO_DERIVED_H
#define OPS_OTHELLO_DERIVED_H

#include "ops/othello/derived/kernels.h"
#include "ops/othello/othello.h"
#include "othello/geometry.h"

/* As many games as share a random stream. */
enum { LANES = 64 };

typedef struct game_rules {
    int size;
    othello_kernels kernels;
    volatile uint64_t *calls; /* counts their answers, so that slow code is not taken for a hang */
} game_rules;

enum { MAX_KERNEL_OFFERS = 8 };

/* Offers, under `name`, the kernels that are not NULL and, if it `derives`, the operations below.
 * Returns the place after the last offer. The names have a prefix as they join the user's code. */
offer *flipdrop_offer_kernels(offer *next, const char *name, game_rules *rules, bool derives);

/* Their context is a game_rules. */
flipdrop_error flipdrop_derive_step(void *context, const batch *in, answer *out);
flipdrop_error flipdrop_derive_replay(void *context, const batch *in, answer *out);
flipdrop_error flipdrop_derive_playout(void *context, const batch *in, answer *out);
flipdrop_error flipdrop_derive_rollout_scores(void *context, const batch *in, answer *out);
flipdrop_error flipdrop_derive_rollout_games(void *context, const batch *in, answer *out);
flipdrop_error flipdrop_derive_perft(void *context, const batch *in, answer *out);
/* Not offered, since it asks for the flips of passes, which a candidate is not promised. */
flipdrop_error flipdrop_derive_plies(void *context, const batch *in, answer *out);

static inline size_t at_most(size_t limit, size_t count)
{
    return count < limit ? count : limit;
}

static inline uint64_t empty_squares(int size, uint64_t mover, uint64_t opponent)
{
    return board_squares(size) & ~(mover | opponent);
}

static inline bool is_among(uint64_t squares, unsigned move)
{
    return move < 64 && squares >> move & 1;
}

static inline void ask_moves(const game_rules *rules, const uint64_t *mover,
                             const uint64_t *opponent, uint64_t *restrict legal, size_t count)
{
    if (count > 0)
        rules->kernels.moves(mover, opponent, legal, count);
    ++*rules->calls;
    for (size_t i = 0; i < count; i++)
        legal[i] &= empty_squares(rules->size, mover[i], opponent[i]);
}

static inline uint64_t ask_moves_once(const game_rules *rules, uint64_t mover, uint64_t opponent)
{
    uint64_t legal = 0;
    ask_moves(rules, &mover, &opponent, &legal, 1);
    return legal;
}

/* Each square must be empty. */
static inline void ask_flips(const game_rules *rules, const uint64_t *mover,
                             const uint64_t *opponent, const uint8_t *squares,
                             uint64_t *restrict flips, size_t count)
{
    if (count > 0)
        rules->kernels.flips(mover, opponent, squares, flips, count);
    ++*rules->calls;
    for (size_t i = 0; i < count; i++)
        flips[i] &= opponent[i];
}

/* Places a disc or none, turns `flips`, and gives the other side the move. */
static inline void hand_over(uint64_t *mover, uint64_t *opponent, uint64_t placed, uint64_t flips)
{
    uint64_t next_mover = *opponent ^ flips;
    *opponent = *mover | placed | flips;
    *mover = next_mover;
}

static inline uint64_t disc_on(unsigned square)
{
    return UINT64_C(1) << square;
}

/* The result must already say whose move it is. */
static inline void record_discs(flipdrop_result *result, uint64_t mover, uint64_t opponent)
{
    result->black = result->side == FLIPDROP_BLACK ? mover : opponent;
    result->white = result->side == FLIPDROP_BLACK ? opponent : mover;
}

/* Moves on empty squares, gathered for one call of the candidate's flips. */
typedef struct move_list {
    uint64_t mover[LANES], opponent[LANES], flips[LANES];
    uint8_t squares[LANES];
    int lanes[LANES]; /* where each came from */
} move_list;

static inline void list_move(move_list *list, size_t index, size_t lane, uint64_t mover,
                             uint64_t opponent, unsigned square)
{
    list->mover[index] = mover;
    list->opponent[index] = opponent;
    list->squares[index] = (uint8_t)square;
    list->lanes[index] = (int)lane;
}

static inline void find_listed_flips(const game_rules *rules, move_list *list, size_t count)
{
    ask_flips(rules, list->mover, list->opponent, list->squares, list->flips, count);
}

#endif
