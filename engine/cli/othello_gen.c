#include "cli/commands.h"
#include "cli/game_output.h"
#include "cli/opening.h"
#include "cli/options.h"
#include "formats/squares.h"
#include "formats/write.h"

static const char HELP[] =
    "usage: flipdrop othello gen --count N [OPTIONS]\n"
    "\n"
    "Plays uniformly random games to the end. A seed gives the same bytes on every\n"
    "machine and in every release, and a smaller count gives a prefix of them.\n"
    "\n"
    "  --count N        how many games, over all shards\n"
    "  --size 6|8       the default is that of --position or --moves, or 8\n"
    "  --position P     start from 64 or 36 squares (X, O, -) and the side to move\n"
    "  --side X|O       " SIDE_HELP "  --moves T        begin every game with this transcript\n"
    "  --output FORM    transcript (the default), plies, summary, or boj for 6x6\n"
    "                   contest logs, which have no set-up, pass or tie\n"
    "  --seed S         the default is 0\n"
    "  --shard I/N      only part I of N, from 0; the parts join to the whole\n" SHARED_HELP "\n"
    "examples:\n"
    "  flipdrop othello gen --count 10 --seed 7\n"
    "  flipdrop othello gen --count 10000 --moves f5d6c3 --output summary\n"
    "  flipdrop othello gen --count 1000000 --output plies > plies.bin\n"
    "  flipdrop othello gen --count 1 --output boj | flipdrop othello replay\n";

enum { TRANSCRIPT, BOJ, PLIES, SUMMARY };

static const char *const OUTPUTS[] = {"transcript", "boj", "plies", "summary", NULL};

/* As many as keep all their jobs within about 40 MiB. */
static const int MOST_THREADS[] = {[TRANSCRIPT] = 32, [BOJ] = 24, [PLIES] = 16, [SUMMARY] = 64};

/* After --moves, every game may have a pass or a tie. The search for a log then ends here. */
enum { GAMES_BEFORE_FIRST_LOG = 1 << 18 };

typedef struct generator {
    opening start;
    uint64_t seed;
    int output;
    numbers games;
    /* Which logs are wanted is known only by counting them from the first game on. */
    uint64_t logs_to_skip, logs_to_write;
    bool has_seen_log;
    summary totals;
} generator;

static bool take_games(void *context, job *next)
{
    generator *self = context;
    return take_numbers(&self->games, next);
}

static bool keeps_promises(const flipdrop_result *result)
{
    return result->passes == 0 && lead_of(result) != 0;
}

static void print_log(job *current, const played *set, size_t index)
{
    if (keeps_promises(&set->results[index]))
        buffer_keep(&current->output,
                    write_log(buffer_room(&current->output, MAX_GAME_TEXT), &set->games[index]));
}

static void put_opening_first(const opening *start, flipdrop_game *games, flipdrop_result *results,
                              size_t count)
{
    for (size_t i = 0; games && i < count; i++) {
        flipdrop_game whole = start->game;
        memcpy(whole.moves + whole.length, games[i].moves, games[i].length);
        whole.length += games[i].length;
        games[i] = whole;
    }
    for (size_t i = 0; results && i < count; i++) {
        results[i].played += start->end.played;
        results[i].passes += start->end.passes;
        results[i].plies += start->end.plies;
    }
}

static void play_games(const void *context, const implementation *rules, job *current)
{
    const generator *self = context;
    size_t count = current->count;
    flipdrop_game *games = NULL;
    flipdrop_result *results = NULL;
    if (self->output != SUMMARY)
        games = buffer_array(&current->cases, count, sizeof *games);
    if (self->output != TRANSCRIPT)
        results = buffer_array(&current->answers, count, sizeof *results);
    const opening *start = &self->start;
    fail_on_error(othello_rollout_games(rules, start->size, self->seed, current->first,
                                        &start->mover, &start->opponent, &start->end.side, count,
                                        games, results, 1));
    if (start->game.length > 0)
        put_opening_first(start, games, results, count);

    played set = {rules, start->size, games, results};
    if (self->output == SUMMARY)
        summary_count(&current->totals, start->size, results, NULL, count);
    else if (self->output == PLIES)
        print_plies(current, &set);
    else
        for (size_t i = 0; i < count; i++)
            (self->output == BOJ ? print_log : print_transcript)(current, &set, i);
}

