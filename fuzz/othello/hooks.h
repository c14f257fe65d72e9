/* The functions from which suite.c makes Othello's kinds of case. fuzz/core/kind.h and
 * fuzz/core/target.h say what each is for. */
#ifndef FUZZ_OTHELLO_HOOKS_H
#define FUZZ_OTHELLO_HOOKS_H

#include "fuzz/core/kind.h"
#include "fuzz/othello/walker.h"

/* positions.c, games.c and settings.c: the encoding. */
void take_position_case(byte_source *in, batch *cases, size_t index);
void put_position_case(byte_string *out, const batch *cases, size_t index);
void take_game_case(byte_source *in, batch *cases, size_t index);
void put_game_case(byte_string *out, const batch *cases, size_t index);
enum {
    FIRST_BYTES = 9,
    SEED_BYTES = 8 + FIRST_BYTES,
    ROLLOUT_BYTES = SEED_BYTES + 3,
    TREE_BYTES = 5
};
enum { MOST_GAMES = 4200 }; /* in one batch */
void take_first(byte_source *in, batch *distinct, size_t length);
void put_first(byte_string *out, const batch *cases);
void take_seed(byte_source *in, batch *distinct, size_t length);
void put_seed(byte_string *out, const batch *cases);
void take_rollouts(byte_source *in, batch *distinct, size_t length);
void put_rollouts(byte_string *out, const batch *cases);
void take_tree(byte_source *in, batch *distinct, size_t length);
void put_tree(byte_string *out, const batch *cases);

/* Gives the roots settings that `chance` picks, as deep as the encoding can hold. */
void choose_tree(uint64_t chance, batch *roots);

/* generate.c */
void generate_positions(randomness *random, batch *cases, bool keeps_promises);
void generate_trees(randomness *random, batch *cases, bool keeps_promises);
void generate_games(randomness *random, batch *cases, bool keeps_promises);
void generate_played_games(randomness *random, batch *cases, bool keeps_promises);
void generate_seed(randomness *random, batch *cases, bool keeps_promises);
void generate_starts(randomness *random, batch *cases, bool keeps_promises);

/* lengths.c */
size_t draw_count_of_positions(randomness *random, size_t most);
size_t draw_count_of_games(randomness *random, size_t most);

/* exhaustive.c: every filling of each line of the board. */
void exhaust_lines(gatherer *out);

/* features.c */
void reward_positions(const trial *test, const answer *expected);
void reward_trees(const trial *test, const answer *expected);
void reward_games(const trial *test, const answer *expected);
void reward_playouts(const trial *test, const answer *expected);
void reward_rollouts(const trial *test, const answer *expected);

/* shrink.c */
bool shrink_position(shrinker *self, size_t index);
bool shrink_game(shrinker *self, size_t index);
bool shrink_start(shrinker *self, size_t index);
bool shrink_rollouts(shrinker *self);
bool shrink_tree(shrinker *self);
bool shrink_first(shrinker *self);

/* show.c */
void draw_game(FILE *out, const batch *cases, const verdict *found);
void draw_trees(FILE *out, const batch *cases, const verdict *found);
void draw_playout(FILE *out, const batch *cases, const verdict *found);
void draw_rollouts(FILE *out, const batch *cases, const verdict *found);
void write_game(FILE *out, const batch *cases, size_t index);
void write_game_json(FILE *out, const batch *cases, size_t index);
const char *read_games(const char *text, size_t size, batch *cases);
void draw_squares(FILE *out, const operation *op, uint64_t squares);

/* misuse.c */
void misuse_othello(const implementation *rules, byte_source in);

/* known.c */
bool try_known_leaves(const implementation *rules, const operation *op, size_t index);
bool try_known_game(const implementation *rules, const operation *op, size_t index);
bool try_known_rollout(const implementation *rules, const operation *op, size_t index);

#endif
