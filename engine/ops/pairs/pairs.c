#include "ops/pairs/pairs.h"

#include "ops/candidate/values.h"
#include "ops/candidate/view.h"
#include "ops/digest.h"

#include <stdlib.h>

static size_t draws_bytes(const void *drawn)
{
    return ((const drawn_case *)drawn)->count * sizeof(draw);
}

static uint64_t digest_draws(uint64_t digest, const void *value)
{
    const drawn_case *drawn = value;
    for (uint32_t i = 0; i < drawn->count; i++)
        digest = digest_word(digest_word(digest, drawn->draws[i].bound), drawn->draws[i].value);
    return digest;
}

static const value_type drawn_type = {sizeof(drawn_case), NULL, draws_bytes, digest_draws};
const input_kind draws_kind = {.columns = {&drawn_type}};

void draw_case(drawer *chooser, batch *cases, size_t index)
{
    const flipdrop_line *line = first_line(cases->operation);
    values input = values_new(&line->pair->input, 1, 0);
    drawn_case made = run_drawer(chooser, line, input.bytes, NULL);
    /* The arguments are the draws less any bits that their kinds forbid, so they draw themselves.
     */
    for (uint32_t i = 0; is_plain(line) && i < made.count; i++)
        made.draws[i].value = ((const uint64_t *)input.bytes)[i];
    made.draws = duplicate(made.draws, draws_bytes(&made));
    free(DRAWN(cases)[index].draws);
    DRAWN(cases)[index] = made;
    values_free(&input);
}

static flipdrop_error run_side(const flipdrop_line *line, flipdrop_loop *side, const batch *in,
                               answer *out)
{
    values inputs = values_new(&line->pair->input, in->count, 0);
    values outputs = values_new(&line->pair->output, in->count, 0);
    for (size_t i = 0; i < in->count; i++) {
        replayer again = replayer_of(DRAWN(in)[i]);
        run_drawer(&again.drawer, line, value_at(&inputs, i), NULL);
    }
    side(inputs.bytes, outputs.bytes, in->count);
    view seen = {0};
    for (size_t i = 0; i < in->count; i++) {
        view_take(&seen, line->pair->show, value_at(&outputs, i));
        ((uint64_t *)out->values[0])[i] = view_digest(&seen);
    }
    view_free(&seen);
    values_free(&inputs);
    values_free(&outputs);
    return FLIPDROP_OK;
}

static flipdrop_error run_naive_function(void *line, const batch *in, answer *out)
{
    return run_side(line, ((flipdrop_line *)line)->pair->naive, in, out);
}

flipdrop_error run_fast_function(void *line, const batch *in, answer *out)
{
    return run_side(line, ((flipdrop_line *)line)->pair->fast, in, out);
}

const operation pair_operation = {
    "pair", 0, &draws_kind, {{"shown", &word_type}}, .reference.function = run_naive_function};
