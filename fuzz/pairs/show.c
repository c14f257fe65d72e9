/* A pair's case as boards, as calls for a debugger, and as a line of case.txt. */
#include "fuzz/pairs/hooks.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PICTURE_WIDTH = 20 };

typedef struct picture {
    char title[PICTURE_WIDTH];
    uint64_t bits;
} picture;

/* Side by side, with bit 0 at the top left. Each square in `marked` is * if clear and @ if set. */
static void draw_pictures(FILE *out, const picture *pictures, int count, uint64_t marked)
{
    for (int line = -2; count > 0 && line < 8; line++) {
        for (int i = 0; i < count; i++) {
            char text[PICTURE_WIDTH] = "  a b c d e f g h";
            if (line == -2)
                snprintf(text, sizeof text, "  %.16s", pictures[i].title);
            for (int column = 0, square = 8 * line; line >= 0 && column < 8; column++, square++) {
                text[0] = (char)('1' + line);
                text[2 + 2 * column] =
                    ".#*@"[(pictures[i].bits >> square & 1) + 2 * (marked >> square & 1)];
            }
            fprintf(out, "%-*s", i + 1 < count ? PICTURE_WIDTH : 0, text);
        }
        fputc('\n', out);
    }
}

static void print_arguments(FILE *out, const batch *cases, size_t index)
{
    for (int which = 0; which < argument_count(cases->operation); which++)
        fprintf(out, is_board(cases->operation, which) ? "%s0x%016" PRIx64 : "%s%" PRIu64,
                which ? ", " : "", ARGUMENT(cases, which)[index]);
}

static void print_call(FILE *out, const char *function, const batch *cases, size_t index)
{
    fprintf(out, "%.*s(", (int)strcspn(function, "-"), function); /* less a variant's name */
    print_arguments(out, cases, index);
    fputs(")\n", out);
}

void draw_call(FILE *out, const batch *cases, const verdict *found)
{
    const operation *op = cases->operation;
    picture pictures[MAX_COLUMNS + 2];
    int count = 0;
    uint64_t squares = 0;
    for (int which = 0; which < argument_count(op); which++) {
        uint64_t value = ARGUMENT(cases, which)[found->culprit];
        squares |= is_square(op, which) ? UINT64_C(1) << value : 0;
        pictures[count].bits = value;
        if (is_board(op, which))
            snprintf(pictures[count++].title, PICTURE_WIDTH, "argument %d", which + 1);
    }
    if (found->kind == DIVERGED && line_of(op)->result_bytes == sizeof(uint64_t)) {
        pictures[count++] = (picture){"expected", found->expected};
        pictures[count++] = (picture){"got", found->actual};
    }
    draw_pictures(out, pictures, count, squares);
    print_call(out, line_of(op)->naive_name, cases, found->culprit);
    if (*found->backend && strcmp(found->backend, REFERENCE) != 0)
        print_call(out, found->backend, cases, found->culprit);
}

void draw_failing_squares(FILE *out, UNUSED const operation *op, uint64_t squares)
{
    draw_pictures(out, &(picture){"wrong at #", squares}, 1, 0);
    for (; squares; squares &= squares - 1)
        fprintf(out, "%d%s", __builtin_ctzll(squares), squares & (squares - 1) ? " " : "\n");
}

void write_arguments(FILE *out, const batch *cases, size_t index)
{
    print_arguments(out, cases, index);
    fputc('\n', out);
}

static const char *read_line(const char **text, batch *cases, size_t index)
{
    const operation *op = cases->operation;
    uint64_t given[MAX_COLUMNS] = {0};
    for (int which = 0; which < argument_count(op); which++) {
        char *end;
        *text += strspn(*text, ", \t");
        errno = 0;
        given[which] = strtoull(*text, &end, strncasecmp(*text, "0x", 2) == 0 ? 16 : 10);
        if (!isdigit((unsigned char)**text) || errno)
            return "each line must have a number for each argument, in decimal or after 0x";
        if (!is_board(op, which) && given[which] >= bound_of(op, which))
            return "a number is too large for its kind of argument";
        ARGUMENT(cases, which)[index] = given[which];
        *text = end;
    }
    separate_boards(cases, index, 1);
    for (int which = 0; which < argument_count(op); which++)
        if (ARGUMENT(cases, which)[index] != given[which])
            return "a board has a bit that its kind of argument forbids";
    *text += strspn(*text, " \t\r");
    return **text && **text != '\n' ? "a line goes on after its last argument" : NULL;
}

const char *read_arguments(const char *text, size_t size, batch *cases)
{
    const char *complaint = strlen(text) < size ? "it is not ASCII text" : NULL;
    text += strncmp(text, "\ufeff", strlen("\ufeff")) == 0 ? strlen("\ufeff") : 0;
    while (!complaint && *(text += strspn(text, " \t\r\n"))) {
        batch_resize(cases, cases->count + 1);
        complaint = read_line(&text, cases, cases->count - 1);
    }
    return complaint || cases->count > 0 ? complaint : "it holds no case";
}
