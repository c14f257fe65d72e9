#include "fuzz/core/differential.h"

#include "fuzz/core/features.h"
#include "fuzz/core/subjects.h"
#include "fuzz/core/trial.h"
#include "ops/candidate/load.h"
#include "program/child.h"
#include "program/program.h"

#include <stdlib.h>
#include <string.h>

static bool spares_reference;

void spare_reference(bool spares)
{
    spares_reference = spares;
}

/* Slow code is not hung as long as it fills in its answer, or answers our drivers. */
static uint64_t sign_of_life(const void *output)
{
    return answer_digest(output) + candidate_calls;
}

void answer_into(const implementation *rules, const batch *input, answer *output)
{
    if (candidate_label())
        probe_progress(sign_of_life, output);
    flipdrop_error error = run_operation(rules, input, output);
    if (candidate_label())
        probe_progress(NULL, NULL);
    if (error == FLIPDROP_ERROR_MEMORY)
        fail_on_error(error);
    expect_error("result", FLIPDROP_OK, error);
}

answer ask(const implementation *rules, const batch *input, uint8_t junk)
{
    answer given = answer_new(input, junk);
    answer_into(rules, input, &given);
    return given;
}

/* For an operation that gives several values to a case. Each case's are copied as one run. */
static void spread_runs(const trial *test, const answer *once, answer *expected)
{
    const operation *op = expected->operation;
    size_t *starts = allocate(test->distinct.count + 1, sizeof *starts);
    for (size_t i = 0; i < test->distinct.count; i++)
        starts[i + 1] = starts[i] + op->values_of_case(&test->distinct, i);
    for (size_t i = 0, next = 0; i < test->input.count; i++) {
        size_t start = starts[test->origins[i]], length = starts[test->origins[i] + 1] - start;
        EACH_OUTPUT (output, op)
            memcpy(answer_value(expected, output, next), answer_value(once, output, start),
                   length * op->outputs[output].type->bytes);
        for (size_t at = next; op->renumber && at < next + length; at++)
            op->renumber(answer_value(expected, 0, at), test->input.first + i);
        next += length;
    }
    free(starts);
}

static void spread_values(const implementation *oracle, const trial *test, answer *expected)
{
    const operation *op = expected->operation;
    answer once = ask(oracle, &test->distinct, ORACLE_JUNK);
    if (op->values_of_case)
        spread_runs(test, &once, expected);
    else
        EACH_OUTPUT (output, op)
            gather_values(expected->values[output], once.values[output],
                          op->outputs[output].type->bytes, test->origins, test->input.count);
    answer_free(&once);
}

static uint64_t sum_over_copies(const implementation *oracle, const trial *test)
{
    uint64_t *terms = allocate(test->distinct.count, sizeof *terms), sum = 0;
    for (size_t i = 0; i < test->distinct.count; i++) {
        batch one = batch_slice(&test->distinct, i, 1);
        answer term = ask(oracle, &one, ORACLE_JUNK);
        terms[i] = *(const uint64_t *)term.values[0];
        answer_free(&term);
        batch_free(&one);
    }
    for (size_t i = 0; i < test->input.count; i++)
        sum += terms[test->origins[i]];
    free(terms);
    return sum;
}

static bool has_copies(const trial *test)
{
    return test->origins && test->distinct.count < test->input.count &&
           !test->input.operation->draws_values;
}

static size_t distinct_count(const trial *test)
{
    return has_copies(test) ? test->distinct.count : cases_counted(&test->input);
}

static const implementation *choose_oracle(const target *self, const trial *test)
{
    const case_kind *kind = self->kind;
    bool is_limited = self->walker && (spares_reference || kind->quick_reference_cases);
    size_t limit = spares_reference ? kind->reference_cases : kind->quick_reference_cases;
    return is_limited && distinct_count(test) > limit ? self->walker : &reference;
}

