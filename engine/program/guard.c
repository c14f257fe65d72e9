#include "program/guard.h"

#include "program/files.h"
#include "program/program.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Regular expressions for how the files that flipdrop writes begin. */
#define RECORD(kinds) "^\\{\\s*\"format\": \"flipdrop-(" kinds ")\""
#define DOCUMENT                                                                                  \
    "^(<\\?xml[^>]*>\\s*)?<(testsuite|svg|!DOCTYPE svg|!DOCTYPE html>.*<title>flipdrop report<)|" \
    "^kind,source,name,|^## (Summary|Comparison|Benchmarks|History|Fuzzing|Check|Proof)[:\n]"
#define ANY_RESULT RECORD("check|bench|proof|comparison") "|^\\{\"status\": \"passed\"|" DOCUMENT
#define CONTEST_INPUT "^\\[\\[[0-9]|^[0-9]+\n([1-6] [1-6]\n)*$"

typedef struct writer {
    const char *command, *options, *earlier_output;
    bool gives_verdict;
} writer;

/* `compare` and `report` read records, so a slip on their command lines must not remove one. */
static const writer writers[] = {
    {"check", "^--(json|junit|markdown)$", ANY_RESULT, true},
    {"bench", "^--json$", ANY_RESULT, true},
    {"prove", "^--json$", ANY_RESULT, true},
    {"regress", "^--(json|junit|markdown)$", ANY_RESULT, true},
    {"compare", "^--(json|junit|markdown)$", RECORD("comparison") "|" DOCUMENT, true},
    {"report", "^--(markdown|csv|html|svg)$", DOCUMENT, true},
    {"stress", "^--save$", CONTEST_INPUT, false},
};

static const char usual_suffixes[] = "^--(json .*\\.json|junit .*\\.xml|markdown .*\\.md|csv .*"
                                     "\\.csv|html .*\\.html|svg .*\\.svg|save .*\\.(json|txt|in))$";

/* A word of the command line, or a standard stream, that may be a file. */
typedef struct named_file {
    const char *name;
    char option[32]; /* what writes it; empty for an input */
    struct stat status;
    bool is_stale;
} named_file;

typedef struct file_list {
    named_file *files;
    size_t count;
} file_list;

static bool matches(const char *pattern, const char *text)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        fail_on_error(FLIPDROP_ERROR_MEMORY);
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

static void add_file(file_list *self, const char *name, const char *option)
{
    named_file next = {.name = name};
    snprintf(next.option, sizeof next.option, "%s", option);
    if (strcmp(name, "-") == 0)
        fstat(*option ? STDOUT_FILENO : STDIN_FILENO, &next.status);
    else
        stat(name, &next.status);
    for (size_t i = 0; *option && i < self->count; i++)
        if (strcmp(self->files[i].option, option) == 0)
            self->files[i] = (named_file){.name = ""}; /* the last of a repeated option counts */
    APPEND(self->files, self->count, next);
}

/* Any word that is not an output counts as an input, so no new option can be forgotten here. */
static file_list list_files(int argc, char **argv, const writer *command)
{
    file_list self = {0};
    bool takes_options = command != NULL;
    for (int i = 1; i < argc; i++) {
        char option[32];
        int length = (int)strcspn(argv[i], "=");
        bool has_value = strncmp(argv[i], "--", 2) == 0 && argv[i][length] == '=';
        snprintf(option, sizeof option, "%.*s", length, argv[i]);
        takes_options &= strcmp(argv[i], "--") != 0;
        if (!takes_options || !matches(command->options, option))
            add_file(&self, has_value ? argv[i] + length + 1 : argv[i], "");
        else if (has_value || i + 1 < argc)
            add_file(&self, has_value ? argv[i] + length + 1 : argv[++i], option);
    }
    add_file(&self, "flipdrop.toml", "");
    add_file(&self, "-", "");
    return self;
}

