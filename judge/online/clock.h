/* Times, as milliseconds since 1970, and waiting. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define MINUTE_MS INT64_C(60000)
#define DAY_MS (24 * 60 * MINUTE_MS)

int64_t clock_now(void);

struct clock_text {
    char text[32];
};

/* "2026-10-01T15:59:00Z" */
struct clock_text clock_text(int64_t moment);

/* A time from now, by CLOCK_MONOTONIC. */
struct timespec clock_after(double seconds);
