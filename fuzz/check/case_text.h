/* A finding's case.txt as an input. */
#ifndef FUZZ_CHECK_CASE_TEXT_H
#define FUZZ_CHECK_CASE_TEXT_H

#include "fuzz/check/options.h"
#include "fuzz/core/target.h"

bool is_named_as_text(const char *path);

/* Replaces the text of the file at `path` by the bytes of the cases that it shows, or fails. A
 * target that takes raw bytes takes text as it is. */
void decode_case_text(const target *test, const char *path, byte_string *input);
/* Likewise for the file that --input names, if its name or its content says that it is text. */
void decode_input(const target *test, options *chosen);

#endif