static bool give_totals(void *context, job *done)
{
    generator *self = context;
    summary_add(&self->totals, &done->totals);
    return true;
}

/* Passes over up to `*wanted` logs, and counts them off. */
static const char *skip_logs(const char *at, const char *end, uint64_t *wanted)
{
    for (; *wanted > 0 && at < end; --*wanted) {
        int moves = 0;
        for (; *at != '\n'; at++)
            moves = 10 * moves + (*at - '0');
        at += strlen("\n") + moves * strlen("1 1\n");
    }
    return at;
}

static bool give_logs(void *context, job *done)
{
    generator *self = context;
    const char *end = buffer_room(&done->output, 0);
    const char *start = skip_logs(done->output.bytes, end, &self->logs_to_skip);
    write_output(start, (size_t)(skip_logs(start, end, &self->logs_to_write) - start));
    self->has_seen_log |= done->output.size > 0;
    return self->logs_to_write > 0 &&
           (self->has_seen_log || done->first + done->count < GAMES_BEFORE_FIRST_LOG);
}

static void parse_options(int argc, char **argv, generator *self, pipeline *plan)
{
    const char *count_text = NULL, *position = NULL, *side = NULL, *moves = NULL;
    int size = 0;
    shard part = {0, 1};
    const option_row table[] = {
        {"count", .text = &count_text},
        {"size", .board_size = &size},
        {"output", .choice = &self->output, .choices = OUTPUTS},
        {"seed", .number = &self->seed, .most = UINT64_MAX},
        {"shard", .shard = &part},
        {"position", .text = &position},
        {"moves", .text = &moves},
        {"side", .text = &side},
        SHARED_OPTIONS(plan->options),
    };
    read_options(argc, argv, HELP, table);
    uint64_t count = parse_count(argc, argv, count_text);
    self->games.next = shard_start(count, part.index, part.count);
    self->games.end = shard_start(count, part.index + 1, part.count);
    if (self->output == BOJ && size == 8)
        fail("--output boj writes 6x6 games, so it cannot go with --size 8");
    self->start = read_opening(self->output == BOJ ? 6 : size, parse_side(side), position, moves);
    if (self->output == BOJ && (!has_standard_discs(6, &self->start.game) || self->start.game.side))
        fail("--output boj cannot hold a set-up, since a contest log begins at the standard start; "
             "use --output transcript");
}

int othello_gen_command(int argc, char **argv)
{
    generator self = {.games.step = GAMES_IN_JOB};
    pipeline plan = {.context = &self, .take = take_games, .work = play_games};
    parse_options(argc, argv, &self, &plan);
    plan.most_threads = MOST_THREADS[self.output];
    if (self.output == SUMMARY)
        plan.give = give_totals;
    if (self.output == PLIES) {
        refuse_terminal();
        self.games.step = GAMES_IN_PLIES_JOB;
    }
    if (self.output == BOJ) {
        plan.give = give_logs;
        self.logs_to_skip = self.games.next;
        self.logs_to_write = self.games.end - self.games.next;
        self.games = (numbers){0, UINT64_MAX, GAMES_IN_JOB};
    }
    pipeline_run(&plan);
    if (self.logs_to_write > 0)
        fail("--output boj needs games with no pass and no tie, and %d games after these --moves "
             "gave none; use --output transcript",
             GAMES_BEFORE_FIRST_LOG);
    if (self.output == SUMMARY)
        summary_print(&self.totals);
    return EXIT_WELL;
}
