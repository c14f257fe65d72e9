/* The choice of a document's records, and of their field. */
#include "formats/table/table.h"

#include <stdio.h>

/* A name without its case, spaces and punctuation, so that "Move list" is "move_list". */
static excerpt simplify(const char *at)
{
    excerpt name = {{0}};
    for (size_t length = 0; *at && *at != '\n' && length + 1 < sizeof name.text; at++)
        if (is_letter(*at) || is_digit(*at) || (uint8_t)*at > 0x7f)
            name.text[length++] = lower(*at);
    return name;
}

bool name_is(const choice *self, const node *member, const char *list)
{
    excerpt name = simplify(key_of(self->document, member));
    return find_word(name.text, strchr(name.text, 0), list) >= 0;
}

bool name_has(const choice *self, const node *member, const char *list)
{
    excerpt name = simplify(key_of(self->document, member));
    return contains(name.text, strchr(name.text, 0), list);
}

/* Whether the node is one of a list of like things. Keys name such things only in a file that is
 * one JSON value, and a list in a list is a row whose fields have numbers for names. */
static bool is_listed(const choice *self, const node *value)
{
    const node *list = parent_of(value), *outer = parent_of(list);
    bool is_alone = self->document->nodes->children == 1;
    if (list->kind == NODE_OBJECT)
        return list->is_keyed && is_alone && !value->is_odd;
    return list->depth == 0 || outer->kind != NODE_LIST || (outer->depth == 0 && is_alone);
}

static const node *record_of(const choice *self, const node *value)
{
    return is_listed(self, value) ? value : record_of(self, parent_of(value));
}

static char *write_path(const choice *self, const node *value, path *name)
{
    if (value->depth <= 1)
        return name->text;
    char *end = write_path(self, parent_of(value), name);
    const char *key = is_listed(self, value) ? "*" : key_of(self->document, value);
    const char *last = name->text + sizeof name->text - sizeof ".4294967295";
    if (end > name->text && end < last)
        *end++ = '.';
    if (end < last && *key != '*' && parent_of(value)->kind == NODE_LIST)
        return end + sprintf(end, "%u", value->ordinal + 1);
    while (end < last && *key && *key != '\n')
        *end++ = *key++;
    return end;
}

static path path_of(const choice *self, const node *value)
{
    path name;
    *write_path(self, value, &name) = 0;
    return name;
}

excerpt choice_name(const choice *self, const node *value)
{
    return quote_string(path_of(self, value).text);
}

int choice_naming(const choice *self, const node *value)
{
    if (!self->wanted)
        return 0;
    path name = path_of(self, value);
    excerpt loose = simplify(self->wanted);
    int naming = 0;
    for (const char *at = name.text; *at; at = skip_any(strchrnul(at, '.'), ".")) {
        if (strcmp(at, self->wanted) == 0)
            return 2;
        naming |= *loose.text && strcmp(simplify(at).text, loose.text) == 0;
    }
    return naming;
}

/* The caller may name a list or an object, within which the choice is then made. */
static int naming_above(const choice *self, const node *value)
{
    int outer = self->wanted && value->depth > 1 ? naming_above(self, parent_of(value)) : 0;
    int own = choice_naming(self, value);
    return own > outer ? own : outer;
}

static bool are_alike(const document *from, const node *one, const node *other)
{
    if (!other || other->kind != NODE_OBJECT || other->is_keyed)
        return false;
    EACH_CHILD (member, one)
        EACH_CHILD (twin, other)
            if (twin->ordinal > 64 || member->ordinal > 64 || has_same_key(from, member, twin))
                return true;
    return false;
}

/* Whether an object's keys are numbers, or the names of records: like objects, or games. */
static bool is_keyed(const choice *self, const node *object)
{
    const document *from = self->document;
    const table_kind *kind = self->kind;
    if (from->first > 1 || from->nodes->children > 1 || record_of(self, object)->depth > 1)
        return false;
    uint32_t numbered = 0, objects = 0, counts[HOLDS_RECORD + 1] = {0};
    const node *last = NULL;
    EACH_CHILD (member, object) {
        content holds = choice_classify(self, member);
        if (name_is(self, member, kind->names) || choice_naming(self, member) ||
            (holds >= HOLDS_MOVE &&
             (name_is(self, member, kind->lesser_names) || name_has(self, member, kind->decoys))))
            return false;
        numbered += *skip_any(key_of(from, member), DIGITS) == '\n' && is_numbered(from, member);
        member->is_odd = member->kind == NODE_OBJECT && !are_alike(from, member, last) &&
                         !are_alike(from, member, sibling_of(member)) && !is_numbered(from, member);
        objects += member->kind == NODE_OBJECT && !member->is_odd;
        counts[holds < HOLDS_MOVE ? holds : HOLDS_RECORD]++;
        last = member;
    }
    bool is_named = name_is(self, object, kind->names) || choice_naming(self, object);
    /* An object that has a like one beside it is a record, and not a list of them. */
    const node *twin = object > parent_of(object) + 1 ? parent_of(object) + 1 : sibling_of(object);
    bool has_fields = counts[HOLDS_NUMBER] || counts[HOLDS_TEXT] || are_alike(from, object, twin);
    /* Two values in the outermost object are as likely to be two fields of one record. */
    return numbered == object->children || (objects > 1 && !counts[HOLDS_RECORD]) ||
           (counts[HOLDS_RECORD] > 1U + (object->depth == 1) && !counts[HOLDS_GROUP] &&
            (is_named || !has_fields));
}

