/* The table that `bench` prints as it goes. */
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include "plan.h"

void table_print_heading(FILE *out, const options *wanted, plan all);
void table_print_group(FILE *out, plan group);

#endif
