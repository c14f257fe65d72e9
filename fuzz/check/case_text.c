#include "fuzz/check/case_text.h"

#include "fuzz/core/finding.h"
#include "fuzz/core/subjects.h"
#include "fuzz/core/trial.h"
#include "program/files.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_named_as_text(const char *path)
{
    return pattern_matches("*.txt", path) || pattern_matches("*.json*", path);
}

/* The finding's own input says the same, and also what text leaves out, such as a perft's depth. */
static bool take_input_beside(const target *test, options *chosen)
{
    char path[PATH_MAX];
    const char *name = basename(chosen->input_path);
    snprintf(path, sizeof path, "%.*sinput", (int)(name - chosen->input_path), chosen->input_path);
    if (strcmp(name, "input") == 0 || access(path, R_OK) != 0)
        return false;
    finding beside = {.test = test};
    beside.data = (uint8_t *)read_file(path, &beside.size);
    char *text;
    FILE *out = text_stream(&text);
    print_cases(out, &beside);
    close_text(out);
    bool is_same =
        strlen(text) == chosen->input.size && memcmp(text, chosen->input.data, strlen(text)) == 0;
    free(text);
    free(is_same ? chosen->input.data : (void *)beside.data);
    if (is_same)
        chosen->input = (byte_string){(uint8_t *)beside.data, beside.size, beside.size};
    return is_same;
}

static void require_promised(const target *test, const char *path, const batch *cases)
{
    for (size_t i = 0; needs_promises(subject_at(0), test->operation) && i < cases->count; i++)
        if (!test->operation->input->is_promised(cases, i))
            fail("%s: case %zu is beyond what a candidate is promised", path, i + 1);
}

void decode_case_text(const target *test, options *chosen)
{
    const char *path = chosen->input_path;
    if (!path || !test->kind || take_input_beside(test, chosen))
        return;
    batch cases = batch_new(test->operation, 0);
    const char *text = (const char *)chosen->input.data;
    const char *complaint =
        test->kind->read_cases
            ? test->kind->read_cases(text, chosen->input.size, &cases)
            : "text leaves out this target's settings; give the finding's file `input`";
    if (!complaint && cases.count > test->kind->longest)
        complaint = "there are too many cases for one input";
    if (complaint && is_named_as_text(path))
        fail("%s cannot be read as cases of %s: %s", path, test->name, complaint);
    /* Raw bytes may happen to be text as well, so only a name can make it so if they hold a 0. */
    if (!complaint && (is_named_as_text(path) || strlen(text) == chosen->input.size)) {
        require_promised(test, path, &cases);
        fprintf(stderr, "Reading %s as text: %zu case%s.\n", path, cases.count,
                cases.count == 1 ? "" : "s");
        free(chosen->input.data);
        chosen->input = trial_encode(test->kind, &cases);
    }
    batch_free(&cases);
}
