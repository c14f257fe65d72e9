/* A pair's case for people: its named draws or, for FLIPDROP_PAIR, boards and calls. */
#include "fuzz/core/pictures.h"
#include "fuzz/pairs/hooks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* More draws than this are printed without the zeros among them. */
enum { FEW_DRAWS = 16, FEW_BITS = 8 };

typedef struct name_taker {
    replayer replayer;
    uint64_t (*choose)(drawer *self, const draw *asked, const char *name);
    char **names;
    size_t count;
} name_taker;

static uint64_t take_name(drawer *base, const draw *asked, const char *name)
{
    name_taker *self = (name_taker *)base;
    APPEND(self->names, self->count, formatted("%s", name));
    return self->choose(base, asked, name);
}

static void print_draw(FILE *out, const draw *made)
{
    fprintf(out, made->bound ? " = %" PRIu64 : " = 0x%016" PRIx64, made->value);
    int bits = __builtin_popcountll(made->value);
    for (uint64_t rest = made->value; !made->bound && bits <= FEW_BITS && rest; rest &= rest - 1)
        fprintf(out, "%s%d%s",
                rest != made->value ? ", "
                : bits > 1          ? " (bits "
                                    : " (bit ",
                __builtin_ctzll(rest), rest & (rest - 1) ? "" : ")");
    fputc('\n', out);
}

/* A name that repeats gets an index, from 0. */
static void print_draws(FILE *out, const batch *cases, size_t index)
{
    name_taker taker = {.replayer = replayer_of(DRAWN(cases)[index])};
    taker.choose = taker.replayer.drawer.choose;
    taker.replayer.drawer.choose = take_name;
    batch one = batch_like(cases, 1);
    draw_case(&taker.replayer.drawer, &one, 0);
    size_t zeros = 0;
    for (size_t i = 0; i < taker.count; i++) {
        const draw *made = &DRAWN(&one)->draws[i];
        if (taker.count > FEW_DRAWS && made->value == 0) {
            zeros++;
            continue;
        }
        size_t earlier = 0, alike = 0;
        for (size_t other = 0; other < taker.count; other++) {
            earlier = other == i ? alike : earlier;
            alike += strcmp(taker.names[other], taker.names[i]) == 0;
        }
        fprintf(out, alike > 1 ? "%s[%zu]" : "%s", taker.names[i], earlier);
        print_draw(out, made);
    }
    if (zeros > 0)
        fprintf(out, "%s %zu draws are 0.\n", zeros < taker.count ? "The other" : "All", zeros);
    for (size_t i = 0; i < taker.count; i++)
        free(taker.names[i]);
    free(taker.names);
    batch_free(&one);
}

typedef struct marked_board {
    uint64_t bits, marked;
} marked_board;

/* Each square in `marked` is * if clear and @ if set. */
static void show_board(flipdrop_view *to, const void *value)
{
    const marked_board *board = value;
    uint8_t cells[64];
    for (int i = 0; i < 64; i++)
        cells[i] = (uint8_t) ".#*@"[(board->bits >> i & 1) + 2 * (board->marked >> i & 1)];
    flipdrop_show_cells(to, "", cells, 8, 8);
}

static void draw_boards(FILE *out, const char **titles, const uint64_t *boards, int count,
                        uint64_t marked)
{
    view views[MAX_COLUMNS + 2] = {0};
    picture pictures[LENGTH(views)] = {0};
    for (int i = 0; i < count; i++) {
        view_take(&views[i], show_board, &(marked_board){boards[i], marked});
        pictures[i] = (picture){titles[i], next_shown(&views[i], NULL)};
    }
    draw_pictures(out, pictures, count, 0, 0);
    for (int i = 0; i < count; i++)
        view_free(&views[i]);
}

/* An unsigned word is most likely a board, if the function is given a board or a square. */
static bool gives_board(const flipdrop_line *line)
{
    bool takes_board = false;
    for (size_t i = 0; i < LENGTH(line->pair->kinds) && line->pair->kinds[i]; i++)
        takes_board |= line->pair->kinds[i] <= FLIPDROP_EMPTY_SQUARE;
    return takes_board && line->pair->gives_unsigned_word;
}

void report_result(const flipdrop_line *line, uint64_t expected, uint64_t actual)
{
    blame_values(expected, actual);
    if (gives_board(line))
        diverge("result",
                "expected 0x%016" PRIx64 ", got 0x%016" PRIx64 " (%" PRIu64 " and %" PRIu64 ")",
                expected, actual, expected, actual);
    if (line->pair->gives_unsigned_word)
        diverge("result", "expected %" PRIu64 ", got %" PRIu64, expected, actual);
    diverge("result", "expected %" PRId64 ", got %" PRId64, (int64_t)expected, (int64_t)actual);
}

static void print_call(FILE *out, const char *function, const batch *cases, size_t index)
{
    fprintf(out, "%.*s(", (int)strcspn(function, "-"), function); /* less a variant's name */
    print_values_drawn(out, DRAWN(cases)[index]);
    fputs(")\n", out);
}

static void print_arguments(FILE *out, const batch *cases, const verdict *found)
{
    static const char *const names[] = {"argument 1", "argument 2", "argument 3", "argument 4"};
    const flipdrop_line *line = first_line(cases->operation);
    drawn_case drawn = DRAWN(cases)[found->culprit];
    const char *titles[MAX_COLUMNS + 2];
    uint64_t boards[LENGTH(titles)], squares = 0;
    int count = 0;
    for (uint32_t i = 0; i < drawn.count; i++) {
        squares |=
            drawn.draws[i].form == FLIPDROP_SQUARE_ ? UINT64_C(1) << drawn.draws[i].value : 0;
        titles[count] = names[i];
        boards[count] = drawn.draws[i].value;
        count += drawn.draws[i].form == FLIPDROP_BITS_;
    }
    for (int side = 0; side < 2 && found->expected != found->actual && gives_board(line); side++) {
        titles[count] = side ? "got" : "expected";
        boards[count++] = side ? found->actual : found->expected;
    }
    draw_boards(out, titles, boards, count, squares);
    print_call(out, line->naive_name, cases, found->culprit);
    if (*found->backend && strcmp(found->backend, REFERENCE) != 0)
        print_call(out, found->backend, cases, found->culprit);
}

void print_case(FILE *out, const batch *cases, const verdict *found)
{
    if (is_plain(first_line(cases->operation)))
        print_arguments(out, cases, found);
    else
        print_draws(out, cases, found->culprit);
}

void draw_failing_squares(FILE *out, UNUSED const operation *op, uint64_t squares)
{
    draw_boards(out, &(const char *){"wrong at #"}, &squares, 1, 0);
    for (; squares; squares &= squares - 1)
        fprintf(out, "%d%s", __builtin_ctzll(squares), squares & (squares - 1) ? " " : "\n");
}
