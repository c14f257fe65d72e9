/* The program round a proof's code when that is run for real: to see what its start-up leaves
 * in memory, or to confirm a counterexample. native.py writes flipdrop_script, and reads the
 * records from the file named by the one argument. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void flipdrop_script(void);
void flipdrop_record(const void *address, size_t size, size_t kept, size_t alignment);
void flipdrop_record_heap(void);
void flipdrop_undefined(const void *check);

enum { EXIT_UNDEFINED = 77, LEAST_ALIGNMENT = 16, JUNK = 0xa5 };

/* A heap of our own, so that its blocks can be listed. It never reuses memory. */

typedef struct block {
    struct block *earlier;
    size_t size, alignment, is_live;
} block;

static block *latest;
static FILE *records;

void *aligned_alloc(size_t alignment, size_t size)
{
    static char *next, *end;
    const size_t piece = (size_t)1 << 24;
    if (size > SIZE_MAX / 4)
        return NULL;
    if (alignment < LEAST_ALIGNMENT)
        alignment = LEAST_ALIGNMENT;
    size_t needed = sizeof(block) + alignment + size;
    if (!next || needed > (size_t)(end - next)) {
        char *more =
            mmap(NULL, needed + piece, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (more == MAP_FAILED)
            return NULL;
        next = more;
        end = more + needed + piece;
    }
    char *start = next + sizeof(block);
    start += -(uintptr_t)start % alignment;
    next = start + size;
    block *header = (block *)start - 1;
    *header = (block){latest, size, alignment, 1};
    latest = header;
    return memset(start, JUNK, size);
}

void *malloc(size_t size)
{
    return aligned_alloc(LEAST_ALIGNMENT, size);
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

/* Writes the four numbers, and then the first `kept` bytes at the address. */
void flipdrop_record(const void *address, size_t size, size_t kept, size_t alignment)
{
    const uint64_t heading[] = {(uintptr_t)address, size, kept, alignment};
    fwrite(heading, sizeof heading, 1, records);
    fwrite(address, 1, kept, records);
}

void flipdrop_record_heap(void)
{
    for (const block *each = latest; each; each = each->earlier)
        if (each->is_live)
            flipdrop_record(each + 1, each->size, each->size, each->alignment);
}

/* Stands in for the sanitizer's handlers, whose first argument starts with a place. */
void flipdrop_undefined(const void *check)
{
    const struct {
        const char *file;
        unsigned line;
    } *place = check;
    fprintf(stderr, "\n%s:%u\n", place->file, place->line);
    _exit(EXIT_UNDEFINED);
}

int main(int argc, char **argv)
{
    records = argc == 2 ? fopen(argv[1], "wb") : NULL;
    if (!records)
        return EXIT_FAILURE;
    flipdrop_script();
    flipdrop_record(records, 0, 0, 0); /* shows that the script came to its end */
    _exit(ferror(records) | fclose(records) ? EXIT_FAILURE : EXIT_SUCCESS);
}
