/* The game commands. argv[0] is the last word of the command, and each returns the
 * exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

int blocks_solve_command(int argc, char **argv);
int blocks_gen_command(int argc, char **argv);
int othello_replay_command(int argc, char **argv);
int othello_gen_command(int argc, char **argv);
int othello_perft_command(int argc, char **argv);

#endif
