#ifndef CORE_PROCESSORS_H
#define CORE_PROCESSORS_H

/* The processors that this process may use, within any quota, and at most FLIPDROP_MAX_THREADS. */
int processor_count(void);

#endif
