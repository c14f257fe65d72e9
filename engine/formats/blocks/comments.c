/* Comments among boards: #, %, //, and C's block form. */
#include "formats/blocks/boards.h"

#define ERROR_VALUES "#n/a #div/0! #ref! #value! #name? #num! #null!"

/* Keeps a comment on its own line and in its own column, for the sake of messages. */
static void keep_comment(comment_stripper *self, const text_line *line, const char *at,
                         const char *end)
{
    uint64_t breaks = line->number - 1 - self->kept_lines;
    size_t indent = (size_t)(at - line->start), length = (size_t)(end - at);
    uint64_t size = breaks + indent + length + 1;
    self->overflowed |= size > FLIPDROP_MAX_RECORD_BYTES - self->kept.size ||
                        !text_store_reserve(&self->kept, size);
    if (self->overflowed)
        return;
    char *out = self->kept.bytes + self->kept.size;
    self->kept.size += size;
    memset(out, '\n', breaks);
    memset(out + breaks, ' ', indent);
    *(char *)mempcpy(out + breaks + indent, at, length) = '\n';
    self->kept_lines = line->number;
}

static char *find_comment(comment_stripper *self, const text_line *line, char *at)
{
    const char *first = skip_spaces(at);
    for (; *at != '\n'; at++) {
        self->in_string ^= *at == '"';
        if (self->in_string && !(at == first + 1 && *at == '#'))
            continue;
        /* A spreadsheet's error value is a bad cell, which must not vanish as a comment. */
        bool is_hash = *at == '#' && find_word(at, skip_until(at, PADDING "]})"), ERROR_VALUES) < 0;
        self->in_block = at[0] == '/' && at[1] == '*';
        self->in_line = is_hash || (at[0] == '/' && at[1] == '/') ||
                        (*at == '%' && at == first && !line->resumes);
        if (self->in_block || self->in_line)
            break;
    }
    return at;
}

bool comments_strip(comment_stripper *self, text_line *line, bool keep)
{
    bool found = false;
    if (!line->resumes)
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
        if (keep && !found && !line->resumes && skip_any(line->start, " \t\"") >= start) {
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