content choice_classify(const choice *self, node *value)
{
    const char *at = skip_spaces(text_of(self->document, value).start);
    const char *digit = at + (*at == '-' || *at == '+');
    if (value->kind == NODE_OBJECT && value->size > 1 && !value->is_keyed)
        value->is_keyed = is_keyed(self, value);
    if (value->kind == NODE_TEXT ? at == text_of(self->document, value).end : value->size == 1)
        return value->holds = value->is_partial ? HOLDS_GROUP : HOLDS_NOTHING;
    if (value->kind == NODE_OBJECT || value->is_partial)
        return value->holds = HOLDS_GROUP;
    /* In a numbered column, a number may be a square. */
    if (value->kind == NODE_TEXT && is_digit(*digit) &&
        *skip_spaces(skip_any(digit, DIGITS ".e+-")) == '\n' && !is_numbered(self->document, value))
        return value->holds = HOLDS_NUMBER;
    return value->holds = self->kind->classify(self, value);
}

static bool is_beside_position(const choice *self, const node *value)
{
    if (parent_of(value)->kind != NODE_OBJECT || parent_of(value)->children > 64)
        return false;
    EACH_FIELD (each, parent_of(value))
        if (each->kind != NODE_OBJECT && choice_classify(self, (node *)each) == HOLDS_POSITION)
            return true;
    return false;
}

static bool begins_spread(const choice *self, const node *value)
{
    node *next =
        value->holds == HOLDS_OPENING && !is_listed(self, value) ? sibling_of(value) : NULL;
    return next && (choice_classify(self, next) == HOLDS_MOVE || next->holds == HOLDS_OPENING);
}

static merit merit_of(const choice *self, const node *value)
{
    const table_kind *kind = self->kind;
    content holds = value->holds;
    /* A number under a known name is a count. */
    if ((holds != HOLDS_GROUP && choice_naming(self, value)) ||
        (holds != HOLDS_NUMBER && name_is(self, value, kind->names)))
        return holds >= HOLDS_MOVE ? MERIT_NAMED : MERIT_NAME_ALONE;
    if (holds < HOLDS_OPENING || name_has(self, value, kind->decoys) ||
        (is_listed(self, value) && name_has(self, parent_of(value), kind->decoys)))
        return MERIT_NONE;
    if (holds == HOLDS_RECORD)
        return name_is(self, parent_of(value), kind->names) ? MERIT_NAMED : MERIT_RECORD;
    if (holds == HOLDS_POSITION)
        return name_is(self, value, kind->lesser_names) ? MERIT_NAMED_POSITION : MERIT_POSITION;
    bool may_be_game = holds == HOLDS_MOVES ? is_beside_position(self, value)
                                            : is_listed(self, value) || begins_spread(self, value);
    return may_be_game ? MERIT_MOVES : MERIT_NONE;
}

bool choice_weigh(choice *self)
{
    node *nodes = self->document->nodes;
    uint32_t old_best = self->best;
    for (node *each = nodes + self->weighed; each < nodes + self->document->count;
         each += each->holds == HOLDS_GROUP ? 1 : each->size) {
        if (self->merit == MERIT_NAMED && !self->wanted && each->depth >= nodes[self->best].depth)
            continue;
        self->has_gap |=
            choice_classify(self, each) == HOLDS_NOTHING || each->holds == HOLDS_OPENING;
        int naming = naming_above(self, each);
        merit found = self->wanted && !naming ? MERIT_NONE : merit_of(self, each);
        bool is_better = naming != self->naming ? naming > self->naming
                         : found != self->merit ? found > self->merit
                                                : each->depth < nodes[self->best].depth;
        if (found && is_better) {
            self->best = (uint32_t)(each - nodes);
            self->naming = naming;
            self->merit = found;
        }
    }
    self->weighed = self->document->count;
    return self->best != old_best && record_of(self, nodes + self->best)->depth == 1 &&
           (self->merit == MERIT_NAMED || (self->merit != MERIT_NAME_ALONE && !self->has_gap));
}

