#include "fuzz/core/finding.h"

#include "formats/write.h"
#include "fuzz/core/batches.h"
#include "fuzz/core/subjects.h"
#include "fuzz/core/values.h"
#include "ops/candidate/module.h"
#include "ops/draw.h"
#include "program/program.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_BYTES = 400, SHOWN_ROOTS = 3 };

const char *ending_name(ending kind)
{
    return kind == DIVERGED ? "divergence"
           : kind == HUNG   ? "hang"
           : kind == LEAKED ? "leak"
                            : "crash";
}

void print_headline(FILE *out, const target *test, const verdict *found)
{
    fprintf(out, "%s: %s%s%s\n%s\n", test->name, ending_name(found->kind),
            *found->backend ? " on " : "", found->backend, found->message);
}

static batch cases_of(const finding *self)
{
    return batch_given(self->test, self->verdict.backend, self->data, self->size);
}

/* Any case of Othello as a game, in which the mover is Black. */
static flipdrop_game game_at(const batch *cases, size_t index)
{
    int size = cases->operation->size;
    flipdrop_game game = {0};
    if (cases->games)
        return cases->games[index];
    if (!cases->mover) {
        fail_on_error(
            othello_of(oracle(), size)
                ->playout(oracle(), size, cases->seed, cases->first + index, &game, NULL, 1));
        return game;
    }
    game.black = cases->mover[index];
    game.white = cases->opponent[index];
    game.length = cases->squares != NULL;
    game.moves[0] = cases->squares ? cases->squares[index] : 0;
    return game;
}

static int move_at(const flipdrop_game *game, int index)
{
    return game->moves[index] & (game->names_sides ? FLIPDROP_BY_WHITE - 1 : UINT8_MAX);
}

static int first_square(int size, const flipdrop_game *game)
{
    return game->length > 0 && is_on_board(size, move_at(game, 0)) ? move_at(game, 0) : NO_SQUARE;
}

static void draw_game(FILE *out, int size, const flipdrop_game *game)
{
    int first = first_square(size, game);
    draw_position(out, size, game->black, game->white, 0,
                  first == NO_SQUARE ? 0 : square_bit(first));
    fprintf(out, "%s to move%s", game->side ? "O" : "X", game->length ? ":" : "");
    for (int i = 0; i < game->length && i < FLIPDROP_MAX_MOVES; i++) {
        fputs(!game->names_sides ? " " : game->moves[i] & FLIPDROP_BY_WHITE ? " O:" : " X:", out);
        print_move(out, move_at(game, i));
    }
    fputc('\n', out);
}

static void draw_case(FILE *out, const batch *cases, size_t index)
{
    if (cases->count > 1)
        fprintf(out, "case %zu of %zu:\n", index + 1, cases->count);
    if (cases->boards) {
        draw_board(out, &cases->boards[index]);
    } else {
        flipdrop_game game = game_at(cases, index);
        draw_game(out, cases->operation->size, &game);
    }
}

static void print_escaped(FILE *out, const uint8_t *text, size_t size, const char *escape)
{
    fputc('"', out);
    for (size_t i = 0; i < size; i++) {
        if (isprint(text[i]) && text[i] != '"' && text[i] != '\\')
            fputc(text[i], out);
        else
            fprintf(out, "%s%02x", escape, text[i]);
    }
    fputc('"', out);
}

void print_input(FILE *out, const finding *self)
{
    static const char *const conventions[] = {"bik", "edax", "free-pass"};
    if (!self->test->operation) {
        print_escaped(out, self->data, self->size < SHOWN_BYTES ? self->size : SHOWN_BYTES, "\\x");
        fprintf(out, " (%zu bytes)\n", self->size);
        return;
    }
    batch cases = cases_of(self);
    input_kind kind = cases.operation->input;
    if (kind == INPUT_SEED)
        fprintf(out, "seed %" PRIu64 ", from game %" PRIu64 "\n", cases.seed, cases.first);
    if (kind == INPUT_TREES)
        fprintf(out, "depth %d, convention %s, a table of %zu bytes\n", cases.depth,
                conventions[cases.convention], cases.table_bytes);
    size_t first = self->verdict.culprit, shown = kind == INPUT_TREES ? SHOWN_ROOTS : 1;
    for (size_t i = first; i < cases.count && i < first + shown; i++)
        draw_case(out, &cases, i);
    if (cases.count == 0)
        fputs("an empty batch\n", out);
    batch_free(&cases);
}

