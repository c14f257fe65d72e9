#include "fuzz/games/lockstep.h"

#include "fuzz/core/isolation.h"
#include "fuzz/core/shown.h"
#include "fuzz/games/variation.h"
#include "program/files.h"

#include <stdlib.h>

lockstep *lockstep_for(const target *test)
{
    static lockstep self;
    if (self.test)
        return &self;
    self.test = test;
    APPEND(self.sides, self.side_count, player_new(&reference, test->operation));
    for (const implementation *rules = NULL; (rules = next_subject(test, rules));)
        APPEND(self.sides, self.side_count, player_new(rules, test->operation));
    return &self;
}

static inline uint16_t *slot_of(const position *self, move_name name)
{
    size_t at = name_key(name) >> 32;
    while (self->slots[at &= self->slot_mask] && !same_name(self->names[self->slots[at] - 1], name))
        at++;
    return &self->slots[at];
}

int find_move(const position *self, move_name name)
{
    return *slot_of(self, name) - 1;
}

static void make_room(position *self, int count, size_t sides)
{
    size_t slots = 16;
    while (slots < 4 * (size_t)count)
        slots *= 2;
    if (count >= self->room) {
        self->room = (int)slots;
        self->names = with_room(self->names, slots, sizeof *self->names);
        self->numbers = with_room(self->numbers, slots * sides, sizeof *self->numbers);
        self->slots = with_room(self->slots, 4 * slots, sizeof *self->slots);
    }
    self->count = count;
    self->slot_mask = slots - 1;
    memset(self->slots, 0, slots * sizeof *self->slots);
}

/* The end of a message about the position in hand. */
static const char *occasion(const lockstep *self)
{
    static char text[64];
    int undone = self->deepest - self->ply;
    if (undone > 0)
        snprintf(text, sizeof text,
                 undone == 1 ? ", once the last move is undone"
                             : ", once the last %d moves are undone",
                 undone);
    return undone > 0 ? text : "";
}

static _Noreturn void report_moves(const lockstep *self, player *side, const char *topic,
                                   const char *names)
{
    show_state(side, &side->seen);
    FILE *out = open_details();
    bool is_naive = side == *self->sides;
    print_view(out, is_naive ? &side->seen : &position_in_hand(self)->seen, &side->seen);
    fclose(out);
    diverge(topic, "%s%s", names, occasion(self));
}

/* The slow way, which names every move that is at fault. */
static _Noreturn void report_list(const lockstep *self, player *side, int count)
{
    enum { MISSING, EXTRA, DOUBLED, FAULTS };
    static const char *const topics[] = {"missing move", "extra move", "doubled move"};
    const position *here = position_in_hand(self);
    char *lists[FAULTS], *text;
    FILE *outs[FAULTS];
    for (int fault = 0; fault < FAULTS; fault++)
        outs[fault] = text_stream(&lists[fault]);
    int *times = allocate((size_t)here->count, sizeof *times);
    for (int i = 0; i < count; i++) {
        move_name name = side->names[i];
        int index = find_move(here, name);
        if (index < 0 || ++times[index] == 2)
            fprintf(outs[index < 0 ? EXTRA : DOUBLED], " %s", name.text);
    }
    for (int i = 0; i < here->count; i++)
        if (times[i] == 0)
            fprintf(outs[MISSING], " %s", here->names[i].text);

    const char *topic = NULL;
    FILE *out = text_stream(&text);
    for (int fault = 0; fault < FAULTS; fault++) {
        close_text(outs[fault]);
        if (*lists[fault])
            fprintf(out, topic ? "; %s: %.150s" : "%.0s%.150s", topics[fault], lists[fault] + 1);
        topic = topic || !*lists[fault] ? topic : topics[fault];
    }
    close_text(out);
    report_moves(self, side, topic, text);
}

/* Learns a subject's own number for each move. An undo may change them, as it may their order. */
static void match_moves(const lockstep *self, position *here, size_t side_index)
{
    player *side = self->sides[side_index];
    int count = list_moves(side);
    uint32_t *numbers = here->numbers + side_index * (size_t)here->room;
    uint64_t matched[FLIPDROP_MAX_MOVES / 64];
    memset(matched, 0, ((size_t)here->count + 63) / 64 * sizeof *matched);
    name_moves(side, count, side->names);
    if (count != here->count)
        report_list(self, side, count);
    for (int i = 0; i < count; i++) {
        int index = same_name(side->names[i], here->names[i]) ? i : find_move(here, side->names[i]);
        if (index < 0 || matched[index / 64] >> index % 64 & 1)
            report_list(self, side, count);
        matched[index / 64] |= UINT64_C(1) << index % 64;
        numbers[index] = side->moves[i];
    }
}

