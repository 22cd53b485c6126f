#pragma once

#include <time.h>

static inline double seconds_of_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* From an arbitrary start. It never goes back. */
static inline double seconds_now(void)
{
    return seconds_of_clock(CLOCK_MONOTONIC);
}
