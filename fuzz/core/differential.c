/* The target of an operation: every subject must answer as the reference does. */
#include "fuzz/core/batches.h"
#include "fuzz/core/features.h"
#include "fuzz/core/promises.h"
#include "fuzz/core/subjects.h"
#include "fuzz/core/values.h"
#include "fuzz/core/verdict.h"
#include "program/program.h"

#include <stdlib.h>
#include <string.h>

/* Different on each side, so that a byte which neither writes still differs. */
enum { REFERENCE_JUNK = 0xa5, SUBJECT_JUNK = 0x5a };

static answer ask_reference(const batch *input)
{
    answer expected = answer_new(input, REFERENCE_JUNK);
    expect_error("the reference", FLIPDROP_OK, input->operation->run(oracle(), input, &expected));
    return expected;
}

static void *value_at(const answer *values, int output, size_t index)
{
    size_t bytes = value_bytes(values->operation->outputs[output].kind);
    return (uint8_t *)values->values[output] + index * bytes;
}

static int output_count(const operation *op)
{
    int count = 0;
    while (count < MAX_OUTPUTS && op->outputs[count].name)
        count++;
    return count;
}

static void spread_values(const trial *test, answer *expected)
{
    const operation *op = expected->operation;
    answer once = ask_reference(&test->distinct);
    for (int output = 0; output < output_count(op); output++)
        for (size_t i = 0; i < expected->count; i++)
            memcpy(value_at(expected, output, i), value_at(&once, output, test->origins[i]),
                   value_bytes(op->outputs[output].kind));
    answer_free(&once);
}

static void spread_plies(const trial *test, flipdrop_ply *next)
{
    answer once = ask_reference(&test->distinct);
    size_t *starts = allocate(test->distinct.count + 1, sizeof *starts);
    for (size_t i = 0; i < test->distinct.count; i++)
        starts[i + 1] = starts[i] + test->distinct.results[i].plies;
    for (size_t i = 0; i < test->input.count; i++)
        for (size_t at = starts[test->origins[i]]; at < starts[test->origins[i] + 1]; at++) {
            *next = ((const flipdrop_ply *)once.values[0])[at];
            next++->game = (uint32_t)(test->input.first + i);
        }
    free(starts);
    answer_free(&once);
}

static uint64_t summed_leaves(const trial *test)
{
    uint64_t *leaves = allocate(test->distinct.count + 1, sizeof *leaves), sum = 0;
    for (size_t i = 0; i < test->distinct.count; i++) {
        batch root = batch_slice(&test->distinct, i, 1);
        answer below = ask_reference(&root);
        leaves[i] = *(const uint64_t *)below.values[0];
        answer_free(&below);
        batch_free(&root);
    }
    for (size_t i = 0; i < test->input.count; i++)
        sum += leaves[test->origins[i]];
    free(leaves);
    return sum;
}

/* The reference's answer, for which it works on each distinct case only once. */
static answer expected_answer(const trial *test)
{
    if (!test->origins || test->input.count <= test->distinct.count)
        return ask_reference(&test->input);
    answer expected = answer_new(&test->input, REFERENCE_JUNK);
    if (test->input.operation->input == INPUT_TREES)
        *(uint64_t *)expected.values[0] = summed_leaves(test);
    else if (test->input.operation->input == INPUT_PLAYED_GAMES)
        spread_plies(test, expected.values[0]);
    else
        spread_values(test, &expected);
    return expected;
}

static void compare(const batch *input, const answer *expected, const answer *actual)
{
    size_t index = answer_first_difference(expected, actual);
    if (index == expected->count)
        return;
    const operation *op = input->operation;
    const flipdrop_ply *plies = op->input == INPUT_PLAYED_GAMES ? expected->values[0] : NULL;
    blame_case(plies ? (uint32_t)(plies[index].game - input->first) : index);
    for (int output = 0; output < output_count(op); output++)
        expect_value(op->outputs[output].name, op->outputs[output].kind,
                     value_at(expected, output, index), value_at(actual, output, index));
    diverge("answer", "value %zu differs", index + 1);
}

