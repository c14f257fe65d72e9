/* The forms in which Othello games are printed. */
#ifndef CLI_GAME_OUTPUT_H
#define CLI_GAME_OUTPUT_H

#include "cli/pipeline.h"

/* How many games make a job. Their plies, 2 KiB a game, should stay in cache. */
enum { GAMES_IN_JOB = 2048, GAMES_IN_PLIES_JOB = 512 };

/* A job's games, once they are played. */
typedef struct played {
    const implementation *rules;
    int size;
    const flipdrop_game *games;
    const flipdrop_result *results;
} played;

/* Each adds game `index` to the job's output. */
typedef void game_printer(job *current, const played *set, size_t index);

game_printer print_board, print_tsv, print_jsonl, print_transcript, print_trace;

/* Adds the plies of all the job's games. */
void print_plies(job *current, const played *set);

#endif
