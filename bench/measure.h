/* Sampling: warms up, calibrates and interleaves benchmarks, and checks what they answer. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "plan.h"

typedef struct time_limit {
    double (*clock)(void); /* in seconds */
    double deadline;
} time_limit;

/* Times the benchmarks of one workload. They may use `share` of the time that is left once they
 * are prepared. */
void measure_group(plan group, time_limit limit, double share);

/* Of at least one value and at most MAX_SAMPLES. */
double quantile(const double *values, size_t count, double fraction);
double median_time(const figures *self);
/* Half the interquartile range, over the median. */
double spread(const figures *self);

#endif
