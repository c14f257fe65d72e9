/* Which field of a row holds the record: the one with the right name, or the only one that can. */
#ifndef FORMATS_TABLE_CHOICE_H
#define FORMATS_TABLE_CHOICE_H

#include "formats/table/fields.h"

/* What a field looks like. The later it is here, the more like a record. */
typedef enum content {
    HOLDS_NOTHING,
    HOLDS_NUMBER,
    HOLDS_TEXT,
    HOLDS_OBJECTS, /* a list of JSON objects */
    HOLDS_SQUARES, /* but no game begins so */
    HOLDS_MOVE,    /* one that can begin a game */
    HOLDS_POSITION,
    HOLDS_RECORD, /* a game or a board */
    CONTENTS
} content;

/* What is looked for. Names are listed in lower case, without spaces or punctuation. */
typedef struct table_kind {
    const char *record; /* "a board" */
    const char *names;  /* that settle the choice */
    /* Is given the text from its first byte that is not a space. */
    content (*classify)(const text_line *text);
    const char *hints, *decoys; /* parts of names that speak for a field, and that rule it out */
    const char *lists;          /* keys of a JSON array of rows */
    /* Other lines may be code or grids, whose commas and brackets make no table. */
    bool is_amid_code;
} table_kind;

typedef enum name_rank { NAME_DECOY, NAME_PLAIN, NAME_HINT, NAME_EXACT } name_rank;

typedef struct candidate {
    int index, score; /* the index is -1 if there is none */
    name_rank rank;
    content holds;
} candidate;

/* The first row that shows where the records are settles it for the rest. */
typedef struct chooser {
    const table_kind *kind;
    char *wanted; /* the name that the caller gave, or NULL */
    struct settled {
        bool is_made;
        bool is_spread; /* there is a move in each column */
        bool is_final;  /* no other field need be looked at */
        int index;
        name_rank rank;
        excerpt name;
    } settled;
} chooser;

/* Where name `index` stands in a list such as table_kind's, or -1. */
int name_order(const field_list *names, int index, const char *list);
name_rank rank_of(const chooser *self, const field_list *names, int index);
content content_of(const chooser *self, const field_list *fields, int index);

/* The likeliest field of this row alone, other than `except`. */
candidate best_field(const chooser *self, const table_row *row, int except);
candidate choose_field(const chooser *self, const table_row *row);
/* The last field of a game that has a move in each column, or else the chosen one. */
int last_of_spread(const chooser *self, const table_row *row, candidate chosen);
/* Holds later rows to the choice. Returns, once, another field that may be meant; else -1. */
int settle_choice(chooser *self, const table_row *row, candidate chosen, bool is_spread);

#endif
