#include "fuzz/games/motifs.h"

enum { RARITY = 100, MOST_ATTEMPTS = 24, WORD = sizeof(uint64_t), MASK_WORDS = 16 };

/* A cell counts once, in however many boards it changed. */
static int cells_changed(const view *before, const view *after)
{
    uint64_t changed[MASK_WORDS] = {0};
    const shown *old = NULL, *new = NULL;
    while ((old = next_shown(before, old)) && (new = next_shown(after, new))) {
        const uint64_t *left = (const uint64_t *)shown_text(old),
                       *right = (const uint64_t *)shown_text(new);
        size_t words =
            is_grid(old) && old->size == new->size ? (old->size - old->content_at) / WORD : 0;
        for (size_t i = 0; i < words; i++) {
            uint64_t bits = left[i] ^ right[i];
            if (old->form == SHOWN_BITS)
                changed[i % MASK_WORDS] |= bits;
            for (size_t cell = i * WORD; old->form == SHOWN_CELLS && bits; bits >>= 8, cell++)
                changed[cell / 64 % MASK_WORDS] |= (uint64_t)((bits & 0xff) != 0) << cell % 64;
        }
    }
    int count = 0;
    for (int i = 0; i < MASK_WORDS; i++)
        count += changed[i] ? __builtin_popcountll(changed[i]) : 0;
    return count;
}

static bool is_rare(const motif_book *self, int kind)
{
    return self->times_seen[kind] * RARITY < self->moves_seen;
}

void note_move(motif_book *self, const lockstep *game, const char *start)
{
    const position *here = position_in_hand(game);
    int kind = cells_changed(&here[-1].seen, &here->seen) % MOTIF_KINDS;
    self->moves_seen++;
    self->times_seen[kind]++;
    if (!is_rare(self, kind) || game->ply < 2 || game->ply > LONGEST_MOTIF)
        return;
    motif *found = &self->latest[kind];
    found->start = start;
    found->length = game->ply;
    for (int ply = 0; ply < game->ply; ply++)
        found->moves[ply] = game->positions[ply].names[game->positions[ply].played];
}

const motif *choose_motif(const motif_book *self, randomness *random)
{
    const motif *chosen = NULL;
    for (int kind = 0, count = 0; kind < MOTIF_KINDS; kind++)
        if (self->latest[kind].start && is_rare(self, kind) &&
            draw_below(random, (uint32_t)++count) == 0)
            chosen = &self->latest[kind];
    return chosen;
}

void go_to_motif(lockstep *game, const motif *wanted)
{
    begin_game(game, wanted->start);
    for (int index; game->ply < wanted->length - 2 &&
                    (index = find_move(position_in_hand(game), wanted->moves[game->ply])) >= 0;)
        advance(game, index);
}

bool wander_near_motif(lockstep *game, const motif *wanted, style *play, randomness *random)
{
    enum { FREE = 2, PLIES = FREE + 2 };
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        int indexes[PLIES], played = 0;
        for (; played < PLIES && !is_over(game); played++) {
            const position *here = position_in_hand(game);
            indexes[played] = played < FREE
                                  ? move_in_style(play, here, NULL, random)
                                  : find_move(here, wanted->moves[wanted->length - PLIES + played]);
            if (indexes[played] < 0)
                break;
            try_move(game, indexes[played]);
        }
        for (int i = 0; i < played; i++)
            take_back(game);
        for (int i = 0; played == PLIES && i < FREE; i++)
            advance(game, indexes[i]);
        if (played == PLIES)
            return true;
    }
    return false;
}
