/* Runs a whole program in a child, so that code which it loads cannot end it unnoticed, by
 * exiting with status 0 for instance, or hang it. */
#ifndef PROGRAM_SUPERVISOR_H
#define PROGRAM_SUPERVISOR_H

/* Returns the program's exit status, or EXIT_FINDING after naming a suspect that ended it. */
int supervise(int (*program)(void *context), void *context);

/* Until clear_suspect(), a crash, an exit, or `hang_seconds` with no progress are the fault of
 * `who`. The message is "WHO crashed WHEN". */
void name_suspect(const char *who, const char *when, double hang_seconds);
void clear_suspect(void);

#endif
