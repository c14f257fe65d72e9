/* Published counts, and games that trip up other programs. */
#include "formats/write.h"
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
    expect_value(topic, &word_type,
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
    char board[MAX_POSITION_TEXT];
    *write_squares(board, size, result.black, result.white, "-XO", 0) = '\0';
    EXPECT(result.status == known_games[index].status &&
               strcmp(board, known_games[index].board) == 0,
           known_games[index].name, "expected %s with status %d, got %s with status %d",
           known_games[index].board, known_games[index].status, board, result.status);
    return true;
}

/* The standard start, several times over, must give playout's games. */
static void expect_playouts(const implementation *rules, const operation *op)
{
    enum { STARTS = 3, GAMES = 7, SEED = 5, FIRST = 50 };
    batch starts = batch_new(op, STARTS);
    starts.seed = SEED;
    starts.first = FIRST;
    starts.options[EACH] = GAMES;
    for (size_t i = 0; i < STARTS; i++)
        set_position(&starts, i, opening_position(op->size));
    flipdrop_game games[STARTS * GAMES];
    flipdrop_result ends[STARTS * GAMES];
    expect_error("playout", FLIPDROP_OK,
                 othello_playout(rules, op->size, SEED, FIRST, games, ends, STARTS * GAMES));
    answer given = ask(rules, &starts, SUBJECT_JUNK);
    for (size_t i = 0; i < given.count; i++) {
        int8_t score = (int8_t)(disc_count(ends[i].black) - disc_count(ends[i].white));
        EACH_OUTPUT (output, op) {
            const value_type *type = op->outputs[output].type;
            const void *right = type == &score_type  ? (void *)&score
                                : type == &game_type ? (void *)&games[i]
                                                     : (void *)&ends[i];
            expect_value("a rollout from the start", type, right, answer_value(&given, output, i));
        }
    }
    answer_free(&given);
    batch_free(&starts);
}

bool try_known_rollout(const implementation *rules, const operation *op, size_t index)
{
    enum { A1 = 1, B1 = 2 };
    /* White is to move and has no choice. The centre is White's too, and out of reach. */
    static const struct {
        const char *name;
        uint64_t white, black;
        int plies, score;
    } forced[] = {
        {"a finished game", 0, A1, 0, 4 - 1},
        {"a last move", A1, B1, 1, 4 + 3},
        {"a pass and a last move", B1, A1, 2, 4 - 3},
    };
    if (index == sizeof forced / sizeof *forced)
        expect_playouts(rules, op);
    if (index >= sizeof forced / sizeof *forced)
        return false;

    batch start = batch_new(op, 1);
    set_position(&start, 0,
                 (sides){forced[index].white | centre_squares(op->size), forced[index].black});
    SIDES(&start)[0] = FLIPDROP_WHITE;
    start.options[EACH] = 1;
    answer given = ask(rules, &start, SUBJECT_JUNK);
    const flipdrop_result *end = given.values[1];
    int score = end ? disc_count(end->white) - disc_count(end->black) : *(int8_t *)given.values[0];
    EXPECT(score == forced[index].score, forced[index].name, "expected a score of %d, got %d",
           forced[index].score, score);
    if (end)
        EXPECT(end->plies == forced[index].plies, forced[index].name, "expected %d plies, got %d",
               forced[index].plies, end->plies);
    answer_free(&given);
    batch_free(&start);
    return true;
}
