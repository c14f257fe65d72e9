/* Explanations and generated boards have many right forms, so the reference has none
 * to compare with. They are held to what their headers promise. */
#include "fuzz/blocks/hooks.h"
#include "fuzz/core/differential.h"
#include "fuzz/core/features.h"
#include "fuzz/core/subjects.h"
#include "program/program.h"
#include "reference/blocks.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool is_gap_of(const flipdrop_board *board, const piece *block, flipdrop_cell gap)
{
    return gap.row >= block->top && gap.row <= block->bottom && gap.column >= block->left &&
           gap.column <= block->right && cell_at(board, gap.row, gap.column) != block->id;
}

static void check_gaps(const flipdrop_board *board, const piece *block, const flipdrop_cell *gaps)
{
    EXPECT(is_gap_of(board, block, gaps[0]) && is_gap_of(board, block, gaps[1]) &&
               memcmp(&gaps[0], &gaps[1], sizeof *gaps) != 0 && gaps[0].row >= gaps[1].row,
           "gaps", "those given for block %d are not the rest of its box, lower one first",
           block->id);
}

/* Drops a stone towards each gap, and takes the block away with them. */
static void drop_stones(canvas *rest, const piece *block, const flipdrop_cell *gaps)
{
    for (int i = 0; i < 2; i++) {
        int row = -1;
        while (row + 1 < rest->rows && !rest->cells[(row + 1) * rest->columns + gaps[i].column])
            row++;
        EXPECT(row == gaps[i].row, "order", "a stone for block %d stops in row %d, not %d",
               block->id, row + 1, gaps[i].row + 1);
        rest->cells[row * rest->columns + gaps[i].column] = (uint8_t)block->id;
    }
    for (int row = block->top; row <= block->bottom; row++)
        for (int column = block->left; column <= block->right; column++)
            rest->cells[row * rest->columns + column] = 0;
}

static void check_obstacle(const canvas *rest, const piece *block, const flipdrop_block *claim)
{
    flipdrop_cell obstacle = claim->obstacle;
    bool in_the_way = false;
    for (int i = 0; i < 2; i++)
        in_the_way |=
            obstacle.column == claim->gaps[i].column && obstacle.row <= claim->gaps[i].row;
    int id = in_the_way ? rest->cells[obstacle.row * rest->columns + obstacle.column] : 0;
    bool covers_itself = block->shape >= REMOVABLE_SHAPES;
    EXPECT(claim->fate == (covers_itself ? FLIPDROP_COVERS_ITSELF : FLIPDROP_OBSTRUCTED), "fate",
           "block %d is given fate %d", block->id, claim->fate);
    EXPECT(id != 0 && (id == block->id) == covers_itself, "obstacle",
           "row %d, column %d is not what keeps block %d", obstacle.row + 1, obstacle.column + 1,
           block->id);
}

static void check_claims(const flipdrop_board *board, const flipdrop_block *claims, size_t count)
{
    piece pieces[FLIPDROP_MAX_BLOCKS];
    const piece *unclaimed[FLIPDROP_MAX_BLOCKS + 1] = {NULL};
    size_t blocks = (size_t)list_pieces(board, pieces);
    size_t removed = (size_t)ref_removable_blocks(board->cells, board->rows, board->columns);
    EXPECT(count == blocks, "blocks", "expected %zu, got %zu", blocks, count);
    for (size_t i = 0; i < blocks; i++)
        unclaimed[pieces[i].id] = &pieces[i];
    canvas rest;
    canvas_load(&rest, board);
    for (size_t i = 0; i < count; i++) {
        const flipdrop_block *claim = &claims[i];
        const piece *block = unclaimed[claim->id];
        EXPECT(block, "id", "block %d is listed twice, or is not on the board", claim->id);
        unclaimed[claim->id] = NULL;
        check_gaps(board, block, claim->gaps);
        if (i >= removed) {
            check_obstacle(&rest, block, claim);
            continue;
        }
        EXPECT(claim->fate == FLIPDROP_REMOVED && !claim->obstacle.row && !claim->obstacle.column,
               "fate", "%zu blocks can go, but number %zu is said to stay", removed, i + 1);
        drop_stones(&rest, block, claim->gaps);
    }
}

void run_blocks_explain(const target *self, const uint8_t *data, size_t size)
{
    trial test = trial_decode(self, data, size);
    flipdrop_block *claims = allocate(FLIPDROP_MAX_BLOCKS, sizeof *claims);
    note_trial(self->kind, &test, NULL);
    /* There is one explainer for all backends, and it takes one board at a time. */
    for (size_t i = 0; i < test.explicit_count; i++) {
        const flipdrop_board *board = &BOARDS(&test.distinct)[i];
        bool is_valid = ref_first_bad_block(board->cells, board->rows, board->columns) == 0;
        size_t count = SIZE_MAX;
        blame_case(test.lane + i);
        expect_error("result", is_valid ? FLIPDROP_OK : FLIPDROP_ERROR_ARGUMENT,
                     flipdrop_blocks_explain(board, claims, &count));
        if (is_valid)
            check_claims(board, claims, count);
    }
    free(claims);
    trial_free(&test);
}

typedef struct order {
    flipdrop_style style;
    int side, blocks;
    uint64_t seed, first;
    size_t count;
} order;

static size_t board_bytes(const order *wanted)
{
    return (size_t)wanted->side * (size_t)wanted->side;
}

