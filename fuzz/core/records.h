/* For kinds of input whose case.txt the library's readers can read. */
#ifndef FUZZ_CORE_RECORDS_H
#define FUZZ_CORE_RECORDS_H

#include "ops/batch.h"

#include <flipdrop/formats.h>

/* Makes case `index` from the one record in `read`. Returns NULL, or why it cannot. */
typedef const char *record_taker(const flipdrop_batch *read, batch *cases, size_t index);

/* Adds a case for each record of the text. Returns NULL, or why it cannot. */
const char *read_records(const char *text, size_t size, flipdrop_format format, record_taker *take,
                         batch *cases);

#endif
