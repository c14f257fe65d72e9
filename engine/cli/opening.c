#include "cli/opening.h"

#include "formats/squares.h"
#include "formats/write.h"
#include "ops/othello/othello.h"
#include "program/program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Reads and replays an option's text as one game, and settles the size. */
static void read_game(opening *self, const char *option, const char *text, flipdrop_format format,
                      size_t prefix_length)
{
    flipdrop_reader *reader;
    flipdrop_batch *read;
    fail_on_error(flipdrop_reader_from_memory(text, strlen(text), format, &reader));
    fail_on_error(flipdrop_reader_set_size(reader, self->size));
    fail_on_error(flipdrop_reader_set_side(reader, self->side));
    fail_on_error(flipdrop_batch_new(2, &read));
    flipdrop_error error = flipdrop_read(reader, read);
    if (error && read->note_count == 1 && read->notes[0].place.line)
        fail("%s: %s", option, read->notes[0].text);
    if (error || read->note_count > 0 || read->count != 1)
        fail("%s takes %s", option,
             format == FLIPDROP_FORMAT_OBF ? "64 or 36 squares (X, O, -) and the side to move"
                                           : "one transcript, such as f5d6c3");
    if (self->size && self->size != read->size)
        fail("%s is for a board of size %d, not %d", option, read->size, self->size);

    flipdrop_note fault;
    self->size = read->size;
    self->game = read->games[0];
    fail_on_error(othello_replay(&reference, self->size, &self->game, &self->end, 1));
    if (flipdrop_batch_fault(read, 0, &self->end, &fault) == FLIPDROP_OK) {
        uint64_t column =
            fault.place.column > prefix_length ? fault.place.column - prefix_length : 1;
        fail("%s, column %" PRIu64 ": %s", option, column, fault.text);
    }
    flipdrop_batch_free(read);
    flipdrop_reader_free(reader);
}

opening read_opening(int size, int side, const char *position, const char *moves)
{
    opening self = {.size = size, .side = side};
    flipdrop_othello_start(size ? size : 8, &self.game);
    self.end = (flipdrop_result){.black = self.game.black, .white = self.game.white};

    if (!position && side == FLIPDROP_WHITE)
        fail("--side is for a --position that states none; Black moves first at the start");

    size_t room = MAX_POSITION_TEXT + sizeof ";" + (moves ? strlen(moves) : 0);
    char *set_up = allocate(room, 1), *next = set_up;
    if (position) {
        read_game(&self, "--position", position, FLIPDROP_FORMAT_OBF, 0);
        next = write_position(next, self.size, self.end.black, self.end.white, self.end.side);
        next = stpcpy(next, ";");
    }
    if (moves && *moves) {
        stpcpy(next, moves);
        read_game(&self, "--moves", set_up, FLIPDROP_FORMAT_TRANSCRIPT, (size_t)(next - set_up));
    }
    free(set_up);

    for (int i = 0; i < self.game.length; i++)
        self.game.moves[i] = (uint8_t)plain_move(&self.game, i);
    self.game.names_sides = 0;
    self.size = self.size ? self.size : 8;
    self.mover = self.end.side == FLIPDROP_BLACK ? self.end.black : self.end.white;
    self.opponent = self.end.side == FLIPDROP_BLACK ? self.end.white : self.end.black;
    return self;
}
