/* Replays a few games, one in each word of a vector. All are at the same move of their
 * records. A game that has ended goes on swapping sides, and one with any fault is left
 * for walk_game() to explain. */
#include "bitboards.h"
#include "walk.h"

/* A move takes long to play, so two vectors take turns to keep the processor busy. */
enum { MOST_VECTORS = 2, MOST_GAMES = MOST_VECTORS * VEC_WORDS };

/* Stands for the moves past a record's end. It is off the board for either side. */
enum { NO_MOVE = 0xff };

typedef struct walkers {
    vec mover, opponent;
    vec next_moves; /* up to eight, as bytes, with the marks of the right sides cancelled */
    vec marks;      /* FLIPDROP_BY_WHITE in each byte of the eight that is White's to play */
    vec names_sides, length;
    vec written_passes, unwritten_passes;
} walkers;

#define ALL_MARKS (FLIPDROP_BY_WHITE * COLUMN_A)
#define ODD_MARKS (ALL_MARKS & 0xff00ff00ff00ff00)

INLINE walkers start_walking(const flipdrop_game *games, size_t count)
{
    uint64_t mover[VEC_WORDS] = {0}, opponent[VEC_WORDS] = {0}, small_fields[VEC_WORDS] = {0};
    for (size_t i = 0; i < count; i++) {
        const flipdrop_game *game = &games[i];
        mover[i] = game->side ? game->white : game->black;
        opponent[i] = game->side ? game->black : game->white;
        small_fields[i] = game->length | (game->side & 1) << 8 | (uint64_t)game->names_sides << 16;
    }
    vec fields = vec_load(small_fields, VEC_WORDS);
    return (walkers){.mover = vec_load(mover, VEC_WORDS),
                     .opponent = vec_load(opponent, VEC_WORDS),
                     .marks = ODD_MARKS ^ (-(fields >> 8 & 1) & ALL_MARKS),
                     .names_sides = ~VEC_MASK(fields >> 16 == 0),
                     .length = fields & 0xff};
}

/* A move by the wrong side keeps a mark, and so is off the board. */
INLINE void read_moves(walkers *w, const flipdrop_game *games, size_t count, size_t played)
{
    vec words = {0};
    UNROLL
    for (size_t i = 0; i < VEC_WORDS; i++) {
        uint64_t word;
        memcpy(&word, games[i < count ? i : 0].moves + played, sizeof word);
        VEC_WORD(words, i) = word;
    }
    vec left = (w->length - played) & ~-((w->length - played) >> 63);
    vec past_end = vec_shift_left(~vec_splat(0), 8 * left);
    w->next_moves = (words ^ (w->marks & w->names_sides)) | past_end;
}

/* Settles the games of `lanes`, whose move flips nothing. It is good only if the mover is
 * stuck, and either it is a pass, or the other side can play it. Returns what then flips. */
INLINE vec pass_if_stuck(walkers *w, vec lanes)
{
    vec stuck = lanes & VEC_MASK(legal_moves(w->mover, w->opponent) == 0);
    vec written = stuck & VEC_MASK((w->next_moves & 0xff) == FLIPDROP_PASS);
    vec unwritten = stuck & ~written;
    if (vec_any(written))
        w->written_passes += written & ~VEC_MASK(legal_moves(w->opponent, w->mover) == 0) & 1;
    if (!vec_any(unwritten))
        return vec_splat(0);

    vec difference = unwritten & (w->mover ^ w->opponent);
    w->mover ^= difference;
    w->opponent ^= difference;
    w->marks ^= unwritten & ALL_MARKS;
    w->next_moves ^= unwritten & w->names_sides & ALL_MARKS;
    w->unwritten_passes += unwritten & 1;
    return unwritten & flips_of(w->mover, w->opponent, w->next_moves & 0xff);
}

INLINE void play_next(walkers *w)
{
    vec move = w->next_moves & 0xff, flips = flips_at(w->mover, w->opponent, move);
    vec flipless = VEC_MASK(flips == 0) & VEC_MASK((move | FLIPDROP_BY_WHITE) != NO_MOVE);
    if (__builtin_expect(vec_any(flipless), false)) {
        flips |= pass_if_stuck(w, flipless);
        move = w->next_moves & 0xff;
    }
    vec moved =
        w->mover | flips | vec_if_overlap(flips, flips, disc_of(move) & board_squares(SIZE));
    w->mover = w->opponent ^ flips;
    w->opponent = moved;
    w->next_moves >>= 8;
}

/* A bad move may flip discs, but neither fills a square nor counts as a pass, so the sums show it.
 */
static void write_results(walkers w, size_t played, const flipdrop_game *games,
                          flipdrop_result *results, size_t count)
{
    vec is_white = ~VEC_MASK((w.marks >> 8 * (played % 8) & FLIPDROP_BY_WHITE) == 0);
    vec black = vec_select(is_white, w.opponent, w.mover), white = black ^ w.mover ^ w.opponent;
    vec legal[] = {legal_moves(black, white), legal_moves(white, black)};
    for (size_t i = 0; i < count; i++) {
        const flipdrop_game *game = &games[i];
        int unwritten = (int)VEC_WORD(w.unwritten_passes, i), plies = game->length + unwritten;
        int side = (game->side + plies) % 2;
        write_good_result(&results[i], game, VEC_WORD(black, i), VEC_WORD(white, i),
                          VEC_WORD(legal[side], i), VEC_WORD(legal[!side], i), plies);
        if (!has_valid_start(game) ||
            results[i].passes != VEC_WORD(w.written_passes, i) + unwritten)
            results[i] = walk_game(game);
    }
}

/* `vectors` is a constant, so that all their games stay in registers. */
INLINE void walk_together(const flipdrop_game *games, flipdrop_result *results, size_t count,
                          size_t vectors)
{
    size_t longest = 0, counts[MOST_VECTORS] = {smaller(count, VEC_WORDS), count - VEC_WORDS};
    for (size_t i = 0; i < count; i++)
        longest = games[i].length > longest ? games[i].length : longest;
    longest = smaller(longest, FLIPDROP_MAX_MOVES);

    walkers all[MOST_VECTORS];
    UNROLL
    for (size_t v = 0; v < vectors; v++)
        all[v] = start_walking(games + v * VEC_WORDS, counts[v]);
    for (size_t played = 0; played < longest; played++) {
        UNROLL
        for (size_t v = 0; v < vectors; v++) {
            if (played % 8 == 0)
                read_moves(&all[v], games + v * VEC_WORDS, counts[v], played);
            play_next(&all[v]);
        }
    }
    UNROLL
    for (size_t v = 0; v < vectors; v++)
        write_results(all[v], longest, games + v * VEC_WORDS, results + v * VEC_WORDS, counts[v]);
}

void walk_games(const flipdrop_game *games, flipdrop_result *results, size_t count)
{
    size_t done = 0; /* with one word to a vector, nothing is gained */
    for (size_t part; VEC_WORDS > 1 && count - done >= FEWEST_TOGETHER; done += part) {
        part = smaller(count - done, MOST_GAMES);
        if (part > VEC_WORDS)
            walk_together(games + done, results + done, part, MOST_VECTORS);
        else
            walk_together(games + done, results + done, part, 1);
    }
    for (; done < count; done++)
        results[done] = walk_game(&games[done]);
}
