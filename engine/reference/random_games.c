/* The random stream as docs/reference.md defines it, one game at a time. */
#include "othello.h"

static uint64_t splitmix64(uint64_t x)
{
    x += 0x9e3779b97f4a7c15;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

static uint64_t rotate_left(uint64_t x, int bits)
{
    return x << bits | x >> (64 - bits);
}

static uint64_t xoshiro256_plus_plus(uint64_t s[4])
{
    uint64_t word = rotate_left(s[0] + s[3], 23) + s[0];
    uint64_t next[4] = {s[0] ^ s[1] ^ s[3], s[0] ^ s[1] ^ s[2], s[0] ^ s[2] ^ s[1] << 17,
                        rotate_left(s[1] ^ s[3], 45)};
    for (int i = 0; i < 4; i++)
        s[i] = next[i];
    return word;
}

void ref_open_stream(ref_stream *stream, uint64_t seed, int size, uint64_t game_number)
{
    uint64_t key = splitmix64(splitmix64(splitmix64(seed) + (uint64_t)size) + game_number / 64);
    for (int i = 0; i < 4; i++)
        stream->state[i] = key = splitmix64(key);
    stream->plies = 0;
}

/* From 0 to 65535. */
static int fraction(ref_stream *stream, int ply, uint64_t game_number)
{
    for (; stream->plies <= ply; stream->plies++)
        for (int i = 0; i < 16; i++)
            stream->words[stream->plies][i] = xoshiro256_plus_plus(stream->state);

    int value = 0;
    for (int i = 0; i < 16; i++)
        value += (int)(stream->words[ply][i] >> game_number % 64 & 1) << i;
    return value;
}

void ref_random_game(ref_game *game, ref_stream *stream, ref_position start, uint64_t game_number)
{
    ref_begin(game, start);
    for (;;) {
        ref_move moves[64];
        int count = ref_legal_moves(&game->position, moves);
        if (count > 0)
            ref_add_ply(game, moves[fraction(stream, game->plies, game_number) * count / 65536]);
        else if (!ref_is_finished(&game->position))
            ref_add_ply(game, (ref_move){.pass = true});
        else
            return;
    }
}
