#include "formats/store.h"

#include "formats/squares.h"
#include "formats/write.h"

#include <stdlib.h>

/* A batch ends early when one of its stores is full. They are sized so that only
 * large boards and floods of messages do that. */
enum { PLACES_EACH = 64, CELLS_EACH = 128, MAX_NOTES = 256 };

/* Where the rest of a record is kept. */
typedef struct detail {
    move_trail trail;
    uint32_t places, fault;
} detail;

typedef struct store {
    flipdrop_batch view;
    size_t capacity, places_used, cells_used, fault_count;
    flipdrop_note notes[MAX_NOTES + MAX_PENDING_NOTES], faults[MAX_NOTES];
    /* These follow the store in its block. Boards use the room of games, and cells of places. */
    flipdrop_game *games;
    flipdrop_record *records;
    detail *details;
    flipdrop_place *places;
} store;

flipdrop_error flipdrop_batch_new(size_t capacity, flipdrop_batch **batch)
{
    *batch = NULL;
    if (capacity < 1 || capacity > FLIPDROP_MAX_BATCH)
        return FLIPDROP_ERROR_ARGUMENT;
    size_t each = sizeof(flipdrop_game) + sizeof(flipdrop_record) + sizeof(detail) +
                  PLACES_EACH * sizeof(flipdrop_place);
    store *self = malloc(sizeof *self + capacity * each + MAX_CELLS);
    if (!self)
        return FLIPDROP_ERROR_MEMORY;
    self->capacity = capacity;
    self->games = (flipdrop_game *)(self + 1);
    self->records = (flipdrop_record *)(self->games + capacity);
    self->details = (detail *)(self->records + capacity);
    self->places = (flipdrop_place *)(self->details + capacity);
    self->view = (flipdrop_batch){0};
    *batch = &self->view;
    return FLIPDROP_OK;
}

void flipdrop_batch_free(flipdrop_batch *batch)
{
    free(batch);
}

void store_clear(flipdrop_batch *batch, bool of_boards)
{
    store *self = (store *)batch;
    *batch = (flipdrop_batch){.games = of_boards ? NULL : self->games,
                              .boards = of_boards ? (flipdrop_board *)self->games : NULL,
                              .records = self->records,
                              .notes = self->notes,
                              .size = of_boards ? 0 : 8};
    self->places_used = self->cells_used = self->fault_count = 0;
}

bool store_has_room(const flipdrop_batch *batch)
{
    const store *self = (const store *)batch;
    return batch->count < self->capacity && batch->note_count < MAX_NOTES &&
           self->fault_count < MAX_NOTES && self->places_used <= self->capacity * PLACES_EACH &&
           self->cells_used <= self->capacity * CELLS_EACH;
}

void store_add_note(flipdrop_batch *batch, const flipdrop_note *note)
{
    flipdrop_note *added = &((store *)batch)->notes[batch->note_count++];
    *added = *note;
    added->record = (uint32_t)batch->count;
}

void store_add_record(flipdrop_batch *batch, const draft *record)
{
    store *self = (store *)batch;
    detail *extra = &self->details[batch->count];
    *extra = (detail){record->trail, .places = (uint32_t)self->places_used};
    if (batch->games) {
        batch->size = record->size;
        self->games[batch->count] = record->game;
        for (int i = record->trail.packed; i < record->game.length; i++)
            self->places[self->places_used++] = record->places[i];
    } else {
        size_t size = (size_t)record->rows * (size_t)record->columns;
        uint8_t *cells = memcpy((uint8_t *)self->places + self->cells_used, record->cells, size);
        ((flipdrop_board *)self->games)[batch->count] =
            (flipdrop_board){cells, record->rows, record->columns};
        self->cells_used += size;
    }
    if (record->record.unreadable) {
        extra->fault = (uint32_t)self->fault_count;
        self->faults[self->fault_count++] = record->fault;
    }
    self->records[batch->count++] = record->record;
}

const char *move_fault_text(flipdrop_fault fault, bool by_white)
{
    static const char *const texts[] = {
        [FLIPDROP_FAULT_AFTER_END] = "comes after the end of the game",
        [FLIPDROP_FAULT_WRONG_SIDE] = "is marked as Black's, but it is White's turn",
        [FLIPDROP_FAULT_NEEDLESS_PASS] = "is not allowed while there is a move",
        [FLIPDROP_FAULT_OCCUPIED] = "is on an occupied square",
        [FLIPDROP_FAULT_NO_FLIPS] = "flips nothing"};
    if (fault == FLIPDROP_FAULT_WRONG_SIDE && by_white)
        return "is marked as White's, but it is Black's turn";
    return fault <= FLIPDROP_FAULT_NO_FLIPS && texts[fault] ? texts[fault] : "is off the board";
}

/* Names the move as the input does. */
static void describe_move(const store *self, size_t index, const flipdrop_result *result,
                          flipdrop_note *fault)
{
    const detail *extra = &self->details[index];
    int move = self->games[index].moves[result->played], square = move & ~FLIPDROP_BY_WHITE;
    char name[sizeof "pass"] = "pass";
    if (square != FLIPDROP_PASS) {
        square = extra->trail.shifted ? shift_square(square, 1) : square;
        bool in_log = self->view.format == FLIPDROP_FORMAT_BOJ;
        *(in_log ? write_row_and_column(name, square) : write_square(name, square)) = 0;
    }
    flipdrop_place place = extra->trail.first;
    place.column += extra->trail.stride * result->played;
    if (result->played >= extra->trail.packed)
        place = self->places[extra->places + result->played - extra->trail.packed];
    note_write(fault, FLIPDROP_FINDING, place, "move %d (%s) %s", result->played + 1, name,
               move_fault_text(result->fault, move & FLIPDROP_BY_WHITE));
}

flipdrop_error flipdrop_batch_fault(const flipdrop_batch *batch, size_t index,
                                    const flipdrop_result *result, flipdrop_note *fault)
{
    const store *self = (const store *)batch;
    if (index >= batch->count)
        return FLIPDROP_ERROR_ARGUMENT;
    const flipdrop_game *game = batch->games ? &batch->games[index] : NULL;
    if (game && result && result->fault && result->played < game->length &&
        game->moves[result->played] != FLIPDROP_UNREADABLE)
        describe_move(self, index, result, fault);
    else if (batch->records[index].unreadable)
        *fault = self->faults[self->details[index].fault];
    else
        return FLIPDROP_ERROR_ARGUMENT;
    fault->record = (uint32_t)index;
    return FLIPDROP_OK;
}
