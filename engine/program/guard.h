/* The one guard of the user's files. It runs before every command, and reads the command line. */
#ifndef PROGRAM_GUARD_H
#define PROGRAM_GUARD_H

/* Fails, with nothing touched, if an output cannot be written or would replace an input or another
 * output. Then removes the earlier results that the outputs hold, so that none of them outlives a
 * run that fails or is killed. argv[0] is the command's last word.
 *
 * A build or a solution also reads files that no argument names. So an output only ever replaces
 * an empty file, an earlier result, or a file with the usual suffix of its format. Those that are
 * not results stay until they are written, and are listed in FLIPDROP_DOUBTFUL_OUTPUTS, one on each
 * line, for `protect` in program.py to hold against what a build reads. */
void guard_files(int argc, char **argv);

#endif
