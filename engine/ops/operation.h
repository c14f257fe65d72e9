/* Operations: each call of a game's rules, described once, so that benchmarks and checks can
 * run it on any implementation and compare the answers. */
#ifndef OPS_OPERATION_H
#define OPS_OPERATION_H

#include <flipdrop/engine.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define UNUSED __attribute__((unused))

enum { MAX_COLUMNS = 4, MAX_OUTPUTS = 4, MAX_OPTIONS = 3 };
enum { EACH }; /* the option of an operation that `draws_values` */

typedef struct batch batch;
typedef struct answer answer;

/* A member of a value: `count` numbers of `bytes` bytes each. */
typedef struct value_field {
    const char *name; /* empty if the value is a single number */
    size_t offset, bytes, count;
    void (*print)(FILE *out, uint64_t number);
} value_field;

/* Each goes between a field's braces. */
#define WHOLE_VALUE(type, print) "", 0, sizeof(type), 1, print
#define MEMBER(type, name, print) #name, offsetof(type, name), sizeof((type){0}.name), 1, print
#define BYTE_ARRAY(type, name, print) #name, offsetof(type, name), 1, sizeof((type){0}.name), print

void print_unsigned(FILE *out, uint64_t number);

/* The element of an input's column, or of an output. */
typedef struct value_type {
    size_t bytes;
    /* For an output: every byte of it, the most telling field first, and then one with no name. */
    const value_field *fields;
    /* Both are set for a value that starts with a pointer to memory of its own. */
    size_t (*owned_bytes)(const void *value);
    uint64_t (*digest)(uint64_t digest, const void *value);
} value_type;

extern const value_type word_type; /* a uint64_t that is a plain number */

/* What a case consists of. Operations that share a kind share its generators and shrinkers. */
typedef struct input_kind {
    const value_type *columns[MAX_COLUMNS]; /* NULL past the last */
    /* Whether a candidate may be given this case. NULL if it may be given any. */
    bool (*is_promised)(const batch *cases, size_t index);
} input_kind;

/* An operation as one implementation does it. */
typedef struct bound_call {
    flipdrop_error (*function)(void *context, const batch *in, answer *out);
    void *context;
} bound_call;

typedef struct operation {
    const char *name; /* "GAME.CALL" */
    int size;         /* of the board, where a game has several */
    const input_kind *input;
    struct {
        const char *name; /* NULL past the last */
        const value_type *type;
    } outputs[MAX_OUTPUTS];

    /* Its context is the engine. NULL if the library has no such call. */
    flipdrop_error (*on_engine)(void *engine, const batch *in, answer *out);
    bound_call reference;

    /* A case has one value in each output, unless one of these three says otherwise. */
    bool is_summed; /* the answer is one uint64_t, the sum over the cases */
    /* A case has options[EACH] random values. It is they that are numbered from `first` on, and
     * each depends on its number, so copies of a case have different answers. */
    bool draws_values;
    size_t (*values_of_case)(const batch *cases, size_t index);
    /* Set if the first output's values hold the number of their case. */
    void (*renumber)(void *value, uint64_t number);
} operation;

#endif
