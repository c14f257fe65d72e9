/* How a target says that something is wrong. */
#ifndef FUZZ_CORE_VERDICT_H
#define FUZZ_CORE_VERDICT_H

#include "ops/implementation.h"

typedef enum ending { UNDECIDED, PASSED, DIVERGED, CRASHED, HUNG, LEAKED, KILLED, TROUBLED } ending;

typedef struct verdict {
    ending kind;
    /* These point to text that was there before any child started. */
    const char *backend;     /* the one that was running; empty if none was */
    const char *function[2]; /* the two parts of the name of the user's function; or NULL */
    char topic[64]; /* what was wrong, without the values: the same for every case of a fault */
    char message[512];
    char details[8192];        /* lines that only the failing process could draw */
    size_t culprit;            /* the case at fault, or 0 if the batch is judged as a whole */
    uint64_t expected, actual; /* the numbers that differed, if any did */
    int tree_root, tree_depth; /* in plies, of any tree of moves that was being counted */
    bool has_place;
    int place; /* of a wrong answer, as the kind of input numbers them */
} verdict;

/* To be blamed while the user's code makes an input. A fault there leaves no case to report. */
extern const implementation input_maker;

/* Sends verdicts to `place`, and has `on_divergence` end the process once there is one.
 * Until this is called, a divergence is printed and aborts. */
void redirect_verdicts(verdict *place, void (*on_divergence)(const verdict *found));

/* Notes which implementation is about to run, or NULL for none. */
void blame(const implementation *rules);
/* The same, with one of its functions, which is named if it crashes or hangs. */
void blame_function(const implementation *rules, const char *stem, const char *suffix);
void blame_case(size_t index);
void blame_tree(int root, int depth);
/* A place below 0 is none. */
void blame_place(int place);
void blame_values(uint64_t expected, uint64_t actual);

/* A stream that fills in the details of a divergence. The caller closes it. */
FILE *open_details(void);

/* `topic` and the formatted text make up the message, as in "flips: expected a1, got none". */
_Noreturn void diverge(const char *topic, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#define EXPECT(condition, topic, ...) ((condition) ? (void)0 : diverge(topic, __VA_ARGS__))

/* Diverges unless a call gave the `expected` error, which is usually FLIPDROP_OK. */
void expect_error(const char *call, flipdrop_error expected, flipdrop_error actual);

#endif
