#include "formats/table/document.h"

/* More values than this are above the limit of a record, however short they are. */
enum { MAX_RECORD_NODES = 1 << 17 };

bool has_same_key(const document *self, const node *one, const node *other)
{
    const char *key = key_of(self, one);
    return strncmp(key, key_of(self, other), strcspn(key, "\n") + 1) == 0;
}

bool is_numbered(const document *self, const node *member)
{
    return member->key && is_digit(skip_until(key_of(self, member), "")[-1]);
}

text_line document_line(document *self, const node *value, const char *blanks)
{
    text_line text = text_of(self, value);
    for (char *at = text.start; value->kind == NODE_LIST && at < text.end; at++)
        *at = is_one_of(*at, blanks) ? ' ' : *at;
    return text;
}

bool document_reserve(document *self, const text_line *line, size_t nodes)
{
    /* A byte may gain a fault and a '\n'. There is always room besides to end all that is open. */
    size_t bytes = line ? 3 * (size_t)(line->end - line->at) : 0;
    self->store.size = self->count * sizeof(node);
    if (!text_store_reserve(&self->text, bytes + 4 * MAX_NESTING) ||
        !text_store_reserve(&self->store, (nodes + MAX_NESTING) * sizeof(node)))
        return false;
    self->nodes = (node *)self->store.bytes;
    if (self->count == 0) {
        /* The text begins with the empty key. */
        self->text.bytes[0] = '\n';
        self->text.size = self->count = self->first = 1;
        self->open = 0;
        self->nodes[0] = (node){.kind = NODE_LIST, .start = 1};
    }
    return true;
}

void document_spoil(document *self, const char *fault)
{
    node *last = &self->nodes[self->count - 1];
    last->fault = last->fault ? last->fault : fault;
}

/* Whether each member is an object with as many keys as the first, and they begin with a number. */
static bool holds_columns(const document *self, const node *object)
{
    EACH_CHILD (column, object)
        if (column->kind != NODE_OBJECT || !column->children ||
            column->children != object[1].children || !has_same_key(self, column + 1, object + 2) ||
            !is_numbered(self, column + 1) || *skip_any(key_of(self, column + 1), DIGITS) != '\n')
            return false;
    return object->kind == NODE_OBJECT && object->size > 1 && !object->is_partial;
}

/* Turns columns that are keyed by row, as pandas writes them, into a list of rows. */
static void transpose(document *self, node *table)
{
    node *built = &self->nodes[self->count], *out = built;
    uint32_t rows = table[1].children;
    /* A column's `up` is of no more use, and marks its next cell. */
    EACH_CHILD (column, table)
        column->up = 1;
    for (uint32_t i = 0; i < rows; i++) {
        node *row = out++;
        *row = table[1];
        row->place = table[1 + table[1].up].place;
        row->up = (uint32_t)(row - built) + 1;
        row->key = table->key;
        EACH_CHILD (column, table) {
            const node *cell = column + column->up;
            memcpy(out, cell, cell->size * sizeof *cell);
            out->key = column->key;
            out->up = (uint32_t)(out - row);
            out += cell->size;
            column->up += cell->size;
        }
        row->size = (uint32_t)(out - row);
    }
    table->kind = NODE_LIST;
    table->children = rows;
    table->size = (uint32_t)(out - built) + 1;
    memmove(table + 1, built, (table->size - 1) * sizeof *table);
    self->count = (uint32_t)(table - self->nodes) + table->size;
}

/* pandas may write its rows as lists, after a list of their "columns". */
static void name_cells(const document *self, node *row)
{
    const node *name = parent_of(parent_of(row)) + 1;
    if (row->depth != 3 || parent_of(row)->kind != NODE_LIST || row->children != name->children ||
        name->size != row->children + 1 || !starts_with(key_of(self, name), "columns\n"))
        return;
    row->kind = NODE_OBJECT;
    EACH_CHILD (cell, row)
        cell->key = (++name)->start;
}

void document_close(document *self)
{
    uint32_t index = self->open;
    node *closed = &self->nodes[index];
    closed->size = self->count - index;
    closed->is_partial |= document_is_full(self);
    if (closed->kind == NODE_LIST)
        self->text.size =
            (size_t)(stpcpy(self->text.bytes + self->text.size, "]\n") - self->text.bytes);
    closed->end = (uint32_t)self->text.size - 1;
    self->open -= closed->up;
    if (closed->kind == NODE_LIST)
        name_cells(self, closed);
    if (holds_columns(self, closed) && document_reserve(self, NULL, 2 * closed->size))
        transpose(self, &self->nodes[index]);
}

bool document_is_full(const document *self)
{
    const node *open = &self->nodes[self->open];
    return open->is_partial || self->text.size - open->start > FLIPDROP_MAX_RECORD_BYTES ||
           self->count - self->open > MAX_RECORD_NODES;
}

void document_seal(document *self)
{
    for (node *open = &self->nodes[self->open];; open = parent_of(open)) {
        open->size = self->count - (uint32_t)(open - self->nodes);
        if (open->depth == 0)
            return;
        open->is_partial = true;
    }
}

void document_drop(document *self)
{
    self->count = self->open ? self->open + 1 : self->first;
    self->text.size = self->nodes[self->open].start;
}
