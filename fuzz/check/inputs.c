#include "fuzz/check/stages.h"
#include "fuzz/core/isolation.h"
#include "fuzz/core/subjects.h"
#include "fuzz/core/trial.h"
#include "program/program.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PATH = 4096, RAW_INPUTS = 150 };

byte_string read_file(const char *path)
{
    byte_string content = {0};
    uint8_t chunk[4096];
    FILE *file = fopen(path, "rb");
    for (size_t got; file && (got = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        put_bytes(&content, chunk, got);
        if (content.size > MAX_INPUT_BYTES)
            fail("%s: an input may be at most %d bytes long", path, MAX_INPUT_BYTES);
    }
    if (!file || ferror(file))
        fail("%s: %s", path, strerror(errno));
    fclose(file);
    return content;
}

void require_corpus(const char *corpus)
{
    char path[MAX_PATH];
    snprintf(path, sizeof path, "%s/.", corpus);
    if (access(path, R_OK) != 0)
        fail("%s: %s", corpus, strerror(errno));
    snprintf(path, sizeof path, "%s/ENCODING", corpus);
    if (access(path, F_OK) != 0)
        return;
    byte_string stated = read_file(path);
    put_number(&stated, 0, 1);
    if (strtol((const char *)stated.data, NULL, 10) != ENCODING_VERSION)
        fail("%s: this release reads encoding %d only", path, ENCODING_VERSION);
    free(stated.data);
}

void run_corpus(const target *test, const char *corpus)
{
    char path[MAX_PATH];
    snprintf(path, sizeof path, "%s/%s", corpus, test->name);
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0 && errno != ENOENT)
        fail("%s: %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.') {
            snprintf(path, sizeof path, "%s/%s/%s", corpus, test->name, entries[i]->d_name);
            byte_string input = read_file(path);
            run_input(test, input.data, input.size);
            free(input.data);
        }
        free(entries[i]);
    }
    free(entries);
}

static byte_string draw_bytes(byte_source *random)
{
    byte_string input = {0};
    for (int size = take_byte(random); size > 0; size--)
        put_number(&input, take_byte(random), 1);
    return input;
}

void run_random(const target *test, uint64_t seed)
{
    const case_kind *kind = test->kind;
    byte_source random = source_of_seed(seed);
    int count = kind ? kind->random_inputs : RAW_INPUTS;
    for (int i = 1; i <= count; i++) {
        /* The last batch is long enough to be shared among threads. */
        byte_string input = kind ? trial_draw(kind, &random, i == count) : draw_bytes(&random);
        run_input(test, input.data, input.size);
        free(input.data);
    }
}

typedef struct small_cases {
    gatherer gathered;
    const target *test;
} small_cases;

static void run_gathered(gatherer *gathered)
{
    const target *test = ((small_cases *)gathered)->test;
    batch cases = batch_slice(&gathered->cases, 0, gathered->held);
    byte_string input = trial_encode(test->kind, &cases);
    run_input(test, input.data, input.size);
    free(input.data);
    batch_free(&cases);
}

void run_exhaustive(const target *test)
{
    enum { BATCH_CASES = 1031 }; /* odd, so that every batch has a tail */
    if (!test->kind || !test->kind->exhaust)
        return;
    small_cases self = {{batch_new(test->operation, BATCH_CASES), 0, run_gathered}, test};
    test->kind->exhaust(&self.gathered);
    run_gathered(&self.gathered);
    batch_free(&self.gathered.cases);
}

void run_known_answers(const target *test)
{
    if (!test->extras.try_known_answers)
        return;
    blame(&reference);
    const implementation *rules = NULL;
    do {
        restart_clock();
        test->extras.try_known_answers(rules ? rules : &reference, test->operation);
    } while ((rules = next_subject(test, rules)));
}
