#include "ops/candidate/manifest.h"

#include "ops/candidate/line.h"
#include "ops/candidate/load.h"
#include "ops/candidate/settings.h"
#include "ops/games/games.h"
#include "ops/games/starts.h"
#include "ops/pairs/pairs.h"
#include "program/json.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum { LONGEST_NAME = 80 };

static operation *operations;
static offer *offers;
static size_t operation_count, offer_count;

static bool is_reserved(const char *name)
{
    static const char *const ours[] = {"auto", REFERENCE, "candidate", "ceiling"};
    for (size_t i = 0; i < LENGTH(ours); i++)
        if (strcmp(name, ours[i]) == 0)
            return true;
    for (size_t i = 0; any_backend_name(i); i++)
        if (strcmp(name, any_backend_name(i)) == 0)
            return true;
    return false;
}

static const char *side_word(const flipdrop_line *line)
{
    return line->game ? "type" : "function";
}

static void require_sound(const flipdrop_line *line)
{
    const char *end = line->name;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    if (*end || !*line->name || strlen(line->name) > LONGEST_NAME)
        REFUSE(line, "a name is 1 to %d letters, digits and underscores, with no quotes",
               LONGEST_NAME);
    if (strlen(line->fast_name) > LONGEST_NAME || strpbrk(line->fast_name, " /"))
        REFUSE(line, "'%s' cannot name a benchmark; wrap it in a %s with a short, plain name",
               line->fast_name, side_word(line));
    if (strcmp(line->naive_expanded, line->fast_expanded) == 0)
        REFUSE(line, "%s is paired with itself, so nothing would be tested", line->fast_expanded);
    if (is_reserved(line->fast_name))
        REFUSE(line, "a fast %s may not be called %s, which names an implementation of flipdrop's",
               side_word(line), line->fast_name);
}

static bool is_alike(const flipdrop_line *line, const flipdrop_line *other)
{
    return !line->game == !other->game && strcmp(line->name, other->name) == 0;
}

static void require_agreement(const flipdrop_line *line, const flipdrop_line *earlier)
{
    if (line->pair &&
        memcmp(line->pair->kinds, earlier->pair->kinds, sizeof line->pair->kinds) != 0)
        REFUSE(line, "its arguments differ from those at %s:%d; lines with one name must agree",
               earlier->file, earlier->line);
    if (strcmp(line->naive_expanded, earlier->naive_expanded) != 0)
        REFUSE(line, "its naive %s is %s, but %s at %s:%d; lines with one name must agree",
               side_word(line), line->naive_name, earlier->naive_name, earlier->file,
               earlier->line);
}

/* Against the lines before it, in its own variant and in the earlier ones. */
static void require_place(const variant *build, size_t index)
{
    const flipdrop_line *line = build->lines[index];
    require_sound(line);
    for (const variant *each = variant_at(0); each <= build; each++)
        for (size_t i = 0; i < (each == build ? index : each->line_count); i++) {
            const flipdrop_line *earlier = each->lines[i];
            if (!is_alike(line, earlier))
                continue;
            require_agreement(line, earlier);
            if (each == build && strcmp(line->fast_name, earlier->fast_name) == 0)
                REFUSE(line, "%s is already its fast %s at %s:%d; give each a name of its own",
                       line->fast_name, side_word(line), earlier->file, earlier->line);
        }
}

static const char *implementation_for(const flipdrop_line *line, const variant *build)
{
    const char *name =
        build->name ? formatted("%s-%s", line->fast_name, build->name) : line->fast_name;
    if (strlen(name) > LONGEST_NAME)
        REFUSE(line, "%s is longer than %d characters", name, LONGEST_NAME);
    return name;
}

/* The first line with a name gives the reference, for every variant. */
static const char *operation_for(flipdrop_line *line)
{
    for (size_t i = 0; i < operation_count; i++)
        if (is_alike(line, first_line(&operations[i])))
            return operations[i].name;
    operation added = line->game ? game_operation : pair_operation;
    added.name = formatted("%s.%s", added.name, line->name);
    added.reference.context = line;
    if (line->game)
        starts_of(line); /* so that a bad file is refused before any work */
    APPEND(operations, operation_count, added);
    return added.name;
}

/* A misspelt name would leave the user's positions untested. */
static void require_games_for_positions(void)
{
    bool has_game = false;
    for (size_t i = 0; i < operation_count; i++)
        has_game |= first_line(&operations[i])->game != NULL;
    if (candidate_setting("positions", 0) && !has_game)
        fail("--positions is for games, and %s has no FLIPDROP_GAME", candidate_label());
    const char *given;
    for (size_t index = 0; (given = candidate_setting("positions_of", index)); index++) {
        char *name = formatted("game.%.*s", (int)strcspn(given, "="), given);
        size_t i = 0;
        while (i < operation_count && strcmp(operations[i].name, name) != 0)
            i++;
        if (i == operation_count)
            fail("%s: [positions] has a file for %s, but no FLIPDROP_GAME declares it",
                 candidate_label(), name);
        free(name);
    }
}

static void gather(void)
{
    if (offers || !variant_at(0))
        return;
    /* The judge's lines come first, so that its naive sides are the references. */
    for (size_t i = 0; judge_variant() && i < judge_variant()->line_count; i++)
        operation_for(judge_variant()->lines[i]);
    const variant *build;
    for (size_t at = 0; (build = variant_at(at)); at++)
        for (size_t i = 0; i < build->line_count; i++) {
            flipdrop_line *line = build->lines[i];
            require_place(build, i);
            APPEND(offers, offer_count,
                   ((offer){implementation_for(line, build), operation_for(line),
                            .call = {line->game ? run_fast_game : run_fast_function, line}}));
        }
    APPEND(offers, offer_count, (offer){0});
    require_games_for_positions();
}

const operation *declared_operation_at(size_t index)
{
    gather();
    return index < operation_count ? &operations[index] : NULL;
}

const offer *declared_offers(void)
{
    gather();
    return offers;
}

static void write_line(FILE *out, const offer *made, const variant *build)
{
    const flipdrop_line *line = made->call.context;
    const char *const members[][2] = {{"operation", made->operation},
                                      {"backend", made->implementation},
                                      {"variant", build->name ? build->name : ""},
                                      {"naive", line->naive_name},
                                      {"fast", line->fast_name},
                                      {"unit", line->unit},
                                      {"file", line->file}};
    for (size_t i = 0; i < LENGTH(members); i++) {
        write_json_member(out, members[i][0], members[i][1]);
        fputs(", ", out);
    }
    fprintf(out, "\"line\": %d, \"id\": %d", line->line, line->id);
    const flipdrop_pair *pair = line->pair;
    if (pair)
        fprintf(out, ", \"input\": [%zu, %zu], \"output\": [%zu, %zu], \"is_plain\": %s",
                pair->input.size, pair->input.alignment, pair->output.size, pair->output.alignment,
                *pair->kinds ? "true" : "false");
}

void write_manifest(FILE *out)
{
    const offer *made = declared_offers();
    fputc('[', out);
    for (size_t at = 0; variant_at(at); at++)
        for (size_t i = 0; i < variant_at(at)->line_count; i++, made++) {
            fputs(made == offers ? "{" : ",\n {", out);
            write_line(out, made, variant_at(at));
            fputc('}', out);
        }
    fputs("]\n", out);
}
