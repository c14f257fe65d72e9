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

/* --junit and --markdown are check/command.py's. Only `fuzz` gives --saw and --log. */
static const struct option known[] = {
    {"backend", required_argument, NULL, 'b'},
    {"corpus", required_argument, NULL, 'c'},
    {"seed", required_argument, NULL, 's'},
    {"threads", required_argument, NULL, 'p'},
    {"time", required_argument, NULL, 't'},
    {"time-limit", required_argument, NULL, 'T'},
    {"shard", required_argument, NULL, 'n'},
    {"keep-going", no_argument, NULL, 'k'},
    {"written", no_argument, NULL, 'w'},
    {"json", required_argument, NULL, 'j'},
    {"save", required_argument, NULL, 'S'},
    {"input", required_argument, NULL, 'i'},
    {"bytes", required_argument, NULL, 'x'},
    {"saw", required_argument, NULL, 'e'},
    {"log", required_argument, NULL, 'L'},
    {"sanitize", required_argument, NULL, 'z'},
    {"survey", no_argument, NULL, 'v'},
    {"manifest", no_argument, NULL, 'M'},
    {"positions", required_argument, NULL, 'P'},
    {"list", no_argument, NULL, 'l'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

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

static void take_option(options *self, int option)
{
    switch (option) {
    case 'b':
        self->backend = optarg;
        break;
    case 'c':
        self->corpus = optarg;
        break;
    case 's':
        self->seed = parse_number("--seed", optarg, 0, UINT64_MAX);
        break;
    case 'p':
        self->threads = (int)parse_number("--threads", optarg, 1, FLIPDROP_MAX_THREADS);
        break;
    case 't':
        self->bulk_seconds = parse_seconds_or_zero("--time", optarg);
        break;
    case 'T':
        self->time_limit = parse_seconds("--time-limit", optarg);
        break;
    case 'n':
        self->shard = parse_shard(optarg);
        if (self->shard.count > UINT32_MAX)
            fail("--shard takes at most %u parts", UINT32_MAX);
        break;
    case 'k':
        self->keeps_going = true;
        break;
    case 'w':
        self->only_written = true;
        break;
    case 'j':
        self->json_path = optarg;
        break;
    case 'S':
        self->save = optarg;
        break;
    case 'i':
    case 'x':
        take_input(self, option == 'i');
        break;
    case 'e':
        self->seen = parse_choice("--saw", optarg, (const char *const[]){"crash", "hang", NULL})
                         ? HUNG
                         : CRASHED;
        break;
    case 'L':
        self->seen_log = optarg;
        break;
    case 'z':
        fail("--sanitize goes with --candidate");
    case 'P':
        fail("--positions goes with --candidate");
    case 'v':
        self->only_surveys = true;
        break;
    case 'M':
        self->shows_manifest = true;
        break;
    case 'l':
        self->lists = true;
        break;
    default:
        fputs(help, stdout);
        finish_output();
        exit(EXIT_WELL);
    }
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
    for (int option; (option = next_option(argc, argv, known)) != -1;)
        take_option(&self, option);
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
