#include "core/processors.h"

#include <flipdrop.h>
#include <sched.h>
#include <unistd.h>

int processor_count(void)
{
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : count > FLIPDROP_MAX_THREADS ? FLIPDROP_MAX_THREADS : (int)count;
}
