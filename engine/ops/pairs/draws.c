#include "ops/pairs/draws.h"

#include "core/random.h"
#include "ops/digest.h"

/* A loop that draws until it finds a free square never ends on the zeros that follow a stored
 * case. So such a case is rejected, and the loop gets other values. */
static uint64_t draw_past_limit(drawer *self, const char *name, uint64_t bound)
{
    if (self->is_random || ++self->excess > FLIPDROP_MAX_DRAWS)
        REFUSE(self->line, "\"%s\" is past the limit of %d draws in one case", name,
               FLIPDROP_MAX_DRAWS);
    self->made.is_rejected = true;
    return bound ? scramble(self->excess) % bound : scramble(self->excess);
}

static uint64_t make_draw(flipdrop_source *source, const char *name, int form, uint64_t bound)
{
    drawer *self = (drawer *)source;
    if (form != FLIPDROP_BITS_ && bound == 0) {
        if (!self->made.is_rejected)
            REFUSE(self->line, "\"%s\" is drawn below 0; reject such a case first", name);
        return 0;
    }
    if (self->made.count == FLIPDROP_MAX_DRAWS)
        return draw_past_limit(self, name, bound);
    draw *next = &self->made.draws[self->made.count];
    next->bound = bound;
    next->form = (uint32_t)form;
    next->name_key = self->skips_names ? 0 : (uint32_t)digest_bytes(0, name, strlen(name)) | 1;
    next->value = self->choose(self, next, name);
    self->made.count++;
    return next->value;
}

static void reject(flipdrop_source *source)
{
    ((drawer *)source)->made.is_rejected = true;
}

drawn_case run_drawer(drawer *self, const flipdrop_line *line, void *input, draw *room)
{
    static draw shared_room[FLIPDROP_MAX_DRAWS];
    self->source = (flipdrop_source){make_draw, reject};
    self->line = line;
    self->made = (drawn_case){.draws = room ? room : shared_room};
    self->excess = 0;
    line->pair->draw(&self->source, input);
    return self->made;
}

static uint64_t replay(drawer *self, const draw *asked, UNUSED const char *name)
{
    const drawn_case *model = &((replayer *)self)->model;
    uint64_t value = self->made.count < model->count ? model->draws[self->made.count].value : 0;
    return asked->bound && value >= asked->bound ? value % asked->bound : value;
}

replayer replayer_of(drawn_case model)
{
    return (replayer){{.choose = replay}, model};
}

bool draws_alike(drawn_case model, drawn_case made)
{
    bool is_alike = model.count == made.count && model.is_rejected == made.is_rejected;
    for (uint32_t i = 0; is_alike && i < model.count; i++) {
        const draw *old = &model.draws[i], *new = &made.draws[i];
        is_alike = old->bound == new->bound && (!old->name_key || old->name_key == new->name_key);
    }
    return is_alike;
}
