/* flipdrop perft: counts the tree of a game of the user's, with its sides in step. It is part of
 * this program so that it has the same builds, those with sanitizers included. */
#ifndef FUZZ_CHECK_PERFT_H
#define FUZZ_CHECK_PERFT_H

int perft_command(int argc, char **argv);

#endif