static void compare_shown(const lockstep *self, const position *here, player *side)
{
    show_state(side, &side->seen);
    if (shows_otherwise(&here->seen, &side->seen) && !*side->seen.misuse)
        report_difference(&here->seen, &side->seen, true, occasion(self));
    if (*side->seen.unmet || *side->seen.misuse)
        report_unsound(&side->seen, NULL, occasion(self));
}

static void compare_position(lockstep *self)
{
    position *here = &self->positions[self->ply];
    player *naive = *self->sides;
    make_room(here, list_moves(naive), self->side_count);
    name_moves(naive, here->count, here->names);
    for (int i = 0; i < here->count; i++) {
        here->numbers[i] = naive->moves[i];
        move_name name = here->names[i];
        uint16_t *slot = slot_of(here, name);
        if (*slot)
            report_moves(self, naive, "doubled move", name.text);
        *slot = (uint16_t)(i + 1);
    }
    show_state(naive, &here->seen);
    expect_sound(&here->seen, naive->line, "");
    for (size_t i = 1; i < self->side_count; i++) {
        match_moves(self, here, i);
        compare_shown(self, here, self->sides[i]);
    }
    note_progress();
}

static void count_position(lockstep *self)
{
    self->compared++;
    for (size_t i = 1; i < self->side_count; i++)
        tally_of(self->sides[i]->rules)->cases++;
}

static _Noreturn void refuse_start(const lockstep *self, const char *text)
{
    const start_list *all = starts_of((*self->sides)->line);
    const char *place = self->test->name;
    for (size_t i = all->count; i-- > 0;)
        if (all->starts[i].place && strcmp(all->starts[i].text, text) == 0)
            place = all->starts[i].place;
    fail("%s: both %s_start and %s_start refuse the position '%s'", place, self->sides[0]->type,
         self->sides[1]->type, text);
}

void begin_game(lockstep *self, const char *start)
{
    byte_string head = variation_head(start);
    leave_input(head.data, head.size);
    free(head.data);
    self->positions->input_size = head.size;
    self->ply = self->deepest = 0;
    blame_tree(0, 0);
    bool is_taken = start_player(*self->sides, start);
    for (size_t i = 1; i < self->side_count; i++)
        EXPECT(start_player(self->sides[i], start) == is_taken, "refused",
               "%s_start refuses this position, and %s_start takes it",
               self->sides[is_taken ? i : 0]->type, self->sides[is_taken ? 0 : i]->type);
    if (!is_taken)
        refuse_start(self, start);
    compare_position(self);
    count_position(self);
}

static void play(lockstep *self, int index, bool to_take_back)
{
    position *from = &self->positions[self->ply];
    scene *own = scene_in_hand();
    char *end = memcpy(own->input + from->input_size, &from->names[index], sizeof(move_name));
    size_t length = strlen(from->names[index].text);
    end[length] = ' ';
    own->input_size = from[1].input_size = from->input_size + length + 1;
    from->played = index;
    self->deepest = ++self->ply;
    for (size_t i = 0; i < self->side_count; i++)
        play_move(self->sides[i], from->numbers[i * (size_t)from->room + (size_t)index],
                  to_take_back);
    compare_position(self);
}

void advance(lockstep *self, int index)
{
    play(self, index, false);
}

void try_move(lockstep *self, int index)
{
    play(self, index, true);
    count_position(self);
}

/* The variation stays on the scene, since it is what led to any fault that this shows. */
static void go_back(lockstep *self, bool has_copies)
{
    position *here = &self->positions[--self->ply];
    for (size_t i = 0; i < self->side_count; i++) {
        player *side = self->sides[i];
        if (has_copies || side->calls->undo)
            take_move_back(side, here->numbers[i * (size_t)here->room + (size_t)here->played]);
        if (!side->calls->undo)
            continue;
        match_moves(self, here, i);
        compare_shown(self, here, side);
    }
}

void take_back(lockstep *self)
{
    go_back(self, true);
}

void end_game(lockstep *self)
{
    while (self->ply > 0)
        go_back(self, false);
    scene_in_hand()->has_input = false;
}
