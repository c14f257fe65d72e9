#include "ops/digest.h"
#include "ops/operation.h"
#include "program/program.h"

#include <stdlib.h>

batch batch_new(const operation *op, size_t count)
{
    batch self = {.operation = op, .count = count};
    input_kind input = op->input;
    if (input == INPUT_POSITIONS || input == INPUT_MOVES || input == INPUT_TREES) {
        self.mover = allocate(count, sizeof *self.mover);
        self.opponent = allocate(count, sizeof *self.opponent);
    }
    if (input == INPUT_MOVES)
        self.squares = allocate(count, sizeof *self.squares);
    if (input == INPUT_GAMES || input == INPUT_PLAYED_GAMES)
        self.games = allocate(count, sizeof *self.games);
    if (input == INPUT_PLAYED_GAMES)
        self.results = allocate(count, sizeof *self.results);
    if (input == INPUT_VALID_BOARDS || input == INPUT_ANY_BOARDS)
        self.boards = allocate(count, sizeof *self.boards);
    return self;
}

static size_t cell_count(const flipdrop_board *board)
{
    return board->rows > 0 && board->columns > 0 ? (size_t)board->rows * (size_t)board->columns : 0;
}

uint8_t *batch_resize_board(batch *self, size_t index, int rows, int columns)
{
    flipdrop_board *board = &self->boards[index];
    free((void *)board->cells);
    *board = (flipdrop_board){.rows = rows, .columns = columns};
    uint8_t *cells = allocate(cell_count(board), 1);
    board->cells = cells;
    return cells;
}

/* Applies `action` to the name of each array that a batch may hold, boards aside. */
#define EACH_ARRAY(action) \
    action(mover) action(opponent) action(squares) action(games) action(results)

batch batch_slice(const batch *self, size_t start, size_t count)
{
    batch slice = batch_new(self->operation, count);
    slice.seed = self->seed;
    slice.first = self->first + start;
    slice.depth = self->depth;
    slice.convention = self->convention;
    slice.table_bytes = self->table_bytes;
#define COPY(array)  \
    if (slice.array) \
        memcpy(slice.array, self->array + start, count * sizeof *slice.array);
    EACH_ARRAY(COPY)
    for (size_t i = 0; slice.boards && i < count; i++) {
        const flipdrop_board *board = &self->boards[start + i];
        uint8_t *cells = batch_resize_board(&slice, i, board->rows, board->columns);
        if (cell_count(board) > 0)
            memcpy(cells, board->cells, cell_count(board));
    }
    return slice;
}

uint64_t batch_digest(const batch *self)
{
    const uint64_t settings[] = {self->count,           self->seed,       self->first,
                                 (uint64_t)self->depth, self->convention, self->table_bytes};
    uint64_t digest = digest_bytes(0, settings, sizeof settings);
#define DIGEST(array) \
    if (self->array)  \
        digest = digest_bytes(digest, self->array, self->count * sizeof *self->array);
    EACH_ARRAY(DIGEST)
    for (size_t i = 0; self->boards && i < self->count; i++) {
        digest = digest_word(digest, (uint64_t)self->boards[i].columns);
        digest = digest_bytes(digest, self->boards[i].cells, cell_count(&self->boards[i]));
    }
    return digest;
}

void batch_free(batch *self)
{
#define FREE(array) free(self->array);
    EACH_ARRAY(FREE)
    for (size_t i = 0; self->boards && i < self->count; i++)
        free((void *)self->boards[i].cells);
    free(self->boards);
    *self = (batch){0};
}
