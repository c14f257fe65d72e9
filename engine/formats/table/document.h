/* The structure of a table, with no knowledge of what it holds: CSV and JSON both become a tree
 * of texts, lists and objects. A CSV row is an object whose keys are the header's names. Only
 * the part that has not been used yet is kept. */
#ifndef FORMATS_TABLE_DOCUMENT_H
#define FORMATS_TABLE_DOCUMENT_H

#include "formats/stream/text.h"

enum { MAX_NESTING = 32, MAX_COLUMNS = 4096 };

typedef enum node_kind { NODE_TEXT, NODE_LIST, NODE_OBJECT } node_kind;

/* Nodes lie in the order of the input, so each is followed by all that it contains. */
typedef struct node {
    flipdrop_place place;
    const char *fault;        /* a breach of the syntax, or NULL */
    uint32_t key, start, end; /* in the document's text. An element has the key of its list */
    uint32_t up, size;        /* in nodes: back to its parent, and on to its sibling */
    uint32_t ordinal, children;
    uint8_t kind, depth;
    uint8_t holds; /* these three are for the use of the choice */
    bool is_keyed, is_odd;
    bool is_partial; /* it is above the limit of a record, so its children are not all kept */
    bool is_joined;  /* from several lines */
} node;

typedef struct document {
    text_store text, store; /* a '\n' follows each key and text */
    node *nodes;            /* the first is the root: a list of the rows or outermost values */
    uint32_t count, open;   /* `open` is the index of the innermost container that has not ended */
    uint32_t first;         /* the index of the first row, past any header */
    uint32_t key;           /* for the next node */
    char line_break;        /* what one in a value becomes */
} document;

#define EACH_CHILD(child, parent)                                                    \
    for (node * (child) = (node *)(parent) + 1; (child) < (parent) + (parent)->size; \
         (child) += (child)->size)

/* Visits what an object holds at any depth, but not what lists within it hold. */
#define EACH_FIELD(field, record)                                                 \
    for (const node *(field) = (record) + 1; (field) < (record) + (record)->size; \
         (field) += (field)->kind == NODE_LIST || (field)->is_keyed ? (field)->size : 1)

static inline node *parent_of(const node *child)
{
    return (node *)child - child->up;
}

/* NULL after the last. */
static inline node *sibling_of(const node *child)
{
    const node *parent = parent_of(child);
    return child + child->size < parent + parent->size ? (node *)child + child->size : NULL;
}

static inline const char *key_of(const document *self, const node *member)
{
    return self->text.bytes + member->key;
}

static inline text_line text_of(const document *self, const node *value)
{
    return (text_line){.start = self->text.bytes + value->start,
                       .end = self->text.bytes + value->end,
                       .at = self->text.bytes + value->start,
                       .number = value->place.line,
                       .skipped = value->place.column - 1,
                       .is_joined = value->is_joined};
}

bool has_same_key(const document *self, const node *one, const node *other);
/* Whether its key ends with a digit. */
bool is_numbered(const document *self, const node *member);
/* A list's text as one line. That overwrites the `blanks` in it with spaces. */
text_line document_line(document *self, const node *value, const char *blanks);

/* Makes room for some nodes, and for the text of the line unless it is NULL. False if it cannot.
 * A document whose `count` is 0 begins anew. */
bool document_reserve(document *self, const text_line *line, size_t nodes);

/* A container stays open until document_close. A text takes what is appended, and is ended. */
static inline node *document_add(document *self, node_kind kind, flipdrop_place place)
{
    node *parent = &self->nodes[self->open], *added = &self->nodes[self->count];
    *added = (node){.place = place,
                    .key = parent->kind == NODE_LIST && parent_of(parent)->kind != NODE_LIST
                               ? parent->key
                               : self->key,
                    .start = (uint32_t)self->text.size,
                    .up = self->count - self->open,
                    .size = 1,
                    .ordinal = parent->children++,
                    .kind = kind,
                    .depth = parent->depth + 1,
                    .is_joined = kind == NODE_LIST};
    self->key = 0;
    if (kind == NODE_LIST)
        self->text.bytes[self->text.size++] = '[';
    if (kind != NODE_TEXT)
        self->open = self->count;
    self->count++;
    return added;
}

static inline void document_append(document *self, const char *at, const char *end)
{
    memcpy(self->text.bytes + self->text.size, at, (size_t)(end - at));
    self->text.size += (size_t)(end - at);
}

static inline void document_end_text(document *self)
{
    self->nodes[self->count - 1].end = (uint32_t)self->text.size;
    self->text.bytes[self->text.size++] = '\n';
}

void document_close(document *self);
/* Gives the last node a fault, unless it has one. */
void document_spoil(document *self, const char *fault);
/* Whether the open container is above the limit of a record. */
bool document_is_full(const document *self);
/* Lets the open containers be walked as they stand. */
void document_seal(document *self);
/* Forgets the children of the open container. */
void document_drop(document *self);

/* The fault of a row's last cell if it runs on over more columns than the header has. */
extern const char CSV_TOO_WIDE[];

typedef struct csv_reader {
    char delimiter;
    bool in_quotes; /* the row goes on in the next line */
    bool has_index; /* each row begins with a cell that the header does not name */
} csv_reader;

/* Adds a line to the document, as RFC 4180 says, less any spaces before each cell. */
void csv_split(csv_reader *self, document *into, const text_line *line);

typedef enum csv_row {
    CSV_OPEN,  /* it goes on in the next line */
    CSV_SPARE, /* it is empty, or repeats the header */
    CSV_TEXT,  /* it is a comment or a sentence */
    CSV_ROW
} csv_row;

/* The same for a line below the header. */
csv_row csv_read(csv_reader *self, document *into, const text_line *line);
/* Ends a row that is still in quotes, with a fault. */
void csv_cut_short(csv_reader *self, document *into, const char *fault);

typedef struct json_reader {
    int rank; /* a list of numbers that nests no deeper, and ends on its line, is one text */
    enum { JSON_VALUE, JSON_KEY, JSON_COLON, JSON_COMMA } expects;
    char quote;     /* of a string that goes on in the next piece of its line, or 0 */
    bool has_lines; /* an outermost value has ended on the line where it began */
} json_reader;

/* Goes on from the line's `at`. Returns true when an outermost value has ended, or a child of a
 * container that is full, and false at the end of the line or when the document has no room. */
bool json_scan(json_reader *self, document *into, text_line *line);
/* Ends all that is open with a fault, and returns true. */
bool json_cut_short(json_reader *self, document *into);
bool json_is_key(const char *at);

#endif
