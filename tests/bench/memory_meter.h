/* The memory of this program's children and of theirs, all together. The system keeps only each
 * process's own peak, which leaves out a cook's import workers. */
#ifndef CELLAR_TESTS_BENCH_MEMORY_METER_H
#define CELLAR_TESTS_BENCH_MEMORY_METER_H

typedef struct memory_meter memory_meter;

memory_meter *memory_meter_start(void);

/* Frees it. Returns the greatest sum that it saw of their resident sizes, in MiB. */
double memory_meter_stop(memory_meter *meter);

#endif
