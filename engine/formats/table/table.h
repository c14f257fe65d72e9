/* Tables: CSV under a header, and JSON objects. A row is split first, and then one of its
 * fields is chosen. Every row gives a record. */
#ifndef FORMATS_TABLE_TABLE_H
#define FORMATS_TABLE_TABLE_H

#include "formats/draft.h"
#include "formats/table/choice.h"

typedef struct csv_header {
    char delimiter; /* 0 if there is no header */
    name_rank rank; /* of its best name */
    bool is_sure;   /* by a name in it, or by a row that held a record */
    bool is_prose;  /* it has a space after a comma or semicolon, as titles and code do */
    bool is_comment;
} csv_header;

typedef struct table {
    draft *draft;
    chooser chooser;
    table_row row, spare;
    bool has_rows, has_values;
    bool has_rival; /* two fields could be meant, as a warning has said */
    int index;      /* of the chosen field */
    text_line value;
    uint64_t due_count; /* of the draft, once the row has given its record; else 0 */
    uint64_t last_line; /* of that row */

    csv_header header;
    text_store open_header; /* the last lines, if they may be a header with a name left open */
    bool in_quotes;
    json_scanner json;
    flipdrop_place lone_brace; /* a '{' that ended the last line; line 0 if none */
} table;

typedef enum table_outcome {
    TABLE_DECLINED, /* the line is for another reader; any rows on it are blanked out */
    TABLE_DONE,     /* with the line */
    TABLE_AGAIN,    /* once the draft has been collected */
    TABLE_VALUE     /* make a record of `value`, and then call again */
} table_outcome;

/* Whether table_read may want the line. It is quick to rule out the records of a plain file. */
static inline bool table_may_read(const table *self, const text_line *line)
{
    const char *at = line->start;
    while (*at == '[')
        at++;
    return !(is_letter(*at) || is_digit(*at)) || self->draft->count == 0 ||
           self->header.delimiter || self->json.has_rows;
}

table_outcome table_read(table *self, text_line *line);
void table_finish(table *self, uint64_t last_line);
void table_free(table *self);

/* Makes a record of the row, or leaves its chosen field in `value`. */
table_outcome table_take_row(table *self, uint64_t last_line, candidate chosen);

/* Keeps the line if it may head a CSV file, and returns whether it plainly does. */
bool csv_take_header(table *self, const text_line *line);
/* Reads a line below a header. */
table_outcome csv_read(table *self, const text_line *line);

#endif
