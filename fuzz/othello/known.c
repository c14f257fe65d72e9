/* Published counts, and games that trip up other programs. */
#include "fuzz/core/differential.h"
#include "fuzz/othello/hooks.h"

#include <string.h>

enum { DEEPEST = 11, DEEPEST_WITHOUT_ENGINE = 7, DEEPEST_WITHOUT_TABLE = 10, TABLE_SIZE = 1 << 22 };

/* By size, convention and depth from 9, where the conventions first differ. The 8x8
 * counts are Aart Bik's, OEIS A124004 and Egaroucid's. */
static const uint64_t shallow_leaves[2][9] = {
    {1, 4, 12, 56, 244, 1364, 7604, 47740, 308716},
    {1, 4, 12, 56, 244, 1396, 8200, 55092, 390216},
};
static const uint64_t deep_leaves[2][3][3] = {
    {{2114912, 14976792, 108820292},
     {2114912, 14976684, 108820072},
     {2115128, 14978604, 108843700}},
    {{3005288, 24571284, 212258800},
     {3005288, 24571056, 212258216},
     {3005320, 24571420, 212260880}},
};

static const struct {
    int size;
    flipdrop_status status;
    const char *name, *moves, *board;
} known_games[] = {
    {6, FLIPDROP_UNFINISHED, "the contest's sample", "b3b4c5b2a2e3",
     "------XO-----XOOO--OXO----X---------"},
    {6, FLIPDROP_UNFINISHED, "a log with a pass", "c2b2a2a1e4c5c6a3d2",
     "O-----OOOO--O-XX----XXX---X-----X---"},
    {6, FLIPDROP_UNFINISHED, "a drawn log", "c2b2", "-------OX-----OX----XO--------------"},
    {8, FLIPDROP_UNFINISHED, "Black must pass", "d3c3b3b2f5a3a1c1",
     "X-O------O------OOXX-------XX------XXX--------------------------"},
    {8, FLIPDROP_UNFINISHED, "the move after a pass", "d3c3b3b2f5a3a1c1e3",
     "X-O------O------OOOOO------XX------XXX--------------------------"},
    {8, FLIPDROP_ILLEGAL, "a move round the edge", "e6f6g6g7f5h6a7",
     "---------------------------OX------XXX------XOOO------O---------"},
    {8, FLIPDROP_ILLEGAL, "a move that flips nothing", "f5c5",
     "---------------------------OX------XXX--------------------------"},
    {8, FLIPDROP_ILLEGAL, "an occupied square", "f5f5",
     "---------------------------OX------XXX--------------------------"},
    {8, FLIPDROP_FINISHED, "a short game", "f5f4c3e6f7g6g4e8g8g5h5",
     "------------------X--------XXXX----XXXXX----X-X------X------O-X-"},
    {8, FLIPDROP_FINISHED, "a wipe-out", "e6f4e3f6g5d6e7f5c5",
     "--------------------X------XXX----XXXXX----XXX------X-----------"},
    {8, FLIPDROP_ILLEGAL, "a move after the end", "e6f4e3f6g5d6e7f5c5a1",
     "--------------------X------XXX----XXXXX----XXX------X-----------"},
};

bool try_known_leaves(const implementation *rules, const operation *op, size_t index)
{
    int size = op->size, depth = (int)index / 3, convention = (int)index % 3;
    if (depth > (rules->engine ? DEEPEST : DEEPEST_WITHOUT_ENGINE))
        return false;
    batch root = batch_new(op, 1);
    set_position(&root, 0, opening_position(size));
    root.options[DEPTH] = (uint64_t)depth;
    root.options[CONVENTION] = (uint64_t)convention;
    root.options[TABLE_BYTES] = depth > DEEPEST_WITHOUT_TABLE ? TABLE_SIZE : 0;
    answer leaves = ask(rules, &root, SUBJECT_JUNK);
    char topic[64];
    snprintf(topic, sizeof topic, "perft %d in convention %d", depth, convention);
    expect_value(topic, &leaves_type,
                 depth < 9 ? &shallow_leaves[size == 8][depth]
                           : &deep_leaves[size == 8][convention][depth - 9],
                 leaves.values[0]);
    answer_free(&leaves);
    batch_free(&root);
    return true;
}

bool try_known_game(const implementation *rules, const operation *op, size_t index)
{
    int size = op->size;
    if (index >= sizeof known_games / sizeof *known_games || known_games[index].size != size)
        return index < sizeof known_games / sizeof *known_games;
    sides start = opening_position(size);
    flipdrop_game game = {.black = start.mover, .white = start.opponent};
    for (const char *move = known_games[index].moves; *move; move += 2)
        game.moves[game.length++] = (uint8_t)(8 * (move[1] - '1') + move[0] - 'a');
    flipdrop_result result = {0};
    expect_error("replay", FLIPDROP_OK, othello_replay(rules, size, &game, &result, 1));
    char board[65] = "";
    for (int cell = 0; cell < size * size; cell++) {
        uint64_t bit = square_bit(cell / size * 8 + cell % size);
        board[cell] = result.black & bit ? 'X' : result.white & bit ? 'O' : '-';
    }
    EXPECT(result.status == known_games[index].status &&
               strcmp(board, known_games[index].board) == 0,
           known_games[index].name, "expected %s with status %d, got %s with status %d",
           known_games[index].board, known_games[index].status, board, result.status);
    return true;
}
