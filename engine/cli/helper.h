/* Commands of the harness are programs of their own, so that the engine needs
 * nothing above it. argv[0] is the command's name. Neither function returns. */
#ifndef CLI_HELPER_H
#define CLI_HELPER_H

int run_compiled_helper(int argc, char **argv);
int run_python_helper(int argc, char **argv);

#endif
