/* Random games, LANES at a time and sliced from start to finish. */
#include "choose.h"
#include "playout.h"

enum { LENGTH_BITS = 7 };

/* Outputs are fetched this many games ahead. */
enum { AHEAD = 2 };

typedef struct played_games {
    sliced_position position;
    sliced_mobility mobility;
    sliced_records moves;
    planes lengths;
    int plies, words; /* of moves */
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
    for (int word = words; word < USUAL_WORDS; word++)
        memset(games->moves.words[word].of_lane, 0, LANES * sizeof(uint64_t));
    unslice_number(length, LENGTH_BITS, &games->lengths);
    return words;
}

/* In the order of the lanes, each cache line of the planes is fetched once. `position_of` is NULL
 * if all games have one start. */
INLINE void write_games(const random_games *call, range wanted, size_t first,
                        const played_games *games, const size_t *position_of)
{
    const planes *mover = &games->position.mover, *opponent = &games->position.opponent;
    const planes *first_mover = games->plies % 2 ? opponent : mover;
    const planes *second_mover = games->plies % 2 ? mover : opponent;
    const game_start start = start_of(call, wanted.start / call->each);
    const size_t words = (size_t)games->words;
    for (size_t bit = 0, lane = 0; bit < GAMES_PER_STREAM; bit++)
        for (size_t game = bit; game < LANES; game += GAMES_PER_STREAM, lane++) {
            if (game - first >= wanted.count)
                continue;
            size_t index = wanted.start + game - first;
            if (game - first + AHEAD < wanted.count)
                prefetch_outputs(call, index + AHEAD);
            if (call->games)
                write_moves(&call->games[index], (const uint64_t *)&games->moves + lane,
                            sizeof(planes) / 8, words);
            /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): each wanted game has a start */
            write_outcome(call, index, position_of ? start_of(call, position_of[game]) : start,
                          first_mover->of_lane[lane], second_mover->of_lane[lane],
                          (uint8_t)games->lengths.of_lane[lane]);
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

    transpose(&games.position.mover);
    transpose(&games.position.opponent);
    games.words = call.games || call.results ? unslice_moves(&games) : 0;
    if (games.words == 0)
        memset(games.lengths.of_lane, 0, LANES * sizeof(uint64_t));

    if (first_position != last_position)
        write_games(&call, wanted, first, &games, position_of);
    else if (wanted.count == LANES) /* the usual case gets a loop of its own */
        write_games(&call, (range){wanted.start, LANES}, 0, &games, NULL);
    else
        write_games(&call, wanted, first, &games, NULL);
}
