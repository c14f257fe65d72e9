/* A finding's case.txt as an input. */
#ifndef FUZZ_CHECK_CASE_TEXT_H
#define FUZZ_CHECK_CASE_TEXT_H

#include "fuzz/check/options.h"
#include "fuzz/core/target.h"

/* If the chosen input is text, replaces it by the bytes of the cases that the text shows. Fails
 * for a .txt file that cannot be read so. */
void decode_case_text(const target *test, options *chosen);

#endif
