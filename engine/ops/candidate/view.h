/* A view keeps what the user's code shows of an output or a state, so that it can be compared. */
#ifndef OPS_CANDIDATE_VIEW_H
#define OPS_CANDIDATE_VIEW_H

#include <flipdrop/pair.h>

/* Starts out zeroed. */
typedef struct view {
    flipdrop_view calls;                         /* first, so that they can find the rest */
    void (*show)(flipdrop_view *, const void *); /* that filled it */
    char *bytes;
    size_t size, room;
    char unmet[96];   /* the name of the first expectation that did not hold, or empty */
    char misuse[192]; /* what was wrong with the first call that could not be kept, or empty */
} view;

typedef enum shown_form { SHOWN_NUMBER, SHOWN_TEXT, SHOWN_CELLS, SHOWN_BITS } shown_form;

/* One value in a view. Its name follows it, and then its content. */
typedef struct shown {
    shown_form form;
    uint32_t content_at, size; /* in bytes, from its own start */
    int rows, columns, row_step, column_step;
    uint32_t unused; /* keeps what follows aligned */
} shown;

/* Replaces what the view holds by what `show` shows of `value`. */
void view_take(view *self, void (*show)(flipdrop_view *, const void *), const void *value);
void view_free(view *self);

/* Steps through the values, starting from NULL. NULL ends the walk. */
const shown *next_shown(const view *self, const shown *previous);

/* Whether they differ. If so, gives the first two values that do, of which one may be NULL. */
bool views_differ(const view *expected, const view *actual, const shown *pair[2]);
/* From now on, a value is left out if the expected side has never shown one of its name, in this
 * process or in any that it starts. Another revision may show more than its judge does. */
void allow_new_names(void);

/* Bits and cells that compare as equal have the same digest. */
uint64_t shown_digest(const shown *self);
uint64_t view_digest(const view *self);

static inline const char *shown_name(const shown *self)
{
    return (const char *)(self + 1);
}

static inline const char *shown_text(const shown *self)
{
    return (const char *)self + self->content_at;
}

static inline int64_t shown_number(const shown *self)
{
    return *(const int64_t *)shown_text(self);
}

static inline bool is_grid(const shown *self)
{
    return self->form == SHOWN_CELLS || self->form == SHOWN_BITS;
}

static inline uint8_t shown_cell(const shown *self, int row, int column)
{
    size_t at = (size_t)row * self->row_step + (size_t)column * self->column_step;
    if (self->form == SHOWN_CELLS)
        return (uint8_t)shown_text(self)[at];
    return ((const uint64_t *)shown_text(self))[at / 64] >> at % 64 & 1;
}

#endif
