/* Stored inputs, and random ones. */
#include "fuzz/check/stages.h"
#include "fuzz/core/isolation.h"
#include "fuzz/core/trial.h"
#include "program/program.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PATH = 4096, RAW_INPUTS = 150 };

/* As many as take about the same time for each kind. */
static const int random_inputs[] = {
    [INPUT_POSITIONS] = 1500,   [INPUT_MOVES] = 1500,     [INPUT_GAMES] = 200,
    [INPUT_PLAYED_GAMES] = 100, [INPUT_SEED] = 50,        [INPUT_TREES] = 400,
    [INPUT_VALID_BOARDS] = 300, [INPUT_ANY_BOARDS] = 200,
};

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
    const operation *op = test->operation;
    byte_source random = source_of_seed(seed);
    int count = op ? random_inputs[op->input] : RAW_INPUTS;
    for (int i = 1; i <= count; i++) {
        /* The last batch is long enough to be shared among threads. */
        byte_string input = op ? trial_draw(op, &random, i == count) : draw_bytes(&random);
        run_input(test, input.data, input.size);
        free(input.data);
    }
}
