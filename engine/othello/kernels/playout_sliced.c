/* Random games, LANES at a time and sliced from start to finish. */
#include "choose.h"
#include "playout.h"

enum { LENGTH_BITS = 7 };

typedef struct played_games {
    sliced_position position;
    sliced_mobility mobility;
    sliced_records moves;
    planes lengths;
    int plies;
} played_games;

/* Each word of the vectors has the games of one stream. */
INLINE size_t lane_of(size_t game)
{
    return game % GAMES_PER_STREAM * PLANE_WORDS + game / GAMES_PER_STREAM;
}

static void open_streams(plane state[4], uint64_t seed, uint64_t first_game)
{
    for (uint64_t word = 0; word < PLANE_WORDS; word++) {
        uint64_t stream[4];
        open_stream(stream, seed, first_game + GAMES_PER_STREAM * word);
        for (int i = 0; i < 4; i++)
            state[i][word] = stream[i];
    }
}

static void fill_lanes(planes *set, uint64_t squares)
{
    for (int square = 0; square < 64; square++)
        set->at[square] = (plane){0} - (squares >> square & 1);
}

/* Gives each game its own start, and notes which. The games are numbered from `first`. */
static void slice_starts(const random_games *call, range wanted, size_t first,
                         sliced_position *starts, size_t position_of[LANES])
{
    memset(starts, 0, sizeof *starts);
    cursor at = cursor_at(call, wanted.start);
    for (size_t game = first; game < first + wanted.count; game++, advance(call, &at)) {
        position_of[game] = at.position;
        starts->mover.of_lane[lane_of(game)] = call->mover[at.position];
        starts->opponent.of_lane[lane_of(game)] = call->opponent[at.position];
    }
    transpose(&starts->mover);
    transpose(&starts->opponent);
}

static plane has_empty_square(const sliced_position *position)
{
    plane full = ALL_LANES;
    for (int row = 0; row < SIZE; row++)
        for (int square = 8 * row; square < 8 * row + SIZE; square++)
            full = and_or(full, position->mover.at[square], position->opponent.at[square]);
    return ~full;
}

/* Leaves in each ply's PASS_BIT the lanes that did move. To see that the boards are full saves
 * the last two plies, but is not worth a look until they all can be. */
static void play_games(played_games *games, plane streams[4], int most_empty)
{
    sliced_position *now = &games->position;
    int ply = 0;
    for (plane playing = ALL_LANES, moved_before = ALL_LANES; any_lane(playing);) {
        plane *move = MOVE_OF_PLY(&games->moves, ply);
        plane *moved = &move[PASS_BIT];
        find_mobility(now, &games->mobility);
        choose_square(&games->mobility.legal, streams, move, moved);
        play_legal(now, &games->mobility, move, moved, now);

        playing = *moved | moved_before;
        moved_before = *moved;
        if (++ply >= most_empty)
            playing &= has_empty_square(now);
    }
    games->plies = ply;
}

/* A ply with no move is a pass only if the lane moves again. Returns how many
 * words hold moves. */
static int unslice_moves(played_games *games)
{
    int words = (games->plies + 7) / 8;
    plane moves_later = {0}, length[LENGTH_BITS] = {0};
    for (int ply = 8 * words - 1; ply >= 0; ply--) {
        plane *move = MOVE_OF_PLY(&games->moves, ply);
        plane moved = ply < games->plies ? move[PASS_BIT] : (plane){0};
        UNROLL
        for (int bit = 0; bit < SQUARE_BITS; bit++)
            move[bit] = ply < games->plies ? move[bit] & moved : moved;
        move[PASS_BIT] = moves_later & ~moved;
        move[SIDE_BIT] = (plane){0};
        moves_later |= moved;
        increment(length, LENGTH_BITS, moves_later);
    }
    for (int word = 0; word < words; word++)
        transpose(&games->moves.words[word]);
    unslice_number(length, LENGTH_BITS, &games->lengths);
    return words;
}

INLINE void write_moves(const sliced_records *moves, int words, size_t lane, flipdrop_game *game)
{
    clear_moves(game);
    UNROLL
    for (int word = 0; word < FLIPDROP_MAX_MOVES / 8; word++) {
        if (word >= words)
            break;
        memcpy(game->moves + 8 * word, &moves->words[word].of_lane[lane], 8);
    }
}

void play_sliced(const random_games *shared_call, range wanted)
{
    const random_games call = *shared_call; /* no store to an output can change a copy */
    size_t first = (call.first + wanted.start) % GAMES_PER_STREAM;
    size_t first_position = wanted.start / call.each;
    size_t last_position = (wanted.start + wanted.count - 1) / call.each;
    size_t position_of[LANES];
    played_games games;
    if (first_position == last_position) {
        fill_lanes(&games.position.mover, call.mover[first_position]);
        fill_lanes(&games.position.opponent, call.opponent[first_position]);
    } else {
        slice_starts(&call, wanted, first, &games.position, position_of);
    }

    plane streams[4] = {0};
    open_streams(streams, call.seed, call.first + wanted.start - first);
    int most_empty = 0;
    for (size_t i = first_position; i <= last_position; i++) {
        int empty = SIZE * SIZE - count_discs(call.mover[i] | call.opponent[i]);
        most_empty = empty > most_empty ? empty : most_empty;
    }
    play_games(&games, streams, most_empty);

    planes *first_mover = games.plies % 2 ? &games.position.opponent : &games.position.mover;
    planes *second_mover = games.plies % 2 ? &games.position.mover : &games.position.opponent;
    transpose(first_mover);
    transpose(second_mover);
    bool has_lengths = call.games || call.results;
    int words = has_lengths ? unslice_moves(&games) : 0;

    /* In the order of the lanes, each cache line of the planes is fetched once. */
    for (size_t lane = 0; lane < LANES; lane++) {
        size_t game = lane % PLANE_WORDS * GAMES_PER_STREAM + lane / PLANE_WORDS;
        if (game - first >= wanted.count)
            continue;
        cursor at = {.index = wanted.start + game - first,
                     .position =
                         first_position == last_position ? first_position : position_of[game]};
        if (call.games)
            write_moves(&games.moves, words, lane, &call.games[at.index]);
        write_outcome(&call, at, first_mover->of_lane[lane], second_mover->of_lane[lane],
                      has_lengths ? (uint8_t)games.lengths.of_lane[lane] : 0);
    }
}
