/* What the script that built a candidate tells the programs that load it. FLIPDROP_CANDIDATE names
 * a file of KEY=VALUE strings, each ended by a 0, which scripts/harness/candidate writes.
 *
 *   folder                   holds module.so, and links library-0, ... to the user's libraries
 *   variant                  once for each, if it has any. Each is then such a folder, within
 *   skipped                  once for each variant that cannot run here
 *   judge                    such a folder of another revision, whose naive sides are the reference
 *   label                    its files, as messages name them
 *   commit, compiler, flags  how it was built, for results to quote
 *   corpus                   a project's own
 *   positions                a file of start positions for every game
 *   positions_of             or, for one game, NAME=FILE
 *   variables, options       shell words that name it again, before and after a command
 */
#ifndef OPS_CANDIDATE_SETTINGS_H
#define OPS_CANDIDATE_SETTINGS_H

#include <stddef.h>

/* Value number `index` of a key. NULL past the last, or with no candidate. */
const char *candidate_setting(const char *key, size_t index);

#endif
