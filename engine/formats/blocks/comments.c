/* Comments among boards: #, //, and C's block form. */
#include "formats/blocks/boards.h"

#include <stdlib.h>

static bool reserve(comment_state *self, uint64_t size)
{
    self->overflowed |= size > FLIPDROP_MAX_RECORD_BYTES;
    if (!self->overflowed && size > self->capacity) {
        char *larger = realloc(self->kept, 2 * size);
        self->overflowed = !larger;
        self->kept = larger ? larger : self->kept;
        self->capacity = larger ? 2 * size : self->capacity;
    }
    return !self->overflowed;
}

/* Keeps a comment on its own line and in its own column, for the sake of messages. */
static void keep_comment(comment_state *self, const text_line *line, const char *at,
                         const char *end)
{
    uint64_t breaks = line->number - 1 - self->lines;
    size_t indent = (size_t)(at - line->start), length = (size_t)(end - at);
    if (!reserve(self, self->size + breaks + indent + length + 1))
        return;
    char *out = self->kept + self->size;
    memset(out, '\n', breaks);
    memset(out + breaks, ' ', indent);
    out = mempcpy(out + breaks + indent, at, length);
    *out++ = '\n';
    self->size = (size_t)(out - self->kept);
    self->lines = line->number;
}

/* A spreadsheet's error value is a bad cell, which must not vanish as a comment. */
static bool is_hash_comment(const char *at)
{
    static const char *const errors[] = {"#n/a",   "#div/0!", "#ref!", "#value!",
                                         "#name?", "#num!",   "#null!"};
    for (size_t i = 0; *at == '#' && i < sizeof errors / sizeof *errors; i++)
        if (starts_with(at, errors[i]))
            return false;
    return *at == '#';
}

static char *find_comment(comment_state *self, const text_line *line, char *at)
{
    const char *first = skip_spaces(at);
    for (; *at != '\n'; at++) {
        self->in_string ^= *at == '"';
        if (self->in_string && !(at == first + 1 && *at == '#'))
            continue;
        self->in_block = at[0] == '/' && at[1] == '*';
        self->in_line = is_hash_comment(at) || (at[0] == '/' && at[1] == '/') ||
                        (*at == '%' && at == first && !line->skipped);
        if (self->in_block || self->in_line)
            break;
    }
    return at;
}

bool comments_strip(comment_state *self, text_line *line, bool keep)
{
    bool found = false;
    if (!line->skipped)
        self->in_line = self->in_string = false;
    for (char *at = line->start; at < line->end;) {
        char *start = at;
        if (!self->in_block && !self->in_line) {
            start = find_comment(self, line, at);
            at = start + (self->in_block ? strlen("/*") : 0);
        }
        if (start == line->end)
            break;
        char *close = self->in_block ? memmem(at, (size_t)(line->end - at), "*/", 2) : NULL;
        char *end = close ? close : line->end;
        if (keep && !found && !line->skipped && skip_any(line->start, " \t\"") >= start) {
            const char *text = skip_any(skip_spaces(at), "#%/*");
            keep_comment(self, line, text < end ? text : end, end);
        }
        found = true;
        self->in_block &= !close;
        at = close ? close + strlen("*/") : end;
        memset(start, ' ', (size_t)(at - start));
    }
    return found;
}