static uint8_t *generate(const implementation *rules, const order *wanted)
{
    size_t bytes = wanted->count * board_bytes(wanted);
    uint8_t *cells = memset(allocate(bytes, 1), 0x5a, bytes);
    expect_error("result", FLIPDROP_OK,
                 flipdrop_blocks_generate(rules->engine, wanted->style, wanted->side,
                                          wanted->blocks, wanted->seed, wanted->first, cells,
                                          wanted->count));
    return cells;
}

static bool can_sink(const flipdrop_board *board, const piece *block)
{
    for (int i = 0; i < 4; i++) {
        flipdrop_cell cell = outline_of(block->shape)->cells[i];
        int row = block->top + cell.row + 1, column = block->left + cell.column;
        if (row == board->rows ||
            (cell_at(board, row, column) && cell_at(board, row, column) != block->id))
            return false;
    }
    return true;
}

static void check_generated(const order *wanted, const uint8_t *cells)
{
    const flipdrop_board *board = &(flipdrop_board){cells, wanted->side, wanted->side};
    int misshapen = ref_first_bad_block(cells, wanted->side, wanted->side);
    int most_id = wanted->blocks > CONTEST_MOST_BLOCKS ? FLIPDROP_MAX_BLOCKS : CONTEST_MOST_BLOCKS;
    EXPECT(misshapen == 0, "shapes", "block %d is not a J, L or T", misshapen);
    piece pieces[FLIPDROP_MAX_BLOCKS];
    int count = list_pieces(board, pieces);
    note_feature("shortfall", (unsigned)(wanted->blocks - count + 7) / 8 * 3 + wanted->style);
    /* However blocks are placed, this few leave room for another. */
    bool has_room = count < wanted->side / 6;
    EXPECT(count == wanted->blocks || (count < wanted->blocks && !has_room), "blocks",
           "asked for %d on side %d, got %d", wanted->blocks, wanted->side, count);
    for (int i = 0; i < count; i++) {
        EXPECT(pieces[i].id <= most_id, "ids", "%d is above %d", pieces[i].id, most_id);
        EXPECT(wanted->style != FLIPDROP_STACK || !can_sink(board, &pieces[i]), "stack",
               "block %d floats", pieces[i].id);
    }
    int removed = wanted->style == FLIPDROP_CHAIN
                      ? ref_removable_blocks(cells, wanted->side, wanted->side)
                      : count;
    EXPECT(removed == count, "chain", "only %d of %d blocks can go", removed, count);
}

static order take_order(byte_source *in)
{
    order wanted;
    wanted.style = (flipdrop_style)(take_byte(in) % 3);
    wanted.side = 1 + take_byte(in) % FLIPDROP_MAX_SIDE;
    wanted.blocks = take_byte(in);
    wanted.count = 1 + take_byte(in) % 3;
    wanted.seed = take_number(in, 8);
    wanted.first = take_number(in, 7);
    return wanted;
}

void run_blocks_generate(const target *self, const uint8_t *data, size_t size)
{
    byte_source in = source_of_bytes(data, size);
    order wanted = take_order(&in), last = wanted;
    last.first += wanted.count - 1;
    last.count = 1;
    note_feature("side", (unsigned)wanted.side * 3 + wanted.style);

    const implementation *rules = next_subject(self, NULL);
    if (!rules)
        return;
    uint8_t *cells = generate(rules, &wanted);
    for (size_t i = 0; i < wanted.count; i++)
        check_generated(&wanted, cells + i * board_bytes(&wanted));
    for (; rules; rules = next_subject(self, rules)) {
        uint8_t *alone = generate(rules, &last);
        EXPECT(memcmp(alone, cells + (wanted.count - 1) * board_bytes(&last), board_bytes(&last)) ==
                   0,
               "sequence", "a board of side %d depends on the backend or the batch", last.side);
        free(alone);
    }
    free(cells);
}

/* A side out of range is refused, and does not spoil its neighbours' answers. */
void misuse_blocks(const implementation *rules, byte_source in)
{
    static const int32_t bad[] = {0, -1, FLIPDROP_MAX_SIDE + 1, 256, INT_MIN, INT_MAX};
    static const uint8_t cell = 0;
    int32_t side = bad[take_byte(&in) % LENGTH(bad)], answers[3];
    int32_t expected[3] = {FLIPDROP_BAD_SIDE, 0, FLIPDROP_BAD_SIDE};
    flipdrop_board boards[3] = {{&cell, side, 1}, {&cell, 1, 1}, {&cell, 1, side}};
    for (int call = 0; call < 2; call++) {
        expect_error("a bad side", FLIPDROP_OK,
                     (call ? flipdrop_blocks_validate : flipdrop_blocks_solve)(rules->engine,
                                                                               boards, answers, 3));
        for (int i = 0; i < 3; i++)
            expect_value("a bad side", &number_type, &expected[i], &answers[i]);
    }
    flipdrop_block blocks[FLIPDROP_MAX_BLOCKS];
    size_t count;
    expect_error("explain", FLIPDROP_ERROR_ARGUMENT,
                 flipdrop_blocks_explain(boards, blocks, &count));
    expect_error("generate", FLIPDROP_ERROR_ARGUMENT,
                 flipdrop_blocks_generate(rules->engine, FLIPDROP_SCATTER, side, 1, 0, 0, NULL, 0));
}
