/* The encoding of a pair's cases, and the kind that all pairs share. */
#include "fuzz/core/trial.h"
#include "fuzz/pairs/hooks.h"

/* The forms of 64 bits. Codes past these stand for densities. */
enum { LITERAL, LAST_LITERAL = 3, ONE_BIT, ALL_BUT_ONE, FIRST_DENSITY, BOARD_FORMS = 16 };

typedef struct decoder {
    drawer drawer;
    byte_source *in;
} decoder;

static uint64_t take_bitboard(byte_source *in)
{
    int form = take_byte(in) % BOARD_FORMS;
    uint64_t word = take_number(in, 8), bit = UINT64_C(1) << word % 64;
    if (form < FIRST_DENSITY)
        return form <= LAST_LITERAL ? word : form == ONE_BIT ? bit : ~bit;
    /* Each further word halves the bits that are set or, in the odd forms, clear. */
    byte_source random = source_of_seed(word);
    for (int words = 1 + (form - FIRST_DENSITY) / 2; words > 0; words--)
        word = form % 2 ? word | take_number(&random, 8) : word & take_number(&random, 8);
    return word;
}

static int bytes_of(const draw *made)
{
    if (made->form == FLIPDROP_BELOW_)
        return 6;
    uint64_t largest = made->bound - 1;
    return largest <= UINT8_MAX ? 1 : largest <= UINT16_MAX ? 2 : largest <= UINT32_MAX ? 4 : 8;
}

static uint64_t decode(drawer *self, const draw *asked, UNUSED const char *name)
{
    byte_source *in = ((decoder *)self)->in;
    return asked->bound ? take_number(in, bytes_of(asked)) % asked->bound : take_bitboard(in);
}

static void take_draws(byte_source *in, batch *cases, size_t index)
{
    blame(&input_maker);
    draw_case(&(&(decoder){{.choose = decode}, in})->drawer, cases, index);
}

static void put_case(byte_string *out, drawn_case drawn)
{
    for (const draw *each = drawn.draws; each < drawn.draws + drawn.count; each++) {
        if (!each->bound)
            put_number(out, LITERAL, 1);
        put_number(out, each->value, bytes_of(each));
    }
}

static void put_draws(byte_string *out, const batch *cases, size_t index)
{
    put_case(out, DRAWN(cases)[index]);
}

byte_string encode_cases(const drawn_case *cases, size_t count)
{
    byte_string out = {0};
    put_bytes(&out, (const uint8_t[HEADER_BYTES]){0}, HEADER_BYTES);
    for (size_t i = 0; i < count; i++)
        put_case(&out, cases[i]);
    return out;
}

// clang-format off
static const case_kind draws = {
    &draws_kind, .run = compare_trial, .explore = compare_random_cases, .survey = survey_pair,
    .longest = 4200, .fillers = 16, .take_case = take_draws, .put_case = put_draws,
    .random_inputs = 500, .try_small_cases = try_small_cases, .reward = reward_draws,
    .generate = generate_cases, .bulk_length = 4096, .bulk_cases = 200000000, .bulk_weight = 5,
    .shrink_case = shrink_draws,
    .draw = print_case, .write_case = write_draws, .read_cases = read_draws,
    .draw_places = draw_failing_squares,
};
// clang-format on

const suite pairs_suite = {.kinds = (const case_kind *const[]){&draws, NULL}};
