#include "fuzz/check/options.h"

#include "core/processors.h"
#include "program/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char help[] =
    "usage: flipdrop check [PATTERN...] [options]\n\n"
    "Compares every backend with the reference: on the corpus, all small cases, known answers,\n"
    "and then random cases in bulk. A PATTERN is a shell glob over the names of targets.\n\n"
    "  --candidate FILE      test your own C, C++ or shared library instead; repeat it\n"
    "                        for code in several files (default: any flipdrop.toml here)\n"
    "  --positions FILE      start games from these positions, and test their perft counts\n"
    "  --written             test only the candidate's functions, not operations built on them\n"
    "  --sanitize WHICH      build the candidate with sanitizers: all, address or none\n"
    "  --backend NAME        test only this backend\n"
    "  --time SECONDS        how long to run random cases, or 0 for none (default: a fixed\n"
    "                        number of cases, which takes about ten seconds on two cores)\n"
    "  --shard I/N           run part I (from 0) of N of the random cases\n"
    "  --keep-going          continue after a fault, and list the distinct faults\n"
    "  --seed S              random seed (default 0)\n"
    "  --threads N           default: all processors\n"
    "  --time-limit SECONDS  report a hang after this long on one case (default 30, or\n"
    "                        10 for a candidate)\n"
    "  --corpus DIR          replay DIR/TARGET/* in place of the shipped corpus\n"
    "  --json FILE           also save the results; - prints them in place of the text\n"
    "  --junit FILE          likewise, as JUnit XML\n"
    "  --markdown FILE       likewise, as Markdown\n"
    "  --save DIR            keep each finding in a folder within DIR\n"
    "  --input FILE          run only this input on one target: a finding's input or case.txt\n"
    "  --bytes HEX           likewise, given in hexadecimal\n"
    "  --list                print the targets' names\n\n"
    "examples:\n"
    "  flipdrop check\n"
    "  flipdrop check 'othello8.*' --backend portable --time 600\n"
    "  flipdrop check --candidate mine.c --keep-going\n"
    "  flipdrop check --corpus campaign/corpus --time 0\n";

static byte_string parse_bytes(const char *text)
{
    if (strlen(text) % 2 || text[strspn(text, "0123456789abcdefABCDEF")])
        fail("--bytes takes pairs of hexadecimal digits");
    byte_string bytes = {0};
    put_bytes(&bytes, NULL, 0);
    for (; *text; text += 2)
        put_number(&bytes, strtoul((char[]){text[0], text[1], 0}, NULL, 16), 1);
    return bytes;
}

static void take_input(options *self, bool is_file)
{
    if (self->has_input)
        fail("give one --input or --bytes; --corpus DIR runs many");
    self->has_input = true;
    self->input_path = is_file ? optarg : NULL;
    if (is_file)
        self->input.data = (uint8_t *)read_file(optarg, &self->input.size);
    else
        self->input = parse_bytes(optarg);
}

/* A build within a checkout reads the checkout's corpus, where `corpus add` writes. */
static const char *shipped_corpus(void)
{
    if (getenv("FLIPDROP_SHIPPED_CORPUS")) /* for a program that was linked in the cache */
        return getenv("FLIPDROP_SHIPPED_CORPUS");
    char *mark = installed_path("../fuzz/build.mk");
    bool in_checkout = access(mark, F_OK) == 0;
    free(mark);
    return installed_path(in_checkout ? "../corpus" : "share/flipdrop/corpus");
}

options parse_options(int argc, char **argv)
{
    options self = {.shard = {0, 1}, .threads = processor_count(), .bulk_seconds = -1};
    int saw = -1;
    /* --junit and --markdown are check/command.py's. Only `fuzz` gives --saw and --log. */
    const option_row table[] = {
        {"backend", .text = &self.backend},
        {"corpus", .text = &self.corpus},
        {"seed", .number = &self.seed, .most = UINT64_MAX},
        {"threads", .small_number = &self.threads, .least = 1, .most = FLIPDROP_MAX_THREADS},
        {"time", .seconds = &self.bulk_seconds, .takes_zero = true},
        {"time-limit", .seconds = &self.time_limit},
        {"shard", .shard = &self.shard},
        {"keep-going", .flag = &self.keeps_going},
        {"written", .flag = &self.only_written},
        {"json", .text = &self.json_path},
        {"save", .text = &self.save},
        {"saw", .choice = &saw, .choices = (const char *const[]){"crash", "hang", NULL}},
        {"log", .text = &self.seen_log},
        {"survey", .flag = &self.only_surveys},
        {"manifest", .flag = &self.shows_manifest},
        {"list", .flag = &self.lists},
        {.name = "input"},
        {.name = "bytes"},
        {.name = "sanitize"},
        {.name = "positions"},
        {0},
    };
    for (const char *name; (name = read_options(argc, argv, help, table));) {
        if (strcmp(name, "input") != 0 && strcmp(name, "bytes") != 0)
            fail("--%s goes with --candidate", name);
        take_input(&self, strcmp(name, "input") == 0);
    }
    if (self.shard.count > UINT32_MAX)
        fail("--shard takes at most %u parts", UINT32_MAX);
    self.seen = saw < 0 ? UNDECIDED : saw ? HUNG : CRASHED;
    self.patterns = argv + optind;
    self.pattern_count = argc - optind;
    self.has_own_corpus = self.corpus != NULL;
    self.corpus = self.corpus ? self.corpus : shipped_corpus();
    if ((self.seen && !self.seen_log) || (self.seen_log && !self.has_input))
        fail("--saw goes with --log, and --log with --input");
    if (self.save &&
        ((mkdir(self.save, 0777) != 0 && errno != EEXIST) || access(self.save, W_OK) != 0))
        fail("%s: %s", self.save, strerror(errno));
    return self;
}
