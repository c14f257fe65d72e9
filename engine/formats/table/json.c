/* The scanner of JSON. It checks the structure but not the spelling of bare values, and passes
 * over comments, so the literals of Python and JavaScript read too. A call such as array(...) is
 * a list. Strings are unescaped, and null is empty. After a fault it goes on by the brackets. */
#include "formats/table/document.h"

#include <stdlib.h>

bool json_is_key(const char *at)
{
    if (*at != '"')
        return false;
    while (*(at = skip_until(at + 1, "\"\\")) == '\\' && at[1] != '\n')
        at++;
    return *at == '"' && *skip_spaces(at + 1) == ':';
}

/* Four hexadecimal digits, or -1. */
static long scan_unit(const char *at)
{
    char digits[5] = {0};
    return strspn(memcpy(digits, at, 4), "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16)
                                                                        : -1;
}

/* Adds what the escape at `at` stands for, and returns its end. NULL if it is not one. */
static const char *add_escape(document *into, const char *at)
{
    static const char names[] = "\"'\\/bfnrt", meanings[] = "\"'\\/\b\f\n\r\t";
    bool is_short = is_one_of(at[1], names);
    long code = is_short       ? meanings[strchr(names, at[1]) - names]
                : at[1] == 'u' ? scan_unit(at + 2)
                               : -1;
    if (code < 0)
        return NULL;
    long low = code >> 10 == 0xd800 >> 10 && starts_with(at + 6, "\\u") ? scan_unit(at + 8) : 0;
    if (low > 0 && low >> 10 == 0xdc00 >> 10)
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
    /* Line ends and the no-break space become what they do in any text. */
    code = code == '\n' ? into->line_break : code == '\r' || code == 0xa0 ? ' ' : code;
    /* UTF-8: six bits in each later byte, and the length in the first one's top bits. */
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4] = {(char)((more ? 0xff80 >> more : 0) | code >> 6 * more)};
    for (int i = 1; i <= more; i++)
        bytes[i] = (char)(0x80 | (code >> 6 * (more - i) & 0x3f));
    document_append(into, bytes, bytes + more + 1);
    return at + (is_short ? 2 : code >= 0x10000 ? 12 : 6);
}

/* A key is read as a text, and then gives up its node. */
static void end_text(json_reader *self, document *into)
{
    const node *text = &into->nodes[into->count - 1];
    document_end_text(into);
    self->quote = 0;
    self->expects = self->expects == JSON_KEY ? JSON_COLON : JSON_COMMA;
    if (self->expects == JSON_COLON && !text->fault) {
        into->key = text->start;
        into->count--;
        parent_of(text)->children--;
    }
}

static const char *read_string(json_reader *self, document *into, const text_line *line,
                               const char *at)
{
    const char *close = at;
    for (;;) {
        close = close > at ? close : find_byte(at, line->end, self->quote);
        const char *stop = find_byte(at, close, '\\');
        document_append(into, at, stop);
        if (stop == close)
            break;
        if (!(at = add_escape(into, stop))) {
            document_spoil(into, "this string has an escape that is not JSON's");
            at = stop + 1;
        }
    }
    if (close < line->end)
        end_text(self, into);
    return close + (close < line->end);
}

static void add_fault(document *into, flipdrop_place place, const char *fault)
{
    into->key = 0;
    document_add(into, NODE_TEXT, place);
    document_spoil(into, fault);
    document_end_text(into);
}

/* The end of a list of numbers that nests at most `rank` deep, or NULL. */
static const char *skip_numbers(const char *at, int rank)
{
    if (!is_digit(*skip_any(at, "[ -")))
        return NULL;
    for (int depth = 0;; at++) {
        while (*at >= ',' && *at <= '9') /* ",-./" and the digits */
            at++;
        depth += (*at == '[') - (*at == ']');
        if (depth == 0)
            return at + 1;
        if (depth > rank || !is_one_of(*at, " []e+"))
            return NULL;
    }
}

static const char *read_value(json_reader *self, document *into, const text_line *line,
                              const char *at)
{
    if (*at == '"' || *at == '\'') {
        self->quote = *at;
        document_add(into, NODE_TEXT, place_at(line, at + 1));
        return read_string(self, into, line, at + 1);
    }
    const char *end = *at == '[' ? skip_numbers(at, self->rank) : NULL;
    bool is_text = end || !is_one_of(*(end = skip_until(at, " \t,:\"[]{}()")), "[{(");
    if (is_text) {
        document_add(into, NODE_TEXT, place_at(line, at));
        document_append(into, at, is_word(at, end, "null") ? at : end);
        end_text(self, into);
        return end;
    }
    if (into->nodes[into->open].depth == MAX_NESTING) {
        add_fault(into, place_at(line, at), "brackets nest deeper than the limit of 32");
        json_cut_short(self, into);
        return line->end;
    }
    document_add(into, *end == '{' ? NODE_OBJECT : NODE_LIST, place_at(line, at));
    self->expects = *end == '{' ? JSON_KEY : JSON_VALUE;
    return end + 1;
}

