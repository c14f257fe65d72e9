#include "fuzz/core/values.h"

#include "fuzz/core/verdict.h"
#include "program/program.h"

#include <inttypes.h>
#include <stddef.h>
#include <string.h>

typedef enum notation { NUMBER, SIGNED, SQUARES, MOVE, STEP, STATUS, FAULT, SIDE } notation;

/* `count` numbers of `bytes` bytes each. */
typedef struct field {
    const char *name;
    size_t offset, bytes, count;
    notation shown_as;
} field;

#define MEMBER_BYTES(type, member) sizeof(((type *)NULL)->member)
#define FIELD(type, member, as) #member, offsetof(type, member), MEMBER_BYTES(type, member), 1, as
#define ARRAY(type, member, as) #member, offsetof(type, member), 1, MEMBER_BYTES(type, member), as

enum { MAX_FIELDS = 10 };

/* The most telling field comes first. */
static const field fields[][MAX_FIELDS + 1] = {
    [VALUE_SQUARES] = {{"", 0, 8, 1, SQUARES}},
    [VALUE_COUNT] = {{"", 0, 8, 1, NUMBER}},
    [VALUE_NUMBER] = {{"", 0, 4, 1, SIGNED}},
    [VALUE_STEP] = {{"", 0, 1, 1, STEP}},
    [VALUE_GAME] = {{ARRAY(flipdrop_game, moves, MOVE)},
                    {FIELD(flipdrop_game, length, NUMBER)},
                    {FIELD(flipdrop_game, black, SQUARES)},
                    {FIELD(flipdrop_game, white, SQUARES)},
                    {FIELD(flipdrop_game, side, SIDE)},
                    {FIELD(flipdrop_game, names_sides, NUMBER)},
                    {ARRAY(flipdrop_game, reserved, NUMBER)}},
    [VALUE_RESULT] = {{FIELD(flipdrop_result, status, STATUS)},
                      {FIELD(flipdrop_result, fault, FAULT)},
                      {FIELD(flipdrop_result, black, SQUARES)},
                      {FIELD(flipdrop_result, white, SQUARES)},
                      {FIELD(flipdrop_result, side, SIDE)},
                      {FIELD(flipdrop_result, legal, SQUARES)},
                      {FIELD(flipdrop_result, played, NUMBER)},
                      {FIELD(flipdrop_result, passes, NUMBER)},
                      {FIELD(flipdrop_result, plies, NUMBER)},
                      {ARRAY(flipdrop_result, reserved, NUMBER)}},
    [VALUE_PLY] = {{FIELD(flipdrop_ply, mover, SQUARES)},
                   {FIELD(flipdrop_ply, opponent, SQUARES)},
                   {FIELD(flipdrop_ply, legal, SQUARES)},
                   {FIELD(flipdrop_ply, move, MOVE)},
                   {FIELD(flipdrop_ply, side, SIDE)},
                   {FIELD(flipdrop_ply, ply, NUMBER)},
                   {FIELD(flipdrop_ply, game, NUMBER)},
                   {FIELD(flipdrop_ply, score, SIGNED)}},
};

static const char *const words[][8] = {
    [STEP] = {"moved", "passed", "finished", "illegal"},
    [STATUS] = {"finished", "unfinished", "illegal", "invalid"},
    [FAULT] = {"none", "bad start", "off the board", "after the end", "wrong side", "needless pass",
               "occupied", "no flips"},
    [SIDE] = {"Black", "White"},
};

void print_move(FILE *out, int move)
{
    if (move < FLIPDROP_PASS)
        fprintf(out, "%c%d", 'a' + move % 8, 1 + move / 8);
    else if (move == FLIPDROP_PASS)
        fputs("--", out);
    else
        fprintf(out, "[%d]", move);
}

static void print_squares(FILE *out, uint64_t squares)
{
    if (!squares)
        fputs("none", out);
    for (; squares; squares &= squares - 1) {
        print_move(out, __builtin_ctzll(squares));
        if (squares & (squares - 1))
            fputc(' ', out);
    }
}

static void print_number(FILE *out, const field *place, const uint8_t *bytes)
{
    uint64_t number = 0;
    memcpy(&number, bytes, place->bytes);
    if (place->shown_as == SQUARES)
        print_squares(out, number);
    else if (place->shown_as == MOVE)
        print_move(out, (int)number);
    else if (place->shown_as == SIGNED)
        fprintf(out, "%d", place->bytes == 1 ? (int8_t)number : (int32_t)number);
    else if (number < 8 && words[place->shown_as][number])
        fputs(words[place->shown_as][number], out);
    else
        fprintf(out, "%" PRIu64, number);
}

static _Noreturn void report(const char *output, const field *place, size_t element,
                             const uint8_t *expected, const uint8_t *actual)
{
    char topic[64], text[512] = "";
    snprintf(topic, sizeof topic, "%s%s%s", output, *place->name ? "." : "", place->name);
    FILE *out = fmemopen(text, sizeof text - 1, "w");
    if (!out)
        fail("out of memory");
    if (place->count > 1)
        fprintf(out, "at number %zu, ", element + 1);
    fputs("expected ", out);
    print_number(out, place, expected);
    fputs(", got ", out);
    print_number(out, place, actual);
    fclose(out);
    diverge(topic, "%s", text);
}

void expect_value(const char *output, value_kind kind, const void *expected, const void *actual)
{
    for (const field *place = fields[kind]; place->name; place++)
        for (size_t i = 0; i < place->count; i++) {
            const uint8_t *right = (const uint8_t *)expected + place->offset + i * place->bytes;
            const uint8_t *given = (const uint8_t *)actual + place->offset + i * place->bytes;
            if (memcmp(right, given, place->bytes) != 0)
                report(output, place, i, right, given);
        }
}
