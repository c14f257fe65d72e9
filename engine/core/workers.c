#include "core/workers.h"

#include <flipdrop.h>
#include <pthread.h>

/* The sliced kernels keep their planes on the stack, and some C libraries give little. */
enum { STACK_BYTES = 1 << 20 };

static void *start_worker(void *argument)
{
    work *shared = argument;
    shared->worker(shared);
    return NULL;
}

void run_workers(int threads, void (*worker)(work *), void *job, size_t count, size_t grain)
{
    size_t wanted = count / grain < (size_t)threads ? count / grain : (size_t)threads;
    work shared = {worker, job, count, wanted > 1 ? grain : count, 0};
    pthread_t others[FLIPDROP_MAX_THREADS];
    size_t started = 0;

    /* A thread that cannot start only leaves more for the rest. */
    pthread_attr_t attributes;
    if (wanted > 1 && pthread_attr_init(&attributes) == 0) {
        pthread_attr_setstacksize(&attributes, STACK_BYTES);
        while (started + 1 < wanted &&
               pthread_create(&others[started], &attributes, start_worker, &shared) == 0)
            started++;
        pthread_attr_destroy(&attributes);
    }
    worker(&shared);
    while (started > 0)
        pthread_join(others[--started], NULL);
}

bool take_range(work *shared, range *taken)
{
    size_t start = atomic_fetch_add_explicit(&shared->next, shared->grain, memory_order_relaxed);
    if (start >= shared->count)
        return false;
    size_t left = shared->count - start;
    *taken = (range){start, left < shared->grain ? left : shared->grain};
    return true;
}
