/* Filling a flipdrop_batch, and saying what is wrong with its games. */
#ifndef FORMATS_STORE_H
#define FORMATS_STORE_H

#include "formats/draft.h"

void store_clear(flipdrop_batch *batch, bool of_boards);

/* Whether any record would fit, with all the notes that a draft can hold. */
bool store_has_room(const flipdrop_batch *batch);

void store_add_note(flipdrop_batch *batch, const flipdrop_note *note);

/* A game must be of the batch's size, unless it is the first. */
void store_add_record(flipdrop_batch *batch, const draft *record);

/* What is wrong with a move, as the end of a sentence: "flips nothing". */
const char *move_fault_text(flipdrop_fault fault, bool by_white);

/* Whether the batch has such a game. If so, `advice` is a warning about the first, which
 * ends with `option` and the size. */
bool advise_on_size(const flipdrop_batch *batch, const flipdrop_result *results, const char *option,
                    flipdrop_note *advice);

#endif
