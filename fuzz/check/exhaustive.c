#include "fuzz/blocks/pieces.h"
#include "fuzz/check/stages.h"
#include "fuzz/core/batches.h"
#include "fuzz/core/isolation.h"
#include "fuzz/core/trial.h"

#include <stdlib.h>

/* The odd length leaves every batch a tail. */
enum { BATCH_CASES = 1031, SMALL_SIDE = 4, SMALL_CELLS = 16, SMALL_LAYOUTS = 1521 };

typedef struct gatherer {
    const target *test;
    batch cases;
    size_t held, total;
} gatherer;

static void flush(gatherer *self)
{
    batch cases = batch_slice(&self->cases, 0, self->held);
    cases.depth = 2;
    byte_string input = trial_encode(&cases);
    run_input(self->test, input.data, input.size);
    free(input.data);
    batch_free(&cases);
    self->held = 0;
}

/* The index at which to write another case. */
static size_t next_case(gatherer *self)
{
    if (self->held == BATCH_CASES)
        flush(self);
    self->total++;
    return self->held++;
}

static void add_move(gatherer *self, sides position, int square)
{
    size_t index = next_case(self);
    if (self->cases.games) {
        self->cases.games[index] = (flipdrop_game){position.mover, position.opponent,
                                                   .moves = {(uint8_t)square}, .length = 1};
    } else {
        set_position(&self->cases, index, position);
        self->cases.squares[index] = (uint8_t)square;
    }
}

static void add_filling(gatherer *self, sides position, uint64_t line)
{
    if (!self->cases.squares && !self->cases.games) {
        set_position(&self->cases, next_case(self), position);
        return;
    }
    for (uint64_t rest = line & ~(position.mover | position.opponent); rest; rest &= rest - 1)
        add_move(self, position, __builtin_ctzll(rest));
}

/* (set - whole) & whole steps through the subsets of `whole`, and back to none. */
static void fill_line(gatherer *self, uint64_t line)
{
    uint64_t mover = 0, opponent = 0;
    do {
        uint64_t rest = line & ~mover;
        do
            add_filling(self, (sides){mover, opponent}, line);
        while ((opponent = (opponent - rest) & rest));
    } while ((mover = (mover - line) & line));
}

static void fill_lines(gatherer *self, int size)
{
    uint64_t lines[MAX_LINES];
    for (int i = 0, count = list_lines(size, lines); i < count; i++)
        fill_line(self, lines[i]);
}

/* Placements are taken in rising order, so each layout comes up once. */
static void add_layouts(gatherer *self, canvas *board, int first_placement, int id)
{
    canvas_store(board, &self->cases, next_case(self));
    for (int placement = first_placement; placement < VALID_SHAPES * SMALL_CELLS; placement++) {
        int shape = placement / SMALL_CELLS, cell = placement % SMALL_CELLS;
        if (canvas_fits(board, shape, cell / SMALL_SIDE, cell % SMALL_SIDE)) {
            canvas_paint(board, shape, cell / SMALL_SIDE, cell % SMALL_SIDE, id);
            add_layouts(self, board, placement + 1, id + 1);
            canvas_rename(board, id, 0);
        }
    }
}

static void lay_out_boards(gatherer *self)
{
    canvas board;
    canvas_clear(&board, SMALL_SIDE, SMALL_SIDE);
    add_layouts(self, &board, 0, 1);
    EXPECT(self->total == SMALL_LAYOUTS, "4x4 layouts", "expected %d, got %zu", SMALL_LAYOUTS,
           self->total);
    /* Where boards may be invalid, also every way to give one id to five cells or fewer. */
    for (int cells = 0;
         self->cases.operation->input == INPUT_ANY_BOARDS && cells < 1 << SMALL_CELLS; cells++)
        if (__builtin_popcount(cells) <= 5) {
            for (int i = 0; i < SMALL_CELLS; i++)
                board.cells[i] = cells >> i & 1;
            canvas_store(&board, &self->cases, next_case(self));
        }
}

void run_exhaustive(const target *test)
{
    const operation *op = test->operation;
    if (!op || op->input == INPUT_SEED || op->input == INPUT_PLAYED_GAMES)
        return;
    gatherer self = {test, batch_new(op, BATCH_CASES), 0, 0};
    if (self.cases.boards)
        lay_out_boards(&self);
    else
        fill_lines(&self, op->size);
    flush(&self);
    batch_free(&self.cases);
}
