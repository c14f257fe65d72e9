/* A row of a table, and the two ways of splitting text into rows: CSV and JSON. Both copy
 * what they read, since a row may span lines. */
#ifndef FORMATS_TABLE_FIELDS_H
#define FORMATS_TABLE_FIELDS_H

#include "formats/stream/text.h"

typedef struct field_list {
    text_store text, index;
    int count;
} field_list;

void fields_clear(field_list *self);
void fields_begin(field_list *self, flipdrop_place place, const char *at, const char *end);
/* Adds to the last field. */
void fields_add(field_list *self, const char *at, const char *end);
void fields_drop_last(field_list *self);
/* Fields `first` to `last` as one text, which may hold '\n'. Past the last it is empty. */
text_line fields_text(const field_list *self, int first, int last);

typedef struct table_row {
    field_list names, values;
    flipdrop_place place, fault_place;
    bool has_header;   /* its names are a CSV header's, and not its own keys */
    const char *fault; /* the first breach of the syntax, or NULL */
} table_row;

/* Forgets the values, and keeps the names. */
void table_row_begin(table_row *row, flipdrop_place place);
void table_row_spoil(table_row *row, flipdrop_place place, const char *fault);
/* With more fields than the header has, the names do not line up with them. */
static inline bool table_row_is_wide(const table_row *row)
{
    return row->has_header && row->values.count > row->names.count;
}

bool table_row_is_too_long(const table_row *row);
void table_row_free(table_row *row);

/* Adds the fields of a line to the row's values, as RFC 4180 says, less any spaces before
 * each. Returns whether a quoted field is left open: give that with the next line. */
bool csv_split(table_row *row, const text_line *line, char delimiter, bool in_quotes);

/* Makes a row of each JSON object, whether they stand alone or in arrays. The members of an
 * inner object are named "outer.inner". Strings are unescaped, null is empty, and other
 * values, arrays too, are copied as written. */
typedef struct json_scanner {
    bool is_amid_code; /* so a bracket alone on its line need not be JSON's */
    bool has_rows;
    int arrays;     /* open around the rows */
    int list_depth; /* which of those json_enter_list opened, or 0 */
    int objects;    /* open in the row; 0 between rows */
    int brackets;   /* open in the value that is being copied */
    enum { JSON_KEY, JSON_COLON, JSON_VALUE, JSON_COMMA } expects;
    bool in_string;
    bool is_one_value;    /* the row ends with this value */
    bool follows_list;    /* the row is the rest of the object around a list */
    bool is_list_wrapped; /* in an object */
    bool has_tried_list;
    char path[64]; /* "outer." */
} json_scanner;

typedef enum json_event {
    JSON_LINE_ENDED,
    JSON_ROW,
    JSON_ARRAY,  /* the row's last name is of an array, which may be entered */
    JSON_OUTSIDE /* what stands at the line's `at` is not the scanner's */
} json_event;

/* Goes on from the line's `at`. */
json_event json_scan(json_scanner *self, table_row *row, text_line *line);
/* Drops any row, and makes a row of each element of the array that has just opened. */
void json_enter_list(json_scanner *self);
/* Begins a row whose '{' stood at `place`. */
void json_begin_row(json_scanner *self, table_row *row, flipdrop_place place);
bool json_is_key(const char *at);

#endif
