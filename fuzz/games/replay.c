/* Plays a variation that was stored, typed or made by a fuzzer. */
#include "fuzz/core/features.h"
#include "fuzz/core/subjects.h"
#include "fuzz/games/hooks.h"
#include "program/files.h"

#include <stdlib.h>

static bool skips_early_tries;

void skip_early_tries(bool skips)
{
    skips_early_tries = skips;
}

/* A fuzzer learns from many short runs, so it tries all moves only now and then. `check` replays
 * what it finds with every try. */
static bool wants_early_tries(move_name next)
{
    enum { FUZZERS_PERIOD = 16 };
    return is_fuzzing() ? (name_key(next) >> 32) % FUZZERS_PERIOD == 0 : !skips_early_tries;
}

static int chosen_move(const position *here, uint64_t choice)
{
    int best = 0;
    for (int i = 1; i < here->count; i++)
        if (key_distance(name_key(here->names[i]), choice) <
            key_distance(name_key(here->names[best]), choice))
            best = i;
    return best;
}

static _Noreturn void refuse_move(const lockstep *game, move_name name)
{
    const position *here = position_in_hand(game);
    char *legal;
    FILE *out = text_stream(&legal);
    fputs(here->count == 0 ? "the game is over"
          : is_over(game)  ? "games are cut off there"
                           : "there are",
          out);
    for (int i = 0; i < here->count && !is_over(game); i++)
        fprintf(out, " %s", here->names[i].text);
    close_text(out);
    fail("%s: move %d, '%s', is not a legal move; %s", game->test->name, game->ply + 1, name.text,
         legal);
}

static void reward(const lockstep *game, int played)
{
    enum { MOVE_SLOTS = FEATURE_SLOTS / 4 };
    const position *here = position_in_hand(game);
    note_feature("move", (unsigned)(name_key(here->names[played]) >> 32) % MOVE_SLOTS);
    note_feature("moves", (unsigned)here->count);
    note_feature("ply",
                 game->ply < 128 ? (unsigned)game->ply : 128 + magnitude((uint64_t)game->ply));
}

void follow_variation(lockstep *game, variation line)
{
    begin_game(game, line.start);
    move_name name;
    for (uint64_t choice; take_move(&line, &name, &choice);) {
        const position *here = position_in_hand(game);
        int index = is_over(game) ? -1
                    : *name.text  ? find_move(here, name)
                                  : chosen_move(here, choice);
        if (index < 0 && line.is_exact)
            refuse_move(game, name);
        if (index < 0)
            continue;
        bool tries_all = line.moves_size == 0 || wants_early_tries(here->names[index]);
        for (int i = 0; tries_all && i < here->count; i++) {
            try_move(game, i);
            take_back(game);
        }
        reward(game, index);
        advance(game, index);
    }
}

void replay_variation(const target *test, const uint8_t *data, size_t size)
{
    lockstep *game = lockstep_for(test);
    variation line = variation_decode(first_line(test->operation), data, size);
    follow_variation(game, line);
    uint64_t leaves = count_leaves(game, line.depth);
    if (line.is_exact && game->ply == 0)
        expect_stated_count(game, line.start, line.depth, leaves);
    end_game(game);
    free(line.start);
    for (size_t i = 1; i < game->side_count; i++)
        tally_of(game->sides[i]->rules)->runs++;
}
