/* What the ways of playing random games share. In each, all games are at the same ply: one
 * that must pass, or has finished, places no disc. So a game's length is known only from its
 * last move, and play goes on until each game has a full board or has not moved for two plies. */
#ifndef OTHELLO_PLAYOUT_H
#define OTHELLO_PLAYOUT_H

#include "streams.h"

/* Slicing costs the same for one game as for LANES, so fewer than this go side by side. It gains
 * sooner on 6x6, which has fewer planes but nearly as many rows. */
enum { FEWEST_PLAYED_SLICED = VEC_WORDS == 1 ? 2 * SIZE - 2 : SIZE / 2 * VEC_BYTES + 1 };

#define play_sliced KERNEL(play_sliced)
#define play_together KERNEL(play_together)

/* The games must be among LANES that begin a stream. */
playout_kernel play_sliced;
/* The games must share a stream. */
playout_kernel play_together;

/* A game's index in the outputs, and that of its position in the inputs. It saves a division
 * for each game. */
typedef struct cursor {
    size_t index, position, next_position_at;
} cursor;

INLINE cursor cursor_at(const random_games *call, size_t index)
{
    size_t position = index / call->each;
    return (cursor){index, position, (position + 1) * call->each};
}

INLINE void advance(const random_games *call, cursor *game)
{
    if (++game->index == game->next_position_at) {
        game->position++;
        game->next_position_at += call->each;
    }
}

/* A copy, so that no store to an output can change it. */
typedef struct game_start {
    uint64_t mover, opponent;
    uint8_t side;
} game_start;

INLINE game_start start_of(const random_games *call, size_t position)
{
    return (game_start){call->mover[position], call->opponent[position],
                        call->sides ? call->sides[position] : FLIPDROP_BLACK};
}

/* Stores that miss the cache are served one by one, but prefetches overlap. */
INLINE void prefetch_outputs(const random_games *call, size_t index)
{
    UNROLL
    for (size_t at = 0; at < sizeof *call->games; at += 64)
        if (call->games)
            __builtin_prefetch((const char *)&call->games[index] + at);
    if (call->results)
        __builtin_prefetch(&call->results[index]);
}

/* The words of moves that a game from the standard start fills. */
enum { USUAL_WORDS = (SIZE * SIZE + 4) / 8 };

/* The moves come as `count` words, at least USUAL_WORDS, that lie `stride` apart. */
INLINE void write_moves(flipdrop_game *game, const uint64_t *words, size_t stride, size_t count)
{
    /* In halves, because gcc would clear more with a slow string instruction. */
    memset(game->moves + 8 * USUAL_WORDS, 0, FLIPDROP_MAX_MOVES / 2 - 8 * USUAL_WORDS);
    memset(game->moves + FLIPDROP_MAX_MOVES / 2, 0, FLIPDROP_MAX_MOVES / 2);
    UNROLL
    for (size_t i = 0; i < USUAL_WORDS; i++)
        memcpy(game->moves + 8 * i, &words[i * stride], 8);
    for (size_t i = USUAL_WORDS; i < count; i++)
        memcpy(game->moves + 8 * i, &words[i * stride], 8);
}

/* Writes all that was asked for except the moves. `first_mover` and `second_mover` are the
 * discs at the end. */
INLINE void write_outcome(const random_games *call, size_t index, game_start start,
                          uint64_t first_mover, uint64_t second_mover, uint8_t length)
{
    uint64_t mover = start.mover, opponent = start.opponent;
    uint8_t side = start.side;
    if (call->scores)
        call->scores[index] = (int8_t)(count_discs(first_mover) - count_discs(second_mover));
    if (call->games) {
        flipdrop_game *game = &call->games[index];
        game->black = side ? opponent : mover;
        game->white = side ? mover : opponent;
        uint64_t fields =
            FIELD_AT(flipdrop_game, length, length) | FIELD_AT(flipdrop_game, side, side);
        memcpy((uint8_t *)game + offsetof(flipdrop_game, length), &fields, sizeof fields);
    }
    if (call->results) {
        int placed = count_discs((first_mover | second_mover) ^ (mover | opponent));
        write_result(&call->results[index], side ? second_mover : first_mover,
                     side ? first_mover : second_mover, 0, FLIPDROP_FINISHED, side, length, length,
                     (unsigned)placed);
    }
}

#endif
