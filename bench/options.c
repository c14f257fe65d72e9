#include "options.h"

#include "program/program.h"
#include "worker.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_BATCH = 1 << 24 };

const char *const axis_names[AXES] = {"threads", "batch", "side"};

static const char help[] =
    "usage: flipdrop bench [PATTERN...] [OPTION...]\n"
    "\n"
    "Times each workload on each backend, and checks what it timed against the reference.\n"
    "A PATTERN is a shell glob for a workload's name, with or without its :suffix.\n"
    "\n"
    "  --list           list the workloads, and exit\n"
    "  --time SECONDS   the length of the whole run (default: 2, or 5 with a candidate, and 0.2\n"
    "                   more for each row); every row gets at least five samples\n"
    "  --json FILE      also save the results, in Google Benchmark's layout; - prints them\n"
    "                   in place of the table\n"
    "  --backend NAME   time only this backend; may be repeated (default: all)\n"
    "  --candidate FILE also time your own C, C++ or shared library, if it passes its check;\n"
    "                   repeat it for code in several files\n"
    "  --positions FILE start your game from these positions\n"
    "  --batch N        batch size: cases in each call\n"
    "  --input FILE     time your own games or boards, in any format that flipdrop reads\n"
    "  --size 6|8       the size of those games, if they do not state it\n"
    "  --sweep AXIS     also vary threads, batch, side (of block boards) or all; may be repeated\n"
    "  --threads N      default 1\n"
    "  --seed S         random seed (default 0)\n"
    "\n"
    "Exits with 1 if a backend gave a wrong answer; its speed is then not reported.\n"
    "\n"
    "examples:\n"
    "  flipdrop bench --json results.json\n"
    "  flipdrop bench 'othello8.*' --backend auto --time 5\n"
    "  flipdrop bench blocks.solve --sweep side\n"
    "  flipdrop bench --candidate mine.c\n"
    "  flipdrop bench --input games.txt\n";

static void add_sweep(options *self, const char *name)
{
    const char *const choices[] = {axis_names[0], axis_names[1], axis_names[2], "all", NULL};
    int chosen = parse_choice("--sweep", name, choices);
    for (int axis = 0; axis < AXES; axis++)
        self->sweeps[axis] |= chosen == axis || chosen == AXES;
}

options options_parse(int argc, char **argv)
{
    options self = {.threads = 1, .backends = allocate(argc, sizeof *self.backends)};
    const option_row table[] = {
        {"list", .flag = &self.list},
        {"time", .seconds = &self.seconds},
        {"json", .text = &self.json_path},
        {"batch", .number = &self.batch, .least = 1, .most = MAX_BATCH},
        {"size", .board_size = &self.size},
        {"threads", .small_number = &self.threads, .least = 1, .most = FLIPDROP_MAX_THREADS},
        {"seed", .number = &self.seed, .most = UINT64_MAX},
        {"worker", .small_number = &self.worker, .least = 1, .most = WORKER_PROTOCOL},
        {.name = "backend"},
        {.name = "sweep"},
        {.name = "input"},
        {0},
    };
    for (const char *name; (name = read_options(argc, argv, help, table));) {
        if (strcmp(name, "backend") == 0)
            self.backends[self.backend_count++] = optarg;
        else if (strcmp(name, "sweep") == 0)
            add_sweep(&self, optarg);
        else if (self.input_path)
            fail("--input takes one file; join several with cat, and name - here");
        else
            self.input_path = optarg;
    }
    if (self.size && !self.input_path)
        fail("--size goes with --input; choose workloads by pattern, as in 'othello%d.*'",
             self.size);
    self.patterns = argv + optind;
    self.pattern_count = argc - optind;
    return self;
}

void options_free(options *self)
{
    free(self->backends);
}
