/* Games: a naive engine and a fast one that must play alike. One line in a candidate's file makes
 * the operation `game.NAME`, for `flipdrop check|fuzz|bench|perft --candidate FILE`.
 *
 * Each side is a type T, of at most 1 MiB, with functions that are named after it:
 *
 *     bool T_start(T *, const char *position);  "startpos" or your own text; false refuses it
 *     int  T_moves(T *, uint32_t *moves);       lists the legal moves; 0 of them ends the game
 *     void T_play(T *, uint32_t move);
 *     void T_name(const T *, uint32_t move, char *text);  before the move is played
 *     void T_show(flipdrop_view *, const T *);            see <flipdrop/pair.h>
 *
 * Each side numbers and orders its moves as it likes, since moves are matched by name. A name has
 * no spaces. A state starts as zeros in C, and is value-initialized in C++. It is copied by
 * assignment, and T_start may be called on it again.
 */
#ifndef FLIPDROP_GAME_H
#define FLIPDROP_GAME_H

#include "pair.h"

#define FLIPDROP_MAX_MOVES 4096 /* the room for a list of moves */
#define FLIPDROP_NAME_BYTES 16  /* the room for a name, with its final 0 */
#define FLIPDROP_MAX_PLIES 1000 /* where a game that does not end is cut off */

#define FLIPDROP_GAME(name, Naive, Fast) \
    FLIPDROP_GAME_(__COUNTER__, #name, #Naive, #Fast, Naive, Fast, FLIPDROP_COPYING_SIDE_)

/* The fast state is never copied. Moves are taken back by:  void T_undo(T *, uint32_t move); */
#define FLIPDROP_GAME_WITH_UNDO(name, Naive, Fast) \
    FLIPDROP_GAME_(__COUNTER__, #name, #Naive, #Fast, Naive, Fast, FLIPDROP_UNDOING_SIDE_)

/* The rest is how flipdrop and your code reach each other, and is not for direct use. */

typedef struct flipdrop_side {
    flipdrop_type state;
    bool (*start)(void *state, const char *position);
    int (*moves)(void *state, uint32_t *moves);
    void (*play)(void *state, uint32_t move);
    void (*name)(const void *state, uint32_t move, char *text);
    void (*show)(flipdrop_view *view, const void *state);
    void (*undo)(void *state, uint32_t move); /* NULL if the state is copied instead */
} flipdrop_side;

typedef struct flipdrop_rules {
    flipdrop_side naive, fast;
} flipdrop_rules;

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */
#define FLIPDROP_SIDE_FUNCTIONS_(side, T) \
    FLIPDROP_ASSERT_(sizeof(T) <= 1 << 20, "FLIPDROP_GAME: " #T " is larger than 1 MiB"); \
    static bool side##_start(void *flipdrop_state, const char *flipdrop_position) \
    { \
        return T##_start((T *)flipdrop_state, flipdrop_position); \
    } \
    static int side##_moves(void *flipdrop_state, uint32_t *flipdrop_moves) \
    { \
        return T##_moves((T *)flipdrop_state, flipdrop_moves); \
    } \
    static void side##_play(void *flipdrop_state, uint32_t flipdrop_move) \
    { \
        T##_play((T *)flipdrop_state, flipdrop_move); \
    } \
    static void side##_name(const void *flipdrop_state, uint32_t flipdrop_move, char *flipdrop_to) \
    { \
        T##_name((const T *)flipdrop_state, flipdrop_move, flipdrop_to); \
    } \
    static void side##_show(flipdrop_view *flipdrop_to, const void *flipdrop_state) \
    { \
        T##_show(flipdrop_to, (const T *)flipdrop_state); \
    }

#define FLIPDROP_COPYING_SIDE_FUNCTIONS FLIPDROP_SIDE_FUNCTIONS_
#define FLIPDROP_UNDOING_SIDE_FUNCTIONS(side, T) \
    FLIPDROP_SIDE_FUNCTIONS_(side, T) \
    static void side##_undo(void *flipdrop_state, uint32_t flipdrop_move) \
    { \
        T##_undo((T *)flipdrop_state, flipdrop_move); \
    }

#define FLIPDROP_COPYING_SIDE_(side, T) \
    {FLIPDROP_TYPE_(T), side##_start, side##_moves, side##_play, side##_name, side##_show, NULL}
#define FLIPDROP_UNDOING_SIDE_(side, T) \
    {FLIPDROP_FIXED_TYPE_(T), side##_start, side##_moves, side##_play, side##_name, side##_show, \
     side##_undo}

#define FLIPDROP_GAME_(id, ...) FLIPDROP_DEFINE_GAME_(id, __VA_ARGS__)
#define FLIPDROP_DEFINE_GAME_(id, name, naive_name, fast_name, Naive, Fast, fast_side) \
    FLIPDROP_QUIETLY_ \
    FLIPDROP_SIDE_FUNCTIONS_(flipdrop_##id##_naive, Naive) \
    fast_side##FUNCTIONS(flipdrop_##id##_fast, Fast) \
    static const flipdrop_rules flipdrop_##id##_rules = { \
        FLIPDROP_COPYING_SIDE_(flipdrop_##id##_naive, Naive), \
        fast_side(flipdrop_##id##_fast, Fast)}; \
    FLIPDROP_REGISTER_(id, name, naive_name, fast_name, Naive, Fast, NULL, &flipdrop_##id##_rules)
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
