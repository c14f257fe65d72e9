/* Recognises the format of a text of games, and hands its lines to that format. */
#include "formats/othello/games.h"

void games_open(game_reader *self, table *rows, draft *game)
{
    self->draft = game;
    self->table = rows;
    self->format_is_given = self->format != FLIPDROP_FORMAT_GAMES;
    game->usual_size = 8;
    table_open(rows, game, rows_kind(self->format), self);
}

static bool has_tables(flipdrop_format format)
{
    return format == FLIPDROP_FORMAT_TRANSCRIPT || format == FLIPDROP_FORMAT_GAMES ||
           format == FLIPDROP_FORMAT_OBF || format == FLIPDROP_FORMAT_SQUARES;
}

static flipdrop_format recognise(const game_reader *self, const text_line *line)
{
    if (line->resumes || is_filler(line))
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
    bool is_whole = !game->open && self->format != FLIPDROP_FORMAT_PGN;
    if (self->format == FLIPDROP_FORMAT_GAMES)
        draft_refuse(game, place_at(line, line->start),
                     "the line is not a game, and is longer than the limit of 1 MiB");
    draft_spoil(game, game->open ? game->record.place : place_at(line, line->start), TOO_LONG);
    if (is_whole)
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
    if (self->format == FLIPDROP_FORMAT_GAMES)
        return boj_take_count(self, line) || skip_line(self->draft, line);
    return self->format == FLIPDROP_FORMAT_BOJ       ? boj_read(self, line)
           : self->format == FLIPDROP_FORMAT_PGN     ? pgn_read(self, line)
           : self->format == FLIPDROP_FORMAT_SQUARES ? numbers_read(self, line)
                                                     : transcript_read(self, line);
}

bool games_read(game_reader *self, text_line *line)
{
    if (!has_tables(self->format))
        return read_plain_line(self, line);
    /* A position is open only while its side may yet follow. */
    if (self->draft->open) {
        if (is_filler(line) && !starts_with(line->start, "*\n"))
            return true;
        bool is_side =
            !line->cut && !position_find(line->start) && transcript_read_side(self, line);
        transcript_end_position(self);
        return is_side;
    }
    bool may_be_row = table_may_read(self->table, line);
    if (!may_be_row && self->format == FLIPDROP_FORMAT_TRANSCRIPT && !line->resumes &&
        transcript_read_packed(self, line))
        return true;
    table_outcome outcome = may_be_row ? table_read(self->table, line) : TABLE_DECLINED;
    return outcome == TABLE_DECLINED ? read_plain_line(self, line) : outcome == TABLE_DONE;
}

void games_finish(game_reader *self)
{
    if (has_tables(self->format))
        transcript_end_position(self);
    else if (self->format == FLIPDROP_FORMAT_PGN)
        pgn_finish(self);
    else if (self->format != FLIPDROP_FORMAT_BOJ)
        tree_finish(self);
    boj_finish(self);
}
