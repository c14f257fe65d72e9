#include "fuzz/core/shown.h"

#include "fuzz/core/finding.h"
#include "fuzz/core/pictures.h"
#include "program/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES = 12, MOST_TEXT = 160 };

typedef struct difference {
    const shown *values[2]; /* expected and actual; one may be NULL */
    bool are_boards;        /* of one name and shape */
    int row, column, cells; /* then the first cell that differs, and how many do */
} difference;

static void print_value(FILE *out, const shown *value)
{
    if (value->form == SHOWN_TEXT)
        print_escaped(out, shown_text(value), strnlen(shown_text(value), MOST_TEXT));
    else if (is_grid(value))
        fprintf(out, "%d by %d cells", value->rows, value->columns);
    else
        fprintf(out, "%" PRId64, shown_number(value));
    /* So large a number is more likely a hash or a mask. */
    if (value->form == SHOWN_NUMBER && shown_number(value) / (INT64_C(1) << 40) != 0)
        fprintf(out, " (0x%016" PRIx64 ")", (uint64_t)shown_number(value));
}

static bool have_one_name(const difference *self)
{
    return self->values[0] && self->values[1] &&
           strcmp(shown_name(self->values[0]), shown_name(self->values[1])) == 0;
}

static bool find_difference(const view *expected, const view *actual, difference *self)
{
    *self = (difference){0};
    if (!actual || !views_differ(expected, actual, self->values))
        return false;
    const shown *right = self->values[0], *given = self->values[1];
    self->are_boards = have_one_name(self) && is_grid(right) && is_grid(given) &&
                       right->rows == given->rows && right->columns == given->columns;
    for (int row = 0; self->are_boards && row < right->rows; row++)
        for (int column = 0; column < right->columns; column++)
            if (shown_cell(right, row, column) != shown_cell(given, row, column) &&
                !self->cells++) {
                self->row = row;
                self->column = column;
            }
    return true;
}

static const char *name_of(const difference *self)
{
    return shown_name(self->values[0] ? self->values[0] : self->values[1]);
}

/* A list is shown as values of one name. */
static void print_place_in_list(FILE *out, const view *whole, const shown *value)
{
    size_t place = 0, count = 0;
    for (const shown *each = NULL; (each = next_shown(whole, each));) {
        count += strcmp(shown_name(each), shown_name(value)) == 0;
        place = each == value ? count : place;
    }
    if (count > 1)
        fprintf(out, "at number %zu, ", place);
}

static void print_difference(FILE *out, const difference *self, const view *expected,
                             const view *actual)
{
    const shown *right = self->values[0];
    print_place_in_list(out, right ? expected : actual, right ? right : self->values[1]);
    if (self->are_boards) {
        fputs("differs at ", out);
        print_cell_name(out, right, self->row, self->column);
        if (self->cells > 1)
            fprintf(out, " and %d more", self->cells - 1);
        return;
    }
    for (int side = 0; side < 2; side++) {
        const shown *value = self->values[side];
        fputs(side ? ", got " : "expected ", out);
        if (value && side && strcmp(shown_name(value), name_of(self)) != 0)
            fprintf(out, "a value with another name, %s: ", shown_name(value));
        if (value)
            print_value(out, value);
        else
            fputs("no such value", out);
    }
}

static void draw_difference(FILE *out, const difference *self)
{
    picture pictures[2];
    int count = 0;
    for (int side = 0; side < 2; side++)
        if (self->values[side] && is_grid(self->values[side]))
            pictures[count++] = (picture){side ? "got" : "expected", self->values[side]};
    draw_pictures(out, pictures, count, self->row, self->column);
}

static void print_values(FILE *out, const view *seen, const shown *left_out)
{
    const shown *each = NULL;
    for (int i = 0; i < MOST_VALUES && (each = next_shown(seen, each)); i++) {
        if (each == left_out)
            continue;
        if (is_grid(each)) {
            draw_pictures(out, &(picture){shown_name(each), each}, 1, 0, 0);
        } else {
            fprintf(out, "%s: ", shown_name(each));
            print_value(out, each);
            fputc('\n', out);
        }
    }
}

void print_view(FILE *out, const view *expected, const view *actual)
{
    difference found;
    if (find_difference(expected, actual, &found)) {
        fprintf(out, "%s: ", name_of(&found));
        print_difference(out, &found, expected, actual);
        fputc('\n', out);
        draw_difference(out, &found);
    }
    print_values(out, expected, found.values[0]);
}

void report_difference(const view *expected, const view *actual, bool prints_rest, const char *when)
{
    difference found;
    find_difference(expected, actual, &found);
    FILE *out = open_details();
    draw_difference(out, &found);
    if (prints_rest)
        print_values(out, expected, found.values[0]);
    fclose(out);
    char *text;
    print_difference(out = text_stream(&text), &found, expected, actual);
    close_text(out);
    diverge(name_of(&found), "%s%s", text, when);
}

void report_unsound(const view *seen, const flipdrop_line *naive, const char *when)
{
    if (*seen->misuse && naive)
        REFUSE(naive, "what %s shows cannot be compared: %s", naive->naive_name, seen->misuse);
    FILE *out = open_details();
    print_values(out, seen, NULL);
    fclose(out);
    if (*seen->misuse)
        diverge("what is shown", "%s%s", seen->misuse, when);
    diverge("expectation", "\"%s\" does not hold%s", seen->unmet, when);
}
