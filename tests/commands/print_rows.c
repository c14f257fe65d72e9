/* Prints the document that the CSV splitter or the JSON scanner makes of standard input, as a line
 * of JSON for each row, with texts in hexadecimal. The argument is a delimiter, or "json". */
#include "formats/stream/source.h"
#include "formats/table/document.h"

#include <stdio.h>

static void print_text(const char *at, const char *end)
{
    putchar('"');
    for (; at < end; at++)
        printf("%02x", (uint8_t)*at);
    putchar('"');
}

/* An object is a list of its keys and values in turn. */
static void print_node(const document *from, const node *value)
{
    if (value->kind == NODE_TEXT) {
        print_text(text_of(from, value).start, text_of(from, value).end);
        return;
    }
    printf("[%d", value->kind == NODE_OBJECT);
    EACH_CHILD (child, value) {
        putchar(',');
        if (value->kind == NODE_OBJECT) {
            print_text(key_of(from, child), skip_until(key_of(from, child), ""));
            putchar(',');
        }
        print_node(from, child);
    }
    putchar(']');
}

static void print_row(document *from)
{
    bool has_fault = false;
    for (uint32_t i = 1; i < from->count; i++)
        has_fault |= from->nodes[i].fault != NULL;
    if (has_fault)
        printf("null");
    else
        print_node(from, from->nodes + 1);
    putchar('\n');
    document_drop(from);
}

int main(int argc, char **argv)
{
    source input = {.may_wait = true};
    /* The line break is not a line feed, which would end a key. */
    document rows = {.line_break = '\v'};
    json_reader json = {0};
    if (argc != 2 || source_need(&input, 1) != SUPPLY_READY || !source_begin_text(&input))
        return 2;
    csv_reader csv = {.delimiter = argv[1][0]};
    while (source_next_line(&input) == SUPPLY_READY &&
           document_reserve(&rows, &input.line, MAX_COLUMNS)) {
        if (strcmp(argv[1], "json") == 0) {
            while (json_scan(&json, &rows, &input.line))
                print_row(&rows);
            continue;
        }
        csv_split(&csv, &rows, &input.line);
        if (!csv.in_quotes)
            print_row(&rows);
    }
    if (rows.open)
        puts("null");
    source_free(&input);
    return 0;
}
