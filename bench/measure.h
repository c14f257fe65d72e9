/* Sampling: warms up, calibrates and interleaves benchmarks, and checks what they answer. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "plan.h"

/* Times the benchmarks of one workload. They may use `share` of the time that is left,
 * once they are prepared, until `deadline` by wall_seconds(). */
void measure_group(plan group, double deadline, double share);

/* Of at least one value and at most MAX_SAMPLES. */
double quantile(const double *values, size_t count, double fraction);
double median_time(const figures *self);
/* Half the interquartile range, over the median. */
double spread(const figures *self);

#endif
