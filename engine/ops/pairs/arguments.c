#include "ops/pairs/pairs.h"
#include "program/program.h"

static const value_type argument_type = {.bytes = sizeof(uint64_t)};
const input_kind arguments_kind = {
    .columns = {&argument_type, &argument_type, &argument_type, &argument_type}};

void separate_boards(batch *cases, size_t start, size_t count)
{
    const operation *op = cases->operation;
    const uint64_t *kinds = line_of(op)->kinds;
    for (int board = 0; board < MAX_COLUMNS; board++)
        for (int other = 0; is_board(op, board) && other < MAX_COLUMNS; other++) {
            uint64_t *bits = ARGUMENT(cases, board) + start;
            const uint64_t *others = ARGUMENT(cases, other) + start;
            if (kinds[other] == FLIPDROP_EMPTY_SQUARE)
                for (size_t i = 0; i < count; i++)
                    bits[i] &= ~(UINT64_C(1) << others[i]);
            else if (kinds[board] == FLIPDROP_OTHER_BOARD && other < board && is_board(op, other))
                for (size_t i = 0; i < count; i++)
                    bits[i] &= ~others[i];
        }
}

static void draw_boards(randomness *random, uint64_t *boards, size_t count)
{
    /* A full board makes an OTHER_BOARD take all the squares that are left. */
    enum { FULL = 99 };
    static const int densities[] = {-5, -4, -3, -2, -2, -1, -1, 0, 0, 0, 1, 1, 2, 2, 3, 4, 5, FULL};
    int density = densities[draw_below(random, LENGTH(densities))];
    if (density != FULL)
        draw_words(random, density, boards, count);
    for (size_t i = 0; density == FULL && i < count; i++)
        boards[i] = UINT64_MAX;
}

/* An eighth of the runs keep near the ends of a wide range, where uniform draws never fall. */
static void draw_numbers(randomness *random, uint64_t bound, uint64_t *numbers, size_t count)
{
    draw_words(random, 0, numbers, count);
    bool is_near_ends = bound > 256 && draw_below(random, 8) == 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t number = __extension__(uint64_t)((unsigned __int128)numbers[i] * bound >> 64);
        uint64_t near = number >> numbers[i] / 2 % 48;
        numbers[i] = !is_near_ends ? number : numbers[i] % 2 ? near : bound - 1 - near;
    }
}

void draw_arguments(randomness *random, batch *cases)
{
    enum { RUN = 64 }; /* cases that share their densities */
    const operation *op = cases->operation;
    for (size_t at = 0; at < cases->count; at += RUN) {
        size_t count = cases->count - at < RUN ? cases->count - at : RUN;
        for (int which = 0; which < argument_count(op); which++)
            if (is_board(op, which))
                draw_boards(random, ARGUMENT(cases, which) + at, count);
            else
                draw_numbers(random, bound_of(op, which), ARGUMENT(cases, which) + at, count);
    }
    separate_boards(cases, 0, cases->count);
}
