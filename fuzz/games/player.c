#include "fuzz/games/player.h"

#include "fuzz/core/verdict.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>

/* Room ends where this much inaccessible memory starts, so an overrun costs nothing to detect. */
enum { GUARD_BYTES = 1 << 20 };

static const player *running;
static struct sigaction earlier_action;

static void *room_before_guard(size_t bytes)
{
    char *memory =
        mmap(NULL, 2 * GUARD_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED || mprotect(memory + GUARD_BYTES, GUARD_BYTES, PROT_NONE) != 0)
        fail("cannot map memory: %s", strerror(errno));
    return memory + GUARD_BYTES - bytes;
}

static _Noreturn void report_long_list(const player *self)
{
    diverge("overrun", "%s_moves went past its room for %d moves", self->type, FLIPDROP_MAX_MOVES);
}

static _Noreturn void report_long_name(const player *self)
{
    diverge("overrun", "%s_name went past its room for %d bytes, which include the final 0",
            self->type, FLIPDROP_NAME_BYTES);
}

/* Any other fault happens again on returning, and is then handled as it would have been. */
static void catch_overrun(int number, siginfo_t *fault, UNUSED void *context)
{
    uintptr_t at = (uintptr_t)fault->si_addr;
    if (running && at - (uintptr_t)(running->moves + FLIPDROP_MAX_MOVES) < GUARD_BYTES)
        report_long_list(running);
    if (running && at - (uintptr_t)(running->name_room + FLIPDROP_NAME_BYTES) < GUARD_BYTES)
        report_long_name(running);
    sigaction(number, &earlier_action, NULL);
    if (fault->si_code <= 0) /* it was raised, and would not */
        raise(number);
}

player *player_new(const implementation *rules, const operation *op)
{
    static bool is_watching;
    struct sigaction action = {.sa_sigaction = catch_overrun, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    if (!is_watching)
        is_watching = sigaction(SIGSEGV, &action, &earlier_action) == 0;

    player *self = allocate(1, sizeof *self);
    self->rules = rules;
    self->line = line_of(rules, op);
    self->calls = side_of(rules, op);
    self->type = rules == &reference ? self->line->naive_name : self->line->fast_name;
    self->moves = room_before_guard(FLIPDROP_MAX_MOVES * sizeof *self->moves);
    self->name_room = room_before_guard(FLIPDROP_NAME_BYTES);
    return self;
}

/* Returns the state in play. */
static inline void *enter(player *self, const char *function)
{
    running = self;
    blame_function(self->rules, self->type, function);
    if (self->level == self->made)
        APPEND(self->states, self->made, values_new(&self->calls->state, 1, 0));
    return self->states[self->level].bytes;
}

int list_moves(player *self)
{
    int count = self->calls->moves(enter(self, "_moves"), self->moves);
    if (count > FLIPDROP_MAX_MOVES)
        report_long_list(self);
    EXPECT(count >= 0, "count of moves", "%s_moves returned %d", self->type, count);
    return count;
}

/* The naive side's names are what commands and files are written in. */
static _Noreturn void report_bad_name(const player *self)
{
    if (strnlen(self->name_room, FLIPDROP_NAME_BYTES) == FLIPDROP_NAME_BYTES)
        report_long_name(self);
    const char *cause = *self->name_room ? "with a space or a control character" : "that is empty";
    if (self->rules == &reference)
        REFUSE(self->line, "%s_name gave a name %s: '%s'", self->type, cause, self->name_room);
    diverge("name", "%s_name gave one %s: '%s'", self->type, cause, self->name_room);
}

static inline move_name name_move(player *self, const void *state, uint32_t move)
{
    const uint8_t *text = memset(self->name_room, 0, FLIPDROP_NAME_BYTES);
    self->calls->name(state, move, self->name_room);
    /* Gathered in registers, as a wide load would wait for the narrow stores before it. */
    uint64_t low = 0, high = 0;
    int length = 0;
    for (; length < 8 && text[length] > ' '; length++)
        low |= (uint64_t)text[length] << 8 * length;
    for (; length < FLIPDROP_NAME_BYTES - 1 && text[length] > ' '; length++)
        high |= (uint64_t)text[length] << 8 * (length - 8);
    if (length == 0 || text[length])
        report_bad_name(self);
    return (move_name){.words = {low, high}};
}

void name_moves(player *self, int count, move_name *names)
{
    const void *state = enter(self, "_name");
    for (int i = 0; i < count; i++)
        names[i] = name_move(self, state, self->moves[i]);
}

void show_state(player *self, view *into)
{
    view_take(into, self->calls->show, enter(self, "_show"));
}

void play_move(player *self, uint32_t move, bool to_take_back)
{
    bool copies = to_take_back && !self->calls->undo;
    self->level += copies;
    void *state = enter(self, "_play");
    if (copies)
        values_assign(&self->states[self->level], &self->states[self->level - 1], 1);
    self->calls->play(state, move);
}

void take_move_back(player *self, uint32_t move)
{
    if (self->calls->undo)
        self->calls->undo(enter(self, "_undo"), move);
    else
        self->level--;
}

/* Of all that can be seen of the position, in any order of the moves; 0 if it is refused. */
static uint64_t start_and_digest(player *self, const char *position)
{
    self->level = 0;
    if (!self->calls->start(enter(self, "_start"), position))
        return 0;
    uint64_t digest = 0;
    int count = list_moves(self);
    name_moves(self, count, self->names);
    for (int i = 0; i < count; i++)
        digest += name_key(self->names[i]);
    show_state(self, &self->seen);
    return (digest + view_digest(&self->seen)) | 1;
}

bool start_player(player *self, const char *position)
{
    uint64_t key = text_key(position) | 1;
    __typeof__(*self->starts) *known = &self->starts[key / 2 % REMEMBERED_STARTS];
    if (known->text_key != key) {
        known->digest = start_and_digest(self, position);
        known->text_key = key;
    }
    if (start_and_digest(self, position) != known->digest)
        REFUSE(self->line,
               "%s_start is not repeatable: called again with '%s', it gave another position. It "
               "must set all of the state, from that text alone",
               self->type, position);
    return known->digest != 0;
}
