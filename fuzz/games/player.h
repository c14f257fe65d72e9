/* One side of a game, called with care: each call is blamed, and given room that it cannot overrun
 * unseen. */
#ifndef FUZZ_GAMES_PLAYER_H
#define FUZZ_GAMES_PLAYER_H

#include "ops/candidate/values.h"
#include "ops/candidate/view.h"
#include "ops/games/games.h"

typedef union move_name {
    char text[FLIPDROP_NAME_BYTES]; /* zeros to the end */
    uint64_t words[2];
} move_name;

enum { REMEMBERED_STARTS = 1024 };

typedef struct player {
    const implementation *rules;
    const flipdrop_line *line;
    const flipdrop_side *calls;
    const char *type;   /* its name */
    values *states;     /* the last is the one in play; those before it wait to be returned to */
    size_t level, made; /* the index of that one, and how many there are */
    uint32_t *moves;    /* as it listed them last */
    char *name_room;
    move_name names[FLIPDROP_MAX_MOVES]; /* room for its own */
    view seen;
    struct {
        uint64_t text_key, digest;
    } starts[REMEMBERED_STARTS];
} player;

player *player_new(const implementation *rules, const operation *op);

/* Returns whether it takes the position. Fails if it did not start alike from it before. */
bool start_player(player *self, const char *position);
/* Fills in `moves`, and returns how many there are. */
int list_moves(player *self);
/* Names the first `count` of those. */
void name_moves(player *self, int count, move_name *names);
void show_state(player *self, view *into);
/* Only a move that is played `to_take_back` can be, unless the side has an undo. */
void play_move(player *self, uint32_t move, bool to_take_back);
void take_move_back(player *self, uint32_t move);

static inline uint64_t name_key(move_name name)
{
    return digest_word(name.words[0] * 0x9e3779b97f4a7c15, name.words[1]);
}

static inline bool same_name(move_name left, move_name right)
{
    return left.words[0] == right.words[0] && left.words[1] == right.words[1];
}

#endif
