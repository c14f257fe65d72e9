/* The program round a proof's code when that is run for real. It obeys the orders in the file that
 * is its first argument, and writes records to its second. driver.py is the other side. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { EXIT_UNDEFINED = 77, LEAST_ALIGNMENT = 16, CACHE_LINE = 64, ARGUMENTS = 8 };
enum { WRITE, CALL, READ, READ_HEAP };

/* Where the orders lay out the calls' buffers. */
_Alignas(4096) char flipdrop_arena[1 << 24];

int flipdrop_folded(const char *file, int line);
void flipdrop_failed_check(const void *check);
void misused_container(const char *file, int line) __asm__("_ZSt21__glibcxx_assert_failPKciS0_S0_");
int start(int argc, char **argv) __asm__("__wrap_main");

/* A heap of our own, so that its blocks can be listed. It never reuses memory. A new block
 * is filled with the byte FLIPDROP_JUNK, and starts FLIPDROP_SKEW bytes into a cache line. */

typedef struct block {
    struct block *earlier;
    size_t size, alignment, is_live;
} block;

static block *latest;
static FILE *records;

static size_t setting(const char *name)
{
    const char *value = getenv(name);
    return value ? strtoul(value, NULL, 10) : 0;
}

void *aligned_alloc(size_t alignment, size_t size)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a hint, so that pointers repeat in each run */
    static char *next, *end = (char *)(UINT64_C(1) << 36);
    const size_t piece = (size_t)1 << 24;
    if (size > SIZE_MAX / 4)
        return NULL;
    if (alignment < LEAST_ALIGNMENT)
        alignment = LEAST_ALIGNMENT;
    size_t skew = alignment == LEAST_ALIGNMENT ? setting("FLIPDROP_SKEW") : 0;
    size_t step = alignment < CACHE_LINE ? CACHE_LINE : alignment;
    size_t needed = sizeof(block) + step + skew + size;
    if (!next || needed > (size_t)(end - next)) {
        char *more =
            mmap(end, needed + piece, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (more == MAP_FAILED)
            return NULL;
        next = more;
        end = more + needed + piece;
    }
    char *start = next + sizeof(block);
    start += -(uintptr_t)start % step + skew;
    next = start + size;
    block *header = (block *)start - 1;
    *header = (block){latest, size, alignment, 1};
    latest = header;
    return memset(start, (int)setting("FLIPDROP_JUNK"), size);
}

void *malloc(size_t size)
{
    return aligned_alloc(LEAST_ALIGNMENT, size);
}

void *memalign(size_t alignment, size_t size)
{
    return aligned_alloc(alignment, size);
}

int posix_memalign(void **result, size_t alignment, size_t size)
{
    *result = aligned_alloc(alignment, size);
    return *result == NULL;
}

void *calloc(size_t count, size_t size)
{
    if (size && count > SIZE_MAX / size)
        return NULL;
    void *start = aligned_alloc(LEAST_ALIGNMENT, count * size);
    return start ? memset(start, 0, count * size) : NULL;
}

void free(void *start)
{
    if (start)
        ((block *)start)[-1].is_live = 0;
}

void *realloc(void *old, size_t size)
{
    void *start = malloc(size);
    if (start && old) {
        size_t old_size = ((block *)old)[-1].size;
        memcpy(start, old, old_size < size ? old_size : size);
        free(old);
    }
    return start;
}

static void record(const void *address, size_t size, size_t alignment)
{
    const uint64_t heading[] = {(uintptr_t)address, size, alignment};
    fwrite(heading, sizeof heading, 1, records);
    fwrite(address, 1, size, records);
}

/* The code calls these three on undefined behaviour. */

int flipdrop_folded(const char *file, int line)
{
    fprintf(stderr, "\n%s:%d\n", file, line);
    _exit(EXIT_UNDEFINED);
}

void misused_container(const char *file, int line)
{
    flipdrop_folded(file, line);
}

/* Stands in for the sanitizer's handlers, whose first argument starts with a place. */
void flipdrop_failed_check(const void *check)
{
    const struct {
        const char *file;
        int line;
    } *place = check;
    flipdrop_folded(place->file, place->line);
}

/* x86's trap is the illegal instruction ud2. Any other is one that this processor lacks. */
static void tell_trap_apart(int number, siginfo_t *details, void *context)
{
    (void)context;
    raise(memcmp(details->si_addr, "\x0f\x0b", 2) == 0 ? SIGTRAP : number);
}

__attribute__((constructor(101))) static void watch_for_traps(void)
{
    struct sigaction action = {.sa_sigaction = tell_trap_apart,
                               .sa_flags = (int)(SA_SIGINFO | SA_RESETHAND | SA_NODEFER)};
    sigaction(SIGILL, &action, NULL);
}

typedef uint64_t function(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                          uint64_t);

typedef struct order {
    uint64_t kind;
    union {
        void *address;
        function *callee;
    };
    union {
        size_t size;
        uint64_t *result; /* of a call, unless it is NULL */
    };
} order;

static void call(order given, FILE *orders)
{
    uint64_t a[ARGUMENTS];
    if (fread(a, sizeof a, 1, orders) != 1)
        _exit(EXIT_FAILURE);
    uint64_t result = given.callee(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    if (given.result)
        *given.result = result;
}

int start(int argc, char **argv)
{
    block *before = latest;
    FILE *orders = argc == 3 ? fopen(argv[1], "rb") : NULL;
    records = orders ? fopen(argv[2], "wb") : NULL;
    if (!records)
        _exit(EXIT_FAILURE);
    /* The streams' own blocks differ from run to run, so they are left out of the list. */
    static char buffers[2][BUFSIZ];
    setbuf(orders, buffers[0]);
    setbuf(records, buffers[1]);
    latest = before;
    for (order next; fread(&next, sizeof next, 1, orders) == 1;) {
        if (next.kind == WRITE && fread(next.address, 1, next.size, orders) != next.size)
            _exit(EXIT_FAILURE);
        if (next.kind == CALL)
            call(next, orders);
        if (next.kind == READ)
            record(next.address, next.size, 1);
        for (const block *each = latest; next.kind == READ_HEAP && each; each = each->earlier)
            if (each->is_live)
                record(each + 1, each->size, each->alignment);
    }
    record(buffers, 0, 0); /* shows that the orders came to their end */
    _exit(ferror(records) | fflush(records) ? EXIT_FAILURE : EXIT_SUCCESS);
}
