#include "fuzz/core/differential.h"

#include "fuzz/core/features.h"
#include "fuzz/core/subjects.h"
#include "fuzz/core/trial.h"
#include "program/program.h"

#include <stdlib.h>
#include <string.h>

answer ask_reference(const batch *input)
{
    answer expected = answer_new(input, REFERENCE_JUNK);
    expect_error("the reference", FLIPDROP_OK, run_operation(&reference, input, &expected));
    return expected;
}

static void spread_values(const trial *test, answer *expected)
{
    const operation *op = expected->operation;
    answer once = ask_reference(&test->distinct);
    size_t *starts = allocate(test->distinct.count + 1, sizeof *starts);
    for (size_t i = 0; i < test->distinct.count; i++)
        starts[i + 1] =
            starts[i] + (op->values_of_case ? op->values_of_case(&test->distinct, i) : 1);
    for (size_t i = 0, next = 0; i < test->input.count; i++)
        for (size_t at = starts[test->origins[i]]; at < starts[test->origins[i] + 1];
             at++, next++) {
            EACH_OUTPUT (output, op)
                memcpy(answer_value(expected, output, next), answer_value(&once, output, at),
                       op->outputs[output].type->bytes);
            if (op->renumber)
                op->renumber(answer_value(expected, 0, next), test->input.first + i);
        }
    free(starts);
    answer_free(&once);
}

static uint64_t sum_over_copies(const trial *test)
{
    uint64_t *terms = allocate(test->distinct.count, sizeof *terms), sum = 0;
    for (size_t i = 0; i < test->distinct.count; i++) {
        batch one = batch_slice(&test->distinct, i, 1);
        answer term = ask_reference(&one);
        terms[i] = *(const uint64_t *)term.values[0];
        answer_free(&term);
        batch_free(&one);
    }
    for (size_t i = 0; i < test->input.count; i++)
        sum += terms[test->origins[i]];
    free(terms);
    return sum;
}

/* The reference's answer, for which it works on each distinct case only once. */
static answer expected_answer(const trial *test)
{
    if (!test->origins || test->input.count <= test->distinct.count)
        return ask_reference(&test->input);
    answer expected = answer_new(&test->input, REFERENCE_JUNK);
    if (test->input.operation->is_summed)
        *(uint64_t *)expected.values[0] = sum_over_copies(test);
    else
        spread_values(test, &expected);
    return expected;
}

static _Noreturn void report_field(const char *output, const field *place, size_t element,
                                   uint64_t expected, uint64_t actual)
{
    char topic[64], text[512] = "";
    snprintf(topic, sizeof topic, "%s%s%s", output, *place->name ? "." : "", place->name);
    FILE *out = fmemopen(text, sizeof text - 1, "w");
    if (!out)
        fail_on_error(FLIPDROP_ERROR_MEMORY);
    if (place->count > 1)
        fprintf(out, "at number %zu, ", element + 1);
    fputs("expected ", out);
    place->print(out, expected);
    fputs(", got ", out);
    place->print(out, actual);
    fclose(out);
    blame_values(expected, actual);
    diverge(topic, "%s", text);
}

void expect_value(const char *output, const value_type *type, const void *expected,
                  const void *actual)
{
    for (const field *place = type->fields; place->name; place++)
        for (size_t i = 0; i < place->count; i++) {
            uint64_t right = 0, given = 0;
            memcpy(&right, (const char *)expected + place->offset + i * place->bytes, place->bytes);
            memcpy(&given, (const char *)actual + place->offset + i * place->bytes, place->bytes);
            if (right != given)
                report_field(output, place, i, right, given);
        }
}

void expect_answer(const batch *input, const answer *expected, const answer *actual)
{
    size_t index = answer_first_difference(expected, actual, 0);
    if (index == expected->count)
        return;
    const operation *op = input->operation;
    blame_case(case_of_value(input, index));
    EACH_OUTPUT (output, op)
        expect_value(op->outputs[output].name, op->outputs[output].type,
                     answer_value(expected, output, index), answer_value(actual, output, index));
    diverge("answer", "value %zu differs", index + 1);
}

static void test_subject(const target *self, const implementation *rules, const batch *input,
                         const answer *expected)
{
    answer actual = answer_new(input, SUBJECT_JUNK);
    expect_error("result", FLIPDROP_OK, run_operation(rules, input, &actual));
    expect_answer(input, expected, &actual);
    answer_free(&actual);
    if (self->extras.try_other_forms)
        self->extras.try_other_forms(rules, input, expected);
}

static void test_within_promises(const target *self, const implementation *rules, const trial *test)
{
    trial promised = trial_within_promises(self->kind, test);
    answer expected = expected_answer(&promised);
    test_subject(self, rules, &promised.input, &expected);
    answer_free(&expected);
    trial_free(&promised);
}

void run_differential(const target *self, const uint8_t *data, size_t size)
{
    trial test = trial_decode(self, data, size);
    blame(&reference); /* which may be the user's code too */
    answer expected = expected_answer(&test);
    note_trial(self->kind, &test, &expected);
    for (const implementation *rules = NULL; (rules = next_subject(self, rules));) {
        if (needs_promises(rules, self->operation))
            test_within_promises(self, rules, &test);
        else
            test_subject(self, rules, &test.input, &expected);
    }
    answer_free(&expected);
    trial_free(&test);
}