static void print_shell_word(FILE *out, const char *word)
{
    fputc('\'', out);
    for (; *word; word++)
        *word == '\'' ? fputs("'\\''", out) : fputc(*word, out);
    fputc('\'', out);
}

void start_command(FILE *out, const char *name, const target *test, const char *backend)
{
    const char *variables = getenv(CANDIDATE_VARIABLES), *options = getenv(CANDIDATE_OPTIONS);
    fprintf(out, "%sflipdrop %s %s%s", variables ? variables : "", name, test->name,
            options ? options : "");
    if (*backend)
        fprintf(out, " --backend %s", backend);
}

void print_command(FILE *out, const finding *self, const char *path)
{
    /* Only a sanitizer may see a crash or a leak, and `fuzz` builds with them. */
    bool is_plain = self->verdict.kind == DIVERGED || !path;
    start_command(out, is_plain ? "check" : "fuzz", self->test, self->verdict.backend);
    fputs(path ? " --input " : self->size ? " --bytes " : " --bytes ''", out);
    if (path)
        print_shell_word(out, path);
    for (size_t i = 0; !path && i < self->size; i++)
        fprintf(out, "%02x", self->data[i]);
    fputc('\n', out);
}

bool has_cases(const finding *self)
{
    return self->test->operation != NULL;
}

void print_cases(FILE *out, const finding *self)
{
    batch cases = cases_of(self);
    char *line = allocate(max_board_text(FLIPDROP_MAX_SIDE, FLIPDROP_MAX_SIDE), 1);
    for (size_t i = 0; i < cases.count; i++) {
        flipdrop_game game = cases.boards ? (flipdrop_game){0} : game_at(&cases, i);
        game.length = game.length < FLIPDROP_MAX_MOVES ? game.length : FLIPDROP_MAX_MOVES;
        char *end = cases.boards ? write_board(line, &cases.boards[i])
                                 : write_transcript(line, cases.operation->size, &game, true);
        fwrite(line, 1, (size_t)(end - line), out);
    }
    free(line);
    batch_free(&cases);
}

static void print_json_game(FILE *out, int size, const flipdrop_game *game)
{
    char squares[MAX_POSITION_TEXT + 8];
    write_squares(squares, size, game->black, game->white & ~game->black, "-XO", 0);
    fputs("{\"game\": \"othello\", \"rows\": [", out);
    for (int row = 0; row < size; row++)
        fprintf(out, "%s\"%.*s\"", row ? ", " : "", size, squares + row * size);
    int move = first_square(size, game);
    fprintf(out, "], \"side\": \"%s\", \"move\": ", game->side ? "O" : "X");
    if (move == NO_SQUARE)
        fputs("null}", out);
    else
        fprintf(out, "\"%c%d\"}", 'a' + move % 8, 1 + move / 8);
}

static void print_json_board(FILE *out, const finding *self)
{
    batch cases = has_cases(self) ? cases_of(self) : (batch){0};
    size_t index = self->verdict.culprit;
    if (index >= cases.count) {
        fputs("null", out);
    } else if (cases.boards) {
        char *text = allocate(max_board_text(FLIPDROP_MAX_SIDE, FLIPDROP_MAX_SIDE), 1);
        int length = (int)(write_board(text, &cases.boards[index]) - text);
        fprintf(out, "{\"game\": \"blocks\", \"cells\": %.*s}", length - 1, text);
        free(text);
    } else {
        flipdrop_game game = game_at(&cases, index);
        print_json_game(out, cases.operation->size, &game);
    }
    batch_free(&cases);
}

static void print_member(FILE *out, const char *key, const char *text)
{
    fprintf(out, "  \"%s\": ", key);
    if (*text)
        print_escaped(out, (const uint8_t *)text, strlen(text), "\\u00");
    fputs(*text ? ",\n" : "null,\n", out);
}

void print_json(FILE *out, const finding *self, const char *id)
{
    fputs("{\n  \"format\": \"flipdrop-finding\",\n  \"version\": 1,\n", out);
    print_member(out, "id", id);
    print_member(out, "kind", ending_name(self->verdict.kind));
    print_member(out, "target", self->test->name);
    print_member(out, "operation", self->test->is_differential ? self->test->operation->name : "");
    print_member(out, "backend", self->verdict.backend);
    print_member(out, "message", self->verdict.message);
    fputs("  \"board\": ", out);
    print_json_board(out, self);
    fputs("\n}\n", out);
}
