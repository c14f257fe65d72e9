/* Lists the plies of games that are known to be good, one game in each word.
 * Every position must come out as a bitboard, so slicing would not pay. */
#include "bitboards.h"

/* A word holds the next eight moves of its game, which last eight plies at least. */
enum { STRIDE = 8 };

/* The last word of a flipdrop_ply holds its small fields, at these bits. */
enum {
    PLY_AT = 8 * (offsetof(flipdrop_ply, ply) % 8),
    SIDE_AT = 8 * (offsetof(flipdrop_ply, side) % 8),
    MOVE_AT = 8 * (offsetof(flipdrop_ply, move) % 8),
    SCORE_AT = 8 * (offsetof(flipdrop_ply, score) % 8),
    ROW_WORDS = sizeof(flipdrop_ply) / 8,
};

typedef union words {
    vec all;
    uint64_t of_game[VEC_WORDS];
} words;

typedef struct progress {
    words mover, opponent, fields, moves_read;
} progress;

INLINE void play_stride(progress *now, vec upcoming, words rows[STRIDE][ROW_WORDS])
{
    vec mover = now->mover.all, opponent = now->opponent.all, fields = now->fields.all;
    for (int ply = 0; ply < STRIDE; ply++) {
        /* In a good game, a move that flips nothing is a pass, or the other side's. */
        vec move = upcoming & (FLIPDROP_BY_WHITE - 1);
        vec is_written_pass = VEC_MASK(move == FLIPDROP_PASS);
        vec flips = flips_at(mover, opponent, move & 63) & ~is_written_pass;
        vec passes = VEC_MASK(flips == 0), waits = passes & ~is_written_pass;

        rows[ply][0].all = mover;
        rows[ply][1].all = opponent;
        rows[ply][2].all = legal_moves(mover, opponent);
        rows[ply][3].all = fields | vec_select(passes, vec_splat(FLIPDROP_PASS), move) << MOVE_AT;

        vec next_opponent = mover | flips | (~passes & 1) << (move & 63);
        mover = opponent ^ flips;
        opponent = next_opponent;
        fields = (fields + (UINT64_C(1) << PLY_AT)) ^ UINT64_C(1) << SIDE_AT;
        upcoming >>= ~waits & 8;
        now->moves_read.all += ~waits & 1;
    }
    now->mover.all = mover, now->opponent.all = opponent, now->fields.all = fields;
}

INLINE uint64_t eight_moves(const flipdrop_game *game, size_t from)
{
    /* Near the end of `moves` this reads on into the fields that follow it. */
    uint64_t moves;
    size_t offset = offsetof(flipdrop_game, moves) + smaller(from, FLIPDROP_MAX_MOVES);
    memcpy(&moves, (const uint8_t *)game + offset, sizeof moves);
    return moves;
}

INLINE void copy_rows(flipdrop_ply *to, words rows[STRIDE][ROW_WORDS], size_t game, size_t count)
{
    for (size_t ply = 0; ply < count; ply++) {
        UNROLL
        for (int word = 0; word < ROW_WORDS; word++)
            memcpy((uint8_t *)&to[ply] + 8 * word, &rows[ply][word].of_game[game], 8);
    }
}

/* Returns how many rows it wrote. */
static size_t list_plies(uint64_t first, const flipdrop_game *games, const flipdrop_result *results,
                         flipdrop_ply *plies, size_t width)
{
    progress now = {0};
    size_t start[VEC_WORDS], total = 0, longest = 0;
    for (size_t i = 0; i < width; i++) {
        const flipdrop_game *game = &games[i];
        uint8_t score = (uint8_t)(count_discs(results[i].black) - count_discs(results[i].white));
        now.mover.of_game[i] = game->side ? game->white : game->black;
        now.opponent.of_game[i] = game->side ? game->black : game->white;
        now.fields.of_game[i] =
            (uint32_t)(first + i) | (uint64_t)game->side << SIDE_AT | (uint64_t)score << SCORE_AT;
        start[i] = total;
        total += results[i].plies;
        longest = results[i].plies > longest ? results[i].plies : longest;
    }
    for (size_t ply = 0; ply < longest; ply += STRIDE) {
        words upcoming = {0}, rows[STRIDE][ROW_WORDS];
        for (size_t i = 0; i < width; i++)
            upcoming.of_game[i] = eight_moves(&games[i], now.moves_read.of_game[i]);
        play_stride(&now, upcoming.all, rows);
        for (size_t i = 0; i < width; i++)
            if (ply < results[i].plies)
                copy_rows(plies + start[i] + ply, rows, i, smaller(results[i].plies - ply, STRIDE));
    }
    return total;
}

void KERNEL(plies)(uint64_t first, const flipdrop_game *games, const flipdrop_result *results,
                   flipdrop_ply *plies, size_t count)
{
    for (size_t at = 0; at < count; at += VEC_WORDS)
        plies +=
            list_plies(first + at, games + at, results + at, plies, smaller(count - at, VEC_WORDS));
}
