/* Tables: CSV under a header, and JSON. They are read in two steps. First the lines become a
 * document (document.h). Then the records in it, and one field of each, are chosen once for the
 * whole file; a second field or list that could be meant is a refusal, wherever it comes. */
#ifndef FORMATS_TABLE_TABLE_H
#define FORMATS_TABLE_TABLE_H

#include "formats/draft.h"
#include "formats/table/document.h"

/* What the whole of a value is. */
typedef enum content {
    HOLDS_NOTHING,
    HOLDS_NUMBER,
    HOLDS_TEXT,
    HOLDS_GROUP,   /* a container that is no value itself, so its children are looked at */
    HOLDS_MOVE,    /* a single one */
    HOLDS_OPENING, /* a single move with which a game can begin */
    HOLDS_MOVES,   /* several, but no game from the standard start */
    HOLDS_POSITION,
    HOLDS_RECORD /* a game, or a block board */
} content;

/* How well a node would do as the field. The caller's name for it counts before this. */
typedef enum merit {
    MERIT_NONE,
    MERIT_POSITION,
    MERIT_NAMED_POSITION,
    MERIT_MOVES, /* they are spread over columns, or may go on from a position */
    MERIT_RECORD,
    MERIT_NAME_ALONE, /* it has the right name, but is empty or cannot be read */
    MERIT_NAMED
} merit;

typedef struct choice choice;
typedef struct table table;

/* What is looked for. Names are listed in lower case, without spaces or punctuation. */
typedef struct table_kind {
    const char *record;               /* "a board" */
    const char *names, *lesser_names; /* the lesser are for a file that has none of the first */
    const char *decoys;               /* parts of names that rule a field out */
    content (*classify)(const choice *judge, const node *value); /* is given nothing empty */
    void (*read)(table *rows);                                   /* makes a record of the field */
    /* Whether a line may be a damaged record, and so is no header. */
    bool (*has_traces)(const char *at, const char *end);
    const char *(*advise)(const draft *game, const char *at); /* the end of a refusal, or "" */
    bool has_numbers;                                         /* for moves */
    bool is_amid_code; /* other lines may be code or grids, whose commas and brackets make no table
                        */
} table_kind;

/* The keys that lead to a node, as in "games.*.moves". */
typedef struct path {
    char text[256];
} path;

struct choice {
    const table_kind *kind;
    document *document;
    draft *draft;
    char *wanted;           /* the name that the caller gave, or NULL */
    uint32_t weighed, best; /* indices: how far the nodes have been weighed, and the best so far */
    int naming;             /* how well `wanted` fits the best: not at all, loosely, or exactly */
    merit merit;
    bool has_gap; /* a field was empty or too short to tell */
    bool is_made;
    uint32_t sole_key; /* the field's, if it is a column that can have no rival; or else 0 */
    bool is_spread;    /* there is a move in each column, from the field on */
    int record_depth, field_depth;
    path record, field;
};

typedef struct csv_header {
    csv_reader csv;
    int columns;    /* 0 if the line is no header */
    bool is_named;  /* it has a name that is looked for */
    bool is_plain;  /* it is not written as a title or a comment is */
    bool is_ragged; /* it has gaps, numbers or dates, as the notes above a table do */
    bool is_sure;   /* by its names, or by the row below it */
} csv_header;

struct table {
    draft *draft;
    document document, spare; /* the second is for trying a line as a header */
    choice choice;
    csv_header header;
    json_reader json;
    bool has_rows, is_giving;
    text_store last_line;      /* if it may be a header with a quote left open */
    flipdrop_place lone_brace; /* a '{' that ended the last line; line 0 if none */
    uint32_t next;             /* the index of the first node that is not yet given out */
    node *record, *field;      /* that are being read */
    void *context;             /* for the kind's `read` */
};

typedef enum table_outcome {
    TABLE_DECLINED, /* the line is for another reader; any rows on it are blanked out */
    TABLE_DONE,     /* with the line */
    TABLE_AGAIN     /* once the draft has been collected */
} table_outcome;

/* Whether table_read may want the line. It is quick to rule out the records of a plain file. */
static inline bool table_may_read(const table *self, const text_line *line)
{
    const char *at = skip_any(line->start, "[");
    return !(is_letter(*at) || is_digit(*at)) || self->draft->count == 0 || self->has_rows;
}

/* table.c. Rows are held back until one leaves no doubt about the choice, or 1 MiB has come. At
 * the end of the input, table_read is called with NULL until it gives TABLE_DONE. */
void table_open(table *self, draft *record, const table_kind *kind, void *context);
table_outcome table_read(table *self, text_line *line);
void table_reject_field(table *self);
void table_free(table *self);

/* header.c. The first splits the line at whichever delimiter makes it most like a header, and
 * leaves it in `into`. The second says whether the row below shows that it is one. */
csv_header header_read(const choice *judge, document *into, const text_line *line);
bool header_is_confirmed(const csv_header *self, const choice *judge, const text_line *line,
                         const node *row);

/* choice.c. These compare a node's key with a list, as a whole or in part. */
bool name_is(const choice *self, const node *member, const char *list);
bool name_has(const choice *self, const node *member, const char *list);
excerpt choice_name(const choice *self, const node *value);
/* 2 if the caller's name spells the end of the node's path, 1 if it does but for case and
 * punctuation, and otherwise 0. */
int choice_naming(const choice *self, const node *value);
/* Also keeps the answer in the node. */
content choice_classify(const choice *self, node *value);
/* Weighs the nodes that are new. Returns whether the last row leaves no doubt about the choice. */
bool choice_weigh(choice *self);
void choice_make(choice *self);
bool choice_is_record(const choice *self, const node *value);
void choice_refuse_rival(const choice *self, const node *rival);
/* Refuses a node of `record`, which is NULL outside the records, if it is a rival of the field.
 * Returns how many nodes that deals with. */
uint32_t choice_check_rival(const choice *self, node *value, const node *record);
/* Classifies a record's other fields, refuses any rival, and returns the chosen one or NULL. */
node *choice_find_field(const choice *self, node *record);

#endif
