/* A game's variation as text, and the kind of input that all games share. */
#include "fuzz/core/finding.h"
#include "fuzz/games/hooks.h"

#include <stdlib.h>

typedef struct spelling {
    char *start, *moves;
    int depth;
} spelling;

/* A target leaves its variation in names. Only a failure that no input repeats has other bytes. */
static spelling spell(const finding *found)
{
    variation line = variation_decode(first_line(found->test->operation), found->data, found->size);
    int length = line.moves_size > 0 ? (int)line.moves_size - 1 : 0;
    return (spelling){line.start, formatted("%.*s", length, length ? line.moves : ""), line.depth};
}

static void print_lines(FILE *out, const finding *found)
{
    spelling text = spell(found);
    fprintf(out, "start: %s\nmoves:%s%s\n", text.start, *text.moves ? " " : "", text.moves);
    free(text.start);
    free(text.moves);
}

static void print_variation(FILE *out, const finding *found)
{
    print_lines(out, found);
    if (last_fault_needs_tries())
        fputs("These moves alone do not fail. Another that was tried and taken back on the way "
              "left something changed.\n",
              out);
}

static void print_perft_command(FILE *out, const finding *found)
{
    spelling text = spell(found);
    /* What does not fail alone takes the whole count that it was seen in. */
    if (!found->is_alone && found->verdict.tree_depth > 0) {
        char *end = text.moves;
        for (int ply = 0; ply < found->verdict.tree_root; ply++)
            end = strchrnul(end + 1, ' ');
        *end = '\0';
        text.depth = found->verdict.tree_depth;
    }
    char *command = formatted("perft %d", text.depth > 0 ? text.depth : 1);
    start_command_for(out, command, found);
    fputs(*text.start == '-' ? " --position=" : " --position ", out);
    print_shell_word(out, text.start);
    fputs(" --moves ", out);
    print_quoted(out, text.moves);
    fputc('\n', out);
    free(command);
    free(text.start);
    free(text.moves);
}

static const char *read_lines(byte_string *input)
{
    char *text = (char *)input->data, *moves = strstr(text, "\nmoves:");
    text += strncmp(text, "\ufeff", strlen("\ufeff")) == 0 ? strlen("\ufeff") : 0;
    if (!moves || strncmp(text, "start: ", strlen("start: ")) != 0)
        return "it must have a line 'start: POSITION', and then a line 'moves: NAME ...'";
    moves += strlen("\nmoves:");
    text[strcspn(text, "\r\n")] = '\0';
    byte_string exact = variation_exact(text + strlen("start: "), moves, 0);
    free(input->data);
    *input = exact;
    return NULL;
}

static const input_form variations = {shrink_variation, print_variation, print_perft_command,
                                      print_lines, read_lines};

// clang-format off
static const case_kind games = {
    &game_input, &variations, .run = replay_variation, .explore = explore_ply,
    .survey = survey_game, .search = search_by_depth,
    .bulk_length = 1, .bulk_cases = 10000000, .bulk_weight = 6,
};
// clang-format on

const suite games_suite = {.kinds = (const case_kind *const[]){&games, NULL}};