static const char *read_token(json_reader *self, document *into, const text_line *line,
                              const char *at)
{
    static const char *const faults[] = {"a value is expected here",
                                         "a key in double quotes is expected here",
                                         "':' is expected here", "',' or '}' is expected here"};
    bool in_object = into->nodes[into->open].kind == NODE_OBJECT;
    bool closes = *at == '}' || *at == ']' || *at == ')';
    /* A comma may follow the last element. numpy prints its lists with none at all. */
    bool is_right = *at == ','                    ? self->expects == JSON_COMMA
                    : *at == ':'                  ? self->expects == JSON_COLON
                    : !in_object                  ? *at != '}'
                    : self->expects == JSON_VALUE ? !closes
                    : self->expects == JSON_KEY   ? is_one_of(*at, "\"'}")
                                                  : *at == '}' && self->expects == JSON_COMMA;
    if (!is_right) {
        add_fault(into, place_at(line, at), faults[self->expects]);
        self->expects = JSON_VALUE;
    }
    if (closes)
        document_close(into);
    else if (*at != ',' && *at != ':')
        return read_value(self, into, line, at);
    self->expects = closes ? JSON_COMMA : *at == ',' && in_object ? JSON_KEY : JSON_VALUE;
    return at + 1;
}

static const node *outermost(const document *into)
{
    const node *open = &into->nodes[into->open];
    while (open->depth > 1)
        open = parent_of(open);
    return open;
}

bool json_cut_short(json_reader *self, document *into)
{
    if (self->quote)
        end_text(self, into);
    /* Each level gets the fault, since it is not yet known which is the record. */
    while (into->open) {
        const node *open = &into->nodes[into->open];
        add_fault(into, open->place,
                  open->kind == NODE_OBJECT ? "the object is cut short: it has no '}'"
                                            : "the list is cut short: it has no ']'");
        document_close(into);
    }
    return true;
}

/* An object that lacks its end must not swallow the next one, which starts right below it. */
static bool starts_next_object(const json_reader *self, const document *into, const text_line *line)
{
    const char *at = skip_spaces(line->start);
    const node *outer = outermost(into), *open = &into->nodes[into->open];
    bool is_unlike = open < &into->nodes[into->count - 1] && open[1].kind != NODE_OBJECT;
    bool is_wanted = open->kind == NODE_LIST || self->expects == JSON_VALUE;
    return *at == '{' && outer->kind == NODE_OBJECT &&
           place_at(line, at).column == outer->place.column &&
           (!is_wanted || ((self->has_lines || is_unlike) && json_is_key(skip_spaces(at + 1))));
}

static const char *skip_comments(const text_line *line)
{
    const char *at = skip_spaces(line->at), *close;
    while (starts_with(at, "/*") && (close = memmem(at, (size_t)(line->end - at), "*/", 2)))
        at = skip_spaces(close + 2);
    return is_comment(at) ? line->end : at;
}

/* A line that begins a value and breaks off in a string is one bad record. */
static bool end_line(json_reader *self, document *into, text_line *line)
{
    line->at = line->end;
    if (line->cut || !self->quote)
        return false;
    document_spoil(into, "this string is cut short: it has no closing quote");
    end_text(self, into);
    return outermost(into)->place.line == line->number && json_cut_short(self, into);
}

bool json_scan(json_reader *self, document *into, text_line *line)
{
    self->expects = into->open ? self->expects : JSON_VALUE;
    if (into->open && line->at == line->start && !line->resumes &&
        starts_next_object(self, into, line))
        return json_cut_short(self, into);
    for (;;) {
        const char *at = self->quote ? line->at : skip_comments(line);
        if (at == line->end)
            return end_line(self, into, line);
        if ((into->count + 4 + MAX_NESTING) * sizeof(node) > into->store.capacity &&
            !document_reserve(into, NULL, 4))
            return false;
        uint64_t first_line = into->nodes[into->open].place.line;
        line->at = (self->quote ? read_string : read_token)(self, into, line, at);
        self->has_lines |= !into->open && first_line == line->number;
        /* Only between the children of a container can those that have ended be used up. */
        if (!into->open || (self->expects == JSON_COMMA && !self->quote && document_is_full(into)))
            return true;
    }
}
