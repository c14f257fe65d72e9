/* Filling a flipdrop_batch. */
#ifndef FORMATS_BATCH_H
#define FORMATS_BATCH_H

#include "formats/draft.h"

void batch_clear(flipdrop_batch *batch, bool of_boards);

/* Whether any record would fit, with all the notes that a draft can hold. */
bool batch_has_room(const flipdrop_batch *batch);

void batch_add_note(flipdrop_batch *batch, const flipdrop_note *note);

/* A game must be of the batch's size, unless it is the first. */
void batch_add_record(flipdrop_batch *batch, const draft *record);

#endif
