/* Replays games side by side. All are at the same move of their records. A game that has ended
 * goes on swapping sides, and one with any fault is left for walk_game() to explain. */
#include "group.h"
#include "walk.h"

/* A move in words takes long to play, so two groups take turns to keep the processor busy. */
enum { MOST_GROUPS = 2 };

typedef struct walkers {
    vec mover[8], opponent[8];
    vec eight_moves[8];
    vec moves_left;
    vec names_sides,
        mark; /* FLIPDROP_BY_WHITE, in such games and in the next move if it is right */
    vec written_passes, unwritten_passes;
} walkers;

INLINE void start_walking(form f, walkers *w, const flipdrop_game *games, size_t count)
{
    uint64_t mover[VEC_BYTES], opponent[VEC_BYTES], numbers[VEC_BYTES];
    for (size_t i = 0; i < lanes_of(f); i++) {
        const flipdrop_game *game = &games[i < count ? i : 0];
        mover[place_of(f, i)] = game->side ? game->white : game->black;
        opponent[place_of(f, i)] = game->side ? game->black : game->white;
        numbers[place_of(f, i)] = game->length | game->side << 8 | game->names_sides << 16;
    }
    vec fields[8];
    load_parts(f, mover, w->mover);
    load_parts(f, opponent, w->opponent);
    load_parts(f, numbers, fields);
    w->moves_left = byte_of(f, fields, 0);
    w->names_sides = ~zero_lanes(f, byte_of(f, fields, 2)) & in_each_lane(f, FLIPDROP_BY_WHITE);
    w->mark = ~zero_lanes(f, byte_of(f, fields, 1)) & w->names_sides;
    w->written_passes = w->unwritten_passes = (vec){0};
}

INLINE void read_moves(form f, walkers *w, const flipdrop_game *games, size_t count, size_t played)
{
    uint64_t words[VEC_BYTES];
    vec in_words = {0};
    UNROLL
    for (size_t i = 0; i < lanes_of(f); i++) {
        memcpy(&words[place_of(f, i)], games[i < count ? i : 0].moves + played, sizeof *words);
        if (f == IN_WORDS) /* a vector that is loaded at once would wait for the stores */
            VEC_WORD(in_words, i) = words[i];
    }
    if (f == IN_WORDS)
        w->eight_moves[0] = in_words;
    else
        to_rows(words, w->eight_moves);
}

/* As row_play(). But in words, a move on a taken square or off a small board may flip discs. */
INLINE vec play(form f, walkers *w, vec move)
{
    if (f == IN_ROWS) {
        vec is_flipless;
        row_play(w->mover, w->opponent, &move, &is_flipless);
        return is_flipless;
    }
    vec mover = w->mover[0], flips = flips_at(mover, w->opponent[0], move);
    w->mover[0] = w->opponent[0] ^ flips;
    w->opponent[0] =
        mover | flips | vec_if_overlap(flips, flips, disc_of(move) & board_squares(SIZE));
    return VEC_MASK(flips == 0);
}

/* The games of `lanes` have passed, since their move flips nothing. That is good only if the
 * mover was stuck, and either the move is a pass, or the other side can play it. */
INLINE void settle_passes(form f, walkers *w, vec move, vec lanes)
{
    vec legal[8];
    find_moves(f, w->opponent, w->mover, legal);
    vec stuck = lanes & empty_lanes(f, legal);
    vec written = stuck & zero_lanes(f, move ^ in_each_lane(f, FLIPDROP_PASS));
    vec unwritten = stuck & ~written;
    w->written_passes += written & in_each_lane(f, 1);
    if (!vec_any(unwritten))
        return;

    w->unwritten_passes += unwritten & in_each_lane(f, 1);
    w->mark ^= unwritten & w->names_sides;
    play(f, w, (move ^ w->names_sides) | ~unwritten);
    UNROLL
    for (int i = 0; i < parts_of(f); i++) { /* the others swap back */
        vec difference = (w->mover[i] ^ w->opponent[i]) & ~unwritten;
        w->mover[i] ^= difference;
        w->opponent[i] ^= difference;
    }
}

