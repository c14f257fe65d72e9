#include "ops/candidate/view.h"

#include "ops/digest.h"
#include "program/program.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MOST_SHOWN_BYTES = 1 << 24, WORD = sizeof(uint64_t) };

static void note_misuse(view *self, const char *name, const char *cause)
{
    if (!*self->misuse)
        snprintf(self->misuse, sizeof self->misuse, "\"%.64s\" %s", name, cause);
}

/* Copies `size` bytes, and zeros up to a whole word, so that views can be compared as bytes. */
static inline void put_padded(char *to, const void *from, size_t size, size_t padded)
{
    if (padded > 0)
        memset(to + padded - WORD, 0, WORD);
    if (size > 0)
        memcpy(to, from, size);
}

static inline void keep(flipdrop_view *calls, shown head, const char *name, const void *content,
                        size_t content_size)
{
    view *self = (view *)calls;
    size_t name_size = strlen(name) + 1, name_room = (name_size + WORD - 1) / WORD * WORD;
    size_t content_room = (content_size + WORD - 1) / WORD * WORD;
    size_t size = sizeof head + name_room + content_room;
    if (self->size + size > MOST_SHOWN_BYTES) {
        note_misuse(self, name, "brings what is shown to more than 16 MiB");
        return;
    }
    if (self->size + size > self->room) {
        self->room = 2 * (self->size + size);
        self->bytes = with_room(self->bytes, self->room, 1);
    }
    head.content_at = (uint32_t)(sizeof head + name_room);
    head.size = (uint32_t)size;
    char *at = self->bytes + self->size;
    *(shown *)at = head;
    put_padded(at + sizeof head, name, name_size, name_room);
    put_padded(at + head.content_at, content, content_size, content_room);
    self->size += size;
}

static void keep_number(flipdrop_view *calls, const char *name, int64_t value)
{
    keep(calls, (shown){.form = SHOWN_NUMBER}, name, &value, sizeof value);
}

static void keep_text(flipdrop_view *calls, const char *name, const char *text)
{
    keep(calls, (shown){.form = SHOWN_TEXT}, name, text, strlen(text) + 1);
}

static void keep_grid(flipdrop_view *calls, shown head, const char *name, const void *content)
{
    if ((head.rows | head.columns | head.row_step | head.column_step) < 0) {
        note_misuse((view *)calls, name, "has a negative size or step");
        return;
    }
    size_t cells = (size_t)head.rows * (size_t)head.columns;
    size_t last_bit =
        (size_t)(head.rows - 1) * head.row_step + (size_t)(head.columns - 1) * head.column_step;
    bool is_packed = head.form == SHOWN_BITS && cells > 0 && cells <= MOST_SHOWN_BYTES;
    keep(calls, head, name, content, is_packed ? (last_bit / 64 + 1) * WORD : cells);
}

static void keep_cells(flipdrop_view *calls, const char *name, const uint8_t *cells, int rows,
                       int columns)
{
    keep_grid(calls, (shown){SHOWN_CELLS, 0, 0, rows, columns, columns, 1, 0}, name, cells);
}

static void keep_bits(flipdrop_view *calls, const char *name, const uint64_t *words, int rows,
                      int columns, int row_step, int column_step)
{
    keep_grid(calls, (shown){SHOWN_BITS, 0, 0, rows, columns, row_step, column_step, 0}, name,
              words);
}

static void note_unmet(flipdrop_view *calls, const char *name)
{
    view *self = (view *)calls;
    if (!*self->unmet)
        snprintf(self->unmet, sizeof self->unmet, "%s", *name ? name : "(no name)");
}

void view_take(view *self, void (*show)(flipdrop_view *, const void *), const void *value)
{
    self->calls = (flipdrop_view){keep_number, keep_text, keep_cells, keep_bits, note_unmet};
    self->show = show;
    self->size = 0;
    *self->unmet = *self->misuse = '\0';
    show(&self->calls, value);
}

void view_free(view *self)
{
    free(self->bytes);
    *self = (view){0};
}

const shown *next_shown(const view *self, const shown *previous)
{
    size_t at = previous ? (size_t)((const char *)previous - self->bytes) + previous->size : 0;
    return at < self->size ? (const shown *)(self->bytes + at) : NULL;
}

/* Grids are compared by their cells, since each side lays out its bits as it likes. */
static bool is_same(const shown *left, const shown *right)
{
    if (left->size == right->size && memcmp(left, right, left->size) == 0)
        return true;
    if (!is_grid(left) || !is_grid(right) || left->rows != right->rows ||
        left->columns != right->columns || strcmp(shown_name(left), shown_name(right)) != 0)
        return false;
    unsigned differences = 0;
    for (int row = 0; row < left->rows; row++)
        for (int column = 0; column < left->columns; column++)
            differences |= shown_cell(left, row, column) ^ shown_cell(right, row, column);
    return !differences;
}

/* A set of the names that each show function has given, or NULL. One that fills it counts as in. */
static uint64_t *known_names;
enum { NAME_SLOTS = 1 << 16, MOST_PROBES = 64 };

void allow_new_names(void)
{
    known_names = mmap(NULL, NAME_SLOTS * sizeof *known_names, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (known_names == MAP_FAILED)
        fail_on_error(FLIPDROP_ERROR_MEMORY);
}

static bool is_known(const view *expected, const shown *value, bool adds)
{
    const char *name = shown_name(value);
    uint64_t key = digest_bytes((uintptr_t)expected->show, name, strlen(name)) | 1;
    for (size_t probe = 0; probe < MOST_PROBES; probe++) {
        uint64_t *slot = &known_names[((key >> 32) + probe) % NAME_SLOTS];
        if (*slot == 0 && adds)
            *slot = key;
        if (*slot == 0 || *slot == key)
            return *slot == key;
    }
    return true;
}

static void learn_names(const view *expected)
{
    for (const shown *each = NULL; (each = next_shown(expected, each));)
        is_known(expected, each, true);
}

bool views_differ(const view *expected, const view *actual, const shown *pair[2])
{
    if (known_names)
        learn_names(expected);
    if (expected->size == actual->size &&
        (!expected->bytes || !actual->bytes ||
         memcmp(expected->bytes, actual->bytes, actual->size) == 0))
        return false;
    pair[0] = next_shown(expected, NULL);
    for (pair[1] = NULL; (pair[1] = next_shown(actual, pair[1]));) {
        if (pair[0] && is_same(pair[0], pair[1]))
            pair[0] = next_shown(expected, pair[0]);
        else if (!known_names || is_known(expected, pair[1], false))
            return true;
    }
    return pair[0] != NULL;
}

uint64_t shown_digest(const shown *self)
{
    if (!is_grid(self))
        return digest_bytes(self->form, shown_name(self), self->size - sizeof *self);
    uint64_t digest = digest_bytes(self->columns, shown_name(self), strlen(shown_name(self)));
    for (int row = 0; row < self->rows; row++)
        for (int column = 0; column < self->columns; column++)
            digest = digest_word(digest, shown_cell(self, row, column));
    return digest;
}

uint64_t view_digest(const view *self)
{
    uint64_t digest = *self->unmet || *self->misuse;
    for (const shown *each = NULL; (each = next_shown(self, each));)
        digest = digest_word(digest, shown_digest(each));
    return digest;
}