/* The oracle works on each distinct case only once. */
static answer expected_answer(const target *self, const trial *test)
{
    const implementation *oracle = choose_oracle(self, test);
    blame(oracle); /* which may be the user's code too */
    if (!has_copies(test))
        return ask(oracle, &test->input, ORACLE_JUNK);
    answer expected = answer_new(&test->input, ORACLE_JUNK);
    if (test->input.operation->is_summed)
        *(uint64_t *)expected.values[0] = sum_over_copies(oracle, test);
    else
        spread_values(oracle, test, &expected);
    return expected;
}

static _Noreturn void report_field(const char *output, const value_field *place, size_t element,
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
    for (const value_field *place = type->fields; place->name; place++)
        for (size_t i = 0; i < place->count; i++) {
            uint64_t right = 0, given = 0;
            memcpy(&right, (const char *)expected + place->offset + i * place->bytes, place->bytes);
            memcpy(&given, (const char *)actual + place->offset + i * place->bytes, place->bytes);
            if (right != given)
                report_field(output, place, i, right, given);
        }
}

void confirm_oracle(const batch *input, const answer *expected, size_t index)
{
    const operation *op = input->operation;
    batch one = op->is_summed ? batch_slice(input, 0, input->count) : batch_of_value(input, index);
    batch before = *input;
    before.count = case_of_value(input, index);
    answer right = ask(&reference, &one, SUBJECT_JUNK);
    size_t start = op->values_of_case ? values_in_answer(&before) : index;
    EACH_OUTPUT (output, op)
        if (memcmp(right.values[output], answer_value(expected, output, start),
                   right.count * op->outputs[output].type->bytes) != 0)
            fail(op->on_engine ? "internal error: the fast oracle of %s differs from the reference"
                               : "the naive function of %s gave two answers to one case",
                 op->name);
    answer_free(&right);
    batch_free(&one);
}

void expect_answer(const target *test, const implementation *subject, const batch *input,
                   const answer *expected, const answer *actual)
{
    const operation *op = input->operation;
    for (size_t at = 0; (at = answer_first_difference(expected, actual, at)) < expected->count;
         at++) {
        int place = test->kind->place_of ? test->kind->place_of(input, at, expected, actual) : -1;
        if (place >= 0 && tally_of(subject)->known_places >> place & 1)
            continue;
        blame(&reference);
        confirm_oracle(input, expected, at);
        blame(subject);
        blame_case(case_of_value(input, at));
        blame_place(place);
        EACH_OUTPUT (output, op)
            expect_value(op->outputs[output].name, op->outputs[output].type,
                         answer_value(expected, output, at), answer_value(actual, output, at));
        diverge("answer", "value %zu differs", at + 1);
    }
}

static void test_subject(const target *self, const implementation *rules, const trial *test,
                         const answer *expected)
{
    blame(rules);
    answer actual = ask(rules, &test->input, SUBJECT_JUNK);
    expect_answer(self, rules, &test->input, expected, &actual);
    answer_free(&actual);
    if (self->extras.try_other_forms)
        self->extras.try_other_forms(self, rules, &test->input, expected);
}

/* The subjects are all the engine's, or all the user's. */
void run_differential(const target *self, const uint8_t *data, size_t size)
{
    trial test = trial_decode(self, data, size);
    if (needs_promises(subject_at(0), self->operation)) {
        note_trial(self->kind, &test, NULL);
        trial_keep_promises(self->kind, &test);
    }
    answer expected = expected_answer(self, &test);
    if (!needs_promises(subject_at(0), self->operation))
        note_trial(self->kind, &test, &expected);
    for (const implementation *rules = NULL; (rules = next_subject(self, rules));)
        test_subject(self, rules, &test, &expected);
    for (const implementation *rules = NULL; (rules = next_subject(self, rules));) {
        tally_of(rules)->runs++;
        tally_of(rules)->cases += distinct_count(&test);
    }
    answer_free(&expected);
    trial_free(&test);
}