/* Playout may be asked for either of its outputs alone. */
static void play_out_halves(const implementation *rules, const batch *in, answer *out)
{
    int size = in->operation->size;
    for (int half = 0; half < 2; half++)
        expect_error("playout", FLIPDROP_OK,
                     othello_of(rules, size)
                         ->playout(rules, size, in->seed, in->first, half ? out->values[0] : NULL,
                                   half ? NULL : out->values[1], in->count));
}

/* Step may write the next positions over the ones that it reads. */
static void step_in_place(const implementation *rules, const batch *in, answer *out)
{
    int size = in->operation->size;
    uint64_t *mover = out->values[0], *opponent = out->values[1];
    for (size_t i = 0; i < in->count; i++) {
        mover[i] = in->mover[i];
        opponent[i] = in->opponent[i];
    }
    expect_error("step", FLIPDROP_OK,
                 othello_of(rules, size)
                     ->step(rules, size, mover, opponent, in->squares, mover, opponent,
                            out->values[2], out->values[3], in->count));
}

/* Solve takes invalid boards on trust, yet they must not spoil their neighbours' answers. */
static void solve_among_invalid(const implementation *rules, const batch *input,
                                const int32_t *verdicts)
{
    int32_t *removed = allocate(input->count, sizeof *removed);
    expect_error("solve", FLIPDROP_OK,
                 rules->blocks.solve(rules, input->boards, removed, input->count));
    for (size_t i = 1; i < input->count && i < 16; i++) {
        int32_t alone;
        if (verdicts[i] != 0 || verdicts[i - 1] == 0)
            continue;
        fail_on_error(oracle()->blocks.solve(oracle(), &input->boards[i], &alone, 1));
        blame_case(i);
        expect_value("removed", VALUE_NUMBER, &alone, &removed[i]);
    }
    blame_case(0);
    free(removed);
}

static void try_other_forms(const implementation *rules, const batch *input, const answer *expected,
                            answer *actual)
{
    const operation *op = input->operation;
    bool is_step = op->outputs[MAX_OUTPUTS - 1].kind == VALUE_STEP;
    if (op->input == INPUT_ANY_BOARDS && rules->blocks.solve && input->count > 0)
        solve_among_invalid(rules, input, expected->values[0]);
    /* Playouts are slow, so only a quarter of them are made again. */
    if (is_step || (op->input == INPUT_SEED && input->seed % 4 == 0)) {
        answer_fill(actual, SUBJECT_JUNK);
        (is_step ? step_in_place : play_out_halves)(rules, input, actual);
        compare(input, expected, actual);
    }
}

static void test_subject(const implementation *rules, const batch *input, const answer *expected)
{
    answer actual = answer_new(input, SUBJECT_JUNK);
    expect_error("result", FLIPDROP_OK, input->operation->run(rules, input, &actual));
    compare(input, expected, &actual);
    try_other_forms(rules, input, expected, &actual);
    answer_free(&actual);
}

static void test_within_promises(const implementation *rules, const trial *test)
{
    trial promised = trial_within_promises(test);
    answer expected = expected_answer(&promised);
    test_subject(rules, &promised.input, &expected);
    answer_free(&expected);
    trial_free(&promised);
}

void run_differential(const target *self, const uint8_t *data, size_t size)
{
    trial test = trial_decode(self->operation, data, size);
    answer expected = expected_answer(&test);
    note_trial(&test, &expected);
    for (const implementation *rules = NULL; (rules = next_subject(self, rules));) {
        if (rules->needs_promises)
            test_within_promises(rules, &test);
        else
            test_subject(rules, &test.input, &expected);
    }
    answer_free(&expected);
    trial_free(&test);
}
