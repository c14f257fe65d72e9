#include "fuzz/check/case_text.h"

#include "fuzz/core/finding.h"
#include "fuzz/core/subjects.h"
#include "fuzz/core/trial.h"
#include "program/files.h"
#include "program/json.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool is_named_as_text(const char *path)
{
    return pattern_matches("*.txt", path) || pattern_matches("*.json*", path);
}

/* The finding's own input says the same, and also what text leaves out, such as a perft's depth. */
static bool take_input_beside(const target *test, const char *text_path, byte_string *input)
{
    char path[PATH_MAX];
    const char *name = basename(text_path);
    snprintf(path, sizeof path, "%.*sinput", (int)(name - text_path), text_path);
    if (strcmp(name, "input") == 0 || access(path, R_OK) != 0)
        return false;
    finding beside = {test, .verdict.backend = ""};
    beside.data = (uint8_t *)read_file(path, &beside.size);
    char *text;
    FILE *out = text_stream(&text);
    print_cases(out, &beside);
    close_text(out);
    bool is_same = strlen(text) == input->size && memcmp(text, input->data, strlen(text)) == 0;
    free(text);
    free(is_same ? input->data : (void *)beside.data);
    if (is_same)
        *input = (byte_string){(uint8_t *)beside.data, beside.size, beside.size};
    return is_same;
}

static void require_promised(const target *test, const char *path, const batch *cases)
{
    for (size_t i = 0; needs_promises(subject_at(0), test->operation) && i < cases->count; i++)
        if (!test->operation->input->is_promised(cases, i))
            fail("%s: case %zu is not a valid input for a candidate; see the preconditions in "
                 "<flipdrop/candidate.h>",
                 path, i + 1);
}

void decode_case_text(const target *test, const char *path, byte_string *input)
{
    if (!test->kind || take_input_beside(test, path, input))
        return;
    if (form_of(test)) {
        const char *complaint = form_of(test)->read_text(input);
        if (complaint)
            fail("%s cannot be read as a case of %s: %s", path, test->name, complaint);
        return;
    }
    batch cases = batch_new(test->operation, 0);
    const char *complaint =
        test->kind->read_cases
            ? test->kind->read_cases((const char *)input->data, input->size, &cases)
            : "text leaves out this target's settings; give the finding's file `input`";
    if (!complaint && cases.count > test->kind->longest)
        complaint = "there are too many cases for one input";
    if (complaint)
        fail("%s cannot be read as cases of %s: %s", path, test->name, complaint);
    require_promised(test, path, &cases);
    fprintf(stderr, "Reading %s as text: %zu case%s.\n", path, cases.count,
            cases.count == 1 ? "" : "s");
    free(input->data);
    *input = trial_encode(test->kind, &cases);
    batch_free(&cases);
}

/* A finding's raw input starts with a byte that is never text, and a fuzzer's is seldom all text.
 */
static bool is_text(const byte_string *input)
{
    enum { SHORTEST_CASE = 4 };
    const char *text = (const char *)input->data, *end = text + input->size;
    while (text < end && (isspace((unsigned char)*text) || printable_length(text)))
        text += isspace((unsigned char)*text) ? 1 : printable_length(text);
    return text == end && input->size >= SHORTEST_CASE;
}

static void refuse_other_target(const target *test, const char *input_path)
{
    char path[PATH_MAX], member[128];
    snprintf(path, sizeof path, "%.*sfinding.json", (int)(basename(input_path) - input_path),
             input_path);
    snprintf(member, sizeof member, "\"target\": \"%s\"", test->name);
    char *record = access(path, R_OK) == 0 ? read_file(path, &(size_t){0}) : NULL;
    if (record && !strstr(record, member))
        fail("%s is of another target than %s; copy the input away from it to run it there", path,
             test->name);
    free(record);
}

void decode_input(const target *test, options *chosen)
{
    if (!chosen->input_path || chosen->seen_log) /* a fuzzer's input is raw, however it looks */
        return;
    refuse_other_target(test, chosen->input_path);
    if (is_named_as_text(chosen->input_path) || is_text(&chosen->input))
        decode_case_text(test, chosen->input_path, &chosen->input);
}
