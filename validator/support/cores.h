#pragma once

#include <sched.h>

/* The cores that this process may run on, which under taskset or Slurm are fewer than the machine's. */
static inline int usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}
