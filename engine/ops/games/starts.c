#include "ops/games/starts.h"

#include "ops/candidate/settings.h"
#include "program/files.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

/* The ways in which the suites write their lines, whatever the case of the letters. */
enum { COMMENT, COUNT, REMARK, COUNT_AFTER_POSITION, COMMAS_AFTER_FEN, PATTERNS };
static const char *const patterns[PATTERNS] = {
    [COMMENT] = "^($|#|//|id[ \t])",
    [COUNT] = "^((d|depth|perft)[ \t(]*([0-9]+)[ \t):=]+)?([0-9]+)([ \t]*(#|//).*)?$",
    [REMARK] = "^($|#|//|(id|c[0-9]|hmvc|fmvn)[ \t])",
    [COUNT_AFTER_POSITION] = "[ \t,](D|depth|perft)[ \t(]*[0-9]+[ \t):=]+[0-9]+$",
    [COMMAS_AFTER_FEN] = "^[^,]*/[^,]* [^,]*(,[ \t]*[0-9]+)+,?$",
};

typedef struct reader {
    regex_t compiled[PATTERNS];
    regmatch_t groups[5];
    start_list read;
    char *place;
} reader;

static bool matches(reader *self, int pattern, const char *text)
{
    return regexec(&self->compiled[pattern], text, LENGTH(self->groups), self->groups, 0) == 0;
}

static char *trimmed(char *text)
{
    for (size_t end = strlen(text); end > 0 && isspace((unsigned char)text[end - 1]);)
        text[--end] = '\0';
    return text + strspn(text, " \t");
}

/* A count with no label is for the depth after the one before it. */
static void take_count(reader *self, const char *field)
{
    enum { DEPTH = 3, LEAVES = 4 };
    if (matches(self, REMARK, field))
        return;
    if (!matches(self, COUNT, field))
        fail("%s: '%s' is not a count, such as D3 8902", self->place, field);
    if (self->read.count == 0)
        fail("%s: this count follows no position", self->place);
    start_position *last = &self->read.starts[self->read.count - 1];
    stated_count added = {last->count_count ? last->counts[last->count_count - 1].depth + 1 : 1,
                          strtoull(field + self->groups[LEAVES].rm_so, NULL, 10)};
    if (self->groups[DEPTH].rm_so >= 0)
        added.depth = strtoull(field + self->groups[DEPTH].rm_so, NULL, 10);
    APPEND(last->counts, last->count_count, added);
}

/* Cuts off the counts that follow the position with no semicolon between. */
static void take_position(reader *self, char *text)
{
    char *count = NULL;
    if (matches(self, COUNT_AFTER_POSITION, text)) {
        count = text + self->groups[0].rm_so;
        *count++ = '\0';
        take_position(self, trimmed(text));
        take_count(self, count);
    } else if (*text) {
        APPEND(self->read.starts, self->read.count,
               ((start_position){text, .place = strdup(self->place)}));
    } else {
        fail("%s: there is no position before the counts", self->place);
    }
}

static void take_line(reader *self, char *line)
{
    if (matches(self, COMMENT, line))
        return;
    /* Some suites give a position a line "epd FEN", and each count a line "perft 1 20". */
    line += strncmp(line, "epd ", strlen("epd ")) == 0 ? strlen("epd ") : 0;
    const char *separators = matches(self, COMMAS_AFTER_FEN, line) ? "," : ";";
    if (strncmp(line, "perft ", strlen("perft ")) != 0)
        take_position(self, trimmed(strsep(&line, separators)));
    while (line)
        take_count(self, trimmed(strsep(&line, separators)));
}

static start_list read_starts(const char *path)
{
    size_t size;
    char *text = read_file(path, &size);
    if (strlen(text) < size)
        fail("%s is not UTF-8 text", path);
    text += strncmp(text, "\ufeff", strlen("\ufeff")) == 0 ? strlen("\ufeff") : 0;
    reader self = {0};
    for (int i = 0; i < PATTERNS; i++)
        if (regcomp(&self.compiled[i], patterns[i],
                    REG_EXTENDED | (i == COUNT_AFTER_POSITION ? 0 : REG_ICASE)) != 0)
            fail_on_error(FLIPDROP_ERROR_MEMORY);
    for (size_t number = 1; *text; number++) {
        char *line = text, *end = text + strcspn(text, "\r\n");
        text = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
        *end = '\0';
        self.place = formatted("%s:%zu", path, number);
        take_line(&self, trimmed(line));
        free(self.place);
    }
    for (int i = 0; i < PATTERNS; i++)
        regfree(&self.compiled[i]);
    if (self.read.count == 0)
        fail("%s holds no position", path);
    return self.read;
}

static const char *file_for(const flipdrop_line *game)
{
    const char *given = candidate_setting("positions", 0);
    if (given)
        return given;
    size_t length = strlen(game->name);
    for (size_t i = 0; (given = candidate_setting("positions_of", i)); i++)
        if (strncmp(given, game->name, length) == 0 && given[length] == '=')
            return given + length + 1;
    return NULL;
}

const start_list *starts_of(const flipdrop_line *game)
{
    static start_position usual = {.text = "startpos"};
    static const start_list alone = {&usual, 1};
    static struct known_file {
        const char *path;
        start_list *list;
    } * files;
    static size_t file_count;

    const char *path = file_for(game);
    if (!path)
        return &alone;
    for (size_t i = 0; i < file_count; i++)
        if (files[i].path == path)
            return files[i].list;
    start_list list = read_starts(path);
    APPEND(files, file_count, ((struct known_file){path, duplicate(&list, sizeof list)}));
    return files[file_count - 1].list;
}
