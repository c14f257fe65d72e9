#include "cli/explain.h"

#include "program/program.h"

typedef struct explanation {
    const flipdrop_board *board;
    flipdrop_block blocks[FLIPDROP_MAX_BLOCKS];
    size_t count, removed;
} explanation;

static void work_out(explanation *self, const flipdrop_board *board)
{
    self->board = board;
    fail_on_error(flipdrop_blocks_explain(board, self->blocks, &self->count));
    self->removed = 0;
    while (self->removed < self->count && self->blocks[self->removed].fate == FLIPDROP_REMOVED)
        self->removed++;
}

static int id_at(const flipdrop_board *board, int row, int column)
{
    return board->cells[row * board->columns + column];
}

static int obstacle_id(const flipdrop_board *board, const flipdrop_block *block)
{
    return id_at(board, block->obstacle.row, block->obstacle.column);
}

/* The gap that the obstacle keeps stones from. */
static flipdrop_cell barred_gap(const flipdrop_block *block)
{
    flipdrop_cell upper = block->gaps[1], obstacle = block->obstacle;
    return upper.column == obstacle.column && upper.row >= obstacle.row ? upper : block->gaps[0];
}

static void describe_removal(FILE *out, size_t step, const flipdrop_block *block)
{
    const flipdrop_cell *gaps = block->gaps;
    fprintf(
        out, "%zu. remove block %d: drop into column %d (to row %d) and column %d (to row %d)\n",
        step, block->id, gaps[0].column + 1, gaps[0].row + 1, gaps[1].column + 1, gaps[1].row + 1);
}

static void describe_stay(FILE *out, const flipdrop_board *board, const flipdrop_block *block)
{
    flipdrop_cell gap = barred_gap(block);
    int row = block->obstacle.row + 1;
    fprintf(out, "block %d stays: its gap at row %d, column %d ", block->id, gap.row + 1,
            gap.column + 1);
    if (block->fate == FLIPDROP_COVERS_ITSELF)
        fprintf(out, "is under its own cell in row %d\n", row);
    else if (gap.row == block->obstacle.row)
        fprintf(out, "is taken by block %d, which stays\n", obstacle_id(board, block));
    else
        fprintf(out, "is under block %d in row %d, which stays\n", obstacle_id(board, block), row);
}

void explain_in_words(FILE *out, const flipdrop_board *board)
{
    explanation self;
    work_out(&self, board);
    for (size_t i = 0; i < self.count; i++) {
        if (i < self.removed)
            describe_removal(out, i + 1, &self.blocks[i]);
        else
            describe_stay(out, board, &self.blocks[i]);
    }
}

void explain_in_json(buffer *out, const flipdrop_board *board)
{
    explanation self;
    work_out(&self, board);
    buffer_add(out, ",\"order\":[");
    for (size_t i = 0; i < self.removed; i++) {
        const flipdrop_block *block = &self.blocks[i];
        buffer_print(out, "%s{\"block\":%d,\"columns\":[%d,%d]}", i > 0 ? "," : "", block->id,
                     block->gaps[0].column + 1, block->gaps[1].column + 1);
    }
    buffer_add(out, "],\"stays\":[");
    for (size_t i = self.removed; i < self.count; i++) {
        const flipdrop_block *block = &self.blocks[i];
        buffer_print(out, "%s{\"block\":%d,\"obstacle\":%d,\"row\":%d,\"column\":%d}",
                     i > self.removed ? "," : "", block->id, obstacle_id(board, block),
                     block->obstacle.row + 1, block->obstacle.column + 1);
    }
    buffer_add(out, "],\"cells\":[[");
    for (int i = 0; i < board->rows * board->columns; i++) {
        buffer_add(out, i == 0 ? "" : i % board->columns == 0 ? "],[" : ",");
        buffer_add_number(out, board->cells[i]);
    }
    buffer_add(out, "]]");
}
