/* Prints the rows that the CSV splitter or the JSON scanner finds on standard input, a line each:
 * "fault", or the names and values in hexadecimal. The argument is a delimiter, or "json". */
#include "formats/stream/source.h"
#include "formats/table/fields.h"

#include <stdio.h>

static void print_field(const field_list *fields, int index)
{
    text_line text = fields_text(fields, index, index);
    putchar('x');
    for (const char *at = text.start; at < text.end; at++)
        printf("%02x", (uint8_t)*at);
    putchar(' ');
}

static void print_row(const table_row *row)
{
    for (int i = 0; i < row->values.count && !row->fault; i++) {
        print_field(&row->names, i);
        print_field(&row->values, i);
    }
    puts(row->fault ? "fault" : "");
}

int main(int argc, char **argv)
{
    source input = {.may_wait = true};
    table_row row = {0};
    json_scanner json = {0};
    bool in_quotes = false;
    if (argc != 2 || source_need(&input, 1) != SUPPLY_READY || !source_begin_text(&input))
        return 2;
    while (source_next_line(&input) == SUPPLY_READY) {
        if (strcmp(argv[1], "json") == 0) {
            json_event event;
            while ((event = json_scan(&json, &row, &input.line)) == JSON_ROW || event == JSON_ARRAY)
                if (event == JSON_ROW)
                    print_row(&row);
            continue;
        }
        if (!in_quotes)
            table_row_begin(&row, place_at(&input.line, input.line.start));
        in_quotes = csv_split(&row, &input.line, argv[1][0], in_quotes);
        if (!in_quotes)
            print_row(&row);
    }
    if (in_quotes || json.objects)
        puts("fault");
    table_row_free(&row);
    source_free(&input);
    return 0;
}
