/* The scanner of JSON objects. It checks their structure but not the spelling of bare values,
 * and passes over comments, so the dictionaries of Python and JavaScript read too. */
#include "formats/table/fields.h"

#include <stdio.h>
#include <stdlib.h>

bool json_is_key(const char *at)
{
    if (*at != '"')
        return false;
    while (*(at = skip_until(at + 1, "\"\\")) == '\\' && at[1] != '\n')
        at++;
    return *at == '"' && *skip_spaces(at + 1) == ':';
}

static bool leads_to_object(const json_scanner *self, const char *at)
{
    const char *brace = skip_any(at, " \t["), *next = skip_spaces(brace + (*brace == '{'));
    if (*brace != '{')
        return *brace == '\n' && !self->is_amid_code;
    return json_is_key(next) ||
           (is_one_of(*next, "\"}\n") && (self->has_rows || !self->is_amid_code));
}

void json_begin_row(json_scanner *self, table_row *row, flipdrop_place place)
{
    table_row_begin(row, place);
    fields_clear(&row->names);
    row->has_header = self->has_tried_list = false;
    self->has_rows = true;
    self->objects = 1;
    self->brackets = 0;
    self->path[0] = 0;
    self->in_string = self->is_one_value = self->follows_list = false;
    self->expects = JSON_KEY;
}

void json_enter_list(json_scanner *self)
{
    self->is_list_wrapped = self->objects > 0;
    self->objects = self->brackets = 0;
    self->list_depth = ++self->arrays;
}

