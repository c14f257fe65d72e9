/* The functions from which suite.c makes the kind of case that all pairs share.
 * fuzz/core/kind.h says what each is for. */
#ifndef FUZZ_PAIRS_HOOKS_H
#define FUZZ_PAIRS_HOOKS_H

#include "fuzz/core/target.h"
#include "ops/candidate/view.h"
#include "ops/pairs/pairs.h"

/* suite.c: an input of just these cases. */
byte_string encode_cases(const drawn_case *cases, size_t count);

/* compare.c. A rig gathers cases, and compares the sides on a round of them when it is full. */
typedef struct rig rig;
rig *rig_for_rounds(const target *test, bool leaves_input);
/* The draws last until the next call. */
drawn_case add_case(rig *self, drawer *chooser);
void finish_round(rig *self);
void rig_free(rig *self);
void compare_trial(const target *test, const uint8_t *data, size_t size);
uint64_t compare_random_cases(const target *test, randomness *random, size_t length);
void generate_cases(randomness *random, batch *cases, bool keeps_promises);
/* Draws a case anew for a line, and takes what its naive function gives. Says whether the line
 * asked for the same draws. */
bool show_naive_answer(const flipdrop_line *line, drawn_case drawn, view *seen);
/* Fails unless doing so gives `seen` again. */
void require_repeatable(const flipdrop_line *line, drawn_case drawn, const view *seen);

/* survey.c */
void survey_pair(const target *test);

/* small_cases.c */
void try_small_cases(const target *test, double seconds);

/* shrink.c */
bool shrink_draws(shrinker *self, size_t index);

/* show.c */
_Noreturn void report_result(const flipdrop_line *line, uint64_t expected, uint64_t actual);
void print_case(FILE *out, const batch *cases, const verdict *found);
void draw_failing_squares(FILE *out, const operation *op, uint64_t squares);

/* case_text.c */
void print_values_drawn(FILE *out, drawn_case drawn);
void write_draws(FILE *out, const batch *cases, size_t index);
const char *read_draws(const char *text, size_t size, batch *cases);

/* features.c */
void reward_draws(const trial *test, const answer *expected);
void reward_output(const view *seen);

#endif
