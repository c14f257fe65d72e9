/* What becomes of a failure: it is confirmed, shrunk, described and perhaps saved. */
#ifndef FUZZ_CORE_TRIAGE_H
#define FUZZ_CORE_TRIAGE_H

#include "fuzz/core/finding.h"
#include "fuzz/core/isolation.h"

typedef struct triage_rules {
    isolation isolation;
    bool keeps_place;    /* shrinking may not move the fault to another place */
    bool keeps_input;    /* it is not shrunk at all */
    bool has_hung;       /* before, so that a hang counts even if no one input repeats it */
    const char *folder;  /* in which each finding gets a folder of its own; or NULL */
    const char *options; /* those of the run, for a failure that no one input repeats */
} triage_rules;

/* A finding, described. */
typedef struct fault {
    verdict verdict;
    char *report; /* for people */
    char *json;   /* an object like finding.json's, with the report added */
} fault;

/* Describes the failure of a child that ran `test`. A hang that is not confirmed gives no report.
 */
fault triage(const triage_rules *rules, const target *test, child *failed);
/* Describes a finding as it is. `log` is what to quote, and `remark` follows it; either may be
 * NULL. */
fault describe_finding(const triage_rules *rules, const finding *found, FILE *log,
                       const char *remark);

#endif