void choice_make(choice *self)
{
    const node *field = &self->document->nodes[self->best], *record = record_of(self, field);
    self->is_made = true;
    self->is_spread = self->merit == MERIT_MOVES && begins_spread(self, field);
    self->record_depth = record->depth;
    self->field_depth = field->depth;
    self->record = path_of(self, record);
    self->field = path_of(self, field);
    /* A CSV file has the same names on each row, so only a second right one could be a rival. */
    self->sole_key = self->document->first > 1 && self->merit >= MERIT_NAME_ALONE ? field->key : 0;
    EACH_CHILD (each, record)
        if (each != field && (choice_naming(self, each) || name_is(self, each, self->kind->names)))
            self->sole_key = 0;
    if (field->holds == HOLDS_GROUP)
        draft_refuse(self->draft, field->place,
                     ADVICE(self->draft,
                            "'%s' holds lists or objects, but not %s; choose another with ",
                            "field", "NAME"),
                     choice_name(self, field).text, self->kind->record);
}

bool choice_is_record(const choice *self, const node *value)
{
    if (value->depth != self->record_depth || value->depth == 1)
        return value->depth == self->record_depth;
    /* Among objects that are keyed by name, there may be a version or a note. */
    bool is_like = value->kind == NODE_OBJECT || parent_of(value)->kind == NODE_LIST ||
                   self->field_depth == self->record_depth;
    return is_like && !value->fault && strcmp(path_of(self, value).text, self->record.text) == 0;
}

static bool is_field(const choice *self, const node *value)
{
    const char *key = key_of(self->document, value), *name = self->field.text;
    if (value->depth != self->field_depth)
        return false;
    if (value->depth > self->record_depth + 1 || parent_of(value)->kind == NODE_LIST)
        return strcmp(path_of(self, value).text, name) == 0;
    /* A record's own member is quicker to compare by its key. */
    name += self->record_depth > 1 ? strlen(self->record.text) + 1 : 0;
    while (*name && *name == *key)
        name++, key++;
    return !*name && *key == '\n';
}

static bool is_rival(const choice *self, const node *value, const node *record)
{
    /* A position beside moves is their start or their end. */
    if (record && value->holds == HOLDS_POSITION && self->merit > MERIT_NAMED_POSITION)
        return false;
    if (record && record_of(self, value) == record)
        return (self->merit < MERIT_NAME_ALONE ? value->holds >= HOLDS_MOVES
                                               : value->depth <= self->field_depth) &&
               merit_of(self, value) >= self->merit && naming_above(self, value) >= self->naming;
    /* Any other list is a rival whatever its name, unless it is a record's advice. */
    bool is_like = value->holds >= HOLDS_POSITION || name_is(self, value, self->kind->names) ||
                   (!record && value->holds == HOLDS_OPENING &&
                    (value->kind == NODE_LIST || is_listed(self, value)));
    return is_like && naming_above(self, value) >= self->naming &&
           !(record && (name_has(self, value, self->kind->decoys) ||
                        name_has(self, parent_of(value), self->kind->decoys)));
}

void choice_refuse_rival(const choice *self, const node *rival)
{
    draft_refuse(
        self->draft, rival->place,
        ADVICE(self->draft, "'%s' and '%s' could each be meant; choose with ", "field", "NAME"),
        quote_string(self->field.text).text, choice_name(self, rival).text);
}

uint32_t choice_check_rival(const choice *self, node *value, const node *record)
{
    if (choice_classify(self, value) >= HOLDS_MOVE && !self->draft->note_count &&
        is_rival(self, value, record))
        choice_refuse_rival(self, value);
    return value->holds == HOLDS_GROUP ? 1 : value->size;
}

node *choice_find_field(const choice *self, node *record)
{
    node *field = self->field_depth == self->record_depth ? record : NULL;
    for (node *each = record + 1; field != record && each < record + record->size;) {
        bool is_chosen =
            self->sole_key ? each->key == self->sole_key : !field && is_field(self, each);
        field = is_chosen ? each : field;
        /* Even where it can be no rival, a long text may be a position. */
        bool is_plain = is_chosen || (self->sole_key && each->end - each->start < 30);
        each += is_plain ? each->size : choice_check_rival(self, each, record);
    }
    return field;
}
