/* Refuses a pair on which a pass would mean nothing. */
#include "fuzz/core/finding.h"
#include "fuzz/core/isolation.h"
#include "fuzz/core/shown.h"
#include "fuzz/core/trial.h"
#include "fuzz/pairs/hooks.h"
#include "ops/pairs/random_draws.h"

#include <stdlib.h>
#include <string.h>

enum { WANTED_CASES = 512, MOST_TRIES_A_CASE = 200 };
/* A fast function is worth trying on more cases than a slow one is. */
#define SURVEY_SECONDS 0.25

/* Two files may each have a static function of the one name. */
static void require_one_naive(const target *test, drawn_case drawn, const view *seen)
{
    const flipdrop_line *first = first_line(test->operation);
    view other = {0};
    for (size_t i = 0; !judge_variant() && i < variant_at(0)->line_count; i++) {
        const flipdrop_line *line = variant_at(0)->lines[i];
        bool is_twin = line->pair && strcmp(line->name, first->name) == 0 && line != first;
        if (is_twin && show_naive_answer(line, drawn, &other) && shows_otherwise(seen, &other))
            REFUSE(line,
                   "its %s gives other answers than that at %s:%d; lines with one name must agree",
                   line->naive_name, first->file, first->line);
    }
    view_free(&other);
}

/* Returns whether anything is shown. The case is left on the scene, should the function crash. */
static bool try_naive(const target *test, const batch *one)
{
    const flipdrop_line *line = first_line(test->operation);
    byte_string input = trial_encode(test->kind, one);
    leave_input(input.data, input.size);
    free(input.data);
    view seen = {0};
    show_naive_answer(line, *DRAWN(one), &seen);
    require_repeatable(line, *DRAWN(one), &seen);
    require_one_naive(test, *DRAWN(one), &seen);
    scene_in_hand()->has_input = false;
    bool shows = seen.size > 0 || *seen.misuse;
    view_free(&seen);
    return shows;
}

void survey_pair(const target *test)
{
    const flipdrop_line *line = first_line(test->operation);
    batch one = batch_new(test->operation, 1);
    random_drawer chooser;
    start_random_drawer(&chooser, random_start(0, "survey", 0));
    size_t tried = 0, accepted = 0;
    bool shows = false;
    double deadline = seconds_spent() + SURVEY_SECONDS;
    for (; accepted < WANTED_CASES && tried < WANTED_CASES * MOST_TRIES_A_CASE; tried++) {
        blame(&input_maker);
        draw_case(next_random_case(&chooser), &one, 0);
        note_progress();
        if (DRAWN(&one)->is_rejected)
            continue;
        accepted++;
        bool is_late = seconds_spent() > deadline;
        if (is_late && shows && accepted * MOST_TRIES_A_CASE > 4 * tried)
            break;
        shows |= (!is_late || !shows) && try_naive(test, &one);
    }
    batch_free(&one);
    if (accepted * MOST_TRIES_A_CASE < tried)
        REFUSE(line,
               "%s of %s random cases were rejected, which leaves too few to test; draw valid "
               "cases directly",
               group_digits(tried - accepted).text, group_digits(tried).text);
    if (!shows)
        REFUSE(line,
               "its show function shows nothing of what %s gives, so nothing would be compared",
               line->naive_name);
}