/* Four hexadecimal digits, or -1. */
static long scan_unit(const char *at)
{
    char digits[5] = {0};
    return strspn(memcpy(digits, at, 4), "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16)
                                                                        : -1;
}

/* Adds what the escape at `at` stands for, and returns its end. NULL if it is not one. */
static const char *add_escape(field_list *into, const char *at)
{
    static const char names[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    if (is_one_of(at[1], names)) {
        const char *meaning = meanings + (strchr(names, at[1]) - names);
        fields_add(into, meaning, meaning + 1);
        return at + 2;
    }
    long code = at[1] == 'u' ? scan_unit(at + 2) : -1;
    if (code < 0)
        return NULL;
    long low = code >> 10 == 0xd800 >> 10 && starts_with(at + 6, "\\u") ? scan_unit(at + 8) : 0;
    if (low > 0 && low >> 10 == 0xdc00 >> 10)
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
    code = code == 0xa0 ? ' ' : code; /* the no-break space, as in any text */
    /* UTF-8: six bits in each later byte, and the length in the first one's top bits. */
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4] = {(char)((more ? 0xff80 >> more : 0) | code >> 6 * more)};
    for (int i = 1; i <= more; i++)
        bytes[i] = (char)(0x80 | (code >> 6 * (more - i) & 0x3f));
    fields_add(into, bytes, bytes + more + 1);
    return at + (code >= 0x10000 ? 12 : 6);
}

static const char *read_string(json_scanner *self, table_row *row, const text_line *line,
                               const char *at)
{
    field_list *into = self->expects == JSON_COLON ? &row->names : &row->values;
    const char *stop = skip_until(at, "\"\\");
    const char *next = stop + (stop < line->end) + (*stop == '\\' && stop[1] != '\n');
    self->in_string = *stop != '"';
    fields_add(into, at, self->brackets ? next : stop);
    const char *escaped = *stop == '\\' && !self->brackets ? add_escape(into, stop) : next;
    if (!escaped)
        table_row_spoil(row, place_at(line, stop), "this is not one of JSON's escapes");
    return escaped ? escaped : next;
}

static const char *copy_brackets(json_scanner *self, table_row *row, const char *at)
{
    const char *end = at;
    while (self->brackets > 0 && !self->in_string && *end != '\n') {
        while (*end == ',' || is_digit(*end))
            end++;
        char byte = *end;
        end += byte != '\n';
        self->in_string = byte == '"';
        if (self->brackets < NUMBER_CEILING)
            self->brackets += is_one_of(byte, "[{(") - is_one_of(byte, "]})");
    }
    fields_add(&row->values, at, end);
    return end;
}

/* After a fault, all that matters is where the row's brackets balance. */
static const char *skip_rest(json_scanner *self, table_row *row, const text_line *line,
                             const char *at)
{
    static const char *const faults[] = {"a key in double quotes is expected here",
                                         "':' is expected here", "a value is expected here",
                                         "',' or '}' is expected here"};
    table_row_spoil(row, place_at(line, at), faults[self->expects]);
    fields_begin(&row->values, place_at(line, at), at, at);
    self->brackets = self->objects;
    self->is_one_value = true;
    self->expects = JSON_COMMA;
    return at;
}

static const char *read_value(json_scanner *self, table_row *row, const text_line *line,
                              const char *at)
{
    if (*at == '{') {
        text_line name = fields_text(&row->names, row->names.count - 1, row->names.count - 1);
        snprintf(self->path, sizeof self->path, "%.*s.", (int)(name.end - name.start), name.start);
        fields_drop_last(&row->names);
        self->objects += self->objects < NUMBER_CEILING;
        self->expects = JSON_KEY;
        return at + 1;
    }
    const char *end = skip_until(at, " \t,:\"[]{}(");
    self->in_string = *at == '"';
    self->brackets = *end == '[' || *end == '(';
    if (end == at && !self->in_string && !self->brackets)
        return skip_rest(self, row, line, at);
    self->expects = JSON_COMMA;
    fields_begin(&row->values, place_at(line, at + self->in_string), at,
                 is_word(at, end, "null") ? at : end + self->brackets);
    return end + self->brackets + self->in_string;
}

static const char *read_member(json_scanner *self, table_row *row, const text_line *line,
                               const char *at)
{
    if (self->expects == JSON_VALUE)
        return read_value(self, row, line, at);
    if (*at == '}' && self->expects != JSON_COLON) {
        size_t length = strlen(self->path);
        const char *dot =
            --self->objects > 1 && length ? memrchr(self->path, '.', length - 1) : NULL;
        self->path[dot ? dot + 1 - self->path : 0] = 0;
        self->expects = JSON_COMMA;
    } else if (*at == '"' && self->expects == JSON_KEY) {
        fields_begin(&row->names, place_at(line, at), self->path, strchr(self->path, 0));
        self->in_string = true;
        self->expects = JSON_COLON;
    } else if (self->expects != JSON_KEY && *at == (self->expects == JSON_COLON ? ':' : ',')) {
        self->expects = *at == ':' ? JSON_VALUE : JSON_KEY;
    } else {
        return skip_rest(self, row, line, at);
    }
    return at + 1;
}

/* Returns NULL at what is not JSON. */
static const char *read_between_rows(json_scanner *self, table_row *row, const text_line *line,
                                     const char *at)
{
    if (*at == ',' && self->has_rows &&
        (at > line->start || self->arrays || *skip_spaces(at + 1) == '{'))
        return at + 1;
    if (*at == ']' && self->arrays > 0) {
        bool ends_list = self->arrays-- == self->list_depth;
        self->list_depth = ends_list ? 0 : self->list_depth;
        if (ends_list && self->is_list_wrapped) {
            json_begin_row(self, row, place_at(line, at));
            self->follows_list = true;
            self->expects = JSON_COMMA;
        }
        return at + 1;
    }
    if (!self->list_depth && !leads_to_object(self, at))
        return NULL;
    if (*at == '[' && !self->list_depth) {
        for (; is_one_of(*at, " \t["); at++)
            self->arrays += *at == '[' && self->arrays < NUMBER_CEILING;
        return at;
    }
    json_begin_row(self, row, place_at(line, at));
    if (*at == '{')
        return at + 1;
    self->is_one_value = true;
    self->expects = JSON_VALUE;
    return at;
}

/* An object that lacks its end must not swallow the next one, which starts right below it. */
static bool starts_next_row(const json_scanner *self, const table_row *row, const text_line *line)
{
    const char *at = skip_spaces(line->start);
    return *at == '{' && place_at(line, at).column == row->place.column && !self->follows_list &&
           (json_is_key(skip_spaces(at + 1)) || row->fault ||
            (!self->brackets && self->expects != JSON_VALUE));
}

static json_event end_row(json_scanner *self)
{
    self->objects = self->brackets = 0;
    self->in_string = false;
    return JSON_ROW;
}

static json_event end_line(json_scanner *self, table_row *row, const text_line *line)
{
    if (line->cut || !self->objects)
        return JSON_LINE_ENDED;
    if (self->in_string)
        table_row_spoil(row, row->place, "the object is cut short: a string is never closed");
    self->in_string = false;
    if (self->brackets)
        fields_add(&row->values, line->end, line->end + 1);
    return row->fault && row->place.line == line->number ? end_row(self) : JSON_LINE_ENDED;
}

static const char *skip_comments(const text_line *line)
{
    const char *at = skip_spaces(line->at), *close;
    while (starts_with(at, "/*") && (close = memmem(at, (size_t)(line->end - at), "*/", 2)))
        at = skip_spaces(close + 2);
    return is_comment(at) ? line->end : at;
}

json_event json_scan(json_scanner *self, table_row *row, text_line *line)
{
    if (self->objects && line->at == line->start && !line->resumes &&
        starts_next_row(self, row, line)) {
        table_row_spoil(row, row->place, "the object is cut short: it has no '}'");
        return end_row(self);
    }
    for (;;) {
        bool in_row = self->objects, is_copying = self->in_string || self->brackets;
        const char *at = is_copying                   ? line->at
                         : in_row || self->list_depth ? skip_comments(line)
                                                      : skip_spaces(line->at);
        if (at == line->end)
            return end_line(self, row, line);
        bool opens_array =
            !is_copying && *at == '[' && self->objects == 1 && self->expects == JSON_VALUE;
        at = self->in_string  ? read_string(self, row, line, at)
             : self->brackets ? copy_brackets(self, row, at)
             : in_row         ? read_member(self, row, line, at)
                              : read_between_rows(self, row, line, at);
        if (!at)
            return JSON_OUTSIDE;
        line->at = at;
        if (in_row &&
            (!self->objects || (self->is_one_value && !self->in_string && !self->brackets)))
            return end_row(self);
        if (opens_array && !self->list_depth)
            return JSON_ARRAY;
    }
}
