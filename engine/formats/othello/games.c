/* Recognises the format of a text of games, and hands its lines to that format. */
#include "formats/othello/games.h"

#include "formats/othello/moves.h"

void games_open(game_reader *self, table *rows)
{
    self->draft = rows->draft;
    self->draft->usual_size = 8;
    self->table = rows;
    self->format_is_given = self->format != FLIPDROP_FORMAT_GAMES;
    rows->chooser.kind = rows_kind(self->format);
}

void games_skip_text(game_reader *self, const text_line *line, const char *at, const char *end)
{
    int side;
    bool is_numbers = numbers_claims(at) && self->format != FLIPDROP_FORMAT_BOJ;
    const char *side_end = position_scan_side(at, &side);
    bool may_be_title = !is_numbers && may_be_a_title(at, end) && !position_find(at) &&
                        (!side_end || *skip_any(side_end, PADDING) != '\n');
    draft_skip(self->draft, line, at, end, may_be_title,
               is_numbers ? "a game; if these are squares, use --format squares" : "a game");
}

bool games_skip_line(game_reader *self, const text_line *line)
{
    /* Only here, where it costs games nothing, is a header looked for after plain games. */
    bool may_head = self->draft->count > 0 && self->format == FLIPDROP_FORMAT_TRANSCRIPT &&
                    !self->table->header.delimiter;
    if (!is_plain_filler(line->start) && !(may_head && csv_take_header(self->table, line)))
        games_skip_text(self, line, skip_spaces(line->start), line->end);
    return true;
}

void games_warn_once(game_reader *self, unsigned warning, flipdrop_place place, const char *text)
{
    if (!(self->warned & warning))
        draft_note(self->draft, FLIPDROP_WARNING, place, "%s", text);
    self->warned |= warning;
}

bool games_is_legal(game_reader *self)
{
    flipdrop_result end;
    const draft *game = self->draft;
    return !game->record.unreadable &&
           (self->engine || flipdrop_engine_new(NULL, &self->engine) == FLIPDROP_OK) &&
           flipdrop_othello_replay(self->engine, game->size, &game->game, &end, 1) == FLIPDROP_OK &&
           !end.fault;
}

static bool has_tables(flipdrop_format format)
{
    return format == FLIPDROP_FORMAT_TRANSCRIPT || format == FLIPDROP_FORMAT_GAMES ||
           format == FLIPDROP_FORMAT_OBF || format == FLIPDROP_FORMAT_SQUARES;
}

static flipdrop_format recognise(const game_reader *self, const text_line *line)
{
    if (line->resumes || is_plain_filler(line->start))
        return FLIPDROP_FORMAT_GAMES;
    /* The stricter formats come first. Transcripts take in positions, which are their set-ups. */
    return tree_claims(line)               ? FLIPDROP_FORMAT_GGF
           : pgn_claims(line)              ? FLIPDROP_FORMAT_PGN
           : boj_claims(self, line)        ? FLIPDROP_FORMAT_BOJ
           : transcript_claims(self, line) ? FLIPDROP_FORMAT_TRANSCRIPT
                                           : FLIPDROP_FORMAT_GAMES;
}

/* Only GGF, SGF and JSON put many records on a line, so any other long line is one bad record. */
static bool read_long_line(game_reader *self, const text_line *line)
{
    draft *game = self->draft;
    if (line->resumes || is_plain_filler(line->start))
        return true;
    if (self->format == FLIPDROP_FORMAT_GAMES) {
        draft_refuse(game, place_at(line, line->start),
                     "the line is not a game, and is longer than the limit of 1 MiB");
        return true;
    }
    bool is_whole = !game->open;
    if (is_whole)
        draft_begin_at(game, line, line->start);
    draft_reach(game, line, line->start);
    draft_spoil(game, game->record.place, TOO_LONG);
    if (is_whole && self->format != FLIPDROP_FORMAT_PGN)
        draft_end(game);
    return true;
}

static bool read_plain_line(game_reader *self, text_line *line)
{
    if (self->format == FLIPDROP_FORMAT_GAMES) {
        self->format = recognise(self, line);
        /* A lone number above was not the count of a log, after all. */
        if (self->format != FLIPDROP_FORMAT_GAMES && self->format != FLIPDROP_FORMAT_BOJ)
            boj_finish(self);
    }
    if (self->format == FLIPDROP_FORMAT_GGF || self->format == FLIPDROP_FORMAT_SGF)
        return tree_read(self, line);
    if (line->cut || line->resumes)
        return read_long_line(self, line);
    switch (self->format) {
    case FLIPDROP_FORMAT_GAMES:
        return boj_take_count(self, line) || games_skip_line(self, line);
    case FLIPDROP_FORMAT_BOJ:
        return boj_read(self, line);
    case FLIPDROP_FORMAT_PGN:
        return pgn_read(self, line);
    case FLIPDROP_FORMAT_SQUARES:
        return numbers_read(self, line);
    default:
        return transcript_read(self, line);
    }
}

bool games_read(game_reader *self, text_line *line)
{
    if (!has_tables(self->format))
        return read_plain_line(self, line);
    /* A position is open only while its side may yet follow. */
    if (self->draft->open) {
        if (is_plain_filler(line->start) && !starts_with(line->start, "*\n"))
            return true;
        bool is_side = !line->cut && !position_find(line->start) && position_read_side(self, line);
        position_finish(self);
        return is_side;
    }
    bool may_be_row = table_may_read(self->table, line);
    if (!may_be_row && self->format == FLIPDROP_FORMAT_TRANSCRIPT && !line->resumes &&
        transcript_read_packed(self, line))
        return true;
    table_outcome outcome = may_be_row ? table_read(self->table, line) : TABLE_DECLINED;
    if (outcome == TABLE_VALUE)
        rows_read(self);
    return outcome == TABLE_DECLINED ? read_plain_line(self, line) : outcome == TABLE_DONE;
}

void games_finish(game_reader *self)
{
    if (has_tables(self->format))
        position_finish(self);
    else if (self->format == FLIPDROP_FORMAT_PGN)
        pgn_finish(self);
    else if (self->format != FLIPDROP_FORMAT_BOJ)
        tree_finish(self);
    boj_finish(self);
}
