#include "fuzz/core/features.h"
#include "fuzz/pairs/hooks.h"

/* The forms of a board. Codes past these stand for densities. */
enum { LITERAL, LAST_LITERAL = 3, ONE_BIT, ALL_BUT_ONE, FIRST_DENSITY, BOARD_FORMS = 16 };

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

static int number_bytes(const operation *op, int which)
{
    return is_square(op, which) ? 1 : 6;
}

static void take_arguments(byte_source *in, batch *cases, size_t index)
{
    const operation *op = cases->operation;
    for (int which = 0; which < argument_count(op); which++)
        ARGUMENT(cases, which)
    [index] = is_board(op, which) ? take_bitboard(in)
                                  : take_number(in, number_bytes(op, which)) % bound_of(op, which);
    separate_boards(cases, index, 1);
}

static void put_arguments(byte_string *out, const batch *cases, size_t index)
{
    const operation *op = cases->operation;
    for (int which = 0; which < argument_count(op); which++) {
        if (is_board(op, which))
            put_number(out, LITERAL, 1);
        put_number(out, ARGUMENT(cases, which)[index],
                   is_board(op, which) ? 8 : number_bytes(op, which));
    }
}

static void generate(randomness *random, batch *cases, UNUSED bool keeps_promises)
{
    draw_arguments(random, cases);
}

/* The user's own branches steer the fuzzers too. These rewards are for code that has none. */
static void reward(const trial *test, const answer *expected)
{
    enum { NOTED_CASES = 8, VALUES = 65 };
    const operation *op = test->input.operation;
    for (size_t i = 0; i < test->explicit_count && i < NOTED_CASES; i++) {
        for (int which = 0; which < argument_count(op); which++) {
            uint64_t value = ARGUMENT(&test->distinct, which)[i];
            unsigned class = is_board(op, which) ? (unsigned)__builtin_popcountll(value)
                             : value < 64        ? (unsigned)value
                                                 : magnitude(value);
            note_feature("argument", (unsigned)which * VALUES + class);
        }
        uint64_t result = ((const uint64_t *)expected->values[0])[test->lane + i];
        note_feature("bits in the result", (unsigned)__builtin_popcountll(result));
        note_feature("small result", result < 256 ? (unsigned)result : 0);
    }
}

/* The first argument that is a square. */
static int square_of(const batch *cases, size_t index, UNUSED const answer *expected,
                     UNUSED const answer *actual)
{
    for (int which = 0; which < argument_count(cases->operation); which++)
        if (is_square(cases->operation, which))
            return (int)ARGUMENT(cases, which)[index];
    return -1;
}

// clang-format off
static const case_kind arguments = {
    &arguments_kind, .longest = 4200, .fillers = 16,
    .take_case = take_arguments, .put_case = put_arguments,
    .random_inputs = 500, .exhaust = exhaust_edges, .reward = reward,
    .generate = generate, .bulk_length = 4096, .bulk_cases = 200000000, .bulk_weight = 1,
    .shrink_case = shrink_arguments,
    .draw = draw_call, .write_case = write_arguments, .read_cases = read_arguments,
    .place_of = square_of, .draw_places = draw_failing_squares,
};
// clang-format on

const suite pairs_suite = {.kinds = (const case_kind *const[]){&arguments, NULL}};
