/* What becomes of a failure: it is confirmed, shrunk, printed and perhaps saved. */
#ifndef FUZZ_CORE_TRIAGE_H
#define FUZZ_CORE_TRIAGE_H

#include "fuzz/core/isolation.h"

/* Reports the failure of a child that ran `test`. Unless `folder` is NULL, the finding
 * is saved in a folder within it, whose name is the same for all cases of a fault. */
void triage(const target *test, const child *failed, double time_limit, const char *folder);

#endif