static bool is_same_file(const struct stat *one, const struct stat *other)
{
    return S_ISREG(one->st_mode) && one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

/* Neither need exist yet. */
static bool is_same_place(const named_file *one, const named_file *other)
{
    char first[PATH_MAX], second[PATH_MAX];
    if (is_standard_output(one->name) && is_standard_output(other->name))
        return true;
    if (one->status.st_mode || other->status.st_mode)
        return is_same_file(&one->status, &other->status);
    return strcmp(real_path(one->name, first), real_path(other->name, second)) == 0;
}

static bool is_in_named_folder(const file_list *all, const named_file *output)
{
    char file[PATH_MAX], folder[PATH_MAX];
    real_path(output->name, file);
    for (const named_file *each = all->files; each < all->files + all->count; each++)
        if (S_ISDIR(each->status.st_mode) && realpath(each->name, folder) &&
            strncmp(file, folder, strlen(folder)) == 0 && file[strlen(folder)] == '/')
            return true;
    return false;
}

static void refuse_clashes(const file_list *all, const named_file *output)
{
    for (const named_file *each = all->files; each < all->files + all->count; each++) {
        if (!*each->option && is_same_file(&each->status, &output->status) &&
            !is_standard_output(output->name))
            fail("%s: %s would overwrite %s", output->name, output->option,
                 strcmp(output->option, "--save") ? "an input" : "the solution or its input");
        if (*each->option && each < output && is_same_place(each, output))
            fail("%s: %s and %s name the same place", output->name, each->option, output->option);
    }
}

/* The shell has opened it already. A word that names an empty file may only be a pattern or an
 * option's value, as in `--output summary > summary`; but a reader would meet its own output. */
static void guard_standard_output(const file_list *all, const char *command)
{
    struct stat out;
    if (fstat(STDOUT_FILENO, &out) != 0)
        return;
    bool reads_as_it_writes = matches("^(replay|solve)$", command);
    for (const named_file *each = all->files; each < all->files + all->count; each++) {
        if (!is_same_file(&each->status, &out) || (*each->option && is_stream(each->name)))
            continue;
        bool is_operand = each == all->files || !matches("^--(output|format)$", each[-1].name);
        if (*each->option)
            fail("%s: %s and standard output name the same place", each->name, each->option);
        if (is_operand && (out.st_size > 0 || reads_as_it_writes))
            fail("%s: standard output would go into an input", each->name);
    }
}

/* Decides whether what the file holds now may be lost. */
static void judge_content(const file_list *all, named_file *output, const writer *command,
                          FILE *doubtful)
{
    char head[1024] = "", path[PATH_MAX], use[PATH_MAX + 64];
    int file = open(output->name, O_RDONLY);
    if (file < 0 || read(file, head, sizeof head - 1) < 0)
        fail("%s: %s", output->name, strerror(errno));
    close(file);
    snprintf(use, sizeof use, "%s %s", output->option, real_path(output->name, path));
    if (matches(command->earlier_output, head))
        output->is_stale = command->gives_verdict;
    else if (output->status.st_size == 0 ||
             (matches(usual_suffixes, use) && !matches(RECORD("[a-z]+"), head) &&
              !is_in_named_folder(all, output)))
        fprintf(doubtful, "%s\n", path);
    else
        fail("%s: %s would overwrite a file that is not an earlier output of this kind, and may be "
             "an input; choose another name, or delete the file first",
             output->name, output->option);
}

static bool gives_no_result(int argc, char **argv)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (matches("^(-h|--help|--list)$", argv[i]))
            return true;
    return false;
}

void guard_files(int argc, char **argv)
{
    const writer *command = NULL;
    for (size_t i = 0; i < LENGTH(writers); i++)
        if (strcmp(writers[i].command, argv[0]) == 0 && !gives_no_result(argc, argv))
            command = &writers[i];
    file_list all = list_files(argc, argv, command);
    guard_standard_output(&all, argv[0]);

    char *names, path[PATH_MAX];
    FILE *doubtful = text_stream(&names);
    for (named_file *each = all.files; each < all.files + all.count; each++) {
        if (!command || !*each->option)
            continue;
        refuse_clashes(&all, each);
        if (strcmp(argv[0], "report") != 0) /* which prints its summary even then */
            require_writable(each->option, each->name);
        if (S_ISREG(each->status.st_mode) && !is_stream(each->name))
            judge_content(&all, each, command, doubtful);
    }
    close_text(doubtful);
    setenv("FLIPDROP_DOUBTFUL_OUTPUTS", names, true);
    free(names);

    for (named_file *each = all.files; each < all.files + all.count; each++)
        if (each->is_stale && unlink(real_path(each->name, path)) != 0)
            fail("%s: %s", each->name, strerror(errno));
    free(all.files);
}