/* A move by the wrong side keeps a mark, and so is off the board. */
INLINE void play_next(form f, walkers *w, size_t played)
{
    vec has_ended = zero_lanes(f, w->moves_left);
    vec move = (byte_of(f, w->eight_moves, played % 8) ^ w->mark) | has_ended;
    vec flipless = play(f, w, move) & ~has_ended;
    w->moves_left = bytes_excess(w->moves_left, in_each_lane(f, 1));
    w->mark ^= w->names_sides;
    if (__builtin_expect(vec_any(flipless), false))
        settle_passes(f, w, move, flipless);
}

/* A bad move neither fills a square nor counts as a pass, so the sums show it. */
INLINE void write_results(form f, const walkers *w, size_t played, const flipdrop_game *games,
                          flipdrop_result *results, size_t count)
{
    uint64_t discs[2][VEC_BYTES], legal[2][VEC_BYTES];
    vec found[8], passes[] = {w->written_passes, w->unwritten_passes};
    store_parts(f, w->mover, discs[0]);
    store_parts(f, w->opponent, discs[1]);
    find_moves(f, w->mover, w->opponent, found);
    store_parts(f, found, legal[0]);
    find_moves(f, w->opponent, w->mover, found);
    store_parts(f, found, legal[1]);
    for (size_t i = 0; i < count; i++) {
        const flipdrop_game *game = &games[i];
        size_t at = place_of(f, i), unwritten = number_in_lane(f, &passes[1], i);
        size_t black = (game->side + played + unwritten) % 2, mover = (played - game->length) % 2;
        write_good_result(&results[i], game, discs[black][at], discs[!black][at], legal[mover][at],
                          legal[!mover][at], (int)(game->length + unwritten));
        if (is_for_walk_game(game) ||
            results[i].passes != number_in_lane(f, &passes[0], i) + unwritten)
            results[i] = walk_game(game);
    }
}

/* `groups` is a constant, so that games in words stay in registers. */
INLINE void walk_groups(form f, size_t groups, const flipdrop_game *games, flipdrop_result *results,
                        size_t count)
{
    const size_t lanes = lanes_of(f), counts[MOST_GROUPS] = {smaller(count, lanes), count - lanes};
    size_t longest = 0;
    for (size_t i = 0; i < count; i++)
        longest = games[i].length > longest ? games[i].length : longest;
    longest = smaller(longest, FLIPDROP_MAX_MOVES);

    walkers all[MOST_GROUPS];
    UNROLL
    for (size_t g = 0; g < groups; g++)
        start_walking(f, &all[g], games + g * lanes, counts[g]);
    for (size_t played = 0; played < longest;) {
        UNROLL
        for (size_t g = 0; g < groups; g++)
            read_moves(f, &all[g], games + g * lanes, counts[g], played);
        do {
            UNROLL
            for (size_t g = 0; g < groups; g++)
                play_next(f, &all[g], played);
        } while (++played % 8 != 0 && played < longest);
    }
    UNROLL
    for (size_t g = 0; g < groups; g++)
        write_results(f, &all[g], longest, games + g * lanes, results + g * lanes, counts[g]);
}

void walk_games(const flipdrop_game *games, flipdrop_result *results, size_t count)
{
    size_t done = 0; /* with one word to a vector, nothing is gained */
    for (size_t part; VEC_WORDS > 1 && count - done >= FEWEST_TOGETHER; done += part) {
        /* A game or two beyond whole vectors of words cost little, walked alone. */
        bool fills_rows = count - done >= FEWEST_IN_ROWS + FEWEST_TOGETHER - 1;
        part = smaller(count - done, fills_rows ? VEC_BYTES : MOST_GROUPS * VEC_WORDS);
        if (part >= FEWEST_IN_ROWS)
            walk_groups(IN_ROWS, 1, games + done, results + done, part);
        else if (part > VEC_WORDS)
            walk_groups(IN_WORDS, MOST_GROUPS, games + done, results + done, part);
        else
            walk_groups(IN_WORDS, 1, games + done, results + done, part);
    }
    for (; done < count; done++)
        results[done] = walk_game(&games[done]);
}
