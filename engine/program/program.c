#include "program/program.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <libgen.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void (*end_in_trouble)(void);

void before_failing(void (*end)(void))
{
    end_in_trouble = end;
}

static _Noreturn void exit_in_trouble(void)
{
    if (end_in_trouble)
        end_in_trouble();
    exit(EXIT_TROUBLE);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("flipdrop: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit_in_trouble();
}

void fail_on_error(flipdrop_error error)
{
    if (error)
        fail("%s", flipdrop_error_text(error));
}

void *allocate(size_t count, size_t size)
{
    void *memory = count > 0 && size > 0 ? calloc(count, size) : calloc(1, 1);
    if (!memory)
        fail("%s", flipdrop_error_text(FLIPDROP_ERROR_MEMORY));
    return memory;
}

char *formatted(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        fail("%s", flipdrop_error_text(FLIPDROP_ERROR_MEMORY));
    va_end(arguments);
    return text;
}

void *duplicate(const void *bytes, size_t size)
{
    void *copy = allocate(size, 1);
    return size > 0 ? memcpy(copy, bytes, size) : copy;
}

void *with_room(void *array, size_t count, size_t size)
{
    void *grown = reallocarray(array, count + 1, size);
    if (!grown)
        fail("%s", flipdrop_error_text(FLIPDROP_ERROR_MEMORY));
    return grown;
}

/* Reads digits up to `stop`, and returns where they end, or NULL. */
static const char *read_number(const char *text, char stop, uint64_t *number)
{
    if (*text < '0' || *text > '9')
        return NULL;
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return errno == 0 && *end == stop ? end : NULL;
}

uint64_t parse_number(const char *option, const char *text, uint64_t least, uint64_t most)
{
    uint64_t number;
    if (!read_number(text, '\0', &number) || number < least || number > most)
        fail("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", option, least,
             most, text);
    return number;
}

static double parse_seconds(const char *option, const char *text, bool takes_zero)
{
    char *end;
    double seconds = strtod(text, &end);
    if (!*text || *end || !isfinite(seconds) || seconds < 0 || (seconds == 0 && !takes_zero))
        fail("%s takes a number of seconds %s, not '%s'", option,
             takes_zero ? "from 0 up" : "above 0", text);
    return seconds;
}

void fail_choice(const char *option, const char *text, const char *const *choices)
{
    fprintf(stderr, "flipdrop: %s takes %s", option, choices[0]);
    for (int i = 1; choices[i]; i++)
        fprintf(stderr, "%s%s", choices[i + 1] ? ", " : " or ", choices[i]);
    fprintf(stderr, ", not '%s'\n", text);
    exit_in_trouble();
}

int parse_choice(const char *option, const char *text, const char *const *choices)
{
    for (int i = 0; choices[i]; i++)
        if (strcmp(text, choices[i]) == 0)
            return i;
    fail_choice(option, text, choices);
}

static shard parse_shard(const char *text)
{
    shard part;
    const char *slash = read_number(text, '/', &part.index);
    if (!slash || !read_number(slash + 1, '\0', &part.count) || part.index >= part.count)
        fail("--shard takes I/N with I from 0 to N - 1, not '%s'", text);
    return part;
}

/* Says whether the row has a place for its value. */
static bool store_value(const option_row *row)
{
    char option[64];
    snprintf(option, sizeof option, "--%s", row->name);
    if (row->flag)
        *row->flag = true;
    else if (row->text)
        *row->text = optarg;
    else if (row->number)
        *row->number = parse_number(option, optarg, row->least, row->most);
    else if (row->small_number)
        *row->small_number = (int)parse_number(option, optarg, row->least, row->most);
    else if (row->seconds)
        *row->seconds = parse_seconds(option, optarg, row->takes_zero);
    else if (row->choice)
        *row->choice = parse_choice(option, optarg, row->choices);
    else if (row->board_size)
        *row->board_size =
            parse_choice(option, optarg, (const char *const[]){"6", "8", NULL}) ? 8 : 6;
    else if (row->shard)
        *row->shard = parse_shard(optarg);
    else
        return false;
    return true;
}

/* getopt_long takes any unique prefix, which a later option could make ambiguous. */
static void refuse_abbreviation(char **argv, const char *name)
{
    const char *word = optarg == argv[optind - 1] ? argv[optind - 2] : argv[optind - 1];
    int length = (int)strcspn(word, "=");
    if ((size_t)length != strlen("--") + strlen(name))
        fail("unknown option %.*s; did you mean --%s?", length, word, name);
}

const char *read_options(int argc, char **argv, const char *help, const option_row *table)
{
    enum { MOST_ROWS = 32, FIRST_ROW = 256 }; /* a code for each row, above any letter's */
    struct option known[MOST_ROWS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (int i = 0; i < MOST_ROWS && table[i].name; i++)
        known[i + 1] = (struct option){
            table[i].name, table[i].flag ? no_argument : required_argument, NULL, FIRST_ROW + i};
    for (int code, index = -1; (code = getopt_long(argc, argv, ":h", known, &index)) != -1;
         index = -1) {
        if (code == ':')
            fail("%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt && strncmp(argv[optind - 1], "--", 2) != 0)
            fail("unknown option -%c; try --help", optopt);
        if (code == '?')
            fail("unknown option %s; try --help", argv[optind - 1]);
        const char *name = code == 'h' ? "help" : table[code - FIRST_ROW].name;
        if (index >= 0)
            refuse_abbreviation(argv, name);
        if (code == 'h') {
            fputs(help, stdout);
            finish_output();
            exit(EXIT_WELL);
        }
        if (!store_value(&table[code - FIRST_ROW]))
            return name;
    }
    return NULL;
}

uint64_t shard_start(uint64_t total, uint64_t index, uint64_t count)
{
    return __extension__(uint64_t)((unsigned __int128)total * index / count);
}

bool pattern_matches(const char *pattern, const char *name)
{
    char stem[256];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(name, ":"), name);
    return fnmatch(pattern, name, 0) == 0 || fnmatch(pattern, stem, 0) == 0;
}

char *installed_path(const char *relative)
{
    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        fail("cannot find where this program is installed: %s", strerror(errno));

    /* A program is PREFIX/bin/NAME or PREFIX/libexec/flipdrop/NAME. */
    char *folder = dirname(program);
    if (strcmp(strrchr(folder, '/'), "/flipdrop") == 0)
        folder = dirname(folder);
    char *path = formatted("%.*s/%s", (int)(strrchr(folder, '/') - folder), folder, relative);
    free(program);
    return path;
}

static FILE *results;

FILE *results_stream(void)
{
    if (!results) {
        fflush(stdout);
        results = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "w");
        if (!results || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
            fail("standard output: %s", strerror(errno));
    }
    return results;
}

void finish_output(void)
{
    FILE *out = results ? results : stdout;
    if (fflush(out) != 0 || ferror(out))
        fail("cannot write the output: %s", strerror(errno));
}
