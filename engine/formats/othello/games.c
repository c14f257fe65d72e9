/* Recognises the format of a text of games, and hands its lines to that format. */
#include "formats/othello/games.h"

typedef struct text_format {
    bool (*claims)(game_reader *self, const text_line *line);
    bool (*read)(game_reader *self, text_line *line);
    void (*finish)(game_reader *self);
} text_format;

static const text_format TEXT_FORMATS[] = {
    [FLIPDROP_FORMAT_BOJ] = {boj_claims, boj_read, boj_finish},
    [FLIPDROP_FORMAT_TRANSCRIPT] = {transcript_claims, transcript_read, NULL},
    [FLIPDROP_FORMAT_PGN] = {pgn_claims, pgn_read, pgn_finish},
    [FLIPDROP_FORMAT_GGF] = {ggf_claims, ggf_read, ggf_finish},
    [FLIPDROP_FORMAT_OBF] = {position_claims, position_read, NULL},
};

/* The stricter formats come first. Transcripts take in positions, which are their set-ups. */
static const flipdrop_format CLAIM_ORDER[] = {FLIPDROP_FORMAT_GGF, FLIPDROP_FORMAT_PGN,
                                              FLIPDROP_FORMAT_BOJ, FLIPDROP_FORMAT_TRANSCRIPT};

void games_begin(game_reader *self, const text_line *line, const char *at, int usual_size)
{
    self->past_title = true;
    draft_begin(self->draft, self->size ? self->size : usual_size, place_at(line, at),
                offset_at(line, at));
}

void games_skip_text(game_reader *self, const text_line *line, const char *at, const char *end)
{
    draft_skip(self->draft, line, at, end, !self->past_title, "game");
    self->past_title = true;
}

bool games_skip_line(game_reader *self, const text_line *line)
{
    if (!is_plain_filler(line->start))
        games_skip_text(self, line, skip_spaces(line->start), line->end);
    return true;
}

static bool recognise(game_reader *self, text_line *line)
{
    if (line->skipped || is_plain_filler(line->start))
        return true;
    for (size_t i = 0; i < sizeof CLAIM_ORDER / sizeof *CLAIM_ORDER; i++) {
        if (TEXT_FORMATS[CLAIM_ORDER[i]].claims(self, line)) {
            self->format = CLAIM_ORDER[i];
            return false;
        }
    }
    if (boj_take_count(self, line))
        return true;
    if (line->cut) {
        draft_note(self->draft, FLIPDROP_FAILURE, place_at(line, line->start),
                   "the line is no game, and is longer than the limit of 1 MiB");
        return true;
    }
    return transcript_read(self, line);
}

bool games_read(game_reader *self, text_line *line)
{
    if (self->format == FLIPDROP_FORMAT_GAMES)
        return recognise(self, line);
    if (self->format == FLIPDROP_FORMAT_GGF || (!line->cut && !line->skipped))
        return TEXT_FORMATS[self->format].read(self, line);
    /* Only GGF puts more than one record on a line, so any other long line is one bad record. */
    if (line->skipped || is_plain_filler(line->start))
        return true;
    bool is_whole = !self->draft->open;
    if (is_whole)
        games_begin(self, line, line->start, 8);
    draft_spoil_long(self->draft);
    if (is_whole && self->format != FLIPDROP_FORMAT_PGN)
        draft_end(self->draft);
    return true;
}

void games_finish(game_reader *self)
{
    if (TEXT_FORMATS[self->format].finish)
        TEXT_FORMATS[self->format].finish(self);
}
