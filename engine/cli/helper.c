#include "cli/helper.h"

#include "program/program.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_option(int argc, char **argv, const char *option)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (strcspn(argv[i], "=") == strlen(option) &&
            strncmp(argv[i], option, strlen(option)) == 0)
            return true;
    return false;
}

static bool has_candidate(int argc, char **argv)
{
    /* `compare` starts workers to time flipdrop itself, whichever folder it runs in. */
    struct stat ignored;
    return has_option(argc, argv, "--candidate") ||
           (lstat("flipdrop.toml", &ignored) == 0 && !has_option(argc, argv, "--worker"));
}

int run_compiled_helper(int argc, char **argv)
{
    /* The script of the same name builds the candidate, and then starts the compiled helper.
     * It also turns check's JSON into the other formats. */
    if (has_candidate(argc, argv) || has_option(argc, argv, "--junit") ||
        has_option(argc, argv, "--markdown"))
        return run_python_helper(argc, argv);
    char relative[64];
    snprintf(relative, sizeof relative, "libexec/flipdrop/flipdrop-%s", argv[0]);
    argv[0] = installed_path(relative);
    execv(argv[0], argv);
    fail("cannot start %s: %s", argv[0], strerror(errno));
}

/* Writes the one or two words that start Python for the command `name`, and gives their end. The
 * system's interpreter comes before the PATH's, since only it sees the system's packages. */
static char **add_python(char **words, char *name)
{
    char *chosen = getenv("FLIPDROP_PYTHON");
    char *chooser = installed_path("libexec/flipdrop/choose-python"); /* only after pip install */
    if (chosen && *chosen) {
        *words++ = chosen;
    } else if (access(chooser, X_OK) == 0) {
        *words++ = chooser;
        *words++ = name;
    } else {
        *words++ = access("/usr/bin/python3", X_OK) == 0 ? "/usr/bin/python3" : "python3";
    }
    return words;
}

int run_python_helper(int argc, char **argv)
{
    /* Not -m, which would import from the user's folder, nor PYTHONPATH, which the
     * user's programs would inherit. -B keeps the prefix free of caches. */
    static char launch[] = "import sys; sys.path[:] = [sys.argv.pop(1), *filter(None, sys.path)];"
                           "import runpy; runpy.run_module('harness', run_name='__main__')";
    char *options[] = {"-B", "-c", launch, installed_path("share/flipdrop/python")};
    size_t option_count = sizeof options / sizeof *options;
    char **command = allocate(2 + option_count + (size_t)argc + 1, sizeof *command);
    char **rest = add_python(command, argv[0]);
    memcpy(rest, options, sizeof options);
    memcpy(rest + option_count, argv, (size_t)argc * sizeof *argv);
    execvp(command[0], command);
    fail("%s needs Python 3.10 or later, and %s did not start: %s", argv[0], command[0],
         strerror(errno));
}
